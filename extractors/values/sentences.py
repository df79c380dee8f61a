"""Where sentences end, judged by their last letters alone."""

import re

# Every branch starts with a plain letter, which lets the engine skip ahead.
_SENTENCE_END = re.compile(
    r"。|．|！|？|!|\?|♪|…|\.(?<=\w\w\.)(?:\s|$)|"
    + "|".join(rf"{ending}\W{{0,3}}$" for ending in ("です", "ます", "した", "った", "ない", "しい"))
)
_ENDS_A_SENTENCE = re.compile(r"(?:[。．、，,]|[a-z]{2}\.|です|ます|ました|でした)[\s)）」]*$")
_FULL_STOP = re.compile(r"[。!?]|\.(?!\w)")


def has_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None


def ends_like_prose(text: str) -> bool:
    """As a sentence or a clause does, and a heading does not."""
    return _ENDS_A_SENTENCE.search(text) is not None


def split_sentences(folded: str) -> list[str]:
    """Without their stops.

    >>> split_sentences("星は4.5。また行く!ok")
    ['星は4.5', 'また行く', 'ok']
    """
    return _FULL_STOP.split(folded)
