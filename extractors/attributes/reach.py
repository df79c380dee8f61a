"""How far a mention of the name reaches: on a page of many things, the lines that are about this one."""

from bisect import bisect_left

from saguru.extractors.attributes.naming import is_sentence
from saguru.extractors.attributes.outline import Outline
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import Pair
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.tidy import Element

# Set on the corpus: lines from a name to its first pair, and from one of its blocks to the next.
MAX_LEAD = 16
MAX_LEAD_UNDER_HEADING = 40
MAX_ABOVE_NAME = 4


class Reach:
    def __init__(self, page: Page, outline: Outline, pair_at: dict[int, Pair]) -> None:
        self.page = page
        self.outline = outline
        self.pair_at = pair_at
        self.starts = sorted({pair.start for pair in pair_at.values()})

    def of(self, anchor: Line) -> range:
        if card := self._closed_card(anchor):
            return card
        stop = self._stop(anchor)
        return range(self._card_start(anchor, stop), stop)

    def _closed_card(self, anchor: Line) -> range | None:
        """The lines of a card that has its facts above its heading, where the next facts below are the next card's."""
        page = self.page
        if anchor.block.tag not in HEADING_RANKS or len(page.lines_like(anchor)) < 2:
            return None
        span = page.spans[self._widen(anchor.block, anchor)]
        starts = self.starts[bisect_left(self.starts, span.start) : bisect_left(self.starts, span.stop)]
        return span if starts and starts[-1] < anchor.number <= span.start + 2 * MAX_ABOVE_NAME else None

    def _stop(self, anchor: Line) -> int:
        """The line where the next thing begins: a heading as high, a line styled like the name, or the card's end."""
        page = self.page
        place = bisect_left(self.starts, anchor.number)
        rank = HEADING_RANKS.get(str(anchor.block.tag))
        lead = MAX_LEAD_UNDER_HEADING if rank else MAX_LEAD
        if place == len(self.starts) or self.starts[place] - anchor.number > lead:
            return anchor.number
        first = max(self.starts[place], anchor.number + 1) if anchor.number + 1 < len(page.lines) else anchor.number
        card = anchor.block
        while page.spans[card].stop <= first:
            if card.tag == "li" or (card.tag == "article" and len(page.spans[card]) > 1):
                return anchor.number
            card = page.parent_block(card)
        stop = page.spans[self._widen(card, anchor)].stop
        last = first
        for number in range(anchor.number + 1, stop):
            if number in self.pair_at:
                last = number
            elif number - last > lead or self._begins_another(anchor, page.lines[number], number > first):
                return number
        return stop

    def _card_start(self, anchor: Line, stop: int) -> int:
        """A card may show a fact or two above its heading."""
        page = self.page
        card = page.holder(range(anchor.number, stop))
        span = page.spans[card]
        above = range(span.start, anchor.number)
        if (
            anchor.block.tag not in HEADING_RANKS
            or span.stop != stop
            or len(above) > MAX_ABOVE_NAME
            or card.tag == "body"
        ):
            return anchor.number
        return anchor.number if any(page.lines[number].block.tag in HEADING_RANKS for number in above) else span.start

    def _widen(self, card: Element, anchor: Line) -> Element:
        """The largest block around a card that holds no other line styled like the name."""
        page = self.page
        if card.tag == "tr" and "rowspan" in anchor.block.attrib:
            return page.parent_block(card)
        if page.style(anchor).is_plain:
            return card
        peers = page.lines_like(anchor)
        place = bisect_left(peers, anchor.number)
        before = peers[place - 1] if place else -1
        after = peers[place + 1] if place + 1 < len(peers) else len(page.lines)
        while card.tag not in ("html", "article", "li"):
            outer = page.parent_block(card)
            if page.spans[outer].start <= before or page.spans[outer].stop > after:
                break
            card = outer
        return card

    def _begins_another(self, anchor: Line, line: Line, begun: bool) -> bool:
        page = self.page
        if line.block is anchor.block and not begun:
            return False
        rank, own_rank = HEADING_RANKS.get(str(line.block.tag)), HEADING_RANKS.get(str(anchor.block.tag))
        if page.name.equals(line.text) or (rank and self.outline.is_section_title(line.text) and not begun):
            return False
        style = page.style(anchor)
        if rank and own_rank:
            return rank <= own_rank
        if rank:
            return begun and not self.outline.is_section_title(line.text)
        if anchor.number in self.pair_at and page.style(line) in page.name_styles:
            return True
        if page.style(line) != style or anchor.number in self.pair_at or (is_sentence(line.text) and not begun):
            return False
        return begun or not style.is_plain
