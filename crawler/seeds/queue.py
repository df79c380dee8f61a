"""A run's seeds, checked once and kept on disk, so that their number costs no memory."""

import json
import logging
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from saguru.crawler.seeds.files import SeedRow, read_seed_rows
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import split_list
from saguru.pipelines.seed import Seed, digest

logger = logging.getLogger(__name__)

TEXT_FIELDS = ("keyword", "hypernym", "source", "phone", "address", "corporate_number", "url")
MAX_KEYWORD_CHARACTERS = 200
_LOGIN = re.compile(r"https?://[^/?#]*@", re.IGNORECASE)


class SeedQueue:
    """``lack`` says what a seed is missing for this spider, if anything."""

    def __init__(self, arguments: Mapping[str, str], lack: Callable[[Seed], str | None]) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE seeds (seed TEXT)")
        self._db.execute("CREATE TABLE copies (id TEXT PRIMARY KEY, count INTEGER)")
        self._db.execute("CREATE TABLE sources (source TEXT PRIMARY KEY, seeds INTEGER)")
        self._lack = lack
        self.count = 0
        self.bad_rows = 0
        self.path = Path(arguments["seeds"]).expanduser() if "seeds" in arguments else None
        if self.path is None:
            seed = _seed_of(arguments, {})
            if missing := lack(seed):
                raise CannotRun(f"Missing argument: {missing}. Or give -a seeds=FILE.")
            if problem := self._add(seed):
                raise CannotRun(f"Bad seed: {problem}.")
            return
        if "keyword" in arguments:
            raise CannotRun("Give either keyword or seeds, not both.")
        self._add_file(self.path, arguments)

    def _add_file(self, path: Path, defaults: Mapping[str, str]) -> None:
        for entry in read_seed_rows(path):
            if problem := entry.problem or self._add(_file_seed(entry, defaults, path.parent)):
                self.bad_rows += 1
                logger.warning("%s, line %d is skipped: %s", entry.part or path, entry.line, problem)
        if not self.count:
            raise CannotRun(f"The seed file {path} holds no usable seed.")

    def _add(self, seed: Seed) -> str | None:
        if len(seed.keyword) > MAX_KEYWORD_CHARACTERS:
            return f"the keyword is over {MAX_KEYWORD_CHARACTERS} characters long"
        if any(_LOGIN.match(url) for url in (seed.source, seed.url)):
            return "a URL holds a user name, which would end up in the feed; save the page and give the file"
        if problem := self._lack(seed):
            return problem
        self.count += 1
        count_copy = "INSERT INTO copies VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
        (copy,) = self._db.execute(count_copy, (seed.id,)).fetchone()
        seed = replace(seed, number=seed.number or self.count, id=seed.id if copy == 1 else digest(seed.id, str(copy)))
        self._db.execute("INSERT INTO seeds VALUES (?)", (json.dumps(asdict(seed)),))
        if seed.source and not is_url(seed.source):
            count_seed = "INSERT INTO sources VALUES (?, 1) ON CONFLICT DO UPDATE SET seeds = seeds + 1"
            self._db.execute(count_seed, (json.dumps(seed.source),))
        return None

    def local_sources(self) -> list[str]:
        return [json.loads(source) for (source,) in self._db.execute("SELECT source FROM sources")]

    def sharing(self, source: str) -> int:
        """How many seeds have a file or folder as their source."""
        row = self._db.execute("SELECT seeds FROM sources WHERE source = ?", (json.dumps(source),)).fetchone()
        return int(row[0]) if row else 0

    def __iter__(self) -> Iterator[Seed]:
        for (text,) in self._db.execute("SELECT seed FROM seeds ORDER BY rowid"):
            values = json.loads(text)
            yield Seed(**values | {"attributes": tuple(values["attributes"])})


def as_row(seed: Seed) -> dict[str, Any]:
    """A seed as a JSON Lines seed file has it, with the id and number that it had in this run."""
    fields = {name: value for name in (*TEXT_FIELDS, "attributes") if (value := getattr(seed, name))}
    if seed.source and not is_url(seed.source):
        fields["source"] = str(Path(seed.source).expanduser().absolute())
    return {"keyword": seed.keyword, **fields, **seed.columns, "seed_id": seed.id, "seed_number": seed.number}


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _file_seed(entry: SeedRow, defaults: Mapping[str, str], folder: Path) -> Seed:
    fields = {**defaults, **{name: value for name, value in entry.fields.items() if value not in ("", None, [])}}
    seed = _seed_of(fields, entry.columns)
    if entry.fields.get("source") and not is_url(seed.source) and _exists(folder / seed.source):
        return replace(seed, source=str(folder / seed.source))  # A relative path starts at the seed file.
    return seed


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _seed_of(fields: Mapping[str, Any], columns: Mapping[str, Any]) -> Seed:
    texts = {name: str(fields.get(name, "")).strip() for name in TEXT_FIELDS}
    if texts["url"] and "://" not in texts["url"]:
        texts["url"] = f"https://{texts['url']}" if "." in texts["url"] else ""  # "なし" and "-" mean none.
    if not texts["keyword"] and not texts["source"]:  # A list of URLs alone is a list of pages to read.
        texts["source"], texts["url"] = texts["url"], ""
    number = str(fields.get("number", ""))
    return Seed(
        **texts,
        attributes=split_list(fields.get("attributes")),
        columns=columns,
        number=int(number) if number.isdecimal() else 0,
        id=str(fields.get("id", "")),
    )
