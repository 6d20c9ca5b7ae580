"""Editing and reading code."""
