"""Lets the routers of an edited step decide again."""
