"""Running the current graph on what an earlier run recorded."""
