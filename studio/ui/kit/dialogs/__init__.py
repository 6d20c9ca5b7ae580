"""Dialogs. None blocks the event loop: each is opened and then awaited."""
