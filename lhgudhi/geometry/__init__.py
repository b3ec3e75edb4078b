"""Distances, twins and neighbourhoods."""
