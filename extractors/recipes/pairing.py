"""Which method goes with which list of ingredients (§2.3.3).

A list takes the method just before it only if that mentions more of its ingredients than the
method just after it. The paper also wants the two to be near; we accept any distance when the
method mentions the ingredients or both have headings, and we demand evidence of cooking, since
crafts and software have 材料 and 手順 too.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from saguru.extractors.base import Loser
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.lists import IngredientList
from saguru.extractors.recipes.steps import MAX_ROWS, Method
from saguru.extractors.recipes.vocabulary import actions_in, food_words, foods_in, has_kana
from saguru.extractors.text import fold, has_japanese
from saguru.models.wordlists import pattern

NEAR = 15  # rows; the paper says "near enough"
FAR = 60
MAX_RIVALS = 3  # methods on each side of a list
MIN_MENTIONED = 0.25  # share of the ingredients; like the thresholds below, set on the corpus
WELL_MENTIONED = 0.5
MIN_FOOD = 0.3  # share of the ingredients that the word list knows
_SPOON = re.compile(r"[大小]|cup|t(?:ea|able|b)?sp", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{4,}")
_JAPANESE_WORD = re.compile(r"[一-鿿]+|[ァ-ヶー]{2,}|[ぁ-ん]{3,}")


@dataclass(eq=False)
class Pair:
    listing: IngredientList
    method: Method
    mentioned: float

    @property
    def signs(self) -> int:
        """How many of these it has: a heading over the list, one over the steps, numbers on the steps."""
        return (self.listing.heading is not None) + self.method.headed + self.method.numbered

    @property
    def start(self) -> int:
        return min(self.listing.start, self.method.start)

    @property
    def stop(self) -> int:
        return max(self.listing.stop, self.method.stop)


def mentioned(ingredients: Sequence[Ingredient], steps: Sequence[str]) -> float:
    """The share of the ingredients that the steps name, wholly or in part, or by their group."""
    text = fold(" ".join(steps))
    return sum(any(word in text for word in _words(found.name, found.group)) for found in ingredients) / max(
        1, len(ingredients)
    )


def pair_up(layout: Layout, lists: list[IngredientList], methods: list[Method]) -> Iterator[Pair | Loser]:
    methods = _join_preparation(layout, methods)
    starts = [method.start for method in methods]
    taken: dict[Method, Pair] = {}
    for listing in lists:
        place = bisect_left(starts, listing.stop)
        before = [method for method in methods[max(0, place - MAX_RIVALS) : place] if method not in taken]
        sides = methods[place : place + MAX_RIVALS], before[::-1]
        pairs = [pair for side in sides if (pair := _nearest(layout, listing, side))]
        # Of equals max keeps the first: the method after the list.
        pair = max(pairs, key=lambda pair: _rank(layout, pair), default=None)
        if pair is None:
            yield loser(layout, listing, "no steps go with these ingredients")
        elif reason := why_not_cooking(listing.ingredients, pair.method.steps) if layout.extended else None:
            yield loser(layout, listing, reason)
        elif rival := taken.get(pair.method):
            taken[pair.method], lost = _settle(layout, rival, pair)
            if lost:
                yield loser(layout, lost, "its steps go better with other ingredients")
        else:
            taken[pair.method] = pair
    yield from sorted(taken.values(), key=lambda pair: pair.start)
    for method in methods:
        if method not in taken:
            place_ = layout.document.xpath(layout.rows[method.start].element)
            yield Loser(" / ".join(method.steps)[:200], "no ingredients go with these steps", place_)


def why_not_cooking(ingredients: Sequence[Ingredient], steps: Sequence[str]) -> str | None:
    """Only Japanese and English have word lists. Other languages must show units."""
    text = " ".join(steps)[:3000]
    if any(pattern("recipes/inedible").search(found.name) for found in ingredients):
        return "the ingredients are not foods"
    foods = sum(bool(foods_in(found.name)) for found in ingredients)
    if not has_kana(text) and len(re.findall(r"\b(?:the|and|with|until|into)\b", text)) < 2:
        measured = sum(found.quantity is not None for found in ingredients)
        return None if foods or measured > 1 else "the ingredients are not foods"
    spooned = sum(found.unit is not None and _SPOON.match(found.unit) is not None for found in ingredients)
    if foods + min(foods, spooned) < min(MIN_FOOD * len(ingredients), 4):
        return "the ingredients are not foods"
    actions = set(actions_in(text))
    # Shoppers put things in baskets too.
    cooks = actions - {"add"} or (actions and mentioned(ingredients, steps))
    return None if cooks else "the steps tell of no cooking"


def loser(layout: Layout, listing: IngredientList, reason: str) -> Loser:
    text = " / ".join(entry.text for entry in listing.entries)
    return Loser(text[:200], reason, layout.document.xpath(layout.rows[listing.start].element))


def _nearest(layout: Layout, listing: IngredientList, side: list[Method]) -> Pair | None:
    """The nearest fitting method on one side. Loose prose gives way to a marked method behind it."""
    pairs = [Pair(listing, method, mentioned(listing.ingredients, method.steps)) for method in side]
    if not layout.extended:
        return pairs[0] if pairs and _distance(pairs[0]) <= NEAR else None
    fitting = [pair for pair in pairs if _fits(pair) and not _is_of_dish_before(layout, pair)]
    for pair, behind in pairwise(fitting):
        gives_way = behind.signs > pair.signs and behind.mentioned >= pair.mentioned
        between = layout.rows[listing.stop : min(behind.method.start, listing.stop + FAR)]
        if (
            pair.method.headed
            or pair.method.numbered
            or not gives_way
            or any(row.kind == "ingredients" for row in between)
        ):
            return pair
    return fitting[-1] if fitting else None


def _fits(pair: Pair) -> bool:
    """The fewer signs a pair has and the further apart it is, the more ingredients its steps must mention."""
    distance = _distance(pair)
    measured = sum(found.amount is not None for found in pair.listing.ingredients)
    if pair.listing.heading and pair.method.headed:
        return distance <= FAR or pair.mentioned > 0
    if len(pair.listing.ingredients) < 2:
        return False
    if distance > NEAR:
        return measured > 0 and pair.signs > 0 and pair.mentioned >= WELL_MENTIONED
    if not measured:
        return pair.listing.heading is not None and (pair.method.numbered or pair.mentioned >= WELL_MENTIONED)
    if pair.signs > 1 or (measured > 3 and pair.method.start == pair.listing.stop):
        return True
    return pair.mentioned >= MIN_MENTIONED and (pair.signs > 0 or measured > 2)


def _is_of_dish_before(layout: Layout, pair: Pair) -> bool:
    """Steps with no heading of their own, and a title between them and the list after them."""
    between = layout.rows[pair.method.stop : min(pair.listing.start, pair.method.stop + FAR)]
    return not pair.method.headed and any(row.rank and row.japanese and not row.heading for row in between)


def _rank(layout: Layout, pair: Pair) -> tuple[float, ...]:
    if not layout.extended:
        return (pair.mentioned,)
    # A story or a table of contents before the list may name more ingredients than the real steps do.
    follows = pair.method.start >= pair.listing.stop
    heading = layout.rows[pair.method.start].heading
    announced = pair.method.headed and heading is not None and (heading.plain or follows or pair.method.numbered)
    return _distance(pair) <= NEAR, announced or (follows and pair.method.numbered), pair.mentioned + 0.3 * follows


def _distance(pair: Pair) -> int:
    return max(pair.method.start - pair.listing.stop, pair.listing.start - pair.method.stop)


def _settle(layout: Layout, first: Pair, second: Pair) -> tuple[Pair, IngredientList | None]:
    """Two lists want one method: they are parts of one list, or the better one wins."""
    one, other = first.listing, second.listing
    if layout.extended and _are_one_list(layout, one, other):
        joined = IngredientList(one.entries + other.entries, one.heading)
        return Pair(joined, first.method, mentioned(joined.ingredients, first.method.steps)), None
    return (first, other) if _weight(first) > _weight(second) else (second, one)


def _are_one_list(layout: Layout, one: IngredientList, other: IngredientList) -> bool:
    if other.start - one.stop > NEAR // 2 or len(one.entries) > MAX_ROWS:
        return False
    if one.heading and other.heading and one.heading.text == other.heading.text:
        return False
    names = {found.name for found in one.ingredients}
    repeated = sum(found.name in names for found in other.ingredients) > len(other.ingredients) / 2
    parted = any(row.kind == "end" or row.rank in (1, 2) for row in layout.rows[one.stop : other.start])
    return one.entries[-1].row.element.tag == other.entries[0].row.element.tag and not repeated and not parted


def _weight(pair: Pair) -> float:
    found = pair.listing.ingredients
    measured = sum(ingredient.amount is not None for ingredient in found)
    return (measured + 0.2 * len(found)) * (0.5 + pair.mentioned) * (1.5 if pair.listing.heading else 1)


def _join_preparation(layout: Layout, methods: list[Method]) -> list[Method]:
    """下準備 and the 作り方 right after it are one method, and so are ソースの作り方 and its neighbours."""
    joined: list[Method] = []
    for method in methods:
        previous = joined[-1] if joined else None
        if previous and _continues(layout, previous, method):
            joined[-1] = Method(previous.steps + method.steps, previous.start, method.stop, True, method.numbered)
        else:
            joined.append(method)
    return joined


def _continues(layout: Layout, previous: Method, method: Method) -> bool:
    adjacent = previous.headed and method.headed and method.start - previous.stop <= 2
    repeated = layout.rows[previous.start].text == layout.rows[method.start].text or method.steps == previous.steps
    return adjacent and not repeated and len(previous.steps) < MAX_ROWS


@lru_cache(maxsize=1024)
def _words(name: str, group: str | None) -> list[str]:
    name = fold(name)
    if has_japanese(name):
        mark = [fold(group)] if group else []
        return [name, *mark, *food_words(name), *_JAPANESE_WORD.findall(name)]
    return [*food_words(name), *(word[:5] for word in _WORD.findall(name))]
