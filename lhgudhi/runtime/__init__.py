"""Compilation, blocks of work, limits: what every layer stands on."""
