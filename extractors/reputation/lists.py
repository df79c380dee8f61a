"""Features of a repeated structure, from which a model tells a list of reviews from products, news or questions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from saguru.extractors.reputation.cues import LABEL_WIDTH, has_cue, is_byline, is_marked_as_rating, markup, width
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.repeats import Item, repeated_structures
from saguru.extractors.values.money import has_amount
from saguru.extractors.values.ratings import rating_in_text, rating_of
from saguru.extractors.values.sentences import has_sentence

SAMPLE = 4  # items, from which a list is judged
SAMPLE_LINES = 40  # of each
HEADING_WIDTH = 44  # without the name; a longer heading is an article's
LABEL_REACH = 4  # lines before a list, where a label counts as its heading

RATED, DATED, SIGNED = DETAILED = "the items are rated", "the items are dated", "the items are signed"
PARAGRAPHS = "the items are bare paragraphs"
RELATED = "markup calls it related, or questions"
HEADED, ELSEWHERE = "its heading speaks of reviews", "its heading speaks of other things"


class ScannedList(NamedTuple):
    items: Sequence[Item]
    features: dict[str, float]


def listings(inquiry: Inquiry) -> Iterator[ScannedList]:
    """The page's repeated structures, but for those that nothing at all hints to be reviews."""
    described: dict[Item, dict[str, float]] = {}
    settled: set[int] = set()
    for items in sorted(repeated_structures(inquiry), key=len, reverse=True):
        if 2 * sum(item.lines.start in settled for item in items) > len(items):
            continue  # A longer list with every kind of detail has these lines, and would be preferred.
        sample = items[:: max(1, len(items) // SAMPLE)][:SAMPLE]
        start, heading = items[0].lines.start, _heading(inquiry, items[0].lines.start)
        longest = max(inquiry.lines[sample[-1].lines.start : sample[-1].lines.stop], key=lambda line: len(line.text))
        inside = inquiry.inside(max(longest.runs, key=lambda run: len(run[0]))[1])
        is_headed, is_voiced = has_cue("review_headings", heading), has_cue("voices_headings", heading)
        is_bare = all([element.tag for element in item.elements] == ["p"] for item in sample)
        if not (is_voiced or "review" in inside or (not is_bare and (is_headed or _has_detail(inquiry, sample)))):
            continue
        described |= {item: _item_features(inquiry, item) for item in sample if item not in described}
        styles = [set(inquiry.page.styles[item.lines.start : item.lines.stop]) for item in sample]
        alike = [len(one & other) / len(one | other) for one, other in pairwise(styles)]
        features = {
            name: sum([described[item][name] for item in sample]) / len(sample) for name in described[sample[0]]
        }
        features |= {
            "the list is long": min(len(items), 10),
            "there is only one item": len(items) == 1,
            "the items are laid out alike": fmean(alike or [1]),
            "the items lie far apart": (items[-1].lines.stop - start) / sum(len(item.lines) for item in items) - 1,
            PARAGRAPHS: is_bare,
            "markup calls it a review": "review" in inside,
            RELATED: "related" in inside,
            "markup calls it comments": "comment" in inside,
            "markup calls it a reply": "reply" in inside,
            "it is in the page's margin": "chrome" in inside or inquiry.page.regions[start] not in ("main", "comments"),
            HEADED: is_headed,
            "its heading speaks of customers' voices": is_voiced,
            ELSEWHERE: has_cue("other_headings", heading),
        }
        if len(items) >= SAMPLE and all(features[name] > 0.5 for name in DETAILED):
            settled.update(number for item in items for number in item.lines)
        yield ScannedList(items, features)


def _has_detail(inquiry: Inquiry, sample: Sequence[Item]) -> bool:
    """A cheap look at two items, which turns away most of a page's lists."""

    def has_one(item: Item) -> bool:
        if len(item.lines) > SAMPLE_LINES:
            return False
        labels = (text for text in inquiry.folded[item.lines.start : item.lines.stop] if width(text) <= LABEL_WIDTH)
        if any(is_byline(text) or is_date_line(text) or rating_in_text(text) for text in labels):
            return True
        owners = {element for number in item.lines for _, element in inquiry.lines[number].runs}
        return any(not markup(element).isdisjoint(("rating", "author")) for element in owners)

    return has_one(sample[0]) and has_one(sample[-1])


def _item_features(inquiry: Inquiry, item: Item) -> dict[str, float]:
    numbers = item.lines[:SAMPLE_LINES]
    lines = inquiry.lines[numbers.start : numbers.stop]
    labels = [text for text in inquiry.folded[numbers.start : numbers.stop] if width(text) <= LABEL_WIDTH]
    longest = max(
        lines, key=lambda line: len(line.text) * (1.1 - line.link_share) / (1 + inquiry.is_heading(line.number))
    )
    text = inquiry.folded[longest.number]
    named = frozenset[str]().union(*(markup(one) for root in item.elements for one in root.iter()))
    dates = sum(map(is_date_line, labels))
    return {
        RATED: "rating" in named or rating_of(item.elements, labels, is_marked_as_rating) is not None,
        DATED: "date" in named or dates > 0,
        SIGNED: "author" in named or any(map(is_byline, labels)),
        "a line names the writer": any(map(is_byline, labels)) or is_byline(text[-12:]),
        "an item has many dates": max(0, dates - 1),
        "the items have prices": any(map(has_amount, labels)),
        "the items are long": len(item.lines),
        "the items are headed": any(map(inquiry.is_heading, numbers)),
        "an item holds the page's title": any(
            line.text in inquiry.document.title for line in lines if line.box.tag == "h1"
        ),
        "the items open with a link": lines[0].link_share > 0.5,
        "the items have something to fill in": not inquiry.page.fields.isdisjoint(numbers),
        "the items ask questions": inquiry.folded[numbers.start].endswith(("?", "か。")),
        "markup calls each item a review": any("review" in markup(root) for root in item.elements),
        "the items are quotations": "quotation" in named or text.startswith(("「", '"', "“")),
        "the text is long": width(text) / LABEL_WIDTH,
        "the text is a link or a heading": longest.link_share > 0.5 or inquiry.is_heading(longest.number),
        "the text has a sentence": has_sentence(text),
        "the text is worded as a review": inquiry.voice(text),
        "the text tells of experience": has_cue("experience", text[:300]),
        "the text sells": has_cue("selling", text[:300]),
    }


def _heading(inquiry: Inquiry, start: int) -> str:
    """The folded heading over a line, and the labels just before it, without the name."""
    over = inquiry.page.heading_over[start]
    labels = range(max(start - LABEL_REACH, over.body if over else 1), start)
    numbers = [n for n in labels if not inquiry.is_prose[n] and inquiry.lines[n].link_share < 0.5]
    headings = [n for n in range(max(0, start - LABEL_REACH), start) if inquiry.is_heading(n)]
    texts = (inquiry.folded[n] for n in ([over.start] if over else []) + headings + numbers)
    bare = ("".join(inquiry.name.around(text) or [text]) if width(text) > HEADING_WIDTH else text for text in texts)
    return "\n".join(text for text in bare if width(text) <= HEADING_WIDTH)
