"""Threads outside a project: in a LangGraph database, or on a LangGraph server."""
