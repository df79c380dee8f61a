"""Which part of a page each line is in, by tags and by the names that templates give to their parts."""

import re
from functools import lru_cache
from typing import Literal

from saguru.extractors.page.lines import Box, Line

Region = Literal["main", "header", "footer", "side", "navigation", "comments", "form", "unseen"]

_WRAPPER_SHARE = 0.7  # of the page's lines
_BY_TAG: dict[str, Region] = {
    **dict.fromkeys(("head", "select", "textarea", "noscript"), "unseen"),
    **{"nav": "navigation", "aside": "side", "footer": "footer", "header": "header", "form": "form"},
}
_BY_NAME: list[tuple[Region, re.Pattern[str]]] = [
    ("navigation", re.compile(r"(?:^|[\s_-])(?:g?navi?|globalnavi?|breadcrumbs?|topicpath|navbox|drawer|pankuzu)\b")),
    ("comments", re.compile(r"\b(?:comments|comment-list|commentlist|related|recommend\w*|(?:post|entry)-meta)\b")),
    ("footer", re.compile(r"(?<!card.)(?<!panel.)(?<!box.)(?<!item.)(?<!__)footer|(?:^|\s)(?:foot|ft)\b")),
    ("header", re.compile(r"(?:^|\s)(?:(?:site|global|l|g)[_-]?)?(?:header|masthead)(?:\s|$)")),
    ("side", re.compile(r"(?:^|\s)(?:l-)?(?:side|sidebar|side-bar|sidemenu|secondary)(?:\s|$)")),
]
_ANY_NAME = re.compile("nav|bread|topicp|drawer|pank|comment|rel|recom|meta|foot|ft|head|side|secondary")
_NAMED_TAGS = frozenset({"div", "section", "ul", "ol", "dl", "p", "address", "table", "article", "main", "li"})


def read_regions(lines: list[Line], root: Box) -> list[Region]:
    """For each line, the outermost named part of the page around it."""
    regions: list[Region] = ["main"] * len(lines)
    waiting = [(root, False)]
    while waiting:
        box, in_article = waiting.pop()
        region = _BY_TAG.get(box.tag)
        if not region and box.tag in _NAMED_TAGS:
            region = _named_region(box.element.get("id"), box.element.get("class"))
        if region and _is_really(region, box, lines, in_article):
            regions[box.start : box.stop] = [region] * len(box)
        elif box.children:
            in_article = in_article or box.tag in ("article", "main", "section")
            waiting += [(child, in_article) for child in box.children]
    return regions


def _is_really(region: Region, box: Box, lines: list[Line], in_article: bool) -> bool:
    """Wrappers of the whole page have such names too, and a menu without its end tag holds the rest of the page."""
    if region == "unseen" or box.tag == "footer":
        return True
    if len(box) > _WRAPPER_SHARE * len(lines) or (region == "header" and in_article):
        return False
    if region == "form":
        return box.element.find(".//textarea") is not None
    if region == "navigation" and box.tag != "nav":
        first = lines[box.start : min(box.stop, box.start + 40)]
        return 2 * sum(line.link_share for line in first) >= len(first)
    return True


@lru_cache(maxsize=8192)
def _named_region(identifier: str | None, classes: str | None) -> Region | None:
    names = f"{identifier or ''} {classes or ''}".lower()
    return (
        next((name for name, pattern in _BY_NAME if pattern.search(names)), None) if _ANY_NAME.search(names) else None
    )
