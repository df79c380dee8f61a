"""Inside the items of a list: which text is the review, and which is a name, a date, a button or the owner's reply."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise

from saguru.extractors.page.lines import Line
from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.reputation import roles
from saguru.extractors.reputation.cues import cues_in, has_cue, is_byline
from saguru.extractors.reputation.dating import is_date_line
from saguru.extractors.reputation.page import LABEL_WIDTH, Page, in_link, looks_like_prose, width
from saguru.extractors.reputation.ratings import rating_in_text
from saguru.extractors.reputation.repeats import Item
from saguru.extractors.text import fold, has_japanese, single_spaced, squash
from saguru.extractors.values.datelines import looks_dated
from saguru.extractors.values.sentences import has_sentence

DETAIL_WIDTH = 120  # an "author" or "rating" element with more prose than this wraps the review too
BYLINE_WIDTH = 50
CONTROL_WIDTH = 24
FEW_TITLES = 5  # so few may all look like names by chance: "Great Value"
SECOND_FIELD_SHARE = 0.25  # of the main field's text, for pros beside cons

_NOT_BODY = roles.DETAIL | roles.TITLE
_CUT = ("…", "...", "・・・")
_DIGITS = re.compile(r"\d\d*")  # unlike \d+, this lets the engine skip ahead
_REMARK = re.compile("[一-鿿ァ-ー][ぁ-ゖ]|[ぁ-ゖ][一-鿿]")  # grammar, which names and tags lack
_LATIN_NAME = re.compile(r"[A-Z][\w.'-]*(?:,? [A-Z][\w.'-]*){0,2}|\S*[\d_]\S*")
_SIGNATURE = re.compile(r"\s*(?:[(（][^()（）]{1,40}[)）]|(?<=[.!?。！”\"」])\s*[—–―-]{1,2}\s*[^.。!！]{1,30}\.?)$")


@dataclass(slots=True)
class Piece:
    """A line, or the part of a line that has an element of its own."""

    text: str
    folded: str
    element: Element
    role: int
    field: str  # the same for its counterparts in the other items
    line: int
    is_link: bool


class Pieces:
    """Splits a page's items. Lists overlap, so each item and each line is split only once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._of_item: dict[Item, list[Piece]] = {}
        self._of_line: dict[tuple[int, int], list[Piece]] = {}

    def of(self, item: Item) -> list[Piece]:
        """The item's text, up to the owner's reply."""
        if item not in self._of_item:
            self._of_item[item] = list(self._read(item))
        return self._of_item[item]

    def _read(self, item: Item) -> Iterator[Piece]:
        page = self.page
        inherited: dict[Element, int] = {}
        outer = page.region(item.elements[0])
        has_prose = False
        for line in page.lines[item.lines.start : item.lines.stop]:
            region = page.region(line.block) & ~outer
            if region & roles.REPLY and has_prose:
                return
            if region & (roles.INPUT | roles.REPLY):
                continue
            key = line.number, _block_role(page, item, line.block, inherited)
            if key not in self._of_line:
                self._of_line[key] = list(_split(page, line, key[1]))
            for piece in self._of_line[key]:
                if has_prose and _opens_reply(piece):
                    return
                has_prose = has_prose or (not piece.role & _NOT_BODY and looks_like_prose(piece.text))
                yield piece


def _opens_reply(piece: Piece) -> bool:
    return not piece.is_link and has_cue("replies", piece.folded[:BYLINE_WIDTH])


def _block_role(page: Page, item: Item, block: Element, known: dict[Element, int]) -> int:
    """The role of the nearest element that has one, within the item."""
    if block not in known:
        known[block] = 0
        for element in chain([block], block.iterancestors()):
            if item.elements == (element,) and element is not block:
                break
            role = page.roles(element) & roles.FIELD
            if role & roles.DETAIL and (role & roles.BODY or _holds_review(page, element, item)):
                role &= ~roles.DETAIL
            if role or element in item.elements:
                known[block] = role
                break
    return known[block]


def _holds_review(page: Page, element: Element, item: Item) -> bool:
    prose = page.prose_in(page.document.spans.get(element, item.lines))
    return prose > 0.6 * page.prose_in(item.lines)


def _split(page: Page, line: Line, block_role: int) -> Iterator[Piece]:
    block = line.block
    if len(line.runs) == 1 and line.runs[0][1] is block:
        yield _piece(line, line.text, block, block_role, in_link(block))
        return
    has_own_text = any(element is block and len(text.strip()) > 2 for text, element in line.runs)
    for (owner, role), group in groupby(line.runs, key=lambda run: _owner(page, run[1], block, has_own_text)):
        runs = list(group)
        if text := single_spaced("".join([text for text, _ in runs])):
            is_detail = role & roles.DETAIL and width(text) <= DETAIL_WIDTH
            role = role if is_detail else role & ~roles.DETAIL or block_role
            yield _piece(line, text, owner, role, all(in_link(element) for run, element in runs if run.strip()))


def _piece(line: Line, text: str, owner: Element, role: int, is_link: bool) -> Piece:
    parent = owner.getparent()
    field = f"{'' if parent is None else signature(parent)} {signature(owner)}"
    piece = Piece(text, fold(text), owner, role, field, line.number, is_link)
    if not role & roles.DETAIL or looks_dated(piece.folded):
        piece.role |= _role_by_text(piece)
    return piece


def _owner(page: Page, element: Element, block: Element, has_own_text: bool) -> tuple[Element, int]:
    """The inline element that makes a run a field of its own, or else the block."""
    owner = block
    while element is not block:
        role = page.roles(element) & roles.FIELD
        if role & roles.DETAIL or (role and not has_own_text):
            return element, role
        if (not has_own_text and element.get("class")) or (element.tag == "a" and _is_button(element.text or "")):
            owner = element
        element = element.getparent()  # type: ignore[assignment]
    return owner, 0


def _is_button(text: str) -> bool:
    return width(text) <= CONTROL_WIDTH and has_cue("controls", fold(text).strip())


def _role_by_text(piece: Piece) -> int:
    size = width(piece.text)
    if size > LABEL_WIDTH:
        return 0
    is_sentence = looks_like_prose(piece.text) and (size > BYLINE_WIDTH or "。" in piece.text)
    role = 0
    if is_date_line(piece.folded):
        role |= roles.DATE
    if not is_sentence and rating_in_text(piece.folded) and not _is_title(piece):
        role |= roles.RATING
    if not is_sentence and is_byline(piece.folded):
        role |= roles.AUTHOR
    if (cues := cues_in("controls", piece.folded)) and (
        piece.text.startswith("※") or 4 * len(cues[0]) > len(piece.text)
    ):
        role |= roles.CONTROL
    return role


def _is_title(piece: Piece) -> bool:
    return bool(piece.role & roles.TITLE) and len(squash(piece.text)) > 16


def review_pieces(items: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """Each item's title and body. Fields are judged over the whole list, so that a terse review is still found."""
    usable = _without_template(items)
    by_field: dict[str, list[Piece]] = defaultdict(list)
    for pieces in usable:
        for piece in pieces:
            by_field[piece.field].append(piece)
    weights = {field: sum(map(_weight, pieces)) for field, pieces in by_field.items()}
    if not any(weights.values()):
        return [[] for _ in items]
    main = max(weights, key=weights.__getitem__)
    bodies = {main} | {field for field, pieces in by_field.items() if _is_body(pieces, weights[field] / weights[main])}
    is_signed = 2 * sum(any(piece.role & roles.AUTHOR for piece in pieces) for pieces in items) > len(items)
    titles = {field for field, pieces in by_field.items() if field not in bodies and _are_titles(pieces, is_signed)}
    titles = titles or _unmarked_titles(usable, bodies)
    texts = _without_names([[piece for piece in pieces if piece.field in bodies] for pieces in usable])
    return [_with_title(body, pieces, titles) if body else [] for body, pieces in zip(texts, usable, strict=True)]


def _without_names(bodies: list[list[Piece]]) -> list[list[Piece]]:
    """Without classes, a name is told from the text only by being a short first or last line in most items."""
    for edge, rest in ((0, slice(1, None)), (-1, slice(-1))) * 2:
        named = [len(body) > 1 and _is_name_like(body[edge].text) for body in bodies]
        if 2 * sum(named) > len(bodies):
            bodies = [body[rest] if len(body) > 1 and not has_sentence(body[edge].text) else body for body in bodies]
    return bodies


def _without_template(items: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
    """Drop the details, and the wording that most items share."""
    wording = {piece.folded: _DIGITS.sub("0", piece.folded) for pieces in items for piece in pieces}
    wordings = Counter(one for pieces in items for one in {wording[piece.folded] for piece in pieces})

    def is_template(piece: Piece) -> bool:
        count = wordings[wording[piece.folded]]
        if piece.role & (roles.TITLE | roles.BODY):
            return count > 2 and count > 0.8 * len(items)
        return count > 1 and count >= min(len(items) / 2, 5)

    return [
        [
            one
            for one in pieces
            if not one.role & roles.DETAIL and not is_template(one) and any(map(str.isalpha, one.text))
        ]
        for pieces in items
    ]


def _weight(piece: Piece) -> float:
    if piece.text.startswith("{"):
        return 0
    is_text = looks_like_prose(piece.text) or piece.role & roles.BODY
    return len(piece.text) * (1 if is_text else 0.2) * (0.3 if piece.is_link or piece.role & roles.TITLE else 1)


def _is_body(pieces: Sequence[Piece], share: float) -> bool:
    prose = [piece for piece in pieces if looks_like_prose(piece.text) and _weight(piece) == len(piece.text)]
    return 2 * len(prose) > len(pieces) and (
        share >= SECOND_FIELD_SHARE or all(width(p.text) > DETAIL_WIDTH for p in prose)
    )


def _are_titles(pieces: Sequence[Piece], is_signed: bool) -> bool:
    """Headings are titles, unless they read as people's names."""
    marked = [piece for piece in pieces if piece.role & roles.TITLE or piece.element.tag == "dt"]
    if 2 * len(marked) <= len(pieces):
        return False
    names = sum(_is_name_like(piece.text) for piece in pieces)
    if has_japanese(pieces[0].text):  # where a name is told only by being short
        return is_signed or 2 * names < len(pieces)
    says_title = "title" in pieces[0].field.rpartition(" ")[2].lower()
    return names < max(0.8 * len(pieces), FEW_TITLES) if says_title else 2 * names < len(pieces)


def _unmarked_titles(items: Sequence[Sequence[Piece]], bodies: set[str]) -> set[str]:
    """The field on the line just above most bodies, if it is short and reads as a remark rather than a label."""
    above: dict[str, list[Piece]] = defaultdict(list)
    for pieces in items:
        first = next((place for place, piece in enumerate(pieces) if piece.field in bodies), 0)
        if first and pieces[first - 1].line == pieces[first].line - 1:
            above[pieces[first - 1].field].append(pieces[first - 1])
    remarks = {field: sum(map(_is_remark, pieces)) for field, pieces in above.items()}
    return {field for field, count in remarks.items() if count > 1 and 2 * count > len(items)}


def _is_remark(piece: Piece) -> bool:
    return width(piece.text) <= LABEL_WIDTH and _REMARK.search(piece.text) is not None and ":" not in piece.folded


def _is_name_like(text: str) -> bool:
    if has_japanese(text):
        return len(text) <= 7 and not looks_like_prose(text)
    return len(text) < BYLINE_WIDTH and _LATIN_NAME.fullmatch(text) is not None


def _with_title(body: Sequence[Piece], pieces: Sequence[Piece], titles: set[str]) -> list[Piece]:
    title = [piece for piece in pieces if piece.field in titles and piece.line <= body[0].line][-1:]
    chosen = _without_teasers([*title, *body])
    return [*chosen[:-1], replace(chosen[-1], text=_without_signature(chosen[-1].text))]


def _without_teasers(pieces: Sequence[Piece]) -> list[Piece]:
    """A page may hold a review twice: cut short, and in full behind "read more"."""
    if len(pieces) == 1:
        return list(pieces)
    letters = [squash(piece.text) for piece in pieces]
    ordered = sorted(range(len(pieces)), key=lambda place: (letters[place], not pieces[place].text.endswith(_CUT)))
    teasers = {
        one
        for one, other in pairwise(ordered)
        if letters[other].startswith(letters[one])
        and (pieces[one].text.endswith(_CUT) or letters[one] == letters[other])
    }
    return [piece for place, piece in enumerate(pieces) if place not in teasers]


def _without_signature(text: str) -> str:
    found = _SIGNATURE.search(text, max(1, len(text) - BYLINE_WIDTH))
    if found and (not text.endswith((")", "）")) or is_byline(fold(found[0]))):
        return text[: found.start()]
    return text
