"""The main window, in which the features are put together."""
