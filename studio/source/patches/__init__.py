"""Edits of the model as small changes to the statements concerned."""
