"""`vflow mcp`: the public calls as tools for a coding assistant."""
