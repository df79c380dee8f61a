"""One page as one subject sees it: where the name stands, and how far each mention of it reaches."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property, lru_cache

from saguru.extractors.attributes.candidates import Candidate
from saguru.extractors.attributes.labels import SURE, familiarity, keys_of, kind_of, meaning, shipped_words
from saguru.extractors.attributes.texts import forms_of, value_text
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.names import Name, bare
from saguru.extractors.page.lines import HEADING_RANKS
from saguru.extractors.text import fold, squash
from saguru.models.wordlists import cues, words

MAX_MENTIONS = 50  # of the short lines that have the name
MAX_NAMING_LINE = 120
_PAIR = re.compile(r"[^:：]{1,20}[:：]\s?\S|【[^】]{1,20}】\s?\S")
_ATTACHED = re.compile(r"\w+")
_PARTICLE = re.compile(
    r"[」』”\"】)]?\s?(?:[はがをにでともへや、]|から|まで|より|など)(?!ついて|は\W*$|ようこそ)|['’]s\b"
)
_LEADS_IN = re.compile(r"\b(?:near|in|for|with|by|from|of|like|at|and|on)(?: the)?\W*$")

# What a text does with the name, from least to most like a heading of the entity's own.
ABSENT, LEADS_ELSEWHERE, IN_A_LONGER_NAME, IN_A_CLAUSE, WITH_OTHER_WORDS, WITH_A_SECTION_WORD, ALONE = range(7)


@dataclass(frozen=True, slots=True)
class Naming:
    use: int
    share: float = 0.0  # of the text's letters, the name's
    after: str = ""  # the folded text that follows the name


@dataclass(frozen=True, slots=True)
class Mention:
    line: int
    naming: Naming
    rank: int  # of its heading; 7 if it is none
    peers: int  # the lines in its style that lack the name, such as the other entries of a list
    reach: range  # the lines that are its own, if it heads anything


class Question:
    """With no keyword, the page's own subject stands in for one."""

    def __init__(self, document: Document, subject: Subject) -> None:
        self.document = document
        self.page = document.page
        self.subject = subject
        self.keyword = subject.keyword or self.page.about.subject[:MAX_NAMING_LINE]
        self.name = Name(self.keyword)
        self.kind = kind_of(subject.hypernym)
        self.words = (*subject.attributes, *shipped_words(subject.hypernym))
        self._own_keys = _keys_and_meanings(self.words)
        self._asked_keys = frozenset(map(squash, subject.attributes))
        self._letters = max(len(squash(bare(self.keyword))), 1)
        self._namings: dict[str, Naming] = {}
        self._forms: dict[str, int] = {}

    @cached_property
    def texts(self) -> list[str]:
        return list(map(value_text, self.page.lines))

    def place_of(self, one: Candidate) -> str:
        """The XPath of the element that holds a value."""
        return self.document.xpath(self.page.holder(one.start, one.stop).element)

    def forms(self, text: str) -> int:
        if (forms := self._forms.get(text)) is None:
            forms = self._forms[text] = forms_of(text)
        return forms

    def familiarity(self, label: str) -> int:
        """The user's own attribute words are sure."""
        return SURE if self._asked_keys and not self._asked_keys.isdisjoint(keys_of(label)) else familiarity(label)

    def is_own(self, label: str) -> bool:
        """Whether a label is an attribute word of the entity's hypernym, or a paraphrase of one."""
        return meaning(label) in self._own_keys or not self._own_keys.isdisjoint(keys_of(label))

    @cached_property
    def lines_with_name(self) -> list[int]:
        """A heading may break the name over its lines, and it or the title may have the name's words apart."""
        page = self.page
        found = set(self.name.lines_in(self.document.text))
        broken = (one for one in page.headings if one.body > one.start + 1 or len(self._parts) > 1)
        found.update(
            one.start for one in broken if found.isdisjoint(range(one.start, one.body)) and self.naming(one.text).use
        )
        return sorted(found | {0} if self.naming(self.document.title).use else found)

    @cached_property
    def _parts(self) -> list[Name]:
        return [Name(part) for part in self.subject.keyword.split()[:5]]

    def _has_all_parts(self, text: str) -> bool:
        return len(self._parts) > 1 and all(part.found_in(text) for part in self._parts)

    def naming(self, text: str) -> Naming:
        if (naming := self._namings.get(text)) is None:
            naming = self._namings[text] = self._read_naming(text[: 3 * MAX_NAMING_LINE])
        return naming

    def _read_naming(self, text: str) -> Naming:
        around = self.name.around(text)
        if around is None:
            return Naming(WITH_OTHER_WORDS, 0.5) if self._has_all_parts(text) else Naming(ABSENT)
        before, after = around
        others = len(squash(before + after))
        return Naming(
            self._use(text, before, after) if others else ALONE, self._letters / (self._letters + others), after
        )

    def _use(self, text: str, before: str, after: str) -> int:
        if (
            cues("attributes/beside").search(after[:8])
            or cues("attributes/elsewhere").search(after[:4])
            or self._only_locates(after)
        ):
            return LEADS_ELSEWHERE
        if _PARTICLE.match(after) or _LEADS_IN.search(before) or "。" in before:
            return IN_A_CLAUSE
        if cues("attributes/sections").search(after[:12]) or after.strip() == fold(self.subject.hypernym):
            return WITH_A_SECTION_WORD
        if not (_ATTACHED.match(after) and self.name.runs_on_in(text)):
            return WITH_OTHER_WORDS
        return IN_A_CLAUSE if after[0] == "の" else WITH_OTHER_WORDS if after[0].isdigit() else IN_A_LONGER_NAME

    def _only_locates(self, after: str) -> bool:
        """Whether the keyword is a place, and says where the thing named after it is: 「あおば温泉 月見」."""
        if self.kind == "宿" or not self.keyword.strip().endswith(words("attributes/places")):
            return False
        word = re.match(r"\W{0,3}([^\Wのa-z]\w{1,13})(?!\w)", after)
        describes = word and (
            word[1].endswith(words("attributes/descriptions")) or cues("attributes/sections").search(word[1])
        )
        return bool(word and not describes and not familiarity(word[1]))

    @cached_property
    def mentions(self) -> list[Mention]:
        """Those in the page's body that are short enough to head something."""
        page = self.page
        short = [
            number
            for number in self.lines_with_name
            if page.regions[number] != "unseen" and len(page.lines[number].text) <= MAX_NAMING_LINE + len(self.keyword)
        ]
        return [self._mention(number) for number in short[:MAX_MENTIONS]]

    @cached_property
    def named(self) -> frozenset[int]:
        return frozenset(self.lines_with_name)

    def _mention(self, number: int) -> Mention:
        page, line = self.page, self.page.lines[number]
        rank = HEADING_RANKS.get(line.box.tag, 7)
        alike = page.lines_by_style[page.styles[number]]
        place = bisect_left(alike, number)
        before = next(
            (other for other in reversed(alike[max(place - 9, 0) : place]) if self._is_peer(other, number)), -1
        )
        after = next((other for other in alike[place : place + 9] if self._is_peer(other, number)), len(page.lines))
        card = line.box
        while card.parent and before < card.parent.start and card.parent.stop <= after:
            card = card.parent
        is_card = len(card) > len(line.box) and (before >= 0 or after < len(page.lines))
        reach = (
            range(card.start, card.stop) if is_card else range(number, min(after, self._end_of_section(number, rank)))
        )
        text = line.text if self.naming(line.text).use else self.document.text_of(line.block).replace("\n", " ")
        return Mention(number, self.naming(text), rank, len(alike) - 1, reach)

    def _is_peer(self, other: int, number: int) -> bool:
        """Whether a line in the style of a mention may name something else. In one block, it must be set off too."""
        line, own = self.page.lines[other], self.page.lines[number]
        if other in self.named or len(line.text) > MAX_NAMING_LINE:
            return False
        if " " in self.page.styles[other] or own.box.tag in HEADING_RANKS or own.box.tag in ("dt", "th"):
            return True
        if line.box is own.box:
            opens_entry = line.gap > 0 and not _PAIR.match(line.text)
            return opens_entry or (line.text[0] == own.text[0] and not line.text[0].isalnum())
        return line.box.start == other and ("." in self.page.styles[other] or self._opens_like(other, number))

    def _opens_like(self, other: int, number: int) -> bool:
        """Plain lines are peers if they begin with the same sign, or each opens a box of the same kind."""
        lines = self.page.lines
        if lines[other].text[0] == lines[number].text[0] and not lines[other].text[0].isalnum():
            return True
        one, two = (lines[n].box.around(n, n + 2) for n in (other, number))
        return (one.start, two.start) == (other, number) and one.signature == two.signature

    def _end_of_section(self, number: int, rank: int) -> int:
        headings = self.page.headings
        place = bisect_left(headings, number, key=lambda heading: heading.start)
        if rank < 7 and place < len(headings) and headings[place].start == number:
            return headings[place].stop
        over = self.page.heading_over[number]
        return over.stop if over else len(self.page.lines)


@lru_cache(maxsize=256)
def _keys_and_meanings(attribute_words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(None, (*map(squash, attribute_words), *map(meaning, attribute_words))))
