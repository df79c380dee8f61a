"""The texts that may hold a recipe's title, each with the features by which a model picks one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from saguru.extractors.document import Document
from saguru.extractors.page.lines import HEADING_RANKS, Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.candidates import RecipeCandidate, Setting, images_between
from saguru.extractors.recipes.segments import Segment
from saguru.extractors.recipes.vocabulary import any_of, food_words, has_kana, listed_words, narrow
from saguru.extractors.text import has_japanese, squash
from saguru.models.wordlists import words

MAX_TITLE = 120  # characters
LABELLED = "is called the title"  # as in 料理名：肉じゃが
NEAR_LINES = 16  # before a recipe, where any line may be its title
MAX_HEADINGS = 8  # further up
DIVIDER = re.compile(r"[|│]| [-:/·»>]+ ")
_AFTER_TITLE = re.compile(rf"{DIVIDER.pattern}|の?(?:レシピ|作り方)| recipe", re.IGNORECASE)
GENERIC = re.compile(
    r"レシピ|作り方|材料|料理|一覧|おすすめ|日記|献立|について|とは$|recipes?|cooking|how to|home|blog|ブログ|kitchen",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\W?(?:料 ?理|レシピ|メニュー|献 ?立) ?名(?:[】\]:]\s*| +|$)")
_JOURNAL = re.compile(r"日記|ブログ|blog|雑記|備忘録", re.IGNORECASE)
_TITLE_CLASS = re.compile("title|ttl|name|heading|midashi")
_DATE = re.compile(r"\d[年月]|\d[/.-]\d+[/.-]\d")


@dataclass(slots=True)
class TitleLine:
    text: str
    features: list[str]

    @property
    def source(self) -> str:
        return next(
            (name for name in ("markup", "is the markup's name", "page title") if name in self.features), "text"
        )


def title_candidates(
    document: Document, candidate: RecipeCandidate, setting: Setting, paper: bool = False
) -> list[TitleLine]:
    """The texts that may hold a recipe's title, described. The paper looks only at the text before the recipe."""
    lines = [*_lines_before(document, candidate, setting), *(() if paper else _elsewhere(document, candidate, setting))]
    lines = [line for line in lines if len(line.text) <= MAX_TITLE and any(map(str.isalpha, line.text))]
    if site_names := _site_names(document):
        lines = [one for one in lines if not squash(one.text).startswith(site_names) or _is_edible(one.text)] or lines
    title = squash(document.title[:MAX_TITLE])
    core = squash(_AFTER_TITLE.split(narrow(document.title[:MAX_TITLE]))[0])
    marked = squash(_marked_name(candidate))
    names = "\n".join(found.name for found in candidate.ingredients).lower()
    squashed = [squash(line.text) for line in lines]
    for line, text in zip(lines, squashed, strict=True):
        echoes = sum(text in other for other in squashed) - 1 if len(text) > 1 else 0
        found = [f"echoed {min(echoes, 3)}", *_wording(line.text, names)]
        if len(text) > 1 and text in title and "page title" not in line.features:
            where = "opens" if title.startswith(text) else "closes" if title.endswith(text) else "inside"
            found.append(f"{where} the page title")
        if text == core and "page title" not in line.features:
            found.append("is the page title's first part")
        if marked:
            found.append("is the markup's name" if text == marked else "differs from markup")
        found += line.features
        line.features = [*found, *(f"{name}, {'alone' if setting.alone else 'one of several'}" for name in found)]
        line.features += [f"{name}, Japanese" for name in found] if has_kana(names) else []
    return lines


def _site_names(document: Document) -> tuple[str, ...]:
    """The name that the page gives, and parts of its title such as はなの台所日記."""
    parts = re.split(rf"{DIVIDER.pattern}|:", narrow(document.title[:MAX_TITLE]))
    names = [*(part for part in parts if _JOURNAL.search(part)), document.page.meta.get("og:site_name", "")]
    return tuple(squash(name) for name in names if squash(name) and not _is_edible(name))


def _is_edible(text: str) -> bool:
    return bool(food_words(text) or _dishes().search(text.lower()))


def _lines_before(document: Document, candidate: RecipeCandidate, setting: Setting) -> Iterator[TitleLine]:
    start = candidate.lines.start if candidate.lines else 10 * NEAR_LINES
    distance = headings = names = 0
    least_rank, marked, page = 7, bool(_marked_name(candidate)), document.page
    # The first of several recipes has the page's head before it. Its title is laid out like the next one's.
    later = set(page.styles[candidate.lines.stop : setting.next_start]) if setting.next_start else set()
    for line in reversed(page.lines[setting.floor : start]):
        rank, near = HEADING_RANKS.get(line.box.tag, 0), bool(candidate.lines) and distance < NEAR_LINES
        named = bool(rank) or ((near or headings < MAX_HEADINGS) and _is_named_title(line.block))
        # Only a heading can compete with the name in markup.
        if line.box.tag == "title" or not ((near and not marked) or rank == 1 or (named and headings < MAX_HEADINGS)):
            distance += 1
            continue
        segment = Segment(line)
        is_plain = segment.heading and segment.heading.plain
        if (
            is_plain
            or listed_words(segment.narrowed) in ("figure", "control")
            or (rank and line.box.start < line.number)
        ):
            continue
        found = [*_line_features(segment), f"{min(distance.bit_length(), 6)} doublings of rows away"]
        found.append(f"{min(headings, 3)} headings between")
        if rank and rank < least_rank and not segment.heading:
            found.append("heads the recipe's section" if least_rank == 7 else "heads an outer section")
            least_rank = rank
        if not segment.sentence and line.link_share < 1:
            found.append(f"{min(names, 2)} names between")
            names += 1
        if later:
            found.append("recurs before the next recipe" if page.styles[line.number] in later else "does not recur")
        distance, headings = distance + 1, headings + named
        label, above = _LABEL.match(segment.narrowed), narrow(page.lines[line.number - 1].text)
        if not segment.heading and (label.end() < len(segment.text) if label else _LABEL.fullmatch(above)):
            yield TitleLine(segment.text[label.end() if label else 0 :], [*found, LABELLED])
        elif not label:
            yield TitleLine(_heading_text(document, line, segment.text), found)


def _heading_text(document: Document, line: Line, text: str) -> str:
    """A heading over all its lines, or a line less a catchphrase in small print."""
    if any(owner.tag == "small" for _, owner in line.runs):
        large = (text for text, owner in line.runs if "small" not in (owner.tag, getattr(owner.getparent(), "tag", "")))
        return " ".join("".join(large).split())
    is_wrapped = line.box.tag in HEADING_RANKS and len(line.box) > 1
    return document.text_of(line.block).replace("\n", " ") if is_wrapped else text


def _line_features(segment: Segment) -> list[str]:
    line = segment.line
    signs = {
        "heading": segment.rank,
        "class says title": any(_is_named_title(owner) for owner in (line.block, line.runs[0][1])),
        "link": line.link_share > 0.9,
        "bold": segment.is_bold,
        "amount": segment.is_measured,
        "a row of tags": len({owner for _, owner in line.runs if owner.get("class")} - {line.block}) > 2,
        "label of a group": listed_words(segment.narrowed) == "label",
        "announces": segment.heading,
        "prominent": segment.rank or segment.is_bold or _is_named_title(line.block),
        "in the site's frame": any(
            above.tag in ("nav", "aside", "footer") for above in islice(line.block.iterancestors(), 8)
        ),
    }
    return [f"tag {line.box.tag}", *(name for name, holds in signs.items() if holds)]


def _elsewhere(document: Document, candidate: RecipeCandidate, setting: Setting) -> Iterator[TitleLine]:
    if candidate.marked and candidate.marked.name:
        yield TitleLine(candidate.marked.name, ["markup" if _marked_name(candidate) else "page title"])
    if setting.alone:
        yield TitleLine(document.title, ["page title"])
        if shared := " ".join(document.page.meta.get("og:title", "").split()):
            yield TitleLine(shared, ["page title", "og:title"])
    if not candidate.lines or _marked_name(candidate):
        return
    near = images_between(document.page, setting.floor, candidate.lines.start + 1)
    images = [image for _, image in near if image.get("alt", "").strip()]
    for place, image in enumerate(images[::-1]):
        heading = next((above for above in islice(image.iterancestors(), 3) if above.tag in ("h1", "h2", "h3")), None)
        if place < 3 or (heading is not None and place < 30):
            found = [
                "alt text",
                f"{min(place, 2)} images between",
                *(["heading", f"tag {heading.tag!s}"] if heading is not None else []),
            ]
            yield TitleLine(" ".join(image.get("alt", "").split()), found)


def _marked_name(candidate: RecipeCandidate) -> str:
    """The markup's name, unless it is an article's headline, which is worth no more than the page's title."""
    name = candidate.marked.name if candidate.marked else ""
    return "" if re.search("。.|作り方.", name) else name


def _wording(text: str, names: str) -> list[str]:
    narrowed = narrow(text)
    foods, dishes = food_words(narrowed), _dishes().findall(narrowed.lower())
    rest = squash(GENERIC.sub("", narrowed))
    size = len(text) if has_japanese(text) else len(text) // 3
    signs = {
        "names a food": foods,
        "names an ingredient": any(word in names for word in foods),
        "is an ingredient": f"\n{text.lower()}\n" in f"\n{names}\n",
        "names a dish": dishes,
        "names no food or dish": not foods and not dishes,
        "ends with a dish": dishes and rest.endswith(dishes[-1]),
        "a long word in katakana": re.search("[ァ-ヶー]{5}", rest),
        "date": _DATE.search(narrowed),
        "about": narrowed.endswith(("について", "とは")),
        "only generic words": len(rest) < 2,
        "generic word": GENERIC.search(narrowed),
        "digits": re.search(r"\d", narrowed),
        "colon": ":" in narrowed,
        "divider": DIVIDER.search(narrowed),
        "full stop": narrowed.endswith(("。", ".", "?")),
        "polite": re.search("です|ます|ました", narrowed),
        "full stop inside": "。" in narrowed[:-1],
    }
    return [f"length {size.bit_length()}", *(name for name, holds in signs.items() if holds)]


@cache
def _dishes() -> re.Pattern[str]:
    return re.compile(any_of(word.lower() for word in words("recipes/dishes")))


def _is_named_title(element: Element) -> bool:
    return _TITLE_CLASS.search((element.get("class", "") + element.get("id", "")).lower()) is not None
