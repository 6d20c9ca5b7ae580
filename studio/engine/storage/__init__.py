"""Checkpoints, events and memories on disk."""
