"""The jobs as tools for AI agents."""
