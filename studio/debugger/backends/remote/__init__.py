"""Remote threads: those in someone's LangGraph database, or on a LangGraph server."""
