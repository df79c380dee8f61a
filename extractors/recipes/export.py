"""A recipe record as a schema.org Recipe, which recipe managers such as Mealie and Tandoor import."""

from typing import Any

from saguru.extractors.recipes.findings import heading_of


def as_schema_org(record: dict[str, Any]) -> dict[str, Any]:
    """One JSON-LD object. schema.org has no groups of ingredients, so a group follows each line in brackets."""
    url = record.get("url") or ""
    properties = {
        "@context": "https://schema.org",
        "@type": "Recipe",
        "name": record.get("title") or record.get("keyword") or "Untitled recipe",
        "url": url if url.startswith(("http://", "https://")) else None,
        "image": record.get("image"),
        "recipeYield": record.get("servings"),
        "prepTime": _duration(record.get("prep_minutes")),
        "cookTime": _duration(record.get("cook_minutes")),
        "totalTime": _duration(record.get("total_minutes")),
        "keywords": ", ".join(record.get("tastes") or ()),
        "recipeIngredient": [_line(ingredient) for ingredient in record["ingredients"]],
        "recipeInstructions": [{"@type": "HowToStep", "text": step} for step in record["steps"]],
    }
    return {name: value for name, value in properties.items() if value}


def _line(ingredient: dict[str, Any]) -> str:
    group = heading_of(ingredient)
    return f"{ingredient['text']} ({group})" if group else str(ingredient["text"])


def _duration(minutes: int | None) -> str | None:
    if not minutes:
        return None
    hours, rest = divmod(minutes, 60)
    return "PT" + (f"{hours}H" if hours else "") + (f"{rest}M" if rest else "")
