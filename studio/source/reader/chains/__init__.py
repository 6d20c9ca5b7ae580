"""Reads an LCEL chain from its source."""
