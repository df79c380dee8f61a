"""A crawl, or a page into a schema, as one call."""
