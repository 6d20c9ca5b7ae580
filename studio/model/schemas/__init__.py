"""Descriptions of data: what the schema editor shows, and what follows from it."""
