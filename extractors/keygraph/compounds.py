"""UniDic's short units, rejoined into the words that people use.

The paper's NEologd dictionary knows 消費税 and イオンモール; UniDic gives 消費|税 and イオン|モール. A run of nouns
with their affixes is one *word*, which the graph counts. Its *terms* are all its stretches that could be words too,
among which ``keywords`` chooses: only the stream can tell whether 熊本地震 or 熊本 is the keyword.
"""

import re
from functools import lru_cache

from saguru.models.tokeniser import parts_of_speech
from saguru.models.wordlists import words

# A token is coded as MARK, a letter for its class, MARK and its surface. BREAK ends a run.
MARK, BREAK = "\x1f", "\n"
NOUN, NAME, KATAKANA, LATIN, NUMBER, POINT, TIME, PREFIX, SUFFIX, ADVERBIAL = "NMKLD.TPSA"
_SHORT_NOUNS = "na"  # Nouns, katakana and Latin of one character have the lower-case letter.
LONGEST_TERM = 6  # in parts

# Neighbours of one script are one part: ドス|ランポス, 1|.|5, iphone|17.
_PART = re.compile(r"[Kk]+|[Ll]+D*|D+(?:\.D+)*|.")
# A lone character or number, what starts or ends in mid-word, and dates and times of day.
_NO_WORD = re.compile(r"[nklaA]|[D.]+|T|[S.].*|.*[P.]|.*DT.*|.*(?:[^D]\.|\.[^D]).*")

_KATAKANA = re.compile("[ァ-ヺー]*[ァ-ヺ]ー?")
_LATIN = re.compile("[a-zà-ÿ]+")
_KANJI = re.compile("[㐀-鿿々]")
_LETTERS = re.compile(r"(?:[^\W_]|[ー々])+")
_SHORT_KANA = re.compile("[ぁ-ゖー]{1,2}|[ぁぃぅぇぉっゃゅょんー].*|[ぁ-ゖー]*[ぁぃぅぇぉっ]")
_INFLECTION = re.compile("(?:い|かっ|く|けれ)$")
_SIGNS = {".": POINT, "%": SUFFIX, **dict.fromkeys("月日時分秒", TIME)}
_ENDINGS = frozenset(words("keygraph/endings"))


def code(token: str) -> str:
    """What one of ``tagged``'s tokens adds to its text's runs."""
    tag, _, spaced = token.partition("\t")
    surface = spaced.lstrip()
    pos = parts_of_speech()[tag]
    if pos[0] in ("形容詞", "形状詞") and not _KATAKANA.fullmatch(surface):
        quality = _quality(surface, pos)
        return f"{BREAK}{MARK}{NOUN}{MARK}{quality}{BREAK}" if quality else BREAK
    kind = _class_of(surface, pos)
    if not kind:
        return BREAK
    if len(surface) == 1 and kind in (NOUN, KATAKANA, LATIN, ADVERBIAL):
        kind = kind.lower()
    return f"{BREAK if spaced != surface else ''}{MARK}{kind}{MARK}{surface}"


def _quality(surface: str, pos: tuple[str, ...]) -> str | None:
    """An adjective's dictionary form."""
    if pos[1] != "一般":
        return None
    if pos[0] == "形状詞":
        return surface
    if pos[5].startswith("語幹"):
        return f"{surface}い"
    return _INFLECTION.sub("い", surface) if _INFLECTION.search(surface) else None


def _class_of(surface: str, pos: tuple[str, ...]) -> str | None:
    if surface.isdecimal() or surface in _SIGNS:
        return NAME if pos[1] == "固有名詞" and surface in _SIGNS else _SIGNS.get(surface, NUMBER)
    if surface in _ENDINGS or not _LETTERS.fullmatch(surface):
        return None
    if _KATAKANA.fullmatch(surface):  # whatever MeCab takes it for: it cuts unknown names into any known pieces
        return KATAKANA
    if _LATIN.fullmatch(surface):
        return LATIN
    if pos[0] == "接頭辞":
        return PREFIX
    if pos[0] == "接尾辞":
        return SUFFIX if pos[1] in ("名詞的", "形状詞的") and _KANJI.search(surface) else None
    if pos[0] != "名詞" or _SHORT_KANA.fullmatch(surface):
        return None
    return {"数詞": NUMBER, "固有名詞": NAME}.get(pos[1]) or (ADVERBIAL if pos[2] == "副詞可能" else NOUN)


def read_run(run: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words and the terms of a run of coded tokens."""
    pieces = run.split(MARK)
    if len(pieces) == 3:  # one token, as most are
        alone = (pieces[2],) if _plan(pieces[1])[0] else ()
        return alone, alone
    surfaces = pieces[2::2]
    spans, longest = _plan("".join(pieces[1::2]))
    terms = tuple(["".join(surfaces[span]) for span in spans])
    if len(longest) == 1:
        return terms[longest[0] : longest[0] + 1], terms
    return tuple([terms[place] for place in longest]), terms


@lru_cache(2**14)
def _plan(classes: str) -> tuple[list[slice], list[int]]:
    """Which stretches of a run are terms, and which of those are its words. Most runs share a few hundred shapes."""
    parts = [match.span() for match in _PART.finditer(classes)]
    cuts = {0, *(start for start, _ in parts if _may_cut(classes, start))}
    spans = [
        slice(start, end)
        for first, (start, _) in enumerate(parts)
        if start in cuts
        for _, end in parts[first : first + LONGEST_TERM]
        if _may_end(classes, end) and not _NO_WORD.fullmatch(classes, start, end)
    ]
    longest, reached = [], 0
    for start, place in {span.start: place for place, span in enumerate(spans)}.items():
        if start >= reached:
            longest.append(place)
            reached = spans[place].stop
    return spans, longest


def _may_cut(classes: str, place: int) -> bool:
    """Whether a word may begin here. A lone kanji belongs with what it follows, as 税 does in 消費税減税."""
    if classes[place - 1] == NUMBER:
        return classes[place] in (NOUN, NAME, KATAKANA)
    return classes[place - 1] not in (PREFIX, POINT) and classes[place] not in (SUFFIX, TIME, *_SHORT_NOUNS)


def _may_end(classes: str, place: int) -> bool:
    """Whether a word may end here: 福岡 in 福岡県, but not 台風13 in 台風13号."""
    if place == len(classes):
        return True
    return classes[place - 1] in (NAME, KATAKANA) or (classes[place - 1] != NUMBER and classes[place] != SUFFIX)
