"""What the window and the command line open: a drawn project or hand-written Python."""
