"""Compiles kernels, runs blocks on threads or Dask, and keeps checkpoints."""
