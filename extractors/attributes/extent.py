"""Where a value ends when no cell holds it.

The paper lets a value run to the next label. The last label of a block has no next one, and remarks stand between
labels, so we also ask whether a line can be more of the same value: a street after a postal code, a time after a time.
"""

import re
from collections import Counter
from functools import partial
from itertools import takewhile

from saguru.extractors.attributes.labels import BULLET
from saguru.extractors.attributes.lexicon import meaning
from saguru.extractors.attributes.page import Page, box_of
from saguru.extractors.attributes.pairs import MAX_VALUE_LINES, Layout, Pair, value_of
from saguru.extractors.page.lines import Line

# Set on the corpus.
MAX_CONTINUATION = 6
MAX_TAIL = 2  # lines of no telling form between a value and the end of its element

_POLITE = re.compile("ます|ません|ました|で(?:す|した)|ください|下さい")  # prose, rather than the rest of a terse value
_ASIDE = re.compile(r"[(（※\[]")
_WHEN = re.compile(
    r"(?i)\d ?(?:[:：時/月日]|[ap]\.?m)|曜|[祝休]日|[年夏冬][末始季]|盆|定休|(?:mon|tue|wed|thu|fri|sat|sun)"
)
_WHERE = re.compile(r"〒|[都道府県市区町村郡].*\d|ビル|号室|\d ?(?:階|[FＦ]\b)|^\d+ [A-Z]|, ?[A-Z]{2},? \d{5}")
_HOW_MUCH = re.compile(r"[¥￥$£€] ?\d|\d ?円|無料")
_CONTACT = re.compile(r"(?i)\d[-－ー(（)） ]\d{3}|\w[@＠]\w")
_WAYS_TO_CONTACT = ("phone", "fax", "email", "website")
_NOTHING = re.compile("(?!)")
# A further line of these attributes must have the form.
_STRICT_FORMS = {
    **dict.fromkeys(("hours", "reception hours", "closed", "date", "time"), _WHEN),
    **dict.fromkeys(_WAYS_TO_CONTACT, _NOTHING),
}
_FORMS = {
    **_STRICT_FORMS,
    **dict.fromkeys(("address", "venue"), _WHERE),
    **dict.fromkeys(("price", "admission", "budget"), _HOW_MUCH),
    **dict.fromkeys(("contact", "reservations"), _CONTACT),
}


def continue_values(page: Page, pairs: list[Pair], labels: dict[int, str]) -> None:
    """Let values run on over the lines below them. ``labels`` has the lines that begin with one."""
    seen: set[str] = set()
    alike = Counter((pair.element, pair.pattern) for pair in pairs)
    for pair, following in zip(pairs, [*pairs[1:], None], strict=False):
        if pair.label in seen:
            seen.clear()
        seen.add(pair.label)
        if (following and following.start == pair.start) or _is_alone(page, pair):
            continue
        lines = _boxed_lines(page, pair) if alike[pair.element, pair.pattern] == 1 else []
        lines = lines or _indented_lines(page, pair) or _loose_lines(page, pair, labels, seen)
        if lines:
            pair.value = "\n".join(filter(None, [pair.value, value_of(lines)]))
            pair.stop += len(lines)
            pair.element = page.holder(pair.lines)


def _is_alone(page: Page, pair: Pair) -> bool:
    """A cheap test that spares most pairs the rest."""
    return page.spans[pair.element].stop == pair.stop and pair.element.tag != "p"


def _boxed_lines(page: Page, pair: Pair) -> list[Line]:
    """The rest of a row that a styled label opens, as if it were a table's."""
    span = page.spans[pair.element]
    is_row = pair.layout is Layout.EMPHASIS and span.start == pair.start and len(span) <= MAX_VALUE_LINES
    return page.lines[pair.stop : span.stop] if is_row and page.has_twin(pair.element) else []


def _indented_lines(page: Page, pair: Pair) -> list[Line]:
    """Those that ideographic spaces set under the value."""
    if pair.layout is not Layout.SPACE:
        return []
    below = page.lines[pair.stop : min(page.spans[pair.element].stop, pair.stop + MAX_VALUE_LINES)]
    return list(takewhile(lambda line: _indent(line) > _indent(page.lines[pair.start]) + 1, below))


def _loose_lines(page: Page, pair: Pair, labels: dict[int, str], seen: set[str]) -> list[Line]:
    """All that the next label or the element's end closes; otherwise as many as have the value's form."""
    lines = _open_lines(page, pair, labels)
    if lines and meaning(pair.label) not in _STRICT_FORMS:
        span, stop = page.spans[pair.element], pair.stop + len(lines)
        if stop == span.stop and (len(lines) <= MAX_TAIL or span.start == pair.start):
            return lines
        if stop in labels and labels[stop] not in seen:
            is_terse = not any("。" in line.text for line in lines)
            if stop in span or (is_terse and _is_next_paragraph(page, pair, page.lines[stop])):
                return lines
    return list(takewhile(partial(_has_form, pair), lines))


def _indent(line: Line) -> int:
    text = line.runs[0][0]
    return text.count("　", 0, len(text) - len(text.lstrip()))


def _open_lines(page: Page, pair: Pair, labels: dict[int, str]) -> list[Line]:
    """The lines below a pair, as far as one that begins something else."""
    lines: list[Line] = []
    sense = meaning(pair.label)
    for line in page.lines[pair.stop : pair.stop + MAX_CONTINUATION + 1]:
        may_leave = not lines or lines[-1].block is not pair.element
        if line.block is not pair.element and not (may_leave and _is_next_paragraph(page, pair, line)):
            break
        if line.number in labels and not (sense == "contact" and meaning(labels[line.number]) in _WAYS_TO_CONTACT):
            break
        if BULLET.match(line.text) or (line.text.startswith("〒") and sense == "representative"):
            break
        is_remark = _POLITE.search(line.text) and not _POLITE.search(pair.value) and not _ASIDE.match(line.text)
        if is_remark or page.begins_afresh(line):
            break
        lines.append(line)
    return lines


def _is_next_paragraph(page: Page, pair: Pair, line: Line) -> bool:
    """Many editors make a paragraph of each line."""
    is_sibling = line.block.tag == "p" and line.block.getparent() is pair.element.getparent()
    return is_sibling and box_of(line) == box_of(page.lines[pair.start])


def opens_in_form(pair: Pair) -> bool:
    """Whether a value's first line is what its label promises: a sum under 料金, a number under お問い合わせ."""
    return _is_in_form(pair, pair.value.partition("\n")[0])


def _is_in_form(pair: Pair, text: str) -> bool:
    return bool(_FORMS.get(meaning(pair.label), _NOTHING).search(text)) and "。" not in text


def _has_form(pair: Pair, line: Line) -> bool:
    if line.block is pair.element and line.number == pair.stop and _ASIDE.match(line.text):
        return True
    return _is_in_form(pair, line.text)
