"""Comparisons on the command line."""
