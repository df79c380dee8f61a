"""Decoding, and the spellings under which texts are compared. Records keep the page's own characters."""

import re
import unicodedata

from turbohtml.detect import Detection, detect

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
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
    return unicodedata.normalize("NFKC", text).casefold()


def squash(text: str) -> str:
    """Folded letters and digits only, so that spacing and decoration do not count.

    >>> squash("■ 住　所：")
    '住所'
    """
    return _NOT_ALPHANUMERIC.sub("", fold(text))


def has_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None
