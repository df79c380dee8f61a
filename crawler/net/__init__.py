"""Downloading politely and safely."""
