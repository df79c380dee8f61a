"""Gathering the candidates of every source, scoring them with one model, and choosing among them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from saguru.extractors.base import Loser
from saguru.extractors.reputation.copies import Copies, are_at_odds
from saguru.extractors.reputation.cues import cues_in, has_cue
from saguru.extractors.reputation.dating import article_date
from saguru.extractors.reputation.findings import Candidate
from saguru.extractors.reputation.lists import listed_reviews
from saguru.extractors.reputation.model import Model
from saguru.extractors.reputation.page import MAIN_SHARE, Page, common_ancestor, width
from saguru.extractors.reputation.prose import DescribedSection, described_sections, mention_flags, node_lines
from saguru.extractors.reputation.ratings import rating_in_text
from saguru.extractors.reputation.schema import marked_reviews
from saguru.extractors.reputation.sections import Section
from saguru.extractors.reputation.wrapper import Output, Wrapper, priority
from saguru.extractors.text import fold, has_japanese, squash
from saguru.extractors.values.datelines import looks_dated
from saguru.extractors.values.sentences import has_sentence
from saguru.models.linear import LinearModel

KEEP_LINE = 0.45  # a little under even odds, since a lost line breaks the text around it
KEEP_PASSAGE = 0.5
GREATEST_DISTANCE = 200  # stands in for the paper's r_max, so that a page's scores do not depend on other pages
PRIORITY_SHARE = 0.1  # of a score. The rest is the chance that the passage is right
CUE_CHARACTERS = 3000
OPENING = 300  # characters, by which a copy on the same page is known
START = 20  # letters that two writers hardly share
MANY_REVIEWS = 3
DENSE_ENOUGH = 0.5  # past this, more signs of an opinion do not make it likelier to be of the keyword
TYPICAL_SURENESS = 0.8
TRUSTED = 2.0  # the value of a rare but telling feature, which regularisation then shrinks less

_HEADED = ("article", "heading", "label")
_UNHEADED = ("mention", "pattern")
_HUMBLE_THOUGHT = "思っており"  # how a shop says what it hopes for
# A plot or a report has these too, so they count only beside other signs of experience.
_WEAK_SIGNS = frozenset({"but", "though", "だが", "ものの", "isn't", "doesn't", "didn't", "wasn't", "..."})
_OUR_BUSINESS = re.compile("(?:^|[。、\n])(?:当院|当店|当館|当社|弊社|当クリニック)")  # outside a quotation
_ENGLISH = re.compile(r"\b(?:the|and|it|this|with|very|for|my|you)\b")


@dataclass(frozen=True, slots=True)
class Reading:
    """All that is known of a page before the line and passage models are asked."""

    page: Page
    output: Output | None
    reviews: list[Candidate]  # from lists and markup
    sections: list[DescribedSection]
    losers: list[Loser] = field(default_factory=list)


def read(page: Page, wrapper: Wrapper, to_learn: bool = False) -> Reading:
    losers: list[Loser] = []
    listed, taken = listed_reviews(page, losers)
    in_lists = sum(page.prose_in(one.lines) for one in listed)
    if len(listed) >= MANY_REVIEWS and in_lists > MAIN_SHARE * page.prose_in(range(len(page.lines))) and not to_learn:
        # The wrapper's one passage could only be among these. The rest is the site's own text, good only to learn from.
        return Reading(page, None, listed + marked_reviews(page), [], losers)
    output = wrapper.f(page.document, page.keyword_texts)
    sections = [] if page.is_by_keyword else described_sections(page, output, taken)
    return Reading(page, output, listed + marked_reviews(page), sections, losers)


def candidates(reading: Reading, line_model: LinearModel) -> list[Candidate]:
    """Every candidate, with all of its features."""
    found = [*reading.reviews, *_passages(reading, line_model)]
    chosen = node_lines(reading.page, reading.output.match.node) if reading.output else range(0)
    for candidate in found:
        candidate.features |= _content_features(candidate)
        if reading.output and max(chosen.start, candidate.lines.start) < min(chosen.stop, candidate.lines.stop):
            rank = priority(reading.output.margin, reading.output.match.distance, GREATEST_DISTANCE)
            candidate.features["priority of the wrapper's output"] = rank
    return found


def choose(reading: Reading, model: Model) -> tuple[list[Candidate], list[Loser]]:
    """The winners in the page's order, and the losers."""
    losers = list(reading.losers)
    kept = []
    for candidate in candidates(reading, model.lines):
        candidate.score = _probability(model.passages, candidate.features)
        if candidate.score >= KEEP_PASSAGE and candidate.is_article and _is_owners(reading.page, candidate):
            losers.append(candidate.lost(reading.page.document, "the keyword's own words"))
        elif candidate.score >= KEEP_PASSAGE:
            kept.append(candidate)
        else:
            losers.append(
                candidate.lost(reading.page.document, f"not an opinion of the keyword (score {candidate.score:.2f})")
            )
    winners = _without_copies(reading.page, kept, losers)
    for winner in winners:
        winner.score += PRIORITY_SHARE * (_scaled_priority(reading.page, model.wrapper, winner) - winner.score)
    return sorted(winners, key=lambda one: one.lines.start if one.lines else math.inf), losers


def _is_owners(page: Page, passage: Candidate) -> bool:
    """Nobody reviews themselves, however personal a director's greeting sounds."""
    if passage.features["titled as a review"]:
        return False
    for heading in page.headings_over(passage.lines.start):
        if has_cue("voices_headings", heading) or has_cue("review_headings", heading):
            return False
        if has_cue("owner_headings", heading):
            return True
    return page.is_own_site or _OUR_BUSINESS.search(passage.text) is not None


def _scaled_priority(page: Page, wrapper: Wrapper, candidate: Candidate) -> float:
    """The paper's priority, from 0 to 1, for a passage of any source. Distance is counted in lines.

    What a list or markup calls a review needs no classifier, and has the whole margin.
    """
    margin = max(-1.0, wrapper.f_con(page.document, candidate.text.split("\n"))) if candidate.is_article else 1.0
    start = candidate.lines.start
    mention = page.mention_before(start + 1)
    distance = GREATEST_DISTANCE if mention is None or not candidate.lines else start - mention
    return (priority(margin, distance, GREATEST_DISTANCE) + 1) / 3


def _passages(reading: Reading, line_model: LinearModel) -> Iterator[Candidate]:
    page = reading.page
    is_headed = any(one.section.kind in _HEADED and page.prose_in(one.section.lines) for one in reading.sections)
    for described in reading.sections:
        chances = (_probability(line_model, features) for features in described.features)
        kept = {n: chance for n, chance in zip(described.lines, chances, strict=True) if chance >= KEEP_LINE}
        if not any(has_sentence(page.lines[n].text) or has_cue("experience", page.folded[n]) for n in kept):
            continue
        lines = [page.lines[number] for number in kept]
        section = described.section
        titles = f"{page.folded[0]}\n{page.folded[section.anchor]}"
        is_titled = section.kind not in _UNHEADED and has_cue("review_titles", titles)
        mean = sum(kept[line.number] * len(line.text) for line in lines) / sum(len(line.text) for line in lines)
        yield Candidate(
            text="\n".join(line.text for line in lines),
            element=common_ancestor(lines[0].block, lines[-1].block),
            lines=range(lines[0].number, lines[-1].number + 1),
            features={
                f"from {section.kind}": 1.0,
                "sureness of its lines": 4 * (mean - TYPICAL_SURENESS),
                "prose on a page that sells": TRUSTED * (page.sells and not is_titled),
                "prose beside reviews": TRUSTED * (len(reading.reviews) > 1),
                "titled as a review": TRUSTED * is_titled,
                **_mention_features(page, section),
                "outside the keyword's own section": float(is_headed and section.kind not in _HEADED),
            },
            rating=_section_rating(page, [section.anchor, *section.lines]) if section.kind != "mention" else None,
            date=_section_date(page, section, lines[0].number),
            is_article=True,
        )


def _mention_features(page: Page, section: Section) -> dict[str, float]:
    """How running text brings the keyword in: as a sentence's subject, or in passing."""
    if section.kind not in _UNHEADED:
        return {}
    flags = [mention_flags(page, number) for number in page.mentions_in(section.lines) or [section.anchor]]
    return {
        "named as the subject": float(any("named as the subject" in one for one in flags)),
        "only named in passing": TRUSTED * all("named in passing" in one for one in flags),
        "only named late in a line": float(all("named early in the line" not in one for one in flags)),
    }


def _section_rating(page: Page, numbers: Sequence[int]) -> float | None:
    """The rating of a section that shows just one."""
    labels = (page.folded[n] for n in numbers if not page.is_prose[n] or page.rank(n))
    ratings = {rating for text in labels if not looks_dated(text) and (rating := rating_in_text(text, page.stars))}
    return ratings.pop().out_of_five() if len(ratings) == 1 else None


def _section_date(page: Page, section: Section, start: int) -> str | None:
    heading = page.heading_before(start)
    is_entry = heading is not None and len(page.folded[heading]) < 20 and looks_dated(page.folded[heading])
    title = section.anchor if section.kind == "article" else page.title_line
    return article_date(page, heading if is_entry else None, title)


def _content_features(candidate: Candidate) -> dict[str, float]:
    text = candidate.text[:CUE_CHARACTERS]
    kind = "prose" if candidate.is_article else "review"
    if not has_japanese(text) and not _ENGLISH.search(text.lower()):
        return {f"{kind} that cannot be read": 1.0}
    return voice_features(text, kind)


def voice_features(text: str, kind: str) -> dict[str, float]:
    """Whose voice a text is in. The SVM cannot tell: it sees no particles, endings or pronouns."""
    folded = fold(text)
    experience = cues_in("experience", folded.replace(_HUMBLE_THOUGHT, ""))
    told, sold = 0 if _WEAK_SIGNS.issuperset(experience) else len(experience), len(cues_in("selling", folded))
    return {
        f"{kind}: nothing but selling": TRUSTED * (sold > 0 and not told),
        f"{kind}: experience over selling": 2 * (told - sold) / (told + sold + 2),
        f"{kind}: density of experience": min(DENSE_ENOUGH, math.log((told + 0.5) / (width(text) / 200 + 1))),
    }


def _probability(model: LinearModel, features: dict[str, float]) -> float:
    return 0.5 + 0.5 * math.tanh(model.margin(features) / 2)


def _without_copies(page: Page, kept: list[Candidate], losers: list[Loser]) -> list[Candidate]:
    """A review may be on the page twice, or in its markup too. The visible, longer one stays, with all the details."""
    if len(kept) < 2:
        return kept
    ordered = sorted(kept, key=lambda one: (not one.lines, one.is_article, -len(one.text)))
    copies = Copies()
    by_ending: dict[str, Candidate] = {}
    by_start: dict[str, Candidate] = {}
    winners = []

    def may_copy(later: Candidate, number: int) -> bool:
        return not _are_two_writers(ordered[number], later)

    for candidate in ordered:
        number = copies.add(candidate.text[:OPENING], partial(may_copy, candidate))
        ending = squash(candidate.text.rpartition("\n")[2])
        original = ordered[number] if number is not None else by_ending.get(ending)
        if original is None and not candidate.lines:  # the whole of a review that the page cuts short under a title
            original = by_start.get(_start(candidate.text))
        if original is None and not candidate.lines and len(kept) == 2 and ordered[0].is_article:
            original = ordered[0]  # a critic's article, and its own summary in markup
        if original is None or (number is None and _differ(original, candidate)):
            by_ending.setdefault(ending, candidate)
            if len(start := _start(candidate.text.partition("\n")[2])) == START:
                by_start[start] = candidate
            winners.append(candidate)
            continue
        original.rating = candidate.rating if original.rating is None else original.rating
        original.date = original.date or candidate.date
        losers.append(candidate.lost(page.document, "a copy of another passage on the page"))
    return winners


def _start(text: str) -> str:
    return squash(text[: 3 * START])[:START]


def _differ(first: Candidate, second: Candidate) -> bool:
    """Whether two reviews that end in the same few words are by different people."""
    is_other = bool(second.lines) and (first.text != second.text or first.date != second.date)
    return is_other or _are_two_writers(first, second)


def _are_two_writers(first: Candidate, second: Candidate) -> bool:
    """Markup may give a visible review another date or scale, so it must differ in both."""
    if bool(first.lines) != bool(second.lines):
        by_date = are_at_odds((first.date, second.date), (None, None))
        return by_date and are_at_odds((None, None), (first.rating, second.rating))
    are_named_apart = first.byline not in second.byline and second.byline not in first.byline
    return are_named_apart or are_at_odds((first.date, second.date), (first.rating, second.rating))
