"""RSS and Atom: a feed's entries as posts, and which of them are news since the last poll."""

import html
import io
import re
import time
from collections.abc import Iterable
from typing import Any

import feedparser

from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Timed
from saguru.extractors.keygraph.times import read_time, zone_named
from saguru.pipelines.items import Posts
from saguru.pipelines.posts.fields import NoPosts
from saguru.pipelines.records import digest

Entry = tuple[str, Timed]  # with its id

REMEMBERED_ENTRIES = 20_000
_TAG = re.compile(r"<[^<>]*>")


def entries(text: str, name: str, options: Options) -> list[Entry]:
    # Given a string, feedparser would fetch or open it.
    feed = feedparser.parse(io.BytesIO(text.encode()), response_headers={"content-type": "text/xml; charset=utf-8"})
    if not feed.get("version"):
        raise NoPosts(f"{name} is not an RSS or Atom feed.")
    return [_entry(entry, options) for entry in feed.entries]


def _entry(entry: Any, options: Options) -> Entry:
    title, summary = (html.unescape(_TAG.sub(" ", entry.get(name, ""))).strip() for name in ("title", "summary"))
    text = summary if summary.startswith(title) else f"{title}\n{summary}".strip()
    try:  # feedparser's own reading drops the zone, and makes a wrong date of a spelling that it does not know.
        seconds, offset = read_time(entry.get("published") or entry.get("updated"), zone_named(options.timezone))
    except ValueError:
        seconds, offset = time.time(), None
    return digest(entry.get("id") or entry.get("link") or text), (seconds, text, offset)


class Polls:
    """An entry that shows up after its interval was summed up counts as of the poll before, when it was not there."""

    def __init__(self, position: Any) -> None:
        self._seen = dict.fromkeys(position["seen"] if position else ())
        self._last: float = position["time"] if position else float("-inf")

    def news(self, found: Iterable[Entry], now: float) -> Posts:
        fresh = []
        for key, (seconds, text, offset) in found:
            if key not in self._seen and text:
                fresh.append((min(max(seconds, self._last), now), text, offset))
            self._seen.pop(key, None)
            self._seen[key] = None
        self._seen = dict.fromkeys(list(self._seen)[-REMEMBERED_ENTRIES:])
        self._last = now
        fresh.sort(key=lambda post: post[:2])
        return Posts(timed=fresh, until=now, position={"seen": list(self._seen), "time": now})
