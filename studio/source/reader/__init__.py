"""Follows a program's statements, without running them, to the graphs that it builds."""
