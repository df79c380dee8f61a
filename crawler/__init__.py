"""Spiders, seeds, search, feeds and commands: everything that finds documents or talks to the user."""
