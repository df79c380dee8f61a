"""Made-up listings and detail pages, for the layouts and kinds that few labelled pages have. They are never scored."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from saguru.extractors.text import decode
from saguru.training.datasets import ListCase, letters

MADE, NEEDS_HYPERNYM = "made up", "needs_hypernym"
PAGES = 450

Kind = dict[str, Any]
# Around an entry's fields, and for each field.
_FIELD_LAYOUTS = [
    ("<table>{}</table>", "<tr><th>{}<td>{}"),
    ("<dl>{}</dl>", "<dt>{}<dd>{}"),
    ("<p>{}</p>", "{}：{}<br>"),
    ("<p>{}</p>", "{1}<br>"),
    ("{}", "<p>{1}</p>"),
    ("<ul>{}</ul>", "<li>{} {}"),
    ("<p>{}</p>", "{1}　"),
]
# Around a list, for each entry, and for each field if the entry has a way of its own.
_LAYOUTS = [
    ("<div class=list>{}</div>", "<div class=box>{lead}{head}{fields}{tail}</div>", ""),
    ("<ul>{}</ul>", "<li>{lead}<div>{head}{fields}</div>{tail}</li>", ""),
    ("{}", "{head}{fields}{tail}", ""),
    ("<table>{header}{}</table>", "<tr>{first}<td>{name}{fields}", "<td>{1}"),
    ("<table>{header}{}</table>", "<tr>{first}<th>{name}{fields}", "<td>{1}"),
    ("<dl>{}</dl>", "<dt>{name}</dt><dd>{fields}</dd>", ""),
    ("<div>{}</div>", "<b>{name}</b><br>{fields}<br>", "{}：{}<br>"),
    ("{}", "<p>●{name}{fields}</p>", "<br>{1}"),
    ("{}", "<table><tr><th>{label}<td>{name}{fields}</table>", "<tr><th>{}<td>{}"),
    ("<ul>{}</ul>", "<li>{name}", ""),
]
_BREAK_IN_NAME = re.compile("(?<=.)(?=株式|営業所|クリニック|歯科|支店)|(?<=会社)(?=.)")


class _Writer(dict[str, str]):
    """Fills templates at random. One writer makes one page."""

    def __init__(self, material: dict[str, Any], seed: int) -> None:
        self.words, self.kinds, self.chance = material["words"], material["kinds"], Random(seed)
        self.tag = self.text("h2|h3|h3|h3|h4|p class=name|div class=ttl|p|div")  # of the names

    def __missing__(self, key: str) -> str:
        return (
            self.text(self.words[key]) if key in self.words else "".join(self.chance.choices("123456789", k=len(key)))
        )

    def one(self, options: str) -> str:
        return self.chance.choice(options.split("|"))

    def text(self, options: str) -> str:
        return self.one(options).format_map(self)

    def maybe(self, share: float, html: str) -> str:
        return self.text(html) if self.chance.random() < share else ""

    def entries(
        self, kind: Kind, count: int, share: float = 0.8, layouts: Sequence[tuple[str, str, str]] = _LAYOUTS
    ) -> tuple[list[str], Callable[[slice], str]]:
        """Some names, and a function that writes a part of their list with this share of the fields."""
        names = list(dict.fromkeys(self.text(kind["names"]) for _ in range(count)))
        among = self.one("{}|{}|<a href=x>{}</a>").format(self.one(kind["among"]))
        is_broken = among == "[]" and self.chance.random() < 0.4
        kept = [(self.one(labels), values) for labels, values in kind["fields"] if self.chance.random() < share]
        outer, entry, field = self.chance.choice(layouts)
        around, field = ("{}", field) if field else self.chance.choice(_FIELD_LAYOUTS)
        label = self.one("名称|名前|店名|会社名|氏名")
        parts = {
            "lead": self.one("|||<img src=a>|<p class=cat>{place}</p>|<span>{d}</span><img src=a>"),
            "tail": self.one("||<p>{prose}</p>|<p><a href=x>詳しく見る</a></p>|<a href=x>MAP</a>"),
            "first": self.one("||<td>{d}|<td>{place}"),
        }
        header = f"<tr>{'<th>No' * bool(parts['first'])}<th>{label}" + "".join(f"<th>{one}" for one, _ in kept)
        header, written = self.maybe(0.8, header), []
        for name in names:
            shown = self.text(among).replace("[]", _BREAK_IN_NAME.sub("<br>", name) if is_broken else name)
            fields = around.format("".join(field.format(one, self.text(values)) for one, values in kept))
            head = f"<{self.tag}>{shown}</{self.tag.split()[0]}>"
            written.append(self.text(entry.format(name=shown, head=head, fields=fields, label=label, **parts)))
        return names, lambda part: outer.format("".join(written[part]), header=header)

    def distraction(self) -> str:
        count = self.chance.randint(2, 6)
        news = f"<div><h2>お知らせ</h2><dl>{'<dt>202{d}.0{d}.1{d}<dd><a href=n>{news}</a>' * count}</dl></div>"
        return self.text(f"||{news}|<section>{'<div><h3>{point}</h3><p>{prose}</p></div>' * count}</section>")

    def detail(self, kind: Kind) -> str:
        around, field = self.chance.choice(_FIELD_LAYOUTS)
        fields = "".join(field.format(self.one(labels), self.text(values)) for labels, values in kind["fields"])
        related = self.entries(kind, 4, share=0.25)[1](slice(None))
        return f"<p>{self['prose']}</p>{around.format(fields)}" + self.maybe(
            0.7, f"<div><h2>{{aside}}</h2>{related}</div>"
        )

    def section(self, kind: Kind, count: int) -> tuple[list[str], str]:
        names, write = self.entries(kind, count, layouts=self.chance.choice([_LAYOUTS, _LAYOUTS[:3]]))
        heading = self.one("<h2>{}</h2>|<h2>{}</h2>|<p class=title>{}</p>").format(self.one(kind["titles"]))
        return names, f"<section>{heading}{write(slice(None))}</section>"

    def page(self, number: int) -> ListCase:
        kind, other = self.chance.sample(self.kinds, 2)
        count, title, site = self.chance.choice([2, 2, 3, 3, 4, 6, 10, 20, 30]), self.one(kind["titles"]), self["site"]
        names, write = self.entries(kind, count)
        body, groups = write(slice(None)), {kind["group"], other["group"]}
        if number % 4 == 0 or len(names) < 2:
            names, title, body = [], self.text(kind["names"]), self.detail(kind)
        elif len(names) > 5 and self.chance.random() < 0.4:
            body = "".join(
                f"<h2>{self['place']}エリア</h2>{write(slice(at, at + 4))}" for at in range(0, len(names), 4)
            )
        elif len(groups) > 1 and "English" not in groups and self.tag != "h2":  # The hypernym has to choose.
            (names, own), (_, rival) = self.section(kind, count + 1), self.section(other, 4)
            title, body = site, "".join(self.chance.sample([own, rival], 2))
        side, ranking = self.one("aside|div class=sub|div id=right"), (self.text(kind["names"]) for _ in range(5))
        html = [
            f"<meta charset=utf-8><title>{self.maybe(0.8, f'{title}｜')}{site}</title>",
            self.maybe(0.8, f"<div><ul>{'<li><a href=m>{menu}</a>' * 5}</ul></div>"),
            f"<div>{self.maybe(0.8, f'<h1>{title}</h1>')}{self.maybe(0.3, self.distraction())}",
            f"{body}{self.distraction()}</div>",
            self.maybe(0.3, f"<{side}><h3>{{aside}}</h3><ol><li>{'<li>'.join(ranking)}</ol></{side.split()[0]}>"),
            self.maybe(0.7, f"<footer>{site}<br>{{address}}</footer>"),
        ]
        traits, hypernym = (MADE, NEEDS_HYPERNYM) if title == site else (MADE,), self.one(kind["hypernyms"])
        page, name = "".join(html).encode(), f"made {number}"
        return ListCase(name, name, "train", hypernym, traits, page, tuple(map(letters, names)))

    def section_in(self, host: ListCase) -> ListCase | None:
        html, kind = decode(host.page), self.chance.choice([one for one in self.kinds if one["group"] != "English"])
        places = [found.start() for found in re.finditer("<section|<h2", html)]
        names, section = self.section(kind, self.chance.randint(2, 5))
        if not places or len(names) < 2:
            return None
        place = self.chance.choice(places)
        page, hypernym = f"{html[:place]}{section}{html[place:]}".encode(), self.one(kind["hypernyms"])
        return replace(
            host, hypernym=hypernym, traits=(MADE, NEEDS_HYPERNYM), page=page, names=tuple(map(letters, names))
        )


def made_up(file: Path, labelled: Sequence[ListCase]) -> Iterator[ListCase]:
    """Whole pages, and sections set into those of the labelled pages that are a small site's and hold no list."""
    material = tomllib.loads(file.read_text(encoding="utf-8"))
    yield from (_Writer(material, number).page(number) for number in range(PAGES))
    with_lists = {case.page for case in labelled if case.names}
    hosts = (case for case in labelled if "own_site" in case.traits and case.page not in with_lists)
    yield from filter(None, (_Writer(material, PAGES + number).section_in(host) for number, host in enumerate(hosts)))
