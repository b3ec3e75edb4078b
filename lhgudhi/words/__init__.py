"""Questions about single words: their links and their senses."""
