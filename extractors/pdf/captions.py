"""A header with no rules between its columns: which columns each caption covers, and which lines are one caption."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from saguru.extractors.pdf.boxes import Edges, slot, slots
from saguru.extractors.pdf.shapes import Phrase, Rule
from saguru.extractors.pdf.text import TextLine, is_spaced_out, joined, middle
from saguru.extractors.text import has_japanese

FLUSH_EMS = 0.3
WORD_SPACE_EMS = 0.42  # A wider gap is no space between words.
CENTRED_EMS = 1.0  # by which a caption may be off the middle of the columns that it covers
MAX_REACH = 12  # columns on either side of a centred caption


@dataclass(slots=True)
class Caption:
    columns: range
    top: float  # the middles of its first and last lines
    bottom: float
    texts: list[Phrase]


def parted(
    line: TextLine, header: list[Phrase], gutters: list[tuple[float, float]], underlines: list[Rule]
) -> TextLine:
    """Captions of narrow columns may be no more than a space apart, and so read as one that spans them."""
    middles = sorted((left + right) / 2 for left, right in gutters)

    def is_flush(text: Phrase) -> bool:
        return any(abs(text.right - left) < FLUSH_EMS * text.size for left, _ in gutters)

    pieces = []
    for phrase in line:
        below = [text for text in header if text.y > phrase.y + phrase.size / 2]
        next_y = min(
            (text.y for text in below if text.left < phrase.right and phrase.left < text.right), default=phrase.y
        )
        words = (
            ()
            if any(phrase.y < rule.at < next_y and rule.start < phrase.x < rule.end for rule in underlines)
            else phrase.words
        )
        spans_nothing = bool(underlines) or not (below or has_japanese(phrase.text))
        is_set_right = is_flush(phrase) or all(phrase.right > right for _, right in gutters)
        cuts = [
            place
            for place, (a, b) in enumerate(pairwise(words), 1)
            if bisect(middles, a.x) != bisect(middles, b.x) and not is_spaced_out(phrase.text)
            if spans_nothing or b.left - a.right > WORD_SPACE_EMS * a.size or (is_set_right and is_flush(a))
        ]
        pieces += [joined(words[a:b]) for a, b in pairwise([0, *cuts, len(words)])] if cuts else [phrase]
    return pieces


def stacked_captions(
    lines: list[TextLine], xs: list[float], columns: range, across: Edges, end: float
) -> list[Caption]:
    """``end`` is where the header ends."""
    captions: list[Caption] = []
    latest: dict[int, Caption] = {}
    for place, line in enumerate(lines, 1):
        rules = across.between(middle(line), middle(lines[place]) if lines[place:] else end + 1)
        spans = _spans(line, xs, columns)
        ruled = [(_underlined(text, span, spans, xs[: columns.stop + 1], rules), text) for span, text in spans]
        spans = _widened(spans, xs, lines[place:]) if ruled == spans else ruled
        for span, text in spans:
            above = latest.get(span.start)
            between = across.between(above.bottom, middle(line)) if above else []
            if above and above.columns == span and not any(rule.start < text.x < rule.end for rule in between):
                above.texts.append(text)
                above.bottom = middle(line)
            else:
                captions.append(above := Caption(span, middle(line), middle(line), [text]))
            latest.update(dict.fromkeys(span, above))
    return captions


def _spans(line: TextLine, xs: list[float], columns: range) -> list[tuple[range, Phrase]]:
    """The columns that each text stands over. Texts over one column are one."""
    found: list[tuple[range, Phrase]] = []
    is_tracked = 1 < len(line) < len(columns) - 1 and all(is_spaced_out(text.text) for text in line)
    for text in [joined(line)] if is_tracked and len({text.text for text in line}) == len(line) else line:
        margin = min(text.size, (text.right - text.left) / 3)
        span = slots(xs, text.left + margin, text.right - margin)
        start = min(max(span.start, columns[0]), columns[-1])
        span = range(start, max(min(span.stop, columns.stop), start + 1))
        if found and span.start < found[-1][0].stop:
            before, other = found.pop()
            if span.stop > before.stop:
                found.append((before, other))
                span = range(before.stop, span.stop)
            else:
                span, text = before, joined([other, text])
        found.append((span, text))
    return found


def _underlined(
    text: Phrase, span: range, line: list[tuple[range, Phrase]], xs: list[float], rules: list[Rule]
) -> range:
    """A caption has the columns of the short rule under it, unless another shares that."""
    for rule in rules:
        if [other for _, other in line if rule.start <= other.x <= rule.end] == [text]:
            quarters = enumerate(((a + 3 * b) / 4, (3 * a + b) / 4) for a, b in pairwise(xs))
            covered = [n for n, (last, first) in quarters if n and rule.start < last and first < rule.end]
            taken = {n for other, own in line if own is not text for n in other}
            if len(covered) > 1 and rule.start > xs[0] + text.size and taken.isdisjoint(covered):
                return range(covered[0], covered[-1] + 1)
    return span


def _widened(spans: list[tuple[range, Phrase]], xs: list[float], lower: list[TextLine]) -> list[tuple[range, Phrase]]:
    """Captions share out the columns whose own come round; else each has those that it is centred over."""
    inner = dict(sorted({slot(xs, text.x): text for line in lower for text in line}.items()))
    inner.pop(0, None)
    if groups := _rounds([span for span, _ in spans if span.stop > 1], inner):
        return [(span if span.stop == 1 else groups.pop(0), text) for span, text in spans]
    widened = []
    nearest = {slot(xs, text.x): text for line in reversed(lower) for text in line}
    captions = Counter(text.text for text in nearest.values())
    taken = {column for span, _ in spans for column in span}
    for span, text in spans:
        free = [column for column in inner if column in span or column not in taken]
        own = nearest.get(span.start)
        heads_repeats = own and captions[own.text] > 1 and sum(other.text == text.text for _, other in spans) == 1
        if span.start and (heads_repeats or not (own and len(span) == 1 and _lines_up(text, own))):
            span = _centred_over(text, span, {column: inner[column] for column in free}, is_alone=len(spans) == 1)
            taken.update(span)
        widened.append((span, text))
    return widened


def _rounds(spans: list[range], inner: dict[int, Phrase]) -> list[range]:
    for skipped in range(min(3, len(inner)) if len(spans) > 1 else 0):
        columns = list(inner)[skipped:]
        size, remainder = divmod(len(columns), len(spans))
        texts = [inner[column].text for column in columns]
        if size > 1 and not remainder and texts[size:] == texts[:-size]:
            groups = [range(columns[n], columns[n + size - 1] + 1) for n in range(0, len(columns), size)]
            if all(span[-1] in group for group, span in zip(groups, spans, strict=True)):
                return groups
    return []


def _lines_up(one: Phrase, other: Phrase) -> bool:
    offsets = (one.left - other.left, one.x - other.x, one.right - other.right)
    return min(map(abs, offsets)) < FLUSH_EMS * one.size


def _centred_over(text: Phrase, span: range, inner: dict[int, Phrase], *, is_alone: bool) -> range:
    """The narrowest run of columns that a caption is centred over, or the widest if no other could claim any."""
    runs = [
        range(first, last + 1)
        for first in range(max(span.start - MAX_REACH, 1), span.start + 1)
        for last in range(span[-1], span[-1] + MAX_REACH)
        if first < last
        and first in inner
        and last in inner
        and abs((inner[first].left + inner[last].right) / 2 - text.x) < CENTRED_EMS * text.size
        and all(column in inner for column in range(first, last))
    ]
    return (max if is_alone else min)(runs, key=len, default=span)
