"""The child process in which the user's graph runs. It also loads in users' own environments."""
