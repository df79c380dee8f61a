"""What the final scorer knows of a candidate. The names are those that ``explain`` shows."""

import re
from collections import Counter
from itertools import accumulate, pairwise
from statistics import fmean

from saguru.extractors.attributes.aboutness import Features
from saguru.extractors.attributes.blocks import Block
from saguru.extractors.attributes.candidates import CELL, ELEMENT, LINE, MARKED, MID_LINE, Candidate
from saguru.extractors.attributes.extents import NO_LABEL
from saguru.extractors.attributes.findings import label_key
from saguru.extractors.attributes.labels import AMBIGUOUS, meaning
from saguru.extractors.attributes.ownership import Ownership
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.texts import ADDRESS, DIGIT, PHONE, PRICE, SENTENCE, TIME, promised_forms
from saguru.extractors.attributes.wording import is_unlike_a_label, kind_features
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.models.linear import Weights, probability

CONTACTS = frozenset(("address", "phone", "fax", "toll-free", "email", "hours", "closed", "reception hours"))
_ZERO = re.compile(r"0\D{0,2}")  # which a script counts up from
_NEAR = 3  # lines


def describe(
    question: Question, blocks: list[Block], ownership: Ownership, topics: Weights
) -> dict[Candidate, Features]:
    candidates = sorted((one for block in blocks for one in block.members), key=lambda one: one.span)
    own = {one: _of_candidate(question, one, topics) for one in candidates}
    company = _of_company(candidates, len(question.page.lines))
    described = {}
    for block in blocks:
        members = block.members
        shared = ownership.of_page | ownership.of_block(block) | _of_members(members, [own[one] for one in members])
        wordings = [NO_LABEL, *(one.wording for one in members), NO_LABEL]
        for one, before, after in zip(members, wordings, wordings[2:], strict=False):
            neighbours = {"a fact comes before it": before, "a fact comes after it": after}
            described[one] = {**shared, **own[one], **company[one], **neighbours}
    return described


def _of_candidate(question: Question, one: Candidate, topics: Weights) -> Features:
    page, forms, is_own = question.page, question.forms(one.value), question.is_own(one.label)
    label, first = page.lines[one.line], page.lines[one.start]
    promised = promised_forms(one.label)
    return {
        "it reads like a fact": one.wording,
        "the label's words are like an attribute's": one.parts[0],
        "the label is set like an attribute": one.parts[1],
        "the value opens like a fact": one.parts[2],
        "the value's words are like a fact's": one.parts[3],
        "known words are written like it": one.parts[4],
        "a field to fill in follows": one.line in page.fields or one.start in page.fields,
        "the value is the label again, or a bare zero": one.value == one.label
        or _ZERO.fullmatch(one.value) is not None,
        "it is in a copyright notice": label.text in page.about.notices,
        "the label is a date, a clause or a menu's word": is_unlike_a_label(one.label),
        "the label is a link": label.link_share,
        "the label suits the hypernym": topics.weigh(kind_features(one.label, question.kind, is_own)),
        "the label is a known word": question.familiarity(one.label),
        "the label is the hypernym's": is_own,
        "the label is of a contact detail": meaning(one.label) in CONTACTS,
        "the label has the name": one.line in question.named and question.naming(one.label).use,
        "the label is long": len(one.label),
        "the label is on a line of its own": one.setting == LINE,
        "the label is in an element of its own": one.setting == ELEMENT,
        "the label is in mid-line": one.setting == MID_LINE,
        "the label is in a cell or term": one.setting == CELL,
        "the label has a colon or brackets": one.setting in (MARKED, MID_LINE),
        "the label is a table's header": one.is_record,
        "the label is a heading": 7 - HEADING_RANKS.get(label.box.tag, 7),
        "the value is in a th or dt": not one.offset and first.box.tag in ("th", "dt"),
        "the value starts with a heading": not one.offset and first.box.tag in HEADING_RANKS,
        "the value's end is clear": one.extent,
        "the value is long": len(one.value),
        "the value has many lines": one.stop - one.start,
        "the value is a link": first.link_share,
        "the value has a digit": forms & DIGIT > 0,
        "the value has a phone number or an address": forms & (PHONE | ADDRESS) > 0,
        "the value lacks the form that its label promises": bool(promised and not forms & promised),
        "the value has a time": forms & TIME > 0,
        "the value has a price": forms & PRICE > 0,
        "the value is prose": forms & SENTENCE > 0,
    }


# A block's features that are the means of its members'.
_MEANS = {
    "its block reads like facts": "it reads like a fact",
    "its block suits the hypernym": "the label suits the hypernym",
    "its block has the hypernym's words": "the label is the hypernym's",
    "its block's labels are dates, clauses or a menu's words": "the label is a date, a clause or a menu's word",
    "its block's values are long": "the value is long",
    "its block has figures": "the value has a digit",
    "its block has contact details": "the value has a phone number or an address",
    "its block is a price list": "the value has a price",
    "its block is prose": "the value is prose",
}


def _of_members(members: list[Candidate], rows: list[Features]) -> Features:
    adjoining = sum(one.stop >= other.line for one, other in pairwise(members))
    return {name: fmean([row[own] for row in rows]) for name, own in _MEANS.items()} | {
        "its block has many labels": len(members),
        "its block has many known words": sum(row["the label is a known word"] >= AMBIGUOUS for row in rows),
        "its block has no gaps": adjoining / max(len(members) - 1, 1),
    }


def _of_company(candidates: list[Candidate], lines: int) -> dict[Candidate, Features]:
    """What the other candidates say of each."""
    around, within, instead = _overlaps(candidates)
    counts = Counter(label_key(one.label) for one in candidates if one.wording > -1)
    opening = {one.line: one.wording for one in sorted(candidates, key=lambda one: one.wording)}
    facts = [probability(opening[number]) if number in opening else 0 for number in range(-_NEAR, lines + _NEAR)]
    total = list(accumulate(facts, initial=0.0))
    near = [after - before for before, after in zip(total, total[_NEAR:], strict=False)]  # in the lines before each
    return {
        one: {
            "facts stand near it": near[one.line] + near[one.stop + _NEAR],
            "the label stands elsewhere too": counts[label_key(one.label)],
            "the value is another label": opening.get(one.start, NO_LABEL) if one.start > one.line else NO_LABEL,
            "it is inside another value": around[one].wording if one in around else NO_LABEL,
            "it is inside a cell's value": one in around and around[one].setting == CELL,
            "its value holds other facts": within.get(one, 0),
            "its label can be read otherwise": instead.get(one, NO_LABEL) - one.wording,
        }
        for one in candidates
    }


def _overlaps(
    candidates: list[Candidate],
) -> tuple[dict[Candidate, Candidate], dict[Candidate, float], dict[Candidate, float]]:
    """For each: the likeliest one around it, the expected number of facts in it, and its best other reading."""
    around: dict[Candidate, Candidate] = {}
    within: dict[Candidate, float] = {}
    instead: dict[Candidate, float] = {}
    spans = [one.span for one in candidates]
    for place, (outer, (start, end)) in enumerate(zip(candidates, spans, strict=True)):
        for later in range(place + 1, len(candidates)):
            inner, inner_start = candidates[later], spans[later][0]
            if inner_start >= end:
                break
            if inner_start == start:
                instead[outer] = max(instead.get(outer, NO_LABEL), inner.wording)
                instead[inner] = max(instead.get(inner, NO_LABEL), outer.wording)
            else:
                within[outer] = within.get(outer, 0) + probability(inner.wording)
                if inner not in around or outer.wording > around[inner].wording:
                    around[inner] = outer
    return around, within, instead
