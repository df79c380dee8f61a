"""A summary as an SVG picture: a card for each topic with its words' graph, and the lone keywords below.

Nothing is left to chance or to a physics simulation: a topic's words stand on a ring that grows until no two touch.
"""

import html
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from saguru.extractors.keygraph.times import NO_DATE
from saguru.extractors.text import display_width

Record = Mapping[str, Any]

WIDTH = 960
MARGIN, GAP = 20, 14
NARROWEST_CARD = 218
POST_SIZE, POST_LINES = 12, 3
HUB_FROM = 5  # words: the first then stands in the middle
COLOURS = ("#1f6fb2", "#2a8560", "#8a56b8", "#a8690f", "#137f8c", "#5661c9", "#6b7a1e", "#9c4f7c")
INK, FAINT, NEW = "#1d2733", "#5f6b78", "#d6331f"
FONTS = "'Hiragino Sans','Yu Gothic UI',Meiryo,'Noto Sans CJK JP','Noto Sans JP',sans-serif"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class _Node:
    word: str
    size: float = 13
    new: bool = False
    is_foundation: bool = False
    is_roof: bool = False
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        return _ems(self.word) * self.size + 20

    @property
    def height(self) -> float:
        return self.size + 13


@dataclass(slots=True)
class _Card:
    topic: Record
    nodes: list[_Node]  # around (0, 0)
    width: float
    graph_height: float


def as_svg(summary: Record) -> str:
    """A whole picture from a summary's record. It has no script, style sheet or id, so a page can embed many."""
    drawing, height = draw(summary)
    return f"{opening(height)}{drawing}</svg>\n"


def opening(height: int) -> str:
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{FONTS}" role="img">\n'


def draw(summary: Record) -> tuple[str, int]:
    """The picture's elements, and its height."""
    base = {word for cluster in summary["clusters"] for word in cluster}
    roofs = {roof["word"] for roof in summary["roofs"]}
    nodes = {
        k["word"]: _Node(k["word"], 13 + round(8 * k["score"]), k["new"], k["word"] in base, k["word"] in roofs)
        for k in summary["keywords"]
    }
    groups = [topic for topic in summary["topics"] if len(topic["words"]) > 1]
    cards = [_card(topic, [nodes[word] for word in _walk(topic["words"], summary["edges"])]) for topic in groups]
    parts = [_text(MARGIN, 34, _title(summary), 17, INK, 'font-weight="bold"'), *_legend()]
    top = 54.0
    for row in _rows(cards, [card.width for card in cards]):
        spare = (WIDTH - 2 * MARGIN + GAP - sum(card.width + GAP for card in row)) / len(row)
        graph_height = max(card.graph_height for card in row)
        posts = [_wrapped(card.topic["post"] or "", (card.width + spare - 24) / POST_SIZE) for card in row]
        left, height = float(MARGIN), graph_height + 54 + 17 * max(map(len, posts))
        for card, post in zip(row, posts, strict=True):
            parts += _draw_card(card, post, summary["edges"], (left, top, card.width + spare, height), graph_height)
            left += card.width + spare + GAP
        top += height + GAP
    lone = [nodes[topic["words"][0]] for topic in summary["topics"] if len(topic["words"]) == 1]
    for line in _rows(lone, [node.width for node in lone]):
        left = MARGIN
        for node in line:
            node.x, node.y = left + node.width / 2, top + 22
            parts += _draw_node(node, FAINT)
            left += node.width + GAP
        top += 46
    height = round(top + MARGIN)
    return "".join([f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>', *parts]), height


def _title(summary: Record) -> str:
    posts = f"{summary['posts']:,} post{'s' * (summary['posts'] != 1)}"
    if not (start := summary["start"]):
        return posts
    end = summary["end"]
    until = 16 if start[17:19] == end[17:19] == "00" else 19
    if start.startswith(NO_DATE):
        return f"{start[11:until]} – {end[11:until]} · {posts}"
    span = f"{start[:until]} – {end[11 * (start[:10] == end[:10]) : until]}".replace("T00:00", "").replace("T", " ")
    return f"{span} ({start[19:]}) · {posts}"


def _legend() -> Iterator[str]:
    right = float(WIDTH - MARGIN)
    for node in (_Node("new", 11, new=True), _Node("roof", 11, is_roof=True), _Node("foundation", 11, False, True)):
        node.x, node.y = right - node.width / 2, 28
        yield from _draw_node(node, FAINT)
        right -= node.width + 12


def _walk(words: Sequence[str], edges: Sequence[Record]) -> list[str]:
    """Depth first from the most joined word, so that joined words are neighbours on the ring."""
    pairs = {frozenset((edge["source"], edge["target"])) for edge in edges if edge["kind"] == "topic"}
    order: list[str] = []
    waiting = [*reversed(words), max(words, key=lambda word: sum(word in pair for pair in pairs))]
    while waiting:
        if (word := waiting.pop()) not in order:
            order.append(word)
            waiting += [other for other in reversed(words) if frozenset((word, other)) in pairs]
    return order


def _card(topic: Record, nodes: list[_Node]) -> _Card:
    ring = nodes[1:] if len(nodes) >= HUB_FROM else nodes
    widest = (WIDTH - 2 * MARGIN - 2 * GAP - max(node.width for node in nodes)) / 2
    radius = 24.0
    while True:
        for place, node in enumerate(ring):
            angle = 2 * math.pi * place / len(ring) + (0.3 if len(ring) > 3 else 0)
            node.x, node.y = min(1.7 * radius, widest) * math.sin(angle), -radius * math.cos(angle)
        if radius > WIDTH or not any(_touch(a, b) for a, b in combinations(nodes, 2)):
            break
        radius += 4
    left, right = min(n.x - n.width / 2 for n in nodes), max(n.x + n.width / 2 for n in nodes)
    top, bottom = min(n.y - n.height / 2 for n in nodes), max(n.y + n.height / 2 for n in nodes)
    for node in nodes:
        node.x, node.y = node.x - (left + right) / 2, node.y - (top + bottom) / 2
    return _Card(topic, nodes, max(right - left + 2 * GAP, NARROWEST_CARD), bottom - top)


def _touch(a: _Node, b: _Node) -> bool:
    return abs(a.x - b.x) < (a.width + b.width) / 2 + 18 and abs(a.y - b.y) < (a.height + b.height) / 2 + 16


def _rows(things: Sequence[Any], widths: Sequence[float]) -> list[list[Any]]:
    """Each goes into the first row that has room."""
    rows: list[list[Any]] = []
    free: list[float] = []
    for thing, width in zip(things, widths, strict=True):
        place = next((place for place, room in enumerate(free) if width <= room), len(rows))
        if place == len(rows):
            rows.append([])
            free.append(WIDTH - 2 * MARGIN)
        rows[place].append(thing)
        free[place] -= width + GAP
    return rows


def _draw_card(
    card: _Card, post: list[str], edges: Sequence[Record], box: tuple[float, float, float, float], graph_height: float
) -> Iterator[str]:
    left, top, width, height = box
    colour = COLOURS[card.topic["id"] % len(COLOURS)]
    yield _box(left, top, width, height, f'rx="10" fill="{colour}" fill-opacity=".07"')
    yield _text(left + 12, top + 20, f"Topic {card.topic['id']}", 12, colour, 'font-weight="bold"')
    placed = {node.word: node for node in card.nodes}
    for node in card.nodes:
        node.x, node.y = node.x + left + width / 2, node.y + top + 34 + graph_height / 2
    for edge in edges:
        if (a := placed.get(edge["source"])) and (b := placed.get(edge["target"])):
            stroke = f'stroke="{colour}" stroke-opacity=".5" stroke-width="{1 + math.log10(1 + edge["weight"]):.1f}"'
            yield f'<path d="M{a.x:.0f} {a.y:.0f}L{b.x:.0f} {b.y:.0f}" {stroke}/>'
    for node in card.nodes:
        yield from _draw_node(node, colour)
    for number, line in enumerate(post):
        yield _text(left + 12, top + graph_height + 58 + 17 * number, line, POST_SIZE, FAINT)


def _draw_node(node: _Node, colour: str) -> Iterator[str]:
    left, top = node.x - node.width / 2, node.y - node.height / 2
    if node.is_roof:
        yield _box(left - 3, top - 3, node.width + 6, node.height + 6, f'rx="11" fill="#fff" stroke="{colour}"')
    fill, ink = (colour, "#fff") if node.is_foundation else ("#fff", INK)
    yield _box(left, top, node.width, node.height, f'rx="8" fill="{fill}" stroke="{colour}"')
    yield _text(node.x, node.y + 0.36 * node.size, node.word, node.size, ink, 'text-anchor="middle"')
    if node.new:
        yield f'<circle cx="{left + node.width - 1:.0f}" cy="{top + 1:.0f}" r="6" fill="{NEW}" stroke="#fff"/>'


def _box(left: float, top: float, width: float, height: float, more: str) -> str:
    return f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}" {more}/>'


def _text(x: float, y: float, text: str, size: float, colour: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size:g}" fill="{colour}" {more}>{escaped(text)}</text>\n'


def escaped(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("", text), quote=False)


def _ems(text: str) -> float:
    """A wide character is one em and an emoji a little more; Latin letters are 0.6, and capitals 0.75."""
    return 0.4 * display_width(text) + sum(0.45 if c > "\uffff" else 0.35 if c.isupper() else 0.2 for c in text)


def _wrapped(text: str, ems: float) -> list[str]:
    lines = [""]
    for piece in re.findall(r"[!-~]{1,20} ?|.[、。]?", text):
        if _ems(lines[-1] + piece) > ems:
            if len(lines) == POST_LINES:
                return [*lines[:-1], f"{lines[-1][:-1]}…"]
            lines.append("")
        lines[-1] += piece
    return lines
