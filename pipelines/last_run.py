"""What each seed's pages showed when a job last read them, to tell which records were edited or have gone."""

import sqlite3
import time
from collections.abc import Iterator
from typing import NamedTuple

from saguru.pipelines.accounts import Account
from saguru.pipelines.blocks import Blocks, scope_of
from saguru.pipelines.records import Record


class Differences(NamedTuple):
    edited: dict[str, Record]  # the old record, by the key that it has now
    gone: list[Record]


class LastRun:
    """Kept by job, since other arguments give other records from the same pages."""

    def __init__(self, db: sqlite3.Connection, job: str) -> None:
        self._db = db
        self._blocks = Blocks(db)
        self._job = job
        self._started = time.time()

    def compare(self, account: Account, records: list[Record], is_last: bool) -> Differences:
        """Takes each of a seed's batches. Only after the last can a record be missed."""
        scope = scope_of(self._db, self._job, account.seed.id)
        from_pages = [record for record in records if "url" in record]
        new = list(self._new_to_their_pages(scope, from_pages)) if account.merger.follows_edits else []
        placed = zip(from_pages, self._blocks.write(from_pages), strict=True)
        rows = ((scope, bytes.fromhex(record["key"]), *place, self._started) for record, place in placed)
        self._db.executemany("REPLACE INTO shown VALUES (?, ?, ?, ?, ?)", rows)
        if not is_last:
            return Differences({}, [])
        query = "SELECT block, place FROM shown WHERE scope = ? AND used != ? ORDER BY block, place"
        earlier = (self._blocks.read(*place) for place in self._db.execute(query, (scope, self._started)))
        missing = [record for record in earlier if account.has_read(record["url"])]
        query = "DELETE FROM shown WHERE scope = ? AND key = ?"
        self._db.executemany(query, ((scope, bytes.fromhex(record["key"])) for record in missing))
        return Differences(*account.merger.account_for(missing, new))

    def _new_to_their_pages(self, scope: int, records: list[Record]) -> Iterator[Record]:
        """Each with ``moved``, which says that another page showed it."""
        query = "SELECT block, place FROM shown WHERE scope = ? AND key = ?"
        for record in records:
            place = self._db.execute(query, (scope, bytes.fromhex(record["key"]))).fetchone()
            if not place or self._blocks.read(*place)["url"] != record["url"]:
                yield record | {"moved": bool(place)}
