"""The project's breakpoints in the window."""
