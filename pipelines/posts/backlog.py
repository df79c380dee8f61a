"""Posts in any order → posts in order of time, in fixed memory."""

import sqlite3
from collections.abc import Iterable, Iterator

from saguru.extractors.keygraph.stream import Timed

BATCH_POSTS = 2000


class Backlog:
    """A temporary SQLite file, whose sorter spills to disk. Texts break ties, so the order of arrival never shows."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE posts (time REAL, text TEXT, zone INTEGER)")
        self.posts = 0

    def add(self, posts: Iterable[Timed]) -> None:
        self.posts += self._db.executemany("INSERT INTO posts VALUES (?, ?, ?)", posts).rowcount

    def times(self) -> Iterator[float]:
        for (time,) in self._db.execute("SELECT time FROM posts ORDER BY time"):
            yield time

    def in_order(self) -> Iterator[list[Timed]]:
        """Can be read once."""
        try:
            rows = self._db.execute("SELECT * FROM posts ORDER BY time, text")
            while batch := rows.fetchmany(BATCH_POSTS):
                yield batch
        finally:
            self.close()

    def close(self) -> None:
        self._db.close()
