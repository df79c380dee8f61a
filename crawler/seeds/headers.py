"""What the headers of a seed file mean."""

import re
from collections.abc import Sequence
from functools import cache

from saguru.extractors.text import squash
from saguru.models.tokeniser import tokenise
from saguru.models.wordlists import rows, words

# A row is the header only if it names one of these, or two fields: "電話" alone may be a keyword.
LEADING_FIELDS = frozenset({"keyword", "hypernym", "source", "url"})
_LIST_WORD = re.compile(r"^listof|(?:の?(?:一覧表?|リスト|名簿)|list)$")
_NAME_WORD = re.compile(r"(?:名称?|names?|s)$")


def header_merit(cells: Sequence[str]) -> int:
    fields = _sure_fields(cells)
    return len(fields) if len(fields) > 1 or LEADING_FIELDS & fields.keys() else 0


def fields_of(names: Sequence[str]) -> dict[str, int]:
    """For each field, the position of the column that gives it."""
    fields = _sure_fields(names)
    if fields.keys().isdisjoint(("keyword", "source", "url")):
        for index, name in enumerate(names):
            if index not in fields.values() and names_things(name):
                return fields | {"keyword": index}
    return fields


def names_things(text: str) -> bool:
    """Whether it may head a column of names. It may as well be a keyword, so its place has to decide.

    >>> [names_things(text) for text in ("取引先", "Vendor Name", "旅館名", "旅館", "海老名")]
    [True, True, True, False, False]
    """
    key = _key(text)
    if not _headings().isdisjoint((key, _NAME_WORD.sub("", key))):
        return True
    tokens = tokenise(key) if key.endswith(("名", "名称")) else []
    is_common = all(token.pos2 == "普通名詞" or token.pos == "接尾辞" for token in tokens)
    return len(tokens) > 1 and tokens[-1].surface in ("名", "名称") and is_common


def names_a_list(text: str) -> bool:
    """
    >>> names_a_list("取引先一覧"), names_a_list("List of customers"), names_a_list("シンドラーのリスト")
    (True, True, False)
    """
    stem, found = _LIST_WORD.subn("", _key(text))
    return bool(found) and names_things(stem)


def _sure_fields(names: Sequence[str]) -> dict[str, int]:
    known = sorted((_headers()[key], index) for index, name in enumerate(names) if (key := _key(name)) in _headers())
    return {field: index for (_, field), index in reversed(known)}


def _key(name: str) -> str:
    """A header less a remark in brackets, as in 会社名（必須）."""
    return squash(name.replace("（", "(").partition("(")[0])


@cache
def _headers() -> dict[str, tuple[int, str]]:
    return {header: (place, field) for place, (header, field) in enumerate(rows("crawl/seed_headers"))}


@cache
def _headings() -> frozenset[str]:
    sure = (header for header, (_, field) in _headers().items() if field == "keyword")
    return frozenset((*words("crawl/seed_headings"), *sure))
