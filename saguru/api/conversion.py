"""A value as a page wrote it, in the type that a user's schema asks for. None where it is no such thing."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from saguru.extractors.text import fold, squash
from saguru.extractors.values import parse_date, parse_number
from saguru.extractors.values.numbers import NUMBER

_ASIDE = re.compile(r"\([^()]*\)|※.*")
_OUT_OF = re.compile(r"(?<=\d) ?(?:/|out of) ?(?:5|10|100)(?:\.0)?\b")
_NUMBER = re.compile(rf"(?P<minus>(?<![\w.])[-−△▲])?(?=\d)(?P<digits>{NUMBER})")
_OPEN_ENDED = re.compile(r"[~〜]|以上|以下|未満")
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3])(?::([0-5]\d)|時(?!間)(?:([0-5]?\d)分|(半))?)(?: ?([ap])\.?m)?")
_ITEM_BREAK = re.compile(r"\n|[、，;；]|,(?!\d{3})| [/／・] ")
_BULLET = re.compile(r"^(?:[・●○■□◆◇*-]|\d{1,2}[.)．）](?!\d))\s*")
_NO = re.compile(r"(?:なし|無し?|不可|非対応|いいえ|ありません|ございません|no|none|false|not available|[×✕])(?!\w)")
_YES = re.compile(r"(?:あり|有り?|可能?|対応|完備|はい|あります|ございます|yes|true|available|[○〇◯◎])(?![^\W\d])")
_STOCK = {"in stock": True, "out of stock": False}


def converted(text: str, normalized: Mapping[str, Any] | None, kind: Any) -> Any:
    """
    >>> converted("1億2,000万円", {"type": "money", "value": 120000000}, int), converted("約1.5kg", None, float)
    (120000000, 1.5)
    >>> converted("あり（10台）", None, bool), converted("内科、小児科", None, [str]), converted("2〜3名", None, int)
    (True, ['内科', '小児科'], None)
    """
    typed, value = (normalized["type"], normalized["value"]) if normalized else (None, None)
    if isinstance(kind, list):
        items = (_BULLET.sub("", item.strip()) for item in _ITEM_BREAK.split(text))
        return [one for item in items if item and (one := converted(item, None, kind[0])) is not None] or None
    if kind is bool:
        return _STOCK[value] if value in _STOCK else _yes_or_no(fold(text).strip())
    if kind in (int, float, Decimal):
        return _as_number(_number(text, typed, value), kind)
    if kind in (date, datetime):
        return _moment(text, value if typed == "date" else parse_date(text), kind)
    if get_origin(kind) is Literal:
        return _chosen({str(option): option for option in get_args(kind)}, text, value)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _chosen({str(option.value): option for option in kind}, text, value)
    return text


def _yes_or_no(text: str) -> bool | None:
    return False if _NO.match(text) else True if _YES.match(text) else None


def _number(text: str, typed: str | None, value: Any) -> Decimal | None:
    if typed == "date":
        return Decimal(value[:4])
    if typed in ("money", "count"):
        return Decimal(str(value))
    main = _OUT_OF.sub("", _ASIDE.sub(" ", fold(text)))
    found = list(_NUMBER.finditer(main))
    if len(found) != 1 or _OPEN_ENDED.search(main) or (number := parse_number(found[0]["digits"])) is None:
        return None
    return Decimal(str(number)) * (-1 if found[0]["minus"] else 1)


def _as_number(number: Decimal | None, kind: type) -> Any:
    return None if number is None or (kind is int and number != int(number)) else kind(number)


def _moment(text: str, day: str | None, kind: type) -> date | None:
    """A year or a month alone is no date."""
    with suppress(ValueError, TypeError):
        midnight = datetime.strptime(day or "", "%Y-%m-%d")
        if kind is date:
            return midnight.date()
        if not (time := _TIME.search(folded := fold(text))):
            return midnight
        is_afternoon = time[5] == "p" or folded[: time.start()].rstrip().endswith("午後")
        hour = int(time[1]) % 12 + 12 * is_afternoon if is_afternoon or time[5] else int(time[1])
        return midnight.replace(hour=hour, minute=30 if time[4] else int(time[2] or time[3] or 0))
    return None


def _chosen(options: Mapping[str, Any], text: str, value: Any) -> Any:
    """The option that the value is. One that it only holds may be denied there, as in 正社員登用なし."""
    spellings = {squash(text), squash(_ASIDE.sub("", fold(text))), squash(str(value or ""))} - {""}
    return next((option for name, option in options.items() if squash(name) in spellings), None)
