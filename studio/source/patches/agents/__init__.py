"""Patches to an agent that a library makes: its prompt, model, tools and middleware."""
