"""Features that say whose a block is: where the name stands in relation to it, and to the blocks that are like it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

from saguru.extractors.attributes import paper
from saguru.extractors.attributes.aboutness import Features, page_features, title_words
from saguru.extractors.attributes.blocks import Block
from saguru.extractors.attributes.labels import meaning
from saguru.extractors.attributes.question import ABSENT, IN_A_CLAUSE, WITH_OTHER_WORDS, Mention, Naming, Question
from saguru.extractors.attributes.texts import SENTENCE
from saguru.extractors.attributes.wording import (
    Names,
    after_features,
    heading_features,
    host_features,
    is_section,
    leads_elsewhere,
)
from saguru.extractors.names import has_legal_form
from saguru.extractors.page.lines import HEADING_RANKS, Box
from saguru.extractors.values.addresses import HEAD_OFFICE
from saguru.models.linear import Weights

FAR = 200  # lines, where there is nothing to measure to
NAME_LABELS = ("name", "english name", "model", "reading")
_BRANCH = re.compile(r"(?:店|支[社部]|[営事]業所|工場|センター|オフィス|院|校|office|branch)\W*$")
_NOWHERE = Mention(-FAR, Naming(ABSENT), 8, 0, range(0))
_MAX_RIVALS = 20


class _Position(NamedTuple):
    """Where a block lies in relation to the name."""

    anchor: Mention  # the mention that most closely heads it
    shared: Box  # the smallest box that holds it and a mention
    distance: int  # in lines, from the last mention that fills much of its line
    own_name: int  # what the value of a label such as 社名 does with the name; -1 if it has no such label
    closeness: int  # what its own name, or an anchor just over it, does with the name


class Ownership:
    def __init__(self, question: Question, blocks: list[Block], topics: Weights) -> None:
        self._question, self._page, self._weigh = question, question.page, topics.weigh
        facts = [block for block in blocks if any(one.wording > 0 for one in block.members)]
        self._fact_starts = [block.start for block in facts]
        self._by_key: dict[str, list[Block]] = defaultdict(list)
        for block in facts:
            for key in block.keys:
                self._by_key[key].append(block)
        self._in_values: dict[int, float] = {}  # for a line, the wording of the likeliest label that it is the value of
        for one in (one for block in blocks for one in block.members if one.wording > -1):
            if meaning(one.label) not in NAME_LABELS and not one.pattern.startswith("named"):
                for number in range(one.start, one.stop):
                    self._in_values[number] = max(self._in_values.get(number, -1), one.wording)
        self._mention_lines = [one.line for one in question.mentions]
        self._anchors = list(filter(self._may_head, question.mentions))
        self._positions = {block: self._position(block) for block in blocks}
        self._best_own_name = max([0, *(one.own_name for one in self._positions.values())])
        self._paper_blocks = paper.process_block(self._page, question.lines_with_name, question.words)
        entries = [one.naming.use for one in self._anchors if one.peers and self._facts_in(one.reach)]
        is_detail = not self._anchors and self._in_values.keys() >= question.named
        self.of_page = page_features(question, topics) | {
            "the page has many blocks of facts": len(facts),
            "the name is only a detail of other facts": is_detail,
            "a high heading has the name": 8 - min((one.rank for one in self._anchors), default=8),
            "the name heads an entry with facts": max(entries, default=ABSENT),
            "some block gives the name as its own": self._best_own_name,
        }

    def _may_head(self, mention: Mention) -> bool:
        text, region = self._page.lines[mention.line].text, self._page.regions[mention.line]
        is_value = self._in_values.get(mention.line, -1) > 1.5 or self._question.forms(text) & SENTENCE
        return mention.rank < 7 or (not is_value and mention.naming.use >= WITH_OTHER_WORDS and region != "navigation")

    def _facts_in(self, lines: range) -> int:
        return max(bisect_left(self._fact_starts, lines.stop) - bisect_left(self._fact_starts, lines.start), 0)

    def _position(self, block: Block) -> _Position:
        question, start, lines = self._question, block.start, self._mention_lines
        over = [one for one in self._anchors if start in one.reach or start <= one.line < block.stop]
        anchor = min(over, key=lambda one: (one.naming.use < WITH_OTHER_WORDS, len(one.reach)), default=_NOWHERE)
        shared = self._page.holder(start, block.stop)
        while shared.parent and bisect_left(lines, shared.start) == bisect_left(lines, shared.stop):
            shared = shared.parent
        before = [one.line for one in question.mentions if one.line <= start and one.naming.share > 0.3]
        names = [one.value for one in block.members if one.wording > -1 and meaning(one.label) in NAME_LABELS]
        if (pattern := block.members[0].pattern).startswith("named "):  # with the line that its row's name starts on
            names.append(question.document.text_of(self._page.lines[int(pattern.split()[1])].block))
        own_name = max((question.naming(line).use for name in names for line in name.split("\n")[:3]), default=-1)
        is_close = start - anchor.line < 20 and not self._facts_in(range(anchor.line, start))
        distance = min(start - before[-1], FAR) if before else FAR
        return _Position(anchor, shared, distance, own_name, max(own_name, anchor.naming.use * is_close))

    def of_block(self, block: Block) -> Features:
        position = self._positions.get(block) or self._position(block)
        after, host, above, *headings = map(self._weigh, self._words(block, position))
        return {
            **self._of_place(block),
            **self._of_name(block, position),
            **self._of_rivals(block, position),
            "the words after the name over it suit it": after,
            "the label of the name makes the block its own": host,
            "the words above it promise facts": above,
            "its heading's words promise facts": sum(headings),
        }

    def word_features(self, block: Block) -> list[Names]:
        """Of the words that the weighed features are made of, for training."""
        return [*title_words(self._question), *self._words(block, self._positions[block])]

    def _words(self, block: Block, position: _Position) -> list[Names]:
        question, over = self._question, self._page.heading_over[block.start]
        above = self._page.lines[max(block.start - 1, 0)]
        is_plain = len(above.text) < 30 and above.box.tag not in HEADING_RANKS and above.number not in question.named
        headings = [one.text for one in over.path()[:2] if not question.naming(one.text).use] if over else []
        return [
            after_features(position.anchor.naming.after),
            self._host_words(block),
            heading_features("line above", above.text, question.kind) if is_plain else (),
            *(heading_features("heading", text, question.kind) for text in headings),
        ]

    def _host_words(self, block: Block) -> Names:
        """Under 職種 or 販売業者 the name is the block's own; under 取引銀行 it is another's."""
        question, named = self._question, self._question.lines_with_name
        for place, one in enumerate(block.members):
            if (first := bisect_left(named, one.start)) < len(named) and named[first] < one.stop:
                use = question.naming(self._page.lines[named[first]].text).use
                return host_features(one.label, question.kind, min(place, 3), use)
        return ()

    def _of_place(self, block: Block) -> Features:
        page, naming, start = self._page, self._question.naming, block.start
        region, over = page.regions[start], page.heading_over[start]
        path = over.path() if over else []
        uses = [naming(heading.text).use for heading in path]
        unnamed = [heading.text for heading in path[: next((n for n, use in enumerate(uses) if use), len(path))]]
        near = (unnamed[0][:60] if unnamed else "", page.lines[start - 1].text[:60] if start else "")
        others = [text for text in near if not naming(text).use]
        place = bisect_right(self._paper_blocks, start, key=lambda leaf: leaf.stop)
        is_papers = place < len(self._paper_blocks) and self._paper_blocks[place].start < block.stop
        return {
            "it is in the page's main part": region == "main",
            "it is in the header": region in ("header", "navigation"),
            "it is in the footer": region == "footer",
            "it is among comments or in a form": region in ("comments", "form"),
            "it is far down the page": start / len(page.lines),
            "it is far from its heading": start - over.body if over else FAR,
            "a heading over it has the name": max(uses, default=ABSENT),
            "its heading names a section": is_section(near[0]),
            "a heading over it names something else": sum(not is_section(text) for text in unnamed),
            "a heading over it leads elsewhere": any(map(leads_elsewhere, unnamed)),
            "it is under another company's name": any(map(has_legal_form, others)),
            "it is under the head office": any(HEAD_OFFICE.search(text[:30]) for text in near),
            "it is under a branch": any(map(_BRANCH.search, others)),
            "its box repeats": len(page.repeats(page.lines[start].box.around(max(start - 1, 0), block.stop))),
            "the paper's method takes its block": is_papers * (1 if place else 2),
        }

    def _of_name(self, block: Block, position: _Position) -> Features:
        question, page, start = self._question, self._page, block.start
        anchor, named, last = position.anchor, question.lines_with_name, self._last_mention(block)
        first, earlier, later = bisect_left(named, start), bisect_right(named, start), bisect_left(named, block.stop)
        inside = [question.naming(page.lines[number].text).use for number in named[first : min(later, first + 5)]]
        is_tied = self.of_page["the page or the site is the entity's"]
        is_tied = is_tied or max(anchor.naming.use, position.own_name) > IN_A_CLAUSE
        is_headed = anchor is not _NOWHERE
        alike = [] if last is _NOWHERE else page.lines_by_style[page.styles[last.line]]
        return {
            "nothing ties it to the name": not is_tied,
            "its block gives the name as its own": max(position.own_name, 0),
            "its block gives another name as its own": 0 <= position.own_name < WITH_OTHER_WORDS,
            "its block has the name in a value": max(inside, default=ABSENT),
            "the name is its block's first value": bool(inside) and named[first] < block.members[0].stop,
            "its row or column has the name": block.members[0].pattern.startswith("named"),
            "the name heads it": anchor.naming.use,
            "the name stands just over it": position.closeness,
            "the name heads another entry": self.of_page["the name heads an entry with facts"] * (not anchor.peers),
            "it follows the name's entry": any(0 <= start - one.reach.stop < 20 for one in self._anchors if one.peers),
            "the name over it is one of a list": anchor.peers,
            "the name over it is in the same region": is_headed and page.regions[anchor.line] == page.regions[start],
            "the name over it heads most of the page": len(anchor.reach) / len(page.lines),
            "it is far from a name that heads it": min(abs(start - anchor.line), FAR),
            "other facts lie under the name before it": self._facts_in(range(anchor.line, start)) if is_headed else 9,
            "it is far from a line that is mostly the name": position.distance,
            "it is far from the name's last mention": min(start - named[earlier - 1], FAR) if earlier else FAR,
            "it is far from the name's next mention": min([FAR, *(n - block.stop for n in named[later : later + 1])]),
            "the name was last in a heading": 8 - last.rank,
            "the name was last one of a list": last.peers,
            "lines like the name's came since": bisect_right(alike, start) - bisect_right(alike, last.line),
            "the box that it shares with the name is most of the page": len(position.shared) / len(page.lines),
            "the box that it shares with the name repeats": len(page.repeats(position.shared)),
        }

    def _last_mention(self, block: Block) -> Mention:
        place = bisect_right(self._mention_lines, block.start)
        return self._question.mentions[place - 1] if place else _NOWHERE

    def _of_rivals(self, block: Block, position: _Position) -> Features:
        """A rival has the block's labels with other values, so at most one of them is the entity's."""
        common = Counter(other for key in block.keys for other in self._by_key.get(key, ())[:_MAX_RIVALS])
        values, shared, since = {one.value for one in block.members}, position.shared, self._last_mention(block).line
        rivals = [one for one, n in common.items() if 2 * n >= len(block.keys) and one.members[0].value not in values]
        theirs, starts = [self._positions[one] for one in rivals], [one.start for one in rivals]
        above = [self._page.lines[start - 1].text[:30] for start in starts]
        return {
            "other blocks have its labels with other values": len(rivals),
            "a block with its labels comes before it": sum(start < block.start for start in starts),
            "a block with its labels came since the name": sum(since <= start < block.start for start in starts),
            "a block with its labels is in its box with the name": sum(shared.start <= n < shared.stop for n in starts),
            "a block with its labels shares a smaller box with the name": sum(
                len(o.shared) < len(shared) for o in theirs
            ),
            "a block with its labels follows the name sooner": sum(one.distance < position.distance for one in theirs),
            "a block with its labels is tied closer": max([0, *(one.closeness for one in theirs)]) - position.closeness,
            "a block with its labels is the head office's": any(map(HEAD_OFFICE.search, above)),
            "another block has the name more exactly": self._best_own_name > position.own_name >= 0,
        }
