"""A query, apart from any engine's syntax."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from saguru.extractors.base import Subject
from saguru.extractors.text import fold, has_japanese
from saguru.pipelines.seed import Seed

# No engine has a way to escape these, and all ignore punctuation when they match.
_OPERATORS = re.compile(r'["“”„‟＂«»!\\*?~<>|:^()\x00-\x1f]')
_JAPANESE_PHONE = re.compile(r"\+81.*|0\d{1,4}[-(]\d{1,4}[-)]\d{4}")
_JAPANESE_SITE = re.compile(r"https?://[^/]*\.jp(?:[/:]|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    phrases: tuple[str, ...] = ()  # each of these, word for word
    all_of: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()  # best first: an engine's length limit cuts from the end
    in_title: str = ""
    file_types: tuple[str, ...] = ()  # any of these
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()
    language: str = ""  # "ja" or "en"; the spider fills in the seed's

    def relaxations(self) -> Iterator["Query"]:
        """This query, then ever looser ones: without ``any_of``, without ``all_of``, and with phrases split."""
        steps = [self, replace(self, any_of=())] if self.phrases or self.all_of or self.in_title else [self]
        if self.phrases:
            steps.append(replace(self, any_of=(), all_of=()))
        if len(words := " ".join(self.phrases).split()) > len(self.phrases):
            steps.append(replace(self, any_of=(), all_of=tuple(words), phrases=()))
        return iter(dict.fromkeys(steps))

    def admits(self, url: str) -> bool:
        """Engines treat ``site:`` as a hint, so results are checked too."""
        if any(_is_on(url, site) for site in self.exclude_sites):
            return False
        return not self.sites or any(_is_on(url, site) for site in self.sites)


def _is_on(url: str, site: str) -> bool:
    parts = urlsplit(url)
    host, _, path = site.partition("/")
    host, found = _ascii(host), _ascii(parts.netloc if ":" in host else parts.hostname or "")
    is_under = unquote(f"{parts.path}/").startswith(unquote(f"/{path}/") if path else "/")
    return (found == host or found.endswith(f".{host}")) and is_under


def _ascii(host: str) -> str:
    """The spelling that DNS knows: 日本語.jp is xn--wgv71a119e.jp."""
    name, colon, port = host.lower().partition(":")
    with suppress(UnicodeError):
        name = unquote(name).encode("idna").decode()
    return name.rstrip(".") + colon + port


def site_name(typed: str) -> str:
    """``https://www.Example.com/`` as ``example.com``."""
    host, slash, path = typed.strip().rpartition("://")[2].partition("/")
    return (_ascii(host).removeprefix("www.") + slash + path).rstrip("/")


def present(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, texts))


def language_of(seed: Seed | Subject) -> str:
    """By its script, or by hints that place it in Japan, where many shops have names in Latin letters.

    >>> [language_of(Seed(keyword="Cafe Zoe", phone=phone)) for phone in ("03-5550-0100", "(702) 555-0172")]
    ['ja', 'en']
    """
    texts = present(seed.keyword, seed.hypernym, seed.address, *seed.attributes[:1])
    # Other countries' numbers start with 0 too, so an address has the last word.
    has_phone = not seed.address and _JAPANESE_PHONE.fullmatch(fold(seed.phone))
    in_japan = seed.corporate_number or has_phone or _JAPANESE_SITE.match(seed.url)
    return "ja" if in_japan or not texts or any(map(has_japanese, texts)) else "en"


def phrase(text: str) -> str:
    """Quoted, with nothing left in it that an engine could take for an operator."""
    words = _OPERATORS.sub(" ", text).split()
    return f'"{" ".join(words)}"' if words else ""


def term(text: str) -> str:
    """A plain word stays unquoted, which lets the engine match its other forms."""
    return text if text.isalnum() and text.upper() not in ("AND", "OR", "NOT") else phrase(text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Syntax:
    """What an engine's query language has. ``render`` gives several texts where it lacks a way to say "or"."""

    max_characters: int
    max_words: int = 1000
    has_or: bool = True
    has_sites: bool = True
    has_exclusions: bool = True  # of sites, where it has those
    has_file_types: bool = True
    has_titles: bool = True  # Without intitle:, the title's words may be anywhere.
    # Without OR, this many of the alternatives are sent apart.
    alternatives_apart: int = 1

    def render(self, query: Query) -> list[str]:
        required = [*map(phrase, query.phrases), *map(term, query.all_of)]
        if query.in_title:
            required.insert(0, "intitle:" * self.has_titles + term(query.in_title))
        sites = [f"site:{site}" for site in query.sites] if self.has_sites else []
        file_types = [f"filetype:{kind}" for kind in query.file_types] if self.has_file_types else []
        alternatives = list(filter(None, map(term, query.any_of)))
        groups = [alternatives] if self.has_or else [[word] for word in alternatives[: self.alternatives_apart]]
        excluded = [f"-site:{site}" for site in query.exclude_sites] if self.has_sites and self.has_exclusions else []
        return [
            self._fit([site, file_type, *required], group, excluded)
            for group in groups or [[]]
            for file_type in file_types or [""]
            for site in sites or [""]
        ]

    def _fit(self, required: list[str], alternatives: list[str], excluded: list[str]) -> str:
        """Exclusions go first, as results are checked for them anyway; then the last alternatives, then the rest."""
        required, alternatives, excluded = [part for part in required if part], [*alternatives], [*excluded]
        while True:
            text = " ".join([*required, *([" OR ".join(alternatives)] if alternatives else []), *excluded])
            if len(text) <= self.max_characters and len(text.split()) <= self.max_words:
                return text
            if excluded or alternatives:
                (excluded or alternatives).pop()
            elif len(required) > 1 and not required[-2].startswith(("site:", "filetype:")):
                required.pop()
            else:
                required[-1] = phrase(required[-1][:-2]) if len(required[-1]) > 3 else ""
                required = [part for part in required if part]
