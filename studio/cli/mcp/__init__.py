"""`sgstudio mcp`: the debugger’s commands as tools for a coding agent."""
