"""The things that a sentence may judge: its noun phrases, each with the words that say something of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from saguru.extractors.text import fold, has_japanese
from saguru.models.tokeniser import Token, tokenise
from saguru.models.wordlists import words

LONGEST_SENTENCE = 300  # characters. Longer runs are cut, so that cost stays linear
REACH = 30  # tokens, from a target to its predicates
MOST_PREDICATES = 4
ENGLISH, FUNCTION_WORD, MARK = "English", "function word", "補助記号"

_SENTENCE = re.compile(rf"(?:[^。．！？!?♪.\n]|\.(?=\S)){{1,{LONGEST_SENTENCE}}}[。．！？!?♪.]{{0,3}}")
_ENGLISH_TOKEN = re.compile(r"\w+(?:['’-]\w+)*|\S")
_KANA, _CHINESE = re.compile("[ぁ-ヺｦ-ﾟ]"), re.compile("[，很们們这這沒没]")
_QUALITIES = ("形状詞可能", "サ変形状詞可能")
# Nouns that end a phrase by judging it, as in コスパ最高.
_VERDICTS = frozenset(
    {"最高", "最悪", "満点", "抜群", "絶品", "満載", "充実", "不足", "不可", "無し", "多め", "少なめ"}
)
_EMPTY_NOUNS = frozenset({"事", "為", "気", "筈", "訳", "積もり", "申し分", "文句", "本当"})
_COPULAS = frozenset({"だ", "です", "為る", "出来る"})
_INTENSIFIERS = frozenset({"凄い", "物凄い", "大変", "非常", "余り", "可成"})
_LIKE_PARTICLES = frozenset({"つく", "付く", "就く", "関する", "対する", "言う", "於く"})  # について, という
_CONTRASTS = frozenset({"が", "けれど", "ものの", "から", "し", "but", "although", "though", "however", "while"})


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    tokens: Sequence[Token]
    is_japanese: bool

    def quote(self, span: range) -> str:
        return self.text[self.tokens[span.start].start : self.tokens[span.stop - 1].end] if span else ""


@dataclass(frozen=True, slots=True)
class Phrase:
    """Each range is of the sentence's tokens, and all but the first may be empty."""

    span: range  # スタッフの対応
    head: range  # 対応
    predicates: tuple[range, ...]  # the first few after it, each with its endings: 良くなかったです
    modifier: range  # just before it: おいしい料理
    clause: range  # around it, between turns such as が and "but"


def sentences(text: str) -> Iterator[tuple[int, Sentence]]:
    """Each with its offset in the text."""
    for found in _SENTENCE.finditer(text):
        is_japanese = has_japanese(found[0])
        if tokens := tokenise(found[0]) if is_japanese else _english_tokens(found[0]):
            yield found.start(), Sentence(found[0], tokens, is_japanese)


def is_readable(text: str) -> bool:
    """Whether a text is Japanese or English. Other languages show by their letters and function words."""
    if has_japanese(text):
        return _KANA.search(text) is not None or _CHINESE.search(text) is None
    found = re.findall(r"[^\W\d_]+", text.lower())
    foreign = sum(not word.isascii() or word in _listed("foreign") for word in found)
    return foreign < 2 or foreign <= sum(word in _listed("function") for word in found)


def candidates(sentence: Sentence) -> list[Phrase]:
    """In English every content word is one, as there is no tagger; the decoder joins neighbours."""
    tokens = sentence.tokens
    turns = [at + 1 for at, token in enumerate(tokens) if _is_turn(token)]

    def clause_of(span: range) -> range:
        start = max((at for at in turns if at <= span.start), default=0)
        return range(start, min((at for at in turns if at >= span.stop), default=len(tokens)))

    if sentence.is_japanese:
        return [
            Phrase(span, head, tuple(_predicates(tokens, span.stop)), _modifier(tokens, span.start), clause_of(span))
            for span, head in _noun_phrases(tokens)
        ]
    spans = (range(at, at + 1) for at, token in enumerate(tokens) if token.pos == ENGLISH)
    return [_english_candidate(tokens, span, clause_of(span)) for span in spans]


def _is_turn(token: Token) -> bool:
    return token.lemma in _CONTRASTS and (token.pos2 == "接続助詞" or token.pos == FUNCTION_WORD)


def _noun_phrases(tokens: Sequence[Token]) -> list[tuple[range, range]]:
    """Each with its head. Of nouns that の links, the last two make the phrase."""
    phrases: list[tuple[range, range]] = []
    for noun in _compound_nouns(tokens):
        span = noun
        if phrases and (owner := phrases[-1][1]).stop + 1 == noun.start and tokens[owner.stop].surface == "の":
            phrases.pop()
            if _can_own(tokens[owner.start : owner.stop]):
                span = range(owner.start, noun.stop)
        phrases.append((span, noun))
    return phrases


def _can_own(noun: Sequence[Token]) -> bool:
    """スタッフ is part of スタッフの対応, but 最高 in 最高の対応 and 今回 in 今回の対応 are not."""
    last = noun[-1]
    is_number = any(token.pos2 == "数詞" for token in noun)
    return not (is_number or _is_quality(last) or last.pos3 == "副詞可能")


def _is_quality(token: Token) -> bool:
    return token.pos3 in _QUALITIES or token.lemma in _VERDICTS


def _compound_nouns(tokens: Sequence[Token]) -> Iterator[range]:
    start = None
    for at in range(len(tokens) + 1):
        is_nominal = at < len(tokens) and _is_nominal(tokens, at)
        if start is not None and (not is_nominal or _starts_anew(tokens, at)):
            is_bare = all(token.pos == "接頭辞" or token.pos2 == "数詞" for token in tokens[start:at])
            if not is_bare and not (at - start == 1 and tokens[start].lemma in _EMPTY_NOUNS):
                yield range(start, at)
            start = None
        if is_nominal and start is None:
            start = at


def _is_nominal(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if token.pos in ("名詞", "接頭辞") or (token.pos == "接尾辞" and token.pos2 == "名詞的"):
        return any(map(str.isalnum, token.surface))
    following = tokens[at + 1] if at + 1 < len(tokens) else None
    is_suffixed = following is not None and following.pos == "接尾辞" and following.pos2 == "名詞的"
    is_stem = token.pos == "形状詞" or token.form.startswith("語幹")
    return token.pos == "記号" or (is_suffixed and (is_stem or token.pos == "動詞"))  # 大きさ, 言い方


def _starts_anew(tokens: Sequence[Token], at: int) -> bool:
    before, token = tokens[at - 1], tokens[at]
    if before.end < token.start:
        return not (before.surface.isascii() and token.surface.isascii())
    if before.pos == "接頭辞" or token.pos == "接尾辞":
        return False
    is_adverb = before.pos3 == "副詞可能" and before.pos == "名詞" and len(before.surface) > 1
    return is_adverb or _is_quality(token) or token.surface in ("お", "ご")


def _predicates(tokens: Sequence[Token], start: int) -> Iterator[range]:
    stop, count = start, 0
    for at in range(start, min(start + REACH, len(tokens))):
        if at >= stop and count < MOST_PREDICATES and _is_predicate(tokens, at):
            first = at - (at > stop and tokens[at - 1].pos == "接頭辞")
            stop, count = at + (2 if tokens[at].lemma == "気" else 1), count + 1
            while stop < len(tokens) and _is_ending(tokens, stop):
                stop += 1
            yield range(first, stop)


def _is_predicate(tokens: Sequence[Token], at: int) -> bool:
    token, following = tokens[at], tokens[min(at + 1, len(tokens) - 1)]
    if token.pos in ("形容詞", "形状詞", "動詞"):
        is_adverb = token.lemma in _INTENSIFIERS and following.pos not in ("助動詞", MARK) and following is not token
        is_particle = token.lemma in _LIKE_PARTICLES and at > 0 and tokens[at - 1].lemma in ("に", "と")
        return not (_is_nominal(tokens, at) or is_adverb or is_particle or token.pos2 == "助動詞語幹")
    if token.pos != "名詞" or token.lemma in ("本当", "事"):
        return False
    return _is_quality(token) or following.lemma in _COPULAS or (token.lemma, following.lemma) == ("気", "に")


def _is_ending(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if token.pos == "助詞":
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        binds = token.lemma in ("て", "は", "も", "ば", "と", "の")
        return binds and following is not None and (following.pos2 == "非自立可能" or following.pos == "助動詞")
    return token.pos in ("助動詞", "接尾辞") or token.pos2 in ("非自立可能", "助動詞語幹")


def _modifier(tokens: Sequence[Token], stop: int) -> range:
    start = stop
    while start and tokens[start - 1].pos == "助動詞":
        start -= 1
    if start and tokens[stop - 1].form.startswith("連体形") and tokens[start - 1].pos != "助詞":
        return range(start - 1, stop)
    return range(0)


def _english_candidate(tokens: Sequence[Token], span: range, clause: range) -> Phrase:
    """Its predicates are the next runs of content words, each with the function words before it."""
    predicates, start = [], None
    for at in range(span.stop, min(clause.stop, span.stop + REACH)):
        if tokens[at].pos == MARK or tokens[at].lemma == "and":
            start = at + 1
        elif tokens[at].pos == FUNCTION_WORD:
            start = at if start is None else start
        elif start is not None and (at + 1 == len(tokens) or tokens[at + 1].pos != ENGLISH):
            predicates.append(range(start, at + 1))
            start = at + 1
    before = range(span.start - 1, max(clause.start, span.start - 4) - 1, -1)
    first = next((at for at in before if tokens[at].pos == ENGLISH), span.start)
    return Phrase(span, span, tuple(predicates[:MOST_PREDICATES]), range(first, span.start), clause)


def _english_tokens(text: str) -> list[Token]:
    tokens = []
    for found in _ENGLISH_TOKEN.finditer(text):
        word = fold(found[0]).replace("’", "'")
        is_function = word in _listed("function") or "'" in word.removesuffix("'s") or word == "it's"
        pos = FUNCTION_WORD if is_function else ENGLISH if word[:1].isalpha() else MARK
        tokens.append(Token(found[0], pos, "", "", "", word, word, found.start()))
    return tokens


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(" ".join(words(f"opinions/{name}_words")).split())
