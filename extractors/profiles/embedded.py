"""Facts written inside another's value, such as a TEL or a branch under 所在地. Each needs a column of its own."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from saguru.extractors.attributes.labels import canonical_attribute, meaning
from saguru.extractors.profiles.labels import OF_A_JOB
from saguru.extractors.text import has_japanese
from saguru.extractors.values import find_phones, normalize
from saguru.extractors.values.addresses import OFFICE, split_offices
from saguru.extractors.values.contacts import BARE_PHONE, PHONE

Record = dict[str, Any]

_HOSTS = ("address", "phone", "hours", "contact")
_NUMBER = re.compile(
    r"(?P<open>[(（\[［]\s{0,3})?(?<![a-z/／・&])"
    r"(?P<label>(?:tel|ｔｅｌ|℡|☎|phone|電話|fax|ｆａｘ|ファッ?クス)(?:番号)?"
    r"(?P<both>\s?[/／・&＆]\s?(?:fax|ｆａｘ))?)(?P<closed>[\]］])?[\s.．:：]{0,4}"
    rf"(?P<number>{PHONE})(?(open)(?(closed)|\s{{0,3}}[)）\]］]))",
    re.IGNORECASE,
)
_FAX = re.compile("[fｆフ]", re.IGNORECASE)
_LABELLED_LINE = re.compile(
    r"(?:^|(?<=\d\s)(?=[定休]))(?P<label>定休日|休業日|休診日|休館日|最寄り?駅|アクセス|駐車場)[\s:：]+(?P<value>\S.*)$",
    re.MULTILINE,
)
# Under an address: a remark, or the address again in English.
_REMARK = re.compile(r"\n(?:※.*(?:。|ます|ください)|[ -~]{20,}, ?japan\.?)$", re.MULTILINE | re.IGNORECASE)
_BARE_NUMBER = re.compile(rf"(?m)(?<=[^\s〒])\s+(?:[(（]代表?[)）]\s?)?({BARE_PHONE})$")
_CHIEF = re.compile(
    r"(代表(?:取締役|理事|社員|執行役)(?:\s?兼?(?:会長|社長|執行役員|CEO))*)[\s:：]+"
    r"((?!\w*(?:取締役|理事|社長))[一-龥々][^\W\d]{0,4}[ \u3000]{0,2}"
    r"(?!\w*(?:取締役|理事|監[査事]))[^\W\d]{1,4})(?![^\W\d])"
)
_OFFICE_PHONE = re.compile(rf"(?m)^(?=.{{0,15}}{OFFICE}.{{0,8}}\s?{PHONE})")


def separated(records: list[Record]) -> list[Record]:
    """One page's attributes. An embedded fact gets its own record, unless the page states it as surely elsewhere."""
    kept: list[Record] = []
    embedded: dict[str, Record] = {}
    for record in (part for whole in records for part in _by_office(whole)):
        rest, found = _cut(record)
        kept.append(rest)
        for fact in found:
            embedded.setdefault(canonical_attribute(fact["attribute"]), fact)  # Later ones are other offices'.
    stated = {canonical_attribute(record["attribute"]): record for record in kept}
    surer = {name: one for name, one in embedded.items() if name not in stated or one["score"] > stated[name]["score"]}
    chiefs = [] if "representative" in stated or "officers" not in stated else _chief(stated["officers"])
    return [*kept, *surer.values(), *chiefs]


def _chief(officers: Record) -> list[Record]:
    found = _CHIEF.search(officers["value"])
    return [_with_value(officers, found[1], found[2])] if found else []


def _by_office(record: Record) -> Iterator[Record]:
    """The head office's address or number, and then all the others'."""
    host, value = meaning(record["attribute"]), record["value"]
    if host == "address" and len(offices := split_offices(value)) > 1:
        yield _with_value(record, record["attribute"], offices[0].text)
        yield _with_value(record, "他の拠点", "\n".join(map("".join, offices[1:])))
    elif host == "phone" and len(numbers := [part.strip() for part in _OFFICE_PHONE.split(value) if part]) > 1:
        yield _with_value(record, record["attribute"], numbers[0])
        yield _with_value(record, "他拠点TEL", "\n".join(numbers[1:]))
    else:
        yield record


def _cut(record: Record) -> tuple[Record, list[Record]]:
    host = meaning(record["attribute"])
    if host not in _HOSTS or record["attribute"].endswith(OF_A_JOB):
        return record, []
    embedded: list[Record] = []

    def number(found: re.Match[str]) -> str:
        if not find_phones(found["number"]):
            return found[0]
        label = "FAX" if _FAX.match(found["label"]) else "TEL"
        if host == "phone" and label == "TEL":
            return found["number"]
        embedded.extend(_with_value(record, name, found["number"]) for name in [label, *["FAX"] * bool(found["both"])])
        return ""

    def bare_number(found: re.Match[str]) -> str:
        if host != "address" or not find_phones(found[1]):
            return found[0]
        embedded.append(_with_value(record, "TEL", found[1]))
        return ""

    def line(found: re.Match[str]) -> str:
        embedded.append(_with_value(record, found["label"], found["value"]))
        return ""

    text = _LABELLED_LINE.sub(line, _BARE_NUMBER.sub(bare_number, _NUMBER.sub(number, record["value"])))
    text = _REMARK.sub("", text) if host == "address" and has_japanese(text.partition("\n")[0]) else text
    rest = "\n".join(filter(None, (part.strip().strip("/／|").strip() for part in text.split("\n"))))
    if text == record["value"] or not rest or host == "contact":
        return record, embedded
    return _with_value(record, record["attribute"], rest) if host == "phone" else record | {"value": rest}, embedded


def _with_value(record: Record, label: str, value: str) -> Record:
    normalized = normalize(value, label)
    return record | {"attribute": label, "value": value, "normalized": asdict(normalized) if normalized else None}
