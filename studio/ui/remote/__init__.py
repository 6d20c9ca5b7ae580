"""Remote threads in the window: those in a LangGraph database or on a LangGraph server."""

from studio.ui.remote.connecting import commands, is_remote, read_remote

__all__ = ["commands", "is_remote", "read_remote"]
