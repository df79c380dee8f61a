"""One reading of a folder, ZIP or WARC that many seeds share, so that none of them need read it all."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import reduce
from operator import and_, or_
from typing import Any, ClassVar

from saguru.extractors.names import Name, bare
from saguru.pipelines.accounts import Merger
from saguru.pipelines.items import Reading
from saguru.pipelines.records import Record, Source, make_records
from saguru.pipelines.seed import Seed
from saguru.pipelines.sites import site_of

# These find nothing on a page that does not name the keyword.
NAMING_EXTRACTORS = frozenset({"attributes", "reputation", "products", "identity"})
# What a page may leave out of a name, or spell in other letters.
_OPTIONAL = re.compile(r"^the | and ")
_READING_STARTS = frozenset("(《[【")


class Survey(Merger):
    """Takes what its ``extractor`` finds in each document."""

    extractor: ClassVar[str]
    nothing: ClassVar[str]  # why a seed gets no document

    def __init__(self) -> None:
        super().__init__()
        self.urls: list[str] = []

    def is_new(self, reading: Reading) -> bool:
        return True

    def pages_for(self, seed: Seed) -> list[str]:
        """Those that the seed has to read for itself."""
        return []

    def readings_for(self, seed: Seed, options: Mapping[str, str]) -> Iterator[Reading]:
        """Those that it need not."""
        yield from ()


def survey_for(seed: Seed, extract: Sequence[str]) -> type[Survey] | None:
    if tuple(extract) == ("recipes",):
        return RecipeSurvey
    if not (seed.keyword and extract):
        return None
    return NameSurvey if NAMING_EXTRACTORS.issuperset(extract) else TableSurvey if set(extract) == {"tables"} else None


class NameSurvey(Survey):
    """Sets of pages are bit masks of their numbers."""

    extractor = "wording"
    nothing = "no page mentions the keyword"

    def __init__(self) -> None:
        super().__init__()
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE texts (number INTEGER PRIMARY KEY, text BLOB)")
        self._by_site: defaultdict[str, list[int]] = defaultdict(list)
        self._by_letter: defaultdict[str, int] = defaultdict(int)
        self._by_equivalent: dict[str, int] = {}

    def add(self, records: list[Record]) -> list[Record]:
        for record in records:
            number = len(self.urls)
            self.urls.append(record["url"])
            self._db.execute("INSERT INTO texts VALUES (?, ?)", (number, record["text"].encode(errors="replace")))
            self._by_site[record["site"]].append(number)
            for letter in set(record["text"]) - {"\n"}:
                self._by_letter[letter] |= 1 << number
        return []

    def pages_for(self, seed: Seed) -> list[str]:
        """Those that name the keyword, if only with its words apart, and those of the seed's own site."""
        name, words = Name(seed.keyword), [Name(word) for word in seed.keyword.split()]
        numbers = set(self._by_site.get(site_of(seed.url), ()))
        for number, text in self._with_letters(_letters_of(seed.keyword)):
            if name.found_in(text) or (len(words) > 1 and all(word.found_in(text) for word in words)):
                numbers.add(number)
        return [self.urls[number] for number in sorted(numbers)]

    def _with_letters(self, letters: Iterable[str]) -> Iterator[tuple[int, str]]:
        pages = reduce(and_, map(self._with_letter, filter(str.isalnum, letters)), (1 << len(self.urls)) - 1)
        for number in (bit.start() for bit in re.finditer("1", f"{pages:b}"[::-1])):
            yield number, self._db.execute("SELECT text FROM texts WHERE number = ?", (number,)).fetchone()[0].decode()

    def _with_letter(self, letter: str) -> int:
        """In any of its spellings, such as 髙 for 高."""
        if letter not in self._by_equivalent:
            alphabet = list(self._by_letter)
            alike = (alphabet[line] for line in Name(letter).lines_in("\n".join(alphabet)))
            self._by_equivalent[letter] = reduce(or_, map(self._by_letter.__getitem__, alike), 0)
        return self._by_equivalent[letter]


def _letters_of(keyword: str) -> str:
    name = bare(keyword)
    # A name with a reading is also found by either half alone.
    return _OPTIONAL.sub("", name) if _READING_STARTS.isdisjoint(name) else ""


class TableSurvey(NameSurvey):
    extractor = "table_wording"
    nothing = "no table concerns the keyword"

    def pages_for(self, seed: Seed) -> list[str]:
        from saguru.extractors.tables.topic import KeywordFilter

        words = KeywordFilter(seed.keyword).required
        candidates = self._with_letters("".join(words))
        return [self.urls[number] for number, text in candidates if all(word in text for word in words)]


class RecipeSurvey(Survey):
    """A keyword only ranks a page's recipes, so every seed gets some of each page's. They are extracted once."""

    extractor = "every_recipe"
    nothing = "no page has a recipe"

    def __init__(self) -> None:
        super().__init__()
        self._readings: list[Reading] = []

    def is_new(self, reading: Reading) -> bool:
        if reading.records:
            self.urls.append(reading.url)
            self._readings.append(reading)
        return True

    def add(self, records: list[Record]) -> list[Record]:
        return []

    def readings_for(self, seed: Seed, options: Mapping[str, str]) -> Iterator[Reading]:
        from saguru.extractors.recipes import Ingredient, Recipe, choose

        def recipe_of(record: Record) -> Recipe:
            values: Any = {field.name: record[field.name] for field in fields(Recipe)}
            return Recipe(**values | {"ingredients": tuple(Ingredient(**one) for one in record["ingredients"])})

        for reading in self._readings:
            recipes, _, reason = choose(list(map(recipe_of, reading.records)), seed.subject(options))
            source: Any = {name: reading.records[0][name] for name in Source.__annotations__}
            reasons = [reason] if reason and not recipes else []
            yield replace(reading, records=make_records(recipes, seed, source), reasons=reasons)
