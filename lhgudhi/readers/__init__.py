"""A module for each format. All return the same table."""
