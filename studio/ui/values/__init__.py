"""Stored values as rows, and the controls in which values are typed."""
