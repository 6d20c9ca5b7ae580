"""Compares two runs: their states, their paths and their calls."""
