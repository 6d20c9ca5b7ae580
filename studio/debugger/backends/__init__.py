"""The places in which threads are kept and run. `opening.open_backend` picks one for a target."""
