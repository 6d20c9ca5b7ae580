"""Runs on this machine, in runner processes."""
