"""Candidates that have no label, but a form that gives them away: an address, a signature, 「昭和31年に創業」.

This is not in the paper. Each gets the label that it would have had, and ``pattern`` says which cue found it.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from saguru.extractors.attributes.candidates import FORM, Candidate
from saguru.extractors.attributes.labels import meaning
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.tables import timetables
from saguru.extractors.attributes.texts import ADDRESS, DIGIT, PHONE, SENTENCE, TIME
from saguru.extractors.text import has_japanese
from saguru.extractors.values import find_phones
from saguru.extractors.values.contacts import BARE_PHONE, PREFECTURE, US_STATE

MAX_LINE = 400
MAX_LINKS = 10
MAX_BUILDING = 40  # characters after the house number
MAX_SERVICES = 12

# Each attribute's label on a Japanese page, and on another.
LABELS = {
    "address": ("住所", "Address"),
    "phone": ("電話番号", "Phone"),
    "hours": ("営業時間", "Hours"),
    "closed": ("定休日", "Closed"),
    "representative": ("代表者", "President"),
    "founded": ("設立", "Founded"),
    "started": ("創業", "Founded"),
    "capital": ("資本金", "Capital"),
    "employees": ("従業員数", "Employees"),
    "business": ("事業内容", "Business description"),
}

_DASH = "[-‐‑–—―−ー－]"
_POSTAL_CODE = rf"(?:〒\s?\d{{3}}\s?{_DASH}?\s?\d{{4}}|(?<![\d-])\d{{3}}{_DASH}\d{{4}})(?!\d|{_DASH})"
_TOWN = r"[一-龥々ヶケぁ-んァ-ー]{1,7}[市区町村郡]"
_STREET = r"\s?[^\s\d、。「（(]{0,16}\s?"
_HOUSE = rf"(?:[一二三四五六七八九十]+丁目|\d+(?:丁目|番地?|条|{_DASH}\d))"
# The surest first: a name may run straight into the town's.
_ADDRESSES = [
    re.compile(rf"{_POSTAL_CODE}\s*(?:{PREFECTURE}\s?)?{_TOWN}"),
    re.compile(rf"{PREFECTURE}\s?{_TOWN}{_STREET}(?:{_HOUSE}|\d+(?!\w))"),
    re.compile(rf"(?<!\w){_TOWN}{_STREET}{_HOUSE}"),
]
_ENDS_IN_POSTAL_CODE = re.compile(rf"{_POSTAL_CODE}$")
_STREET_LINE = re.compile(r"(?<![\w-])\d{1,5}[A-Z]? (?:[A-Z0-9][\w.'’]*,? ){0,5}[A-Z][\w.]*")
_SUITE = re.compile(r"(?i)(?:suite|ste|unit|floor|level|building|#)\.? ?[\w-]{1,6},?|\d+\w\w floor,?")
_CITY = re.compile(rf"[A-Za-z], ?{US_STATE},? \d{{5}}(?:-\d{{4}})?\b|[a-z],? [A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}\b")
_AFTER_ADDRESS = re.compile(
    rf"(?i)(?<![a-z])(?:tel|fax|phone|copyright)|ＴＥＬ|電話|[☎℡📞©|｜。]|\s[/／]|\s{BARE_PHONE}|(?<=[\d目地号])(?:[にでを]|から)"
)
_BUILDING = re.compile(r"ビル|タワー|ハイツ|マンション|号室|\d\s?(?:階|[FＦ]\b)")
_PHONE = re.compile(BARE_PHONE)

_TITLE = (
    r"(?<!副)(?P<cue>代表取締役\s?(?:社長|会長|CEO)?|取締役社長|代表(?:理事(?:組合長)?|社員|弁護士|税理士|者名?)?|理事長|院\s?長"
    r"|[社会園校所館塾]長|支部長|組合長|住職|宮司|店主|オーナー(?:シェフ)?|主宰|CEO|弁護士|税理士|労務士|[行司][政法]書士)"
)
_PERSON = r"(?P<value>[一-龥々ヶ髙﨑]{1,4}\s{0,2}(?:[一-龥々]{1,3}(?!の)[ぁ-ん]{0,2}子?|[ぁ-ん]{2,3}子?|[ァ-ー]{2,5}))"
_YEAR = r"(?:(?:明治|大正|昭和|平成|令和)\s?[\d元一二三四五六七八九十]{1,3}\s?年|(?:1\d|20|１９|２０)\d\d\s?年)"
_MONTH = r"\s?\d\d?\s?月(?:\s?\d\d?\s?日)?"
_DATE = rf"(?P<value>{_YEAR}(?:\s?[(（][^()（）]{{3,8}}[)）])?(?:{_MONTH})?|(?:19|20)\d\d[./]\d\d?(?:[./]\d\d?)?)"
_FOUNDING = (
    r"(?P<cue>設\s?立|創\s?[立業設建]|開[業院園設校店所館局]|発足|法人化|オープン|OPEN|誕生|立ち上げ|独立|開[山基])"
)
_CLOCK = r"(?:[AP]M\s?|午[前後]\s?)?\d\d?\s?(?:[:：]\s?\d\d|時(?:半|\d\d分)?)(?:\s?[apAP]\.?[mM])?"
_SPAN = rf"(?:{_CLOCK}|\d\d?(?: ?[ap]m)?)\s?(?:{_DASH}|[〜～~]|から|to)\s?(?:翌|{_CLOCK}|\d\d? ?[ap]m)(?:{_CLOCK})?"
_WEEKS = r"(?:(?:毎週|毎月|第[\d一二三四五・,、]+)\s?)?"
_DAY = rf"{_WEEKS}(?:[月火水木金土日祝](?:曜日?|祭?日)?(?:午[前後]|の午後)?|年末年始|お盆|GW|夏季)"
_DAYS = rf"(?P<value>(?<![一-龥\d]){_DAY}(?:\s?(?:[・、,/／･と]|及び|および)?\s?{_DAY}){{0,9}})"
_SEPARATOR = r"[\s:：/／・、,（(】\]]{0,3}"
_STAFF = "従業員|社員|職員|スタッフ"
# An attribute, the quick test of a line for it, and its patterns. These see a line together with the next.
_PHRASES = [
    ("representative", "代表|長|士|住職|宮司|店主|オーナー|主宰|CEO", [
        rf"{_TITLE}(?:\s?[・/／兼]\s?\w{{2,9}}(?=\s))?(?:{_SEPARATOR}|の){_PERSON}(?![一-龥ァ-ー])",
        rf"(?<![一-龥ァ-ー]){_PERSON}{_SEPARATOR}{_TITLE}",
        rf"{_TITLE}[^。\n]{{2,20}}\n[A-Za-z ]{{0,20}}{_PERSON}(?=\s?[(（A-Z]|$)",  # under 院長紹介
    ]),
    ("started", r"設\s?立|創|開|発足|法人化|オープン|OPEN|誕生|立ち上げ|独立", [
        rf"{_DATE}(?:(?![12]\d\d\d|平成|令和)[^。]){{0,50}}?{_FOUNDING}",
        rf"{_FOUNDING}(?:は|以来)?{_SEPARATOR}(?:\w{{2,6}}年[(（])?{_DATE}",
    ]),
    ("started", "沿革", [rf"(?P<cue>沿革)\W{{0,3}}{_DATE}"]),
    ("founded", "(?i)found|establish|since", [
        r"(?i)\b(?P<cue>founded|established|since)(?: in)? (?P<value>1[5-9]\d\d|20\d\d)\b",
    ]),
    ("closed", "休|除く|(?i:closed)", [
        rf"{_DAYS}(?:等|など)?(?:は|を|が)?{_SEPARATOR}(?P<cue>除く|定休|お?休(?:み|業|診|館|園|日)?)",
        rf"(?P<cue>定休日?|休[業診館園]日?|お?休み)は?{_SEPARATOR}{_DAYS}",
        r"(?P<value>(?P<cue>年中無休|不定休))",
        r"(?i)\b(?P<cue>closed)(?: on)? (?P<value>\w{3,6}days?(?:(?:,| and| &) \w{3,6}days?)*)",
    ]),
    ("capital", "資本金", [rf"(?P<cue>資本金)は?{_SEPARATOR}(?P<value>[\d,，.億万千百]+円)"]),
    ("employees", _STAFF, [rf"(?P<cue>{_STAFF})数?は?{_SEPARATOR}(?P<value>約?[\d,]+\s?[名人])"]),
]  # fmt: skip
_COMPILED = [(name, re.compile(test), list(map(re.compile, patterns))) for name, test, patterns in _PHRASES]
_HOURS = re.compile(rf"(?:(?:平日|毎日|{_DAY})[〜～~・\s:：-]{{0,2}}){{0,7}}{_SPAN}(?:[^。(（|｜\d]{{1,8}}{_SPAN})*")
_SERVICES = re.compile(r"(?:事業|業務|サービス|営業)(?:内容|案内|紹介|概要|一覧|品目)|取扱い?業務|主な事業")


class Form(NamedTuple):
    attribute: str
    candidate: Candidate
    before: str = ""  # the rest of its line
    after: str = ""


def read_forms(question: Question) -> list[Form]:
    page, texts = question.page, question.texts
    found: list[Form] = []
    for number, text in enumerate(texts):
        if page.regions[number] != "unseen" and 0 < len(text) <= MAX_LINE:
            forms = question.forms(text)
            if forms & DIGIT:
                found += [*_address(question, number), *_phones(question, number), *_hours(question, number)]
            found += _phrases(question, number)
    found += [_form(question, "hours", "timetable", text, box.start, box.stop) for box, text in timetables(page)]
    return [*found, *_services(question), *islice(_phone_links(question), MAX_LINKS)]


def _form(question: Question, attribute: str, cue: str, value: str, start: int, stop: int, *around: str) -> Form:
    label = LABELS[attribute][not (has_japanese(value) or question.document.is_japanese)]
    return Form(attribute, Candidate(label, FORM, cue, start, 0, start, stop=stop, value=value), *around)


def _address(question: Question, number: int) -> Iterator[Form]:
    texts, text = question.texts, question.texts[number]
    is_japanese = has_japanese(text)
    matches = (pattern.search(text) for pattern in (_ADDRESSES if is_japanese else [_STREET_LINE]))
    cue, found = next(((cue, match) for cue, match in enumerate(matches) if match), (0, None))
    if not found:
        return
    end = after.start() if (after := _AFTER_ADDRESS.search(text, found.end())) else len(text)
    value, start, stop = text[found.start() : end].strip(), number, number + 1
    below = "" if after else "".join(texts[stop : stop + 1])
    if is_japanese:
        if not found.start() and number and (code := _ENDS_IN_POSTAL_CODE.search(texts[number - 1])):
            value, start = f"{code[0]}\n{value}", number - 1
        runs_on = bool(_BUILDING.search(below)) and not question.forms(below) & (SENTENCE | PHONE)
    else:
        if _SUITE.fullmatch(below):
            value, stop, below = f"{value}\n{below}", stop + 1, "".join(texts[stop + 1 : stop + 2])
        runs_on = not _CITY.search(value) and bool(_CITY.search(below))
    if runs_on and len(below) <= MAX_BUILDING:
        value, stop = f"{value}\n{below}", stop + 1
    if (is_japanese or _CITY.search(value)) and end - found.end() <= 2 * MAX_BUILDING:
        yield _form(question, "address", f"address {cue}", value, start, stop, text[: found.start()], text[end:])


def _phones(question: Question, number: int) -> Iterator[Form]:
    text = question.texts[number]
    for match in _PHONE.finditer(text):
        if find_phones(match[0]):
            yield _form(
                question, "phone", "number", match[0], number, number + 1, text[: match.start()], text[match.end() :]
            )


def _phone_links(question: Question) -> Iterator[Form]:
    page = question.page
    for link in question.document.tree.iterfind(".//a[@href]"):
        scheme, _, number = unquote(link.get("href", "")[:50]).partition(":")
        if scheme.lower() == "tel" and find_phones(number) and page.lines:
            box = next(page.box_of[outer] for outer in link.iterancestors() if outer in page.box_of)
            start = min(box.start, len(page.lines) - 1)
            yield _form(question, "phone", "link", number.strip("/ "), start, start + 1)


def _hours(question: Question, number: int) -> Iterator[Form]:
    texts, text = question.texts, question.texts[number]
    if question.forms(text) & TIME and (match := _HOURS.search(text)):
        stop, box = number + 1, question.page.lines[number].box
        while not match.start() and stop < min(box.stop, number + 7) and _HOURS.match(texts[stop][:MAX_LINE]):
            stop += 1
        value = "\n".join([match[0], *texts[number + 1 : stop]])
        yield _form(question, "hours", "times", value, number, stop, text[: match.start()], text[match.end() :])


def _phrases(question: Question, number: int) -> Iterator[Form]:
    first = question.texts[number]
    text = "\n".join([first, *(following[:MAX_LINE] for following in question.texts[number + 1 : number + 2])])
    for attribute, test, patterns in _COMPILED:
        for place, pattern in enumerate(patterns) if test.search(text) else ():
            for match in pattern.finditer(text):
                if match.start() < len(first) and "\n" not in match["value"]:
                    cue, line = "".join(match["cue"].split()), number + (match.start("value") > len(first))
                    name = "founded" if meaning(cue) == "founded" else attribute
                    around = text[: match.start()], text[match.end() :].partition("\n")[0]
                    how = f"{cue} {place}{' over two lines' * (match.end() > len(first))}"
                    form = _form(question, name, how, match["value"], line, line + 1, *around)
                    if meaning(cue) in ("representative", "director of clinic"):
                        form.candidate.label = cue
                    yield form


def _services(question: Question) -> Iterator[Form]:
    """What stands under a heading such as 事業案内, or only the headings there, are the entity's lines of business."""
    headings = question.page.headings
    for place, heading in enumerate(headings):
        if len(heading.text) < 30 and (match := _SERVICES.search(heading.text)):
            lines = range(heading.body, min(heading.stop, heading.body + MAX_SERVICES))
            texts = [question.texts[number][:MAX_LINE] for number in lines]
            if any(texts):
                value = "\n".join(filter(None, texts))
                yield _form(question, "business", f"{match[0]} with text", value, lines.start, lines.stop)
            below = headings[place + 1 : place + 1 + 4 * MAX_SERVICES]
            parts = [one for one in below if one.parent is heading and len(one.text) < 40][:MAX_SERVICES]
            if parts and not any(question.forms(one.text) & ADDRESS for one in parts):
                value = "\n".join(dict.fromkeys(one.text for one in parts))
                yield _form(question, "business", match[0], value, parts[0].start, parts[-1].body)
