"""Lines that announce a part of a recipe, or what comes after one."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from saguru.extractors.recipes.vocabulary import any_of, mask_brackets
from saguru.models.wordlists import rows

# Too common at the end of other phrases to be read as headings there.
_ONLY_ALONE = frozenset(
    ["原料", "工程", "注意", "感想", "参考", "アレンジ", "動画", "まとめ", "最後に", "タグ", "材料名", "方法"]
)
MAX_HEADING = 60  # characters
_DECORATION = re.compile(r"^[\W_]+|[\W_]+$")
_SIZE = re.compile(
    r"[\s:・/~-]*(?:約|およそ)?(?:[\d一二三四五六]|作りやすい|つくりやすい|目安|(?:出来|でき)[上あ]がり量?)[^。をに]{0,24}$"
)
_TAIL = re.compile(
    r" ?(?:\d|us customary|metric|us\b|serves|makes|yield|/|(?:for|für|pour|per|para|voor|til) \d)"
    r"|(?:は、?(?:(?:こちら|コチラ|これ|以下|下記|次の|こんな).{0,8})?|です|[と・&/] ?(?:作り方|つくり方|手順).{0,12})$"
)
_WESTERN_OF = re.compile(r"(ingredients|instructions|directions|method|steps) (?:for|to make) ")
_INLINE = re.compile(r"(\W{0,3}([^\W\d]{2,12})(?: ?\([^()]{1,20}\))? ?[:】\]>》〉](?: ?\([^()]{1,20}\))?[ :]*)\S")
_FIRST_INGREDIENT = re.compile(
    r"\W{0,3}材料(?:\([^()]{1,20}\))?(?:は、?(?=[ぁ-鿿]{1,12}\d)|(?=[ ・][ぁ-鿿]{1,12}[ .…:]+(?:\d|[大小]さじ)))"
)


class PartHeading(NamedTuple):
    kind: str  # ingredients, steps, preparation, aside or end
    plain: bool = True  # the word alone, not "カレーの材料"


def read_heading(narrowed: str) -> PartHeading | None:
    return _read(narrowed) if len(narrowed) <= MAX_HEADING else None


@lru_cache(maxsize=4096)  # a site's menus are on each of its pages
def _read(narrowed: str) -> PartHeading | None:
    kinds, opening, closing = _vocabulary()
    lowered = narrowed.lower().replace("’", "'")
    if not (
        opening.search(lowered)
        if lowered.isascii()
        else closing.search(lowered.replace(" ", "")) or opening.search(lowered)
    ):
        return None
    text = _DECORATION.sub("", lowered.strip("ー") if lowered.startswith("ー") else lowered)
    if kind := kinds.get(text) or kinds.get(text.replace(" ", "")):
        return PartHeading(kind)
    both = {kinds.get(part.strip()) for part in re.split(r"[ /|・]*([ぁ-鿿]+)[ /|・]*", text) if part.strip()}
    if len(both) == 1 and (kind := both.pop()):  # in two languages: 材料 / Ingredients
        return PartHeading(kind)
    if match := opening.match(text):
        rest = text[match.end() :].lstrip(":】]>》〉 ")
        kind = kinds[match[0]]
        is_part = kind in ("ingredients", "steps")
        if not rest or (is_part and (rest[0] in "([【〔<※" or _SIZE.match(rest) or _TAIL.match(rest))):
            return PartHeading(kind)
    return _qualified(lowered, _DECORATION.sub("", mask_brackets(lowered).replace("\0", "")) or text)


def inline_heading(narrowed: str) -> int:
    """The length of a heading that shares its line with what it heads, as in 【材料】卵 2個; 0 without one."""
    if match := _FIRST_INGREDIENT.match(narrowed):
        return match.end()
    match = _INLINE.match(narrowed)
    kind = match and _vocabulary()[0].get(match[2].lower())
    return match.end(1) if match and kind in ("ingredients", "steps", "aside") else 0


def _qualified(narrowed: str, text: str) -> PartHeading | None:
    kinds, _, closing = _vocabulary()
    if match := _WESTERN_OF.match(text):
        return PartHeading(kinds[match[1]], plain=False)
    if text.startswith(("how to make ", "how to cook ")) and not narrowed.endswith("?"):
        return PartHeading("steps", plain=False)
    text = _SIZE.sub("", text) or text
    match = re.search(rf"(?:{closing.pattern})$", text)
    if not match or text.endswith(("原材料", "包装材料")) or narrowed.endswith((".", "。")) or "。" in text:
        return None
    kind, before = kinds[match[0]], text[: match.start()]
    if match[0].isascii():
        fits = before.endswith(" ") and before.count(" ") <= (2 if kind in ("aside", "end") else 5)
    else:
        fits = "を" not in before and match[0] not in _ONLY_ALONE
    return PartHeading(kind, plain=False) if fits and not text[0].isdigit() else None


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str], re.Pattern[str]]:
    """The kind of each heading word, a pattern for any word, and one for those that may end a longer heading."""
    kinds = {row[0]: row[1] for row in rows("recipes/headings")}
    japanese = [word for word in kinds if "ぁ" <= word[0] <= "鿿"]
    english = ["ingredients", "instructions", "directions", "tips", "notes", "variations"]
    opening = rf"(?<![a-z]){any_of(kinds)}(?![a-z]{{2}}(?<!us)(?<!me))"
    return kinds, re.compile(opening), re.compile(any_of([*japanese, *english]))
