"""A JSON Schema for each kind of record, generated from its finding's type."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from saguru.extractors.base import Finding
from saguru.pipelines.records import Identity, Source
from saguru.pipelines.registry import KINDS, finding_class

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def schema(kind: str | type[Finding]) -> dict[str, Any]:
    """Takes a kind's name, or a finding class of your own. Further properties are the user's own columns."""
    if isinstance(kind, str) and kind not in KINDS:
        raise ValueError(f"unknown kind {kind!r}; there are {', '.join(KINDS)}")
    finding = finding_class(kind) if isinstance(kind, str) else kind
    definitions: dict[str, Any] = {}
    own = _object(finding, definitions)
    envelope = {
        name: _of(hint, definitions) for part in (Identity, Source) for name, hint in get_type_hints(part).items()
    }
    change = {"change": {"enum": ["new", "changed", "gone"]}, "previous": {}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": finding.kind,
        "type": "object",
        "properties": envelope | own["properties"] | change | {"kind": {"const": finding.kind}},
        "required": [*own["required"], *get_type_hints(Identity)],
        "$defs": definitions,
    }


def _object(kind: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(kind)
    properties = {field.name: _of(hints[field.name], definitions) for field in fields(kind)}
    return {"type": "object", "properties": properties, "required": list(properties)}


def _of(hint: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _SCALARS:
        return {"type": _SCALARS[hint]}
    if origin in (Union, UnionType):
        return {"anyOf": [_of(argument, definitions) for argument in arguments]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple and ... not in arguments:
        return {"type": "array", "prefixItems": [_of(argument, definitions) for argument in arguments]}
    if origin in (tuple, list):
        return {"type": "array", "items": _of(arguments[0], definitions)}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": _of(arguments[1], definitions)}
    if isinstance(hint, type) and is_dataclass(hint):
        if hint.__name__ not in definitions:
            definitions[hint.__name__] = {}  # A tree's node refers to itself.
            definitions[hint.__name__] = _object(hint, definitions)
        return {"$ref": f"#/$defs/{hint.__name__}"}
    return {}
