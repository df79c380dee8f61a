"""Read the labelled pages that ``datasets/`` lists, from clones of the repositories that hold them.

Labels are positions in a page's letters and digits. Those are counted here, apart from the page model and the
extractors' own text handling, so that no change to either can move a label.
"""

import gzip
import json
import subprocess
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial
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
        starts, ends = (positions or [])[::2], (positions or [])[1::2]
        return "".join(self.text[start:end] for start, end in zip(starts, ends, strict=True))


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

    A case with a ``corpus`` field names a file in that folder instead.
    Raises ValueError with the place of a line that is not a case.
    """
    load = lru_cache(maxsize=1)(partial(_page, clones, corpus))  # the cases of a page are neighbours
    return _read(files, _CASE_KEYS, partial(_case, load))


def read_sites(files: Iterable[Path], clones: Path) -> Dataset[Site]:
    """The sites of these JSON Lines files. A site that lacks any of its pages is left out.

    Raises ValueError with the place of a line that is not a site.
    """
    return _read(files, _SITE_KEYS, partial(_site, partial(_page, clones, None)))


def read_products(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[Product]:
    """The product pages of these JSON Lines files, found as in `read_dataset`.

    Raises ValueError with the place of a line that is not a product.
    """
    return _read(files, _PRODUCT_KEYS, partial(_product, partial(_page, clones, corpus)))


def read_lists(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[ListCase]:
    """As ``read_dataset``, for listings."""

    def case(row: _Row) -> ListCase:
        page, text = _page(clones, corpus, row["repo"], row["commit"], row["path"], row["digest"])
        names = tuple(text[start:end] for start, end in row["names"])
        return ListCase(row["id"], row["site"], row["split"], row["hypernym"], tuple(row["traits"]), page, names)

    return _read(files, _CASE_KEYS - {"keyword", "pairs"} | {"names"}, case)


def read_opinion_pages(files: Iterable[Path], clones: Path) -> Dataset[OpinionPage]:
    """As ``read_dataset``, for reputation."""
    load = lru_cache(maxsize=1)(partial(_page, clones, None))

    def case(row: _Row) -> OpinionPage:
        page, text = load(row["repo"], row["commit"], row["path"], row["digest"])
        passages = tuple(text[start:end] for start, end in row["passages"])
        return OpinionPage(row["site"], row["split"], row["keyword"], tuple(row["traits"]), page, passages)

    return _read(files, _CASE_KEYS - {"hypernym", "pairs"} | {"passages"}, case)


def read_recipes(files: Iterable[Path], clones: Path, corpus: Path | None = None) -> Dataset[RecipeCase]:
    """As ``read_dataset``, for recipes."""

    def case(row: _Row) -> RecipeCase:
        page = _page(
            clones, corpus, row["repo"], row["commit"], row["path"], row["digest"], "markdown" in row["traits"]
        )
        return RecipeCase(
            row["id"], row["site"], row["split"], row["lang"], tuple(row["traits"]), *page, row["recipes"]
        )

    return _read(files, _KEYS | {"path", "traits", "digest", "recipes"}, case)


_Row = dict[str, Any]
_Load = Callable[[str, str | None, str, str], tuple[bytes, str]]
_KEYS = {"id", "repo", "commit", "site", "split", "lang"}
_CASE_KEYS = _KEYS | {"keyword", "hypernym", "path", "traits", "digest", "pairs"}
_SITE_KEYS = _KEYS | {"keyword", "hypernym", "pages", "facts"}
_PRODUCT_KEYS = _KEYS | {"path", "traits", "digest", "amount", "currency", "tax_included", "facts"}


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


def _page(
    clones: Path,
    corpus: Path | None,
    repo: str,
    commit: str | None,
    path: str,
    labelled: str,
    is_markdown: bool = False,
) -> tuple[bytes, str]:
    """A page and its letters, which must have the digest that was labelled."""
    page = stored_file(clones, corpus, repo, commit, path)
    page = rendered(page) if is_markdown else page
    text = page_letters(page)
    if digest(text) != labelled:
        raise _Unavailable(f"{repo}: the text of {path} differs from what was labelled")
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


def _case(load: _Load, row: _Row) -> Case:
    page, text = load(row["repo"], row["commit"], row["path"], row["digest"])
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


def _site(load: _Load, row: _Row) -> Site:
    loaded = [load(row["repo"], row["commit"], page["path"], page["digest"]) for page in row["pages"]]
    texts = [text for _, text in loaded]
    return Site(
        id=row["id"],
        site=row["site"],
        split=row["split"],
        keyword=row["keyword"],
        hypernym=row["hypernym"],
        pages=tuple(page for page, _ in loaded),
        facts={
            fact: tuple(texts[index][start:end] for index, start, end in answers)
            for fact, answers in row["facts"].items()
        },
    )


def _product(load: _Load, row: _Row) -> Product:
    page, text = load(row["repo"], row["commit"], row["path"], row["digest"])
    spans = {fact: tuple((start, end) for start, end in answers) for fact, answers in row["facts"].items()}
    return Product(
        id=row["id"],
        site=row["site"],
        split=row["split"],
        lang=row["lang"],
        traits=tuple(row["traits"]),
        page=page,
        amount=None if row["amount"] is None else Decimal(row["amount"]),
        currency=row["currency"],
        tax_included=row["tax_included"],
        facts={fact: tuple(text[start:end] for start, end in answers) for fact, answers in spans.items()},
        spans=spans,
    )
