"""The items, and the Scrapy pipelines that turn them into records."""
