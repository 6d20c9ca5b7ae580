"""The Cases and Versions tabs."""
