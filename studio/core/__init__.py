"""What every other package shares. It needs only the standard library."""
