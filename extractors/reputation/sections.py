"""Which running text may be about the keyword: the article under its title, the section under its heading, and the
paragraphs that follow a mention.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from saguru.extractors.page.templates import signature
from saguru.extractors.reputation.cues import has_cue
from saguru.extractors.reputation.page import LABEL_WIDTH, Page, width
from saguru.extractors.values.sentences import split_sentences

ARTICLE_SHARE = 0.6  # of the prose after the title, that the article's element holds
MENTION_REACH = 10  # lines
LEAD_LINES = 4
LABEL_REACH = 40
MAX_SECTION_LINES = 1000
MAX_MENTIONS = 100
NEARBY = 14  # characters after a name

_ONE_OF_SEVERAL = re.compile(r"[』」]?(?:と(?![いはのか言比])|[-、・&/](?! )|など|ほか| ?vs\b)|.*\d選")
_AFTER_ANOTHER = re.compile(r"(?:[^\sぁ-ゖ]と|\S[-・&/]|\bvs\.? ?|\d選.*)[『「]?$")

_OTHER_NAME = re.compile(r"[a-z][a-z\d]{2,}(?=[^ -~]|$)|(?<=[「『])[^」』]{2,40}")
_LOAN_WORD = re.compile("[ァ-ー]{4,}")

HEADING_CUES = ("verdict_headings", "background_headings")

Kind = Literal["article", "lead", "shared article", "heading", "label", "mention", "pattern"]


@dataclass(frozen=True, slots=True)
class Section:
    kind: Kind
    anchor: int  # the line that names the keyword
    lines: range


def sections(page: Page) -> list[Section]:
    """The surest first. A line belongs to the first section that holds it."""
    mentions = [n for n in page.mentions if page.is_read(n)][:MAX_MENTIONS]
    title = _title(page, mentions)
    mentions = [n for n in mentions if n != title]
    article = _article(page, title, mentions)
    if article and article.kind in ("article", "lead"):
        return [article]
    headed = [section for n in mentions if (section := _under_heading(page, n))]
    if any(section.kind == "heading" and page.prose_in(section.lines) for section in headed):
        return headed  # a round-up, in which the keyword owns only its section
    anchors = {section.anchor for section in headed}
    mentioned = [_after_mention(page, n) for n in mentions if n not in anchors and page.is_prose[n]]
    headed = [section for section in headed if not any(_is_caption(page, section, other) for other in mentioned)]
    if article is None or headed:
        return [*headed, *mentioned]
    # Its title names several things, and the keyword's part starts where the text first names it.
    first = mentioned[0] if mentioned and mentioned[0].anchor in article.lines else None
    return [Section(article.kind, first.anchor, range(first.lines.start, article.lines.stop)) if first else article]


def _is_caption(page: Page, label: Section, mention: Section) -> bool:
    """Whether a label closes the paragraph that introduced the name, and does not open the next."""
    before, _ = page.name.around(page.lines[mention.anchor].text) or ("", "")
    return 0 < label.anchor - mention.anchor <= LEAD_LINES and len(before) <= 2 * NEARBY


def _title(page: Page, mentions: list[int]) -> int | None:
    """The page's title, or a heading that acts as one: the headings after it are its parts, such as "Verdict"."""
    if page.title_line in mentions:
        return page.title_line
    first = next((n for n in mentions if page.rank(n)), None)
    if first is not None and page.prose_in(range(page.title_line or 0, first)) < LABEL_WIDTH:
        following = page.folded[page.section(first).stop :][:1]
        if any(width(text) <= 2 * NEARBY and has_cue(cues, text) for text in following for cues in HEADING_CUES):
            return first
    return page.title_line


def _article(page: Page, title: int | None, mentions: list[int]) -> Section | None:
    named = [n for n in page.mentions if n == title or page.lines[n].block.tag == "title"]
    if title is None and named:
        title = next((n for n in mentions if page.rank(n) or page.is_label(n)), 0)
    start = (title or 0) + 1
    if named:
        before, after = page.name.around(page.lines[named[-1]].text) or ("", "")
        is_shared = _ONE_OF_SEVERAL.match(after[:LABEL_WIDTH]) or _AFTER_ANOTHER.search(before[-LABEL_WIDTH:])
        return Section("shared article" if is_shared else "article", start - 1, _article_lines(page, start))
    # The title may only say "my new monitor", and leave the name to the first lines.
    if title is None or has_cue("round_ups", page.folded[title]):
        return None
    lines = _article_lines(page, start)
    lead = islice((n for n in lines if page.is_prose[n] and page.is_read(n)), LEAD_LINES)
    first = next((n for n in lead if n in mentions and _fits_title(page, title, n)), None)
    return None if first is None else Section("lead", first, lines)


def _fits_title(page: Page, title: int, number: int) -> bool:
    """Whether the sentence that names the keyword is about what the title speaks of."""
    sentence = next((one for one in split_sentences(page.folded[number]) if page.name.found_in(one)), "")
    if any(name not in sentence for name in _OTHER_NAME.findall(page.folded[title])):
        return False
    echoes = any(word in sentence for word in _LOAN_WORD.findall(page.folded[title]))
    is_echoed = echoes and has_cue("acquired", page.folded[title]) and not is_in_passing(page, number)
    return is_echoed or is_taken_up(page, number, "acquired")


def is_taken_up(page: Page, number: int, cues: str = "taken_up") -> bool:
    """Whether one of the cues closely follows the name."""
    _, after = page.name.around(page.lines[number].text) or ("", "")
    return has_cue(cues, after[:NEARBY].partition("。")[0]) and not is_in_passing(page, number)


def is_in_passing(page: Page, number: int) -> bool:
    before, after = page.name.around(page.lines[number].text) or ("", "")
    is_listed = has_cue("in_passing", after[:NEARBY]) and not after.startswith(("という", "といえ", "と言"))
    return is_listed or before.endswith(("や", "とか", "(", "/"))


def _article_lines(page: Page, start: int) -> range:
    """From the title to the end of the smallest element around it that holds most of the prose after it."""
    stop = next((n for n in range(start, len(page.lines)) if _ends_article(page, n, start)), len(page.lines))
    stop = min(stop, start + MAX_SECTION_LINES)
    prose = [n for n in range(start, stop) if page.is_prose[n] and page.is_read(n)]
    total = sum(len(page.lines[n].text) for n in prose)
    for element in page.lines[start - 1].block.iterancestors():
        span = page.document.spans.get(element, range(0))
        held = sum(len(page.lines[n].text) for n in prose if n < span.stop)
        if held and (held >= ARTICLE_SHARE * total or element.tag == "article"):
            return range(start, min(stop, span.stop))
    return range(start, stop)


def _ends_article(page: Page, number: int, start: int) -> bool:
    """A heading such as "Related posts", unless it is in a box of its own, which may stand in mid-article."""
    return (
        page.rank(number) is not None
        and width(page.lines[number].text) <= LABEL_WIDTH
        and has_cue("other_headings", page.folded[number])
        and page.prose_in(range(start, number)) > 0
        and page.is_read(number)
    )


def _under_heading(page: Page, number: int) -> Section | None:
    rank = page.rank(number)
    if rank is None and not page.is_label(number):
        return None
    if rank:
        stop = min(page.section(number).stop, number + MAX_SECTION_LINES)
    else:
        stop = min(len(page.lines), number + LABEL_REACH)
        stop = next((n for n in range(number + 1, stop) if _is_next_label(page, number, n)), stop)
    first = next((n for n in range(number + 1, stop) if page.is_prose[n] and page.is_read(n)), None)
    if first is None:
        return Section("heading", number, range(number + 1, stop)) if rank else None
    if rank is None and page.lines[number].link_share > 0.5 and page.lines[number].block.tag == "li":
        return None  # an entry of a menu or a table of contents
    return Section(
        "heading" if rank else "label", number, range(number + 1, min(stop, _end_around(page, number, first)))
    )


def _is_next_label(page: Page, heading: int, number: int) -> bool:
    other = page.rank(number)
    if other is not None:
        return page.prose_in(range(heading + 1, number)) > 0 or other <= 3
    if not page.is_label(number) or _look(page, number) != _look(page, heading):
        return False
    return (
        page.is_marked(heading) or page.lines[heading].block.tag != "p" or page.prose_in(range(heading + 1, number)) > 0
    )


def _look(page: Page, number: int) -> tuple[str, bool, bool]:
    line = page.lines[number]
    return signature(line.block), page.is_marked(number), line.link_share > 0.5


def _end_around(page: Page, first: int, last: int) -> int:
    """Where the smallest element around two lines ends."""
    block = page.lines[first].block
    spans = (page.document.spans.get(element, range(0)) for element in (block, *block.iterancestors()))
    return next((span.stop for span in spans if last in span), len(page.lines))


def _after_mention(page: Page, number: int) -> Section:
    """From the start of its paragraph to the next heading."""
    block = page.lines[number].block
    own = page.span(block)
    parent = block.getparent()
    end = own.stop if parent is None or len(own) > MENTION_REACH else max(own.stop, page.span(parent).stop)
    stop = min(end, number + MENTION_REACH)
    stop = next(iter(page.headings_in(range(number + 1, stop))), stop)
    return Section("mention", number, range(max(own.start, number - 2), stop))


def lines_by_section(page: Page, found: list[Section], taken: set[int]) -> Iterator[tuple[Section, list[int]]]:
    """Share out the lines that are not ``taken``. Mentions that run into each other become one section."""
    taken = set(taken)
    merged: list[Section] = []
    for section in found:
        last = merged[-1] if merged else None
        if last and last.kind == section.kind == "mention" and section.lines.start < last.lines.stop:
            merged[-1] = Section(
                "mention", last.anchor, range(last.lines.start, max(last.lines.stop, section.lines.stop))
            )
        else:
            merged.append(section)
    for section in merged:
        numbers = [n for n in section.lines if n not in taken and page.is_read(n)]
        taken.update(numbers)
        if numbers:
            yield section, numbers
