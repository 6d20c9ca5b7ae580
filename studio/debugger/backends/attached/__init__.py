"""The window's side of a program that runs under `sgstudio exec`."""
