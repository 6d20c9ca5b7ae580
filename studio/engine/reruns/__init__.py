"""What a run needs in order to be one of many: consent, and a store of its own."""
