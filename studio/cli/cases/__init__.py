"""Commands that keep cases and run them."""
