"""Whether a passage praises or complains.

Each sentence gets log-odds from one linear model over its words. A word under negation is a feature of its own, so
おいしくなかった counts against and 悪くない in favour. What comes before "but" counts half. A passage is mixed when its
sentences pull both ways, and neutral when none is clear. Only Japanese and English are read.

>>> [polarity(text) for text in ("スープがおいしかった。", "おいしくなかった。", "悪くない。", "駅前にある店です。")]
['positive', 'negative', 'positive', 'neutral']
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from saguru.models.linear import LinearModel, shipped
from saguru.models.tokeniser import Token, tokenise

Polarity = Literal["positive", "negative", "neutral", "mixed"]
Tokeniser = Callable[[str], list[Token]]

TASK = "polarity"
WEIGHTS = "reputation_polarity.json.gz"
NEGATED = "¬"
ENGLISH = "en:"

CLEAR = 0.4  # the log-odds at which a lone sentence takes a side; checked on answers outside the test set
CLEAR_IN_PROSE = 1.2  # and one of several, where narration would otherwise add up
LOUDEST = 3.0
MIXED_SHARE = 0.5  # of the stronger side, that the weaker must reach
CONCEDED = 0.5
PROSE_SENTENCES = 3

_SENTENCE = re.compile(r"(?:[^。．！？!?.]+|\.(?=\S))+[。．！？!?.]*")
_KANA = re.compile("[ぁ-ヿｦ-ﾟ]|^[㐀-鿿]")
_CONTENT = frozenset({"名詞", "動詞", "形容詞", "形状詞", "副詞", "感動詞", "接尾辞"})
_NEGATIONS = frozenset({"ない", "無い", "ず", "無し"})
# What may stand between a word and its negation, as in 良い「とは言え」ない and 満足「でき」なかった.
_BRIDGES = frozenset(
    {"は", "も", "が", "の", "で", "て", "と", "に", "為る", "有る", "居る", "出来る", "成る", "言う", "思う", "感ずる"}
    | {"事", "訳", "さ", "的", "そう-様態", "余り", "全く", "全然", "特に", "程", "物", "呉れる", "貰う", "頂く"}
)
_CONCESSIONS = frozenset({"が", "けれど", "ものの"})
_ENGLISH_WORD = re.compile(r"[a-z]+(?:['’][a-z]+)?|[,;:()]")
_ENGLISH_NEGATIONS = frozenset(
    {"not", "no", "never", "nothing", "hardly", "barely", "without", "cannot", "nor"}
    | {"dont", "didnt", "doesnt", "cant", "wont", "isnt"}
)
_ENGLISH_REACH = 4
# Negations that praise: "can't recommend it enough", "couldn't be happier", "not only".
_NOT_A_NEGATION = re.compile(
    r"not(?<!\w...) (?:only|just)|c(?<!\w.)(?:an|ould) ?(?:n?['’]t|not) (?=wait|be \w+er|beat|[\w ]{1,30}enough)"
)


def polarity(text: str, model: LinearModel | None = None, tokens: Tokeniser = tokenise) -> Polarity:
    margins = sentence_margins(text, model or shipped(WEIGHTS, TASK), tokens)
    least = CLEAR_IN_PROSE if len(margins) >= PROSE_SENTENCES else CLEAR
    praise = sum(min(margin, LOUDEST) for margin in margins if margin >= least)
    complaint = sum(min(-margin, LOUDEST) for margin in margins if margin <= -least)
    if not praise and not complaint:
        return "neutral"
    if min(praise, complaint) >= max(CLEAR_IN_PROSE, MIXED_SHARE * max(praise, complaint)):
        return "mixed"
    return "positive" if praise > complaint else "negative"


def sentence_margins(text: str, model: LinearModel, tokens: Tokeniser = tokenise) -> list[float]:
    return [model.margin(features) for features in sentences(text, tokens)]


def sentences(text: str, tokens: Tokeniser = tokenise) -> Iterator[dict[str, float]]:
    """The features of each sentence. Lines are tokenised whole, so that a document's cache of them is used."""
    for line in text.split("\n"):
        if not _KANA.search(line):
            yield from (english_features(sentence) for sentence in _SENTENCE.findall(line) if sentence.strip())
            continue
        sentence: list[Token] = []
        for token in tokens(line):
            if token.pos2 != "句点":
                sentence.append(token)
            elif sentence:
                yield japanese_features(sentence)
                sentence = []
        if sentence:
            yield japanese_features(sentence)


def japanese_features(tokens: Sequence[Token]) -> dict[str, float]:
    features: dict[str, float] = {}
    weight, negated, following = 1.0, False, ""
    for token in reversed(tokens):
        lemma = token.lemma
        if token.pos2 == "接続助詞" and following and lemma in _CONCESSIONS:
            weight = CONCEDED
        if token.pos == "形容詞" and token.form.startswith(("終止形", "連体形")) and following in ("だ", "の"):
            negated = False  # おいしいじゃないか
        if following:
            features.setdefault(f"{lemma} {following}", weight)
        following = lemma
        if lemma in _NEGATIONS:
            negated = not negated
            continue
        if token.pos in _CONTENT:
            features.setdefault(lemma + NEGATED if negated else lemma, weight)
        if token.pos2 == "接続助詞" and lemma != "て":
            negated = False
        elif negated:
            negated = token.pos == "助動詞" or lemma in _BRIDGES
    return features


def english_features(sentence: str) -> dict[str, float]:
    features: dict[str, float] = {}
    reach = 0
    for word in _ENGLISH_WORD.findall(_NOT_A_NEGATION.sub("", sentence.lower())):
        if word in ("but", "however"):
            features, reach = dict.fromkeys(features, CONCEDED), 0
        elif word in _ENGLISH_NEGATIONS or word.endswith(("n't", "n’t")):
            features[ENGLISH + NEGATED], reach = 1.0, _ENGLISH_REACH
        elif word[0].isalpha() and word != "and":
            features[f"{ENGLISH}{word}{NEGATED if reach else ''}"] = 1.0
            reach = reach - 1 if reach else 0
        else:
            reach = 0
    return features
