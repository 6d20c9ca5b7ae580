"""The client of the runner, shared by the window and the command line. Start at `session.py`."""
