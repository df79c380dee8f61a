"""Spellings under which texts are compared. Records keep the page's own characters."""

import re
import unicodedata

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿ｦ-ﾟ]")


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
