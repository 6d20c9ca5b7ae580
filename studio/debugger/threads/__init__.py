"""A thread as it is stored, and the views of it that are folded from its events."""
