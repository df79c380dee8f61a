"""Made-up pages: the labelled Japanese recipes, laid out again in many ways. They are trained on, and never scored."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from saguru.extractors.recipes.candidates import RecipeCandidate
from saguru.extractors.recipes.findings import Ingredient
from saguru.extractors.recipes.segments import Segment
from saguru.extractors.recipes.tagger import Tag
from saguru.training.datasets import RecipeCase, letters
from saguru.training.learners import fold_of
from saguru.training.recipes.tagging import found_by_labels
from saguru.training.recipes.teaching import TaggedPage

FRAME = 15  # segments of a real page that are put before or after the made-up ones
Labels = dict[str, Any]


class Stock(NamedTuple):
    """What the pages of one fold of sites have to say."""

    recipes: list[tuple[str, str, RecipeCandidate]]  # with their sites and titles
    heads: list[Sequence[Segment]]
    tails: list[Sequence[Segment]]


def made_up(examples: Sequence[TaggedPage], words: Mapping[str, Any], count: int) -> Iterator[RecipeCase]:
    """A page draws on the sites of one fold, so that cross-validation stays honest."""
    by_fold: dict[int, dict[str, Stock]] = defaultdict(dict)
    for one in examples:
        if one.case.lang == "ja" and "written" not in one.case.traits and (dishes := found_by_labels(one)):
            site, segments = one.case.site, one.reading.segments
            stock = by_fold[fold_of(site)].setdefault(site, Stock([], [], []))
            found = zip(one.case.recipes, dishes, strict=False)
            stock.recipes.extend((site, one.case.at(recipe["title"]), dish) for recipe, dish in found)
            tagged = [index for index, tag in enumerate(one.tags) if tag != Tag.OTHER]
            stock.heads.append([own for own in segments[: tagged[0]][-FRAME:] if not own.heading and not own.number])
            stock.tails.append(segments[tagged[-1] + 1 :][:FRAME])
    chance, folds = random.Random(0), [list(sites.values()) for sites in by_fold.values() for _ in sites]
    for number in range(count if folds else 0):
        page = _Page(chance, chance.choice(folds), words)
        site = page.write()
        yield RecipeCase(str(number), site, "train", "ja", ("made-up",), page.source.encode(), page.text, page.recipes)


class _Page:
    def __init__(self, chance: random.Random, stocks: list[Stock], words: Mapping[str, Any]) -> None:
        self.pick, self.chance, self.stocks, self.words = chance.choice, chance, stocks, words
        self.source, self.text = "<meta charset=utf-8>", ""
        self.recipes: list[Labels] = []
        self.line = self.pick(["{}<br>", "{}<br>", "<p>{}</p>", "<p>{}</p>", "<p>{}</p>", "<div>{}</div>"])
        self.blank = self.pick(["<br>", "<br>", ""] if self.line == "{}<br>" else ["", "", "<p>&nbsp;</p>"])
        self.rank = self.pick([0, 0, 1, 2, 2, 2, 3, 4])
        self.plain = self.pick([self.line, self.line, self.line.format("<b>{}</b>")])
        self.frame, self.section = self.word("frames"), self.pick(["", "", "div", "section"])

    def maybe(self, chance: float) -> bool:
        return self.chance.random() < chance

    def word(self, name: str, chance: random.Random | None = None) -> str:
        return (chance or self.chance).choice(self.all(name))

    def all(self, name: str) -> list[str]:
        return str(self.words[name]).replace("\n", "").split("|")

    def heading(self, lower: int = 0) -> str:
        rank = max(self.rank + lower, 1)
        return f"<h{rank}>{{}}</h{rank}>" if self.rank else self.plain

    def put(self, tags: str, text: str, lead: str = "") -> list[int]:
        """Write a text after a lead such as its number, and give its position."""
        self.source += tags.format(escape(lead + text))
        self.text += letters(lead + text)
        return [len(self.text) - len(letters(text)), len(self.text)]

    def head(self, word: str) -> None:
        self.source += f"</{self.section}><{self.section}>" * bool(self.section and word) + self.blank
        if word:
            self.put(self.heading(), self.frame.format(word))

    def write(self) -> str:
        self.copy(self.pick(self.pick(self.stocks).heads) if self.maybe(0.3) else ())
        style, count = self.chance.random(), self.pick([1, 1, 1, 1, 1, 2, 3])
        for _ in range(count):
            site, title, dish = self.pick(self.pick(self.stocks).recipes)
            self.put(self.pick(["<h1>{}</h1>", self.heading(-1)]) if count == 1 else self.heading(-1), title or "一品")
            self.aside("openings", 0.2)
            recipe: Labels = {"title": None, "groups": [], "ingredients": [], "steps": []}
            form = random.Random(style)  # A page's recipes are laid out alike.
            for part in [self.ingredients, self.steps][:: -1 if style < 0.08 else 1]:
                part(dish, recipe, form)
            if count == 1 and self.maybe(0.06):  # a crust and its filling
                recipe["groups"].append(self.put(self.heading(-1) if self.rank else "<h2>{}</h2>", self.word("parts")))
                other = self.pick(self.pick(self.stocks).recipes)[2]
                self.ingredients(other, recipe, again := random.Random(style))
                self.steps(other, recipe, again)
            self.recipes.append(recipe)
            for _ in range(self.pick([0, 1, 1, 2])):
                self.aside("asides", 0.7)
        if self.maybe(0.15):
            self.errand()
        self.source += self.pick(["", "</div><div>"])
        self.copy(self.pick(self.pick(self.stocks).tails) if self.maybe(0.5) else ())
        return site

    def copy(self, segments: Sequence[Segment]) -> None:
        for segment in segments:
            tag, inner = segment.line.box.tag, "<a href=/>{}</a>" if segment.line.link_share > 0.5 else "{}"
            self.put(
                f"<{tag}>{inner}</{tag}>" if segment.rank or tag in ("p", "li") else f"<div>{inner}</div>", segment.text
            )

    def aside(self, headings: str, chance: float) -> None:
        """Tips and chatter, which read much like steps."""
        is_headed = self.maybe(chance)
        self.source += self.pick(["", "", "", "<img src=a.jpg>", "<hr>"])
        self.head(self.word(headings) * is_headed)
        outer = self.pick(["ul", "ul", "ol", "", "", ""]) * is_headed
        lead = self.pick(["", "", "・", "※"]) * (is_headed and not outer)
        self.source += f"<{outer}>" * bool(outer)
        for _ in range(self.chance.randint(is_headed, 4)):
            self.put(
                "<li>{}" if outer else self.line,
                self.word("tips" if self.maybe(0.3 + 0.4 * is_headed) else "diary"),
                lead,
            )
        self.source += f"</{outer}>" * bool(outer)
        for text in self.all("nutrition") if self.maybe(0.06) else ():
            self.put(self.line, text)

    def errand(self) -> None:
        """Steps of something other than cooking."""
        self.put(self.heading(-1), self.word("notices"))
        is_listed, numbering = self.maybe(0.5), self.word("numbers")
        self.source += "<ol>" * is_listed
        for number, text in enumerate(self.pick(self.words["errands"]).split("|"), 1):
            self.put("<li>{}" if is_listed else self.line, text, "" if is_listed else _numbered(numbering, number))
        self.source += "</ol>" * is_listed

    def ingredients(self, dish: RecipeCandidate, recipe: Labels, form: random.Random) -> None:
        opening, name_tags, amount_tags, closing = form.choice(
            [
                *[("", self.line, "", "")] * 4,
                *[("<ul>", "<li>{}", "", "</ul>")] * 5,
                *[("<table>", "<tr><td>{}", "<td>{}", "</table>")] * 2,
                (
                    "<ul>",
                    *form.choice([("<li>{}", "<br>{}"), ("<li>{}", "<hr>{}"), ("<li><p>{}</p>", "<p>{}</p>")]),
                    "</ul>",
                ),
                ("<dl>", "<dt>{}", "<dd>{}", "</dl>"),
                ("<div>", *form.choice([("<div><p>{}</p>", "<p>{}</p></div>"), (self.line, self.line)]), "</div>"),
                ("<p>", form.choice(["{}　", "{}、", "{}<br>", "{}<br>"]), "", "</p>"),
            ]
        )
        leader, bullet = self.word("leaders", form), form.choice(["", "", "・", "・", "●", "- ", "* "]) * (not opening)
        is_nested, has_remarks, has_amounts = form.random() < 0.5, form.random() < 0.2, form.random() > 0.07
        is_priced = form.random() < 0.05
        self.head(self.word("lists", form) or "材料" * (not has_amounts))
        if self.maybe(0.12):
            self.put(self.line, self.pick(["2人分", "（作りやすい分量）", "分量はだいたいです。", self.word("diary")]))
        self.source += opening
        for word in ("材料", "分量") if opening == "<table>" and form.random() < 0.5 else ():
            self.put("<th>{}", word)
        count = len(dish.ingredients)
        starts = self.chance.sample(range(count), min(self.pick([0, 0, 1, 2, 3]), count)) if opening != "<p>" else ()
        for number, found in enumerate(dish.ingredients):
            if number in starts:
                inner = (
                    {"<ul>": "</ul></ul><ul><li>{}<ul>", "<table>": "<tr><td colspan=2>{}"}.get(opening)
                    if is_nested
                    else ""
                )
                tags = inner or closing + form.choice([self.line, self.heading(1)]) + opening
                recipe["groups"].append(self.put(tags, self.pick([self.frame, "{}", "{}"]).format(self.word("groups"))))
            name, amount = _halves(found)
            amount = (self.word("amounts") if amount and self.maybe(0.04) else amount) * (
                has_amounts and self.maybe(0.95)
            )
            if amount_tags:
                positions = self.put(name_tags, name)
                if is_priced:
                    self.put(amount_tags, f"{self.chance.randrange(100, 999)}円(税込)")
                positions += self.put(amount_tags, amount)
            else:
                positions = self.put(name_tags, name + leader * bool(amount) + amount, bullet)
            recipe["ingredients"].append(positions)
            if has_remarks and opening in ("<ul>", "<table>", "") and self.maybe(0.4):
                tags = {"<ul>": self.pick(["<ul><li>{}</ul>", "<br>{}"]), "<table>": "<td>{}"}.get(opening, "")
                self.put(tags or self.line, self.word("remarks"), "" if tags else "※")
        self.source += closing * 2
        for _ in range(self.pick([0, 0, 0, 0, 0, 1, 2])):
            self.put(self.line, self.word(self.pick(["tips", "diary"])), self.pick(["", "※"]))
        if self.maybe(0.06):
            self.head(self.word("tool_headings"))
            for tool in self.all("tools")[self.pick([0, 1, 2]) :]:
                self.put(self.line, tool, bullet)

    def steps(self, dish: RecipeCandidate, recipe: Labels, form: random.Random) -> None:
        kind = form.choice([*["numbers"] * 4, *["ol"] * 4, "ul", "ul", *["prose"] * 3, "table", "apart", "headings"])
        numbering, is_wrapped, has_photos = self.word("numbers", form), form.random() < 0.25, form.random() < 0.3
        has_stages, has_remarks = form.random() < 0.2, form.random() < (0.6 if kind in ("prose", "headings") else 0.2)
        opening, closing = (f"<{kind}>", f"</{kind}>") if kind in ("ol", "ul", "table") else ("", "")
        bullet, number = form.choice(["", "", "", "・", "* "]) * (kind == "prose"), 0
        tags = "{}<br>" if opening else self.line
        remark = form.choice([tags, "<ul><li>{}</ul>"]) if kind in ("ol", "ul") else tags
        self.head(self.word("methods", form))
        self.source += opening
        for turn, step in enumerate(dish.steps[:20], 1):
            if has_stages and (turn == 1 or self.maybe(0.3)):
                label = form.choice([self.heading(1), self.heading(1), self.plain])
                self.put(closing + label + opening, self.pick([self.frame, "{}"]).format(self.word("stages")))
                number *= is_wrapped
            number += 1
            lead = _numbered(numbering, number)
            if kind in ("table", "apart"):
                self.put("<tr><td>{}<td>" if kind == "table" else self.heading(1), lead)
            pieces = step.replace("。", "。\n").replace("、", "、\n", self.maybe(0.4)).split() if is_wrapped else [step]
            self.source += "<li>" * (kind in ("ol", "ul"))
            if kind == "headings":
                spans = [self.put(self.heading(1), self.word("stages") if is_wrapped else pieces.pop(0), lead)]
            else:
                spans = [self.put(tags, pieces.pop(0), lead if kind == "numbers" else bullet)]
            spans += [self.put(tags, piece) for piece in pieces]
            if has_remarks and (opening or turn < len(dish.steps)) and self.maybe(0.4):  # A remark in the method stays.
                spans.append(self.put(remark, self.word(self.pick(["tips", "progress"])), self.pick(["", "", "※"])))
            recipe["steps"].append([spans[0][0], spans[-1][1]])
            self.source += ("<img src=a.jpg><br>" + self.blank * (not opening)) * has_photos
        self.source += closing
        for _ in range(self.pick([0] * 8 + [1, 2])):  # Footnotes stay out, unless they are inside the last step.
            self.put(
                self.pick([self.line, "<ul><li>{}</ul>"]) if opening else "<div>{}</div>",
                self.word("tips"),
                self.pick("※＊・"),
            )


def _numbered(numbering: str, number: int) -> str:
    return chr(ord("①") + number - 1) if numbering == "①" else numbering.format(number)


def _halves(found: Ingredient) -> tuple[str, str]:
    """An ingredient's line before its amount, and from its amount on."""
    start = found.text.rfind(found.amount) if found.amount else 0
    name = found.text[:start].rstrip(" 　.…・：:-")
    return (name, found.text[start:]) if name and name[-1] not in "(（" else (found.text, "")
