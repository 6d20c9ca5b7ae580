"""Breakpoints, and the frames of a pause, on the command line."""
