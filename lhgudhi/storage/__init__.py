"""Saved results: a declared, versioned schema for each class, and the migration from format 1."""
