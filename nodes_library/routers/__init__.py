"""Kinds of router."""
