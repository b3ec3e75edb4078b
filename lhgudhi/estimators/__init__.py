"""A module for each estimator."""
