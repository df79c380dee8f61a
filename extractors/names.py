"""Finding an entity's name in text, under the spellings that people use for it.

Width, letter case, accents, spaces, punctuation, hiragana for katakana, old forms of kanji, legal forms and bracketed
readings do not count. A name in Latin letters, or a short one, must not be part of a longer word.

>>> Name("株式会社こもれび商会").found_in("運営：㈱コモレビ 商会")
True
>>> Name("ロッテ").found_in("ロッテリアの新作"), Name("Acme Inc.").equals("ACME Co., Ltd.")
(False, True)
"""

import re
import unicodedata
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise

from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.wordlists import alternatives, words

# Longer kana names run on into other words (スターバックスコーヒー) and still mean the same thing.
SHORT_KANA_NAME = 4
_MAX_DECORATION = 60

# Each keyword is compiled, and a class of more than two ranges takes the compiler ten times as long.
_LATIN = r"\da-zà-ž"
_KATAKANA = "ァ-ヺー"
_HIRAGANA = "ぁ-ゖ"
_KANJI = "㐀-鿿々"
_PARTICLES = "のはがをにでともへやかさ"
_SAME_LETTERS = (
    *("高髙", "崎﨑嵜", "沢澤", "浜濱", "辺邊邉", "斎齋", "斉齊", "島嶋嶌", "広廣", "国國", "桜櫻", "竜龍", "吉𠮷"),
    *("学學", "芸藝", "鉄鐵", "寿壽", "万萬", "恵惠", "徳德", "蔵藏", "滝瀧", "真眞", "ケヶ"),
    *("aàáâãäåā", "cç", "eèéêëē", "iìíîïī", "nñ", "oòóôõöøō", "uùúûüū"),
)
_USUAL_LETTERS = {letter: group[0] for group in _SAME_LETTERS for letter in group[1:]}
_UNUSUAL_LETTER = re.compile(f"[{''.join(_USUAL_LETTERS)}]")
# Texts are searched with these marks replaced, which makes a name's pattern quick to compile. "_" is no gap.
_PLAIN_MARKS = {"、": "_", "。": "_", "\n": "_", "《": "(", "》": ")"}
_GAP = r"\W{0,3}"
_KANA_READING = r"(?: ?\([ぁ-ー ]{1,20}\))?"
_READING = re.compile(rf"[(《\[【]([{_HIRAGANA}{_KATAKANA}・ ]+)[)》\]】]")
_ROMANISATION = re.compile(rf"\(([{_LATIN} .,'&-]+)\)")


class Name:
    """A keyword, ready to be looked for. An empty one is found nowhere."""

    def __init__(self, keyword: str) -> None:
        self.keyword = keyword

    @cached_property
    def _pattern(self) -> re.Pattern[str] | None:
        return _compile(self.keyword)

    def found_in(self, text: str) -> bool:
        """Whether the text mentions the name."""
        return self._search(fold(text)) is not None

    def lines_in(self, text: str) -> list[int]:
        """The numbers of a text's lines that mention the name, from 0.

        >>> Name("あおば").lines_in("アオバ、あおば\\nわかば\\nｱｵﾊﾞ")
        [0, 2]
        """
        folded = fold(text)
        starts = [match.start() for match in self._pattern.finditer(_searchable(folded))] if self._pattern else []
        return list(dict.fromkeys(accumulate(folded.count("\n", *between) for between in pairwise([0, *starts]))))

    def _search(self, folded: str) -> re.Match[str] | None:
        return self._pattern.search(_searchable(folded)) if self._pattern else None

    def equals(self, text: str) -> bool:
        """Whether the text is the name and nothing else."""
        if len(text) > 3 * len(self.keyword) + _MAX_DECORATION:
            return False
        rest = self.around(text)
        return rest is not None and squash("".join(rest)) in ("", "the")

    def runs_on_in(self, text: str) -> bool:
        """Whether letters follow the first mention directly, as in a longer name.

        >>> Name("あおば").runs_on_in("あおば販売㈱"), Name("あおば").runs_on_in("あおば㈱ 販売部")
        (True, False)
        """
        folded = fold(text)
        match = self._search(folded)
        return bool(match and folded[match.end() :][:1].isalnum() and not _legal_forms().match(folded, match.end()))

    def around(self, text: str) -> tuple[str, str] | None:
        """The folded text before and after the first mention, less legal forms and readings; None without one.

        >>> Name("是しん").around("【公式】是しん（ゼシン）のご案内")
        ('【公式】', 'のご案内')
        """
        folded = fold(text)
        match = self._search(folded)
        if match is None:
            return None
        after = folded[match.end() :].lstrip(" .")
        if reading := _reading_pattern(match[0], after).match(after):
            after = after[reading.end() :]
        return _legal_forms().sub("", folded[: match.start()]), _legal_forms().sub("", f" {after}").lstrip()


def bare(name: str) -> str:
    """A folded name without its legal form.

    >>> bare("㈱こもれび"), bare("Acme Co., Ltd.")
    ('こもれび', 'acme')
    """
    folded = fold(name).strip()
    stripped = _legal_forms().sub("", folded).strip(" ,")
    return folded if squash(stripped) in ("", "the") else stripped


def has_legal_form(text: str) -> bool:
    return _legal_forms().search(fold(text)) is not None


@cache
def _legal_forms() -> re.Pattern[str]:
    suffix = "|".join(r"\.?".join(word) for word in words("names/legal_suffixes"))
    return re.compile(rf"{alternatives(words('names/legal_forms'))}|(?:[ ,]{{1,2}}(?:{suffix})\b\.?){{1,3}}(?! ?\w)")


def _searchable(folded: str) -> str:
    """Letter for letter, so that a match has the same place in both texts."""
    if not folded.isalnum():
        for mark, plain in _PLAIN_MARKS.items():
            folded = folded.replace(mark, plain)
    return _in_usual_letters(folded)


def _in_usual_letters(folded: str) -> str:
    return folded if folded.isascii() else _UNUSUAL_LETTER.sub(lambda letter: _USUAL_LETTERS[letter[0]], folded)


def _reading_pattern(name: str, after: str) -> re.Pattern[str]:
    return _ROMANISATION if has_japanese(name) and _ROMANISATION.match(after) else _READING


@lru_cache(maxsize=1024)
def _compile(keyword: str) -> re.Pattern[str] | None:
    name = _in_usual_letters(bare(keyword))
    spellings = [name]
    for brackets in (_READING, _ROMANISATION) if has_japanese(name) else ():
        if squash(without := brackets.sub("", spellings[0])):
            spellings[0] = without
            if (last := brackets.search(name)) and last.end() == len(name) and len(last[1]) > SHORT_KANA_NAME:
                spellings.append(last[1])
    patterns = [pattern for pattern in map(_spelling_pattern, spellings) if pattern]
    if re.search(r"\W{4}|[、。]|\)\w", name):  # wider gaps than a name usually has, or brackets inside it
        patterns.append(re.escape(_searchable(name)))
    return re.compile("|".join(patterns)) if patterns else None


def _spelling_pattern(name: str) -> str:
    if name.startswith("the ") and " " in name[4:]:
        name = name[4:]
    parts = [[letter for letter in part if _is_letter(letter)] for part in re.split(r"&| and ", name)]
    letters = [letter for part in parts for letter in part]
    if not letters:
        return re.escape(_searchable(name))
    body = rf"{_GAP}(?:and|アンド)?{_GAP}".join(_letters_pattern(part) for part in parts if part)
    short = len(letters) <= SHORT_KANA_NAME and all(re.match(f"[{_HIRAGANA}{_KATAKANA}]", one) for one in letters)
    # The first letter comes before the look behind it, which lets the engine skip to it.
    first = _letter_pattern(letters[0])
    start, end = _edges(letters[0], short, len(letters))[0], _edges(letters[-1], short, len(letters))[1]
    return f"{first}{start}{body.removeprefix(first)}{end}"


def _is_letter(letter: str) -> bool:
    return letter.isalnum() or letter == "+" or unicodedata.category(letter) in ("Mn", "Mc")


def _letters_pattern(letters: list[str]) -> str:
    pieces = [_letter_pattern(letter) + (_KANA_READING if "㐀" <= letter <= "鿿" else "") for letter in letters[:-1]]
    return _GAP.join([*pieces, _letter_pattern(letters[-1])])


def _letter_pattern(letter: str) -> str:
    if letter == "ー":
        return "[ー\\-−‐―]"
    if "ぁ" <= letter <= "ゖ":
        return f"[{letter}{chr(ord(letter) + 0x60)}]"
    if "ァ" <= letter <= "ヶ":
        return f"[{letter}{chr(ord(letter) - 0x60)}]"
    return re.escape(letter)


def _edges(letter: str, short_kana: bool, length: int) -> tuple[str, str]:
    """What must hold just after a first letter, and just after a last one, for the name to be a word of its own."""
    if re.match(f"[{_LATIN}]", letter):
        return f"(?<![{_LATIN}].)", f"(?![{_LATIN}])"
    if short_kana:
        particle = f"(?<![{_HIRAGANA}]{{2}})" if letter > "ゖ" else f"(?:(?<![{_HIRAGANA}]{{2}})|(?<=[{_PARTICLES}].))"
        return (
            f"(?<![{_KATAKANA}]{{2}}){particle}",
            f"(?!(?<=[{_KATAKANA}])[{_KATAKANA}])(?!(?<=[{_HIRAGANA}])(?![{_PARTICLES}])[{_HIRAGANA}])",
        )
    if length == 1:
        return f"(?<![{_KANJI}].)", f"(?![{_KANJI}])"
    return "", ""
