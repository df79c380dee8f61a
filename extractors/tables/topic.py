"""Whether a table concerns the keyword."""

import re
from itertools import pairwise

from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.tokeniser import tokenise

_PLACE_ENDINGS = "都道府県市区町村"
_SMALL_WORDS = frozenset({"of", "in", "by", "the", "and", "for", "per", "a"})
# Words for the table itself, or endings that its labels may lack: 宿泊者数 is found in 延べ宿泊者.
_GENERIC = frozenset({"数", "別", "量", "額", "統計", "推移", "データ", "一覧", "表", "statistics", "data", "table"})


class KeywordFilter:
    """A table must hold each of the keyword's words, in any of its text.

    A city's own tables seldom name the city, so a place may be missing, unless the title names another of its kind.
    """

    def __init__(self, keyword: str) -> None:
        self._places: list[str] = []
        self._words: list[str] = []
        for part in fold(keyword).split():
            if has_japanese(part):
                self._add_japanese(part)
            elif part not in _SMALL_WORDS:
                self._words.append(
                    squash(part).removesuffix("s") if len(part) > 4 and part not in _GENERIC else squash(part)
                )
        self._words = [word for word in self._words if word not in _GENERIC] or ([] if self._places else self._words)

    def _add_japanese(self, text: str) -> None:
        before = ""
        for token in tokenise(text):
            if token.surface in _PLACE_ENDINGS and before and self._words[-1:] == [before]:
                self._places.append(self._words.pop() + token.surface)
            elif token.surface in _PLACE_ENDINGS and before and self._places[-1:] == [before]:
                self._places[-1] += token.surface
            elif token.pos3 == "地名":
                self._places.append(token.surface)
            elif token.pos not in ("助詞", "助動詞", "補助記号", "接尾辞", "接頭辞"):
                self._words.append(squash(token.surface))
            before = token.surface

    @property
    def required(self) -> list[str]:
        """What the letters of every table that concerns it hold."""
        return self._words or self._places

    def lack(self, text: str, title: str) -> str | None:
        """The first word that a table lacks, if any."""
        letters = squash(text)
        for place in self._places:
            if place not in letters and (not self._words or _names_another(place, title)):
                return place
        return next((word for word in self._words if word not in letters), None)


def _names_another(place: str, title: str) -> bool:
    if place[-1] not in _PLACE_ENDINGS:
        return False
    tokens = tokenise(re.sub(r"\s", "", title))
    return any(a.pos2 == "固有名詞" and b.surface == place[-1] for a, b in pairwise(tokens))
