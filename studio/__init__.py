"""StateGraph Studio: a desktop editor and debugger for LangGraph agents."""
