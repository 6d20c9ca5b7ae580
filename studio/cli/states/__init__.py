"""A state in the terminal."""
