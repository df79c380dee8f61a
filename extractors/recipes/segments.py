"""What the tagger labels: the lines near amounts and headings, cut where one line holds several things."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice

from saguru.extractors.page.lines import HEADING_RANKS, Box, Line
from saguru.extractors.page.model import PageModel
from saguru.extractors.recipes.headings import inline_heading, read_heading
from saguru.extractors.recipes.ingredients import MAX_LINE, IngredientLine
from saguru.extractors.recipes.numbering import read_number, split_run_on
from saguru.extractors.recipes.vocabulary import actions_in, any_of, is_sentence, narrow
from saguru.extractors.text import has_japanese, single_spaced
from saguru.models.wordlists import words

# Lines that are read around a cue, after a heading, and after each line that goes on like a step.
BEFORE, AFTER, HEADED, ONWARD = 6, 10, 18, 6
MAX_CUE_LINE = 90  # characters
MAX_SEGMENTS = 20_000
_MAY_HOLD_AMOUNT = re.compile(
    r"[\d¼-¾⅐-⅞一二三四五六七八九十少適适半〃好々数量]|ひと|ふた|すこし|ひた|多め|だけ|たっぷり|ちょっ|同上"
    r"|taste|needed|q\.?b|gosto|pinch|dash"
)
_FIRST_STEP = ("1.", "1)", "(1)", "[1]", "【1】", "①", "❶")
_OUTLINE = re.compile(r"\d{1,2}((?:\.\d{1,2})+\.)?\.? (?=\S)")
_COUNTED = re.compile(r"\W{0,2}[\d¼-¾/]{1,3} [^\W\d]+ \D+$")  # in a unit that no list has
_ITEM_TAGS = ("li", "tr", "dt", "dd")
_MAX_ITEM_LINES = 16  # a longer item lays out the page


class Segment:
    """A line or a part of one, and what it reads as."""

    __slots__ = ("amount", "heading", "item", "japanese", "line", "narrowed", "number", "rank", "sentence", "text")

    def __init__(self, line: Line, text: str | None = None) -> None:
        self.line = line
        self.text = text or _shown(line)
        self.narrowed = narrow(self.text[: 2 * MAX_LINE])
        self.japanese = has_japanese(self.narrowed)
        self.rank = HEADING_RANKS.get(line.box.tag, 0)
        self.item = _item_of(line.box)
        self.number = read_number(self.narrowed, "" if text else line.runs[0][0].strip())
        heading = read_heading(self.narrowed) if self.rank or line.link_share < 1 else None
        self.heading = heading if heading and (heading.plain or not self.number) else None
        self.sentence = len(self.text) > MAX_LINE or is_sentence(self.narrowed, self.japanese)
        may_hold = len(self.text) <= MAX_LINE and _MAY_HOLD_AMOUNT.search(self.narrowed)
        self.amount = read if may_hold and (read := IngredientLine(self.text)).amount else None

    @property
    def kind(self) -> str:
        return self.heading.kind if self.heading else ""

    @property
    def is_measured(self) -> bool:
        """Whether it is a name with an amount in some unit, and no sentence."""
        read = self.amount
        if not read or not read.amount or not read.amount.sure or read.is_only_amount:
            return False
        return not self.sentence or (not self.japanese and not read.amount.start)

    @property
    def is_bold(self) -> bool:
        owners = [owner for text, owner in self.line.runs if any(map(str.isalnum, text))]
        return bool(owners) and all(
            owner is not self.line.block and {owner.tag, getattr(owner.getparent(), "tag", "")} & {"b", "strong", "u"}
            for owner in owners
        )


def read_segments(page: PageModel, part: slice) -> list[Segment]:
    pictured = _pictured_headings(page)
    segments: list[Segment] = []
    for line in _in_rows(page, list(islice(_near_cues(page, part, pictured), MAX_SEGMENTS))):
        if line.number in pictured:
            segments.append(Segment(line, pictured[line.number]))
        segments += _cut(Segment(line))
    return segments


def _near_cues(page: PageModel, part: slice, pictured: dict[int, str]) -> Iterator[Line]:
    lines = [
        line
        for line, region in zip(page.lines[part], page.regions[part], strict=True)
        if region == "main" or (region != "unseen" and line.link_share < 0.5)
    ]
    taken = reach = 0
    for place, line in enumerate(lines):
        if ahead := HEADED if line.number in pictured else _cue(line):
            yield from lines[max(taken, place - BEFORE) : place]
            reach = max(reach, place + ahead)
        elif place >= reach:
            continue
        elif reach - place < ONWARD and line.link_share < 1 and page.regions[line.number] == "main":
            reach = place + ONWARD if _may_be_step(line) else reach
        taken = place + 1
        yield line


def _may_be_step(line: Line) -> bool:
    text = line.text[:100]
    is_other_language = len(text) > 60 and not has_japanese(text) and " the " not in line.text
    return line.box.tag == "li" or text[0].isdigit() or is_other_language or bool(actions_in(text))


def _cue(line: Line) -> int:
    """How many lines to read after a heading of ingredients or steps, or an amount outside prose. 0 for the rest."""
    is_heading = line.box.tag in HEADING_RANKS
    if (line.link_share > 0.9 and not is_heading) or (
        len(line.text) > MAX_CUE_LINE and not has_japanese(line.text[:20])
    ):
        return 0
    text = narrow((_shown(line) if is_heading else line.text)[:MAX_LINE])
    if heading := read_heading(text):
        return HEADED * (heading.kind not in ("aside", "end"))
    is_measured = len(_measure().findall(text)) > 2 * (len(text) > MAX_CUE_LINE)
    is_listed = line.box.tag == "li" and (_COUNTED.match(text) or (_opens_ol(line) and actions_in(text)))
    return AFTER * bool(is_measured or is_listed or inline_heading(text))


def _opens_ol(line: Line) -> bool:
    return bool(line.box.parent and line.box.parent.tag == "ol" and line.box.parent.start == line.number)


def _in_rows(page: PageModel, lines: list[Line]) -> list[Line]:
    """Where one cell has all the names and the next all the amounts, put each amount after its name."""
    places: dict[int, float] = {}
    for line in lines:
        box = line.box if len(line.box) > 1 else line.box.parent
        if box is None or box.start != line.number or len(box) < 2 or box.start < len(box):
            continue
        names = page.holder(box.start - len(box), box.start)
        if len(names) == len(box) and not _is_amount(page.lines[names.start]) and _is_amount(line):
            amounts = page.lines[box.start : box.stop]
            if sum(map(_is_amount, amounts)) > 0.7 * len(box):
                places |= {amount.number: amount.number - len(box) + 0.5 for amount in amounts}
    return sorted(lines, key=lambda line: places.get(line.number, line.number)) if places else lines


def _is_amount(line: Line) -> bool:
    return len(line.text) < 20 and IngredientLine(line.text).is_only_amount


def _cut(whole: Segment) -> list[Segment]:
    """Part a heading from what follows it, and steps or bulleted ingredients that have lost their line breaks."""
    if not whole.heading and (cut := inline_heading(whole.narrowed[:60])):
        heading, rest = Segment(whole.line, whole.text[:cut]), whole.text[cut:]
        texts = rest.split("。", 1) if heading.kind == "ingredients" else [rest]  # prose may follow the list
        return [heading, *(part for text in texts if text.strip() for part in _cut(Segment(whole.line, text)))]
    texts = []
    if whole.narrowed.startswith(_FIRST_STEP) or (whole.japanese and whole.narrowed.startswith("1 ")):
        texts = split_run_on(whole.text)
    elif whole.narrowed.count(" ・") > 2 and not whole.number:
        *texts, last = re.split(r"\s+(?=・)", whole.text)
        texts += re.split(r" (?=[^ ]*。)", last, maxsplit=1)  # prose may follow the last
    return [Segment(whole.line, text) for text in texts if text] if len(texts) > 1 else [whole]


def _shown(line: Line) -> str:
    """With a space where only styles part two words. A heading loses its outline number and its link to itself."""
    text = line.text
    is_heading = line.box.tag in HEADING_RANKS
    if len(line.runs) > 1 and len(text) <= MAX_LINE:
        text = ""
        for piece, owner in line.runs:
            around = [owner, *islice(owner.iterancestors("a"), 1)] if is_heading else ()
            if not any(above.get("href", "").startswith("#") for above in around):
                meet, is_drop_cap = text[-1:] + piece[:1], len(text) == 1 and text.isalpha()
                text += " " * (len(meet) == 2 and meet.isascii() and meet.isalnum() and not is_drop_cap) + piece
        text = single_spaced(text) or line.text
    if is_heading and (outline := _OUTLINE.match(narrow(text[:20]))):
        heading = read_heading(narrow(text[outline.end() :]))
        if outline[1] or (heading and heading.plain and heading.kind != "preparation"):
            return text[outline.end() :]
    return text


def _item_of(box: Box) -> Box | None:
    """The list item or table row around a box, if it is near."""
    for _ in range(4):
        if box.tag in _ITEM_TAGS or not box.parent:
            break
        box = box.parent
    return box if box.tag in _ITEM_TAGS and len(box) <= _MAX_ITEM_LINES else None


def _pictured_headings(page: PageModel) -> dict[int, str]:
    """Headings that are images, by the number of the line after them."""
    found: dict[int, str] = {}
    for number, image in page.images:
        if (alt := image.get("alt", "").strip()) and (heading := read_heading(narrow(alt))) and heading.plain:
            beside = page.lines[max(0, number - 1) : number + 1]
            # An icon beside a written heading is no second heading.
            found |= {} if any(read_heading(narrow(line.text)) for line in beside) else {number: alt}
    counts = Counter(found.values())
    most = max([1, *(count for alt, count in counts.items() if "材" in alt)])  # Photos of steps may all say 作り方.
    return {number: alt for number, alt in found.items() if counts[alt] <= most}


@cache
def _measure() -> re.Pattern[str]:
    units = any_of(words("recipes/units"))
    return re.compile(
        rf"[大小](?:さじ|匙)|適[量宜]|少々|[\d¼-¾⅐-⅞] ?(?:{units}\b|[個本枚片丁合束]|カップ)", re.IGNORECASE
    )
