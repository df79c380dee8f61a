"""Which blocks belong to the entity (the paper's section 3.3, ``process_block`` and ``find_spec_block`` in Figure 5).

The paper takes the blocks to the right of each mention of the name, nearest first. We keep that order and add three
things: a mention counts only where it heads what follows; its reach ends where the next thing's begins; and a block
that names something else, or is one of a list, is not taken on the strength of the page's title.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.induction import is_vouched
from saguru.extractors.attributes.labels import meaning, shipped_words
from saguru.extractors.attributes.outline import Outline, Owner
from saguru.extractors.attributes.page import HEADINGS, Page
from saguru.extractors.attributes.pairs import Block, Layout, Pair, is_all_link
from saguru.extractors.lines import Line
from saguru.extractors.names import bare
from saguru.extractors.text import squash

# Set on the corpus: lines from a name to its first pair, and from one of its blocks to the next.
MAX_LEAD = 8
MAX_LEAD_UNDER_HEADING = 40
MAX_MENTIONS = 50

CONTACTS = frozenset(("address", "phone", "fax", "toll-free", "email", "hours", "closed", "reception hours"))


class Tie(Enum):
    """What ties a block to the entity, with how sure that makes it."""

    NAMED = 0.9  # the block holds the name as a value
    HEADED = 0.8  # the name heads it
    PAGE = 0.7  # the title or main heading has the name
    MARKUP = 0.65
    SITE = 0.6  # the site is the entity's own
    FOLLOWS = 0.5  # it comes after a mention


class Claim(NamedTuple):
    block: Block
    tie: Tie


def process_block(page: Page, blocks: list[Block]) -> list[Claim]:
    """The entity's blocks, surest first."""
    mentions = [line for line in page.lines if page.name.found_in(line.text)] if page.subject.keyword else []
    if not page.lexicon.general:
        after = find_spec_block(blocks, mentions[0].number if mentions else 0, len(page.lines))
        return [Claim(block, Tie.FOLLOWS) for block in after if is_vouched(page, block)]
    finder = _Finder(page, blocks, Outline(page, mentions))
    claims = [*finder.named(), *finder.headed(mentions)]
    taken = {pair for claim in claims for pair in claim.block.pairs}
    return claims + list(finder.of_whole_page(taken))


def find_spec_block(blocks: list[Block], start: int, stop: int) -> Iterator[Block]:
    """The blocks from one line to another, left to right."""
    for block in blocks:
        if block.start < stop and (pairs := [pair for pair in block.pairs if start <= pair.start < stop]):
            yield Block(pairs, block.named)


class _Finder:
    def __init__(self, page: Page, blocks: list[Block], outline: Outline) -> None:
        self.page = page
        self.blocks = blocks
        self.outline = outline
        pairs = [pair for block in blocks for pair in block.pairs]
        self.pair_at = {number: pair for pair in pairs for number in range(pair.start, pair.stop)}
        self.starts = sorted(pair.start for pair in pairs)

    def named(self) -> list[Claim]:
        """Blocks that say whose they are. An exact name beats one with a branch or a subtitle after it."""
        page = self.page
        found = [(block, _names_in(block)) for block in self.blocks]
        exact = [block for block, names in found if block.named or any(map(page.name.equals, names))]
        close = exact or [block for block, names in found if any(map(page.names, names))]
        return [Claim(block, Tie.NAMED) for block in close]

    def headed(self, mentions: list[Line]) -> list[Claim]:
        anchors = [line for line in mentions if self._is_anchor(line)]
        exact = [line for line in anchors if self.page.name.equals(line.text)]
        for lines in (exact, anchors):
            if claims := [claim for line in lines[:MAX_MENTIONS] for claim in self._claims_under(line)]:
                return claims
        return []

    def _is_anchor(self, line: Line) -> bool:
        page = self.page
        pair = self.pair_at.get(line.number)
        if line.block.tag in ("title", "option") or (pair and not _is_name(pair)) or not page.names(line.text):
            return False
        if pair and pair.layout is Layout.RECORD:
            return False
        region = page.region(line.block)
        if line.block.tag == "h1" and self.outline.owner is Owner.PAGE:
            return False
        return region == "main" or (region in ("side", "comments") and not is_all_link(line))

    def _claims_under(self, anchor: Line) -> Iterator[Claim]:
        page = self.page
        for place, block in enumerate(find_spec_block(self.blocks, anchor.number, self._reach(anchor))):
            adjacent = place == 0 and block.start - anchor.number <= 3
            if page.region(block.pairs[0].element) != page.region(anchor.block):
                continue
            if self.outline.leads_elsewhere(block.start, anchor.number):
                page.turn_down(block.pairs, "under a heading about something else")
            elif self._names_another(block):
                page.turn_down(block.pairs, "the block names something else")
                return
            elif adjacent or (is_vouched(page, block) and (place == 0 or self._suits(block))):
                yield Claim(block, Tie.HEADED)

    def _reach(self, anchor: Line) -> int:
        """The line where the next thing begins: a heading as high, a line styled like the name, or the card's end."""
        page = self.page
        place = bisect_left(self.starts, anchor.number)
        rank = HEADINGS.get(str(anchor.block.tag))
        lead = MAX_LEAD_UNDER_HEADING if rank else MAX_LEAD
        if place == len(self.starts) or self.starts[place] - anchor.number > lead:
            return anchor.number
        first = self.starts[place]
        card = anchor.block
        while page.spans[card].stop <= first:
            if card.tag == "li" or (card.tag == "article" and len(page.spans[card]) > 1):
                return anchor.number
            card = page.parent_block(card)
        stop = page.spans[card].stop
        if self._is_alone(card, anchor):
            stop = page.spans[page.container(page.lines[stop - 1])].stop
        last = first
        for number in range(anchor.number + 1, stop):
            if number in self.pair_at:
                last = number
            elif number - last > lead or self._begins_another(anchor, page.lines[number], number > first):
                return number
        return stop

    def _is_alone(self, card: object, anchor: Line) -> bool:
        """Whether no other line is styled like the name, so that its card is not one of several."""
        page = self.page
        style = page.style(anchor)
        if style.is_plain or anchor.block.tag not in HEADINGS:
            return False
        return not any(page.style(line) == style for line in self.outline.headings if line.block is not anchor.block)

    def _begins_another(self, anchor: Line, line: Line, begun: bool) -> bool:
        page = self.page
        if line.block is anchor.block and not begun:
            return False
        rank, own_rank = HEADINGS.get(str(line.block.tag)), HEADINGS.get(str(anchor.block.tag))
        if page.name.equals(line.text) or (rank and self.outline.is_section_title(line.text) and not begun):
            return False
        style = page.style(anchor)
        if rank and own_rank:
            return rank <= own_rank
        if rank:
            return begun and not self.outline.is_section_title(line.text)
        if page.style(line) != style:
            return False
        if line.block.getparent() is anchor.block.getparent() and style.is_plain:
            return begun
        return begun or not style.is_plain or line.block.tag in ("td", "li")

    def of_whole_page(self, taken: set[Pair]) -> Iterator[Claim]:
        page, owner = self.page, self.outline.owner
        listed = self._listed()
        claims = []
        for whole in self.blocks:
            block = Block([pair for pair in whole.pairs if pair not in taken])
            if not block.pairs:
                continue
            region = page.region(block.pairs[0].element)
            if owner is Owner.NONE:
                reason: str | None = "not in the entity's part of the page"
            elif region != "main":
                block, reason = self._site_contacts(block, region)
            elif whole in listed:
                reason = "one of a list of like things"
            else:
                reason = self._objection(block, owner)
            if reason:
                page.turn_down(block.pairs, reason)
            else:
                claims.append((region != "main", Claim(block, Tie.PAGE if owner is Owner.PAGE else Tie.SITE)))
        return (claim for _, claim in sorted(claims, key=lambda entry: entry[0]))

    def _site_contacts(self, block: Block, region: str) -> tuple[Block, str | None]:
        contacts = [pair for pair in block.pairs if meaning(pair.label) in CONTACTS]
        if region == "side" and self.outline.owner is Owner.PAGE and len(block.pairs) > 2:
            return block, self._objection(block, Owner.SITE)
        if contacts and region != "comments" and self.outline.signs_site and not self._names_another(block):
            return Block(contacts), None
        return block, "outside the page's main part"

    def _objection(self, block: Block, owner: Owner) -> str | None:
        if owner is Owner.PUBLISHER:
            return "the page is about something else"
        if self._names_another(block):
            return "the block names something else"
        if self.outline.leads_elsewhere(block.start):
            return "under a heading about something else"
        if owner is Owner.PAGE and self._follows_main_heading(block):
            return None
        if not self._suits(block):
            return "no attribute word of the hypernym"
        return None

    def _follows_main_heading(self, block: Block) -> bool:
        heading = self.outline.heading_over(block.start)
        if heading is None or not (is_vouched(self.page, block) or len(block.pairs) > 2):
            return False
        return self.page.names(heading.text) and (heading.block.tag != "h1" or block.layout is not Layout.STACKED)

    def _suits(self, block: Block) -> bool:
        """Whether a block has attribute words of the hypernym; of anything, if no list ships for the hypernym."""
        lexicon = self.page.lexicon
        labels = [pair.label for pair in block.pairs]
        if shipped_words(self.page.subject.hypernym):
            return any(map(lexicon.is_own, labels))
        return any(map(lexicon.is_sure, labels)) or sum(map(lexicon.is_likely, labels)) > 1

    def _names_another(self, block: Block) -> bool:
        page = self.page
        if not page.subject.keyword or block.named or not any(map(_is_name, block.pairs[:2])):
            return False
        keyword = squash(page.subject.keyword)
        return not any(page.name.found_in(name) or squash(bare(name)) in keyword for name in _names_in(block))

    def _listed(self) -> set[Block]:
        """Blocks that have the same labels as another, with other values. A head office is the entity itself."""
        shapes = {
            block: (block.layout, *(label_key(pair.label) for pair in block.pairs[:2]))
            for block in self.blocks
            if self.page.region(block.pairs[0].element) == "main"
        }
        variants = {(shape, *(squash(pair.value) for pair in block.pairs[:2])) for block, shape in shapes.items()}
        counts = Counter(variant[0] for variant in variants)
        return {block for block, shape in shapes.items() if counts[shape] > 1 and not self._is_head(block, shape)}

    def _is_head(self, block: Block, shape: tuple[object, ...]) -> bool:
        above = self.page.lines[max(block.start - 2, 0) : block.start]
        heading = self.outline.heading_over(block.start)
        texts = [line.text[:20] for line in [*above, *([heading] if heading else [])]]
        return any(word in text for text in texts for word in ("本社", "本店", "本院", "本部", "Head"))


def _is_name(pair: Pair) -> bool:
    return meaning(pair.label) == "name"


def _names_in(block: Block) -> list[str]:
    named = [pair for pair in block.pairs if meaning(pair.label) in ("name", "english name", "model", "reading")]
    return [line for pair in named for line in [pair.value, *pair.value.split("\n")[:3]]]
