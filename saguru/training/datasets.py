"""Read the labelled pages that ``datasets/`` lists, from clones of the repositories that hold them.

Labels are positions in a page's letters and digits. Those are counted here, apart from the page model and the
extractors' own text handling, so that no change to either can move a label.
"""

import gzip
import json
import subprocess
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, TypeVar

from turbohtml import TokenType, tokenize
from turbohtml.detect import detect

from saguru.training.markdown import rendered

# Elements whose content is code or unparsed markup.
UNCOUNTED = frozenset({"script", "style", "noscript", "iframe", "noembed", "noframes"})
T = TypeVar("T")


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
class Site:
    """An organisation's own pages, and the facts of a company sheet that they state."""

    id: str
    site: str
    split: str
    keyword: str
    hypernym: str
    pages: tuple[bytes, ...]  # the start page is first
    facts: dict[str, tuple[str, ...]]  # each right answer, as letters and digits


@dataclass(frozen=True)
class Product:
    """A product's page, and what its visible text states about that product."""

    id: str
    site: str
    split: str
    lang: str
    traits: tuple[str, ...]
    page: bytes
    amount: Decimal | None  # what a buyer pays now
    currency: str | None
    tax_included: bool | None
    facts: dict[str, tuple[str, ...]]  # each right answer, as letters and digits
    spans: dict[str, tuple[tuple[int, int], ...]]  # where each stands in the page's letters and digits


@dataclass(frozen=True)
class ListCase:
    """The name of each entry of a page's main list. A negative has none."""

    id: str
    site: str
    split: str
    hypernym: str
    traits: tuple[str, ...]
    page: bytes
    names: tuple[str, ...]  # as letters and digits


@dataclass(frozen=True)
class OpinionPage:
    """The passages in which a page gives an opinion of a keyword. A negative has none."""

    site: str
    split: str
    keyword: str
    traits: tuple[str, ...]
    page: bytes
    passages: tuple[str, ...]  # as letters and digits


@dataclass(frozen=True)
class RecipeCase:
    """A page's recipes. Each has a ``title``, ``groups``, ``ingredients`` and ``steps``, as positions."""

    id: str
    site: str
    split: str
    lang: str
    traits: tuple[str, ...]
    page: bytes
    text: str  # the page's letters and digits
    recipes: list[dict[str, Any]]

    def at(self, positions: list[int] | None) -> str:
        return _at(self.text, positions or ())


@dataclass(frozen=True)
class Dataset(Generic[T]):
    cases: list[T]
    problems: list[str]  # a line for each repository or page whose cases were left out


class _Unavailable(LookupError):
    """A page cannot be had as it was labelled."""


def letters(text: str) -> str:
    """
    >>> letters("ＴＥＬ：03-1234")
    'tel031234'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=1)  # The cases of a page are neighbours.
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


def read_dataset(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[Case]:
    """The cases of these JSON Lines files, with each page taken from the clone at ``clones/owner/name``.

    A case with a ``corpus`` field names a file in that folder instead. This and the other readers raise ValueError
    with the place of a line that is not a case.
    """

    def case(row: _Row) -> Case:
        page, text = _page(clones, corpus, row)
        pairs = tuple((_at(text, positions[:2]), _at(text, positions[2:])) for positions in row["pairs"])
        return _filled(Case, row, page=page, pairs=pairs)

    return _read(files, _PAGE_KEYS | {"keyword", "hypernym", "pairs"}, case)


def read_sites(files: Iterable[Path], clones: Path) -> Dataset[Site]:
    """A site that lacks any of its pages is left out."""

    def site(row: _Row) -> Site:
        pages, texts = zip(*(_page(clones, None, row | page) for page in row["pages"]), strict=True)
        facts = {name: tuple(_at(texts[n], span) for n, *span in answers) for name, answers in row["facts"].items()}
        return _filled(Site, row, pages=pages, facts=facts)

    return _read(files, _KEYS | {"keyword", "hypernym", "pages", "facts"}, site)


def read_products(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[Product]:
    def product(row: _Row) -> Product:
        page, text = _page(clones, corpus, row)
        spans = {fact: tuple(map(tuple, answers)) for fact, answers in row["facts"].items()}
        facts = {fact: tuple(_at(text, span) for span in answers) for fact, answers in spans.items()}
        amount = None if row["amount"] is None else Decimal(row["amount"])
        return _filled(Product, row, page=page, amount=amount, facts=facts, spans=spans)

    return _read(files, _PAGE_KEYS | {"amount", "currency", "tax_included", "facts"}, product)


def read_lists(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[ListCase]:
    def case(row: _Row) -> ListCase:
        page, text = _page(clones, corpus, row)
        return _filled(ListCase, row, page=page, names=tuple(_at(text, span) for span in row["names"]))

    return _read(files, _PAGE_KEYS | {"hypernym", "names"}, case)


def read_opinion_pages(files: Iterable[Path], clones: Path) -> Dataset[OpinionPage]:
    def case(row: _Row) -> OpinionPage:
        page, text = _page(clones, None, row)
        return _filled(OpinionPage, row, page=page, passages=tuple(_at(text, span) for span in row["passages"]))

    return _read(files, _PAGE_KEYS | {"keyword", "passages"}, case)


def read_recipes(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[RecipeCase]:
    def case(row: _Row) -> RecipeCase:
        page, text = _page(clones, corpus, row, is_markdown="markdown" in row["traits"])
        return _filled(RecipeCase, row, page=page, text=text)

    return _read(files, _PAGE_KEYS | {"recipes"}, case)


_Row = dict[str, Any]
_KEYS = {"id", "repo", "commit", "site", "split", "lang"}
_PAGE_KEYS = _KEYS | {"path", "traits", "digest"}


def _at(text: str, positions: Sequence[int]) -> str:
    return "".join(text[start:end] for start, end in zip(positions[::2], positions[1::2], strict=True))


def _filled(kind: type[T], row: _Row, **read: Any) -> T:
    """A case from its line, and from what was read of its page."""
    values = row | {"traits": tuple(row.get("traits", ()))} | read
    return kind(**{name: values[name] for name in kind.__annotations__})


def _read(files: Iterable[Path], keys: set[str], build: Callable[[_Row], T]) -> Dataset[T]:
    cases, problems = [], []
    for row in _rows(files, keys):
        try:
            cases.append(build(row))
        except _Unavailable as problem:
            problems.append(str(problem))
    return Dataset(cases, list(dict.fromkeys(problems)))


def _rows(files: Iterable[Path], keys: set[str]) -> Iterator[_Row]:
    for file in files:
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            if not line.strip():
                continue
            try:
                row = dict(json.loads(line))
            except (ValueError, TypeError) as error:
                raise ValueError(f"{file}, line {number}: not a JSON object") from error
            if "corpus" in row:
                row |= {"commit": None, "path": row["corpus"]}
            if missing := keys - row.keys():
                raise ValueError(f"{file}, line {number}: no {', '.join(sorted(missing))}")
            yield row


def _page(clones: Path, corpus: Path | None, row: _Row, *, is_markdown: bool = False) -> tuple[bytes, str]:
    """A page and its letters, which must have the digest that was labelled."""
    page = stored_file(clones, corpus, row["repo"], row["commit"], row["path"])
    page = rendered(page) if is_markdown else page
    text = page_letters(page)
    if digest(text) != row["digest"]:
        raise _Unavailable(f"{row['repo']}: the text of {row['path']} differs from what was labelled")
    return page, text


def stored_file(clones: Path, corpus: Path | None, repo: str, commit: str | None, path: str) -> bytes:
    """From a clone, or with no commit from the corpus. Raises LookupError, which says what is missing."""
    stored = _from_corpus(corpus, repo, path) if commit is None else _from_clone(clones, repo, commit, path)
    return gzip.decompress(stored) if path.endswith(".gz") else stored


def _from_corpus(corpus: Path | None, repo: str, path: str) -> bytes:
    if corpus is None:
        raise _Unavailable(f"{repo}: no corpus folder was given")
    if not (corpus / path).is_file():
        raise _Unavailable(f"{repo}: no {path} in {corpus}")
    return (corpus / path).read_bytes()


def _from_clone(clones: Path, repo: str, commit: str, path: str) -> bytes:
    clone = clones / repo
    if not clone.is_dir():
        raise _Unavailable(f"{repo}: no clone at {clone}")
    git_dir = clone / ".git" if (clone / ".git").exists() else clone
    command = ["git", f"--git-dir={git_dir}", "cat-file", "blob", "--end-of-options", f"{commit}:{path}"]
    shown = subprocess.run(command, capture_output=True, check=False)
    if shown.returncode:
        raise _Unavailable(f"{repo}: no {path} at commit {commit}")
    return shown.stdout
