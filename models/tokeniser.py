"""The one module that talks to MeCab."""

import re
import shlex
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# MeCab's memory grows with the input, and very long ASCII input crashes it.
CHUNK_CHARACTERS = 2000
_CHUNK = re.compile(rf".{{1,{CHUNK_CHARACTERS}}}(?:\Z|(?<=[\s。！？]))|.{{1,{CHUNK_CHARACTERS}}}", re.DOTALL)
# NUL ends MeCab's input silently, and lone surrogates cannot be encoded.
_UNREADABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
_KNOWN = r"%m\t%f[0]\t%f[1]\t%f[2]\t%f[5]\t%f[7]\t%f[10]\n"
_UNKNOWN = r"%m\t%f[0]\t%f[1]\t%f[2]\t\t%m\t%m\n"
_TAGGED = r"%phl\t%M\n"
_threads = threading.local()


class Token(NamedTuple):
    """A UniDic short unit. A field that does not apply is empty."""

    surface: str
    pos: str  # 名詞, 動詞, 形容詞, 助詞, 補助記号…
    pos2: str  # 普通名詞, 固有名詞, 数詞, 非自立可能…
    pos3: str  # サ変可能, 地名, 人名, 助数詞可能…
    form: str  # 終止形-一般, 連用形-促音便…
    lemma: str  # one spelling per word: おいしかっ gives 美味しい; a loan word has its source, as in ケーキ-cake
    base: str  # the dictionary form in the text's own spelling: おいしい
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.surface)


def tokenise(text: str) -> list[Token]:
    """Split a text of any length into tokens, with their offsets in it.

    >>> [(token.base, token.start) for token in tokenise("麺が おいしかった")]
    [('麺', 0), ('が', 1), ('おいしい', 3), ('た', 8)]
    """
    tokens = []
    position = 0
    for line in _analyse(text):
        surface, pos, pos2, pos3, form, lemma, base = line.split("\t")
        position = text.index(surface, position)
        tokens.append(Token(surface, pos, pos2, pos3, form, lemma or surface, base or surface, position))
        position += len(surface)
    return tokens


def tagged(text: str) -> list[str]:
    """The fast way: each token as its tag, a tab, and its surface with any space before it.

    A tag is a key of ``parts_of_speech()``. MeCab then reads no features, which takes it a third less time.

    >>> [parts_of_speech()[token.split("\\t")[0]][0] for token in tagged("麺がおいしい")]
    ['名詞', '助詞', '形容詞']
    """
    parse = _tagger(_TAGGED, _TAGGED).parse
    if len(text) <= CHUNK_CHARACTERS and text.isprintable():
        return parse(text).split("\n")[:-1]  # type: ignore[no-any-return]
    return [token for chunk in _chunks(text) for token in parse(chunk).split("\n")[:-1]]


@cache
def parts_of_speech() -> dict[str, tuple[str, ...]]:
    """Each tag's four levels of part of speech, its conjugation and its form. Tags are UniDic's left context ids."""
    lines = (_dictionary() / "left-id.def").read_text(encoding="utf-8").splitlines()
    return {tag: tuple(features.split(",")[:6]) for tag, _, features in (line.partition(" ") for line in lines)}


def _analyse(text: str) -> Iterator[str]:
    tagger = _tagger(_KNOWN, _UNKNOWN)
    for chunk in _chunks(text):
        yield from tagger.parse(chunk).split("\n")[:-1]


def _chunks(text: str) -> list[str]:
    return _CHUNK.findall(_UNREADABLE.sub(" ", text))


def _dictionary() -> Path:
    import unidic_lite

    return Path(unidic_lite.DICDIR)


def _tagger(known: str, unknown: str) -> Any:
    """One per thread and output format."""
    taggers = vars(_threads)
    if known not in taggers:
        import MeCab

        folder = _dictionary()
        options = ["-r", str(folder / "mecabrc"), "-d", str(folder), "-O", "", "-F", known, "-U", unknown, "-E", ""]
        taggers[known] = MeCab.Tagger(shlex.join(options))
    return taggers[known]
