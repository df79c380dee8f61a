"""Further examples, made from the labelled ones. They are trained on, and never scored.

Some ask another question of the same page. Others set real entities' facts in made-up pages, of the kinds that the
labelled pages are short of: lists, tables of many things, blog posts and plain text.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple

from saguru.extractors.attributes.labels import kind_of, meaning
from saguru.extractors.document import Document
from saguru.extractors.names import Name
from saguru.extractors.text import has_japanese
from saguru.training.datasets import Case, letters

MADE = "made"  # the trait of every case from here

Facts = list[tuple[str, str]]


class Entity(NamedTuple):
    case: Case
    facts: Facts  # as the page writes them


_OTHERS = {
    "banks": "銀行",
    "clients": "会社",
    "parent company": "会社",
    "maker": "会社",
    "publisher": "会社",
    "venue": "施設",
    "organiser": "団体",
    "nearest station": "駅",
    "author": "人物",
    "cast": "人物",
    "brand": "brand",
}
_BYSTANDERS = {
    True: [
        ("青葉城", "城"),
        ("若葉駅", "駅"),
        ("みなと水族館", "水族館"),
        ("ZX-300", "カメラ"),
        ("あおば温泉", "温泉"),
        ("北町", ""),
    ],
    False: [("Tern Castle", "attraction"), ("ZX-300", "camera"), ("Harbour Station", ""), ("Ann Reed", "author")],
}
# Titles in which {other} is only a bystander, and those that are about {name} in other words than its own.
_BESIDE = {
    True: [
        "{other}から徒歩5分の{name}",
        "{other}近くの{name}",
        "{other}周辺なら{name}",
        "{other}専用 {name}",
        "{other}対応の{name}",
        "{other}の帰りに寄った{name}",
        "{other}のそば {name}",
        "{other}を楽しむ宿 {name}",
        "{name}（{other}より車で10分）",
    ],
    False: ["{name} near {other}", "{name} for {other}", "{name} by {other}", "{other} compatible {name}"],
}
_TITLES = {
    True: [
        "{name}",
        "{name}",
        "{name}｜公式サイト",
        "ご案内 | {name}",
        "概要｜{name}",
        "{name}の基本情報 | まちナビ",
        "{name} - 百科事典",
        "「{name}」に行ってきた | 散歩日記",
        "{name}の口コミ・評判",
        "{name}の楽しみ方",
        "{name}2024",
        "{name}のご紹介",
    ],
    False: ["{name}", "{name}", "About | {name}", "{name} - Town Guide", "Review: {name}", "{name} | Tern Store"],
}
_PROSE = {
    True: [
        "静かな場所にあります。",
        "ご不明な点はお尋ねください。",
        "今回はこちらを紹介します。",
        "長く親しまれてきました。",
    ],
    False: ["It is a quiet place.", "Please ask us if you have any questions.", "We have liked it for years."],
}
_IN_PASSING = {
    True: ["{}に寄った。", "先日は{}へ行きました。", "{}の話はまた今度。", "{}からも近いです。"],
    False: ["We went to {} last week.", "It is not far from {}."],
}
_SECTIONS = {True: ["基本情報", "概要", "詳細", "データ"], False: ["Details", "Overview", "Information"]}
_ASIDES = {
    True: ["周辺のおすすめ", "関連記事", "こちらも人気", "運営会社"],
    False: ["Related", "You may also like", "Nearby"],
}

# Around all the pairs, around one, and between two.
_LAYOUTS = [
    ("<table>{}</table>", "<tr><th>{}<td>{}", ""),
    ("<table>{}</table>", "<tr><td>{}<td>{}", ""),
    ("<table>{}</table>", "<tr><td>{}<td>：<td>{}", ""),
    ("<dl>{}</dl>", "<dt>{}<dd>{}", ""),
    ("<p>{}</p>", "{}：{}", "<br>"),
    ("<p>{}</p>", "{}：{}", "<br>"),
    ("<p>{}</p>", "【{}】{}", "<br>"),
    ("<p>{}</p>", "■{}　{}", "<br>"),
    ("<p>{}</p>", "■{}<br>{}", "<br>"),
    ("<p>{}</p>", "{}　　{}", "<br>"),
    ("<p>{}</p>", "{}……{}", "<br>"),
    ("{}", "<p>{}: {}</p>", ""),
    ("<p>{}</p>", "{}：{}", " "),
    ("<p>{}</p>", "{}：{}", "　"),
    ("<ul>{}</ul>", "<li><b>{}</b> {}", ""),
    ("<ul>{}</ul>", "<li><span>{}</span><span>{}</span>", ""),
    ("<div>{}</div>", "<div><div class=k>{}</div><div class=v>{}</div></div>", ""),
    ("<div>{}</div>", "<h4>{}</h4><p>{}</p>", ""),
]
_BARE_LAYOUTS = [("<p>{}</p>", "{1}", "<br>"), ("{}", "<p>{1}</p>", ""), ("<address>{}</address>", "{1}", "　")]
_ENTRIES = [
    "<h2>{name}</h2>{body}",
    "<h3>{number}. {name}</h3>{prose}{body}",
    "<div class=card><h3>{name}</h3>{body}</div>",
    "<div class=item><div class=name>{name}</div><div>{body}</div></div>",
    "<section><h2><a href=more>{name}</a></h2>{prose}{body}</section>",
    "<div><p><b>{name}</b></p>{body}</div>",
    "<p class=n>{name}</p>{body}",
    "<p><strong>{name}</strong><br>{lines}</p>",
    "<p>【{name}】<br>{lines}</p>",
    "●{name}<br>{lines}<br><br>",
    "{name}<br>{lines}<br><br>",
    "{name}<br>{lines}<br><br>",
    "<dl><dt>{name}<dd>{lines}</dl>",
    "<table><tr><td>{name}<td>{lines}</table>",
    "<div>{body}<h3>{name}</h3></div>",
]


def other_questions(entities: Sequence[Entity], chance: random.Random) -> Iterator[Case]:
    """The same pages, asked with no hypernym, with no keyword, or about something that they only mention."""
    for case, facts in entities:
        made = replace(case, traits=(MADE,))
        document = Document(case.page)
        name = Name(case.keyword)
        if chance.random() < 0.2:
            yield replace(made, hypernym="")
        if name.found_in(document.title) and chance.random() < (0.5 if len(facts) > 3 else 0.1):
            yield replace(made, keyword="", hypernym="")
        headlines = "\n".join([document.title, *(heading.text for heading in document.page.headings)])
        others = [(re.split(r"[\s、,/／・（(]", value)[0], _OTHERS.get(meaning(label))) for label, value in facts]
        others = [(other, kind) for other, kind in others if kind and len(other) > 2 and not name.found_in(other)]
        for other, kind in others[:2]:
            if not Name(other).found_in(headlines):
                yield replace(made, keyword=other, hypernym=chance.choice([kind or "", ""]), pairs=())
        if chance.random() < 0.15 and (bystander := _with_bystander(made, chance)):
            yield bystander


def _with_bystander(case: Case, chance: random.Random) -> Case | None:
    is_japanese = has_japanese(case.keyword)
    other, kind = chance.choice(_BYSTANDERS[is_japanese])
    title = chance.choice(_BESIDE[is_japanese]).format(name=case.keyword, other=other)
    page = case.page.replace(case.keyword.encode(), title.encode(), chance.choice([1, 3, 6]))
    return replace(case, page=page, keyword=other, hypernym=kind, pairs=()) if page != case.page else None


def made_up_pages(
    entities: Sequence[Entity], group_of: Callable[[Case], int], chance: random.Random
) -> tuple[list[Case], list[Case]]:
    """Pages with labels, and pages whose contact details have none.

    A page only brings together entities of one group, so that no held-out site's words are trained on.
    """
    labelled, unlabelled = [], []
    pools: dict[tuple[int, bool, str], list[Entity]] = defaultdict(list)
    for case, facts in entities:
        terse = [(label, value) for label, value in facts if len(value) < 60 and not Name(case.keyword).found_in(value)]
        if len(terse) > 1:
            pools[group_of(case), case.lang == "ja", kind_of(case.hypernym)].append(Entity(case, terse))
    for (group, is_japanese, _), pool in pools.items():
        anyone = [one for key, ones in pools.items() if key[:2] == (group, is_japanese) for one in ones]
        for entity in pool:
            others = {one.case.keyword: one for one in (pool if len(pool) > 5 else anyone)}
            unlike = [one for name, one in others.items() if not _are_confusable(name, entity.case.keyword)]
            if len(unlike) > 2:
                writer = _Writer(chance, is_japanese, entity, chance.sample(unlike, 3))
                writes = chance.sample([writer.alone, writer.alone, writer.listing, writer.listing, writer.table], 2)
                writes += [writer.in_passing] * (chance.random() < 0.15)
                labelled += [_case(entity.case, *write(), chance) for write in writes]
                contacts = [one for one in map(_contacts, [entity, *chance.sample(unlike, len(unlike))]) if one.facts]
                if len(contacts) > 3 and contacts[0].case is entity.case:
                    writer = _Writer(chance, is_japanese, contacts[0], contacts[1:4], with_labels=False)
                    unlabelled.append(_case(entity.case, *chance.choice([writer.alone, writer.listing])(), chance))
    return labelled, unlabelled


def _case(source: Case, html: str, keyword: str, facts: Facts, chance: random.Random) -> Case:
    pairs = tuple((letters(label), letters(value)) for label, value in facts)
    hypernym = source.hypernym if keyword == source.keyword and chance.random() < 0.5 else ""
    return replace(source, traits=(MADE,), page=html.encode(), keyword=keyword, hypernym=hypernym, pairs=pairs)


def _contacts(entity: Entity) -> Entity:
    facts = {meaning(label): (label, value) for label, value in entity.facts if "FAX" not in value.upper()}
    return Entity(entity.case, [facts[name] for name in ("address", "phone") if name in facts])


def _are_confusable(name: str, other: str) -> bool:
    return Name(name).found_in(other) or Name(other).found_in(name)


class _Writer:
    """Each method gives a page, a keyword to ask it about, and the right answer."""

    def __init__(
        self, chance: random.Random, is_japanese: bool, entity: Entity, others: list[Entity], with_labels: bool = True
    ) -> None:
        self._chance, self._is_japanese = chance, is_japanese
        self._layout = chance.choice(_LAYOUTS if with_labels else _BARE_LAYOUTS)
        self._lines = ("{}", "{}：{}" if with_labels else "{1}", "<br>")
        self._name, self._other_names = entity.case.keyword, [other.case.keyword for other in others]
        self._facts = self._some(entity.facts, chance.randint(1, 6))
        if self._layout[2].isspace():  # On one line, only first lines show where a value ends.
            self._facts = [(label, value.partition("\n")[0]) for label, value in self._facts]
        self._other_facts = [self._some(other.facts, len(self._facts)) for other in others]
        if with_labels and chance.random() < 0.6:  # A site's entries mostly have the same labels.
            self._other_facts = [self._relabelled(other.facts, place) for place, other in enumerate(others)]

    def _some(self, facts: Facts, count: int) -> Facts:
        return [facts[place] for place in sorted(self._chance.sample(range(len(facts)), min(count, len(facts))))]

    def _relabelled(self, facts: Facts, place: int) -> Facts:
        values = {meaning(label): value for label, value in facts}
        return [(label, values.get(meaning(label), f"{value[::2]}{place}")) for label, value in self._facts]

    def _pick(self, choices: dict[bool, list[str]]) -> str:
        return self._chance.choice(choices[self._is_japanese])

    def _maybe(self, html: str, share: float = 0.3) -> str:
        return html if self._chance.random() < share else ""

    def alone(self) -> tuple[str, str, Facts]:
        chance, name, layout = self._chance, self._name, self._layout
        if chance.random() < 0.12:
            form = chance.choice(["{}：{}", "{}: {}", "【{}】{}", "{}\t{}", "{}　{}"])
            lines = [name, *[""] * chance.randint(0, 1), *(form.format(*fact) for fact in self._facts)]
            return "\n".join(lines), chance.choice([name, name, ""]), self._facts
        title, keyword, facts = self._pick(_TITLES).format(name=name), chance.choice([name] * 5 + [""]), self._facts
        if chance.random() < 0.2:
            keyword, facts = chance.choice(_BYSTANDERS[self._is_japanese])[0], []
            title = self._pick(_BESIDE).format(name=name, other=keyword)
        head = chance.choice(["<title>{0}</title>", "<h1>{1}</h1>", "<h2>{1}</h2>", "<title>{0}</title><h1>{1}</h1>"])
        opening = title.partition(" |")[0]
        heading = opening if name in opening and (not facts or chance.random() < 0.3) else name
        prose, other = f"<p>{self._pick(_PROSE)}</p>", escape(self._other_names[0])
        html = head.format(escape(title), escape(heading)) + self._maybe(prose)
        html += self._maybe(f"<h3>{self._pick(_SECTIONS)}</h3>") + _set(self._facts, layout) + self._maybe(prose)
        html += self._maybe(f"<h2>{self._pick(_ASIDES)}</h2><h3>{other}</h3>{_set(self._other_facts[0], layout)}", 0.2)
        if keyword and title.startswith(name) and (" | " in title or " - " in title):  # a publisher's page
            html += f"<footer>{_set(self._other_facts[1], self._lines)}{self._maybe(f'<p>© {other}', 0.6)}</footer>"
        return html, keyword, facts

    def in_passing(self) -> tuple[str, str, Facts]:
        other = escape(self._other_names[0])
        mention = f"<p>{self._pick(_IN_PASSING).format(escape(self._name))}</p>"
        parts = [f"<h2>{other}</h2>", _set(self._other_facts[0], self._layout)]
        parts.insert(self._chance.randint(0, 2), mention)
        return self._maybe(f"<title>{other}</title>") + "".join(parts), self._name, []

    def _entries(self) -> list[tuple[str, Facts]]:
        entries = [(self._name, self._facts), *zip(self._other_names, self._other_facts, strict=True)]
        entries = entries[: self._chance.randint(2, 4)]
        self._chance.shuffle(entries)
        return entries

    def listing(self) -> tuple[str, str, Facts]:
        entry, layout = self._chance.choice(_ENTRIES), self._layout
        facts = [] if self._chance.random() < 0.1 and "{body}" in entry else self._facts
        html = self._maybe("<title>一覧</title><h1>一覧</h1>" if self._is_japanese else "<h1>Our picks</h1>", 0.5)
        prose = f"<p>{self._pick(_PROSE)}</p>"
        for number, (name, own) in enumerate(self._entries(), 1):
            body, lines = _set(own, layout), _set(own, self._lines)
            body = prose if name == self._name and not facts else body
            html += entry.format(name=escape(name), number=number, prose=self._maybe(prose), body=body, lines=lines)
        return html, self._name, facts

    def table(self) -> tuple[str, str, Facts]:
        corner = self._chance.choice(["名称", "店名", "商品名", "名前"] if self._is_japanese else ["Name", "Model"])
        labels = [corner, *(label for label, _ in self._facts)]
        rows = [labels] + [
            [name, *(value for _, value in (facts * len(labels))[: len(self._facts)])]
            for name, facts in self._entries()
        ]
        facts, header = [(corner, self._name), *self._facts], self._chance.choice(["th", "th", "td"])
        if self._chance.random() < 0.35:
            rows, facts = [list(column) for column in zip(["", *labels[1:]], *rows[1:], strict=True)], self._facts
        cells = (
            "".join(f"<{'td' if number else header}>{_html(cell)}" for cell in row) for number, row in enumerate(rows)
        )
        return f"<table><tr>{'<tr>'.join(cells)}</table>", self._name, facts


def _set(facts: Facts, layout: tuple[str, str, str]) -> str:
    whole, pair, joint = layout
    return whole.format(joint.join(pair.format(_html(label), _html(value)) for label, value in facts))


def _html(text: str) -> str:
    return escape(text).replace("\n", "<br>")
