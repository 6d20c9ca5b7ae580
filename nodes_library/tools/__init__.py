"""Kinds of tool."""
