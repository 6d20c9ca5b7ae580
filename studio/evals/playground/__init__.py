"""Tries one model call again with another prompt, model or options."""
