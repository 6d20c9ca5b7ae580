"""Evaluates the Python that the user types, beside the run and without a trace in it."""
