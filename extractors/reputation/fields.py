"""The pieces of a list's items, and the features that tell a review from a name, a date, a button or a reply."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby

from saguru.extractors.page.lines import Line
from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation.cues import (
    DETAILS,
    FIELDS,
    LABEL_WIDTH,
    cues_in,
    has_cue,
    is_byline,
    looks_like_prose,
    markup,
    width,
)
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.inquiry import Inquiry
from saguru.extractors.reputation.repeats import Item
from saguru.extractors.text import fold, has_japanese, single_spaced
from saguru.extractors.values.ratings import rating_in_text
from saguru.extractors.values.sentences import has_sentence

REPLY_OPENING = 50  # characters
FEW_ITEMS, TEMPLATE_SHARE = 4, 0.7

_DIGITS = re.compile(r"\d\d*")  # unlike \d+, this lets the engine skip ahead
_GRAMMAR = re.compile(r"[一-鿿ァ-ー][ぁ-ゖ]|[ぁ-ゖ][一-鿿]|\b[a-z]+ [a-z]|[a-z] [a-z]+\b")  # which names and tags lack
_LATIN_NAME = re.compile(r"[A-Z][\w.'-]*(?:,? [A-Z][\w.'-]*){0,2}|\S*[\d_]\S*")
_MARKUP_FEATURES = {name: f"markup calls it {name}" for name in sorted(FIELDS)}


@dataclass(slots=True, eq=False)
class Piece:
    """A line, or the part of a line that has an element of its own."""

    text: str
    folded: str
    line: Line
    element: Element
    field: str  # the same for its counterparts in the other items
    marked: frozenset[str]  # as which of ``FIELDS``, by its markup
    read: frozenset[str]  # and as which of ``DETAILS``, by its words


def pieces_of(inquiry: Inquiry, item: Item) -> list[Piece]:
    seen = (inquiry.lines[number] for number in item.lines if inquiry.page.regions[number] != "unseen")
    return [piece for line in seen for piece in _split(line, item)]


def _split(line: Line, item: Item) -> Iterator[Piece]:
    block = line.block
    has_own_text = any(element is block and len(text.strip()) > 2 for text, element in line.runs)
    for owner, runs in groupby(line.runs, key=lambda run: _owner(run[1], block, has_own_text)):
        if text := single_spaced("".join([text for text, _ in runs])):
            parent, folded = owner.getparent(), fold(text)
            field = f"{'' if parent is None else signature(parent)} {signature(owner)}"
            yield Piece(text, folded, line, owner, field, _marked(owner, item), _read(folded))


def _owner(element: Element, block: Element, has_own_text: bool) -> Element:
    """The inline element that makes a run a field of its own, or else the block."""
    owner = block
    while element is not block:
        named = markup(element) & FIELDS
        if named & DETAILS or (named and not has_own_text):
            return element
        if (not has_own_text and element.get("class")) or (element.tag == "a" and _read(fold(element.text or ""))):
            owner = element
        element = element.getparent()  # type: ignore[assignment]
    return owner


def _marked(owner: Element, item: Item) -> frozenset[str]:
    """What the nearest element that is named as a field is named as, within the item."""
    for element in chain([owner], owner.iterancestors()):
        if item.elements == (element,) and element is not owner:
            break
        if (named := markup(element) & FIELDS) or element in item.elements or not item.elements:
            return named
    return frozenset()


@lru_cache(maxsize=4096)
def _read(folded: str) -> frozenset[str]:
    if width(folded) > LABEL_WIDTH:
        return frozenset()
    controls = cues_in("controls", folded.strip())
    tests = {
        "date": is_date_line(folded),
        "rating": "。" not in folded and rating_in_text(folded),
        "author": "。" not in folded and is_byline(folded),
        "control": controls and (folded.startswith("※") or 4 * len(controls[0]) > len(folded)),
    }
    return frozenset(name for name, holds in tests.items() if holds)


def piece_features(inquiry: Inquiry, items: Sequence[Sequence[Piece]]) -> Iterator[tuple[Piece, dict[str, float]]]:
    """Each piece that has words, and not ones that nearly every item of a long list has.

    Fields are also judged over the whole list, so that a terse review is found.
    """
    masked = {text: _DIGITS.sub("0", text) for text in {piece.folded for pieces in items for piece in pieces}}
    templates = Counter(one for pieces in items for one in {masked[piece.folded] for piece in pieces})
    shared = {text: templates[template] - 1 for text, template in masked.items()}
    most = max(FEW_ITEMS, TEMPLATE_SHARE * len(items))
    usable = {text for text, count in shared.items() if count < most and any(map(str.isalpha, text))}
    by_field: dict[str, list[Piece]] = defaultdict(list)
    for piece in chain.from_iterable(items):
        if piece.folded in usable:
            by_field[piece.field].append(piece)
    sizes = {field: sum(_size(one) / (1 + shared[one.folded]) for one in pieces) for field, pieces in by_field.items()}
    main = max(sizes, key=sizes.__getitem__, default="")
    signed = sum(any("author" in one.marked | one.read for one in pieces) for pieces in items) / len(items)
    of_field = {
        field: {
            "its field has most of the text": sizes[field] / max(1, sizes[main]),
            "its field is the main one": field == main,
            "its field is in every item": min(3, len(pieces) / len(items)),
            "its field is prose": sum(looks_like_prose(one.text) for one in pieces) / len(pieces),
            "its field holds names": sum(map(_is_name_like, pieces)) / len(pieces),
            "its field holds remarks": sum(_GRAMMAR.search(one.text, 0, LABEL_WIDTH) is not None for one in pieces)
            / len(pieces),
            "its field holds details": sum(bool(one.read) for one in pieces) / len(pieces),
            "the items are signed": signed,
            "the list is long": min(len(items), 10),
        }
        for field, pieces in by_field.items()
    }
    for pieces in filter(None, items):
        outer = inquiry.inside(pieces[0].line.block)
        body = next((at for at, one in enumerate(pieces) if one.field == main and looks_like_prose(one.text)), None)
        body = max(range(len(pieces)), key=lambda at: _size(pieces[at])) if body is None else body
        in_reply, details = False, 0
        for at, piece in enumerate(pieces):
            in_reply |= at > body and not piece.line.link_share and has_cue("replies", piece.folded[:REPLY_OPENING])
            details += at > body and bool(piece.read or piece.marked & DETAILS)
            if piece.folded not in usable:
                continue
            features = {
                **of_field[piece.field],
                **{feature: name in piece.marked for name, feature in _MARKUP_FEATURES.items()},
                "markup calls it a reply": "reply" in inquiry.inside(piece.element) - outer,
                "it is in a reply": in_reply,
                "it reads as a date or a rating": not piece.read.isdisjoint(("date", "rating")),
                "it reads as a writer": "author" in piece.read,
                "it reads as a button": "control" in piece.read,
                "it reads as a name": _is_name_like(piece),
                "it reads as a label": ":" in piece.folded[:12] or piece.folded.startswith("※"),
                "it is a question": piece.folded.endswith("?"),
                "it has a sentence": has_sentence(piece.text),
                "it is long": min(width(piece.text), 200) / 10,
                "it is worded as a review": inquiry.voice(piece.folded),
                "other items have the same words": shared[piece.folded] / max(1, len(items) - 1),
                "it is a link": piece.line.link_share,
                "it is a heading": inquiry.is_heading(piece.line.number) or piece.line.box.tag == "dt",
                "it opens the text": at == body,
                "it is just above the text": at == body - 1,
                "it is far above the text": max(0, body - at),
                "it is far below the text": max(0, at - body),
                "it is below further details": details,
                "it ends the item": at == len(pieces) - 1,
            }
            yield piece, features


def _size(piece: Piece) -> float:
    is_text = (looks_like_prose(piece.text) or "body" in piece.marked) and not piece.read
    return (
        len(piece.text)
        * (1 if is_text else 0.2)
        * (0.3 if piece.line.link_share > 0.9 or "title" in piece.marked else 1)
    )


def _is_name_like(piece: Piece) -> bool:
    if has_japanese(piece.text):
        return len(piece.text) <= 7 and not looks_like_prose(piece.text)
    return len(piece.text) < REPLY_OPENING and _LATIN_NAME.fullmatch(piece.text) is not None
