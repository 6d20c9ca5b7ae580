"""Checks the names of a run’s pins, and stands in for the nodes that they name."""
