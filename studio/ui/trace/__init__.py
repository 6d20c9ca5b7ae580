"""The Trace tab, with replay, the playground and shared runs."""
