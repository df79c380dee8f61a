"""From scored candidates to opinions: one for each target and polarity, with the words that say so."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from saguru.extractors.opinions.candidates import MARK
from saguru.extractors.opinions.features import DescribedPhrase
from saguru.extractors.opinions.findings import Opinion
from saguru.extractors.opinions.naming import aspect_of, name_of
from saguru.models.linear import probability

# Measured across sites. F1 peaks near half of its own value, and the models are less sure of a complaint.
KEEP = {True: 0.31, False: 0.21}
CLEAR = 0.8  # log-odds at which a predicate speaks for itself

Judged = tuple[Sequence[DescribedPhrase], Sequence[tuple[float, float]]]


def best_opinions(sentences: Iterable[Judged], spellings: Mapping[str, str]) -> list[Opinion]:
    """In the text's order. What is said twice counts once."""
    best: dict[tuple[str, str], Opinion] = {}
    for found, verdicts in sentences:
        for opinion in _opinions(found, verdicts, spellings):
            key = opinion.name, opinion.polarity
            if key not in best or opinion.score > best[key].score:
                best[key] = opinion
    return list(best.values())


def _opinions(
    found: Sequence[DescribedPhrase], verdicts: Sequence[tuple[float, float]], spellings: Mapping[str, str]
) -> Iterator[Opinion]:
    scores = [chance * probability(abs(praise)) for chance, praise in verdicts]
    phrases: list[list[int]] = []
    for at, (one, (_, praise)) in enumerate(zip(found, verdicts, strict=True)):
        if scores[at] < KEEP[praise > 0]:
            continue
        touches = phrases and found[phrases[-1][-1]].candidate.span.stop == one.candidate.span.start
        if touches and not one.sentence.is_japanese:  # battery life
            phrases[-1].append(at)
        else:
            phrases.append([at])
    for places in phrases:
        first, last, surest = found[places[0]], found[places[-1]], max(places, key=scores.__getitem__)
        sentence, is_praise = last.sentence, verdicts[surest][1] > 0
        span = range(first.candidate.span.start, last.candidate.span.stop)
        target, words = sentence.quote(span), sentence.quote(_saying(first, last, is_praise) or last.candidate.clause)
        yield Opinion(
            target=target,
            polarity="positive" if is_praise else "negative",
            words=words,
            aspect=aspect_of(target, words),
            name=name_of(sentence, span, last.candidate.head, spellings),
            sentence=sentence.text.strip(),
            score=round(scores[surest], 3),
        )


def _saying(first: DescribedPhrase, last: DescribedPhrase, is_praise: bool) -> range:
    """The nearest words that clearly lean the opinion's way, or else all the predicates of its clause."""
    sign = 1 if is_praise else -1
    modifier, predicates = first.candidate.modifier, last.candidate.predicates
    leanings = first.leanings | last.leanings
    own = [one for one in predicates if one.start < last.candidate.clause.stop] or predicates[:1]
    parts = [*own[:1], modifier, *own[1:]] if own and own[0].start - last.candidate.span.stop <= 3 else [modifier, *own]
    clear = (part for part in parts if part and sign * leanings[part] >= CLEAR)
    chosen = next(clear, range(own[0].start, own[-1].stop) if own else modifier)
    if chosen == modifier or not last.sentence.is_japanese:
        return chosen
    tokens, start, stop = last.sentence.tokens, chosen.start, chosen.stop
    while start > last.candidate.span.stop and tokens[start - 1].pos not in ("助詞", MARK):  # とても気持ち|よく
        start -= 1
    return range(start, stop + (stop < len(tokens) and tokens[stop].lemma == "て"))
