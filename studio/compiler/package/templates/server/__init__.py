"""The graph over HTTP. `python -m your_package.server --help` says how to start it."""
