"""JSON-LD as sites really write it: wrapped in comments, with stray commas, and in pieces that refer to each other."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

# Levels of references that are put in place: an offer's product's brand's address. It also ends circles.
MAX_REFERENCES = 4
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = r"<!--|-->|/\*.*?(?:\*/|\Z)|//(?:<!\[CDATA\[|[^\n{\[])*"
_WRAPPING = re.compile(rf"({_STRING})|<!\[CDATA\[|\]\]>|{_COMMENT}", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_BETWEEN = re.compile(r"[\s;,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False, object_hook=lambda node: node.get("@value", node))


def read_json_ld(scripts: Iterable[str]) -> list[dict[str, Any]]:
    """The top-level objects, with lists and ``@graph`` opened. Scripts that are past mending are left out.

    >>> read_json_ld(['/*<![CDATA[*/{"@type": "Review", "itemReviewed": {"@id": "#a"},};/*]]>*/',
    ...               '{"@type": "Hotel", "@id": "#a", "name": {"@value": "青葉荘"}}'])[0]["itemReviewed"]["name"]
    '青葉荘'
    """
    try:
        values = [value for script in scripts for value in _values(script)]
        nodes: dict[str, dict[str, Any]] = {}
        _index(values, nodes)
        tops = list(_top_objects(values))
        return _Resolver(nodes).resolve(tops, MAX_REFERENCES) if nodes else tops
    except RecursionError:
        return []


def _values(script: str) -> Iterator[Any]:
    try:
        yield _DECODER.decode(script)
    except (ValueError, RecursionError):
        text, place = _TRAILING_COMMA.sub(r"\1", _WRAPPING.sub(r"\1", script)), 0
        while (place := _BETWEEN.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            try:
                value, place = _DECODER.raw_decode(text, place)
            except (ValueError, RecursionError):
                return
            yield value


def _top_objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for entry in value:
            yield from _top_objects(entry)
    elif isinstance(value, dict):
        if "@type" in value:
            yield value
        yield from _top_objects(value.get("@graph"))


def _index(value: Any, nodes: dict[str, dict[str, Any]]) -> None:
    if isinstance(value, dict):
        if isinstance(name := value.get("@id"), str) and not _is_reference(value):
            node = nodes.setdefault(name, {})
            node.update({key: entry for key, entry in value.items() if key not in node})
        value = value.values()
    for entry in value:
        if isinstance(entry, dict | list):
            _index(entry, nodes)


def _is_reference(node: dict[str, Any]) -> bool:
    return isinstance(node.get("@id"), str) and node.keys() <= {"@id", "@type", "@context", "url"}


def _fragment(name: str) -> str:
    return name[max(name.find("#"), 0) :]


class _Resolver:
    """Referring objects share what they refer to, so that the result is no larger than a few copies of the page's."""

    def __init__(self, nodes: dict[str, dict[str, Any]]) -> None:
        # "#inn" and "https://a.example/#inn" are one node, unless several addresses end so.
        endings = Counter(map(_fragment, nodes))
        self._nodes = {_fragment(name): node for name, node in nodes.items() if endings[_fragment(name)] == 1} | nodes
        self._relative = {name: node for name, node in nodes.items() if name.startswith("#")}
        self._resolved: dict[tuple[int, int], Any] = {}

    def resolve(self, value: Any, levels: int, key: str = "") -> Any:
        if isinstance(value, list):
            return [self.resolve(entry, levels, key) for entry in value]
        if isinstance(value, str):
            return (key == "itemReviewed" and self._follow(value, levels)) or value
        if not isinstance(value, dict):
            return value
        referred = _is_reference(value) and self._follow(value["@id"], levels)
        return referred or {name: self.resolve(entry, levels, name) for name, entry in value.items()}

    def _follow(self, name: str, levels: int) -> Any:
        node = self._nodes.get(name) or self._relative.get(_fragment(name))
        if not (node and levels):
            return None
        if (key := (id(node), levels)) not in self._resolved:
            self._resolved[key] = self.resolve(node, levels - 1)
        return self._resolved[key]
