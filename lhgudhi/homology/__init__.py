"""From neighbourhoods to barcodes: filtration, collapse, persistence."""
