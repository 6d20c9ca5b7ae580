"""Hand-written Python as a model, and edits of that model as patches to the Python."""
