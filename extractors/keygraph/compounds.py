"""UniDic's short units, rejoined into the words that people use.

The paper's NEologd dictionary knows 消費税 and イオンモール; UniDic gives 消費|税 and イオン|モール. A run of nouns
with their affixes is one *word*, which the graph counts. Its *terms* are all its stretches that could be words too,
among which ``keywords`` chooses: only the stream can tell whether 熊本地震 or 熊本 is the keyword.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from saguru.models.tokeniser import parts_of_speech
from saguru.models.wordlists import words

# A token is coded as MARK, a letter for its class, and its surface. BREAK ends a run.
MARK, BREAK = "\x1f", "\n"
NOUN, NAME, KATAKANA, LATIN, NUMBER, PREFIX, SUFFIX, ADVERBIAL = "NMKLDPSA"
LONGEST_TERM = 6  # in parts
LONGEST_WORD = 24  # in characters

_KATAKANA = re.compile("[ァ-ヺー]*[ァ-ヺ]ー?")
_LATIN = re.compile("[a-zà-ÿ]+")
_KANJI = re.compile("[㐀-鿿々]")
_LETTERS = re.compile(r"[\wー々]+")
_SHORT_KANA = re.compile("[ぁ-ゖー]{1,2}|[ぁぃぅぇぉっゃゅょんー].*|[ぁ-ゖー]*[ぁぃぅぇぉっ]")
_INFLECTION = re.compile("(?:い|かっ|く|けれ)$")
_ENDINGS = frozenset(words("keygraph/endings"))

Part = tuple[str, str]  # class and surface


def code(token: str) -> str:
    """What one of ``tagged``'s tokens adds to its text's runs."""
    tag, _, spaced = token.partition("\t")
    surface = spaced.lstrip()
    pos = parts_of_speech()[tag]
    if pos[0] in ("形容詞", "形状詞") and not _KATAKANA.fullmatch(surface):
        quality = _quality(surface, pos)
        return f"{BREAK}{MARK}{NOUN}{quality}{BREAK}" if quality else BREAK
    kind = _class_of(surface, pos)
    if not kind:
        return BREAK
    return f"{BREAK if spaced != surface else ''}{MARK}{kind}{surface}"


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
    if surface.isdecimal() or surface in (".", ",", "%"):
        return SUFFIX if surface == "%" else NUMBER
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


def read_run(run: str) -> tuple[list[str], list[str]]:
    """The words and the terms of a run of coded tokens."""
    parts = _parts(run)
    kinds = "".join(kind for kind, _ in parts)
    surfaces = [surface for _, surface in parts]
    if len(parts) == 1:
        alone = surfaces if _can_stand(kinds, surfaces[0]) else []
        return alone, alone
    cuts = [0, *(place for place, pair in enumerate(pairwise(parts), 1) if _may_cut(*pair)), len(parts)]
    spans = {}
    for start in cuts[:-1]:
        for end in range(start + 1, min(start + LONGEST_TERM, len(parts)) + 1):
            term = "".join(surfaces[start:end])
            ends_well = end in cuts or (kinds[end - 1] != NUMBER and kinds[end] != SUFFIX) or kinds[end - 1] == NAME
            if ends_well and _can_stand(kinds[start:end], term):
                spans[start, end] = term
    return list(_longest(spans)), list(spans.values())


def _parts(run: str) -> list[Part]:
    """Tokens, with neighbours of one script joined: ドス|ランポス, 1|.|5, iphone|17."""
    parts: list[Part] = []
    for token in run.split(MARK)[1:]:
        kind, surface = token[0], token[1:]
        last = parts[-1][0] if parts else None
        if (kind == last and kind in (KATAKANA, LATIN, NUMBER)) or (last == LATIN and surface.isdecimal()):
            parts[-1] = (parts[-1][0], parts[-1][1] + surface)
        else:
            parts.append((kind, surface))
    return parts


def _may_cut(before: Part, after: Part) -> bool:
    """Whether a word may begin between two parts."""
    if before[0] in (PREFIX, NUMBER) or after[0] == SUFFIX:
        return False
    return len(after[1]) > 1 or after[0] in (PREFIX, NUMBER, NAME)


def _can_stand(kinds: str, term: str) -> bool:
    if kinds[-1] == PREFIX or len(term) > LONGEST_WORD or term[0] in ".," or term[-1] in ".,":
        return False
    if len(kinds) == 1:
        return kinds not in (NUMBER, SUFFIX, ADVERBIAL) and (len(term) > 1 or kinds == NAME)
    return kinds[0] != SUFFIX


def _longest(spans: dict[tuple[int, int], str]) -> Iterator[str]:
    """The longest terms that do not overlap, from the left."""
    reached = 0
    for start, end in dict(spans.keys()).items():
        if start >= reached:
            reached = end
            yield spans[start, end]
