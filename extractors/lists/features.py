"""What is known of a slot, and of a line in one, in the words that ``explain`` shows."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

from saguru.extractors.attributes.labels import AMBIGUOUS
from saguru.extractors.attributes.texts import FORMS
from saguru.extractors.lists.candidates import Slot
from saguru.extractors.lists.kinds import kinds
from saguru.extractors.lists.listing import HEADER, MAX_HEADING, NEAR, Features, Listing
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.text import squash
from saguru.models.wordlists import cues

SAMPLE = 8  # of a slot's lines
LOOKED_AT = 12  # lines of an entry
AROUND = 15  # lines before and after a list, where its controls are
_EMPHASIS = frozenset({"b", "strong", "em", "big", "font"})
_ID = re.compile(r"\d{3}|[?&]\w*id=|(?:-\w+){3}")


def sample(items: Sequence[int]) -> Sequence[int]:
    return items[:: -(-len(items) // SAMPLE)]


def slot_features(listing: Listing, slot: Slot) -> Features:
    page, count = listing.page, len(slot.lines)
    places = sample(range(count))
    numbers, entries = [slot.lines[place] for place in places], [slot.entries[place] for place in places]
    lines, cards = [page.lines[number] for number in numbers], [slot.cards[place] for place in places]
    texts = [page.folded[number] for number in numbers]
    size = len(places)

    def share(holds: Iterable[object]) -> float:
        return 3 * sum(map(bool, holds)) / size

    def in_entries(what: str) -> float:
        pairs = zip(entries, numbers, strict=True)
        return share(listing.count(what, e.start, e.stop) - listing.count(what, n, n + 1) for e, n in pairs)

    by_text, by_setting = zip(*map(listing.margins, numbers), strict=True)
    lengths = sorted(map(len, entries))
    shapes = [frozenset(page.styles[entry.start : entry.stop][:LOOKED_AT]) for entry in entries]
    first, last = slot.entries[0], slot.entries[-1]
    gaps = [b - a for a, b in pairwise(slot.lines)]
    total = max(listing.letters[-1], 1)
    covered = sum(listing.letters[entry.stop] - listing.letters[entry.start] for entry in slot.entries)
    over = listing.headings_over(first, slot.lines[0])
    above = " ".join(text for text in page.folded[max(first.start - NEAR, 1) : first.start] if len(text) < MAX_HEADING)
    near = " ".join(over[:1])
    has_word, has_own, has_other = listing.topic(near)
    topics = [listing.topic("".join(listing.headings_over(*pair)[:1])) for pair in zip(entries, numbers, strict=True)]
    suits, others = [word or own for word, own, _ in topics], [other for _, _, other in topics]
    rank = median(HEADING_RANKS.get(line.box.tag, 0) for line in lines)
    subject, kind = page.about.heading, listing.kind
    anchors = [anchor for anchor in map(listing.link_on, numbers) if anchor is not None]
    targets = [anchor.get("href", "") for anchor in anchors]
    counted, paged, buying = listing.controls
    top = min(subject.body if subject else 0, first.start)
    return {
        "there are many": min(count, 60) / 2,
        "there are only two": count == 2,
        "they read like names": fmean(by_text),
        "even the least of them reads like a name": min(by_text),
        "they are marked up like names": fmean(by_setting),
        "they are more like names than the lines near them": fmean(map(listing.lead, numbers, entries)),
        "their entries have headings above them": share(map(listing.is_under_heading, numbers, entries)),
        "they are all the lines in their style": 3 * min(count / len(page.lines_by_style[page.styles[numbers[0]]]), 1),
        "they are evenly spaced": 3 * median(gaps) / max(gaps),
        "they are picture captions too": share(squash(text) in listing.alts for text in texts),
        "they differ from each other": 3 * len({page.folded[number] for number in slot.lines}) / count,
        "they are elsewhere on the page too": share(listing.counts[text] > 1 for text in texts),
        "they are long": median(map(len, texts)) / 5,
        "they are links": share(line.link_share > 0.5 for line in lines),
        "they link to pages of their own": share({target.partition("#")[0] for target in targets}),
        "they link to numbered or long addresses": share(map(_ID.search, targets)),
        "they link into one folder": 3 * max(Counter(map(_folder, targets)).values(), default=0) / size,
        "other links lead where theirs do": share(listing.targets[target] > 1 for target in targets),
        "the markup lists them": share(squash(text) in listing.marked_names for text in texts),
        "they are headings": share(line.box.tag in HEADING_RANKS for line in lines),
        "they are minor headings": rank,
        "they are emphasised": share(line.runs[0][1].tag in _EMPHASIS for line in lines),
        "they are labels": share(listing.levels[number] >= AMBIGUOUS for number in numbers),
        "they are in a table": share(line.box.tag in ("td", "th") for line in lines),
        "they have one style": 3 / len({page.styles[number] for number in numbers}),
        "they share one box": lines[0].box is lines[-1].box,
        "they share only their neighbours": " before " in slot.key or " after " in slot.key,
        **{
            f"they hold {name}": share(listing.forms[number] >> bit & 1 for number in numbers)
            for bit, name in enumerate(FORMS)
        },
        **{
            f"they are in the {name}": share(page.regions[number] in regions for number in numbers)
            for name, regions in _REGIONS.items()
        },
        "they have the hypernym": share(listing.hypernym and listing.hypernym in text for text in texts),
        "they have words of such names": share(kind and kind.names.search(text) for text in texts),
        "they have words of other kinds of name": max(
            share(map(one.names.search, texts)) for one in kinds() if one is not kind
        ),
        "they have words of headings": share(_is_aside(text) or listing.topic(text)[1] for text in texts),
        "they open their entries": share(number == entry.start for number, entry in zip(numbers, entries, strict=True)),
        "they come late in their entries": median(
            number - entry.start for number, entry in zip(numbers, entries, strict=True)
        ),
        "they follow a picture": share(listing.count("a picture", number, number + 1) for number in numbers),
        "the entries are long": lengths[size // 2] - 1,
        "the shortest entry is long": lengths[0] - 1,
        "the entries differ in length": lengths[-1] / lengths[0] - 1,
        "the entries are built alike": 3 * fmean([len(a & b) / len(a | b) for a, b in pairwise(shapes)]),
        "the entries have many parts": median(map(len, shapes)),
        "the entries have wrappers": share(len(card) > len(line.box) for card, line in zip(cards, lines, strict=True)),
        "the wrappers are alike": 3 / len({card.signature for card in cards}),
        "the entries are siblings": 3 / len({card.parent for card in cards}),
        "the entries touch": 3 * sum(a.stop == b.start for a, b in pairwise(slot.entries)) / (count - 1),
        **{f"the entries have {name}": in_entries(name) for name in listing.sums},
        **{
            f"the entries have several {what}s": median(listing.count(f"a {what}", e.start, e.stop) for e in entries)
            for what in ("heading", "price", "phone number")
        },
        "the entries fill the page": 8 * covered / total,
        "much comes before them": 5 * listing.letters[first.start] / total,
        "much comes after them": 5 * (1 - listing.letters[last.stop] / total),
        **{
            f"between the page's heading and them: {name}": listing.count(name, top, first.start)
            for name in ("a label", "an address", "a price", "a time", "words of the kind")
        },
        "a count or a sort order is above": counted[first.start] > counted[max(first.start - AROUND, 0)],
        "a pager is below": paged[min(last.stop + AROUND, len(page.lines))] > paged[last.stop],
        "a buy button comes before them": buying[first.start] > buying[top],
        "the page's heading is just above": bool(subject and 0 <= first.start - subject.body < 6),
        "one of them is the page's subject": any(squash(text) == squash(page.about.subject) for text in texts),
        "the heading above has the hypernym": has_word,
        "the heading above suits the hypernym": has_own,
        "the heading above suits another kind of list": has_other,
        "the hypernym suits some of their headings only": any(suits) and not all(suits),
        "only some of them are under a heading of another kind": any(others) and not all(others),
        "a heading further up suits the hypernym": any(listing.topic(" ".join(over[1:]))[:2]),
        "a line just above suits the hypernym": any(listing.topic(above)[:2]),
        "the heading above announces a list": bool(cues("lists/listing").search(f"{near} {above}")),
        "the heading above is of news, related items or the like": _is_aside(f"{near} {above}"),
        **listing.of_page,
    }


def _is_aside(folded: str) -> bool:
    return bool(cues("lists/asides").search(folded))


def _folder(target: str) -> str:
    return target.partition("?")[0].rstrip("/").rpartition("/")[0]


_REGIONS = {
    "menus": ("navigation", "header"),
    "footer": ("footer",),
    "side column": ("side",),
    "comments or a form": ("comments", "form"),
}


def line_features(
    listing: Listing, slots: list[Slot], described: dict[Slot, Features]
) -> Iterator[tuple[Slot, int, Features]]:
    """For each line of these slots, best first: its best slot, its place there, and its features."""
    page, best = listing.page, slots[0]
    done: set[int] = set()
    top_styles = {page.styles[number] for number in best.lines}
    top_boxes = {page.lines[number].box.signature for number in best.lines}
    suits_best = any(listing.topic(" ".join(listing.headings_over(best.entries[0], best.lines[0])[:1]))[:2])
    votes = Counter(number for slot in slots if slot.margin > 0 for number in slot.lines)
    members = {slot: set(slot.lines) for slot in slots}
    for slot in slots:
        usual = described[slot]
        style = Counter(page.styles[number] for number in slot.lines).most_common(1)[0][0]
        for place, (number, entry) in enumerate(zip(slot.lines, slot.entries, strict=True)):
            if number in done:
                continue
            done.add(number)
            line, text = page.lines[number], page.folded[number]
            others = [other for other in slots if number not in members[other]]
            around = [other.margin for other in others if _holds(other, number, entry)]
            inside = [other.margin for other in others if _count_in(other, entry) > 1]
            by_text, by_setting = listing.margins(number)
            near = " ".join(listing.headings_over(entry, number)[:1])
            has_word, has_own, has_other = listing.topic(near)
            forms = {name for name in _TELLING if listing.count(name, entry.start, entry.stop)}
            distance = max(best.entries[0].start - entry.stop, entry.start - best.entries[-1].stop, 0)
            features: Features = {
                "its slot scores well": slot.margin,
                "the page's best slot scores well": best.margin,
                "a better slot is on the page": best.margin - slot.margin,
                "it is in the best slot": slot is best,
                "several good slots have it": votes[number],
                "it is in the style of the best slot": page.styles[number] in top_styles,
                "it is in a box like the best slot's": line.box.signature in top_boxes,
                "it is within a rival's entry": max(around, default=-8) - slot.margin,
                "it is within an entry of the best slot": number not in members[best] and _holds(best, number, entry),
                "it heads a rival's entries": max(inside, default=-8) - slot.margin,
                "the hypernym suits the best slot's heading and not its own": suits_best and not (has_word or has_own),
                "it is far from the best slot": distance / 5,
                "it is between the best slot's lines": best.lines[0] < number < best.lines[-1],
                "it reads like a name": by_text,
                "it reads more like a name than its fellows": by_text - usual["they read like names"],
                "it is more like a name than the lines near it": listing.lead(number, entry),
                "it is marked up like a name": by_setting,
                "it is marked up more like a name than its fellows": by_setting
                - usual["they are marked up like names"],
                "it is in its fellows' style": page.styles[number] == style,
                "it is the first": not place,
                "it is the last": place == len(slot.lines) - 1,
                "it is a label": listing.levels[number],
                "it is a column's header": listing.header_over(line.box) == HEADER,
                "it is elsewhere on the page too": listing.counts[text] - 1,
                "it is outside the main text": page.regions[number] != "main",
                "it is less of a link than its fellows": usual["they are links"] / 3 - (line.link_share > 0.5),
                "it has words of such names": bool(listing.kind and listing.kind.names.search(text)),
                "it has words of headings": _is_aside(text) or listing.topic(text)[1],
                "its entry is longer than its fellows'": 2
                * (len(entry) - 1 - usual["the entries are long"])
                / (len(entry) + usual["the entries are long"] + 1),
                "its entry lacks what its fellows' have": sum(
                    usual[f"the entries have {name}"] / 3 for name in _TELLING if name not in forms
                ),
                "the heading above it suits the hypernym": has_word or has_own,
                "the heading above it suits another kind of list": has_other,
                "the heading above it is of news, related items or the like": _is_aside(near),
            }
            yield slot, place, features | {name: usual[name] for name in _SHARED}


_TELLING = (
    "a phone number",
    "an address",
    "a price",
    "a date",
    "a time",
    "a picture",
    "a link",
    "a label",
    "words of the kind",
)
_SHARED = (
    "there are many",
    "the entries fill the page",
    "the entries are long",
    "they are headings",
    "they open their entries",
    "the entries are built alike",
    "the title suits the hypernym",
)


def _holds(slot: Slot, number: int, entry: range) -> bool:
    """Whether a line is in an entry of the slot that is not much larger than its own."""
    place = bisect_right(slot.entries, number, key=lambda one: one.start) - 1
    return place >= 0 and number in slot.entries[place] and len(slot.entries[place]) <= 2 * len(entry) + 4


def _count_in(slot: Slot, entry: range) -> int:
    return bisect_right(slot.lines, entry.stop - 1) - bisect_right(slot.lines, entry.start - 1)
