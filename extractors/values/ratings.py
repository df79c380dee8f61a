"""A rating, from markup, labels, stars or a number."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from saguru.extractors.page.tidy import Element
from saguru.extractors.text import fold

SCALE = 5
LONGEST_LABEL = 80

_N = r"(?<![\d.,/])(\d{1,3}(?:[.,]\d{1,2})?)"
_FIGURE_OR_STAR = re.compile(r"[\d★⭐☆]")
_OUT_OF = re.compile(
    rf"{_N} ?(?:stars? |点)?(?:/|out of|of(?= \S+ (?:stars|bubbles))|von|sur|su|van|de|din)"
    r" ?(5|10|100|five|ten)(?:[.,]0+)?"
    r"(?![\d/.,]?\d|/| (?:people|customers|kunden|users|found))"
)
_BEST_FIRST = re.compile(rf"(5|10|100)(?:つ星のうち|点満点中|点中|段階中|段階評価の?) ?{_N}")
_STAR_COUNT = re.compile(rf"{_N}[ -]?(?:stars?\b|つ星|sterne|étoiles?)|(?:[星★☆] ?|rated |rating:? ){_N}(?![\d件人%])")
_LABELLED = re.compile(
    rf"(?:評価|総合|満足度|おすすめ度|オススメ度|評点|採点|score|overall)点?[ :]{{0,3}}{_N}(?![\d件人%位])"
)
_STARS = re.compile("[★⭐☆](?:\ufe0f? ?[★⭐☆]){2,9}")
_PARTLY_FULL = re.compile("★{1,9}☆{1,9}")
_BARE = re.compile(rf"{_N} ?点?")
_IN_CLASS = re.compile(
    r"(?:star|stars|rating|rated|rate|bubble|val|score)[-_]{0,2}(?:0(?=[1-5]\b))?([1-5])(?:[-_]?([05]))?(?![\w-])", re.I
)
_WIDTH = re.compile(r"(?<!-)width: ?(\d{1,3})(?:\.\d+)?%")
_FULL_STAR = re.compile(r"full|fill|active|selected|checked|yellow|gold|solid|\bfas\b|[-_ ]on\b", re.I)
_EMPTY_STAR = re.compile(r"empty|ghost|inactive|blank|white|gr[ae]y|[-_ ]off\b|star-o\b|\bfar\b|half", re.I)
_OVERALL = re.compile("total|overall|average|main", re.I)
_LABEL_ATTRIBUTES = ("aria-label", "title", "alt")
_VALUE_ATTRIBUTES = ("data-rating", "data-score", "data-rate", "data-stars")
_WORD_NUMBERS = {"five": 5.0, "ten": 10.0}


class Rating(NamedTuple):
    value: float
    best: float | None = None  # None when the page does not say

    def out_of_five(self, highest: float = 0) -> float | None:
        """``highest`` is the highest value among its neighbours, which tells a scale that is not stated.

        Sites show 0 where a writer gave no rating.
        """
        best = self.best or next((top for top in (SCALE, 10, 100) if max(self.value, highest) <= top), 0)
        return round(SCALE * self.value / best, 2) if best and 0 < self.value <= best else None


def stated(value: object, best: object = None) -> Rating | None:
    """schema.org's ratingValue and bestRating."""
    text = fold(str(value)).strip()
    if not (number := _BARE.fullmatch(text)):
        return rating_in_text(text)
    top = _BARE.fullmatch(str(best).strip())
    return Rating(_number(number[1]), _number(top[1]) if top else None)


def bare_ratings(columns: Sequence[Sequence[str]]) -> list[Rating | None]:
    """Ratings that only a style sheet shows to be such: each review of a list has a lone 1 to 5 above its text.

    ``columns`` has each review's folded texts there. Numbers that only count up, or down to 1, are places in the
    list, and those that all follow the same words are whatever the words say.

    >>> bare_ratings([["はな", "4.5"], ["3", "12"]]), bare_ratings([["1"], ["2"]])
    ([Rating(value=4.5, best=5), Rating(value=3.0, best=5)], [None, None])
    """
    firsts = [next(filter(_BARE.fullmatch, texts), "0") for texts in columns]
    values = [_number(text.rstrip(" 点")) for text in firsts]
    steps = {later - earlier for earlier, later in pairwise(values)}
    is_counting = steps <= {1} or (steps == {-1} and values[-1] == 1)
    labels = {next((label for label, text in pairwise(["", *texts]) if _BARE.fullmatch(text)), "") for texts in columns}
    is_labelled = len(labels) == 1 and any(map(str.isalpha, labels.pop()))
    are_ratings = not (is_counting or is_labelled) and all(1 <= value <= SCALE for value in values)
    return [Rating(value, SCALE) if are_ratings else None for value in values]


def star_scale(text: str) -> int:
    """How many stars a page gives at most, which shows where some are left empty."""
    found = _PARTLY_FULL.search(text)
    return len(found[0]) if found else SCALE


def rating_in_text(folded: str, stars: int = SCALE) -> Rating | None:
    """The rating in a short text.

    >>> [rating_in_text(text) for text in ("5つ星のうち4.0", "★★★☆☆", "rated 9 out of 10", "12/10/2020")]
    [Rating(value=4.0, best=5.0), Rating(value=3, best=5), Rating(value=9.0, best=10.0), None]
    """
    if len(folded) > LONGEST_LABEL or not _FIGURE_OR_STAR.search(folded):
        return None
    if found := _BEST_FIRST.search(folded):
        return Rating(_number(found[2]), _number(found[1]))
    if (found := _OUT_OF.search(folded)) and _number(found[1]) <= _number(found[2]):
        return Rating(_number(found[1]), _number(found[2]))
    if (found := _STAR_COUNT.search(folded)) and (count := _number(found[1] or found[2])) <= SCALE:
        return Rating(count, SCALE)
    if found := _LABELLED.search(folded):
        return Rating(_number(found[1]))
    if found := _STARS.search(folded):
        full, empty = found[0].count("★") + found[0].count("⭐"), found[0].count("☆")
        return Rating(full or empty, full + empty if full and empty else max(stars, full + empty))
    return None


def rating_of(
    roots: Sequence[Element], details: Sequence[str], is_marked: Callable[[Element], object]
) -> Rating | None:
    """The rating in these elements. ``details`` are their short folded texts; ``is_marked`` knows a rating's class."""
    elements = [element for root in roots for element in root.iter()]
    if rating := _from_microdata(elements) or next(filter(None, _from_attributes(elements)), None):
        return rating
    marked = list(filter(is_marked, elements))
    return (
        _from_numbers(marked)
        or next(filter(None, map(_from_colours, elements)), None)
        or next(filter(None, map(rating_in_text, details)), None)
        or next(filter(None, map(_from_drawing, marked)), None)
    )


def _from_microdata(elements: Sequence[Element]) -> Rating | None:
    named = {element.get("itemprop"): element for element in reversed(elements)}
    value, best = (named.get(name) for name in ("ratingValue", "bestRating"))
    return None if value is None else stated(_content(value), None if best is None else _content(best))


def _content(element: Element) -> str:
    return element.get("content") or element.text or ""


def _from_attributes(elements: Sequence[Element]) -> Iterator[Rating | None]:
    for element in elements:
        for name in element.keys():  # noqa: SIM118
            if name in _LABEL_ATTRIBUTES:
                yield rating_in_text(fold(element.get(name, "")))
            elif name in _VALUE_ATTRIBUTES:
                yield stated(element.get(name))


def _from_numbers(marked: Sequence[Element]) -> Rating | None:
    """A number on its own. Of several that differ, only the one marked as the total."""
    numbers = {}
    for element in marked:
        for holder in (element, *element[:2]):
            if found := _BARE.fullmatch(fold(holder.text or "").strip()):
                numbers[element] = _number(found[1])
                break
    totals = {
        number
        for element, number in numbers.items()
        if _OVERALL.search(element.get("class", "") + next(element.iterancestors()).get("class", ""))
    }
    values = totals or set(numbers.values())
    return Rating(values.pop()) if len(values) == 1 else None


def _from_colours(element: Element) -> Rating | None:
    """Five of one glyph in two styles: the first run is lit."""
    if len(element) != 2 or not (element[0].text or "").startswith("★"):
        return None
    lit, dim = ((part.text or "").strip() for part in element)
    is_styled = dict(element[0].attrib) != dict(element[1].attrib)
    return Rating(len(lit), SCALE) if is_styled and lit + dim == "★" * SCALE else None


def _from_drawing(element: Element) -> Rating | None:
    if found := _IN_CLASS.search(element.get("class", "")):
        return Rating(int(found[1]) + (0.5 if found[2] == "5" else 0), SCALE)
    if found := _WIDTH.search(element.get("style", "")):
        return Rating(int(found[1]), 100)
    stars = [star.get("class", "") for star in element]
    if len(stars) == SCALE and any(_FULL_STAR.search(star) or _EMPTY_STAR.search(star) for star in stars):
        by_full = any(_FULL_STAR.search(star) and not _EMPTY_STAR.search(star) for star in stars)
        full = sum(not _EMPTY_STAR.search(star) and (not by_full or bool(_FULL_STAR.search(star))) for star in stars)
        return Rating(full + 0.5 * sum("half" in star.lower() for star in stars), SCALE)
    return None


def _number(text: str) -> float:
    return _WORD_NUMBERS.get(text) or float(text.replace(",", "."))
