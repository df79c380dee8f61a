"""The store's records, compressed in blocks: neighbours repeat each other's titles, notes and URLs.

The tables ``spool``, ``seen`` and ``shown`` hold only a record's key and its place in a block.
"""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from functools import lru_cache

from saguru.pipelines.records import Record

BLOCK_RECORDS = 256
CACHED_BLOCKS = 16
_USES = " UNION ALL ".join(f"SELECT block, place FROM {table}" for table in ("spool", "seen", "shown"))
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode

Place = tuple[int, int]  # a block, and a line of it


class Blocks:
    """Write a block in the transaction that writes the rows that use it, or another run may sweep it away."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._lines = lru_cache(CACHED_BLOCKS)(self._unpacked)

    def write(self, records: Sequence[Record]) -> list[Place]:
        places: list[Place] = []
        for start in range(0, len(records), BLOCK_RECORDS):
            lines = [_as_json(record) for record in records[start : start + BLOCK_RECORDS]]
            data = zlib.compress("\n".join(lines).encode("utf-8", "surrogatepass"))
            block = self._db.execute("INSERT INTO blocks VALUES (NULL, ?)", (data,)).lastrowid or 0
            places += [(block, place) for place in range(len(lines))]
        return places

    def read(self, block: int, place: int) -> Record:
        record: Record = json.loads(self._lines(block)[place])
        return record

    def _unpacked(self, block: int) -> list[bytes]:
        (data,) = self._db.execute("SELECT records FROM blocks WHERE id = ?", (block,)).fetchone()
        return zlib.decompress(data).split(b"\n")

    def sweep(self) -> None:
        """Delete the blocks that no row uses."""
        self._db.execute(f"DELETE FROM blocks WHERE id NOT IN (SELECT block FROM ({_USES}))")

    def compact(self) -> None:
        """Also blank the unused records of the other blocks."""
        self.sweep()
        for block, places in self._db.execute(f"SELECT block, json_group_array(place) FROM ({_USES}) GROUP BY block"):
            used, lines = set(json.loads(places)), self._unpacked(block)
            kept = [line if place in used else b"" for place, line in enumerate(lines)]
            if kept != lines:
                self._db.execute("UPDATE blocks SET records = ? WHERE id = ?", (zlib.compress(b"\n".join(kept)), block))


def scope_of(db: sqlite3.Connection, job: str, seed_id: str = "") -> int:
    """A short number for a job, or for one of its seeds, since every row of ``spool`` and ``shown`` names one."""
    known = db.execute("SELECT id FROM scopes WHERE job = ? AND seed_id = ?", (job, seed_id)).fetchone()
    return int(
        known[0] if known else db.execute("INSERT INTO scopes VALUES (NULL, ?, ?)", (job, seed_id)).lastrowid or 0
    )
