"""The program's side of a window: pausing its runs, forking them, and waiting to be let go."""
