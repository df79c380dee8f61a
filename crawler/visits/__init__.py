"""A seed's way through its pages."""
