"""Local homology of point clouds and word embeddings, on GUDHI."""

import lazy_loader

# The names of __init__.pyi load on first use, so that importing the package costs nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
