"""Follows a program into the data files that it loads."""
