"""From neighbourhoods to barcodes: links, collapses, persistence."""
