"""What both pages share: one file that holds all it needs, under a policy that lets it load nothing."""

import json
import os
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import IO

from saguru.pipelines.errors import CannotRun

_POLICY = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"


def asset(*names: str) -> str:
    return "\n".join((files("saguru.report") / "assets" / name).read_text(encoding="utf-8") for name in names)


def catalogue() -> dict[str, str]:
    """The Japanese for each English text."""
    lines = (line for line in asset("ja.txt").splitlines() if line and not line.startswith("# "))
    return dict(line.split("\t") for line in lines)


def script_of(*names: str) -> str:
    japanese = json.dumps(list(catalogue().items()), ensure_ascii=False).replace("<", "\\u003c")
    return f"const JAPANESE = new Map({japanese});\n" + asset(*(f"{name}.js" for name in ("language", *names)))


def ours(label: str) -> str:
    """Markup for words of our own, which the page's script translates. A document's words must never get it."""
    return f'<span class="ours">{escape(label)}</span>'


def opening(title: str, styles: Sequence[str], scripts: Sequence[str]) -> str:
    """A page up to its body. Only these styles and this script may run, as the policy names them by their hashes."""
    style, script = asset(*styles), script_of(*scripts)
    policy = f"{_POLICY}; style-src {_hash(style)}; script-src {_hash(script)}"
    return Template(asset("opening.html")).substitute(policy=policy, title=escape(title), style=style, script=script)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of ``path`` only once it is whole."""
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise CannotRun(f"{path} is the input, and would be overwritten. Name another file with -o.")
        if path.exists() and not path.is_file():  # a device or a pipe
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}") from None
