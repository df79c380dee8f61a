"""Which blocks belong to the entity (the paper's section 3.3, ``process_block`` and ``find_spec_block`` in Figure 5).

The paper takes the blocks to the right of each mention of the name, nearest first. We keep that order and add three
things: a mention counts only where it heads what follows; its reach ends where the next thing's begins; and a block
that names something else, or is one of a list, is not taken on the strength of the page's title.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.induction import MAX_GAP, is_vouched
from saguru.extractors.attributes.lexicon import is_event, meaning, shipped_words
from saguru.extractors.attributes.outline import Outline, Owner
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import CLEAR, SOLID, Block, Layout, Pair, agree, is_all_link
from saguru.extractors.attributes.reach import Reach
from saguru.extractors.names import bare
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.text import squash

MAX_MENTIONS = 50

HEAD_OFFICE = re.compile("本社|本店|本院|本部|主たる事務所|head ?(?:office|quarters)", re.IGNORECASE)
CONTACTS = frozenset(("address", "phone", "fax", "toll-free", "email", "hours", "closed", "reception hours"))


class Tie(Enum):
    """What ties a block to the entity, with how sure that makes it."""

    NAMED = 0.9  # the block holds the name as a value
    HEADED = 0.8  # the name heads it
    PAGE = 0.7  # the title or main heading has the name
    MARKUP = 0.65
    SITE = 0.6  # the site is the entity's own
    FOLLOWS = 0.5  # it comes after a mention
    UNLABELLED = 0.4


class Claim(NamedTuple):
    block: Block
    tie: Tie


def process_block(page: Page, blocks: list[Block]) -> list[Claim]:
    """The entity's blocks, surest first."""
    mentions = page.mentions
    if not page.lexicon.general:
        after = find_spec_block(blocks, mentions[0].number if mentions else 0, len(page.lines))
        return [Claim(block, Tie.FOLLOWS) for block in after if is_vouched(page, block)]
    finder = _Finder(page, blocks, Outline(page))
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
        self.pair_at = {number: pair for pair in pairs for number in pair.lines}
        self.reach = Reach(page, outline, self.pair_at)

    def named(self) -> list[Claim]:
        """Blocks that say whose they are. An exact name beats one with a branch or a subtitle after it."""
        close = (block for block in self.blocks if any(map(self.page.names, _names_in(block))))
        return [Claim(block, Tie.NAMED) for block in self._exactly_named or close]

    @cached_property
    def _exactly_named(self) -> list[Block]:
        return [block for block in self.blocks if block.named or any(map(self.page.name.equals, _names_in(block)))]

    @property
    def _is_only_one_named(self) -> bool:
        """Whether a page under a title such as 会社概要 gives the entity's name as a value, and no other."""
        named = [block for block in self.blocks if any(map(_is_name, block.pairs))]
        return named == self._exactly_named != [] and not named[0].named and self.outline.is_untitled

    def headed(self, mentions: list[Line]) -> list[Claim]:
        anchors = [line for line in mentions if self._is_anchor(line)]
        exact = [line for line in anchors if self.page.name.equals(line.text)]
        for lines in (exact, anchors):
            claims: list[Claim] = []
            for line in lines[:MAX_MENTIONS]:
                if not claims or line.number >= claims[-1].block.start:
                    claims += self._claims_under(line)
            if claims:
                return claims
        told = (line for line in mentions[:MAX_MENTIONS] if self._is_telling_heading(line))
        return [claim for line in islice(told, 1) for claim in self._claims_under(line) if self._suits(claim.block)]

    def _is_telling_heading(self, line: Line) -> bool:
        is_heading = HEADING_RANKS.get(str(line.block.tag), 0) > 1 and self.page.region(line.block) == "main"
        return is_heading and self.outline.owner is Owner.NONE and self.page.naming.tells_of(line.text)

    def _is_anchor(self, line: Line) -> bool:
        page = self.page
        pair = self.pair_at.get(line.number)
        if line.block.tag in ("title", "option") or (pair and not _is_name(pair)) or not page.naming.heads_line(line):
            return False
        if _is_trail(line):
            return False
        region = page.region(line.block)
        if line.block.tag == "h1" and self.outline.owner is Owner.PAGE:
            return False
        if region == "footer":
            return page.name.equals(line.text) and not self.outline.signs_site
        return region == "main" or (region in ("side", "comments") and not is_all_link(line))

    def _claims_under(self, anchor: Line) -> Iterator[Claim]:
        page = self.page
        lines = self.reach.of(anchor)
        if (table := self._table_headed_by(anchor)) and table.stop > lines.stop > table.start:
            lines = range(lines.start, table.stop)
        for place, block in enumerate(find_spec_block(self.blocks, lines.start, lines.stop)):
            adjacent = place == 0 and block.start - anchor.number <= 3
            if page.region(block.pairs[0].element) != page.region(anchor.block):
                continue
            if self.outline.leads_elsewhere(block.start, anchor.number):
                page.turn_down(block.pairs, "under a heading about something else")
            elif self._names_another(block):
                page.turn_down(block.pairs, "the block names something else")
                return
            elif place == 0 and self._is_byline(anchor, block):
                page.turn_down(block.pairs, "the name is only a detail of something else")
                return
            elif adjacent or self._suits(block) or (place == 0 and len(block.pairs) > 1 and is_vouched(page, block)):
                yield Claim(block, Tie.HEADED)

    def _table_headed_by(self, anchor: Line) -> Block | None:
        """A table's first row heads all of it, past rows such as 業績, unless a label repeats as in a list."""
        table = next(anchor.block.iterancestors("table"), None)
        if table is None or (span := self.page.spans[table]).start != anchor.number:
            return None
        inside = [block for block in self.blocks if block.start in span and block.layout is Layout.TABLE]
        return inside[0] if len(inside) == 1 else None

    def _is_byline(self, anchor: Line, block: Block) -> bool:
        """Whether a name is a detail of another thing, as an author's is between a book's title and its facts."""
        page = self.page
        is_remote = block.start - anchor.number > 2 and block.pairs[0] not in self.listed
        if (
            is_remote
            and anchor.block.tag not in HEADING_RANKS
            and (is_all_link(anchor) or self.outline.has_other_subject)
        ):
            return True
        if any(page.lexicon.is_own(pair.label) for pair in block.pairs):
            return False
        if anchor.block.tag not in HEADING_RANKS and shipped_words(page.subject.hypernym):
            return not page.name.equals(anchor.text) or self.outline.follows_other_subject(anchor)
        return self.outline.follows_other_subject(anchor) and block.pairs[0] not in self.listed

    def of_whole_page(self, taken: set[Pair]) -> Iterator[Claim]:
        page, owner = self.page, self.outline.owner
        if owner is Owner.NONE and self._is_only_one_named:
            owner = Owner.SITE
        claims = []
        last: Block | None = None
        for whole in self.blocks:
            block = Block([pair for pair in whole.pairs if pair not in taken])
            if not block.pairs:
                last = whole
                continue
            region = page.region(block.pairs[0].element)
            if owner is Owner.NONE:
                reason: str | None = "not in the entity's part of the page"
            elif region != "main":
                block, reason = self._site_contacts(block, region)
            elif block.pairs[0] in self.listed:
                reason = "one of a list of like things"
            else:
                follows_on = last is not None and block.layout is last.layout and block.start - last.stop <= MAX_GAP
                reason = self._objection(block, owner, follows_on)
                last = last if reason else block
            if reason:
                page.turn_down(block.pairs, reason)
            else:
                claims.append((region != "main", Claim(block, Tie.PAGE if owner is Owner.PAGE else Tie.SITE)))
        return (claim for _, claim in sorted(claims, key=lambda entry: entry[0]))

    def _site_contacts(self, block: Block, region: str) -> tuple[Block, str | None]:
        contacts = [pair for pair in block.pairs if self._is_contact(pair)]
        if (
            contacts
            and region not in ("comments", "form")
            and self.outline.signs_site
            and not self._names_another(block)
        ):
            return Block(contacts), None
        return block, "outside the page's main part"

    def _is_contact(self, pair: Pair) -> bool:
        """What a site says of its owner on every page. Other words in a footer head its menus."""
        is_plain = pair.layout is Layout.DECORATION and self.page.lexicon.is_sure(pair.label)
        return meaning(pair.label) in CONTACTS or (is_plain and self.page.region(pair.element) == "footer")

    def _objection(self, block: Block, owner: Owner, follows_on: bool = False) -> str | None:
        if owner is Owner.PUBLISHER:
            return "the page is about something else"
        if self._names_another(block):
            return "the block names something else"
        if self.outline.leads_elsewhere(block.start):
            return "under a heading about something else"
        if owner is Owner.PAGE and (self._follows_main_heading(block) or (follows_on and block.layout in CLEAR)):
            return None
        if owner is Owner.PAGE and block.layout in SOLID and not self.outline.signs_site and self._is_listing(block):
            return None
        return None if self._suits(block) else "no attribute word of the hypernym"

    def _is_listing(self, block: Block) -> bool:
        """A shop's or a directory's page on one thing has tables of it in each section, in words of its own."""
        heading = self.outline.heading_over(block.start)
        return heading is not None and len(block.pairs) > 1 and self.outline.is_section_title(heading.text)

    def _follows_main_heading(self, block: Block) -> bool:
        heading = self.outline.heading_over(block.start)
        if heading is None or not (is_vouched(self.page, block) or len(block.pairs) > 2):
            return False
        return self.page.names(heading.text)

    def _suits(self, block: Block) -> bool:
        """Whether a block has attribute words of the hypernym; of anything, if no list ships for the hypernym."""
        lexicon = self.page.lexicon
        labels = [pair.label for pair in block.pairs]
        if shipped_words(self.page.subject.hypernym):
            heading = self.outline.heading_over(block.start)
            if heading and block.layout in SOLID and block.start == heading.number + 1:
                labels.append(heading.text)  # 電車 and 車 under アクセス
            return any(map(lexicon.is_own, labels)) and not self._is_event_held(labels[0])
        return any(map(lexicon.is_sure, labels)) or sum(map(lexicon.is_likely, labels)) > 1

    def _is_event_held(self, first_label: str) -> bool:
        """A block that begins with a date is about an event, which a shop may hold but is not."""
        subject = self.page.subject
        return meaning(first_label) == "date" and not (is_event(subject.hypernym) or is_event(subject.keyword))

    def _names_another(self, block: Block) -> bool:
        page = self.page
        if not page.subject.keyword or block.named or not any(map(_is_name, block.pairs[:2])):
            return False
        keyword = squash(page.subject.keyword)
        if self._exactly_named:  # then a longer name is a subsidiary's
            return not any(map(page.names, _names_in(block)))
        return not any(page.name.found_in(name) or squash(bare(name)) in keyword for name in _names_in(block))

    @cached_property
    def listed(self) -> set[Pair]:
        """The pairs of blocks that have the same labels as another, with other values."""
        shapes: dict[tuple[object, ...], list[Block]] = defaultdict(list)
        for block in self.blocks:
            if self.page.region(block.pairs[0].element) == "main":
                shapes[block.layout, *(label_key(pair.label) for pair in block.pairs[:2])].append(block)
        lists = [
            blocks
            for blocks in shapes.values()
            if not all(all(map(agree, blocks[0].pairs[:2], block.pairs)) for block in blocks[1:])
        ]
        others = (block for blocks in lists for block in blocks[self._is_the_owners(blocks[0]) :])
        return {pair for block in others for pair in block.pairs}

    def _is_the_owners(self, block: Block) -> bool:
        """Whether the first of a list is a head office, or comes straight after a heading that names nothing else."""
        heading = self.outline.heading_over(block.start)
        above = [*self.page.lines[max(block.start - 2, 0) : block.start], *([heading] if heading else [])]
        if any(HEAD_OFFICE.search(line.text[:30]) for line in above):
            return True
        if heading is None or block.start > heading.number + 1 or _is_name(block.pairs[0]):
            return False
        return self.page.name.equals(heading.text) or self.outline.is_section_title(heading.text)


def _is_trail(line: Line) -> bool:
    """Breadcrumbs and rows of links."""
    return len({owner for text, owner in line.runs if owner.tag == "a" and text.strip()}) > 1 and is_all_link(line)


def _is_name(pair: Pair) -> bool:
    return meaning(pair.label) == "name"


def _names_in(block: Block) -> list[str]:
    named = [pair for pair in block.pairs if meaning(pair.label) in ("name", "english name", "model", "reading")]
    return [line for pair in named for line in [pair.value, *pair.value.split("\n")[:3]]]
