"""The store's formats. Each step brings a store from the format before it to its own."""

import json
import sqlite3
from collections.abc import Iterator
from functools import partial
from typing import Any

from saguru.pipelines.blocks import BLOCK_RECORDS, Blocks, scope_of

APPLICATION_ID = int.from_bytes(b"SAGU", "big")  # marks a SQLite file as a store

_FORMAT_1 = """
CREATE TABLE seen (key TEXT PRIMARY KEY, id TEXT NOT NULL, fields TEXT NOT NULL, used REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE spool (job TEXT NOT NULL, key TEXT NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (key, job));
CREATE INDEX spool_by_job ON spool (job);
CREATE TABLE finished (job TEXT NOT NULL, seed_id TEXT NOT NULL, used REAL NOT NULL, PRIMARY KEY (job, seed_id));
CREATE TABLE words (hypernym TEXT PRIMARY KEY, words TEXT NOT NULL, used REAL NOT NULL);
CREATE TABLE pages (url TEXT PRIMARY KEY, headers BLOB NOT NULL, body BLOB NOT NULL, used REAL NOT NULL);
CREATE TABLE checkpoints (name TEXT PRIMARY KEY, state BLOB NOT NULL, used REAL NOT NULL);
CREATE TABLE indexed (id INTEGER PRIMARY KEY, collection TEXT NOT NULL, url TEXT NOT NULL, stamp TEXT NOT NULL,
                      published_at TEXT NOT NULL, format TEXT NOT NULL, UNIQUE (collection, url));
CREATE VIRTUAL TABLE indexed_text USING fts5(title, body);
"""
_FORMAT_2 = """
CREATE TABLE shown (job TEXT NOT NULL, seed_id TEXT NOT NULL, key TEXT NOT NULL, record TEXT NOT NULL,
                    used REAL NOT NULL, PRIMARY KEY (job, seed_id, key));
"""
# Keys and ids are their digests' bytes. ``retires`` is the key that publishing a record takes out of ``seen``.
_FORMAT_3 = """
ALTER TABLE seen RENAME TO old_seen;
ALTER TABLE spool RENAME TO old_spool;
ALTER TABLE shown RENAME TO old_shown;
CREATE TABLE blocks (id INTEGER PRIMARY KEY AUTOINCREMENT, records BLOB NOT NULL);
CREATE TABLE scopes (id INTEGER PRIMARY KEY, job TEXT NOT NULL, seed_id TEXT NOT NULL, UNIQUE (job, seed_id));
CREATE TABLE seen (key BLOB PRIMARY KEY, id BLOB NOT NULL, block INTEGER NOT NULL, place INTEGER NOT NULL,
                   used REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE spool (key BLOB NOT NULL, scope INTEGER NOT NULL, id BLOB NOT NULL, retires BLOB, block INTEGER NOT NULL,
                    place INTEGER NOT NULL, PRIMARY KEY (key, scope)) WITHOUT ROWID;
CREATE TABLE shown (scope INTEGER NOT NULL, key BLOB NOT NULL, block INTEGER NOT NULL, place INTEGER NOT NULL,
                    used REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
"""
_RETIRED_KEY = """CASE json_extract(record, '$.change')
                  WHEN 'gone' THEN key WHEN 'changed' THEN json_extract(record, '$.previous.key') END"""


def _run(script: str, db: sqlite3.Connection) -> None:
    for statement in script.split(";"):  # executescript would commit.
        db.execute(statement)


def _move_records_into_blocks(db: sqlite3.Connection) -> None:
    _run(_FORMAT_3, db)
    digest = bytes.fromhex
    # In the order of their text, records that are alike share a block.
    for key, id_, used, *place in _in_blocks(db, "SELECT fields, key, id, used FROM old_seen ORDER BY fields"):
        db.execute("INSERT INTO seen VALUES (?, ?, ?, ?, ?)", (digest(key), digest(id_), *place, used))
    spooled = f"SELECT record, job, key, id, {_RETIRED_KEY} FROM old_spool ORDER BY rowid"
    for job, key, id_, retired, *place in _in_blocks(db, spooled):
        row = (digest(key), scope_of(db, job), digest(id_), retired and digest(retired), *place)
        db.execute("INSERT INTO spool VALUES (?, ?, ?, ?, ?, ?)", row)
    shown = "SELECT record, job, seed_id, key, used FROM old_shown ORDER BY rowid"
    for job, seed_id, key, used, *place in _in_blocks(db, shown):
        db.execute("INSERT INTO shown VALUES (?, ?, ?, ?, ?)", (scope_of(db, job, seed_id), digest(key), *place, used))
    _run("DROP TABLE old_seen; DROP TABLE old_spool; DROP TABLE old_shown", db)


def _in_blocks(db: sqlite3.Connection, query: str) -> Iterator[tuple[Any, ...]]:
    """Writes the query's first column to blocks, and gives its other columns with each record's place."""
    blocks, cursor = Blocks(db), db.execute(query)
    while rows := cursor.fetchmany(BLOCK_RECORDS):
        places = blocks.write([json.loads(row[0]) for row in rows])
        yield from ((*row[1:], *place) for row, place in zip(rows, places, strict=True))


MIGRATIONS = (partial(_run, _FORMAT_1), partial(_run, _FORMAT_2), _move_records_into_blocks)
