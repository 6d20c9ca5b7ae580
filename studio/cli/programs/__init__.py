"""The command that runs a program of the user's."""
