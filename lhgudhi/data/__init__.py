"""Embeddings, and a small type for each kind of input behind one interface."""
