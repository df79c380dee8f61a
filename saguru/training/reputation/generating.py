"""Made-up pages, for the layouts and the owners' pages that the real ones are thin in. They are never scored."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache
from html import escape

from lxml import etree

from saguru.extractors.document import Document
from saguru.models.wordlists import rows
from saguru.training.reputation.examples import LabelledPage, OpenText

_CLASSES = {
    "item": ("review", "review-item", "voice", "testimonial", "revBox"),
    "byline": ("author", "user-name", "name"),
    "date": ("date", "post-time"),
    "rating": ("rating", "stars", "score"),
    "title": ("title", "review-title"),
    "text": ("text", "review-body", "comment", "answer"),
    "more": ("text", "review-body", "cons"),
    "extra": ("badge", "helpful", "note"),
    "reply": ("reply", "owner-response", "shop"),
}
_SECTIONS = (
    "<h2>{}</h2><p>{}</p>",
    "<div><div><h3>{}</h3></div><div><p>{}</p></div></div>",
    "<p><strong>{}</strong></p><p>{}</p>",
    "<dl><dt>{}<dd>{}</dl>",
    "◆{}<br>{}<br><br>",
    "<table><tr><th>{}<td>{}</table>",
)


@cache
def _words() -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for kind, language, text in rows("reputation/made_up"):
        found[kind, language].append(text)
    return found


def made_up_examples(text: OpenText, count: int) -> Iterator[LabelledPage]:
    for number in range(count):
        writer = _Writer(random.Random(number), text)
        lists = [writer.reviews] * 3 + [writer.other_list]
        kinds = [
            *lists,
            writer.post,
            writer.round_up,
            writer.round_up,
            writer.no_opinion,
            writer.no_opinion,
            writer.diary,
            writer.diary,
        ]
        title, body, passages = kinds[number % len(kinds)]()
        html = f"<title>{title}</title>{writer.either(f'<h1>{title}</h1>', '', 0.85)}{body}"
        traits = frozenset({"made-up", "many-reviews" if number % len(kinds) < len(lists) else "prose"})
        yield LabelledPage(writer.keyword, Document(html), passages, f"made-up {number}", bool(passages), traits=traits)


_Page = tuple[str, str, list[str]]  # title, body and passages


def variations(examples: Sequence[LabelledPage]) -> Iterator[LabelledPage]:
    """Real round-ups as a less tidy writer would have them, with marked lines for headings."""
    for one in (one for one in examples if one.passages and "round-up" in one.traits):
        tree = deepcopy(one.document.tree)
        for heading in list(tree.iter("h2", "h3", "h4")):
            heading[:], heading.text, heading.tag = [], "■" + "".join(heading.itertext()), "p"
        document = Document(etree.tostring(tree, encoding=str, method="html"))
        yield replace(one, document=document, traits=one.traits | {"made-up"})


class _Writer:
    def __init__(self, chance: random.Random, text: OpenText) -> None:
        self.chance, self.is_english = chance, chance.random() < 0.2
        self._open = {"opinion": text.opinions, "copy": text.descriptions}
        self.keyword, *self.others = chance.sample(self.choices("subject"), 3)

    def choices(self, kind: str) -> list[str]:
        return _words()[kind, "en" if self.is_english else "ja"]

    def word(self, kind: str) -> str:
        if not self.is_english and self._open.get(kind) and self.chance.random() < 0.7:
            return escape("".join(self.chance.choice(self._open[kind]).split())[:150], quote=False)
        return self.chance.choice(self.choices(kind))

    def either(self, first: str, second: str, odds: float = 0.5) -> str:
        return first if self.chance.random() < odds else second

    def filled(self, template: str) -> str:
        pick, name = self.chance.randint, self.word("writer")
        n = pick(1, 5)
        return template.format(
            name, name=name, y=pick(2015, 2025), m=pick(1, 9), d=pick(2, 28), n=n, stars="★" * n + "☆" * (5 - n)
        )

    def paragraphs(self, kind: str, most: int = 3) -> list[str]:
        return list(dict.fromkeys(self.word(kind) for _ in range(self.chance.randint(1, most))))

    def listing(self, fields: Sequence[str], entries: Sequence[dict[str, str]], is_named: bool) -> str:
        """One template, filled in for each row. A field that a row lacks is made up."""
        frame = self.chance.choice(("div", "div", "li", "article", "blockquote", "tr", "flat", "dl", "br"))
        has_classes = is_named or self.chance.random() < 0.5
        templates = {field: self.word(field) for field in fields if field in ("byline", "date", "rating", "extra")}
        tags = {}
        for place, field in enumerate(fields):
            tag = self.chance.choice(
                {"title": ("h3", "h4", "p", "div"), "text": ("p", "p", "div")}.get(field, ("p", "div", "span", "span"))
            )
            tag = self.either(self.either("h3", "h4"), tag) if not place and field in ("byline", "shop") else tag
            tag = {
                "tr": "td",
                "dl": "dd" if place else "dt",
                "flat": self.either("h3", "h4") if not place else "p",
            }.get(frame, tag)
            name = self.chance.choice(_CLASSES.get(field, (field,))) if is_named else f"c{'abcdefghij'[place]}"
            tags[field] = (
                ("", "<br>")
                if frame == "br"
                else (f"<{tag} class={name}>" if has_classes or tag == "span" else f"<{tag}>", f"</{tag}>")
            )
        items = [
            "".join((row.get(field) or self.filled(templates[field])).join(tags[field]) for field in fields)
            for row in entries
        ]
        named = f" class={self.chance.choice(_CLASSES['item'])}" if is_named else ""
        if frame in ("flat", "dl"):
            return f"<{'dl' if frame == 'dl' else 'div'}{named}>{''.join(items)}</{'dl' if frame == 'dl' else 'div'}>"
        tag, outer = {"br": ("div", "div"), "tr": ("tr", "table"), "li": ("li", "ul")}.get(frame, (frame, "div"))
        return f"<{outer}>{''.join(f'<{tag}{named}>{item}</{tag}>' for item in items)}</{outer}>"

    def _reviews(self, is_headed: bool) -> tuple[str, list[str]]:
        is_named, count = self.chance.random() < 0.5, self.chance.choice((1, 2, 2, 3, 3, 4, 6))
        details = self.chance.sample(["byline", "date", "rating"], self.chance.randint(1 if is_headed else 2, 3))
        if count == 1 or not (is_named or is_headed):
            is_named |= count == 1
            details = list(dict.fromkeys([*details, "rating" if count > 1 else "date"]))
        details += ["extra"] * (self.chance.random() < 0.3)
        details.sort(key=lambda field: field != "byline" and self.chance.random() < 0.5)
        cut, has_title = self.chance.randint(0, len(details)), self.chance.random() < 0.4
        texts = ["text", "more"][: 1 + (self.chance.random() < 0.15)]  # as for good and bad points
        fields = [*details[:cut], *texts, *details[cut:]] + ["reply"] * (self.chance.random() < 0.2)
        if not has_title and self.chance.random() < 0.15:
            fields.insert(0, "shop")
        if has_title:
            fields.insert(self.chance.choice((0, cut, cut)), "title")
        entries, passages = [], []
        for title in self.chance.sample(self.choices("title"), count):
            text, reply = self.paragraphs("opinion", self.chance.choice((1, 1, 2))), self.word("reply")
            entry = {"title": title, "text": "<br>".join(text), "more": self.word("opinion")}
            entry["shop"] = f"<a href=/>{self.word('subject')}</a>"
            entries.append(entry | {"reply": reply if is_named else f"{self.word('replier')}<br>{reply}"})
            passages.append("\n".join([title] * has_title + text + [entry["more"]] * (len(texts) - 1)))
        if is_headed and count > 1 and self.chance.random() < 0.2:  # signed in the same line
            signed = (f"<li>{row['text']}（{self.filled('{}様・40代')}）" for row in entries)
            return f"<ul>{''.join(signed)}</ul>", [entry["text"].replace("<br>", "\n") for entry in entries]
        return self.listing(fields, entries, is_named), passages

    def reviews(self) -> _Page:
        heading = self.either(f"<h2>{self.word('voices')}</h2>", "")
        body, passages = self._reviews(bool(heading))
        copy = self.either(f"<p>{self.keyword} {self.word('copy')}</p>", "")
        signed = self.either(f"<footer>© {self.keyword}</footer>", "", 0.3)
        title = self.either(self.keyword, f"{self.keyword} {self.word('voices')}", 0.7)
        return title, copy + heading + body + signed, passages

    def other_list(self) -> _Page:
        kind = self.chance.choice(("news", "products", "questions", "dishes", "none yet"))
        count = self.chance.randint(2, 4)
        if kind == "none yet":
            return self.keyword, f"<h2>{self.word('voices')}</h2><p>" + "<p>".join(self.paragraphs("copy")), []
        fields = {"news": ["date", "text"], "products": ["title", "text", "rating", "price"]}.get(
            kind, ["title", "text"]
        )
        entries = [
            {
                "title": self.word("question" if kind == "questions" else "subject"),
                "text": self.word("dish" if kind == "dishes" else "copy"),
                "price": f"{self.chance.randint(5, 300)}00円",
            }
            for _ in range(count)
        ]
        fields = self.chance.choice((fields, ["text"])) if kind == "dishes" else fields
        is_named = kind == "dishes" and self.chance.random() < 0.6
        heading = self.word("voices" if kind == "dishes" else "news")
        return self.keyword, f"<h2>{heading}</h2>{self.listing(fields, entries, is_named)}", []

    def post(self) -> _Page:
        told = self.paragraphs("opinion")
        boxes = ["".join(f"<p>{self.filled(one)}</p>" for one in self.paragraphs("box")) for _ in range(2)]
        after = f"<h2>{self.word('elsewhere')}</h2><p>{self.word('opinion')}</p>"
        body = self.either(boxes[0], "", 0.7) + "".join(f"<p>{one}</p>" for one in told) + self.either(boxes[1], "")
        if self.chance.random() < 0.4:  # laid out with a table
            body = f"<table>{body.replace('<p>', '<tr><td>').replace('</p>', '')}</table>"
        elif self.chance.random() < 0.15:  # a customer's words, on the keyword's own site
            return (
                self.keyword,
                f"<h2>{self.word('voices')}</h2><p>{told[0]}</p><footer>© {self.keyword}</footer>",
                told[:1],
            )
        return self.word("post").format(self.keyword), body + self.either(after, "", 0.4), told

    def round_up(self) -> _Page:
        names = self.chance.sample([self.keyword, *self.others], 3)
        told = {name: self.word("opinion") for name in names}
        section, is_named = self.chance.choice(_SECTIONS), self.chance.random() < 0.25
        stars = self.either(" {stars}", "", 0.25)
        title = self.word("among").format(*self.chance.sample([self.keyword, self.others[0]], 2)) if is_named else ""
        told[self.others[0]] = self.either(self.word("passing").format(self.keyword), "", 0.4) + told[self.others[0]]
        body = "".join(
            (_SECTIONS[0] if is_named else section).format(name + self.filled(stars), text)
            for name, text in told.items()
        )
        return title or self.word("round-up"), body, [told[self.keyword]]

    def diary(self) -> _Page:
        """Each entry opens by naming its subject. The keyword is one of them, or only comes up in another's."""
        is_subject, body, passages = self.chance.random() < 0.55, "", []
        names = [self.keyword] * is_subject + self.others[: self.chance.randint(1, 2)]
        heading = self.either("<h2>{y}/{m}/{d}</h2>", "", 0.3)
        for place, name in enumerate(self.chance.sample(names, len(names))):
            told = self.paragraphs("opinion")
            turn = self.word("turn") if place else ""
            told[0] = turn + self.word("visit").format(self.either(name, f"「{name}」")) + self.either(told[0], "", 0.7)
            if name == self.others[0] and not is_subject:
                told.insert(
                    self.chance.randint(1, len(told)),
                    self.word("passing").format(self.keyword) + self.either(self.word("opinion"), ""),
                )
            passages += told * (name == self.keyword)
            body += self.filled(heading) + "".join(f"<p>{one}</p>" for one in told)
        is_post = len(names) == 1 or (not is_subject and self.chance.random() < 0.5)
        return self.word("post").format(self.others[0]) if is_post else self.word("round-up"), body, passages

    def no_opinion(self) -> _Page:
        kind = self.chance.choice(("copy", "copy", "copy", "copy", "greeting", "own site", "our business", "own name"))
        body = "".join(f"<p>{one}</p>" for one in self.paragraphs("copy" if kind == "copy" else "memoir", 4))
        if kind == "greeting":
            named = self.either(f"<h3>{self.keyword}</h3>", "")
            return (
                self.word("round-up") if named else self.keyword,
                f"<h2>{self.word('greeting')}</h2>{named}{body}",
                [],
            )
        if kind == "own name":
            return self.word("round-up"), f"<p><b>{self.keyword}</b><p>はじめまして。{self.keyword}です。{body[3:]}", []
        if kind == "copy":
            return self.either(self.keyword, self.word("announcement").format(self.keyword), 0.3), body, []
        ending = {
            "own site": f"<footer>© {self.keyword}</footer>",
            "our business": "<p>当院を選んで良かったと言われると嬉しいです。",
        }
        return self.keyword, body + ending[kind], []
