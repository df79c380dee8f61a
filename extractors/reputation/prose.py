"""Features of each line of running text, from which a model tells the opinion of the keyword from what is around it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from saguru.extractors.page.outline import Heading
from saguru.extractors.reputation.cues import DETAILS, LABEL_WIDTH, PROSE_WIDTH, has_cue, is_byline, markup, width
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.sections import NEARBY, Section, is_content, is_emphasised, is_in_passing, is_label
from saguru.extractors.values.ratings import rating_in_text
from saguru.extractors.values.sentences import has_sentence

SURE = ("article", "heading", "lead")
INTRODUCED = "the name is the sentence's topic, or what the writer bought, visited or read"
FARTHEST = 6  # a long review may not repeat the name for pages

_AS_A_MEANS = re.compile("で(?:購入|買|注文|読)")
_OTHER_NAME = re.compile("[「『][^」』]{2,25}[」』]")
_TERM = re.compile("[ァ-ー]{3,}|[一-鿿]{2,}|[a-z][a-z0-9]{3,}")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_KINDS = {
    "article": "the page's title names the keyword",
    "heading": "it is under the keyword's heading",
    "lead": "the article opens with the keyword",
    "label": "it is under the keyword's label",
    "shared article": "the title names the keyword among others",
    "mention": "it is near a mention",
}
_BREAKS = [
    f"{what} come between the name and it" for what in ("paragraphs", "turns", "headings", "labels", "other names")
]


def candidate_lines(inquiry: Inquiry, found: Sequence[Section], taken: set[int]) -> dict[int, list[Section]]:
    """The lines of text in any section, in order, each with the sections that hold it."""
    holders = defaultdict(list)
    for section in found:
        for number in section.lines:
            holders[number].append(section)

    def is_text(number: int) -> bool:
        line = inquiry.lines[number]
        is_plain = line.link_share < 0.9 and line.box.tag != "pre" and not inquiry.is_heading(number)
        is_cell = line.box.tag in ("td", "th") and len(line.box) == 1 and width(line.text) < PROSE_WIDTH
        if is_cell and "。" not in line.text and not has_cue("experience", inquiry.folded[number]):
            return False  # a table's fact or button, and no running text
        return is_plain and is_content(inquiry, number) and any(map(str.isalpha, line.text))

    return {number: holders[number] for number in sorted(holders) if number not in taken and is_text(number)}


def line_features(inquiry: Inquiry, title: int, lines: Mapping[int, list[Section]]) -> Iterator[dict[str, float]]:
    if not lines:
        return
    numbers = list(lines)
    found = list(dict.fromkeys(held[0] for held in lines.values()))
    of_page, surest = page_features(inquiry, title, found), surest_of(found)
    of_section = {section: section_features(inquiry, section, surest) for section in found}
    of_mention, of_heading = cache(partial(mention_features, inquiry, title)), cache(partial(_heading, inquiry))
    homes: Counter[object] = Counter()
    for line in (inquiry.lines[number] for number in numbers if inquiry.is_prose[number]):
        homes.update({line.box.parent: len(line.text), line.box.signature: len(line.text)})
    opening = next((n for n in numbers[: len(numbers) // 2] if inquiry.mentions_in(range(n, n + 1))), 0)
    prose = max(1, homes.total() // 2)
    voices = [inquiry.voice(inquiry.folded[number]) for number in numbers]
    images = {number for number, _ in inquiry.page.images}
    drift = _drift(inquiry, min(numbers[0], *(section.anchor for section in lines[numbers[0]])), numbers[-1])
    for place, number in enumerate(numbers):
        line, folded = inquiry.lines[number], inquiry.folded[number]
        mention, breaks, is_past_end = drift[number]
        kinds, inside = {section.kind for section in lines[number]}, inquiry.inside(line.block)
        size, later = width(folded), inquiry.mentions_in(range(number + 1, number + 1 + FARTHEST))
        section, is_short = lines[number][0], size <= LABEL_WIDTH
        is_sure = section.kind in SURE
        nearest = section.anchor if mention is None else mention
        yield {
            **of_page,
            **of_section[section],
            **of_mention(0 if is_sure else nearest),
            **of_heading(inquiry.page.heading_over[number]),
            "the paper's wrapper chose it": "pattern" in kinds,
            "a heading within the article names the keyword": section.kind == "article" and "heading" in kinds,
            "it is in a surely owned text, far from the name": is_sure * min(breaks[0], FARTHEST),
            "it is before a mention, and not after": not is_sure and (mention is None or number < section.anchor),
            **{feature: 0 if is_sure else min(count, FARTHEST) for feature, count in zip(_BREAKS, breaks, strict=True)},
            "it names the keyword": mention == number,
            "the text has not named the keyword yet": is_sure
            and (mention is None or mention <= title)
            and number < opening,
            "the name comes soon after it": FARTHEST - (later[0] - number) + 1 if later and not is_sure else 0,
            "it shares a paragraph with the name": mention is not None and inquiry.lines[mention].box is line.box,
            "it comes after related posts or comments": is_past_end,
            "it is near the start": max(0, 3 - place),
            "it is near the end": max(0, place + 4 - len(numbers)),
            "it is far down the text": place / len(numbers),
            "it is worded as a review": voices[place],
            "the line before is worded as a review": voices[max(0, place - 1)],
            "the line after is worded as a review": voices[min(place + 1, len(voices) - 1)],
            "it is long": min(size, 300) / 10,
            "it has a sentence": has_sentence(folded),
            "it tells of experience": has_cue("experience", folded[:200]),
            "it greets or signs off": size <= 2 * LABEL_WIDTH and has_cue("sign_offs", folded),
            "it is a line of a shop box": has_cue("box_labels", folded[:NEARBY]),
            "it is a date, a rating or a byline": is_short and _is_detail(folded),
            "it is set like a heading": is_short and is_emphasised(inquiry, number),
            "it has no grammar": inquiry.document.is_japanese
            and 8 * len(_HIRAGANA.findall(folded[:80])) < len(folded[:80]),
            "it is partly a link": line.link_share,
            "it follows a picture": number in images,
            "it is a list item": line.box.tag == "li",
            "it is a table cell": line.box.tag in ("td", "th", "dt", "dd"),
            "it is a quotation": "quotation" in inside,
            "it is a caption": "caption" in inside,
            "markup puts it aside": inquiry.page.regions[number] != "main"
            or bool(inside & {"chrome", "related", "comment"}),
            "markup calls it a detail": not markup(line.block).isdisjoint(DETAILS),
            "it is in the main text's box": homes[line.box.parent] / prose,
            "it is in the main text's style": homes[line.box.signature] / prose,
        }


def is_attributed(features: Mapping[str, float]) -> bool:
    """Whether a title, heading or label gives a passage to the keyword, or a sentence brings the keyword in."""
    if features["the label is a list item"] and features["the name is in a link"]:
        return False  # an entry of a menu or a table of contents
    return any(features[name] and (kind != "mention" or features[INTRODUCED]) for kind, name in _KINDS.items())


def surest_of(found: Sequence[Section]) -> Section:
    return min(found, key=lambda section: [*_KINDS, "pattern"].index(section.kind))


def page_features(inquiry: Inquiry, title: int, found: Sequence[Section]) -> dict[str, float]:
    text, is_titled = inquiry.folded[title], any(section.kind == "article" for section in found)
    return {
        "the title is a round-up's": not is_titled and has_cue("round_ups", text),
        "the title is a review's": has_cue("review_titles", text),
    }


def section_features(inquiry: Inquiry, section: Section, surest: Section) -> dict[str, float]:
    """Of the surest section that holds a line. ``surest`` is the surest on the page."""
    anchor, is_labelled = section.anchor, section.kind == "label"
    stop = min(section.lines.stop, len(inquiry.lines) - 1)
    return {
        **{feature: section.kind == kind for kind, feature in _KINDS.items()},
        "it is outside the keyword's own article or section": surest.kind in SURE and section.kind not in SURE,
        "it is outside the keyword's labelled part": surest.kind == "label" and not is_labelled,
        "the label is set like a heading": is_labelled and is_emphasised(inquiry, anchor),
        "the label is one of a series": is_labelled and is_label(inquiry, stop) and not inquiry.is_heading(stop),
        "the label is a list item": is_labelled and inquiry.lines[anchor].box.tag == "li",
    }


def mention_features(inquiry: Inquiry, title: int, number: int) -> dict[str, float]:
    """How a line brings the keyword in: as a sentence's subject, or in passing."""
    before, after = inquiry.around_name(number) if number > title and inquiry.is_prose[number] else ("", "")
    sentence, bare = before.rpartition("。")[2] + after.partition("。")[0], after.lstrip("」』").removeprefix("さん")
    # What is bought or read "at" or "on" a name is something else.
    is_taken_up = has_cue("taken_up", bare[:NEARBY].partition("。")[0]) and not _AS_A_MEANS.match(bare)
    return {
        "the name is quoted, or is given a さん": after != bare,
        INTRODUCED: not is_in_passing(before, after) and (bare.startswith(("は", "。", "へ")) or is_taken_up),
        "the name comes in passing": is_in_passing(before, after),
        "the name comes late in its line": min(width(before), 200) / LABEL_WIDTH,
        "the name's sentence is worded as a review": inquiry.voice(sentence) if sentence else 0,
        "the name's sentence echoes the title": any(term in sentence for term in _TERM.findall(inquiry.folded[title])),
        "the name is in a link": number > title and inquiry.lines[number].link_share > 0.5,
    }


def _heading(inquiry: Inquiry, heading: Heading | None) -> dict[str, float]:
    is_part = heading and 2 * inquiry.prose_in(heading.body, heading.stop) < inquiry.prose_in()
    text = inquiry.folded[heading.start][:LABEL_WIDTH] if heading and is_part else ""
    return {
        "its heading promises a verdict": has_cue("verdict_headings", text),
        "its heading promises background": has_cue("background_headings", text),
    }


def _is_detail(folded: str) -> bool:
    return "。" not in folded and bool(is_byline(folded) or is_date_line(folded) or rating_in_text(folded))


def _drift(inquiry: Inquiry, first: int, last: int) -> dict[int, tuple[int | None, tuple[int, ...], bool]]:
    """For each line, the last mention, how many of each of ``_BREAKS`` lie since, and whether the article has ended."""
    mentions, drift = set(inquiry.mentions), {}
    mention, breaks, is_past_end = None, (0,) * len(_BREAKS), False
    for number in range(first, last + 1):
        line, opening = inquiry.lines[number], inquiry.folded[number][: 3 * NEARBY]
        is_heading = inquiry.is_heading(number)
        if is_heading and is_content(inquiry, number) and "chrome" not in inquiry.inside(line.block):
            is_past_end = is_past_end or (
                inquiry.prose_in(first + 1, number) > 0 and has_cue("other_headings", opening)
            )
        if number in mentions:
            mention, breaks = number, (0,) * len(_BREAKS)
        elif breaks[0] <= FARTHEST or is_heading:
            passed = (
                inquiry.is_prose[number] and line.box is not inquiry.lines[number - 1].box,
                has_cue("turns", opening),
                is_heading,
                not is_heading and is_label(inquiry, number),
                _OTHER_NAME.search(opening) is not None,
            )
            breaks = tuple(map(sum, zip(breaks, passed, strict=True)))
        drift[number] = mention, breaks, is_past_end
    return drift
