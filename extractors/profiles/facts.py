"""Merging attributes: paraphrased labels become one fact, and equal values in other spellings one value."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.base import Subject
from saguru.extractors.names import bare
from saguru.extractors.products.findings import fact_named
from saguru.extractors.profiles.embedded import separated
from saguru.extractors.profiles.findings import Fact, SourcePage, Statement, Value
from saguru.extractors.profiles.labels import Fit, fit_of, heading_of, name_of
from saguru.extractors.profiles.ranking import confidence_of, is_labelled
from saguru.extractors.profiles.sheet import ADDRESS_PARTS
from saguru.extractors.text import fold, squash
from saguru.extractors.values import find_phones, parse_number
from saguru.extractors.values.addresses import HEAD_OFFICE, address_parts, read_address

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
_PROSE = re.compile(r"。|ください|下さい|[a-z]{3}\. [A-Z][a-z]* [a-z]")
_PLACEHOLDER = re.compile(r"^\W*[〇○◯]{2}|[-〒][〇○◯※XＸ]{3}|-〇〇|準備中|請求があ|要記入|^0+-0+-0+$")
_FIGURE = re.compile(r"\d|[元一二三四五六七八九十百千万]+[年円名人時]")
_IN_FIGURES = ("phone", "fax", "hours", "founded", "capital", "employees")
_SIGNS_OF_AN_ANSWER = dict.fromkeys(_IN_FIGURES, _FIGURE) | {
    "representative": re.compile(r"\A[^。、]{2,30}(?:\n|[(（])"),
    "closed": re.compile(
        r"\A[^。、\n]{0,12}(?:(?<!の)[月火水木金土日]曜(?!日?の)|祝|休|年末|なし|ありません|土日|day)"
    ),
}
HEAD_OFFICE_BONUS = 0.1
# Numbers stay whole, so that 1.5 is not 15.
_PIECES = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]")


class _Said(NamedTuple):
    record: dict[str, Any]
    page: SourcePage
    fit: Fit = Fit.SAME


def merge_facts(pages: Sequence[SourcePage], subject: Subject) -> tuple[Fact, ...]:
    """The requested attributes come first, under the user's own words, even those that no page gives."""
    said, offered = _by_name(pages), _by_product_fact(pages)
    answers = {word: _of_product(word, offered) or _answer(word, said, subject.keyword) for word in subject.attributes}
    facts = []
    for word, statements in answers.items():
        name = canonical_attribute(word)
        values = _values(name, statements)
        if name in ADDRESS_PARTS:
            addresses = _values("address", _answer("address", said, subject.keyword))
            values = _part_of_address(ADDRESS_PARTS[name], addresses) or values
        facts.append(Fact(attribute=word, values=values, requested=True))
    # A stand-in is another attribute, and keeps its own column too.
    used = {name_of(one.record) for statements in answers.values() for one in statements if one.fit < Fit.JOINED}
    asked = set(map(fact_named, subject.attributes))
    facts += [
        Fact(attribute=statements[0].record["attribute"], values=_values(fact, statements))
        for fact, statements in offered.items()
        if fact not in asked
    ]
    return tuple(facts) + tuple(
        Fact(attribute=heading_of(name, statements[0].record["attribute"]), values=_values(name, statements))
        for name, statements in said.items()
        if name not in used
    )


def unsettled(words: Sequence[str], pages: Sequence[SourcePage], subject: Subject) -> tuple[set[str], set[str]]:
    """By their canonical names: the attributes that no main page gives, and those that the company page may better."""
    said, blank, unsure = _by_name(pages), set(), set()
    for word in words:
        asked = "address" if canonical_attribute(word) in ADDRESS_PARTS else word
        statements = [one for one in _answer(asked, said, subject.keyword) if not one.page.is_minor]
        if not statements:
            blank.add(canonical_attribute(asked))
        elif not any(map(_is_sure, statements)):
            unsure.add(canonical_attribute(asked))
    return blank, unsure


def _is_sure(said: _Said) -> bool:
    return (said.fit < Fit.JOINED and is_labelled(said.record)) or said.page.identity.section == "outline"


def _by_name(pages: Sequence[SourcePage]) -> dict[str, list[_Said]]:
    said: dict[str, list[_Said]] = {}
    for page in pages:
        for record in separated(page.attributes):
            if not _is_no_answer(name := name_of(record), record["value"]):
                said.setdefault(name, []).append(_Said(record, page))
    return said


def _by_product_fact(pages: Sequence[SourcePage]) -> dict[str, list[_Said]]:
    offered: dict[str, list[_Said]] = {}
    for page in pages:
        for record in page.product:
            offered.setdefault(fact_named(record["attribute"]) or "", []).append(_Said(record, page))
    return offered


def _of_product(word: str, offered: dict[str, list[_Said]]) -> list[_Said] | None:
    """Shops mix up their own code and the maker's, so each stands in for the other."""
    fact = fact_named(word) or ""
    return offered.get(fact) or offered.get({"sku": "model", "model": "sku"}.get(fact, ""))


def _is_no_answer(name: str, value: str) -> bool:
    """A blank to fill in, or prose where a name, a figure or a day belongs. 非公開 and 不定休 are answers."""
    if name in ("phone", "fax", "address", "representative") and _PLACEHOLDER.search(value.partition("\n")[0]):
        return True
    if name not in _SIGNS_OF_AN_ANSWER or not _PROSE.search(value):
        return False
    return not _SIGNS_OF_AN_ANSWER[name].search(value)


def _answer(word: str, said: dict[str, list[_Said]], keyword: str) -> list[_Said]:
    """The statements of the attribute itself, and those under the nearest other label if they rank higher."""
    fitting = [
        one._replace(fit=fit)
        for statements in said.values()
        for one in statements
        if (fit := fit_of(word, one.record, keyword)) is not None
        if not _is_no_answer(canonical_attribute(word), one.record["value"])
    ]
    if not fitting:
        return []
    best = name_of(min(fitting, key=_distance).record)
    return [one for one in fitting if one.fit is Fit.SAME or name_of(one.record) == best]


def _distance(said: _Said) -> tuple[float, ...]:
    record, page, fit = said
    is_listed = canonical_attribute(record["attribute"]).isascii()  # 創業 stands in for 設立 before 開所 does
    return (
        *(fit >= Fit.JOINED, not page.identity.on_own_site, page.is_minor, not is_labelled(record)),
        *(fit, not HEAD_OFFICE.search(record["attribute"]), not is_listed, -record["score"]),
    )


def _part_of_address(part: str, addresses: tuple[Value, ...]) -> tuple[Value, ...]:
    found = getattr(address_parts(addresses[0].value), part) if addresses else None
    normalized = {"type": "postal_code", "value": found, "unit": None} if part == "postal_code" else None
    return (replace(addresses[0], value=found, normalized=normalized),) if found else ()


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
    groups.sort(key=lambda group: min(order[id(said)] for said in group))
    groups.sort(key=lambda group: _trust(name, group), reverse=True)
    return tuple(map(_value, groups))


def _trust(name: str, group: list[_Said]) -> tuple[float, ...]:
    """Among the own site's values its best page decides: directories may all have copied an old one."""
    own = [said for said in group if said.page.identity.on_own_site]
    sites = len({said.page.site for said in group})
    is_main = any(not said.page.is_minor for said in group)
    is_named = any(said.fit is Fit.OWN for said in group)
    is_head = any(HEAD_OFFICE.search(said.record["attribute"]) for said in group)
    confidence = max(confidence_of(said.record, said.page) + is_head * HEAD_OFFICE_BONUS for said in own or group)
    has_figure = name not in _IN_FIGURES or any(_FIGURE.search(said.record["value"]) for said in group)
    return (bool(own), 0 if own else sites, has_figure, is_main, is_named, confidence, sites)


def _agree(name: str, one: dict[str, Any], other: dict[str, Any]) -> bool:
    if name == "address":
        return read_address(one["value"]).is_same(read_address(other["value"]))
    if name == "representative":  # One may add a title or a reading.
        short, long = sorted((squash(one["value"]), squash(other["value"])), key=len)
        return short == long or (len(short) > 2 and short in long)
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
