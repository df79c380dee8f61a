"""A notice that a site is out of service, sent with status 200 in place of the page."""

from saguru.extractors.document import Document
from saguru.models.wordlists import pattern

OUTAGE = "maintenance page"

# A real page may announce maintenance too, but it has more to say.
_BARE_CHARACTERS = 600
_SHORT_CHARACTERS = 3000


def is_outage(document: Document, *, gave_findings: bool) -> bool:
    """A notice can give findings, from the site's footer. It then has to be both bare and headed as a notice."""
    if len(document.text) > _SHORT_CHARACTERS or not pattern("crawl/maintenance").search(document.text):
        return False
    is_bare = len(document.text) <= _BARE_CHARACTERS
    headlines = "\n".join(document.text_of(heading) for heading in document.tree.iter("title", "h1"))
    is_headed = pattern("crawl/maintenance").search(headlines) is not None
    return (is_bare and is_headed) if gave_findings else (is_bare or is_headed)
