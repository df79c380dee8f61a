"""An extractor of what tells a page's entity from others of its name."""

import re

from saguru.extractors.attributes.publisher import COPYRIGHT, declared_names, lies_under
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.profiles.addresses import towns_in
from saguru.extractors.profiles.findings import Identity
from saguru.extractors.text import fold, squash
from saguru.extractors.values import find_phones

ACCOMPANIES = True
MAX_CLUES = 30
FOOTER_LINES = 15


def relevant(document: Document, subject: Subject) -> bool:
    return bool(subject.keyword)


def extract(document: Document, subject: Subject) -> list[Identity]:
    number = squash(subject.corporate_number)
    on_given_site = lies_under(document, subject.url)
    identity = Identity(
        phones=tuple(find_phones(document.text)[:MAX_CLUES]),
        towns=tuple(towns_in(document.text)[:MAX_CLUES]),
        has_corporate_number=bool(number) and number in re.sub("[ -]", "", fold(document.text)),
        on_given_site=on_given_site,
        on_own_site=on_given_site or _bears_name(document, Name(subject.keyword)),
    )
    return [identity]


def _bears_name(document: Document, name: Name) -> bool:
    """A directory puts the name in its title too, but not in its own name or its copyright."""
    notices = [line.text for line in document.lines[-FOOTER_LINES:] if COPYRIGHT.search(line.text)]
    return any(map(name.found_in, [*declared_names(document), *notices]))
