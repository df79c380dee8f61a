"""A post's words, in one spelling each and without what nobody would call a keyword."""

import html
import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, filterfalse, pairwise
from typing import TypeVar

from turbohtml.detect import normalize

from saguru.extractors.keygraph import compounds
from saguru.extractors.keygraph.options import Options
from saguru.extractors.text import has_japanese
from saguru.extractors.values.dates import ERA
from saguru.models import wordlists
from saguru.models.tokeniser import tagged, tokenise

T = TypeVar("T")
# A post's distinct words, for the graph, and its distinct terms (the words and their parts), for the keywords.
Bag = tuple[tuple[str, ...], tuple[str, ...]]

LONGEST_POST = 20_000  # characters that are read
MOST_WORDS = 200  # of one post: its pairs grow with the square
LEAD_WORDS = 40  # more than a post of 280 letters has
RECURRING_USES = 4
LONGEST_WORD = 64
STEP_POSTS = 500
CACHED = 2**17  # runs of nouns: more than a month of national news has

_PICTURE = "[\U0001f300-\U0001faff☀-➿⬛⬜⭐⭕⌚⌛⏰-⏳][\U0001f3fb-\U0001f3ff\ufe0f]*"
EMOJI = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|{_PICTURE}(?:\u200d{_PICTURE})*[\U000e0020-\U000e007f]*")
_SHADE = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")
_ORNAMENTS = frozenset("★☆♪♫♬♡✓✔✕✖➡➤❯☞")
_SIGN = re.compile("[①-⒛™℠]")  # NFKC would make digits and letters of these, stuck to the next word
_MARKED = re.compile("[#@:&<\u200b⌚-⭕\U0001f1e6-\U0001faff]|www\\.|\\.[a-z]{2,3}/")
_NOISE = re.compile(
    r"(?:https?://|\bwww\.(?=[a-z0-9-]+\.)|(?<![a-z0-9.-])[a-z0-9.-]{1,60}\.[a-z]{2,3}/)[!-~]+"
    r"|(?<![\w.+-])[a-z0-9._+-]+@[a-z0-9.-]+"
    r"|@[a-z0-9_][a-z0-9_.-]*|(?<!\S)@[^\s\d]\S{0,19}(?!\S)|</?[a-z][^<>]{0,200}>"
    r"|:[a-z_][\w-]{1,60}:"  # a chat's own stamps
)
_HASHTAG = re.compile(r"(?<![a-z0-9&])#(?!\d+\b)[\wー]{1,60}")
_STRETCHED = re.compile("([ァ-ヺー]{0,20}?[ァ-ヺ])ー{2,}(?![ァ-ヺー])|ー{2,}")
_CHANT = re.compile(r"(\D{2,16}?)\1{2,}")
_LAUGH = re.compile(r"w+|(?:[hj][aei]){2,}h?|lo+l+|lmf?ao+|x+d+")
_LONG_LETTER = re.compile(r"([^\W\d])\1{2,}")
_CLAUSE = re.compile(r"[^\w\s'’-]+|\n|\s-+\s")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_LATIN_TOKEN = re.compile(f"{compounds.MARK}[Ll]{compounds.MARK}")
# MeCab has some dates whole (3日), so their tokens' classes do not show them. A span, such as 41年, can be news.
_DATE = re.compile(rf"(?:(?:{ERA}\d\d?|\d{{4}})年度?|\d\d?[月日])+|[かカヶケ]月")
_QUANTITY = re.compile(r"\d+(?:st|nd|rd|th|s|k|m|am|pm)?")


class _Cache(dict[str, T]):
    """Looked up from ``map``, which is much faster than calling a cached function. Emptied when full."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> T:
        if len(self) >= CACHED:
            self.clear()
        self[key] = value = self._compute(key)
        return value


class WordReader:
    """
    >>> WordReader(Options()).read(["ＲＴ @aoba: 台風13号ｷﾀーーー #防災 https://example.com/1 www"])[0][0]
    ('#防災', '台風13号')
    """

    def __init__(self, options: Options) -> None:
        self._spellings = {_fold(word): _fold(group[0]) for group in options.synonyms for word in group}
        kept = {*map(_fold, options.keep_words), *self._spellings}
        self._kept = _finder(kept) if kept else None
        shipped = {*wordlists.words("keygraph/stop_ja"), *wordlists.words("keygraph/stop_en")}
        self._stopped = shipped - kept | set(map(_fold, options.stop_words))
        self._codes = _Cache(compounds.code)
        self._runs = _Cache(self._read_run)
        self._plain_words = _Cache(self._plain_word)

    def read(self, texts: Sequence[str]) -> list[Bag]:
        """Each step is done for all the texts before the next, which keeps its tables in the processor's cache."""
        found: list[list[Bag]] = [[] for _ in texts]
        japanese = []
        for text, bags in zip(texts, found, strict=True):
            text = self._cleared(text, bags)
            if has_japanese(text):
                japanese.append((_calmed(text), bags))
            else:
                bags += map(self._read_clause, _CLAUSE.split(text))
        code, read_run = self._codes.__getitem__, self._runs.__getitem__
        tokens = [tagged(text) for text, _ in japanese]
        coded = ["".join(map(code, row)) for row in tokens]
        for runs, (_, bags) in zip(coded, japanese, strict=True):
            bags += map(read_run, filter(None, runs.split(compounds.BREAK)))
        return list(map(_merged, found))

    def _cleared(self, text: str, bags: list[Bag]) -> str:
        """The text without its noise, and without the hashtags, emoji and kept words, which go into ``bags``."""
        text = _fold(text[:LONGEST_POST])
        if _MARKED.search(text):
            text = _NOISE.sub(" ; ", html.unescape(text).replace("\u200b", ""))
            text = self._lift(EMOJI, self._lift(_HASHTAG, text, bags), bags)
        return self._lift(self._kept, text, bags) if self._kept else text

    def _lift(self, pattern: re.Pattern[str], text: str, bags: list[Bag]) -> str:
        """Takes what must stay whole out of the text, before MeCab can cut it."""
        if not (found := pattern.findall(text)):
            return text
        plain = (_SHADE.sub("", word) for word in found if word not in _ORNAMENTS)
        words = self._admitted(self._spellings.get(word, word) for word in plain)
        bags.append((words, words))
        return pattern.sub(" ; ", text)

    def _admitted(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple([word for word in words if 0 < len(word) <= LONGEST_WORD and word not in self._stopped])

    def _read_run(self, run: str) -> Bag:
        words, terms = compounds.read_run(run)
        if any(map(_DATE.fullmatch, terms)):
            words, terms = (tuple(filterfalse(_DATE.fullmatch, found)) for found in (words, terms))
        if _LATIN_TOKEN.search(run):
            words, terms = (tuple(map(self._beside_japanese, found)) for found in (words, terms))
        elif len(run) <= LONGEST_WORD and self._stopped.isdisjoint(terms):
            return words, terms
        return self._admitted(words), self._admitted(terms)

    def _beside_japanese(self, term: str) -> str:
        term = _laughless(term)
        return term if has_japanese(term) or "." in term else self._plain_words[term]

    def _read_clause(self, clause: str) -> Bag:
        """Text with spaces. Two words in a row are a term, which is how names and phrases are found."""
        row = list(map(self._plain_words.__getitem__, _WORD.findall(clause)))
        words = tuple(filter(None, row))
        return words, words + self._admitted(f"{a} {b}" for a, b in pairwise(row) if a and b and a != b)

    def _plain_word(self, word: str) -> str:
        """Empty for a word that does not count."""
        word = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word))).replace("’", "'")
        stem, _, ending = word.rpartition("'")
        if stem and ending in ("s", "t", "d", "m", "ll", "re", "ve", "all"):
            word = stem
        if _LONG_LETTER.search(word) and len(word) > 3:
            word = _LONG_LETTER.sub(r"\1", word) if _LONG_LETTER.sub(r"\1\1", word) not in self._stopped else ""
        is_noise = _LAUGH.fullmatch(word) or _QUANTITY.fullmatch(word) or word in self._stopped
        return "" if is_noise or not 1 < len(word) <= LONGEST_WORD else word


def _merged(bags: list[Bag]) -> Bag:
    words: list[str] = []
    terms: list[str] = []
    for own_words, own_terms in bags:
        words += own_words
        terms += own_terms
    if len(words) > LEAD_WORDS:
        return _gist(bags, words, terms)
    if len(set(terms)) < len(terms):
        return tuple(dict.fromkeys(words)), tuple(dict.fromkeys(terms))
    return tuple(words), tuple(terms)


def _gist(bags: list[Bag], words: list[str], terms: list[str]) -> Bag:
    """An article is about what it opens with or keeps saying. The rest of its words are those of every article."""
    lead = bags[: bisect(list(accumulate(len(own) for own, _ in bags)), LEAD_WORDS) + 1]
    recurring = (term for term, uses in Counter(terms).items() if uses >= RECURRING_USES)
    kept = dict.fromkeys(chain(*(own for _, own in lead), recurring))
    return tuple(filter(kept.__contains__, dict.fromkeys(words)))[:MOST_WORDS], tuple(kept)


def one_width(text: str) -> str:
    return text if unicodedata.is_normalized("NFKC", text) else normalize("NFKC", _SIGN.sub(" ", text))


def _fold(text: str) -> str:
    return one_width(text).replace("İ", "I").lower()  # Lowered, it would be two characters and split its word.


def _finder(words: set[str]) -> re.Pattern[str]:
    """Finds the words anywhere, but not inside a longer Latin word."""
    return re.compile(rf"(?:(?<![a-z0-9])|(?![a-z0-9])){wordlists.alternatives(words)}(?:(?![a-z0-9])|(?<![a-z0-9]))")


def _laughless(term: str) -> str:
    """Without the w's of laughter, which follow Japanese directly."""
    stem = term.rstrip("w")
    if stem == term or (stem[-1:].isascii() and len(term) - len(stem) == 1):
        return term
    return stem if len(stem) > 1 else ""


def _calmed(text: str) -> str:
    """ゴーーール as ゴール, and a word chanted over and over as the word."""
    if "ーー" in text:
        text = _STRETCHED.sub(lambda match: _unstretched(match[1]) if match[1] else "ー", text)
    middle = len(text) // 2
    return _CHANT.sub(r"\1 ", text) if text.count(text[middle : middle + 2]) > 2 else text


@lru_cache(1024)
def _unstretched(stem: str) -> str:
    """サッカーーー ends in a long vowel of its own and カフェーーー need not: the dictionary knows which."""
    last = tokenise(f"{stem}ー")[-1]
    return f"{stem}ー" if last.lemma != last.surface and last.lemma.partition("-")[0].endswith("ー") else stem


@lru_cache(2)
def _reader(options: Options) -> WordReader:
    return WordReader(options)


def read_all(texts: Sequence[str], options: Options) -> list[Bag]:
    """Each text's words. This is the work that a crawl gives to other processes."""
    read, distinct = _reader(options).read, list(dict.fromkeys(texts))  # A chat says much of it many times.
    steps = (read(distinct[start : start + STEP_POSTS]) for start in range(0, len(distinct), STEP_POSTS))
    return list(map(dict(zip(distinct, chain.from_iterable(steps), strict=True)).__getitem__, texts))
