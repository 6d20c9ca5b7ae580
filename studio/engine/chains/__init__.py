"""Makes a graph of any Runnable."""
