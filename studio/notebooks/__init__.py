"""A Jupyter notebook as one Python text, in which only what a graph needs is left to run.

`cells` reads the file and lays its code cells end to end, `effects` tells what a piece of code
does, `statements` splits the cells, and `script` chooses among the statements. Nothing is run.
"""
