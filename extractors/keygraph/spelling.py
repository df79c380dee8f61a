"""Words as people write them. They are counted in lower case and in the dictionary's pieces, and shown whole.

>>> posts = ["きょうは終戦の日", "終戦の日に黙とう", "81回目の終戦の日です", "NHKで終戦特番"]
>>> whole_names({"終戦": {0, 1, 2, 3}}, posts)
{'終戦': '終戦の日'}
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from saguru.extractors.keygraph.topics import Holders
from saguru.extractors.keygraph.words import one_width
from saguru.models.tokeniser import tokenise

POSTS_TO_JUDGE = 16
USUAL_SHARE = 0.5
FEWEST_CONTEXTS = 3  # different ones around a name: a headline that many sites repeat has only one
REMEMBERED_WORDS = 1000

_SPEECH = ("動詞", "形容詞", "形状詞", "助動詞", "副詞", "感動詞")
_LATIN = re.compile("[a-z]")
_NOUN = "[㐀-鿿々ァ-ヺー]"
_AFTER = re.compile(f"の{_NOUN}+| [a-z]+|[ぁ-ゖ]{{2}}[ぁ-ゖー]{{0,2}}")
_BEFORE = re.compile(f"{_NOUN}+の$")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])\W*$")


def whole_names(holders: Holders, sample: Sequence[str]) -> dict[str, str]:
    """The keywords that are mostly written as a part of one name: 終戦の日, 鈴木このみ, Ice Cream Sandwich."""
    names = {}
    for word, held in holders.items():
        if len(held) >= FEWEST_CONTEXTS and not (word.isascii() and word.isalpha()):
            places = sorted(held)
            posts = [sample[place] for place in places[:: 1 + len(places) // POSTS_TO_JUDGE]]
            if name := _usual_name(word, posts, holders):
                names[word] = name
    return names


def _usual_name(word: str, posts: Sequence[str], holders: Holders) -> str | None:
    contexts: dict[str, list[tuple[str, str]]] = {}
    for post in map(str.lower, posts):
        if (start := post.find(word)) >= 0:
            for left, right in _longer(post, start, start + len(word)):
                contexts.setdefault(post[left:right], []).append((post[:left][-2:], post[right : right + 2]))
    for name in sorted(contexts, key=len, reverse=True):
        around = contexts[name]
        if len(around) >= USUAL_SHARE * len(posts):
            return name if len(set(around)) >= FEWEST_CONTEXTS and _is_name(name, word, holders) else None
    return None


def _longer(post: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if after := _AFTER.match(post, end):
        is_kana = after[0][0] != " " and after[0][1] <= "ゖ"
        yield from ((start, stop) for stop in range(end + 2 if is_kana else after.end(), after.end() + 1))
    if post[start - 1 : start] == "の" and (before := _BEFORE.search(post, max(0, start - 12), start)):
        yield before.start(), end


def _is_name(name: str, word: str, holders: Holders) -> bool:
    """The rest is the end of a keyword, a lone kanji that could be none, or a given name in kana."""
    rest = name.removeprefix(word) if name.startswith(word) else name.removesuffix(word)
    if rest.startswith(" "):
        with_end = holders.get(word.rpartition(" ")[2] + rest, set())
        return " " in word and len(with_end & holders[word]) >= USUAL_SHARE * len(with_end) > 0
    if not name.startswith(word) or rest[1] > "ゖ":
        return len(rest) == 2
    surname, *given = tokenise(name)
    if surname.surface != word or surname.pos3 != "人名" or any(token.pos in _SPEECH for token in given):
        return False
    return given[0].pos != "助詞" and (given[0].pos != "接尾辞" or len(given[0].surface) == 1)  # not さん, but こ|のみ


class LetterCase:
    """Each Latin word's usual capitals, settled once enough posts have shown them."""

    def __init__(self) -> None:
        self.votes: dict[str, dict[str, float]] = {}  # the longest unused first

    def usual(self, words: Iterable[str], posts: Sequence[str]) -> dict[str, str]:
        forms = {}
        text, lowered = "", ""
        for word in filter(_LATIN.search, words):
            votes = self.votes[word] = self.votes.pop(word, {})
            if sum(votes.values()) < POSTS_TO_JUDGE:
                if not text:
                    text = "\n".join(map(one_width, posts)).replace("İ", "I")  # Its lower case is two characters.
                    lowered = text.lower()
                for start in islice(_places(word, lowered), 2 * POSTS_TO_JUDGE):
                    form = text[start : start + len(word)]
                    says_little = form == word.capitalize() and _SENTENCE_START.search(text[max(0, start - 4) : start])
                    votes[form] = votes.get(form, 0) + (0.25 if says_little else 1)
            forms[word] = max(votes, key=lambda form: (votes[form], form), default=word)
        for word in list(self.votes)[:-REMEMBERED_WORDS]:
            del self.votes[word]
        return forms


def _places(word: str, text: str) -> Iterator[int]:
    """Not inside another word, an address or a mention."""
    start = -1
    while (start := text.find(word, start + 1)) >= 0:
        before, after = text[start - 1 : start], text[start + len(word) : start + len(word) + 1]
        if not _LATIN.match(before) and not _LATIN.match(after) and before not in ("@", "/", "#", "_"):
            yield start
