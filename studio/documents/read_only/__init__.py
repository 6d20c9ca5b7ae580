"""Documents whose picture cannot be edited."""
