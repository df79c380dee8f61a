"""Reading the entity's blocks until an attribute repeats (the paper's section 3.5).

A second value for an attribute most likely belongs to another thing. The paper stops there for good. We pass over
that block and go on, since pages often give the same facts twice, in a summary and in full.
"""

from collections.abc import Iterator

from saguru.extractors.attributes.blocks import Claim, Tie
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.lexicon import meaning
from saguru.extractors.attributes.page import Page
from saguru.extractors.attributes.pairs import Block, Pair, agree

# A thing has one of each of these, under whichever paraphrase.
_SINGLE = frozenset(("name", "address", "phone", "fax", "born", "isbn", "capital"))


def stop_at_repeat(page: Page, claims: list[Claim]) -> Iterator[tuple[Pair, Tie]]:
    by_label: dict[str, Pair] = {}
    by_meaning: dict[str, list[Pair]] = {}
    seen: set[Pair] = set()
    last_rival: Block | None = None
    for block, tie in claims:
        pairs = [pair for pair in block.pairs if pair not in seen]
        seen.update(pairs)
        rivals = {pair: _rivals(pair, by_label, by_meaning) for pair in pairs}
        if not page.lexicon.general and any(label_key(pair.label) in by_label for pair in pairs):
            return
        clashes = {pair for pair in pairs if rivals[pair] and not any(agree(pair, one) for one in rivals[pair])}
        if clashes and (2 * len(clashes) >= len(pairs) or any(meaning(pair.label) == "name" for pair in clashes)):
            page.turn_down(pairs, "the block repeats an attribute with another value")
            last_rival = block if len(clashes) > 1 else None
            continue
        if last_rival and tie is Tie.HEADED and block.start == last_rival.stop:
            page.turn_down(pairs, "the block goes on from another thing's")
            last_rival = block
            continue
        for pair in pairs:
            if pair in clashes or label_key(pair.label) in by_label:
                page.turn_down([pair], "the attribute was already found")
                continue
            by_label[label_key(pair.label)] = pair
            by_meaning.setdefault(meaning(pair.label), []).append(pair)
            yield pair, tie


def _rivals(pair: Pair, by_label: dict[str, Pair], by_meaning: dict[str, list[Pair]]) -> list[Pair]:
    if same := by_label.get(label_key(pair.label)):
        return [same]
    return by_meaning.get(meaning(pair.label), [])[:5] if meaning(pair.label) in _SINGLE else []
