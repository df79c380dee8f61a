"""One reading of a folder, ZIP or WARC that many seeds share, so that each need read only the pages that name it."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import and_, or_

from saguru.extractors.names import Name, bare
from saguru.pipelines.items import Reading, Seed
from saguru.pipelines.mergers import Merger
from saguru.pipelines.records import Record
from saguru.pipelines.sites import site_of

# These find nothing on a page that does not name the keyword.
NAMING_EXTRACTORS = frozenset({"attributes", "reputation", "identity"})
# What a page may leave out of a name, or spell in other letters.
_OPTIONAL = re.compile(r"^the | and ")
_READING_STARTS = frozenset("(《[【")


class Survey(Merger):
    """Takes each page's wording. Sets of pages are bit masks of their numbers."""

    def __init__(self) -> None:
        super().__init__()
        self.urls: list[str] = []
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE texts (number INTEGER PRIMARY KEY, text BLOB)")
        self._by_site: defaultdict[str, list[int]] = defaultdict(list)
        self._by_letter: defaultdict[str, int] = defaultdict(int)
        self._by_equivalent: dict[str, int] = {}

    def is_new(self, reading: Reading) -> bool:
        return True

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
        for number in self._with_letters_of(seed.keyword):
            text = self._db.execute("SELECT text FROM texts WHERE number = ?", (number,)).fetchone()[0].decode()
            if name.found_in(text) or (len(words) > 1 and all(word.found_in(text) for word in words)):
                numbers.add(number)
        return [self.urls[number] for number in sorted(numbers)]

    def _with_letters_of(self, keyword: str) -> Iterator[int]:
        name = bare(keyword)
        # A name with a reading is also found by either half alone.
        letters = filter(str.isalnum, _OPTIONAL.sub("", name) if _READING_STARTS.isdisjoint(name) else "")
        pages = reduce(and_, map(self._with_letter, letters), (1 << len(self.urls)) - 1)
        return (bit.start() for bit in re.finditer("1", f"{pages:b}"[::-1]))

    def _with_letter(self, letter: str) -> int:
        """In any of its spellings, such as 髙 for 高."""
        if letter not in self._by_equivalent:
            alphabet = list(self._by_letter)
            alike = (alphabet[line] for line in Name(letter).lines_in("\n".join(alphabet)))
            self._by_equivalent[letter] = reduce(or_, map(self._by_letter.__getitem__, alike), 0)
        return self._by_equivalent[letter]
