"""Pages that stand in for the one that was asked for."""

from saguru.extractors.document import Document
from saguru.models.wordlists import pattern

CHALLENGE = "challenge page"
NOT_FOUND = '"not found" page'
LOGIN_WALL = "login wall"
NEEDS_JAVASCRIPT = "needs JavaScript"

# An article may be about errors or CAPTCHAs; a stand-in says little, even with the site's menus around it.
_BARE_CHARACTERS = 600
_SHORT_CHARACTERS = 3000
_SHELL_CHARACTERS = 200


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
    if document.tidied.scripts and (len(text) <= _SHELL_CHARACTERS or (bare and "javascript" in text.lower())):
        return NEEDS_JAVASCRIPT
    return None
