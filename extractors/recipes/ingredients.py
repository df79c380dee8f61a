"""One ingredient line as a name, an amount and a note."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from saguru.extractors.recipes.amounts import Measure, find_japanese, find_western
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.foods import foods_of
from saguru.extractors.recipes.vocabulary import MARKS, food_words, mask_brackets, narrow
from saguru.extractors.text import fold, has_japanese
from saguru.models.wordlists import words

MAX_LINE = 300  # characters; no ingredient is longer
_BULLET = re.compile(r"^(?:[\s①-⑳・･•·‣◦▢☐☑✓✔✅▪◾▶►\-–—－\ufe0f\u200b]|\d{1,2}[.)](?: (?=\D)|(?=[ぁ-鿿])))+")
_BRACE = re.compile(r"^(?:([A-EＡ-Ｅa-e])\s*)?([┌┏├┣│┃｜|└┗⎧⎨⎩]+)\s*(?:([A-EＡ-Ｅ])\s+)?")
_LETTER = re.compile(
    r"[(\[【<〈《]([A-Fa-f])[)\]】>〉》] ?|([A-Fa-f])(?:[ :.)・]+|(?=[ぁ-鿿「]))(?![A-Za-z]{2})|([Ⓐ-Ⓕⓐ-ⓕ]) ?"
)
_LATER_LETTER = re.compile(r"[(\[【]([A-F])[)\]】]")  # みそ(A)
_EDGE = " \0.…‥・･:：、,;=─―-_/→⇒×"
_LEADER = re.compile(r"(?<=\S) *(?:[…‥]|[.・]{3}|:(?!.*:))")
_UNBRACKETED = re.compile("[^\0]+")
_LINK_WORD = re.compile(r"^(?:of |de |di |d['’]|の ?)", re.IGNORECASE)
_NAME_END = re.compile(r"[,;]| - | (?:or|plus|\+) (?=[\d¼-¾]|more)| (?:for|to taste|to serve|as needed|optional)\b")


class IngredientLine:
    """An ingredient line, split into its leading marks and the rest."""

    def __init__(self, text: str) -> None:
        text = _BULLET.sub("", text)
        self.brace = self.mark = ""
        if brace := _BRACE.match(text):
            self.brace, self.mark, text = brace[2], brace[1] or brace[3] or "", text[brace.end() :]
        self.text = self.body = text.strip()
        self.japanese = has_japanese(text)
        if self.text and self.text[0] in MARKS:
            self.mark, self.body = self.text[0], self.text.lstrip(MARKS + " 　\ufe0f")
        elif self.japanese and (letter := _LETTER.match(narrow(self.text))):
            self.mark, self.body = self.text[letter.start(letter.lastindex or 0)], self.text[letter.end() :]
        self.narrowed = narrow(self.body)
        if self.japanese and not self.mark and (letter := _LATER_LETTER.search(self.narrowed)):
            self.mark = self.body[letter.start(1)]
        find = find_japanese if self.japanese else find_western
        self.amount = find(self.narrowed) if len(text) <= MAX_LINE else None

    @property
    def is_only_amount(self) -> bool:
        if self.amount is None:
            return False
        rest = mask_brackets(self.narrowed[: self.amount.start] + self.narrowed[self.amount.end :]).partition("※")[0]
        return not any(map(str.isalpha, rest))


def parse_ingredient(text: str, group: str | None = None) -> Ingredient:
    """Read one line.

    >>> found = parse_ingredient("玉ねぎ（みじん切り）…1/2個(100g)")
    >>> found.name, found.amount, found.quantity, found.unit, found.note
    ('玉ねぎ', '1/2個', 0.5, '個', 'みじん切り; 100g')
    """
    return _parse(IngredientLine(text), group)


def parse_list(entries: Iterable[tuple[str, str | None]]) -> tuple[Ingredient, ...]:
    """Read lines, each with its group. Marks, braces and 〃 get their meaning from the neighbours."""
    lines = [(IngredientLine(part), group) for text, group in entries for part in split_line(text)]
    lines = [(line, group) for line, group in lines if line.body]
    _spread_braces([line for line, _ in lines])
    marks = {line.mark for line, _ in lines}
    found: list[Ingredient] = []
    for line, group in lines:
        if len(marks) == 1 and line.mark in MARKS:  # on every line, it is a bullet
            line.mark, line.text = "", line.body
        ingredient = _parse(line, group)
        if line.amount and line.amount.ditto and found:
            above = found[-1]
            ingredient = replace(ingredient, quantity=above.quantity, quantity_max=above.quantity_max, unit=above.unit)
        elif ingredient.name == "〃" and found:
            ingredient = replace(ingredient, name=found[-1].name, foods=found[-1].foods)
        found.append(ingredient)
    return tuple(found)


def split_line(text: str) -> Iterator[str]:
    """The ingredients of a Japanese line that has several, each with its amount: 卵2個、牛乳100ml."""
    whole = text
    while has_japanese(text) and len(text) <= MAX_LINE:
        narrowed = narrow(text)
        first = find_japanese(narrowed)
        gap = first and first.start and re.match(r"\0*(?: ?[、,/・+] ?| +)", mask_brackets(narrowed)[first.end :])
        if not first or not gap:
            break
        rest = text[first.end + gap.end() :]
        second = IngredientLine(rest)
        is_measured = second.amount and (second.amount.sure or not first.sure) and second.amount.start
        is_last_name = text is not whole and fold(rest).endswith(food_words(rest)) and "は" not in rest
        if not (is_measured or is_last_name) or second.is_only_amount:
            break
        if re.search(
            r"※|また|もしくは|なければ|or|[をはで]\W*$", rest[: second.amount.start + 1] if second.amount else rest
        ):
            break
        yield text[: first.end + gap[0].count("\0")]
        text = rest
    yield text


def _spread_braces(lines: list[IngredientLine]) -> None:
    """Give the letter beside a drawn brace to every line that it holds."""
    held: list[IngredientLine] = []
    for line in [*lines, IngredientLine("")]:
        if held and (not line.brace or line.brace[0] in "┌┏⎧"):
            mark = next((member.mark for member in held if member.mark), "")
            for member in held:
                member.mark = mark
            held = []
        if line.brace:
            held.append(line)


def _parse(line: IngredientLine, group: str | None) -> Ingredient:
    amount = line.amount or Measure(len(line.body), len(line.body))
    start, end = (_japanese_name if line.japanese else _western_name)(line.narrowed, amount)
    name = _outside_brackets(line.body[start:end]) or line.body[start:end].strip(_EDGE + "()（）[]【】") or line.body
    written = line.body[amount.start : amount.end].strip()
    return Ingredient(
        text=line.text,
        name=name,
        foods=foods_of(name),
        amount=written or None,
        quantity=amount.quantity,
        quantity_max=amount.quantity_max,
        unit=amount.unit,
        each="各" in written[:5],
        note=_note(line, amount, start, end, name),
        group=line.mark or group,
    )


def _japanese_name(text: str, amount: Measure) -> tuple[int, int]:
    if any(map(str.isalpha, text[: amount.start])):
        before = text[: amount.start].partition("※")[0].rstrip(_EDGE + "(")
        before = re.sub("(?<=[ぁ-鿿 ])x$", "", before)  # 卵x2
        leader = _LEADER.search(mask_brackets(before))  # 卵…Mサイズ2個
        return 0, leader.start() if leader else len(before.removesuffix("を"))
    start = _skip_link(text, amount.end)
    return start, start + len(re.split("[、※]", mask_brackets(text)[start:])[0])


def _western_name(text: str, amount: Measure) -> tuple[int, int]:
    masked = mask_brackets(text)
    start, end = (_skip_link(text, amount.end), len(text)) if amount.start == 0 else (0, amount.start)
    if ratio := re.match(r"[\d:]+\*? ", text[start:]):
        start += ratio.end()
    for cut in _NAME_END.finditer(masked, start, end):
        if not _modifiers().issuperset(re.findall(r"[\w-]+", masked[start : cut.start()].lower())):
            return start, cut.start()
    return start, end


def _skip_link(text: str, position: int) -> int:
    """Past the "of" after an amount, and past the same amount in other units: 1 cup / 120 g of flour."""
    if text[position:].lstrip().startswith("/"):
        position = text.index("/", position) + 1
        position += len(text[position:]) - len(text[position:].lstrip())
        position += second.end if (second := find_western(text[position:])) and second.start == 0 else 0
    rest = text[position:]
    return len(text) - len(_LINK_WORD.sub("", rest.lstrip(_EDGE)))


def _outside_brackets(text: str) -> str:
    masked = mask_brackets(narrow(text))
    kept = "".join([text[run.start() : run.end()] for run in _UNBRACKETED.finditer(masked)])
    name = " ".join(kept.split()).strip(_EDGE + "．*(（")
    quoted = re.fullmatch(r"[「『]([^「『]*)[」』]", name)
    return quoted[1] if quoted else name


def _note(line: IngredientLine, amount: Measure, start: int, end: int, name: str) -> str | None:
    """What the line says besides its name and amount."""
    letters = list(line.body)
    for said in _UNBRACKETED.finditer(mask_brackets(line.narrowed), start, end):
        letters[said.start() : said.end()] = "(" * len(said[0])
    letters[amount.start : amount.end] = "(" * (amount.end - amount.start)
    rest = "".join(letters)
    if not any(map(str.isalnum, rest)):
        return None
    pieces = (
        _LINK_WORD.sub("", piece.lstrip()).strip(_EDGE + "　※．") for piece in re.split(r"[()（）\[\]【】]+", rest)
    )
    return "; ".join(piece for piece in pieces if any(map(str.isalnum, piece)) and piece != name) or None


@cache
def _modifiers() -> frozenset[str]:
    return frozenset(words("recipes/modifiers"))
