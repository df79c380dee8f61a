"""What a piece of text is to a table: an attribute, a unit, a code, a title or a note."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from saguru.extractors.text import fold, has_japanese, squash
from saguru.models.tokeniser import tokenise
from saguru.models.wordlists import alternatives, whole_words, words

MAX_UNIT_CHARACTERS = 40
MAX_TESTED_CHARACTERS = 200  # The start of a text is enough to tell what it is.
_AGE_BANDS = range(3, 60)  # 15-24 is a range, where 1-2 is more likely a code.
_cached = lru_cache(maxsize=2**16)
_STATED_UNIT = re.compile(
    r"(?:単\s*位|\b[Uu]nits?(?=\s*[:：]))\s*[:：;；=＝]?\s*((?:[^()（）\[\]〔〕【】]|[(（][^()（）]{1,20}[)）]){1,60})"
)
_SCALES = r"(?:thousand|lakh|crore|[mb]illion)s(?: of (?:[a-z]+ )?(?:dollars|pounds|euros|yen|rupees|units|persons))?"
_SCALE_IN_WORDS = re.compile(rf"\bin ({_SCALES})|^[(\[]({_SCALES})", re.IGNORECASE)
_UNIT_OPENING = re.compile(
    r"[(\[〔【<〈,、](?:\w{0,2}単位|units?:)|単位[:;=]|^units?:|^単位[千百万億\d]*[^\W\d]{0,2}%?$"
)
_BRACKETED = re.compile(r"[(（\[〔【<〈]([^()（）\[\]〔〕【】<>〈〉]{1,40})[)）\]〕】>〉]")
_TITLE = re.compile(
    r"(?:\(参考\))?(?:(?:参考|付)?第?[\divx]+(?:[-‐−.の][\d]+)*表|[付別附参図]?考?表[-‐−]?[\divx]|第[\divx]+[章節]"
    r"|(?:table|tab\.|figure|exhibit)[a-z]?[.:]?\d)"
)
_AS_OF = re.compile(r"現在|時点|^asof|^asat|^\(?各年|調べ?\)?$|^\(.*[年月].*\)$|^\(?[上下]段")
_NOTE_TAIL = re.compile(r"s?(?:[^\w]|\d|$)")
_FOOTNOTE = re.compile(r"(?:\(?(?:注?\d{1,2}|[a-z])\)[,、]?|[※*]+\d?|\[\w{1,8}\])+")
_FORMULA = re.compile(r"(?:\(?(?:[a-zア-コ]|\d{1,2})\)?(?:[-+=/×÷*−]+\(*(?:[a-zア-コ]|\d{1,4})\)*)*[=+]?)")
_CODE = re.compile(r"\(\d+\)|[a-z]{0,3}[-_]?\d[\d\-_.]*[a-z]?|[a-z]{1,2}|[a-z][~〜,][a-z]")
_WESTERN_YEAR = re.compile(r"\(?(?:fy|cy)?(?:18|19|20)\d\d年?度?\)?")
_NUMBERINGS = [
    re.compile(numbering)
    for numbering in (
        r"\((\d{1,2})\)",
        r"(\d{1,2})\)",
        r"\d{1,2}[-.](\d{1,2})(?=[ .]|$)",
        r"(\d{1,2})(?:\.(?!\d)| (?![ \d年月日歳~〜人])|$)",
        r"\(([a-z])\)",
        r"([a-z])(?:[.)]| (?![a-z])|$)",
        r"\(([ア-ン])\)",
        r"([アイウエオカキクケコ])(?:\.| (?![ァ-ー])|$)",
    )
]
_BULLET = re.compile(r"[・･•├└┣┗]|[-–] (?=[^\W\d])")
_DAY = re.compile(r"(?:\d[/.]\d\d?|\d日)$")
_WEEKS = ("日月火水木金土", "月火水木金土日", "smtwtfs", "mtwtfss")
_WIDE = re.compile("[！-ﾟ]+")
_PRINT_SPACE = re.compile(r"(?<=[~、-鿿]) (?![A-Za-z]{2})|(?<![A-Za-z]{2}) (?=[~、-鿿])")
_LAST_MARKS = re.compile(r"(?: ?(?:※\d{0,2}|\*{1,3}\d?|[†‡^]|\[\d\d?\]|\(注\d?\))[,、]?){1,5}$")
_PREMISES = frozenset("所園校館")
_OF_WHICH = re.compile(r"\(?(?:うち|内、|内\)|ofwhich)|\(?再掲|.*\(再掲\)|[\d_]*\(旧")


@_cached
def tight(text: str) -> str:
    """Folded and without spaces, so that letter-spacing does not count."""
    return "".join(fold(text[:MAX_TESTED_CHARACTERS]).split())


@_cached
def is_attribute(text: str) -> bool:
    """The paper's section 3.4: a text that holds a noun other than a numeral.

    >>> [is_attribute(text) for text in ("総　数", "Total", "二十", "○")]
    [True, True, False, False]
    """
    bare = tight(text)
    if not has_japanese(bare):
        return re.search(r"[^\W\d_]{2}|[a-z]", bare) is not None
    return any(token.pos in ("名詞", "接尾辞") and token.pos2 != "数詞" for token in tokenise(bare))


@cache
def _unit_pattern() -> re.Pattern[str]:
    unit, scale = alternatives(words("tables/units")), alternatives(words("tables/multipliers"))
    one = rf"(?:{scale}(?:of)?)?{unit}(?:{scale})?"
    return re.compile(rf"(?:in)?(?:{one}(?:(?:/|per|,|、|・|and)(?:{one}|年|月))*|(?!\d+$|1,|十$|百$){scale})")


@_cached
def is_unit(text: str) -> bool:
    return len(text) <= MAX_UNIT_CHARACTERS and _unit_pattern().fullmatch(tight(text)) is not None


@_cached
def bare_unit(text: str) -> str | None:
    """The unit, if a text is nothing else.

    >>> [bare_unit(text) for text in ("（千人）", "単位：ｔ", "$m", "人口")]
    ['千人', 'ｔ', '$m', None]
    """
    text = " ".join(text.split())
    inner = found[1].strip() if (found := _BRACKETED.fullmatch(text)) else text
    if tight(inner).startswith(("単位", "unit:", "units:")):
        return unit_in(text)
    return inner if is_unit(inner) and inner not in ("A", "Ａ", "a", "G", "J", "L", "M", "T", "No.") else None


@_cached
def unit_in(text: str) -> str | None:
    """The unit that a title, a label or a note states.

    >>> [unit_in(text) for text in ("面積（km2）", "（単位：人，‰）", "男（再掲）")]
    ['km2', '人，‰', None]
    """
    if _UNIT_OPENING.search(tight(text)) and (found := _STATED_UNIT.search(text)):
        return " ".join(found[1].split()) or None
    if found := _SCALE_IN_WORDS.search(text):
        return found[1] or found[2]
    for found in reversed(list(_BRACKETED.finditer(text))):
        part = " ".join(found[1].split())
        if is_unit(part) and not _is_wording(tight(part), text[max(found.start() - 16, 0) : found.start()]):
            return part
    return None


def _is_wording(unit: str, before: str) -> bool:
    """A letter, the weekday of 4/5(日), the other ending of 保育所（園）, or short for a word as in 高（本）."""
    stem = tight(before)
    is_ending = unit in _PREMISES and stem[-1:] in _PREMISES - {unit}
    is_short = unit in words("tables/abbreviations") and len(stem) == 1 and stem not in "計数量男女"
    return bool(is_ending or is_short or re.fullmatch("[a-z]", unit) or (unit == "日" and _DAY.search(stem)))


def is_title(text: str) -> bool:
    return _TITLE.match(tight(text)) is not None


@cache
def _note_pattern() -> re.Pattern[str]:
    return re.compile(alternatives(words("tables/notes")))


@_cached
def is_note(text: str) -> bool:
    """注 begins a note but 注射 does not."""
    bare = tight(text)
    if bare.endswith("。"):
        return True
    if not (found := _note_pattern().match(bare)):
        return False
    is_word = fold(text).split()[0] == found[0] and len(bare) > len(found[0]) + 4
    return len(bare) > 2 and (is_word or not found[0].isalpha() or _NOTE_TAIL.match(bare, found.end()) is not None)


def is_aside(text: str) -> bool:
    """What stands in a corner above a table: its unit, or the date of its figures."""
    bare = tight(text)
    is_only_unit = bare_unit(text) or (bare.endswith(")") and _SCALE_IN_WORDS.search(text))
    return bool(_UNIT_OPENING.search(bare) or _AS_OF.search(bare) or (bare[:1] in "([〔" and is_only_unit))


def states_unit(text: str) -> bool:
    """Whether a text is only there to give a table's unit, as (単位：百万円) is."""
    return text.lstrip()[:1] in "(（[〔【単" and is_aside(text) and unit_in(text) is not None


@lru_cache(maxsize=2**12)
def tidy_path(path: tuple[str, ...]) -> str:
    """A path on one line, without print spacing, full-width letters or footnote marks.

    >>> tidy_path(("組 合 員 数 ※1", "平 成 ６ 年", "New York"))
    '組合員数 > 平成6年 > New York'
    """
    narrow = (_WIDE.sub(lambda run: normalize("NFKC", run[0]), label) for label in path)
    return " > ".join(_PRINT_SPACE.sub("", _LAST_MARKS.sub("", label)) or label for label in narrow)


@_cached
def is_reference(text: str) -> bool:
    """A footnote's mark, or a column's letter or formula, such as (3)=(1)-(2)."""
    bare = tight(text)
    if _FOOTNOTE.fullmatch(bare):
        return True
    return _FORMULA.fullmatch(bare) is not None and re.search(r"[a-z(=①-⑳]", bare + text) is not None


@_cached
def is_code(text: str) -> bool:
    bare = tight(text)
    if (span := re.fullmatch(r"([1-9]?\d)-([1-9]?\d)", bare)) and int(span[2]) - int(span[1]) in _AGE_BANDS:
        return False
    return _CODE.fullmatch(bare) is not None or is_enumerator(text)


def is_enumerator(text: str) -> bool:
    return len(tight(text)) <= 4 and not text.isdecimal() and not _after_numbering(text) and bool(numbering(text))


def _after_numbering(text: str) -> str:
    return re.sub(r"^[(]?(?:\d+|[ivx]+|[a-zア-ン])[.)]?", "", tight(text))


def is_western_year(text: str) -> bool:
    return _WESTERN_YEAR.fullmatch(tight(text)) is not None


def is_english(text: str) -> bool:
    return not has_japanese(text.replace("・", "")) and re.search("[a-z]{3}", tight(text)) is not None


@_cached
def numbering(text: str) -> tuple[int, int] | None:
    """The style of a label's leading number or letter, and which one of the series it is.

    >>> numbering("（２）鉱業")[1], numbering("ｃ．在庫")[1], numbering("10 年")
    (2, 3, None)
    """
    start = text.lstrip()[:12]
    for style, (first, last) in enumerate((("①", "⑳"), ("Ⅰ", "Ⅻ"), ("ⅰ", "ⅻ")), len(_NUMBERINGS)):
        if first <= start[:1] <= last:
            return style, ord(start[0]) - ord(first) + 1
    for style, form in enumerate(_NUMBERINGS):
        if found := form.match(fold(start)):
            mark = found[1]
            if mark.isdecimal():
                return style, int(mark)
            return style, ord(mark) - ord("a") + 1 if mark.isascii() else "アイウエオカキクケコ".find(mark) + 1
    return None


@_cached
def is_of_which(text: str) -> bool:
    return _OF_WHICH.match(tight(text)) is not None


def is_bulleted(text: str) -> bool:
    return _BULLET.match(text) is not None


@cache
def _rate_pattern() -> re.Pattern[str]:
    return re.compile(whole_words(words("tables/rates")))


@_cached
def is_rate(text: str) -> bool:
    """
    >>> [is_rate(text) for text in ("構 成 比", "Sex ratio", "Administration", "Tax at 10%")]
    [True, True, False, False]
    """
    bare = tight(text) if has_japanese(text) else fold(text[:MAX_TESTED_CHARACTERS]).strip()
    return _rate_pattern().search(re.sub(r"\d ?%", "", bare)) is not None


@_cached
def is_total(text: str) -> bool:
    """
    >>> [is_total(text) for text in ("総　数 Total", "アジア計", "計（Ａ）", "All fields", "一般会計")]
    [True, True, True, True, False]
    """
    folded = fold(text[:MAX_TESTED_CHARACTERS]).strip()
    if re.match(r"(?:sub-?|grand )?totals?\b|all (?!other)", folded) or re.search(
        r"[ ,(]total(?:\)| \(\w+\))?$", folded
    ):
        return True
    if re.search(r"\((?:計|合計|総数)\)", tight(text)):
        return True
    bare = squash(_FOOTNOTE.sub("", re.sub(r"\(.*?\)", "", tight(text))))
    bare = re.sub(r"[a-z\d]+", "", bare) if has_japanese(bare) else bare
    if bare in words("tables/totals"):
        return True
    return bare.endswith(("計", "総数")) and not bare.endswith(words("tables/not_totals"))


@_cached
def heads_codes(text: str) -> bool:
    bare = squash(text)
    return bare.endswith(words("tables/code_headings")) or bare in ("no", "id", "sno", "slno", "srno")


def are_weekdays(texts: list[str]) -> bool:
    return "".join(text[:1] for text in texts).lower() in _WEEKS


def heads_units(text: str) -> bool:
    return squash(text) in ("単位", "unit", "units", "unitofmeasure", "unitofmeasurement", "uom")


@_cached
def heads_labels(text: str) -> bool:
    return squash(text) in words("tables/stub_headings")
