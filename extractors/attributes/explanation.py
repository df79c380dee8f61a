"""In plain words, what spoke for and against each candidate, and why an asked attribute stayed blank."""

from collections.abc import Iterator

from saguru.extractors.attributes.aboutness import Features
from saguru.extractors.attributes.candidates import Candidate
from saguru.extractors.attributes.choose import MIN_BEST_SCORE, MIN_SCORE, Scored, all_candidates
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.labels import meaning
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.scorer import Scorer
from saguru.extractors.base import Loser
from saguru.models.network import Network

MAX_LOSERS = 100
MIN_SHOWN = 0.01  # A candidate that scores less is shown only if it reads like a fact.
GROUNDS = 3  # on each side
MIN_EFFECT = 0.1  # in log-odds
MIN_SHARE = 0.35  # of the largest effect


def grounds(network: Network, features: Features) -> str:
    """The features that moved the score most."""
    effects = sorted(network.effects(features), key=lambda effect: -abs(effect[2]))
    least = max(MIN_EFFECT, MIN_SHARE * abs(effects[0][2]))
    sides = []
    for side, sign in (("For", 1), ("Against", -1)):
        own = [(name, holds) for name, holds, effect in effects if sign * effect > least]
        # What holds is easier to read than what does not.
        names = [name for name, holds in own if holds] or [f"it is not so that {name}" for name, _ in own[:1]]
        sides += [f"{side}: {'; '.join(names[:GROUNDS])}."] if names else []
    return " ".join(sides)


def losers(question: Question, scorer: Scorer, scored: Scored, taken: list[Candidate]) -> Iterator[Loser]:
    """The asked attributes that are blank, and then the candidates that came nearest."""
    lost = sorted(scored.features.keys() - set(taken), key=lambda one: (-one.score, one.span))
    answered = {meaning(one.label) for one in taken}
    for word in question.subject.attributes:
        if meaning(word) not in answered:
            yield Loser(word, "asked for, and blank", "", _why_blank(question, word, lost, taken))
    for one in [one for one in lost if one.score > MIN_SHOWN or one.wording > 0][:MAX_LOSERS]:
        reason = f"{_reason(one, taken)} (score {one.score:.2f})"
        yield Loser(
            f"{one.label}: {one.value[:80]}",
            reason,
            question.place_of(one),
            grounds(scorer.pairs, scored.features[one]),
        )


def _reason(one: Candidate, taken: list[Candidate]) -> str:
    if one.score < MIN_SCORE:
        return "not likely to be the entity's" if one.wording > 0 else "not likely to be a labelled fact"
    if not taken:
        return f"no pair on the page scores {MIN_BEST_SCORE}"
    is_second = any(label_key(other.label) == label_key(one.label) for other in taken)
    return "the attribute has a likelier value" if is_second else "overlaps a likelier pair"


def _why_blank(question: Question, word: str, lost: list[Candidate], taken: list[Candidate]) -> str:
    if best := next((one for one in lost if meaning(one.label) == meaning(word)), None):
        return f"The nearest, {best.label}: {best.value[:40]}, scores {best.score:.2f}: {_reason(best, taken)}."
    if any(meaning(one.label) == meaning(word) for one in all_candidates(question)):
        return "The word is on the page, but what follows it does not read like its value."
    return "No label on the page is this word or a paraphrase of it."
