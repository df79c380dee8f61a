"""Which of the facts without a label are the entity's.

Nothing but its place says whose such a fact is, so it must stand in one of the entity's own values, just under its
name, or on its own site. Each attribute is taken once, and only if no label gave it.
"""

from collections.abc import Iterator

from saguru.extractors.attributes.blocks import HEAD_OFFICE, Tie
from saguru.extractors.attributes.forms import read_forms
from saguru.extractors.attributes.labels import canonical_attribute
from saguru.extractors.attributes.lexicon import meaning, shipped_words
from saguru.extractors.attributes.outline import Outline, Owner
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import Block, Pair, agree, is_all_link
from saguru.extractors.names import has_legal_form
from saguru.extractors.page.lines import HEADING_RANKS, Line

MAX_LEAD = 4  # lines from a name to its address or phone
_HOSTS = ("address", "phone", "access", "contact", "venue", "name", "hours", "reservations", "reception hours")


def read_unlabelled(page: Page, blocks: list[Block], chosen: list[Pair]) -> Iterator[tuple[Pair, Tie]]:
    if shipped_words(page.subject.hypernym) and not page.lexicon.is_own("phone"):
        return  # A book's or a person's page has the publisher's address.
    stated = {canonical_attribute(pair.label) for pair in chosen}
    found = [pair for pair in read_forms(page) if canonical_attribute(pair.label) not in stated]
    judge = _Judge(page, blocks, chosen, found)
    ties = {pair: tie for pair in found if (tie := judge.tie(pair))}
    page.turn_down([pair for pair in found if pair not in ties], "nothing shows whose the unlabelled fact is")
    for pair in sorted(ties, key=lambda pair: (pair.pattern == "link", -ties[pair].value)):
        if pair.label not in stated:
            stated.add(pair.label)
            yield pair, Tie.UNLABELLED


class _Judge:
    def __init__(self, page: Page, blocks: list[Block], chosen: list[Pair], found: list[Pair]) -> None:
        self.page = page
        self.outline = Outline(page)
        self.chosen = set(chosen)
        self.hosts = {line: pair for block in blocks for pair in block.pairs for line in pair.lines}
        firsts: dict[str, Pair] = {}
        in_main = [pair for pair in found if page.region(pair.element) == "main" and pair.pattern != "link"]
        self.listed = {pair.label for pair in in_main if not agree(firsts.setdefault(pair.label, pair), pair)}
        # A keyword inside an address is its town.
        self.named_after = {line for pair in found if page.name.found_in(pair.value) for line in pair.lines}

    def tie(self, pair: Pair) -> Tie | None:
        page, outline = self.page, self.outline
        region = page.region(pair.element)
        host = self.hosts.get(pair.start) if pair.pattern != "link" else None
        if host in self.chosen:
            return Tie.PAGE if meaning(host.label) in _HOSTS or HEAD_OFFICE.search(host.label) else None
        if (host and not HEAD_OFFICE.search(host.label)) or region in ("comments", "form"):
            return None
        heading = self._heading(pair)
        if heading and page.names(heading.text):
            return Tie.HEADED
        if not outline.signs_site or (heading and has_legal_form(heading.text)):
            return None
        if region != "main" or (heading and HEAD_OFFICE.search(heading.text)):
            return Tie.SITE
        is_own = outline.owner is not Owner.PUBLISHER and not outline.leads_elsewhere(pair.start)
        return Tie.SITE if is_own and pair.label not in self.listed else None

    def _heading(self, pair: Pair) -> Line | None:
        """The nearest line, from the fact's own upwards, that may say whose it is."""
        page = self.page
        for line in reversed(page.lines[max(pair.start - MAX_LEAD, 0) : pair.start + 1]):
            if line.block.tag == "title" or page.region(line.block) != page.region(pair.element):
                break
            if (line.number in self.hosts and line.number < pair.start) or line.number in self.named_after:
                continue
            if (page.name.found_in(line.text) and not is_all_link(line)) or page.name.equals(line.text):
                return line
            is_heading = line.block.tag in HEADING_RANKS and not self.outline.is_section_title(line.text)
            if is_heading or has_legal_form(line.text) or HEAD_OFFICE.search(line.text[:30]):
                return line
        return None
