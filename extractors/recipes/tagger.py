"""Gives each segment its chances of each tag, in two passes, and decodes them into whole recipes.

The second pass sees what the first made of a segment's neighbours. The decoder is Viterbi's, and holds one
constraint: a recipe has both ingredients and steps, in either order.
"""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from saguru.extractors.recipes.features import FeatureTable, with_guesses
from saguru.models.linear import shipped_weights
from saguru.models.network import Floats, Network

TASK, FORMAT, VERSION = "recipes", "saguru-recipes", 1
# In nats, set by cross-validation.
RECIPE_COST = 2.0  # of one more recipe
GAP_COST = 1.3  # of each untagged segment after which a whole recipe goes on
WAIT_COST = 0.7  # and of each before its second part begins
LIKELY = 0.3  # the least chance of a segment inside a recipe
MIXED_UP = 0.03  # the share of a recipe's first ingredient or step that goes to a later one, and the other way round
GROUNDS = 3  # features that are shown on each side
MIN_EFFECT = 0.1
MAX_EXPLAINED = 20  # segments of one run


class Tag(IntEnum):
    OTHER = 0
    GROUP = 1  # the label of some ingredients
    FIRST_INGREDIENT = 2  # of its recipe
    INGREDIENT = 3
    MORE_INGREDIENT = 4  # such as its amount, in a cell of its own
    FIRST_STEP = 5
    STEP = 6
    MORE_STEP = 7


INGREDIENTS = [Tag.FIRST_INGREDIENT, Tag.INGREDIENT, Tag.MORE_INGREDIENT]
STEPS = [Tag.FIRST_STEP, Tag.STEP, Tag.MORE_STEP]
TAG_NAMES = [tag.name.lower().replace("_", " ") for tag in Tag]
Tagged = list[tuple[int, Tag]]  # one recipe's segments


class Tagger(NamedTuple):
    first: Network
    second: Network

    def chances(self, described: FeatureTable) -> Floats:
        """The mean of the two passes, which errs less than the second alone."""
        guesses = chances_of(self.first, described.inputs)
        return (guesses + chances_of(self.second, with_guesses(described, TAG_NAMES, guesses).inputs)) / 2


@cache
def shipped() -> Tagger:
    content = shipped_weights(TASK, FORMAT, VERSION)
    return Tagger(*(Network.from_json(content[name]) for name in Tagger._fields))


def chances_of(network: Network, inputs: Floats) -> Floats:
    margins = network.margins_of(inputs).astype(np.float32)
    odds = np.exp(margins - margins.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


# The decoder's states, and its moves: from a state, to a state, on one of the columns that ``_evidence`` gives.
OUTSIDE, LISTED, TOLD, WHOLE = range(4)  # no recipe, ingredients alone so far, steps alone so far, both
NOTHING, GAP, WAIT, OPENS_LIST, IN_LIST, OPENS_METHOD, IN_METHOD = range(7)
_MOVES = (
    *((state, OUTSIDE, NOTHING) for state in (OUTSIDE, WHOLE)),
    *((state, LISTED, OPENS_LIST) for state in (OUTSIDE, WHOLE)),
    *((state, TOLD, OPENS_METHOD) for state in (OUTSIDE, WHOLE)),
    *((state, state, WAIT) for state in (LISTED, TOLD)),
    (WHOLE, WHOLE, GAP),
    *((state, state, IN_LIST) for state in (LISTED, WHOLE)),
    *((state, state, IN_METHOD) for state in (TOLD, WHOLE)),
    (LISTED, WHOLE, OPENS_METHOD),
    (TOLD, WHOLE, OPENS_LIST),
)


def decode(chances: Floats) -> list[Tagged]:
    recipes: list[Tagged] = []
    rows = chances.tolist()
    for index, (source, target, column) in enumerate(_best_moves(_evidence(chances))):
        if source != target and target in (LISTED, TOLD):
            recipes.append([])
        if column >= OPENS_LIST:
            tags = INGREDIENTS if column <= IN_LIST else STEPS
            first, later, more = rows[index][tags[0] : tags[2] + 1]
            if column in (OPENS_LIST, OPENS_METHOD):
                recipes[-1].append((index, tags[0]))
            elif first + later + more > LIKELY:  # The costs settle where a recipe ends, not what is inside it.
                recipes[-1].append((index, tags[2] if more > first + later else tags[1]))
    return recipes


def _evidence(chances: Floats) -> list[list[float]]:
    other = chances[:, Tag.OTHER] + chances[:, Tag.GROUP]
    columns = [other, other * np.exp(-GAP_COST), other * np.exp(-WAIT_COST)]
    for tags in (INGREDIENTS, STEPS):
        first, later = chances[:, tags[0]], chances[:, tags[1:]].sum(axis=1)
        columns += [(first + MIXED_UP * later) * np.exp(-RECIPE_COST / 2), later + MIXED_UP * first]
    evidence: list[list[float]] = np.log(np.stack(columns, axis=1) + 1e-4).tolist()
    return evidence


def _best_moves(evidence: list[list[float]]) -> list[tuple[int, int, int]]:
    totals, trail = [0.0, -np.inf, -np.inf, -np.inf], []
    for scores in evidence:
        best, moves = [-np.inf] * 4, [_MOVES[0]] * 4
        for move in _MOVES:
            source, target, column = move
            if (total := totals[source] + scores[column]) > best[target]:
                best[target], moves[target] = total, move
        totals = best
        trail.append(moves)
    state, path = OUTSIDE if totals[OUTSIDE] >= totals[WHOLE] else WHOLE, []
    for moves in reversed(trail):
        path.append(moves[state])
        state = path[-1][0]
    return path[::-1]


def grounds_of(tagger: Tagger, described: FeatureTable, indices: list[int], tags: list[Tag]) -> str:
    """The features that spoke most for and against these segments' having one of these tags, in the first pass."""

    def margins(inputs: Floats) -> Floats:
        margins = tagger.first.margins_of(inputs)
        between: Floats = margins[:, tags].max(axis=1) - margins[:, Tag.OTHER]
        return between

    rows, usual = described.inputs[indices[:MAX_EXPLAINED]], tagger.first.usual
    alone = np.eye(len(usual), dtype=bool)
    owed = np.mean([margins(row[None]) - margins(np.where(alone, usual, row)) for row in rows], axis=0)
    holds, sides = rows.mean(axis=0) > usual, []
    for side, sign in (("For", 1), ("Against", -1)):
        best = [at for at in np.argsort(-sign * owed) if sign * owed[at] > MIN_EFFECT and holds[at]][:GROUNDS]
        sides += [f"{side}: {'; '.join(f'it {described.names[at]}' for at in best)}."] if best else []
    return " ".join(sides)
