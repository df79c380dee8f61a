"""Pattern induction (the paper's section 3.4).

Within a block all attributes are written alike, and a value comes right after its label. So a pattern that yields a
known attribute word is taken to yield attributes wherever it matches in that block, known or not.

The paper lets one word vouch for any pattern. Here the vaguer layouts need more, since headings and bold words are
used for much else.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from saguru.extractors.attributes.extent import continue_values, opens_in_form
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.inline import read_inline
from saguru.extractors.attributes.labels import BULLET, MAX_LABEL
from saguru.extractors.attributes.lexicon import cues, listed, meaning
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import CLEAR, MAX_VALUE_LENGTH, SOLID, Block, Layout, Pair
from saguru.extractors.attributes.stacked import read_stacked
from saguru.extractors.attributes.tables import read_definitions, read_tables
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.text import fold, squash

# Set on the corpus.
MAX_GAP = 2  # lines between two pairs of one block
MAX_LONE_VALUE = 120  # characters in the value of a vague pair that stands alone
MAX_STACKED_VALUE = 300
MAX_EDGE_VALUE = 30  # a motto may be a sentence
PRICE_LIST_SHARE = 0.7

_TIMETABLE = "月\n火\n水\n木\n金"
_UNVOUCHED = "no attribute word is written this way"
_PRICE = re.compile(r"[¥￥$£€]\s?\d|\d\s?円")
_SENTENCE = re.compile(r"[。！？!?]|ます$|です$|ください|[a-z]{2}\.(?:\s|$)")
_SECTION = re.compile(r"(?:会社|企業|店舗|施設|基本|商品|製品|開催|医院|詳細)(?:概要|情報|案内|紹介|データ)|.+について")
_JOINING_MARKS = tuple("/=|-–—→")  # as in 代表取締役/建築士
_COUNTER_AT_REST = re.compile(r"0 ?[^\W\d円]{0,2}\+?")  # figures that count up from 0 as they scroll into view
_DIGIT = re.compile(r"\d")
_VALUE_FORMS = {
    **dict.fromkeys(("phone", "fax", "toll-free"), re.compile(r"\d\D{0,3}\d{3}|なし|非公開")),
    **dict.fromkeys(("capital", "postal code", "isbn"), re.compile(r"\d|[万億]|非公開")),
    "address": re.compile(r"[^\W\d]|〒"),  # 本社 may label a phone number
    "email": re.compile(r"[@＠★☆●■]|\bat\b|\.\w\w"),
}
_VAGUE_VALUE_FORMS = {
    **dict.fromkeys(("hours", "date", "time", "born", "employees", "check-in", "check-out"), _DIGIT),
    **dict.fromkeys(("price", "admission", "budget"), re.compile(r"\d|無料|free|\$", re.IGNORECASE)),
    "founded": re.compile(r"年|(?:1[5-9]|20)\d\d|\d[./]\d"),
    "address": re.compile(r"\d|[都道府県市区町村,]"),
}


def read_candidates(page: Page) -> list[Block]:
    """The runs of pairs that are written alike, and may be attributes."""
    inline = read_inline(page)
    stacked = read_stacked(page, inline)
    starts = {pair.start: pair.label for pair in stacked if pair.layout in CLEAR or page.lexicon.knows(pair.label)}
    starts |= {pair.start: pair.label for pair in reversed(inline) if _is_set_apart(page, pair)}
    vouched = {
        (pair.layout, pair.pattern)
        for pair in inline + stacked
        if pair.layout in CLEAR or page.lexicon.knows(pair.label)
    }
    continue_values(page, [pair for pair in inline if (pair.layout, pair.pattern) in vouched], starts)
    blocks = list(read_tables(page))
    for pairs in (read_definitions(page), sorted(inline + stacked, key=lambda pair: pair.start)):
        blocks += _group(page, pairs)
    return [part for block in blocks for part in _split_at_repeats(block)]


def induce_patterns(page: Page, candidates: list[Block]) -> list[Block]:
    """The blocks whose patterns hold attributes, in the page's order. No two share a line."""
    blocks = []
    for candidate in candidates:
        if candidate.layout not in CLEAR and not is_vouched(page, candidate):
            page.turn_down(candidate.pairs, _UNVOUCHED)
        elif (block := sound_pairs(page, candidate)).pairs:
            blocks.append(block)
    vouched = {block: part for block in blocks if (part := _vouched_part(page, block))}
    edges = {edge for part in vouched.values() for pair in part.pairs for edge in (pair.start, pair.stop)}
    unvouched = []
    for block in blocks:
        if block in vouched:
            continue
        if beside := [pair for pair in block.pairs if _joins_neighbour(page, pair, edges)]:
            vouched[block] = Block(beside)
        elif block.layout in CLEAR and _is_terse(block) and not _is_price_list(page, block):
            unvouched.append(block)
        else:
            page.turn_down(block.pairs, _UNVOUCHED)
    ordered = sorted(vouched.values(), key=lambda block: _precedence(page, block)) + unvouched
    return sorted(_without_overlaps(page, ordered), key=lambda block: block.start)


def is_vouched(page: Page, block: Block) -> bool:
    return any(page.lexicon.knows(pair.label) for pair in block.pairs)


def _is_set_apart(page: Page, pair: Pair) -> bool:
    """One space parts too many things, such as a family name from a given one, to show an unknown label."""
    if pair.layout is not Layout.SPACE or pair.pattern:
        return True
    return page.lexicon.is_likely(pair.label) or f"{pair.label}　　" in page.lines[pair.start].text


def _group(page: Page, pairs: Iterable[Pair]) -> Iterator[Block]:
    patterns: dict[object, list[Pair]] = defaultdict(list)
    for pair in pairs:
        patterns[pair.layout, pair.pattern].append(pair)
    for alike in patterns.values():
        whole = Block(alike)
        if whole.layout not in CLEAR and not is_vouched(page, whole):  # most bold words and spaces
            page.turn_down(alike, _UNVOUCHED)
            continue
        cuts = [place for place in range(1, len(alike)) if not _is_near(page, alike[place - 1], alike[place])]
        yield from (Block(alike[start:stop]) for start, stop in pairwise([0, *cuts, len(alike)]))


def _is_near(page: Page, last: Pair, pair: Pair) -> bool:
    if pair.layout is Layout.DEFINITION and last.element.getparent() is pair.element.getparent():
        return True
    if pair.start - last.stop > MAX_GAP:
        return False
    between = page.lines[last.stop : pair.start]
    if any(line.block.tag in HEADING_RANKS or page.style(line) in page.name_styles for line in between):
        return False
    return last.element is pair.element or page.region(last.element) == page.region(pair.element)


def _split_at_repeats(block: Block) -> Iterator[Block]:
    """A label that comes again is the next thing's. Its block began at the last gap, where its name would be."""
    pairs, start, gap = block.pairs, 0, 0
    places: dict[str, int] = {}
    for place, pair in enumerate(pairs if len(pairs) > 1 and block.layout is not Layout.RECORD else ()):
        if place and pair.start > pairs[place - 1].stop:
            gap = place
        earlier = places.get(label_key(pair.label), -1)
        if earlier >= start:
            cut = gap if gap > earlier else place
            yield Block(pairs[start:cut])
            start = cut
        places[label_key(pair.label)] = place
    yield Block(pairs[start:], block.named)


def sound_pairs(page: Page, block: Block) -> Block:
    sound = []
    for pair in block.pairs:
        if fault := _fault(page, pair):
            page.turn_down([pair], fault)
        else:
            sound.append(pair)
    return Block(sound, block.named)


def _fault(page: Page, pair: Pair) -> str | None:
    value, vague = pair.value, pair.layout not in CLEAR
    if not value.strip(" -－—―ー:：|〒¥￥") or len(value) > (MAX_STACKED_VALUE if vague else MAX_VALUE_LENGTH):
        return "the value is empty or too long"
    if value == pair.label or _TIMETABLE in value:
        return "the value is a button or a timetable"
    if page.name.found_in(pair.label) or _SECTION.fullmatch(pair.label):
        return "the label is a heading"
    is_prose = len(value) > MAX_LONE_VALUE and _SENTENCE.search(value)
    if is_prose and pair.layout is Layout.DECORATION and not page.lexicon.is_likely(pair.label):
        return "the value is prose"
    sense = meaning(pair.label)
    forms = (_VALUE_FORMS.get(sense), _VAGUE_VALUE_FORMS.get(sense) if vague else None)
    if any(form and not form.search(value) for form in forms):
        return "the value is not of the label's kind"
    if vague and _COUNTER_AT_REST.fullmatch(value.partition("\n")[0]):
        return "a script fills in the value"
    if vague and _is_menu_entry(page, value.partition("\n")[0]):
        return "the value is another label"
    return None


def _is_menu_entry(page: Page, text: str) -> bool:
    if text.startswith(("Main article", "See also")):
        return True
    if len(text) > MAX_LABEL or _DIGIT.search(text):
        return False
    key = squash(text)
    is_section = _SECTION.fullmatch(text) or cues("sections").fullmatch(fold(text))
    return bool(page.lexicon.knows_exactly(text) or key in listed("not_labels") or is_section)


def _vouched_part(page: Page, block: Block) -> Block | None:
    lexicon, pairs = page.lexicon, block.pairs
    if block.named:
        return block
    known = [pair for pair in pairs if lexicon.knows(pair.label)]
    sure = [pair for pair in known if lexicon.is_sure(pair.label)]
    if not lexicon.general:
        return block if known else None
    if block.layout in CLEAR or (sure and _is_grid(page, block)):
        likely = sum(lexicon.is_likely(pair.label) for pair in pairs)
        if _is_price_list(page, block):
            return Block(sure) if sure else None
        return block if known or (likely >= 2 and 2 * likely >= len(pairs)) else None
    if sure and len(known) >= 2 and 3 * len(known) >= len(pairs):
        return Block([pair for pair in pairs if _fits_vague_block(page, pair, known, len(pairs))])
    lone = [pair for pair in known if (pair in sure or opens_in_form(pair)) and pair.pattern not in _JOINING_MARKS]
    return Block(lone) if lone else None


def _is_grid(page: Page, block: Block) -> bool:
    """Three or more styled labels, no headings, with nothing between their values: a table in all but its tags."""
    first = page.lines[block.start]
    if len(block.pairs) < 3 or first.block.tag in HEADING_RANKS:
        return False
    is_styled = BULLET.match(first.text) or (block.layout is not Layout.SPACE and not page.style(first).is_plain)
    return bool(is_styled) and all(one.stop == other.start for one, other in pairwise(block.pairs))


def _fits_vague_block(page: Page, pair: Pair, known: list[Pair], size: int) -> bool:
    """Between known words anything goes; at the block's edges a label must look like an attribute."""
    if page.lexicon.is_sure(pair.label):
        return True
    if not _is_set_apart(page, pair):
        return False
    is_prose = _SENTENCE.search(pair.value) is not None
    if known[0].start < pair.start < known[-1].start:
        return len(known) > 2 or not is_prose
    if page.lexicon.is_likely(pair.label):
        return len(known) > 3 or not is_prose
    if len(known) > 2 and len(pair.value) <= MAX_EDGE_VALUE:
        return True
    return (len(known) > 2 or size == 3) and not is_prose and len(pair.value) <= MAX_LONE_VALUE


def _joins_neighbour(page: Page, pair: Pair, edges: set[int]) -> bool:
    """A label that is styled apart from the rest of its block."""
    if pair.start not in edges or not page.lexicon.general:
        return False
    if pair.layout is Layout.DECORATION:
        return len(pair.value) <= MAX_STACKED_VALUE and (page.lexicon.is_likely(pair.label) or pair.stop in edges)
    return page.lexicon.knows(pair.label) and (pair.stop in edges or not _SENTENCE.search(pair.value))


def _is_terse(block: Block) -> bool:
    """With no known word to vouch for them, values must look like facts rather than prose."""
    terse = sum(len(pair.value) <= MAX_LONE_VALUE and not _SENTENCE.search(pair.value) for pair in block.pairs)
    return terse > 1 and 2 * terse > len(block.pairs)


def _is_price_list(page: Page, block: Block) -> bool:
    priced = sum(bool(_PRICE.search(pair.value)) and not page.lexicon.is_sure(pair.label) for pair in block.pairs)
    return len(block.pairs) > 1 and priced >= PRICE_LIST_SHARE * len(block.pairs)


def _precedence(page: Page, block: Block) -> tuple[int, int]:
    """A label inside a value stays in the value, so outer blocks come first; but a heading over pairs is no label."""
    if block.layout in SOLID:
        return 0, block.start
    if block.layout is Layout.STACKED:
        sure = [pair for pair in block.pairs if page.lexicon.is_sure(pair.label)]
        is_address = any(pair.label.endswith(("所在地", "住所")) and opens_in_form(pair) for pair in sure)
        return (1 if len(sure) > 1 or is_address else 3), block.start
    return 2, block.start


def _without_overlaps(page: Page, blocks: list[Block]) -> Iterator[Block]:
    owners: dict[int, Pair] = {}
    for block in blocks:
        kept = []
        for pair in block.pairs:
            rivals = {owners[number] for number in pair.lines if number in owners}
            if all(_share_line(pair, rival) for rival in rivals):
                kept.append(pair)
                owners.update(dict.fromkeys(pair.lines, pair))
            else:
                page.turn_down([pair], "overlaps another pair")
        if kept:
            yield Block(kept, block.named)


def _share_line(pair: Pair, other: Pair) -> bool:
    return pair.start == other.start and pair.layout is other.layout and pair.label != other.label
