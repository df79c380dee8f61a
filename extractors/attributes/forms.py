"""Facts that their form gives away, so that pages leave out the label: an address, a phone number, a timetable.

This is not in the paper. Each is a ``Pair`` under the label that it would have had.
"""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from saguru.extractors.attributes.lexicon import cues
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import Layout, Pair, without_actions
from saguru.extractors.attributes.tables import Row, grid_of, weekdays
from saguru.extractors.names import bare
from saguru.extractors.page.lines import Line
from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values import find_phones
from saguru.extractors.values.contacts import BARE_PHONE, PREFECTURE

MAX_LINE = 150
MAX_LINKS = 10
MAX_SESSIONS = 8  # a longer table is a programme
MAX_BUILDING = 40  # characters after the house number

_DASH = "[-‐‑–—―−ー－]"
_POSTAL_CODE = rf"(?:〒\s?\d{{3}}\s?{_DASH}?\s?\d{{4}}|(?<![\d-])\d{{3}}{_DASH}\d{{4}})(?!\d|{_DASH})"
_TOWN = r"[一-龥々ヶケぁ-んァ-ー]{1,7}[市区町村郡]"
_STREET = r"\s?[^\s\d、。「（(]{0,16}\s?"
_HOUSE = rf"(?:[一二三四五六七八九十]+丁目|\d+(?:丁目|番地?|条|{_DASH}\d))"
# The surest first: a name may run straight into the town's.
_JAPANESE_ADDRESSES = [
    re.compile(rf"{_POSTAL_CODE}\s*(?:{PREFECTURE}\s?)?{_TOWN}"),
    re.compile(rf"{PREFECTURE}\s?{_TOWN}{_STREET}(?:{_HOUSE}|\d+(?!\w))"),
    re.compile(rf"(?<!\w){_TOWN}{_STREET}{_HOUSE}"),
]
_ENDS_IN_POSTAL_CODE = re.compile(rf"{_POSTAL_CODE}$")
_STREET_LINE = re.compile(r"(?<![\w-])\d{1,5}[A-Z]? (?:[A-Z0-9][\w.'’]*,? ){0,5}[A-Z][\w.]*")
_CITY = re.compile(r"[A-Za-z], ?[A-Z]{2},? \d{5}(?:-\d{4})?\b|[a-z],? [A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_AFTER_ADDRESS = re.compile(
    rf"(?i)(?<![a-z])(?:tel|fax|phone|copyright)\b|ＴＥＬ|電話|[☎℡📞©|｜]|\s[/／]|\s{BARE_PHONE}"
)
_PROSE = re.compile(r"[。！!]|[\d目地号](?:[にでをへのはが](?!\d)|から|より)|ます|です|徒歩")
_BUILDING = re.compile(r"ビル|タワー|ハイツ|マンション|号室|\d\s?(?:階|[FＦ]\b)")
_PHONE = re.compile(BARE_PHONE)
_FAX = re.compile("(?i)fax|ｆａｘ|ファッ?クス")
_NOTE = re.compile(r"\s?[(（][^)）\d]{1,8}[)）]")
_TIME = re.compile(r"\d[:：時]")
_OPEN, _SHUT = re.compile("[○◯〇●◎⚪⚫✓✔]"), re.compile(r"[\Wー休xｘ]*|休診|休み|closed")
_HEAD = re.compile(r"(?:^|\s)(院長|代表取締役(?:社長)?|代表理事|理事長)\s+(\w{1,4}\s?\w{1,4})$")


def read_forms(page: Page) -> list[Pair]:
    """In the page's order, but with the numbers that only a link gives last."""
    readers = (_address, _phone, _head)
    lines = (line for line in page.lines if len(line.text) <= MAX_LINE and line.block.tag not in ("title", "option"))
    pairs = [pair for line in lines for read in readers if (pair := read(page, line))]
    return [*pairs, *_timetables(page), *islice(_phone_links(page), MAX_LINKS)]


def _pair(page: Page, labels: tuple[str, str], value: str, lines: range) -> Pair:
    label = labels[not page.document.is_japanese]
    return Pair(label, value, lines.start, lines.stop, page.holder(lines), Layout.FORM)


def _address(page: Page, line: Line) -> Pair | None:
    text = without_actions(line)
    is_japanese = has_japanese(text)
    patterns = _JAPANESE_ADDRESSES if is_japanese else [_STREET_LINE]
    found = next(filter(None, (pattern.search(text) for pattern in patterns)), None)
    if not found or not _introduces(page, text[: found.start()]):
        return None
    value = text[found.start() : end.start() if (end := _AFTER_ADDRESS.search(text, found.end())) else None].strip()
    if _PROSE.search(value) or len(value) > len(found[0]) + 2 * MAX_BUILDING:
        return None
    first, stop = line.number, line.number + 1
    below = "" if end else "".join(one.text for one in page.lines[stop : stop + 1])
    if is_japanese:
        if not found.start() and (code := _ENDS_IN_POSTAL_CODE.search(page.lines[max(first - 1, 0)].text)):
            value, first = f"{code[0]}\n{value}", first - 1
        runs_on = bool(_BUILDING.search(below)) and not _PROSE.search(below) and not _PHONE.search(below)
    else:
        runs_on = not _CITY.search(value) and bool(_CITY.search(below))
    if runs_on and len(below) <= MAX_BUILDING:
        value, stop = f"{value}\n{below}", stop + 1
    return _pair(page, ("住所", "Address"), value, range(first, stop)) if is_japanese or _CITY.search(value) else None


def _phone(page: Page, line: Line) -> Pair | None:
    found = next((one for one in _PHONE.finditer(line.text) if find_phones(one[0])), None)
    if not found or _is_fax(line, found):
        return None
    before = line.text[: found.start()]
    if _introduces(page, before) or _address(page, line):
        return _pair(page, ("電話番号", "Phone"), found[0], range(line.number, line.number + 1))
    return None


def _is_fax(line: Line, number: re.Match[str]) -> bool:
    """By a word beside the number, or by its icon."""
    names = (part.get(name, "") for part in line.block.iter() for name in ("class", "alt", "src"))
    note = _NOTE.match(line.text, number.end())
    beside = line.text[max(number.start() - 8, 0) : number.start()] + (note[0] if note else "")
    return bool(_FAX.search(beside) or (len(line.block) <= 2 and any(map(_FAX.search, names))))


def _introduces(page: Page, before: str) -> bool:
    """Whether the words before a value, if any, are the entity's name or say what it is. Others name someone else."""
    around = page.name.around(before)
    rest = cues("contact_words").sub("", bare("".join(around) if around else before))
    return len(squash(rest)) <= 1


def _phone_links(page: Page) -> Iterator[Pair]:
    for link in page.document.tree.iterfind(".//a[@href]"):
        scheme, _, number = unquote(link.get("href", "")[:50]).partition(":")
        if scheme.lower() == "tel" and find_phones(number):
            start = page.spans[page.parent_block(link)].start
            label = "電話番号" if page.document.is_japanese else "Phone"
            yield Pair(label, number.strip("/ "), start, start + 1, link, Layout.FORM, "link")


def _head(page: Page, line: Line) -> Pair | None:
    """A title and a person's name, as over a greeting."""
    found = _HEAD.search(line.text)
    if not found or not _introduces(page, line.text[: found.start()]):
        return None
    if not any(token.pos3 == "人名" for token in page.document.tokens(found[2])):
        return None
    return Pair(found[1], found[2], line.number, line.number + 1, line.block, Layout.FORM)


def _timetables(page: Page) -> Iterator[Pair]:
    """Days across and hours down, written out as "9:00～12:00 月・火・木"."""
    for table in page.document.tree.iter("table"):
        days, *rows = (grid_of(page, table) if page.spans.get(table) else None) or [[]]
        columns = weekdays(days)
        if (
            columns
            and len(rows) <= MAX_SESSIONS
            and (sessions := [one for row in rows if (one := _session(row, columns))])
        ):
            yield _pair(page, ("営業時間", "Hours"), "\n".join(sessions), page.spans[table])


def _session(row: Row, days: dict[int, str]) -> str | None:
    head = " ".join(cell.text for cell in row if cell.column < min(days))
    marks = {days[cell.column]: cell.text for cell in row if cell.column in days}
    opened = {
        day: mark for day, mark in marks.items() if not _SHUT.fullmatch(fold(mark)) or re.match("[○-◯▲△★☆]", mark)
    }
    if len(marks) < len(days) or not opened or not _TIME.search(head + "".join(opened.values())):
        return None
    if not any(_OPEN.match(mark) or _TIME.search(mark) for mark in opened.values()):  # a rota of doctors
        return None
    listing = "・".join(day if _OPEN.fullmatch(mark) else f"{day}({mark})" for day, mark in opened.items())
    return f"{head} {listing}".strip()
