site_name: lhgudhi
site_dir: build/manual
theme: readthedocs
use_directory_urls: false
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Start here: index.md
  - Questions:
      - The strata of a cloud: strata.md
      - Split neighbourhoods: split.md
      - A test for pinches: pinches.md
      - Senses in a text: senses.md
      - Two embeddings: two-embeddings.md
      - Persistence against a fixed ε: stability.md
      - Beside GUDHI: gudhi.md
  - Reference:
      - The explorer: explorer.md
      - The map: map.md
      - One link, figures and the report: experiments.md
      - Senses from vectors: static-senses.md
      - Choosing parameters: parameters.md
      - Inputs and export: inputs.md
      - Saving results: saving.md
      - The command line: command-line.md
      - API: api.md
  - Background:
      - The mathematics: mathematics.md
      - The paper's tables: paper.md
      - Performance: performance.md
      - The data behind the tables: data.md
      - Architecture and contributing: architecture.md
      - Credits: credits.md
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            filters:
              - "!^_"
              - "!^(work|read|links|fit_link|covered|finite_barcodes|by_row|long_form)$"
              - "!^(counted|describe|frame|frame_index|indices)$"
