"""Features of words, for the linear models: whether a line reads like a name, and which part of it is the name."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from saguru.extractors.attributes.labels import familiarity
from saguru.extractors.attributes.texts import FORMS, forms_of, value_text
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.model import PageModel
from saguru.extractors.page.templates import signature
from saguru.extractors.page.tidy import Element
from saguru.extractors.text import fold, has_japanese, single_spaced, squash
from saguru.models.tokeniser import parts_of_speech, tagged

Names = tuple[str, ...]
_Cut = tuple[str, str, str, str, list[str]]  # how, the text, what is before and after it, and features

MAX_PIECES = 6  # of a line, that a cut may fall between
MAX_JOINED = 3  # lines of one name
MAX_ANCESTORS = 6  # whose classes may say carousel, related or results
_READ = 60  # characters
_SCRIPTS = re.compile(r"([一-龥々]+)|([ぁ-ん]+)|([ァ-ヶー]+)|([A-Z][A-Za-z]*)|([a-z]+)|(\d+)|(\s+)|[^\w]")
_DIGITS = re.compile(r"\d+")
_CLASS_WORD = re.compile("[a-z]{3,}|[A-Z][a-z]{2,}")
_BREAK = re.compile(r"\s*[：:｜|／/…]+\s*|\s[-–—]+\s|\s*(?=[（(※¥￥$£])|(?<=[】\]])\s*|\s+|(?<![\d,])(?=[\d,]+円)")
_ORNAMENT = re.compile(
    r"^(?:[■□●○◆◇◎★☆▼▽▶►▷・>＞*\-–\s]+|(?:No\.? ?|#|第)?\d{1,3}(?:[.．)）](?!\d)|位)\s*)|[\s>＞»→]+$"
    # Accessible sites say on each link where it opens.
    r"|\s*[(（](?:(?:別|新しい|新規)の?(?:ウ[ィイ]ンドウ|タブ|窓)|外部(?:サイト|リンク)"
    r"|(?i:opens in|external link))[^)）]*[)）]"
)


@lru_cache(maxsize=1024)
def text_features(text: str, kind: str) -> Names:
    """Those that differ between kinds of thing are given with the kind as well."""
    folded = _DIGITS.sub("0", fold(text[:_READ]))
    end = _DIGITS.sub("0", fold(text[-6:]))
    scripts = "".join(
        ["字かカAa0 "[one.lastindex - 1] if one.lastindex else "-" for one in _SCRIPTS.finditer(text[:_READ])]
    )
    forms = forms_of(text)
    names = [f"has {name}" for bit, name in enumerate(FORMS) if forms >> bit & 1]
    names += [
        f"ends in {end[-1:]}",
        f"ends in {end[-2:]}",
        f"scripts {scripts[:5]}",
        f"length {len(text).bit_length()}",
    ]
    if has_japanese(text):
        parts = ["-".join(parts_of_speech()[token.partition("\t")[0]][:3]) for token in tagged(text[:_READ])] or [""]
        names += [f"opens with {parts[0]}", f"closes with {parts[-1]}", *(f"has {part}" for part in sorted(set(parts)))]
        words = [part for part in parts if not part.startswith("空白")]
        names += [f"is a person's name {len(words)}"] if all(part.endswith("人名") for part in words) else []
    plain = [
        f"starts with {folded[:1]}",
        f"starts with {folded[:2]}",
        f"ends in {end[-3:]}",
        f"scripts end {scripts[-2:]}",
    ]
    plain += [
        f"is a label {familiarity(text) if len(text) < 20 else 0}",
        *(f"has the word {word}" for word in re.findall("[a-z]+", folded)[:5]),
    ]
    return (*dict.fromkeys(plain + names), *(f"{kind}: {name}" for name in dict.fromkeys(names) if kind))


def setting_features(page: PageModel, line: Line, column: str) -> Names:
    """The markup around a line, its column's header, and the lines next to it."""
    number, box = line.number, line.box
    parent = box.parent or box
    owner = next((owner for text, owner in line.runs if text.strip()), line.block)
    names = [
        f"in {box.tag}",
        f"in {box.tag} in {parent.tag}",
        f"written in {owner.tag!s}",
        f"column {fold(column[-2:])}",
    ]
    names += [f"line {min(number - box.start, 2)} of {box.tag}"]
    names += [f"class {word}" for element in (line.block, owner) for word in _class_words(element)]
    names += [f"in class {word}" for one in (parent, parent.parent or parent) for word in _class_words(one.element)]
    further = islice(parent.element.iterancestors(), 1, MAX_ANCESTORS)
    names += [f"within class {word}" for element in further for word in _class_words(element)[:4]]
    for side, other in (("after", number - 1), ("before", min(number + 1, len(page.lines) - 1))):
        text = _DIGITS.sub("0", page.folded[other][:20])
        names += [
            f"{side} {page.lines[other].box.tag}",
            f"{side} {text[:2]}…",
            f"{side} …{text[-1:] * (len(text) < 7)}",
        ]
    return tuple(dict.fromkeys(names))


def _class_words(element: Element) -> list[str]:
    return _words_of(f"{element.get('class', '')[:80]} {element.get('itemprop', '')}")


@lru_cache(maxsize=1024)
def _words_of(classes: str) -> list[str]:
    return [word.lower() for word in _CLASS_WORD.findall(classes)]


def cut_texts(page: PageModel, line: Line) -> list[str]:
    return [_ORNAMENT.sub("", text) for _, text, *_ in _cuts(page, line, len(page.lines))]


def cuts_of(
    page: PageModel, numbers: Sequence[int], kind: str, known: Container[str]
) -> list[dict[str, tuple[str, Names]]]:
    """For each of a list's lines: each text that may be its name, with how that was cut and its features."""
    options = [
        list(_cuts(page, page.lines[number], limit))
        for number, limit in zip(numbers, (*numbers[1:], len(page.lines)), strict=False)
    ]
    counts = Counter(piece.strip() for cuts in options for piece in {piece for cut in cuts for piece in cut[1:4]})
    return [_described(cuts, counts, kind, known) for cuts in options]


def _described(
    options: list[_Cut], counts: Counter[str], kind: str, known: Container[str]
) -> dict[str, tuple[str, Names]]:
    cuts: dict[str, tuple[str, Names]] = {}
    for how, written, before, after, extra in options:
        text = _ORNAMENT.sub("", written)
        if text not in cuts and any(map(str.isalpha, text)):
            extra += [
                f"others have it {counts[written.strip()] > 1}",
                f"is a caption {squash(text) in known}",
                f"keeps {4 * len(text) // len(before + written + after)} quarters",
            ]
            extra += [f"others have the rest {counts[rest.strip()] > 1}" for rest in (before, after) if rest.strip()]
            names = [how, f"{kind}: {how.partition(' at ')[0]}", *extra, *text_features(text, kind)]
            names += [f"brackets are open {text.count('(') + text.count('（') != text.count(')') + text.count('）')}"]
            for side, rest in (("after", before.strip()), ("before", after.strip())):
                names += [f"{side} what {name}" for name in text_features(rest, "")] if rest else []
            cuts[text] = how, tuple(names)
    return cuts or {options[0][1]: ("whole", ())}


def _cuts(page: PageModel, line: Line, limit: int) -> Iterator[_Cut]:
    text, box = line.text, line.box
    yield "whole", text, "", "", []
    if (bare := value_text(line)) and bare.replace(" ", "") != text.replace(" ", ""):
        yield "without its buttons", bare, "", "", []
    if box.start == line.number and 1 < len(box) <= MAX_JOINED and box.stop <= limit and not box.children:
        below = " ".join([one.text for one in page.lines[line.number + 1 : box.stop]])
        extra = [
            f"joined in a heading {box.tag in HEADING_RANKS}",
            *(f"joined to what {name}" for name in text_features(below, "")),
        ]
        yield "joined", f"{text} {below}", "", "", extra
    runs = [(words, owner) for run, owner in line.runs if (words := single_spaced(run))]
    for words, owner in runs[:MAX_PIECES] if len(runs) > 1 else ():
        before, _, after = text.partition(words)
        extra = [
            f"element {str(owner.tag) * (owner is not line.block)}",
            *(f"class {word}" for word in _class_words(owner)),
        ]
        yield f"element at {signature(owner)} {bool(before)}", words, before, after, ["element", *extra]
    breaks = [one for one in _BREAK.finditer(text) if one.start() and one.end() < len(text)]
    for place, one in enumerate(breaks):
        mark = one[0].strip()[:1] or (text[one.end()] if text[one.end()] in "（(※¥￥$£" else one[0][:1])
        head, tail = text[: one.start()], text[one.end() :]
        if place < MAX_PIECES or place == len(breaks) - 1:
            yield f"start at {mark}", head, "", tail, ["start"]
        if place < 2:
            yield f"end at {mark}", tail, head, "", ["end"]
