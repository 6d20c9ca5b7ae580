"""Pauses and steps inside a node, at the lines of the user's code."""
