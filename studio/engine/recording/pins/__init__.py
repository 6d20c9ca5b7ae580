"""Finds the pin of the code that is running, and makes the errors that pins raise."""
