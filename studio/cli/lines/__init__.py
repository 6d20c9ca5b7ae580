"""Breakpoints at lines, and frames, on the command line."""
