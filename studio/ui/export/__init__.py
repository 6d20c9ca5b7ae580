"""Exports from the window: Python, a package, pictures and Mermaid."""
