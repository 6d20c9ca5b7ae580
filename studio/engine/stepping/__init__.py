"""Holds tasks, decides where a run pauses, and forks it."""
