"""Merging attributes: paraphrased labels become one fact, and equal values in other spellings one value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from saguru.extractors.attributes import UNLABELLED
from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.names import bare
from saguru.extractors.profiles.asides import separated
from saguru.extractors.profiles.findings import Fact, SourcePage, Statement, Value
from saguru.extractors.text import fold, has_japanese
from saguru.extractors.values import find_phones, parse_number
from saguru.extractors.values.addresses import read_address
from saguru.models.wordlists import rows

_RESPELLINGS = [
    (re.compile(r"(\d+)時(\d+)分"), lambda time: f"{time[1]}:{int(time[2]):02}"),
    (re.compile(r"(\d+)時半"), r"\1:30"),
    (re.compile(r"(\d+)時(?!間)"), r"\1:00"),
    (
        re.compile(
            r"(?<!\d)0(?=\d:)|毎週|(?<=[月火水木金土日])曜日?|から|まで|定休|(?<=\d),(?=\d{3})|https?://(?:www\.)?"
        ),
        "",
    ),
    (re.compile("(?<=第)[一二三四五]"), lambda number: str(parse_number(number[0]))),
    (re.compile("無し|無休|年中無休"), "なし"),
    (re.compile("有り|^有$"), "あり"),
]
# What answers a request when no page has the attribute itself.
_STAND_INS = {"representative": "director of clinic", "phone": "toll-free", "hours": "reception hours"}
# Numbers stay whole, so that 1.5 is not 15.
_PIECES = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]")


class _Said(NamedTuple):
    record: dict[str, Any]
    page: SourcePage


def weight_of(pages: Iterable[SourcePage]) -> float:
    """Each site counts once, however many pages it has. The entity's own outweighs any number of others."""
    pages = list(pages)
    return len({page.site for page in pages}) + 100 * any(page.identity.on_own_site for page in pages)


def labelled_first(pages: Sequence[SourcePage]) -> list[SourcePage]:
    """What a site labels on one page overrules what it leaves unlabelled on others: a footer may show a branch."""
    labelled: defaultdict[str, set[str]] = defaultdict(set)
    own_sites = {page.site for page in pages if page.identity.on_own_site}
    publishers = {page: "" if page.site in own_sites else page.site for page in pages}
    for page, publisher in publishers.items():
        labelled[publisher] |= {name_of(one) for one in separated(page.attributes) if one["score"] > UNLABELLED}
    kept = []
    for page, publisher in publishers.items():
        facts = [one for one in page.attributes if one["score"] > UNLABELLED or name_of(one) not in labelled[publisher]]
        kept.append(replace(page, attributes=facts))
    return kept


def merge_facts(pages: Sequence[SourcePage], requested: Sequence[str]) -> tuple[Fact, ...]:
    """The requested attributes come first, under the user's own words, even those that no page gives."""
    said: dict[str, list[_Said]] = {}
    for page in pages:
        for record in separated(page.attributes):
            said.setdefault(name_of(record), []).append(_Said(record, page))
    asked = {word: _answer(canonical_attribute(word), said) for word in requested}
    facts = [
        Fact(attribute=word, values=_values(name, said.get(name, [])), requested=True) for word, name in asked.items()
    ]
    return tuple(facts) + tuple(
        Fact(attribute=_heading(name, statements[0].record["attribute"]), values=_values(name, statements))
        for name, statements in said.items()
        if name not in asked.values()
    )


def _answer(name: str, said: dict[str, list[_Said]]) -> str:
    """The attribute that was asked for; or else that with a note, such as 電話（本社）; or else a near one."""
    noted = (other for other in said if other.endswith(")") and canonical_attribute(other.partition("(")[0]) == name)
    return name if name in said else next(noted, _STAND_INS.get(name, name))


def name_of(record: dict[str, Any]) -> str:
    """A "contact" that is nothing but a number is the phone."""
    name = canonical_attribute(record["attribute"])
    is_phone = (record["normalized"] or {}).get("type") == "phone" and not any(map(str.isalpha, record["value"]))
    return "phone" if name == "contact" and is_phone else name


def _heading(name: str, label: str) -> str:
    """The same column for every seed, in the page's language."""
    if not has_japanese(label) and not has_japanese(name) and label.casefold() not in ("tel", "fax", "url", "hp"):
        return label if label.isupper() and len(label) <= 3 else name.capitalize()
    paraphrases = next((row[1:] for row in rows("attributes/paraphrases") if row[0] == name), ())
    return next(filter(has_japanese, paraphrases), name).upper()


def _values(name: str, statements: list[_Said]) -> tuple[Value, ...]:
    groups: list[list[_Said]] = []
    # The fullest go first, so that a bare year joins a date rather than tying two dates together.
    for said in sorted(statements, key=lambda said: (not said.page.identity.on_own_site, -len(said.record["value"]))):
        home = next((group for group in groups if all(_agree(name, one.record, said.record) for one in group)), None)
        if home is None:
            groups.append([said])
        else:
            home.append(said)
    order = {id(said): place for place, said in enumerate(statements)}
    groups.sort(key=lambda group: min((-said.record["score"], order[id(said)]) for said in group))
    groups.sort(key=lambda group: -weight_of(said.page for said in group))
    return tuple(map(_value, groups))


def _agree(name: str, one: dict[str, Any], other: dict[str, Any]) -> bool:
    if name == "address":
        return read_address(one["value"]).is_same(read_address(other["value"]))
    if name == "name":
        return _spelling(bare(one["value"])) == _spelling(bare(other["value"]))
    if name in ("phone", "fax") and all(phones := [set(find_phones(said["value"])) for said in (one, other)]):
        return phones[0] <= phones[1] or phones[1] <= phones[0]  # One may list a line that the other leaves out.
    first, second = one["normalized"], other["normalized"]
    if not (first and second and first["type"] == second["type"]):
        return _spelling(one["value"]) == _spelling(other["value"])
    if first["type"] == "date":
        return bool(first["value"].startswith(second["value"]) or second["value"].startswith(first["value"]))
    return bool(first["value"] == second["value"] and (first["type"] != "money" or first["unit"] == second["unit"]))


def _spelling(value: str) -> list[str]:
    text = fold(value)
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    return _PIECES.findall(text) or [text]


def _value(group: list[_Said]) -> Value:
    names = ("attribute", "value", "site", "url", "xpath", "fetched_at")
    return Value(
        value=group[0].record["value"],
        normalized=group[0].record["normalized"],
        sites=len({said.page.site for said in group}),
        own_site=any(said.page.identity.on_own_site for said in group),
        sources=tuple(Statement(**{name: said.record[name] for name in names}) for said in group),
    )
