"""Commands that run a step many times."""
