"""What an element is for, as far as its tag and the words of its class, id and itemprop say."""

import re
from functools import cache, lru_cache

from saguru.extractors.page.tidy import Element
from saguru.models.wordlists import rows

# Plain bits: these are combined for every element, where enum.Flag is several times as slow.
CHROME, RELATED, REVIEW, COMMENT, REPLY, AUTHOR, DATE, RATING, CONTROL, TITLE, BODY, CAPTION, QUOTE, LINK, INPUT = (
    1 << bit for bit in range(15)
)
_NAMED = {
    **{"chrome": CHROME, "related": RELATED, "review": REVIEW, "comment": COMMENT, "reply": REPLY, "author": AUTHOR},
    **{"date": DATE, "rating": RATING, "control": CONTROL, "title": TITLE, "body": BODY, "caption": CAPTION},
}
DETAIL = AUTHOR | DATE | RATING | CONTROL  # said about a review, and no part of it
FIELD = DETAIL | TITLE | BODY

_BY_TAG: dict[object, int] = {
    **dict.fromkeys(("nav", "aside", "footer", "form"), CHROME),
    **dict.fromkeys(("head", "select", "textarea", "noscript", "pre"), INPUT),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), TITLE),
    **{"a": LINK, "blockquote": QUOTE, "figcaption": CAPTION, "time": DATE, "cite": AUTHOR},
    **{"button": CONTROL, "label": CONTROL},
}
_BY_ITEMPROP = {"name": TITLE, "reviewBody": BODY, "description": BODY, "author": AUTHOR}
_NAMING_ATTRIBUTES = frozenset({"class", "id", "itemprop", "data-hook", "data-testid", "role"})
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes that tell a state, a topic or a style, and not what the element is.
_NOT_A_ROLE = re.compile(r"(?:has|no|with|is|tag|category|text|bg|font|justify|items)-|.*[:\[]")


def roles(element: Element) -> int:
    found = _BY_TAG.get(element.tag, 0)
    names = element.keys()  # Reading every value, with its links and styles, takes twice as long.
    for name in names:
        if name in _NAMING_ATTRIBUTES:
            found |= _named_roles(element.get(name, ""))
    stated = _BY_ITEMPROP.get(element.get("itemprop", "")) if "itemprop" in names else None
    return found & ~FIELD | stated if stated else found


@lru_cache(maxsize=8192)
def _named_roles(names: str) -> int:
    """A region is named by any word. A field is named by its last known word: "user-review" is not a user."""
    table = _role_words()
    found = 0
    for name in names.split():
        known = [table[word] for word in map(str.lower, _WORD.findall(name)) if word in table]
        if not known or _NOT_A_ROLE.match(name):
            continue
        fields = [one & FIELD for one in known if one & FIELD]
        for one in known:
            found |= one & ~FIELD
        if fields:
            # "date-text" and "rating-title" are still the date and the rating.
            qualified = len(fields) > 1 and not known[-1] & (REVIEW | COMMENT) and fields[-2] & (DETAIL & ~AUTHOR)
            found |= fields[-2] if qualified else fields[-1]
    return found


@cache
def _role_words() -> dict[str, int]:
    table: dict[str, int] = {}
    for role, word in rows("reputation/markup"):
        table[word] = table.get(word, 0) | _NAMED[role]
    return table
