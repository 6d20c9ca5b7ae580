"""Shows two runs side by side."""
