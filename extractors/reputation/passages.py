"""From scored lines to passages, and the features that tell an opinion from a seller's words or a mere mention."""

import re
from collections.abc import Iterator, Mapping, Sequence

from saguru.extractors.reputation.cues import LABEL_WIDTH, cues_in, has_cue, width
from saguru.extractors.reputation.dating import article_date
from saguru.extractors.reputation.findings import Excerpt
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.prose import SURE, mention_features, page_features, section_features, surest_of
from saguru.extractors.reputation.sections import Section
from saguru.extractors.values.datelines import looks_dated
from saguru.extractors.values.ratings import rating_in_text, star_scale
from saguru.extractors.values.sentences import has_sentence

KEEP_LINE = 0.25  # measured across sites: a lost line costs more than a stray one
CUE_CHARACTERS = 2000
VOICE_LINES = 30
DIARY_HEADING = 20  # characters

_OUR_BUSINESS = re.compile("(?:^|[。、\n])(?:当院|当店|当館|当社|弊社|当クリニック)")  # outside a quotation
_INTRODUCTION = re.compile("めまして|と申します|my name is")


def passages(
    inquiry: Inquiry, title: int, lines: Mapping[int, list[Section]], chances: Sequence[float], reviews: int
) -> Iterator[Excerpt]:
    """A kept line goes to the surest section that holds it. Mentions whose lines run into each other are one."""
    groups: dict[Section, dict[int, float]] = {}
    last = None
    for (number, held), chance in zip(lines.items(), chances, strict=True):
        if chance >= KEEP_LINE:
            runs_on = last and held[0].kind == last.kind == "mention" and held[0].lines.start <= max(groups[last]) + 1
            last = last if last and runs_on else held[0]
            groups.setdefault(last, {})[number] = chance
    if not groups:
        return
    of_page = _page_features(inquiry, title, reviews) | page_features(inquiry, title, [*groups])
    surest = surest_of([*groups])
    for section, kept in groups.items():
        first, last_line = min(kept), max(kept)
        yield Excerpt(
            text="\n".join(inquiry.lines[number].text for number in kept),
            element=inquiry.page.holder(first, last_line + 1).element,
            lines=range(first, last_line + 1),
            features=of_page | section_features(inquiry, section, surest) | _features(inquiry, title, section, kept),
            rating=_rating(inquiry, [section.anchor, *section.lines]) if section.kind != "mention" else None,
            date=_date(inquiry, first, title),
            is_article=True,
        )


def is_owners(features: Mapping[str, float]) -> bool:
    """Nobody reviews themselves, however personal a director's greeting sounds."""
    is_quoted = features["its heading speaks of customers' voices"] or features["the title is a review's"]
    return bool(features["the site is the keyword's own"] and not is_quoted)


def _page_features(inquiry: Inquiry, title: int, reviews: int) -> dict[str, float]:
    labels = "\n".join([text for text in inquiry.folded if len(text) < LABEL_WIDTH])
    prose = [number for number, is_prose in enumerate(inquiry.is_prose) if is_prose][:VOICE_LINES]
    return {
        "the site is the keyword's own": inquiry.is_own_site,
        "the site's header or footer names the keyword": any(
            inquiry.page.regions[number] in ("header", "footer") for number in inquiry.mentions if number != title
        ),
        "a part of the title is just the name": any(map(inquiry.name.equals, inquiry.page.about.title)),
        "the site is an organisation's": len(set(cues_in("organisations", labels))),
        "the page is dated like a post": article_date(inquiry.document, None, title) is not None,
        "the page is worded as a review": inquiry.mean_voice(prose),
        "the page has a button to buy": has_cue("shop_page", labels),
        "the page has a list of reviews": min(reviews, 3),
        "the page shows program code": min(10, sum(line.box.tag == "pre" for line in inquiry.lines)),
        "the writer gives the keyword as their name": any(
            _INTRODUCTION.search(inquiry.folded[n]) for n in inquiry.mentions
        ),
    }


def _features(inquiry: Inquiry, title: int, section: Section, kept: Mapping[int, float]) -> dict[str, float]:
    text = "\n".join(inquiry.folded[number] for number in kept)[:CUE_CHARACTERS]
    sizes = {number: len(inquiry.folded[number]) for number in kept}
    told, sold = len(cues_in("experience", text)), len(cues_in("selling", text))
    over = inquiry.page.heading_over[min(kept)]
    headings = "\n".join(
        inquiry.folded[one.start] for one in (over.path() if over else ()) if width(one.text) <= LABEL_WIDTH
    )
    return {
        **mention_features(inquiry, title, 0 if section.kind in SURE else section.anchor),
        "its lines are likely": sum(kept[number] * size for number, size in sizes.items()) / sum(sizes.values()),
        "its best line is likely": max(kept.values()),
        "it is long": min(width(text), 1000) / LABEL_WIDTH,
        "it has a sentence": has_sentence(text),
        "it is worded as a review": inquiry.mean_voice(kept),
        "its best line is worded as a review": max(inquiry.voice(inquiry.folded[number]) for number in kept),
        "it is a small part of the page": 1 - min(1, sum(sizes.values()) / max(1, inquiry.prose_in())),
        "it tells of experience": min(3, told / (width(text) / 200 + 1)),
        "it sells": min(3, sold / (width(text) / 200 + 1)),
        "it tells more than it sells": (told - sold) / (told + sold + 2),
        "it speaks of our business": _OUR_BUSINESS.search(text) is not None,
        "its heading is an owner's greeting": has_cue("owner_headings", headings),
        "its heading speaks of customers' voices": has_cue("voices_headings", headings),
    }


def _rating(inquiry: Inquiry, numbers: Sequence[int]) -> float | None:
    """The rating of a section that shows just one."""
    labels = (inquiry.folded[n] for n in numbers if not inquiry.is_prose[n] or inquiry.is_heading(n))
    stars = star_scale(inquiry.document.text)
    ratings = {rating for text in labels if (rating := rating_in_text(text, stars)) and not looks_dated(text)}
    return ratings.pop().out_of_five() if len(ratings) == 1 else None


def _date(inquiry: Inquiry, start: int, title: int) -> str | None:
    over = inquiry.page.heading_over[start]
    is_entry = over and len(over.text) < DIARY_HEADING and looks_dated(inquiry.folded[over.start])
    return article_date(inquiry.document, over.start if over and is_entry else None, title)
