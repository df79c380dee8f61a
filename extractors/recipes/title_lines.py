"""The texts that may hold a recipe's title, each with the features by which a model picks one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.candidates import Candidate, Setting
from saguru.extractors.recipes.groups import is_group_label
from saguru.extractors.recipes.layout import Layout
from saguru.extractors.recipes.rows import Row
from saguru.extractors.recipes.vocabulary import any_of, food_words, has_kana, narrow
from saguru.extractors.text import has_japanese, squash
from saguru.models.wordlists import words

MAX_TITLE = 120  # characters
NEAR_ROWS = 14  # before a recipe, where any row may be its title
MAX_HEADINGS = 8  # further up
DIVIDER = re.compile(r"[|│]| [-:/·»>]+ ")
_AFTER_TITLE = re.compile(rf"{DIVIDER.pattern}|の?(?:レシピ|作り方)| recipe", re.IGNORECASE)
GENERIC = re.compile(
    r"レシピ|作り方|材料|料理|一覧|おすすめ|日記|献立|について|とは$|recipes?|cooking|how to|home|blog|ブログ|kitchen",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\W?(?:料 ?理|レシピ|メニュー|献 ?立) ?名(?:[】\]:]\s*| +|$)")
_JOURNAL = re.compile(r"日記|ブログ|blog|雑記|備忘録", re.IGNORECASE)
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


def title_lines(layout: Layout, candidate: Candidate, setting: Setting) -> list[TitleLine]:
    """The texts that may hold a recipe's title, described."""
    if layout.extended and (labelled := _labelled(layout, candidate, setting)):
        return [TitleLine(labelled, [])]
    lines = [*_rows_before(layout, candidate, setting)]
    if layout.extended:
        lines += _elsewhere(layout, candidate, setting)
    lines = [line for line in lines if len(line.text) <= MAX_TITLE and any(map(str.isalpha, line.text))]
    if layout.extended and (site_names := _site_names(layout)):
        lines = [
            line for line in lines if not squash(line.text).startswith(site_names) or _is_edible(line.text)
        ] or lines
    title = squash(layout.document.title[:MAX_TITLE])
    core = squash(_AFTER_TITLE.split(narrow(layout.document.title[:MAX_TITLE]))[0])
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


def _labelled(layout: Layout, candidate: Candidate, setting: Setting) -> str | None:
    """A title that the page calls one: 料理名：肉じゃが."""
    for row in reversed(layout.rows[max(setting.floor, candidate.rows.start - NEAR_ROWS) : candidate.rows.start]):
        if label := _LABEL.match(row.narrowed):
            named = row if label.end() < len(row.text) else layout.after(row)
            if not (named.heading or named.is_link or named.element.tag == "th" or len(named.text) > MAX_TITLE):
                return named.text[label.end() if named is row else 0 :]
    return None


def _site_names(layout: Layout) -> tuple[str, ...]:
    """The name that the page gives, and parts of its title such as はなの台所日記."""
    parts = re.split(rf"{DIVIDER.pattern}|:", narrow(layout.document.title[:MAX_TITLE]))
    names = [*(part for part in parts if _JOURNAL.search(part)), layout.meta("og:site_name") or ""]
    return tuple(squash(name) for name in names if squash(name) and not _is_edible(name))


def _is_edible(text: str) -> bool:
    return bool(food_words(text) or _dishes().search(text.lower()))


def _rows_before(layout: Layout, candidate: Candidate, setting: Setting) -> Iterator[TitleLine]:
    start = candidate.rows.start if candidate.rows else min(len(layout.rows), 10 * NEAR_ROWS)
    distance = headings = names = 0
    least_rank = 7
    marked = bool(_marked_name(candidate))
    for row in reversed(_rows_that_recur(layout, candidate, setting, layout.rows[setting.floor : start])):
        near = bool(candidate.rows) and distance < NEAR_ROWS
        named = bool(row.rank) or ((near or headings < MAX_HEADINGS) and _is_named_title(row.element))
        # Only a heading can compete with the name in markup.
        if not ((near and not marked) or row.rank == 1 or (named and headings < MAX_HEADINGS)):
            distance += 1
            continue
        if (row.heading and row.heading.plain) or row.is_figure or row.is_control or _is_later_line(layout, row):
            continue
        found = [*_row_features(row), f"{min(distance.bit_length(), 6)} doublings of rows away"]
        found.append(f"{min(headings, 3)} headings between")
        if row.rank and row.rank < least_rank:
            found.append("heads the recipe's section" if least_rank == 7 else "heads an outer section")
            least_rank = row.rank
        if not row.sentence and not row.is_link:
            found.append(f"{min(names, 2)} names between")
            names += 1
        distance, headings = distance + 1, headings + named
        yield TitleLine(_heading_text(layout, row), found)
    parts = (candidate.pair.listing.start, candidate.pair.method.start) if candidate.pair else ()
    for row in (layout.rows[index] for index in parts):
        if row.heading and not row.heading.plain:
            yield TitleLine(row.text, ["heading of a part"])


def _rows_that_recur(layout: Layout, candidate: Candidate, setting: Setting, rows: list[Row]) -> list[Row]:
    """The first of several recipes has the page's head before it. Its title is laid out like the next one's."""
    if setting.floor or setting.next_start is None:
        return rows
    later = {layout.shape(row) for row in layout.rows[candidate.rows.stop : setting.next_start]}
    recurring = [row for row in rows if layout.shape(row) in later]
    return (
        recurring
        if any((row.rank or food_words(row.narrowed)) and not row.sentence for row in recurring[-NEAR_ROWS:])
        else rows
    )


def _is_later_line(layout: Layout, row: Row) -> bool:
    return row.rank > 0 and layout.document.spans[row.element].start < row.line.number


def _heading_text(layout: Layout, row: Row) -> str:
    """A heading over all its lines, or a line less a catchphrase in small print."""
    if any(owner.tag == "small" for _, owner in row.line.runs):
        large = (
            text for text, owner in row.line.runs if "small" not in (owner.tag, getattr(owner.getparent(), "tag", ""))
        )
        return " ".join("".join(large).split())
    wrapped = row.rank and len(layout.document.spans[row.element]) > 1
    return layout.document.text_of(row.element).replace("\n", " ") if wrapped else row.text


def _row_features(row: Row) -> list[str]:
    found = [f"tag {row.element.tag!s}"]
    signs = {
        "heading": row.rank,
        "class says title": any(_is_named_title(owner) for owner in (row.element, row.line.runs[0][1])),
        "link": row.is_link,
        "bold": row.is_bold,
        "amount": row.measured,
        "a row of tags": len({owner for _, owner in row.line.runs if owner.get("class")} - {row.element}) > 2,
        "label of a group": is_group_label(row.text),
        "announces": row.heading,
        "prominent": row.rank or row.is_bold or _is_named_title(row.element),
        "in the site's frame": any(
            above.tag in ("nav", "aside", "footer") for above in islice(row.element.iterancestors(), 8)
        ),
    }
    return found + [name for name, holds in signs.items() if holds]


def _elsewhere(layout: Layout, candidate: Candidate, setting: Setting) -> Iterator[TitleLine]:
    if candidate.marked and candidate.marked.name:
        yield TitleLine(candidate.marked.name, ["markup" if _marked_name(candidate) else "page title"])
    if setting.alone:
        yield TitleLine(layout.document.title, ["page title"])
        if shared := layout.meta("og:title"):
            yield TitleLine(shared, ["page title", "og:title"])
    if not candidate.rows or _marked_name(candidate):
        return
    after = layout.rows[setting.floor - 1].last + 1 if setting.floor else 0
    start = layout.rows[candidate.rows.start].line.number
    images = [image for image in layout.images_between(after, start + 1) if image.get("alt", "").strip()]
    for place, image in enumerate(images[::-1]):
        heading = next((above for above in islice(image.iterancestors(), 3) if above.tag in ("h1", "h2", "h3")), None)
        if place < 3 or (heading is not None and place < 30):
            found = [
                "alt text",
                f"{min(place, 2)} images between",
                *(["heading", f"tag {heading.tag!s}"] if heading is not None else []),
            ]
            yield TitleLine(" ".join(image.get("alt", "").split()), found)


def _marked_name(candidate: Candidate) -> str:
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
    names = element.get("class", "") + element.get("id", "")
    return bool(names) and re.search("title|ttl|name|heading|midashi", names, re.IGNORECASE) is not None
