"""A summary as GraphML: its keywords, foundation words and roofs, and all its edges."""

from collections.abc import Mapping
from typing import Any

from saguru.extractors.keygraph.picture import escaped

_NODE_KEYS = {
    **dict.fromkeys(("label", "start", "end"), "string"),
    **dict.fromkeys(("score", "burst", "roof"), "double"),
    **dict.fromkeys(("posts", "topic", "cluster"), "int"),
    "new": "boolean",
}
_EDGE_KEYS = {"weight": "double", "kind": "string"}

OPENING = "\n".join(
    [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
            for owner, keys in (("node", _NODE_KEYS), ("edge", _EDGE_KEYS))
            for name, kind in keys.items()
        ),
        '<graph edgedefault="undirected">\n',
    ]
)
CLOSING = "</graph>\n</graphml>\n"


def elements(summary: Mapping[str, Any], number: int) -> str:
    """``number`` keeps the ids apart from those of a file's other summaries."""
    nodes: dict[str, dict[str, Any]] = {keyword["word"]: dict(keyword) for keyword in summary["keywords"]}
    for roof in summary["roofs"]:
        nodes.setdefault(roof["word"], {})["roof"] = roof["score"]
    for place, cluster in enumerate(summary["clusters"], 1):
        for word in cluster:
            nodes.setdefault(word, {})["cluster"] = place
    ids = {word: f"s{number}n{place}" for place, word in enumerate(nodes)}
    when = {"start": summary["start"], "end": summary["end"]}
    lines = [
        f'<node id="{ids[word]}">{_data({"label": word} | when | facts, _NODE_KEYS)}</node>\n'
        for word, facts in nodes.items()
    ]
    edges = {frozenset((edge["source"], edge["target"])): edge for edge in reversed(summary["edges"])}
    lines += [
        f'<edge source="{ids[edge["source"]]}" target="{ids[edge["target"]]}">{_data(edge, _EDGE_KEYS)}</edge>\n'
        for edge in edges.values()
    ]
    return "".join(lines)


def _data(facts: Mapping[str, Any], keys: Mapping[str, str]) -> str:
    texts = {name: str(facts[name]) for name in keys if facts.get(name) is not None}
    return "".join(
        f'<data key="{name}">{text.lower() if keys[name] == "boolean" else escaped(text)}</data>'
        for name, text in texts.items()
    )
