"""Records as an agent reads them: few fields, each with its source, and no more than fits."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from saguru.pipelines.records import Record

Result = dict[str, Any]

MAX_TEXT = 600  # characters of one value
MAX_ITEMS = 60  # of one row's list
SHOWN_TOPICS = 8
SHOWN_TARGETS = 15


def facts(profile: Record) -> list[Result]:
    """Where the user asked for some, those alone."""
    asked = [fact for fact in profile["attributes"] if fact["requested"]]
    rows = []
    for fact in asked or profile["attributes"]:
        best, *others = fact["values"] or [{"value": None, "normalized": None, "sources": [{"url": None}]}]
        rows.append(
            {"about": profile["keyword"], "attribute": fact["attribute"], "value": best["value"] or "not found"}
            | {"normalized": best["normalized"], "other_values": [one["value"] for one in others]}
            | {"source": best["sources"][0]["url"]}
        )
    return rows


def entry(entity: Record) -> list[Result]:
    stated = {one["attribute"]: one["value"] for one in entity["attributes"]}
    return [{"name": entity["name"], "link": entity["link"], "attributes": stated, "source": entity["url"]}]


def review(record: Record) -> list[Result]:
    judged = {
        name: [one["target"] for one in record["opinions"] if one["polarity"] == polarity][:SHOWN_TARGETS]
        for name, polarity in (("praises", "positive"), ("complains_of", "negative"))
    }
    return [_fields(record, "text", "polarity", "rating", "date") | judged | {"source": record.get("url")}]


def recipe(record: Record) -> list[Result]:
    ingredients = {"ingredients": [one["text"] for one in record["ingredients"]]}
    shown = _fields(record, "title", "servings", "total_minutes") | ingredients | _fields(record, "steps")
    return [shown | {"source": record["url"]}]


def cell(record: Record) -> list[Result]:
    labels = {"row": record["tidy_row"], "column": record["tidy_column"]}
    place = f"{record['url']} {record['sheet']}!{record['cell']}"
    return [labels | _fields(record, "title", "value", "flag", "unit", "period", "page") | {"source": place}]


def topics(summary: Record) -> list[Result]:
    shown = [_fields(topic, "words", "post") for topic in summary["topics"][:SHOWN_TOPICS]]
    return [_fields(summary, "start", "end", "posts") | {"topics": shown}]


ROWS: dict[str, Callable[[Record], list[Result]]] = {
    "profile": facts,
    "entity": entry,
    "review": review,
    "recipe": recipe,
    "cell": cell,
    "summary": topics,
}


def _fields(record: Record, *names: str) -> Result:
    return {name: record.get(name) for name in names}


def answer(rows: Sequence[Result], offset: int, note: str, limit: int) -> str:
    """JSON of at most ``limit`` characters, with the ``next_offset`` if rows are left.

    >>> answer([{"name": "青葉荘", "link": None}, {"name": "松風館" * 40}], 0, "", 120)
    '{"total":2,"results":[{"name":"青葉荘"}],"next_offset":1}'
    """
    results: list[Any] = []
    head = {"total": len(rows), "note": _brief(note, min(MAX_TEXT, limit // 8), 0)}

    def text() -> str:
        end = offset + len(results)
        whole = head | {"results": results, "next_offset": end if end < len(rows) else None}
        kept = {name: value for name, value in whole.items() if value not in (None, "")}
        return json.dumps(kept, ensure_ascii=False, separators=(",", ":"))

    for row in rows[offset:]:
        length, items = MAX_TEXT, MAX_ITEMS
        results.append(_brief(row, length, items))
        while len(text()) > limit and len(results) == 1 and length:  # One row alone must fit.
            length, items = length // 2, items * 2 // 3
            results[0] = _brief(row, length, items)
        if len(text()) > limit:
            results.pop()
            break
    return text()


def _brief(value: Any, length: int, items: int) -> Any:
    """Without what is empty, and with … where it is cut."""
    if isinstance(value, dict):
        filled = [(name, one) for name, one in value.items() if one not in (None, "", [], {})]
        return {_brief(name, MAX_TEXT, 0): _brief(one, length, items) for name, one in filled[: max(items, 1)]}
    if isinstance(value, list):
        return [_brief(one, length, items) for one in value[:items]] + ["…"] * (len(value) > items)
    return f"{value[:length]}…" if isinstance(value, str) and len(value) > length else value
