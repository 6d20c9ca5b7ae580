"""The graph as a picture that can be edited."""
