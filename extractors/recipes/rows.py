"""A row of the page, and what it may be: a heading, an ingredient, a sentence, a numbered step."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.headings import Heading, read_heading
from saguru.extractors.recipes.ingredients import MAX_LINE, IngredientLine
from saguru.extractors.recipes.numbering import Number, read_number
from saguru.extractors.recipes.vocabulary import any_of, has_action, is_sentence, mask_brackets, narrow
from saguru.extractors.text import has_japanese
from saguru.models.wordlists import words

MAY_HOLD_AMOUNT = re.compile(
    r"[\d¼-¾⅐-⅞一二三四五六七八九十少適适半〃好々数量]|ひと|ふた|すこし|ひた|多め|だけ|たっぷり|同上|taste|needed|q\.?b|gosto|pinch|dash"
)
_LETTER = re.compile(r"[^\W_]")
_TELLS = re.compile(r"。|を[^ ]{2}|[ては]、|[^ぁ-ん]に[^ぁ-ん].*、")
_SET_APART = re.compile(r"^[^。、]*[^。、をにはがでとも ][ …:]+$")  # so a product's name may read like a sentence
_TELLS_AFTER = re.compile(r"^[^、 ]*。|[をは].*(?:。|ます)|^ ?を|(?:ます|です)")


T = TypeVar("T")


class once(Generic[T]):
    """``cached_property`` without the lock that it takes before Python 3.12, which costs more than most tests here."""

    def __init__(self, compute: Callable[["Row"], T]) -> None:
        self.compute = compute

    def __get__(self, row: "Row", owner: type) -> T:
        value = row.__dict__[self.compute.__name__] = self.compute(row)
        return value


@dataclass(eq=False)
class Row:
    """One entry of a list, one heading or one line of prose."""

    text: str
    line: Line  # the first
    element: Element  # the line's block, or what holds all the cells
    last: int  # the number of the last line
    cells: int = 1
    note: str = ""  # a table's further columns
    index: int = 0

    def __post_init__(self) -> None:
        self.narrowed = narrow(self.text[: 2 * MAX_LINE])
        self.japanese = has_japanese(self.narrowed)
        self.rank = HEADING_RANKS.get(str(self.element.tag), 0)

    @once
    def heading(self) -> Heading | None:
        heading = read_heading(self.narrowed)
        if heading is None or (self.is_link and not self.rank):
            return None
        return heading if heading.plain or not self.number else None

    @once
    def kind(self) -> str:
        return self.heading.kind if self.heading else ""

    @once
    def ingredient(self) -> IngredientLine:
        return IngredientLine(self.spaced)

    @once
    def spaced(self) -> str:
        """The text, with a space where only styles part two words or two numbers."""
        return self.text if self.cells > 1 or self.text is not self.line.text else spaced(self.line)

    @once
    def sentence(self) -> bool:
        return len(self.text) > MAX_LINE or is_sentence(self.narrowed, self.japanese)

    @once
    def acts(self) -> bool:
        """Whether it is a sentence that tells of cooking."""
        return self.sentence and has_action(self.narrowed)

    @once
    def measured(self) -> bool:
        """Whether it is a name with an amount."""
        if len(self.text) > MAX_LINE or not MAY_HOLD_AMOUNT.search(self.narrowed) or self.rank in (1, 2, 3):
            return False
        line = self.ingredient
        amount = line.amount
        if amount is None or line.is_only_amount or self.kind in ("ingredients", "steps") or self.is_figure:
            return False
        if self.japanese:
            bare = mask_brackets(line.narrowed)
            before, after = bare[: amount.start], bare[amount.end :].partition("※")[0]
            set_apart = amount.sure and _SET_APART.search(before) and not after.strip(" \0")
            told = (_TELLS.search(before) and not set_apart) or _TELLS_AFTER.search(after)
            return not told and not (self.number and self.number.marked and self.sentence)
        if amount.start:
            return not self.sentence and (amount.sure or self.cells > 1)
        return amount.sure or (not (self.number and self.number.marked) and not _reads_as_step(self, amount.end))

    @once
    def is_figure(self) -> bool:
        """Nutrition, time or servings, which have numbers and units too."""
        return _figures().search(self.narrowed) is not None

    @once
    def number(self) -> Number | None:
        first_run = self.line.runs[0][0].strip() if self.text is self.line.text else ""
        return read_number(self.narrowed, first_run)

    @once
    def is_link(self) -> bool:
        return self.inside(("a", "button"))

    @once
    def is_control(self) -> bool:
        """A button, an advertisement's label, a column head or a bare address."""
        return controls().match(self.narrowed) is not None or self.inside(("button",))

    @once
    def is_bold(self) -> bool:
        return self.cells == 1 and self.inside(("b", "strong", "u"))

    @once
    def _wrappers(self) -> list[set[object]]:
        """For each run of letters in the first line, the tags closest around it."""
        wrappers = []
        for owner in {owner for text, owner in self.line.runs if _LETTER.search(text)}:
            tags: set[object] = {owner.tag}
            for _ in range(4):  # quicker than lxml's iterator
                if (parent := owner.getparent()) is not None:
                    tags.add((owner := parent).tag)
            wrappers.append(tags)
        return wrappers

    def inside(self, tags: tuple[str, ...]) -> bool:
        """Whether all the letters of the first line are inside one of these inline elements."""
        return bool(self._wrappers) and not any(around.isdisjoint(tags) for around in self._wrappers)


def spaced(line: Line) -> str:
    if len(line.runs) == 1 or len(line.text) > MAX_LINE:
        return line.text
    text = ""
    for piece, _ in line.runs:
        meet = text[-1:] + piece[:1]
        touching = len(meet) == 2 and meet.isascii() and meet.isalnum()
        drop_cap = len(text) == 1 and text.isalpha()
        text += f" {piece}" if touching and not drop_cap else piece
    return re.sub(r"[ \t\r\n\f\xa0]+", " ", text).strip()


def _reads_as_step(row: Row, start: int) -> bool:
    rest = row.ingredient.narrowed[start:].lstrip(" .-)")
    return rest[:1].isupper() and is_sentence(rest, False)


@cache
def _figures() -> re.Pattern[str]:
    label = any_of(words("recipes/not_ingredients"))
    opens = rf"^\W*(?:1人分?(?:あたり|当たり)?の?\W*)?{label}(?:\W*(?:約|[\d(])| [a-e]\b|[A-E量])"
    return re.compile(
        rf"{opens}|^[\d .,/~-]+(?:m?g )?{label}\b(?! [a-z]{{3}})|\d ?kcal|^\W*[\d~一二三四-]+人[分前]|^\W*[約\d~ ]+分",
        re.I,
    )


@cache
def controls() -> re.Pattern[str]:
    word = any_of(words("recipes/controls"))
    scales = r"(?:[\d/.]{1,4} ?x ?)+$"  # 1x 2x 3x
    return re.compile(rf"\W*(?:https?://|(?:{word}\W*){{1,4}}(?:$|\()|{scales}|prevent your|cook mode)", re.I)
