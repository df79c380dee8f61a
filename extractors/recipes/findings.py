"""What the recipes extractor gives."""

from dataclasses import dataclass
from typing import Any, ClassVar

from saguru.extractors.base import Finding
from saguru.extractors.text import squash


@dataclass(frozen=True, slots=True, kw_only=True)
class Ingredient:
    text: str  # the name and amount as the page shows them
    name: str
    foods: tuple[str, ...] = ()  # the usual name of each food that it lists: にんじん for 人参
    amount: str | None = None  # as written: 大さじ1と1/2, 少々
    quantity: int | float | None = None  # the amount's number, or the low end of its range
    quantity_max: int | float | None = None  # the high end of a range
    unit: str | None = None
    each: bool = False  # 各: the name lists several foods, and the amount is for each
    note: str | None = None
    group: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe(Finding):
    kind: ClassVar[str] = "recipe"

    title: str | None
    ingredients: tuple[Ingredient, ...]
    steps: tuple[str, ...]
    tastes: tuple[str, ...]
    servings: str | None = None  # as written: 2〜3人分
    prep_minutes: int | None = None
    cook_minutes: int | None = None
    total_minutes: int | None = None
    image: str | None = None
    position: int = 1  # among the page's recipes with this title
    score: float
    xpath: str

    def about(self) -> str:
        return f"{squash(self.title or '')}#{self.position}"

    def content(self) -> str:
        return "\n".join([*(ingredient.text for ingredient in self.ingredients), *self.steps])

    @staticmethod
    def row(record: dict[str, Any]) -> dict[str, Any]:
        """One line per ingredient under its group's name, and numbered steps."""
        lines, group = [], None
        for ingredient in record["ingredients"]:
            heading = heading_of(ingredient)
            if heading != group:
                lines.append(f"[{heading}]" if heading else "")
            lines.append(ingredient["text"])
            group = heading
        cells = {
            "ingredients": "\n".join(lines),
            "steps": "\n".join(f"{number}. {step}" for number, step in enumerate(record["steps"], 1)),
            "tastes": "、".join(record["tastes"]),
        }
        foods = dict.fromkeys(food for ingredient in record["ingredients"] for food in ingredient.get("foods", ()))
        row = {name: cells.get(name, value) for name, value in record.items() if name != "position"}
        return row | {"foods": "、".join(foods)}


def heading_of(ingredient: dict[str, Any]) -> str | None:
    """An ingredient's group, unless its text already shows it as a mark, as in ★砂糖."""
    group: str | None = ingredient.get("group")
    marked = group and len(group) == 1 and group in ingredient["text"][:2]
    return None if marked else group
