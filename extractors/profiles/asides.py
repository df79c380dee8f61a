"""Facts written inside another's value, such as the TEL under 所在地. A spreadsheet wants each in its column."""

import re
from dataclasses import asdict
from typing import Any

from saguru.extractors.attributes.labels import canonical_attribute, meaning
from saguru.extractors.values import find_phones, normalize

_HOSTS = ("address", "phone", "hours")
_NUMBER = re.compile(
    r"(?P<open>[(（\[［]\s{0,3})?(?<![a-z/／・&])"
    r"(?P<label>(?:tel|ｔｅｌ|℡|☎|phone|電話|fax|ｆａｘ|ファッ?クス)(?:番号)?"
    r"(?P<both>\s?[/／・&＆]\s?(?:fax|ｆａｘ))?)[\s.．:：]{0,4}"
    r"(?P<number>[+(（]?\d[\d ()（）.‐–—―−ー－-]{7,18}\d(?:\s?[(（]代表?[)）])?)(?(open)\s{0,3}[)）\]］])",
    re.IGNORECASE,
)
_FAX = re.compile("[fｆフ]", re.IGNORECASE)
_LABELLED_LINE = re.compile(
    r"^(?P<label>定休日|休業日|休診日|休館日|最寄り?駅|アクセス|駐車場)[\s:：]+(?P<value>\S.*)$", re.MULTILINE
)


def separated(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One page's attributes, with their asides as records of their own unless the page also states them apart."""
    kept: list[dict[str, Any]] = []
    asides: dict[str, dict[str, Any]] = {}
    for record in records:
        rest, found = _cut(record)
        kept.append(rest)
        for aside in found:
            asides.setdefault(canonical_attribute(aside["attribute"]), aside)  # Later ones are other offices'.
    stated = {canonical_attribute(record["attribute"]) for record in kept}
    return kept + [aside for name, aside in asides.items() if name not in stated]


def _cut(record: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    host = meaning(record["attribute"])
    if host not in _HOSTS:
        return record, []
    asides: list[dict[str, Any]] = []

    def number(found: re.Match[str]) -> str:
        if not find_phones(found["number"]):
            return found[0]
        label = "FAX" if _FAX.match(found["label"]) else "TEL"
        if host == "phone" and label == "TEL":
            return found["number"]
        asides.extend(_saying(record, name, found["number"]) for name in [label, *["FAX"] * bool(found["both"])])
        return ""

    def line(found: re.Match[str]) -> str:
        asides.append(_saying(record, found["label"], found["value"]))
        return ""

    text = _LABELLED_LINE.sub(line, _NUMBER.sub(number, record["value"]))
    rest = "\n".join(filter(None, (part.strip().strip("/／|").strip() for part in text.split("\n"))))
    if text == record["value"] or not rest:
        return record, asides
    return _saying(record, record["attribute"], rest) if host == "phone" else record | {"value": rest}, asides


def _saying(record: dict[str, Any], label: str, value: str) -> dict[str, Any]:
    normalized = normalize(value, label)
    return record | {"attribute": label, "value": value, "normalized": asdict(normalized) if normalized else None}
