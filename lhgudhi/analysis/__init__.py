"""Estimators and experiments."""
