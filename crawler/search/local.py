"""An embedded full-text index of a folder, a WARC or earlier crawls. It never touches the network.

Japanese is indexed as overlapping pairs of characters rather than as MeCab tokens: a name is cut
differently alone than in a sentence, so a phrase of tokens can miss the very page that it names.
"""

import asyncio
import json
import logging
import re
from collections.abc import Iterable

from scrapy.crawler import Crawler

from saguru.crawler.search.backend import Results, SearchBackend
from saguru.crawler.search.query import Query
from saguru.crawler.sources.collections import Collection, EarlierCrawls, LeftOut, Unavailable, open_collection, path_of
from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.names import bare
from saguru.extractors.text import fold
from saguru.pipelines.closing import check_open
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.store import Store

logger = logging.getLogger(__name__)

PAGE_SIZE = 50
TITLE_WEIGHT = 10
_UNSPACED = "ぁ-ゖァ-ヺー々〆㐀-鿿豈-﫿"
_BETWEEN_UNSPACED = re.compile(f"(?<=[{_UNSPACED}])[ ・]+(?=[{_UNSPACED}])")
_RUNS = re.compile(f"([{_UNSPACED}]+)|[^\\W_{_UNSPACED}]+")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


class Local(SearchBackend):
    delay = 0.0
    max_pages = 200
    collection: Collection

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        store = crawler.get_extension(Store)
        if path := self.setting("SAGURU_LOCAL_PATH"):
            try:
                self.collection = open_collection(
                    path_of(path), getattr(crawler.spider, "is_own_feed", lambda _: False)
                )
            except Unavailable as error:
                raise CannotRun(f"SAGURU_LOCAL_PATH: {error}") from None
        elif store:
            self.collection = EarlierCrawls(store)
        else:
            raise CannotRun("search=local needs SAGURU_LOCAL_PATH (a folder or WARC), or an earlier SAGURU_STORE.")
        self._store = store or Store(None)
        self._indexed = False
        self._query = Query()

    def render(self, query: Query) -> list[str]:
        """The text only names the query in records; the index is asked from the query itself."""
        self._query = query
        return self.syntax.render(query)[:1]

    async def search(self, text: str, *, language: str, page: int) -> Results:
        if not self._indexed:
            await self._update_index()
        query = self._query
        if not (expression := _expression(query)):
            return Results([])
        rows = self._store.db.execute(
            "SELECT url, published_at, format FROM indexed_text JOIN indexed ON id = indexed_text.rowid"
            f" WHERE indexed_text MATCH ? AND collection = ? ORDER BY bm25(indexed_text, {TITLE_WEIGHT}, 1), url"
            " LIMIT ? OFFSET ?",
            (expression, self.collection.name, PAGE_SIZE, (page - 1) * PAGE_SIZE),
        ).fetchall()
        kinds = {"PDF" if suffix == "pdf" else "workbook" for suffix in query.file_types}
        wanted = [url for url, at, kind in rows if query.admits(at) and (not kinds or kind in kinds)]
        return Results(wanted, more=len(rows) == PAGE_SIZE)

    async def _update_index(self) -> None:
        """With a store, only new and changed documents are read again."""
        name = self.collection.name
        rows = self._store.db.execute("SELECT url, stamp FROM indexed WHERE collection = ?", (name,))
        known = dict(rows.fetchall())
        for url, stamp in self.collection.stamps():
            if known.pop(url, None) != stamp:
                self._index(url, stamp)
                await asyncio.sleep(0)
                check_open(self.crawler)
        with self._store.transaction():
            for url in known:
                self._forget(url)
        self._indexed = True

    def _index(self, url: str, stamp: str) -> None:
        title, body, published_at, kind = "", "", url, ""
        try:
            fetched = self.collection.get(url)
            document = Document(fetched.body, url, fetched.encoding)
            kind = document.format
            if kind == "text":
                title, body = document.title, document.text
                published_at = (url.startswith("file:") and document.canonical_url) or url
            elif kind == "PDF":
                from saguru.extractors.pdf.markup import searchable_text as pdf_text

                body = pdf_text(fetched.body)
            elif kind == "workbook":
                from saguru.extractors.tables import searchable_text

                body = searchable_text(document)
        except LeftOut:
            pass
        except (Unavailable, Refused) as error:
            if not isinstance(self.collection, EarlierCrawls):  # Those were reported when they were crawled.
                Ledger.of(self.crawler).note_unread(None, str(error))
                stamp = "unread"  # so that the next run tries it again
            logger.warning("Not indexed: %s: %s", url, error)
        with self._store.transaction() as db:
            self._forget(url)
            entry = (self.collection.name, url, stamp, published_at, kind)
            row = db.execute("INSERT INTO indexed VALUES (NULL, ?, ?, ?, ?, ?)", entry).lastrowid
            texts = (row, " ".join(_tokens(title)), " ".join(_tokens(body)))
            db.execute("INSERT INTO indexed_text (rowid, title, body) VALUES (?, ?, ?)", texts)

    def _forget(self, url: str) -> None:
        delete = "DELETE FROM indexed WHERE collection = ? AND url = ? RETURNING id"
        for row in self._store.db.execute(delete, (self.collection.name, url)).fetchall():
            self._store.db.execute("DELETE FROM indexed_text WHERE rowid = ?", row)


def _tokens(text: str) -> list[str]:
    """Words, and for unspaced script each character with the one after it: 東京都 is 東京 京都 都."""
    tokens: list[str] = []
    for run in _RUNS.finditer(_BETWEEN_UNSPACED.sub("", fold(text)).translate(_TO_KATAKANA)):
        unspaced = run[1]
        tokens += [unspaced[start : start + 2] for start in range(len(unspaced))] if unspaced else [run[0]]
    return tokens


def _phrase(text: str) -> str:
    """Tokens hold only letters and digits, so nothing in a text can become FTS5 syntax."""
    tokens = _tokens(text)
    # In a page, the text's last character is paired with whatever follows it.
    open_ended = bool(tokens) and bool(re.fullmatch(f"[{_UNSPACED}]", tokens[-1]))
    if open_ended and len(tokens) > 1 and len(tokens[-2]) == 2 and tokens[-2][1] == tokens[-1]:
        return json.dumps(" ".join(tokens[:-1]), ensure_ascii=False)
    return json.dumps(" ".join(tokens), ensure_ascii=False) + "*" * open_ended if tokens else ""


def _phrases(texts: Iterable[str]) -> list[str]:
    return list(filter(None, map(_phrase, texts)))


def _expression(query: Query) -> str:
    parts = _phrases([*map(bare, query.phrases), *query.all_of])
    parts += [f"title: {title}" for title in _phrases([query.in_title])]
    if parts and (alternatives := _phrases(query.any_of)):
        parts.append(f"({' OR '.join(alternatives)})")
    return " AND ".join(parts)
