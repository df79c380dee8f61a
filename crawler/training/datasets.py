"""Read the labelled pages that ``datasets/`` lists, from clones of the repositories that hold them.

Labels are positions in a page's letters and digits. Those are counted here, apart from the page model and the
extractors' own text handling, so that no change to either can move a label.
"""

import gzip
import json
import subprocess
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any

from turbohtml import TokenType, tokenize
from turbohtml.detect import detect

# Elements whose content is code or unparsed markup.
UNCOUNTED = frozenset({"script", "style", "noscript", "iframe", "noembed", "noframes"})


@dataclass(frozen=True)
class Case:
    """Every labelled fact that a page states about a keyword. A negative has no pairs."""

    id: str
    site: str
    split: str
    lang: str
    keyword: str
    hypernym: str
    traits: tuple[str, ...]
    page: bytes
    pairs: tuple[tuple[str, str], ...]  # label and value, as letters and digits


@dataclass(frozen=True)
class Dataset:
    cases: list[Case]
    problems: list[str]  # a line for each repository or page whose cases were left out


class _Unavailable(Exception):
    """A page cannot be had as it was labelled."""


def letters(text: str) -> str:
    """
    >>> letters("ＴＥＬ：03-1234")
    'tel031234'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def page_letters(page: bytes) -> str:
    """The letters and digits of a page's text, in the order of its source.

    >>> page_letters(b"<p id=a>R&amp;D<!-- x --><script>y</script> 2")
    'rd2'
    """
    runs, counted = [], True
    for token in tokenize(page.decode(detect(page).codec or "utf-8", "replace")):
        if token.type is not TokenType.TEXT:
            counted = not (token.type is TokenType.START_TAG and token.tag in UNCOUNTED)
        elif counted:
            runs.append(letters(token.data or ""))
    return "".join(runs)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def read_dataset(files: Iterable[Path], clones: Path) -> Dataset:
    """The cases of these JSON Lines files, with each page taken from the clone at ``clones/owner/name``.

    Raises ValueError with the place of a line that is not a case.
    """
    cases, problems = [], []
    for (repo, commit, path), rows in groupby(_rows(files), lambda row: (row["repo"], row["commit"], row["path"])):
        try:
            page = _page(clones, repo, commit, path)
            text = page_letters(page)
            cases += [_case(row, page, text) for row in rows]
        except _Unavailable as problem:
            problems.append(str(problem))
    return Dataset(cases, list(dict.fromkeys(problems)))


_KEYS = {"id", "repo", "commit", "path", "site", "split", "lang", "keyword", "hypernym", "traits", "digest", "pairs"}


def _rows(files: Iterable[Path]) -> Iterator[dict[str, Any]]:
    for file in files:
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            if not line.strip():
                continue
            try:
                row = dict(json.loads(line))
            except (ValueError, TypeError) as error:
                raise ValueError(f"{file}, line {number}: not a JSON object") from error
            if missing := _KEYS - row.keys():
                raise ValueError(f"{file}, line {number}: no {', '.join(sorted(missing))}")
            yield row


def _page(clones: Path, repo: str, commit: str, path: str) -> bytes:
    clone = clones / repo
    if not clone.is_dir():
        raise _Unavailable(f"{repo}: no clone at {clone}")
    git_dir = clone / ".git" if (clone / ".git").exists() else clone
    command = ["git", f"--git-dir={git_dir}", "cat-file", "blob", "--end-of-options", f"{commit}:{path}"]
    shown = subprocess.run(command, capture_output=True, check=False)
    if shown.returncode:
        raise _Unavailable(f"{repo}: no {path} at commit {commit}")
    return gzip.decompress(shown.stdout) if path.endswith(".gz") else shown.stdout


def _case(row: dict[str, Any], page: bytes, text: str) -> Case:
    if row["digest"] != digest(text):
        raise _Unavailable(f"{row['repo']}: the text of {row['path']} differs from what was labelled")
    pairs = []
    for positions in row["pairs"]:
        label, *pieces = (text[start:end] for start, end in zip(positions[::2], positions[1::2], strict=True))
        pairs.append((label, "".join(pieces)))
    return Case(
        id=row["id"],
        site=row["site"],
        split=row["split"],
        lang=row["lang"],
        keyword=row["keyword"],
        hypernym=row["hypernym"],
        traits=tuple(row["traits"]),
        page=page,
        pairs=tuple(pairs),
    )
