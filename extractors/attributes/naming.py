"""Whether a text is headed by the entity, rather than mentioning it on the way to something else."""

import re

from saguru.extractors.attributes.lexicon import Lexicon, cues, kinds_in, shipped_words
from saguru.extractors.base import Subject
from saguru.extractors.names import Name
from saguru.extractors.page.lines import Line
from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.wordlists import words

MAX_NAMING_LINE = 120
# Letters that a heading may have around a name: a catch phrase before it, a subtitle after it.
MAX_BEFORE_NAME, MAX_AFTER_NAME = 45, 40
MAX_SUBTITLE = 20

_SENTENCE = re.compile(r"。.|[ますでした]{2}[。！!]?$|\b(?:is|are|was|were|has|have|will)\b")
_RUNS_ON = re.compile(
    r"[」』”\"】)]?\s?(?:[はがをにでともへや、]|から|まで|より|など)(?!ついて|は\W*$|ようこそ)|['’]s\b"
)
_NEXT_NAME = re.compile(r"\W{0,3}(\w{2,14})(?!\w)")
_LEADS_IN = re.compile(r"\b(?:near|in|for|with|by|from|of|like|at|and|on)(?: the)?\W*$")
_YEAR = re.compile(r"20\d\d")
_PARTICLE = re.compile(r"[」』”\"】)]?(?:[のはがをにへで]|までの)|['’]s\b")
_LEADS_TO = re.compile(r"\b(?:at|of|for)(?: the)?\W*$")
_CLAUSE_END = re.compile(r"[|│]| - ")
_REVIEWS = re.compile("の?(?:口コミ|クチコミ|レビュー)")


class Naming:
    def __init__(self, subject: Subject, lexicon: Lexicon) -> None:
        self.subject = subject
        self.lexicon = lexicon
        self.name = Name(subject.keyword)
        # Many inns are called ○○温泉, and the hypernym then says so.
        is_inn = lexicon.is_own("チェックイン")
        self.is_place = subject.keyword.strip().endswith(words("attributes/places")) and not is_inn

    def heads(self, text: str) -> bool:
        """True of 「喫茶こもれび 本店」 and 「喫茶こもれびの店舗情報」, but not of 「喫茶こもれびから徒歩5分の宿」."""
        around = self.name.around(text) if len(text) <= MAX_NAMING_LINE + len(self.subject.keyword) else None
        if around is None:
            return False
        before, after = around
        if len(squash(before)) > MAX_BEFORE_NAME or len(squash(after)) > MAX_AFTER_NAME:
            return False
        if _RUNS_ON.match(after) or _LEADS_IN.search(before) or _SENTENCE.search(f"{before} {after}".strip()):
            return False
        if (cues("elsewhere").search(after[:4]) and not _REVIEWS.match(after)) or self._only_locates(after):
            return False
        attached = re.match(r"\w+", after)
        if not attached or not self.name.runs_on_in(text):
            return True
        word = attached[0]
        is_part = bool(cues("sections").search(word[:9]) or _REVIEWS.search(word[:6]) or _YEAR.fullmatch(word))
        is_branch_or_title = (
            len(word) <= 6 and word[0] != "の" and word.endswith(("店", "様", "さん", "氏", "先生", "選手"))
        )
        return is_part or is_branch_or_title or word == fold(self.subject.hypernym)

    def tells_of(self, text: str) -> bool:
        """Whether a title that the name does not head is about the entity all the same: 「喫茶こもれびの楽しみ方」.

        It is, unless it points to something else. This is weak, so it needs a hypernym whose words can confirm it.
        """
        own = shipped_words(self.subject.hypernym)
        around = self.name.around(text) if own and not self.is_place and len(text) <= MAX_NAMING_LINE else None
        if around is None:
            return False
        before, after = around
        after = _CLAUSE_END.split(after)[0]
        if not (_PARTICLE.match(after) or (_LEADS_TO.search(before) and not squash(after))):
            return False
        is_other_kind = any(kind[:3] != own[:3] for kind in kinds_in(after))
        return not (is_other_kind or cues("beside").search(after) or cues("elsewhere").search(after[:6]))

    def heads_line(self, line: Line) -> bool:
        """As ``heads``, and also where an element of its own sets the name apart from a subtitle."""
        if (heads := self.heads(line.text)) or len(line.runs) == 1:
            return heads
        first, *rest = [text for text, _ in line.runs if squash(text)] or [""]
        return self.name.equals(first) and self.heads(f"{first} {''.join(rest).strip()[:MAX_SUBTITLE]}")

    def _only_locates(self, after: str) -> bool:
        """Whether the keyword is a place, and says where the thing named after it is: 「あおば温泉 月見」."""
        following = _NEXT_NAME.match(after) if self.is_place else None
        if not following or following[1].startswith("の") or not has_japanese(word := following[1]):
            return False
        describes = word.endswith(words("attributes/descriptions")) or cues("sections").search(word)
        return not describes and not self.lexicon.knows(word)


def is_sentence(text: str) -> bool:
    return len(text) > MAX_NAMING_LINE or "。" in text or _SENTENCE.search(text) is not None
