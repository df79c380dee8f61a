"""A user's schema as fields to look for, whether it is a dataclass, a Pydantic model or a JSON Schema."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

MAX_DEPTH = 5  # of objects within objects; a schema may refer to itself
MAX_LABEL = 30  # A longer description explains a field, and is no label that a page would use.
_JSON_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool}
_JSON_FORMATS = {"date": date, "date-time": datetime}
# What programmers put around a field's name. No unit is among them, as none is converted.
_AFFIXES = re.compile(r"^(?:is|has|num|n) | (?:year|date|amount|value|text|list)$", re.IGNORECASE)
_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


class Wanted(NamedTuple):
    name: str
    labels: tuple[str, ...]  # that a page may give it under, best first
    type: Any  # a class, a Literal, a Shape, or a list of one of those


@dataclasses.dataclass(frozen=True)
class Shape:
    """An object: its fields, and how it is made from their values."""

    fields: tuple[Wanted, ...]
    build: Callable[[dict[str, Any]], Any]

    def leaves(self) -> Iterator[Wanted]:
        """The fields that one entity's facts fill, those of the objects within it included."""
        for field in self.fields:
            if isinstance(field.type, Shape):
                yield from field.type.leaves()
            elif not listed_shape(field.type):
                yield field


def listed_shape(kind: Any) -> Shape | None:
    return kind[0] if isinstance(kind, list) and isinstance(kind[0], Shape) else None


def read_schema(schema: Any) -> Shape | list[Shape]:
    """
    >>> [shape] = read_schema({"type": "array", "items": {"properties": {"headOffice": {"title": "本社"}}}})
    >>> shape.fields
    (Wanted(name='headOffice', labels=('本社', 'head Office'), type=<class 'str'>),)
    """
    if isinstance(schema, list) and len(schema) == 1:
        found: Any = [read_schema(schema[0])]
    else:
        is_json = isinstance(schema, Mapping) and not any(map(callable, schema.values()))
        found = _of_json(schema, schema, 0) if is_json else _of_hint(schema, 0)
    if not (shape := found if isinstance(found, Shape) else listed_shape(found)) or not shape.fields:
        raise TypeError("a schema is a dataclass, Pydantic model, JSON Schema or dict of types, or a list of one")
    return found if isinstance(found, Shape) else [shape]


def _wanted(name: str, kind: Any, *labels: Any, description: Any = None) -> Wanted:
    short = description if isinstance(description, str) and len(description) <= MAX_LABEL else None
    texts = [_WORD_BREAK.sub(" ", text).strip() for text in (*labels, name, short) if isinstance(text, str)]
    texts += [_AFFIXES.sub("", text) for text in texts]
    return Wanted(name, tuple(dict.fromkeys(filter(None, (re.sub(r"[,，、;；|\s]+", " ", t) for t in texts)))), kind)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TypeError(f"the schema is nested over {MAX_DEPTH} deep, or refers to itself")


def _of_hint(hint: Any, depth: int) -> Any:
    _check_depth(depth)
    origin, inner = get_origin(hint), [one for one in get_args(hint) if one is not NoneType]
    if origin in (Annotated, Union, UnionType, Required, NotRequired):
        return _of_hint(inner[0], depth)
    if (origin or hint) in (list, tuple, set, frozenset):
        return [_of_hint(inner[0], depth) if inner else str]
    if hasattr(hint, "model_fields"):
        fields = (
            _wanted(name, _of_hint(one.annotation, depth + 1), one.alias, one.title, description=one.description)
            for name, one in hint.model_fields.items()
        )
        return Shape(tuple(fields), lambda values: _validated(hint, values))
    if isinstance(hint, Mapping):
        return _of_hints(hint, dict, depth)
    if is_typeddict(hint):
        return _of_hints(get_type_hints(hint, include_extras=True), dict, depth)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = get_type_hints(hint, include_extras=True)
        return _of_hints({one.name: hints[one.name] for one in dataclasses.fields(hint) if one.init}, hint, depth)
    return hint


def _of_hints(hints: Mapping[str, Any], build: Callable[..., Any], depth: int) -> Shape:
    fields = (_wanted(name, _of_hint(one, depth + 1), *getattr(one, "__metadata__", ())) for name, one in hints.items())
    return Shape(tuple(fields), lambda values: build(**values))


def _validated(model: Any, values: dict[str, Any]) -> Any:
    """A field that is missing, or that the model turns down, is None, even where the model requires it."""
    with suppress(ValueError):
        return model.model_validate(values, by_name=True, by_alias=False)
    made = model.model_construct(**dict.fromkeys(values))
    for name, value in values.items():
        with suppress(ValueError, TypeError):  # A validator of the whole model may trip over another field's None.
            if value is not None:
                made = model.__pydantic_validator__.validate_assignment(made.model_copy(), name, value)
    return made


def _of_json(node: Any, root: Mapping[str, Any], depth: int) -> Any:
    _check_depth(depth)
    if not isinstance(node, Mapping):
        return str
    if "$ref" in node:
        return _of_json(_resolved(node["$ref"], root), root, depth + 1)
    if options := [one for key in ("anyOf", "oneOf", "allOf") for one in node.get(key, ()) if one != {"type": "null"}]:
        return _of_json(options[0], root, depth)
    if "enum" in node:
        return Literal[tuple(node["enum"])]
    if "properties" in node:
        fields = (
            _wanted(name, _of_json(one, root, depth + 1), about.get("title"), description=about.get("description"))
            for name, one in node["properties"].items()
            for about in [one if isinstance(one, Mapping) else {}]
        )
        return Shape(tuple(fields), dict)
    names = [node["type"]] if isinstance(node.get("type"), str) else node.get("type", ())
    if "array" in names:
        return [_of_json(node.get("items"), root, depth)]
    return _JSON_FORMATS.get(node.get("format", "")) or next(filter(None, map(_JSON_TYPES.get, names)), str)


def _resolved(reference: str, root: Any) -> Any:
    first, *steps = reference.split("/")
    with suppress(KeyError, TypeError):
        for step in steps:
            root = root[step]
        if first == "#":
            return root
    raise TypeError(f"the schema has no {reference}; only references within it are followed")
