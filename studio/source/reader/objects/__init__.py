"""Modules, functions, classes and their instances, as a program uses them."""
