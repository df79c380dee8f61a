"""Scoring slots, then their lines, and taking the best lines whose entries do not clash."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from saguru.extractors.lists.candidates import Slot, read_slots
from saguru.extractors.lists.features import line_features, sample, slot_features
from saguru.extractors.lists.listing import Features, Listing
from saguru.extractors.lists.scorer import Scorer
from saguru.extractors.lists.wording import cuts_of
from saguru.extractors.page.lines import Box
from saguru.models.linear import Weights, probability
from saguru.models.network import Network

# Measured by cross-validation.
MIN_WORDING = -7.0  # the log-odds of a slot's lines, by text and by setting together, below which it is not described
MIN_SLOT = -4.0
RIVALS = 12  # slots whose lines are scored
MIN_SCORE = 0.32  # of a list's second best name
DOUBLED = 0.8  # With this share of its names twice, a page has its list once for wide screens and once for narrow.
MIN_SHARE = 0.45  # of that score, for the other names


@dataclass(slots=True, eq=False)
class NameLine:
    slot: Slot
    place: int  # among its slot's lines
    features: Features
    score: float = 0.0
    text: str = ""

    @property
    def line(self) -> int:
        return self.slot.lines[self.place]

    @property
    def card(self) -> Box:
        return self.slot.cards[self.place]

    @property
    def entry(self) -> range:
        return self.slot.entries[self.place]


def score(listing: Listing, scorer: Scorer) -> tuple[dict[Slot, Features], list[NameLine]]:
    slots = describe_slots(listing, read_slots(listing.page))
    names = describe_names(listing, slots, scorer.slots)
    score_names(names, scorer.lines)
    return slots, names


def describe_slots(listing: Listing, slots: Sequence[Slot]) -> dict[Slot, Features]:
    likely = (one for one in slots if fmean([sum(listing.margins(line)) for line in sample(one.lines)]) > MIN_WORDING)
    return {slot: slot_features(listing, slot) for slot in likely}


def describe_names(listing: Listing, described: dict[Slot, Features], network: Network) -> list[NameLine]:
    for slot, margin in zip(described, network.margins(list(described.values())), strict=True):
        slot.margin = margin
    best = sorted((slot for slot in described if slot.margin > MIN_SLOT), key=lambda slot: -slot.margin)[:RIVALS]
    return [NameLine(*found) for found in line_features(listing, best, described)] if best else []


def score_names(names: list[NameLine], network: Network) -> None:
    """A geometric mean of a line's own score, its better fellows' and its slot's: a list is taken or left whole."""
    chances = list(map(probability, network.margins([name.features for name in names])))
    by_slot = defaultdict(list)
    for name, chance in zip(names, chances, strict=True):
        by_slot[name.slot].append(chance)
    usual = {slot: fmean(sorted(own)[len(own) // 4 :]) for slot, own in by_slot.items()}
    for name, chance in zip(names, chances, strict=True):
        name.score = chance**0.4 * (usual[name.slot] * probability(name.slot.margin + 1)) ** 0.3


def decode(listing: Listing, names: Sequence[NameLine]) -> list[NameLine]:
    """Best first. An entry has one name, and only one slot may give a name twice. The result is in the page's order."""
    ranked = sorted(names, key=lambda name: -name.score)
    if len(ranked) < 2 or ranked[1].score < MIN_SCORE:
        return []
    taken: dict[int, NameLine] = {}
    givers: dict[str, Slot] = {}
    owners: dict[int, NameLine] = {}
    for name in (name for name in ranked if name.score >= MIN_SHARE * ranked[1].score):
        rival = owners.get(name.line)
        is_second = rival is not None and rival.slot is not name.slot
        if not is_second and givers.setdefault(listing.page.folded[name.line], name.slot) is name.slot:
            taken[name.line] = name
            owners |= dict.fromkeys(name.entry, name)
    taken = {line: taken[line] for line in _of_the_hypernym(listing, taken)}
    texts = Counter(listing.page.folded[line] for line in taken)
    lines = sorted(taken)
    if sum(count % 2 == 0 for count in texts.values()) > DOUBLED * len(texts):
        fullest_last = sorted(lines, key=lambda line: len(taken[line].entry))
        lines = sorted({listing.page.folded[line]: line for line in fullest_last}.values())
    return [taken[line] for line in lines] if len(texts) > 1 else []


def _of_the_hypernym(listing: Listing, names: dict[int, NameLine]) -> list[int]:
    """Where one heading announces the list that is asked for, another's list of another kind is no part of it."""
    headings = {line: "".join(listing.headings_over(name.entry, line)[:1]) for line, name in names.items()}
    topics = {text: listing.topic(text) for text, count in Counter(headings.values()).items() if count > 1}
    if not (listing.hypernym and any(word or own for word, own, _ in topics.values())):
        return list(names)
    others = {text for text, (word, _, other) in topics.items() if other and not word}
    return [line for line, text in headings.items() if text not in others]


def cut_names(listing: Listing, names: Sequence[NameLine], weights: Weights) -> None:
    """Give each its text. A way to cut counts for more if it suits the slot's other lines too."""
    options = [
        {text: (how, weights.weigh(features)) for text, (how, features) in cuts.items()}
        for cuts in cuts_of(listing.page, [name.line for name in names], listing.kind_name, listing.alts)
    ]
    gains: dict[tuple[Slot, str], list[float]] = defaultdict(list)
    for name, cuts in zip(names, options, strict=True):
        whole = next(iter(cuts.values()))[1]
        best: dict[str, float] = {}
        for how, margin in cuts.values():
            best[how] = max(best.get(how, -99), margin - whole)
        for how, gain in best.items():
            gains[name.slot, how].append(gain)
    usual = {key: sum(values) / (len(values) + 1) for key, values in gains.items()}
    for name, cuts in zip(names, options, strict=True):
        name.text = max(cuts, key=lambda text: cuts[text][1] + 2 * usual[name.slot, cuts[text][0]])
