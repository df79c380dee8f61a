"""A BIO chunker: finds one run of tokens, as YamCha does for the recipe paper's titles (§2.3.4).

Each token is classed as the run's beginning, its inside or outside by a linear model over a window
of its neighbours. YamCha decides token by token; since exactly one run is wanted, we take the most
probable sequence of the form O* B I* O*.
"""

import math
from collections.abc import Iterable, Sequence

from saguru.models.linear import LinearModel, fit

WINDOW = 2  # tokens on each side, YamCha's default
MIN_COUNT = 4  # of a feature that is kept
FEW_TOKENS = 100  # so few that every feature is needed
Tokens = Sequence[Sequence[str]]  # each token's own features


def train(examples: Iterable[tuple[Tokens, range]], task: str) -> LinearModel:
    rows, tags = [], []
    for tokens, run in examples:
        rows += _windows(tokens)
        tags += ["O" if place not in run else "B" if place == run.start else "I" for place in range(len(tokens))]
    return fit(rows, tags, task=task, min_count=MIN_COUNT if len(rows) > FEW_TOKENS else 1, min_weight=0.05)


def chunk(model: LinearModel, tokens: Tokens) -> range:
    best, found = -math.inf, range(0)
    running, start = -math.inf, 0
    for place, features in enumerate(_windows(tokens)):
        scores = model.scores(features)
        outside = scores.get("O", 0.0)
        begin, inside = scores.get("B", 0.0) - outside, scores.get("I", 0.0) - outside
        running, start = (begin, place) if begin > running + inside else (running + inside, start)
        if running > best:
            best, found = running, range(start, place + 1)
    return found


def _windows(tokens: Tokens) -> list[list[str]]:
    padded = [*[["edge"]] * WINDOW, *tokens, *[["edge"]] * WINDOW]
    return [
        [f"{offset - WINDOW:+} {name}" for offset in range(2 * WINDOW + 1) for name in padded[place + offset]]
        for place in range(len(tokens))
    ]
