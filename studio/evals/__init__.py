"""Cases and their scores, versions of a graph, and trying other prompts and models."""
