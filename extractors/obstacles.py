"""Pages that stand in for the one that was asked for."""

import re

from saguru.extractors.document import Document
from saguru.extractors.page.lines import Box
from saguru.models.wordlists import pattern

CHALLENGE = "challenge page"
NOT_FOUND = '"not found" page'
LOGIN_WALL = "login wall"
NEEDS_JAVASCRIPT = "needs JavaScript"

# An article may be about errors or CAPTCHAs; a stand-in says little, even with the site's menus around it.
_BARE_CHARACTERS = 600
_SHORT_CHARACTERS = 3000
# Of a shell's own text, beside the site's menus: at most; and so little that it cannot be the content.
_SHELL_CHARACTERS = 200
_EMPTY_CHARACTERS = 40
_CONTAINERS = frozenset({"div", "main", "section", "article", "ul", "ol", "dl", "table", "tbody", "h1"})
_WAITING = re.compile(r"loading|please wait|読み?込み?中|ロード中|お待ち", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{ ?[\w$]+[\w$.]* ?(?:\||\}\})")


def replacement(document: Document) -> str | None:
    """What the server sent instead of the page. Such a page is not read: its footer's facts would mislead."""
    if len(document.text) > _SHORT_CHARACTERS:
        return None
    headlines = "\n".join(document.text_of(heading) for heading in document.tree.iter("title", "h1"))
    if pattern("crawl/not_found").search(headlines) or headlines.partition("\n")[0] == "404":
        return NOT_FOUND
    if len(document.text) <= _BARE_CHARACTERS and pattern("crawl/challenge").search(headlines):
        return CHALLENGE
    return None


def barrier(document: Document) -> str | None:
    """What may explain why a page gave nothing. Too weak a sign to skip the page for."""
    text = document.text
    if len(text) > _SHORT_CHARACTERS:
        return None
    bare = len(text) <= _BARE_CHARACTERS
    if bare and pattern("crawl/challenge").search(text):
        return CHALLENGE
    if bare and pattern("crawl/not_found").search(text):
        return NOT_FOUND
    has_password = any(field.get("type", "").lower() == "password" for field in document.tree.iter("input"))
    asks_for_login = pattern("crawl/login").search(text) is not None
    if has_password + asks_for_login + bare >= 2:
        return LOGIN_WALL
    return None


def is_shell(document: Document, *, gave_findings: bool = False) -> bool:
    """Whether scripts have yet to write the page. A shell too can give findings, from the site's footer."""
    if not document.tidied.scripts:
        return False
    own = ""
    for line, region in zip(document.lines, document.page.regions, strict=True):
        own += line.text * (region == "main")
        if len(own) > _BARE_CHARACTERS:
            return False
    if _PLACEHOLDER.search(own):
        return True
    if len(own) > (_EMPTY_CHARACTERS if gave_findings else _SHELL_CHARACTERS):
        return not gave_findings and len(document.text) <= _BARE_CHARACTERS and "javascript" in document.text.lower()
    asks = not gave_findings and "javascript" in document.text.lower()
    return not own or asks or bool(_WAITING.search(own)) or any(map(_is_left_empty, document.page.boxes))


def _is_left_empty(box: Box) -> bool:
    """A script finds its place by an id, or by an element of its own name."""
    element = box.element
    if not len(box) and box.tag in _CONTAINERS and element.get("id") and element.find(".//img") is None:
        return True
    return any("-" in str(child.tag) and not child.text and not len(child) for child in element)
