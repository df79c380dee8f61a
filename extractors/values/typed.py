"""Choosing a value's type, from its own form and from its label."""

import re
from dataclasses import dataclass

from saguru.extractors.text import fold
from saguru.extractors.values.contacts import parse_phone, parse_postal_code
from saguru.extractors.values.dates import parse_date
from saguru.extractors.values.money import find_amount
from saguru.extractors.values.numbers import NUMBER, parse_number, plain

# Past these lengths a value is prose or a list, and a number in it does not stand for the whole.
MAX_VALUE_LENGTH = 200
MAX_OTHER_LETTERS = 10

_COUNTERS = "名 人 席 室 部屋 台 件 床 棟 戸 店舗 店 社 校 冊 巻 個 本 枚 頭 ページ 頁 箇所 か所 カ所 ヶ所 拠点"
_ENGLISH_COUNTERS = "people employees staff students members seats rooms beds pages stores locations"
_COUNT = re.compile(rf"({NUMBER}) ?({'|'.join(f'{_COUNTERS} {_ENGLISH_COUNTERS}'.split())})(?![民湾])様?")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|※.*")
_OPEN_ENDED = re.compile(r"[~〜]|以上|以下|未満|から|まで|より|\b(?:from|to|over|under)\b|\+|[-−△▲]\s?[0-9¥$]")
_LETTER = re.compile(r"[^\W\d_a-z]|[a-z]+")
_NUMERAL = re.compile(f"{NUMBER}|[元円圓]")
_DIGIT = re.compile("[0-9]")
_PHONE_LABEL = re.compile(r"電話|ダイヤル|ファ[ック]|連絡|問い?合|予約|携帯|tel|fax|phone|call|contact")
_ADDRESS_LABEL = re.compile(r"住所|所在|郵便|〒|address|location|zip|postal")
_YEAR_LABEL = re.compile(r"設立|創業|創立|開業|[行売生]年|year|founded|established|born|opened|released|published")
_COUNT_LABEL = re.compile(r"数$|定員|従業員|人口|number of|employees|pages|capacity|enrollment|population")
_CODE_LABEL = re.compile(r"isbn|jan|asin|sku|コード|品番|型番|(?<!電話)(?<!fax)(?<!郵便)番号|version|バージョン")


@dataclass(frozen=True, slots=True)
class Normalized:
    type: str  # date, money, count, phone or postal_code
    value: str | int | float
    unit: str | None = None  # money's ISO 4217 code, or a count's counter as written


def normalize(value: str, label: str = "") -> Normalized | None:
    """A value's typed form, if it has just one. The label settles what a bare number is.

    >>> normalize("1億2,000万円（2024年3月現在）")
    Normalized(type='money', value=120000000, unit='JPY')
    >>> normalize("平成元年4月").value, normalize("1896", "Year founded").value, normalize("1896", "Rank")
    ('1989-04', '1896', None)
    """
    text, label = fold(value).strip(), fold(label)
    if len(text) > MAX_VALUE_LENGTH or not _NUMERAL.search(text) or _CODE_LABEL.search(label):
        return None
    if ("〒" in text[:10] or _ADDRESS_LABEL.search(label)) and (code := parse_postal_code(value)):
        return Normalized("postal_code", code)
    if phone := _as_phone(text, label):
        return phone
    main = _ASIDE.sub(" ", text).strip()
    return parse_money(value, label) or parse_count(text) or _as_date(text, main) or _as_bare_number(main, label)


def parse_money(text: str, label: str = "") -> Normalized | None:
    """The one amount in a short text, leaving aside what is in brackets. None for a range."""
    main = _closed_part(text)
    amount = find_amount(main, f"{text} {label}") if main else None
    if amount is None or not _stands_alone(main[: amount.start] + main[amount.end :]):
        return None
    return Normalized("money", plain(amount.number), amount.currency)


def parse_count(text: str) -> Normalized | None:
    """The one count in a short text, leaving aside what is in brackets. None for a range."""
    main = _closed_part(text)
    if not (match := _COUNT.search(main)):
        return None
    number, rest = parse_number(match[1]), main[: match.start()] + main[match.end() :]
    # Kanji numerals with a counter begin many names: 三本木, 九頭竜, 一戸町.
    is_name = not _DIGIT.search(fold(text)) and rest.strip(" 約全計")
    if number is None or is_name or not _stands_alone(rest):
        return None
    return Normalized("count", plain(number), match[2])


def _closed_part(text: str) -> str:
    """A text without its asides, folded; nothing if it is long or gives a range."""
    main = _ASIDE.sub(" ", fold(text)) if len(text) <= MAX_VALUE_LENGTH else ""
    return "" if _OPEN_ENDED.search(main) else main


def _stands_alone(rest: str) -> bool:
    return not _DIGIT.search(rest) and _is_short(rest)


def _is_short(rest: str) -> bool:
    return len(_LETTER.findall(rest)) <= MAX_OTHER_LETTERS


def _as_phone(text: str, label: str) -> Normalized | None:
    if "fax" not in label:
        text = re.split(r"(?<=.{10})(?:fax|ファック?ス|ファクス)", text, flags=re.DOTALL)[0]
    labelled = _PHONE_LABEL.search(label) or text.startswith(("tel", "電話"))
    phone = parse_phone(text) if labelled or ("-" in text and not _LETTER.search(text)) else None
    return Normalized("phone", phone) if phone else None


def _as_date(text: str, main: str) -> Normalized | None:
    """A date that is only in brackets says when the value was true, and is not the value."""
    day = parse_date(main)
    if day and _is_short(re.sub("[年月日時分]", "", main)) and not re.search("現在|時点|as of", main):
        return Normalized("date", day) if parse_date(text) else None
    return None


def _as_bare_number(main: str, label: str) -> Normalized | None:
    if _YEAR_LABEL.search(label) and re.fullmatch("1[0-9]{3}|20[0-9]{2}", main):
        return Normalized("date", main)
    number = parse_number(main) if _COUNT_LABEL.search(label) else None
    return None if number is None else Normalized("count", plain(number))
