"""A profile's record as a spreadsheet's row, and as the rows of its evidence."""

from typing import Any

from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.text import has_japanese
from saguru.extractors.values.addresses import address_parts

# For each attribute that an address holds, its field of ``AddressParts``.
ADDRESS_PARTS = {"postal code": "postal_code", "prefecture": "prefecture", "municipality": "municipality"}
_PART_HEADINGS = {"postal code": "郵便番号", "prefecture": "都道府県", "municipality": "市区町村"}

SHOWN_TARGETS = 5
_SIDES = {"positive": "praise", "negative": "complaint"}


def row(record: dict[str, Any]) -> dict[str, Any]:
    names = list(record)
    start, end = names.index("given"), names.index("score") + 1
    before = {name: record[name] for name in names[:start]}
    before |= {name if name == "hypernym" else f"given_{name}": value for name, value in record["given"].items()}
    summary, remarks = _summary(record), _remarks(record)
    after = {name: record[name] for name in names[end:]}
    taken = {*before, *summary, *remarks, *after}
    requested, others = (_fact_cells(record, taken, requested=wanted) for wanted in (True, False))
    return before | requested | summary | others | remarks | after


def evidence(record: dict[str, Any]) -> list[dict[str, Any]]:
    seed = {"seed_number": record["seed_number"], "keyword": record["keyword"]}
    rows = [
        seed
        | {"attribute": fact["attribute"], "value": source["value"], "verdict": "conflict" if place else "chosen"}
        | {"sites": value["sites"], "label": source["attribute"], **_place(source)}
        for fact in record["attributes"]
        for place, value in enumerate(fact["values"])
        for source in value["sources"]
    ]
    return rows + [
        seed | {"attribute": "review", "value": passage["text"], "verdict": passage["polarity"], **_place(passage)}
        for passage in record["reviews"]["passages"]
    ]


def _place(source: dict[str, Any]) -> dict[str, Any]:
    return {name: source[name] for name in ("site", "url", "xpath", "fetched_at") if name in source}


def _fact_cells(record: dict[str, Any], taken: set[str], *, requested: bool) -> dict[str, Any]:
    stated = [fact["attribute"] for fact in record["attributes"]]
    cells: dict[str, Any] = {}
    for fact in record["attributes"]:
        if fact["requested"] == requested:
            cells |= value_cells(fact["attribute"], fact["values"][0] if fact["values"] else {}, stated)
    return {f"{name} (found)" if name in taken else name: value for name, value in cells.items()}


def value_cells(heading: str, best: dict[str, Any], stated: list[str]) -> dict[str, Any]:
    """A value, its normalised form, and those parts of an address that are not among the stated attributes."""
    cells = {heading: best.get("value")} | _typed_cells(heading, best.get("normalized"))
    if best.get("value") and canonical_attribute(heading) == "address":
        cells |= _address_cells(heading, best["value"], set(map(canonical_attribute, stated)))
    return cells


def _typed_cells(heading: str, normalized: dict[str, Any] | None) -> dict[str, Any]:
    if not normalized or normalized["type"] == "postal_code":
        return {}
    currency = {f"{heading}_unit": normalized["unit"]} if normalized["type"] == "money" else {}
    tax = {f"{heading}_tax_included": normalized["tax_included"]} if "tax_included" in normalized else {}
    return {f"{heading}_normalized": normalized["value"], **currency, **tax}


def _address_cells(heading: str, address: str, stated: set[str]) -> dict[str, Any]:
    parts = address_parts(address)
    return {
        _PART_HEADINGS[name] if has_japanese(heading) else name.capitalize(): getattr(parts, field)
        for name, field in ADDRESS_PARTS.items()
        if name not in stated and (any(parts[1:]) or getattr(parts, field))
    }


def _summary(record: dict[str, Any]) -> dict[str, Any]:
    reviews = record["reviews"]
    return {
        "status": "ambiguous" if record["ambiguous"] else record["status"],
        "match": record["score"],
        "sites": record["sites"],
        "reviews": reviews["count"],
        "positive": reviews["polarities"].get("positive", 0),
        "negative": reviews["polarities"].get("negative", 0),
        "rating": reviews["rating"],
        "reputation_rank": None,
        "reputation_score": reviews["score"],
    }


def opinion_counts(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for each target and month, to be summed in a pivot table. Undated opinions have no month."""
    rows = []
    for target in record["reviews"].get("targets", ()):
        months = target["months"]
        undated = {side: target[side] - sum(one.get(side, 0) for one in months.values()) for side in _SIDES}
        for month, counts in [*months.items(), (None, undated)]:
            if any(counts.values()):
                own = {"keyword": record["keyword"], "name": target["name"], "aspect": target["aspect"], "month": month}
                rows.append(own | {column: counts.get(side, 0) for side, column in _SIDES.items()})
    return rows


def _most(reviews: dict[str, Any], side: str) -> str:
    ranked = sorted((one for one in reviews.get("targets", ()) if one[side]), key=lambda one: -one[side])
    return ", ".join(f"{one['name']} {one[side]}" for one in ranked[:SHOWN_TARGETS])


def _remarks(record: dict[str, Any]) -> dict[str, Any]:
    reviews = record["reviews"]
    texts = {passage["polarity"]: passage["text"] for passage in reversed(reviews["passages"])}
    return {
        "conflicts": [
            f"{fact['attribute']}: " + " ≠ ".join(" ".join(value["value"].split()) for value in fact["values"])
            for fact in record["attributes"]
            if len(fact["values"]) > 1
        ],
        "aspects": ", ".join(
            f"{aspect} +{counts.get('positive', 0)}/-{counts.get('negative', 0)}"
            for aspect, counts in reviews["aspects"].items()
        ),
        "most_praised": _most(reviews, "positive"),
        "most_complained_of": _most(reviews, "negative"),
        "topics": [", ".join(topic["words"]) for topic in record["topics"]],
        "praise": texts.get("positive"),
        "criticism": texts.get("negative") or texts.get("mixed"),
        "namesakes": [" ".join(filter(None, (n["address"], n["phone"], *n["urls"][:1]))) for n in record["namesakes"]],
        "note": record["note"],
    }
