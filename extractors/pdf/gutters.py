"""Columns that no rule parts: the strips that stay blank down the rows of figures."""

from collections.abc import Iterator
from itertools import pairwise

from saguru.extractors.pdf.shapes import Phrase
from saguru.extractors.pdf.text import TextLine, is_figure, is_letter
from saguru.extractors.tables.labels import is_enumerator
from saguru.extractors.tables.periods import is_period

STRAY_SHARE = 0.1  # of the lines may run across a gutter
MIN_LABEL_SHARE = 0.15  # of the lines must have a label on both sides of a gutter between labels
LABEL_GAP_EMS = 0.9


def gutters(lines: list[TextLine]) -> Iterator[tuple[float, float]]:
    """From the parts of the rows of figures that lie between two rules."""
    parted = [line for line in lines if len(line) > 1]
    spans = _blank_spans([text for line in parted for text in line], int(STRAY_SHARE * len(parted)))
    for left, right in spans:
        x = (left + right) / 2
        pairs = [(a, b) for line in parted for a, b in pairwise(line) if a.right <= x <= b.left]
        if pairs and _parts_columns(pairs, lines, x):
            yield left, right


def _blank_spans(texts: list[Phrase], strays: int) -> Iterator[tuple[float, float]]:
    """In each valley where at most ``strays`` texts lie, the emptiest stretches."""
    events = sorted([(text.left, 1) for text in texts] + [(text.right, -1) for text in texts])
    valley: list[tuple[int, float, float]] = []
    depth = 0
    for (x, step), (following, _) in pairwise(events):
        depth += step
        if depth <= strays:
            valley.append((depth, x, following))
            continue
        if clear := [(left, right) for count, left, right in valley if not count]:
            yield from clear
        elif valley and valley[0][1] > events[0][0]:
            yield min(valley, key=lambda span: (span[0], span[1] - span[2]))[1:]
        valley = []
    yield from ((left, right) for count, left, right in valley if not count)


def _parts_columns(pairs: list[tuple[Phrase, Phrase]], lines: list[TextLine], x: float) -> bool:
    """Figures are columns of their own. Labels are often spaced out, as in 青　森 and 平成　２　年."""
    if 2 * sum(is_figure(a.text) and is_figure(b.text) for a, b in pairs) >= len(pairs):
        return True
    if 2 * sum(_is_one_label(a, b) for a, b in pairs) >= len(pairs):
        return False
    crossing = sum(any(text.left < x < text.right for text in line) for line in lines)
    if 2 * sum(is_figure(b.text) for _, b in pairs) > len(pairs):
        return crossing <= len(pairs)
    wide = sum(b.left - a.right > LABEL_GAP_EMS * a.size for a, b in pairs)
    return wide >= max(2, MIN_LABEL_SHARE * len(lines), 2 * crossing)


def _is_one_label(before: Phrase, after: Phrase) -> bool:
    if is_letter(before.text.split()[-1]) and is_letter(after.text.split()[0]):
        return after.text not in ("男", "女") and (after.text != "計" or is_letter(before.text))
    is_date = is_period(before.text + after.text) and not before.text.endswith(("年", "度", "月", "日"))
    is_item = is_enumerator(before.text) and (after.text.isalpha() or not is_figure(after.text))  # F may be no mark.
    return is_date or is_item or (is_figure(before.text) and is_letter(after.text))
