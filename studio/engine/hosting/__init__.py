"""Records the runs that a program starts by itself, beside its own checkpointer and store."""
