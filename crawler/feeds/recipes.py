"""Recipes as a JSON array of schema.org Recipe objects, for recipe managers."""

from typing import Any

from scrapy.exporters import JsonItemExporter


class RecipeExporter(JsonItemExporter):
    def export_item(self, item: Any) -> None:
        from saguru.extractors.recipes.export import as_schema_org  # Scrapy imports every exporter in every crawl.

        if isinstance(item, dict) and item.get("kind") == "recipe":
            super().export_item(as_schema_org(item))
