"""A Mapper graph of a vocabulary: cover, nerve, layout."""
