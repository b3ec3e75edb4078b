"""From a cloud to its strata: prepare a sample, read its links, cluster them, and find the singular set."""
