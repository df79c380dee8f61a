"""Summing up a seed's reviews."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import partial
from statistics import fmean
from typing import Any

from saguru.extractors.profiles.findings import Opinions, Passage, Quotation, ReviewTopic, SourcePage, Target
from saguru.extractors.reputation.copies import Copies, are_at_odds
from saguru.extractors.text import squash

Review = dict[str, Any]

PASSAGES_PER_POLARITY = 3
ALL_KEPT = ("negative", "mixed")  # Someone has to read each complaint.
QUOTATIONS_PER_POLARITY = 2
READABLE_CHARACTERS = 400
CONFIDENCE_Z = 1.96
MOST_TOPICS = 8
STOCK_PHRASES = 240  # UTF-8 bytes. Two writers may agree by chance on so much, and a longer likeness is a repost
_SENTENCE = re.compile(r"(?:[^。！？!?.\n]|\.(?=\S))+[。！？!?.]*")
_FAVOUR = {"positive": 1.0, "mixed": 0.5, "neutral": 0.5, "negative": 0.0}


def originals(reviews: Iterable[Review]) -> list[Review]:
    """Best first, as the paper ranks them, and a text that was copied between pages only once."""
    copies, ranked = Copies(), sorted(reviews, key=lambda review: -review["score"])

    def may_copy(later: Review, number: int) -> bool:
        earlier = ranked[number]
        if later["url"] == earlier["url"]:  # The page's own copies have gone, by more than a record shows.
            return False
        is_long = min(len(later["text"].encode()), len(earlier["text"].encode())) > STOCK_PHRASES
        return is_long or not are_at_odds((earlier["date"], later["date"]), (earlier["rating"], later["rating"]))

    return [review for review in ranked if copies.add(review["text"], partial(may_copy, review)) is None]


def sum_up(pages: Sequence[SourcePage]) -> Opinions:
    reviews = originals(review for page in pages for review in page.reviews)
    aspects: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_name: defaultdict[str, list[Review]] = defaultdict(list)
    for review in reviews:
        for opinion in review["opinions"]:
            by_name[opinion["name"]].append(opinion | {"date": review["date"], "url": review["url"]})
            if opinion["aspect"]:
                aspects[opinion["aspect"]][opinion["polarity"]] += 1
    ratings = [review["rating"] for review in reviews if review["rating"] is not None]
    favourable = sum(_FAVOUR[review["polarity"]] for review in reviews)
    return Opinions(
        count=len(reviews),
        polarities=dict(Counter(review["polarity"] for review in reviews)),
        aspects={name: dict(counts) for name, counts in sorted(aspects.items(), key=lambda pair: -pair[1].total())},
        targets=tuple(map(_target, sorted(by_name.values(), key=len, reverse=True))),
        rating=round(fmean(ratings), 2) if ratings else None,
        score=round(wilson_lower_bound(favourable, len(reviews)), 3) if reviews else None,
        passages=tuple(passage for polarity in _FAVOUR for passage in _representative(reviews, polarity)),
    )


def _target(opinions: list[dict[str, Any]]) -> Target:
    sides: dict[str, list[Quotation]] = {"positive": [], "negative": []}
    months: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for one in sorted(opinions, key=lambda one: -one["score"]):
        sides[one["polarity"]].append(Quotation(**{field.name: one[field.name] for field in fields(Quotation)}))
        if one["date"]:
            months[one["date"][:7]][one["polarity"]] += 1
    aspects = Counter(one["aspect"] for one in opinions if one["aspect"])
    return Target(
        name=opinions[0]["name"],
        aspect=max(aspects, key=aspects.__getitem__, default=None),
        positive=len(sides["positive"]),
        negative=len(sides["negative"]),
        spellings=tuple(spelling for spelling, _ in Counter(one["target"] for one in opinions).most_common()),
        months={month: dict(counts) for month, counts in sorted(months.items())},
        quotations=tuple(quotation for side in sides.values() for quotation in side[:QUOTATIONS_PER_POLARITY]),
    )


def topics_of(pages: Sequence[SourcePage], keyword: str) -> tuple[ReviewTopic, ...]:
    """What the reviews talk about, by KeyGraph over their sentences. Words that recur, if any do."""
    reviews = originals(review for page in pages for review in page.reviews)
    if not (sentences := [sentence for review in reviews for sentence in _SENTENCE.findall(review["text"])]):
        return ()
    from saguru.extractors.keygraph.options import Options
    from saguru.extractors.keygraph.summariser import UntimedPosts
    from saguru.extractors.keygraph.words import read_all

    name = squash(keyword)
    bags = [
        (tuple(w for w in words if squash(w) not in name), tuple(t for t in terms if squash(t) not in name))
        for words, terms in read_all(sentences, Options())
    ]
    text = UntimedPosts(Options())
    text.add(sentences, bags)
    topics = []
    for summary in text.finish():
        repeated = {keyword.word for keyword in summary.keywords if keyword.posts > 1}
        for topic in summary.topics:
            if words := tuple(word for word in topic.words if word in repeated or not repeated):
                topics.append(ReviewTopic(words=words, sentence=topic.post))
    return tuple(topics[:MOST_TOPICS])


def wilson_lower_bound(favourable: float, count: int) -> float:
    """The lower end of Wilson's interval for the favourable share, so that few reviews cannot rank high.

    >>> round(wilson_lower_bound(1, 1), 2), round(wilson_lower_bound(40, 50), 2)
    (0.21, 0.67)
    """
    share, z2 = favourable / count, CONFIDENCE_Z**2
    spread = CONFIDENCE_Z * math.sqrt(share * (1 - share) / count + z2 / (4 * count**2))
    return max((share + z2 / (2 * count) - spread) / (1 + z2 / count), 0.0)


def _representative(reviews: list[Review], polarity: str) -> list[Passage]:
    """Those that are short enough to read, one per site before any site's second."""
    turns: Counter[str] = Counter()
    ranked = []
    for review in sorted(reviews, key=lambda review: len(review["text"]) > READABLE_CHARACTERS):
        if review["polarity"] == polarity:
            ranked.append((turns[review["site"]], review))
            turns[review["site"]] += 1
    best = sorted(ranked, key=lambda pair: pair[0])[: None if polarity in ALL_KEPT else PASSAGES_PER_POLARITY]
    names = ("text", "polarity", "rating", "date", "site", "url", "xpath")
    return [Passage(**{name: review[name] for name in names}) for _, review in best]
