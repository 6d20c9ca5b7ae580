"""Reads the arguments of an agent: its lists, its texts, and what its tools call."""
