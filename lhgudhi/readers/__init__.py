"""A module for each kind of format. All return the same table, and `registry` lists them."""
