"""Debugging lines in the window: margins, files, the stack, and evaluating."""
