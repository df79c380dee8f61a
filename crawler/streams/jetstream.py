"""Bluesky's Jetstream: every new post, filtered here by keyword, with neither a gap nor a repeat on reconnecting."""

import asyncio
import contextlib
import json
import logging
import re
import ssl
import time
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import certifi
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.text import fold
from saguru.models.wordlists import whole_words
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Posts
from saguru.pipelines.posts.arrivals import GRACE_SECONDS

logger = logging.getLogger(__name__)

PUBLIC_URL = "wss://jetstream.us-east.bsky.network/subscribe"
COLLECTION = "app.bsky.feed.post"
REWIND_MICROSECONDS = 5_000_000  # Each server has its own clock, so the cursor is set back a little.
LARGEST_EVENT = 2**25  # websockets hangs up at 1 MiB, and the rewind would bring the same event again for ever.
BATCH_SECONDS = 0.2
IDLE_SECONDS = 10.0  # The network has dozens of events a second. A stalled server still answers pings.
FIRST_ATTEMPTS = 3
FIRST_WAIT, LONGEST_WAIT = 0.25, 60.0


class Jetstream:
    """A post's time is the server's ``time_us``: authors can set ``createdAt`` to anything."""

    def __init__(self, url: str, keywords: Sequence[str], language: str, position: Any, notes: Counter[str]) -> None:
        self._url = urlsplit(url)
        self._wanted = re.compile(whole_words(map(fold, keywords))) if keywords else None
        self._language = language
        self._cursor: int = position["cursor"] if position else 0
        self._recent: dict[str, int] = dict(position["recent"]) if position else {}  # what a rewind would bring again
        self._notes = notes
        self._posts: list[Timed] = []
        self._heard_at = self._moved_at = time.monotonic()  # the last event, and the last that was no repeat
        self._silence = 0.0  # after the cursor, as far as the server has confirmed it
        self._rewound_to = 0

    async def batches(self, timeout: float) -> AsyncGenerator[Posts, None]:
        """For ever, and often even if there is nothing, so that the caller can stop."""
        failures, has_connected, idle = 0, False, min(timeout or IDLE_SECONDS, IDLE_SECONDS)
        tls = _trusting_context() if self._url.scheme == "wss" else None
        while True:
            cursor, opened_at = self._cursor, time.monotonic()
            try:
                async with connect(self._address(), ssl=tls, close_timeout=1, max_size=LARGEST_EVENT) as socket:
                    has_connected = True
                    while True:
                        await self._listen(socket)
                        quiet = time.monotonic() - max(self._heard_at, opened_at)
                        # Silence may be a stall. It is real once a new connection has replayed the past and no more.
                        if self._moved_at < opened_at < self._heard_at and quiet >= min(GRACE_SECONDS, idle):
                            self._silence, failures = opened_at - self._moved_at, 0
                        yield self._batch()
                        if quiet >= idle:
                            raise TimeoutError(f"{self._url.hostname} has sent nothing for {idle:g} s")
            except (OSError, WebSocketException) as error:
                failures = 1 if self._cursor > cursor else failures + 1
                if not has_connected and failures == FIRST_ATTEMPTS:
                    raise CannotRun(f"Cannot connect to Jetstream at {self._url.hostname}: {error}") from error
                if failures >= FIRST_ATTEMPTS:
                    logger.warning("Jetstream: %s. Trying again; SAGURU_JETSTREAM_URL names another server.", error)
                else:
                    logger.info("Jetstream: %s", error)
                self._notes["reconnections"] += has_connected
            again = time.monotonic() + min(FIRST_WAIT * 2 ** min(failures - 1, 10), LONGEST_WAIT)
            while time.monotonic() < again:
                yield self._batch()  # The clock stands, as the missed posts are still to come.
                await asyncio.sleep(BATCH_SECONDS)

    def _address(self) -> str:
        query = dict(parse_qsl(self._url.query)) | {"wantedCollections": COLLECTION}
        if self._cursor:
            self._rewound_to = self._cursor - REWIND_MICROSECONDS
            query["cursor"] = str(self._rewound_to)
        return self._url._replace(query=urlencode(query)).geturl()

    async def _listen(self, socket: ClientConnection) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(BATCH_SECONDS):
                while True:
                    message = await socket.recv()
                    self._heard_at = time.monotonic()
                    try:
                        self._take(json.loads(message))
                    except (ValueError, LookupError, TypeError, AttributeError):
                        self._notes["unreadable event"] += 1

    def _take(self, event: dict[str, Any]) -> None:
        moment, commit = int(event["time_us"]), event.get("commit") or {}
        if moment > self._cursor:
            self._cursor, self._moved_at, self._silence = moment, self._heard_at, 0.0
        if commit.get("operation") != "create" or commit.get("collection") != COLLECTION or moment < self._rewound_to:
            return
        text, languages = commit["record"]["text"], commit["record"].get("langs")
        if self._language and languages and not any(tag.split("-")[0] == self._language for tag in languages):
            return
        key = f"{event['did']}/{commit['rkey']}"
        if text and key not in self._recent and (not self._wanted or self._wanted.search(fold(text))):
            self._recent[key] = moment
            self._posts.append((moment / 1e6, text.encode(errors="ignore").decode(), None))

    def _batch(self) -> Posts:
        posts, self._posts = self._posts, []
        self._recent = {key: at for key, at in self._recent.items() if at >= self._cursor - REWIND_MICROSECONDS}
        until = self._cursor / 1e6 + self._silence - GRACE_SECONDS if self._cursor else None
        return Posts(timed=posts, until=until, position={"cursor": self._cursor, "recent": dict(self._recent)})


def _trusting_context() -> ssl.SSLContext:
    """With certifi's roots too, as Python on macOS comes with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
