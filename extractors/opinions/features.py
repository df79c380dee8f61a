"""What is known of a candidate: its words and their neighbours by name, and how the text around it leans."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from heapq import nlargest
from typing import NamedTuple

from saguru.extractors.opinions.candidates import ENGLISH, MARK, Phrase, Sentence, candidates, sentences
from saguru.extractors.opinions.naming import listed_aspect
from saguru.models import polarity
from saguru.models.linear import probability, shipped
from saguru.models.tokeniser import Token

NEAR = 10  # tokens
CACHED = 4096
_LEVELS = (0.4, 1, 2)  # of log-odds
_CONTENT = frozenset({"動詞", "形容詞", "形状詞", "副詞", "名詞", ENGLISH})
_OPEN = frozenset({"動詞", "形容詞", "形状詞", "名詞", ENGLISH})
_LISTING = frozenset({"、", "，", "・", "と", "や", "も", "とか", "など", "及び", ",", "and", "or", "the"})
_PARTS = (
    *("target", "predicate", "second predicate", "strongest predicate", "modifier", "rest of the clause"),
    *("start of the clause", "words between commas", "sentence", "sentence before", "sentence after"),
)
_PRAISE, _COMPLAINT = ({part: f"{side} in the {part}" for part in _PARTS} for side in ("praise", "complaint"))


class DescribedPhrase(NamedTuple):
    sentence: Sentence
    offset: int  # of the sentence in its text
    candidate: Phrase
    cues: list[str]
    measures: dict[str, float]
    words: tuple[Sequence[Token], ...]  # for word vectors: the head, what is said of it, and the rest of its clause
    leanings: dict[range, float]  # of its modifier and predicates

    def place(self) -> tuple[int, int]:
        tokens, span = self.sentence.tokens, self.candidate.span
        return self.offset + tokens[span.start].start, self.offset + tokens[span.stop - 1].end


def describe(text: str) -> Iterator[list[DescribedPhrase]]:
    """The candidates of each sentence that has any."""
    parts = list(sentences(text))
    leanings = [0.0, *(_leaning(part, range(len(part.tokens))) for _, part in parts), 0.0]
    for at, (offset, part) in enumerate(parts):
        if found := candidates(part):
            yield list(_describe(part, offset, found, *leanings[at : at + 3]))


def _leaning(sentence: Sentence, span: range) -> float:
    """The polarity model's log-odds that some tokens praise."""
    if not span:
        return 0.0
    if not sentence.is_japanese:
        return _english_leaning(sentence.quote(span))
    features = polarity.japanese_features(sentence.tokens[span.start : span.stop])
    return shipped(polarity.WEIGHTS, polarity.TASK).margin(features)


@lru_cache(maxsize=CACHED)
def _english_leaning(text: str) -> float:
    return shipped(polarity.WEIGHTS, polarity.TASK).margin(polarity.english_features(text))


def _describe(
    sentence: Sentence, offset: int, found: Sequence[Phrase], earlier: float, whole: float, later: float
) -> Iterator[DescribedPhrase]:
    tokens, leaning = sentence.tokens, cache(partial(_leaning, sentence))
    for place, one in enumerate(found):
        span, (predicate, second, *_) = one.span, (*one.predicates, range(0), range(0))
        rest = range(span.stop, min(one.clause.stop, span.stop + 2 * NEAR))
        between = sum(other.span.stop <= predicate.start for other in found[place + 1 : place + NEAR])
        sayings = {part: leaning(part) for part in (one.modifier, *one.predicates) if part}
        leanings = {
            "target": leaning(span),
            "predicate": leaning(predicate),
            "second predicate": leaning(second),
            "strongest predicate": max(map(leaning, one.predicates), key=abs, default=0.0),
            "modifier": leaning(one.modifier),
            "rest of the clause": leaning(rest),
            "start of the clause": leaning(range(max(one.clause.start, span.start - NEAR), span.start)),
            "words between commas": leaning(_between_marks(tokens, span)),
            "sentence": whole,
            "sentence before": earlier,
            "sentence after": later,
        }
        is_aspect = listed_aspect(sentence.quote(span)) is not None
        measures = {_PRAISE[name]: value if value > 0 else 0 for name, value in leanings.items()}
        measures |= {_COMPLAINT[name]: -value if value < 0 else 0 for name, value in leanings.items()}
        measures |= {
            "tokens to the predicate": predicate.start - span.stop if predicate else NEAR,
            "phrases before the predicate": between,
            "tokens in the sentence": len(tokens),
            "tokens before it": span.start,
            "letters": len(sentence.quote(span)),
            "names an aspect": float(is_aspect),
            "is Japanese": float(sentence.is_japanese),
        }
        link = _link(tokens, span.stop)
        cues = [*_own_cues(sentence, one), *_context_cues(tokens, one, rest, min(between, 2))]
        cues += [f"names an aspect, before {link}"] * is_aspect
        for name, value in leanings.items():
            cues += _leaning_cues(name, bisect_left(_LEVELS, abs(value)), value > 0, link)
        said = [tokens[at] for part in (predicate, one.modifier) for at in part if tokens[at].pos in _OPEN]
        words = tokens[one.head.start : one.head.stop], said, [tokens[at] for at in rest if tokens[at].pos in _CONTENT]
        yield DescribedPhrase(sentence, offset, one, list(dict.fromkeys(cues)), measures, words, sayings)


def in_context(
    found: Sequence[DescribedPhrase], targets: Sequence[float], praises: Sequence[float]
) -> list[dict[str, float]]:
    """A sentence's candidates with the first models' margins of each other: a list shares a verdict, rivals do not."""
    rows, chances = [], list(map(probability, targets))
    best, second = nlargest(2, targets) if len(targets) > 1 else (targets[0], -NEAR / 2)
    listed, expected = [False, *map(_are_listed, found, found[1:]), False], sum(chances)
    for at, one in enumerate(found):
        row = {**one.measures, "as a target": targets[at], "as praise": praises[at]}
        for side, other in (("next", at + 1), ("last", at - 1)):
            is_there = 0 <= other < len(found)
            is_listed = listed[max(at, other)]
            shares = is_there and found[other].candidate.predicates[:1] == one.candidate.predicates[:1]
            for relation, holds in (("in its list", is_listed), ("of its predicate", shares), ("phrase", is_there)):
                row[f"{side} {relation} as a target"] = chances[other] if holds else 0.0
            row[f"{side} in its list as praise"] = praises[other] if is_listed else 0.0
            row[f"is in a list with the {side}"] = float(is_listed)
        row["lead over its best rival"] = targets[at] - (second if targets[at] == best else best)
        row["other targets expected"] = expected - chances[at]
        rows.append(row)
    return rows


def _are_listed(first: DescribedPhrase, second: DescribedPhrase) -> bool:
    gap = first.sentence.tokens[first.candidate.span.stop : second.candidate.span.start]
    return len(gap) <= 2 and all(token.lemma in _LISTING for token in gap)


def _between_marks(tokens: Sequence[Token], span: range) -> range:
    before, after = range(max(span.start - NEAR, 0), span.start), range(span.stop, min(span.stop + NEAR, len(tokens)))
    start = next((at + 1 for at in reversed(before) if tokens[at].pos == MARK), before.start)
    return range(start, next((at for at in after if tokens[at].pos == MARK), after.stop))


@lru_cache(maxsize=CACHED)
def _leaning_cues(name: str, level: int, is_praise: bool, link: str) -> tuple[str, str]:
    return f"{name} leans {level if is_praise else -level}", f"{name} leans {level} either way, after {link}"


def _shape(tokens: Sequence[Token], at: int) -> str:
    """A function word itself, and any other by its part of speech."""
    if not 0 <= at < len(tokens):
        return "edge"
    return tokens[at].pos if tokens[at].pos in _OPEN else tokens[at].lemma


def _link(tokens: Sequence[Token], at: int) -> str:
    """The particles after a phrase."""
    is_double = at + 1 < len(tokens) and tokens[at].pos == tokens[at + 1].pos == "助詞"
    return _shape(tokens, at) + (tokens[at + 1].lemma if is_double else "")


def _own_cues(sentence: Sentence, one: Phrase) -> list[str]:
    tokens, span = sentence.tokens, one.span
    head = tokens[span.stop - 1]
    kind = f"{head.pos} {head.pos2} {head.pos3}"
    cues = [f"head {head.lemma}", f"head is {kind}", f"head is {kind}, before {_link(tokens, span.stop)}"]
    cues.append(f"ends in {head.surface[-1:] if sentence.is_japanese else head.lemma[-2:]}")
    cues.append(f"{min(len(span), 4)} tokens of {head.pos}")
    for at in span:
        cues += [f"holds {tokens[at].lemma}", f"holds a {tokens[at].pos2}"]
    return cues


def _context_cues(tokens: Sequence[Token], one: Phrase, rest: range, between: int) -> list[str]:
    start, stop = one.span.start, one.span.stop
    link, before = _link(tokens, stop), _shape(tokens, start - 1)
    cues = [f"before {link}", f"after {before}", f"between {before} and {link}"]
    cues.append(f"after {_shape(tokens, start - 2)} {before}")
    cues.append(f"before {link}, {between} phrases from the predicate")
    for size in (2, 3):
        cues.append("before " + " ".join(_shape(tokens, at) for at in range(stop, stop + size)))
    cues.append("before the words " + " ".join(token.lemma for token in tokens[stop : stop + 2]))
    for predicate in one.predicates[:1]:
        first, *endings = tokens[predicate.start : predicate.stop]
        cues += [f"predicate {first.lemma}", f"{link} {first.lemma}", f"{link} {first.pos}, {between} phrases away"]
        cues.append(f"predicate ends in {tokens[predicate.stop - 1].form} before {_shape(tokens, predicate.stop)}")
        cues += [f"ending {token.lemma}" for token in endings]
        cues += [f"{first.pos} ending {token.lemma}" for token in endings]
    cues += [f"second predicate {tokens[at].lemma}" for second in one.predicates[1:2] for at in second]
    for at in one.modifier[:1]:
        cues += [f"modifier {tokens[at].lemma}", f"modifier is {tokens[at].pos}"]
    said = polarity.japanese_features(tokens[rest.start : rest.stop])
    cues += [f"clause has {name}" for name in said]
    cues += [f"soon {token.lemma}" for token in tokens[stop : stop + NEAR // 2]]
    cues += [f"earlier {token.lemma}" for token in tokens[max(0, start - NEAR // 2) : start]]
    cues += [f"later {token.lemma}" for token in tokens[rest.stop : rest.stop + 2 * NEAR] if token.pos in _CONTENT]
    cues += [f"next to {tokens[at].lemma}, at {at - start}" for at in (start - 2, start - 1) if at >= 0]
    cues.append(f"clause ends in {_shape(tokens, one.clause.stop - 1)}")
    return cues
