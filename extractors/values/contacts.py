"""Phone numbers, postal codes and addresses."""

import re

from saguru.extractors.text import fold

_DASH = "‐‑‒–—―−ー─－ｰ-"
# For building larger patterns over a page's own characters. ``find_phones`` has the last word on a number.
_IN_PHONE = rf"[\d ()（）.{_DASH}]"
PHONE = rf"(?:[(（]?[+＋]\d{_IN_PHONE}{{7,18}}\d|[(（]?\d{_IN_PHONE}{{5,16}}\d{{3}})(?:\s?[(（]代表?[)）])?"
# With no label before it, a number must not begin in the middle of an address.
BARE_PHONE = rf"(?<![\d{_DASH}])(?=[+＋(（0０]|\d{{3}}[.-]\d{{3}}[.-]){PHONE}"
PREFECTURE = r"(?:東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|[一-龥]{2})県)"
US_STATE = r"(?:[A-Z]{2}|[A-Z][a-z]{2,12}(?: [A-Z][a-z]{3,8})?)"  # ID or Idaho, between a comma and a ZIP code

_DASHES = str.maketrans(dict.fromkeys(_DASH, "-"))
_JAPANESE_PHONE = re.compile(
    r"(?<![0-9-])(?:\+81[ -]?(?:\(0\))?|\(?0)([1-9][0-9]{0,3})"
    r"[ ().・-]{0,3}([0-9]{1,4})[ ().・-]{0,3}([0-9]{3,4})(?![0-9]|-[0-9])"
)
_AMERICAN_PHONE = re.compile(r"(?<![0-9+-])(?:1-)?\(?([2-9][0-9]{2})(?:\) ?|[ ./-])([0-9]{3})[ .-]([0-9]{4})(?![0-9])")
_INTERNATIONAL_PHONE = re.compile(r"\+(?!81)[1-9](?:[ ().-]{0,2}[0-9]){7,14}")
_ELEVEN_DIGITS = ("020", "050", "060", "070", "080", "090")
_POSTAL_CODE = re.compile(r"〒 ?([0-9]{3}) ?-? ?([0-9]{4})(?![0-9])|^([0-9]{3})-([0-9]{4})(?![0-9-])")
_ZIP_CODE = re.compile(rf", ?{US_STATE},? ([0-9]{{5}}(?:-[0-9]{{4}})?)\b")


def find_phones(text: str) -> list[str]:
    """The different phone numbers in a text, as digits. +81 becomes the leading 0; other countries keep their +.

    >>> find_phones("ＴＥＬ ０３（１２３４）５６７８ / +81-3-1234-5678 / (702) 555-0172")
    ['0312345678', '7025550172']
    """
    folded = fold(text).translate(_DASHES)
    found = [f"+{re.sub('[^0-9]', '', one.replace('(0)', ''))}" for one in _INTERNATIONAL_PHONE.findall(folded)]
    folded = _INTERNATIONAL_PHONE.sub(" ", folded)
    for parts in _JAPANESE_PHONE.findall(folded):
        digits = "0" + "".join(parts)
        if len(digits) == (11 if digits.startswith(_ELEVEN_DIGITS) else 10):
            found.append(digits)
    found += map("".join, _AMERICAN_PHONE.findall(folded))
    return list(dict.fromkeys(found))


def parse_phone(text: str) -> str | None:
    """The one phone number in a text."""
    found = find_phones(text)
    return found[0] if len(found) == 1 else None


def parse_postal_code(text: str) -> str | None:
    """The one postal code in an address: Japan's, or a ZIP code after its state.

    >>> parse_postal_code("〒５４５００２１ 大阪市"), parse_postal_code("Anchorage, AK 99503")
    ('545-0021', '99503')
    """
    folded = fold(text).translate(_DASHES).strip()
    found = {"-".join(filter(None, parts)) for parts in _POSTAL_CODE.findall(folded)} | set(_ZIP_CODE.findall(text))
    return found.pop() if len(found) == 1 else None
