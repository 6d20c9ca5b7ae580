"""A scrolling list of cards and rows."""
