"""Runs a step many times, to see what may come of it and which step decided a failure."""
