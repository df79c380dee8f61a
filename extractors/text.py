"""Decoding, and the spellings under which texts are compared. Records keep the page's own characters."""

import re
from unicodedata import east_asian_width

from turbohtml.detect import Detection, detect, normalize

_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_SPACES = re.compile("[ \t\r\n\f\xa0]+")
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿ｦ-ﾟ]")
_SAVED_TEXT = Detection(
    language="Japanese",
    allowed=frozenset({"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "shift_jis", "euc-jp", "windows-1252"}),
)


def decode(data: bytes) -> str:
    """The text of a file as Excel or an editor saved it."""
    return data.decode(detect(data, _SAVED_TEXT).codec or "utf-8", "replace").removeprefix("\ufeff")


def encoding_of(head: bytes) -> str:
    """Python's codec for a file that starts so, to read it a piece at a time."""
    name = None if head.isascii() else detect(head, _SAVED_TEXT).encoding
    return "cp932" if name == "Shift_JIS" else name or "utf-8"


def fold(text: str) -> str:
    """One width and one letter case.

    >>> fold("ＴＥＬ ｶﾌｪ")
    'tel カフェ'
    """
    # On Japanese, this normalize is several times as fast as unicodedata's.
    return text.lower() if text.isascii() else normalize("NFKC", text).casefold()


def squash(text: str) -> str:
    """Folded letters and digits only, so that spacing and decoration do not count.

    >>> squash("■ 住　所：")
    '住所'
    """
    letters = fold(text).replace(" ", "")
    return letters if letters.isalnum() else _NOT_ALPHANUMERIC.sub("", letters)


def single_spaced(text: str) -> str:
    """White space as a browser shows it. The ideographic space stays: Japanese pages lay out values with it."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else _SPACES.sub(" ", text)


def display_width(text: str) -> int:
    """In half-width characters.

    >>> display_width("ｶﾌｪ 珈琲")
    8
    """
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def has_japanese(text: str) -> bool:
    return not text.isascii() and _JAPANESE.search(text) is not None
