"""Describing each line of a section, so that a learned model can tell the opinion from the text around it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation import roles
from saguru.extractors.reputation.cues import has_cue, is_byline
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.page import LABEL_WIDTH, PROSE_WIDTH, Page, width
from saguru.extractors.reputation.patterns import TEXT, Node
from saguru.extractors.reputation.ratings import rating_in_text
from saguru.extractors.reputation.sections import (
    HEADING_CUES,
    MAX_SECTION_LINES,
    NEARBY,
    Section,
    is_in_passing,
    is_taken_up,
    lines_by_section,
    sections,
)
from saguru.extractors.reputation.wrapper import Output
from saguru.extractors.text import has_japanese
from saguru.extractors.values.datelines import looks_dated
from saguru.extractors.values.sentences import has_sentence

FARTHEST_DRIFT = 5  # a long review may not repeat the name for pages
MAX_TERSE_LINES = 3

_HIRAGANA = re.compile("[ぁ-ゖ]")
_QUOTED_NAME = re.compile("[「『][^」』]{2,25}[」』]")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class DescribedSection:
    section: Section
    lines: list[int]
    features: list[dict[str, float]]  # of each line


def described_sections(page: Page, output: Output | None, taken: set[int]) -> list[DescribedSection]:
    """``output`` is the node that the wrapper chose, which is a section too where no other reaches."""
    chosen = node_lines(page, output.match.node) if output else range(0)
    found = sections(page)
    is_round_up = any(section.kind == "heading" for section in found)
    if chosen and not is_round_up and (earlier := page.mention_before(chosen.start + 1)) is not None:
        found.append(Section("pattern", earlier, chosen[:MAX_SECTION_LINES]))
    return [
        DescribedSection(section, lines, list(_describe(page, section, lines, chosen)))
        for section, numbers in lines_by_section(page, found, taken)
        if (lines := [number for number in numbers if _may_be_opinion(page, number)])
    ]


def node_lines(page: Page, node: Node) -> range:
    spans = page.document.spans
    if node.tag != TEXT and (span := page.span(node.element)):
        return span
    block = next(element for element in (node.element, *node.element.iterancestors()) if element in spans)
    inside = {node.element} if node.tag == TEXT else set(node.element.iter())
    numbers = [
        number
        for number in spans[block]
        if any(owner in inside and (node.tag != TEXT or text == node.text) for text, owner in page.lines[number].runs)
    ]
    return range(numbers[0], numbers[-1] + 1) if numbers else range(0)


def _may_be_opinion(page: Page, number: int) -> bool:
    line = page.lines[number]
    if width(line.text) <= LABEL_WIDTH and not has_sentence(line.text) and _is_detail(page.folded[number]):
        return False
    if line.block.tag in ("td", "th") and _is_terse_cell(page, line.block):
        return False
    return page.rank(number) is None and line.link_share < 0.9 and any(map(str.isalpha, line.text))


def _is_terse_cell(page: Page, cell: Element) -> bool:
    """Where a page is laid out with tables, its buttons and facts are cells just like its paragraphs."""
    span = page.span(cell)
    if len(span) > MAX_TERSE_LINES:
        return False
    texts = page.folded[span.start : span.stop]
    return not any(width(text) >= PROSE_WIDTH or "。" in text or has_cue("experience", text) for text in texts)


def _is_detail(folded: str) -> bool:
    return is_byline(folded) or has_cue("box_labels", folded) or bool(is_date_line(folded) or rating_in_text(folded))


def _describe(page: Page, section: Section, lines: Sequence[int], chosen: range) -> Iterator[dict[str, float]]:
    is_sure = section.kind in ("article", "lead", "heading")
    home = _home(page, lines)
    mentions = set(page.mentions_in(section.lines))
    opening = next((number for number in lines[: len(lines) // 2] if number in mentions and page.is_prose[number]), 0)
    is_all_chosen = lines[0] in chosen and lines[-1] in chosen  # which tells no line from another
    drift = _Drift(page, section.anchor, is_sure)
    for place, number in enumerate(lines):
        flags = [
            f"in {'article' if section.kind == 'lead' else section.kind}",
            *_text_flags(page, number),
            *_layout_flags(page, number, home),
        ]
        if number in mentions:
            flags += mention_flags(page, number) if not is_sure else ["names the keyword"]
        if number in chosen and not is_all_chosen:
            flags.append("chosen by the patterns")
        if place == len(lines) - 1 and place > 2:
            flags.append("last line")
        if is_sure and number < opening:
            flags.append("before the first mention")
        if (heading := page.heading_before(number) or 0) > section.anchor:
            flags += [f"under {cues}" for cues in HEADING_CUES if has_cue(cues, page.folded[heading][:LABEL_WIDTH])]
        features = dict.fromkeys(flags, 1.0)
        features |= {f"{'sure' if is_sure else 'unsure'}: {name}": v for name, v in drift.to(number, mentions).items()}
        features["length"] = math.log(min(width(page.lines[number].text), 300) / 60)
        yield features


class _Drift:
    """How far the text has moved on since it last named the keyword."""

    def __init__(self, page: Page, anchor: int, is_sure: bool) -> None:
        self.page = page
        self.is_sure = is_sure  # then each subheading is about the keyword too
        self.mention = self.position = anchor
        self.passed: Counter[str] = Counter()
        self.in_passing = page.is_prose[anchor] and is_in_passing(page, anchor)

    def to(self, number: int, mentions: set[int]) -> dict[str, float]:
        page = self.page
        for passed in range(self.position + 1, number + 1):
            if passed in mentions:
                self.mention, self.in_passing = passed, is_in_passing(page, passed)
                self.passed.clear()
            elif self.is_sure and page.rank(passed) is not None:
                self.passed.clear()
            else:
                self.passed.update(self._breaks(passed))
        self.position = max(self.position, number)
        features = {name: math.log1p(min(count, FARTHEST_DRIFT)) for name, count in self.passed.items()}
        if number < self.mention:
            features["before the mention"] = 1.0
        elif number > self.mention and self.in_passing:
            features["after a mention in passing"] = 1.0
        return features

    def _breaks(self, number: int) -> Iterator[str]:
        page = self.page
        if page.lines[number].block is not page.lines[number - 1].block and page.is_prose[number]:
            yield "paragraphs since the name"
        if has_cue("turns", page.folded[number][: 3 * NEARBY]):
            yield "turns since the name"
        if page.rank(number) is not None:
            yield "headings since the name"
        elif page.is_label(number):
            yield "labels since the name"
        elif _QUOTED_NAME.search(page.lines[number].text[: 3 * NEARBY]):
            yield "other names since the name"


def mention_flags(page: Page, number: int) -> list[str]:
    before, after = page.name.around(page.lines[number].text) or ("", "")
    tests = {
        "names the keyword": True,
        "named as the subject": is_taken_up(page, number) or after.startswith(("は", "さん", "」", "』", "。")),
        "named in passing": is_in_passing(page, number),
        "named early in the line": width(before) <= 2 * NEARBY,
        "named late in the line": "。" in before or ". " in before,
    }
    return [name for name, holds in tests.items() if holds]


def _text_flags(page: Page, number: int) -> list[str]:
    text, folded = page.lines[number].text, page.folded[number]
    is_short = width(text) <= LABEL_WIDTH
    tests = {
        "prose": page.is_prose[number],
        "sentence": has_sentence(text),
        "label": page.is_label(number) and page.lines[number].block.tag != "li",
        "marked as a heading": is_short and page.is_marked(number),
        "tells experience": has_cue("experience", folded),
        "greeting or sign-off": width(text) <= 2 * LABEL_WIDTH and has_cue("sign_offs", folded),
        "shop box": has_cue("box_labels", folded[:NEARBY]),
        "date line": is_short and looks_dated(folded),
        "mostly figures": 5 * len(_DIGIT.findall(folded)) > len(folded),
        "no grammar": page.document.is_japanese and 8 * len(_HIRAGANA.findall(text)) < len(text),
        "not in the page's language": page.document.is_japanese and not has_japanese(text),
        "partly a link": page.lines[number].link_share > 0.3,
    }
    return [name for name, holds in tests.items() if holds]


def _layout_flags(page: Page, number: int, home: tuple[Element | None, str]) -> list[str]:
    block = page.lines[number].block
    region = page.region(block)
    parent = block.getparent()
    around = page.roles(block) | (0 if parent is None else page.roles(parent))
    is_home = home[0] in (block, parent) or signature(block) == home[1]
    tests = {
        "list item": block.tag == "li",
        "table cell": block.tag in ("td", "th", "dt", "dd") and not is_home,
        "quotation": region & roles.QUOTE,
        "caption": region & roles.CAPTION,
        "comment": region & roles.COMMENT,
        "marked as a detail": around & roles.DETAIL and not is_home,
        "in the main text": is_home,
        "outside the main text": home[0] is not None and number not in page.span(home[0]) and not is_home,
    }
    return [name for name, holds in tests.items() if holds]


def _home(page: Page, lines: Sequence[int]) -> tuple[Element | None, str]:
    """The element whose own paragraphs hold most of the prose, and the kind of those paragraphs."""
    sizes: Counter[tuple[Element | None, str]] = Counter()
    for number in lines:
        line = page.lines[number]
        if page.is_prose[number] and not page.region(line.block) & roles.COMMENT:
            sizes[line.block.getparent(), signature(line.block)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=(None, ""))
