"""Candidates among running text: the article under the keyword's title, the section under its heading or label, the
paragraphs around a mention, and the node that the paper's wrapper chose. They overlap, and none is turned down here.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from saguru.extractors.reputation.cues import LABEL_WIDTH, has_cue, markup, width
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.paper import TEXT, Node
from saguru.extractors.text import squash
from saguru.extractors.values.sentences import ends_like_prose

ARTICLE_SHARE = 0.6  # of the prose after the title, that the article's box holds
LEAD = 500  # characters of prose after the title, in which an article may first name its subject
MENTION_LEAD, MENTION_REACH, LABEL_REACH, CAPTION_REACH = 2, 12, 40, 4  # lines
NEARBY = 14  # characters after a name
MAX_SECTION_LINES = 1000
MAX_MENTIONS = 100
MAX_TITLE_LINE = 400

_ONE_OF_SEVERAL = re.compile(r"[』」]?(?:と(?![いはのか言比])|[-、・&/](?! )|など|ほか| ?vs\b)|.*\d選")
_AFTER_ANOTHER = re.compile(r"(?:[^\sぁ-ゖ]と|\S[-・&/]|\bvs\.? ?|\d選.*)[『「]?$")
_PROPER_NAME = re.compile(r"[a-z][a-z\d]{2,}(?=[^ -~]|$)|(?<=[「『])[^」』]{2,40}")
_LOAN_WORD = re.compile("[ァ-ー]{4,}")
_HEADING_MARK = re.compile(r"[■□●○◆◇▼▽★☆◎【①-⑳]|[0-9０-９]{1,2}[.．)）位]|第.{1,2}位|その[0-9０-９]")
_EMPHASIS = frozenset({"b", "strong", "big", "u"})

Kind = Literal["article", "heading", "lead", "label", "shared article", "mention", "pattern"]


class Section(NamedTuple):
    kind: Kind
    anchor: int  # the line that names the keyword
    lines: range


def sections(inquiry: Inquiry, title: int) -> Iterator[Section]:
    """The surest first. ``title`` is the line of the page's title."""
    mentions = [n for n in inquiry.mentions if n != title and is_content(inquiry, n)][:MAX_MENTIONS]
    is_titled = any(n == title or inquiry.lines[n].box.tag == "title" for n in inquiry.mentions)
    is_shared = is_among_others(inquiry, title if title in inquiry.mentions else 0)
    if is_titled and not is_shared:
        yield Section("article", title, article_lines(inquiry, title))
    for heading in inquiry.page.headings:
        if heading.start in mentions:
            yield Section("heading", heading.start, range(heading.body, heading.stop)[:MAX_SECTION_LINES])
    inline = [number for number in mentions if not inquiry.is_heading(number)]
    first = next((number for number in inline if number > title), None)
    if (
        not is_titled
        and title
        and first
        and inquiry.prose_in(title + 1, first) < LEAD
        and _leads(inquiry, title, first)
    ):
        yield Section("lead", first, article_lines(inquiry, title))
    in_prose = [number for number in inline if inquiry.is_prose[number]]
    for number in inline:
        # A label just after a mention is a caption, and its lines are the mention's.
        if is_label(inquiry, number) and not any(0 < number - other <= CAPTION_REACH for other in in_prose):
            yield _under_label(inquiry, number)
    if is_titled and is_shared:
        yield Section("shared article", title, article_lines(inquiry, title))
    yield from (_around_mention(inquiry, number) for number in in_prose)


def is_among_others(inquiry: Inquiry, title: int) -> bool:
    """Whether a title names the keyword as one of several, as a comparison's does."""
    before, after = inquiry.around_name(title)
    return bool(_ONE_OF_SEVERAL.match(after[:LABEL_WIDTH]) or _AFTER_ANOTHER.search(before[-LABEL_WIDTH:]))


def _leads(inquiry: Inquiry, title: int, number: int) -> bool:
    """A title may only say "my new monitor", and leave the name to the first lines."""
    heading, (before, after) = inquiry.folded[title], inquiry.around_name(number)
    sentence = before.rpartition("。")[2] + after.partition("。")[0]
    if has_cue("round_ups", heading) or any(name not in sentence for name in _PROPER_NAME.findall(heading)):
        return False
    is_acquired = has_cue("acquired", after[:NEARBY].partition("。")[0])
    return is_acquired or any(word in sentence for word in _LOAN_WORD.findall(heading))


def is_in_passing(before: str, after: str) -> bool:
    """Whether the words around a name make it one of a list, or a thing to compare with."""
    is_listed = has_cue("in_passing", after[:NEARBY]) and not after.startswith(("という", "といえ", "と言"))
    return is_listed or before.endswith(("や", "とか", "(", "/"))


def is_content(inquiry: Inquiry, number: int) -> bool:
    """Whether a line is outside the page's menus, sidebars and forms."""
    return inquiry.page.regions[number] in ("main", "comments", "header")


def title_line(inquiry: Inquiry) -> int:
    """The heading, or else the line, that repeats most of the page's title without being the name of the site."""
    title = squash(inquiry.document.title)
    named = [number for number in inquiry.mentions[:3] if 0 < number < MAX_TITLE_LINE and is_label(inquiry, number)]
    headings = [one.start for one in inquiry.page.headings if one.rank <= 3 and one.start < MAX_TITLE_LINE]

    def fitness(number: int) -> tuple[bool, bool, bool, bool, int]:
        text, is_heading = squash(inquiry.folded[number]), inquiry.is_heading(number)
        repeats = len(text) if text and title and (text in title or title in text) else 0
        is_first = inquiry.lines[number].box.tag == "h1" or (is_heading and repeats > 0 and title.startswith(text))
        is_named = bool(inquiry.mentions_in(range(number, number + 1)))
        return (
            is_first or 3 * repeats > len(title),
            is_named,
            inquiry.page.regions[number] == "main",
            is_heading,
            repeats,
        )

    best = max(headings + named, key=fitness, default=0)
    return best if best and fitness(best)[0] else 0


def article_lines(inquiry: Inquiry, title: int) -> range:
    """From the title to the end of the smallest box around it that holds most of the prose after it."""
    lines = range(title + 1, len(inquiry.lines))[:MAX_SECTION_LINES]
    prose = [inquiry.lines[n] for n in lines if inquiry.is_prose[n] and inquiry.page.regions[n] == "main"]
    total, box = sum(len(line.text) for line in prose), inquiry.lines[title].box
    while box.parent:
        held = sum(len(line.text) for line in prose if line.number < box.stop)
        if held and (held >= ARTICLE_SHARE * total or box.tag == "article"):
            break
        box = box.parent
    return range(lines.start, min(lines.stop, box.stop))


def is_label(inquiry: Inquiry, number: int) -> bool:
    """Whether a line could head what follows it: short, no sentence, and set apart."""
    line = inquiry.lines[number]
    if width(line.text) > LABEL_WIDTH or ends_like_prose(line.text):
        return False
    return is_emphasised(inquiry, number) or (not inquiry.is_prose[number] and len(line.box) == 1)


def is_emphasised(inquiry: Inquiry, number: int) -> bool:
    line = inquiry.lines[number]
    return (
        line.box.tag in ("dt", "th", "summary", "caption")
        or _HEADING_MARK.match(line.text) is not None
        or all(element.tag in _EMPHASIS for text, element in line.runs if text.strip())
        or "title" in markup(line.block)
    )


def _under_label(inquiry: Inquiry, label: int) -> Section:
    """Up to the next heading, or the next label that looks the same, once there has been some text."""

    def look(number: int) -> tuple[str, bool, bool]:
        line = inquiry.lines[number]
        return line.box.signature, is_emphasised(inquiry, number), line.link_share > 0.5

    def ends(number: int) -> bool:
        is_next = inquiry.is_heading(number) or (is_label(inquiry, number) and look(number) == look(label))
        return is_next and (inquiry.prose_in(label + 1, number) > 0 or is_emphasised(inquiry, label))

    reach = range(label + 1, len(inquiry.lines))[:LABEL_REACH]
    return Section("label", label, range(reach.start, next(filter(ends, reach), reach.stop)))


def _around_mention(inquiry: Inquiry, mention: int) -> Section:
    before = range(max(0, mention - MENTION_LEAD), mention)
    after = range(mention, len(inquiry.lines))[:MENTION_REACH]
    start = max((number + 1 for number in before if inquiry.is_heading(number)), default=before.start)
    return Section("mention", mention, range(start, next(filter(inquiry.is_heading, after), after.stop)))


def node_section(inquiry: Inquiry, node: Node) -> Section:
    lines = _node_lines(inquiry, node)[:MAX_SECTION_LINES]
    return Section("pattern", max(inquiry.mentions_in(range(lines.start + 1)), default=0), lines)


def _node_lines(inquiry: Inquiry, node: Node) -> range:
    boxes = inquiry.page.box_of
    box = next(boxes[element] for element in (node.element, *node.element.iterancestors()) if element in boxes)
    if node.tag != TEXT and box.element is node.element:
        return range(box.start, box.stop)
    inside = {node.element} if node.tag == TEXT else set(node.element.iter())
    numbers = [
        line.number
        for line in inquiry.lines[box.start : box.stop]
        if any(owner in inside and (node.tag != TEXT or text == node.text) for text, owner in line.runs)
    ]
    return range(numbers[0], numbers[-1] + 1) if numbers else range(0)
