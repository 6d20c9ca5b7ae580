"""The places in which threads are kept and run."""
