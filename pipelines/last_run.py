"""What each seed's pages showed when a job last read them, to tell which records were edited or have gone."""

import json
import sqlite3
import time
from collections.abc import Iterator
from typing import NamedTuple

from saguru.pipelines.ledger import Account
from saguru.pipelines.records import Record


class Differences(NamedTuple):
    edited: dict[str, Record]  # the old record, by the key that it has now
    gone: list[Record]


class LastRun:
    """Kept by job, since other arguments give other records from the same pages."""

    def __init__(self, db: sqlite3.Connection, job: str) -> None:
        self._db = db
        self._job = job
        self._started = time.time()

    def compare(self, account: Account, records: list[Record], is_last: bool) -> Differences:
        """Takes each of a seed's batches. Only after the last can a record be missed."""
        seed = (self._job, account.seed.id)
        from_pages = [record for record in records if "url" in record]
        new = list(self._new_to_their_pages(seed, from_pages))
        rows = ((*seed, r["key"], json.dumps(r, ensure_ascii=False, default=str), self._started) for r in from_pages)
        self._db.executemany("REPLACE INTO shown VALUES (?, ?, ?, ?, ?)", rows)
        if not is_last:
            return Differences({}, [])
        query = "SELECT record FROM shown WHERE job = ? AND seed_id = ? AND used != ?"
        earlier = (json.loads(text) for (text,) in self._db.execute(query, (*seed, self._started)))
        missing = [record for record in earlier if record["url"] in account.known_pages]
        query = "DELETE FROM shown WHERE job = ? AND seed_id = ? AND key = ?"
        self._db.executemany(query, ((*seed, record["key"]) for record in missing))
        return Differences(*account.merger.account_for(missing, new))

    def _new_to_their_pages(self, seed: tuple[str, str], records: list[Record]) -> Iterator[Record]:
        """Each with ``moved``, which says that another page showed it."""
        query = "SELECT json_extract(record, '$.url') FROM shown WHERE job = ? AND seed_id = ? AND key = ?"
        for record in records:
            page = self._db.execute(query, (*seed, record["key"])).fetchone()
            if page != (record["url"],):
                yield record | {"moved": bool(page)}
