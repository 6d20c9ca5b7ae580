"""Widgets, dialogs and the theme. Nothing here knows of graphs or runs."""
