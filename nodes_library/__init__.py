"""The node, router, model and tool kinds that ship with StateGraph Studio."""
