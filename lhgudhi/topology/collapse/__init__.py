"""Shrinks filtrations without changing their homology."""
