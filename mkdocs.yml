site_name: lhgudhi
site_dir: build/manual
theme: readthedocs
use_directory_urls: false
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Tutorial: index.md
  - Choosing parameters: parameters.md
  - Inputs and export: inputs.md
  - Saving results: saving.md
  - Experiments and explanations: experiments.md
  - Strata and singularities: strata.md
  - Split neighbourhoods: split.md
  - Senses in a text: senses.md
  - Senses from vectors: static-senses.md
  - Two embeddings: two-embeddings.md
  - The map: map.md
  - The explorer: explorer.md
  - The command line: command-line.md
  - API reference: api.md
  - The mathematics: mathematics.md
  - The paper's tables: paper.md
  - Performance: performance.md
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
            filters: ["!^_", "!^(work|fit_link|covered)$"]
