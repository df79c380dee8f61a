"""RSS and Atom: a feed's entries as posts, and which of them are news since the last poll."""

import html
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import feedparser
from lxml.html.defs import tags as html_tags

from saguru.extractors.keygraph.options import Options
from saguru.extractors.keygraph.stream import Stream, Timed
from saguru.extractors.keygraph.times import read_time, zone_named
from saguru.extractors.values.times import AmbiguousTime, order_shown
from saguru.pipelines.errors import CannotRun
from saguru.pipelines.items import Posts
from saguru.pipelines.posts.fields import BAD_TIME, NoPosts
from saguru.pipelines.seed import digest

logger = logging.getLogger(__name__)

REMEMBERED_ENTRIES = 20_000
# Only HTML's own tags: headlines also put words in angle brackets, as in <速報> and <PR>.
_MARKUP = re.compile(
    rf"<(script|style)\b[^<>]*>[^<]*|<!--[^<]*?-->|</?(?:{'|'.join(sorted(html_tags))}|\w+:[a-z]+)(?:[\s/][^<>]*)?>",
    re.IGNORECASE | re.ASCII,
)


class FeedEntry(NamedTuple):
    key: str
    text: str
    time: tuple[float, int | None] | None  # with its offset
    fault: str = ""  # why the date that it has cannot be read


def entries(text: str, name: str, options: Options) -> list[FeedEntry]:
    # Given a string, feedparser would fetch or open it. Its sanitiser drops whatever looks like a tag.
    headers = {"content-type": "text/xml; charset=utf-8"}
    feed = feedparser.parse(
        io.BytesIO(text.encode()), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not feed.get("version"):
        raise NoPosts(f"{name} is not an RSS or Atom feed.")
    dates = (date for entry in feed.entries for date in _dates(entry))
    order = options.date_order or order_shown(dates)
    try:
        found = [one for entry in feed.entries if (one := _entry(entry, options, order)).text]
    except AmbiguousTime as error:
        raise CannotRun(f"{name}: {error}.") from None
    if found and all(entry.fault for entry in found):
        raise CannotRun(f"No time in {name} can be read: {found[0].fault}.")
    return found


def posts_of(text: str, name: str, options: Options, notes: Counter[str]) -> Iterator[Timed | str]:
    """Of a saved feed. One that has no dates at all is a text without times."""
    found = entries(text, name, options)
    if not any(entry.time for entry in found):
        yield from (entry.text for entry in found)
        return
    _note_undated([entry for entry in found if not entry.time], notes)
    yield from ((entry.time[0], entry.text, entry.time[1]) for entry in found if entry.time)


def _note_undated(undated: list[FeedEntry], notes: Counter[str]) -> None:
    if undated:
        notes[BAD_TIME] += len(undated)
        why = undated[0].fault or "it has no date"
        logger.warning("The entry %r is skipped, and any others are counted: %s.", undated[0].text[:40], why)


def _dates(entry: Any) -> list[str]:
    """As written: feedparser's own reading drops the zone, and gets unfamiliar spellings wrong."""
    return [entry[name] for name in ("published", "updated", "created") if dict.get(entry, name)]


def _entry(entry: Any, options: Options, order: str) -> FeedEntry:
    title, summary = (html.unescape(_MARKUP.sub(" ", entry.get(name, ""))).strip() for name in ("title", "summary"))
    text = summary if summary.startswith(title) else f"{title}\n{summary}".strip()
    key, fault = digest(entry.get("id") or entry.get("link") or text), ""
    for date in _dates(entry):
        try:
            return FeedEntry(key, text, read_time(date, zone_named(options.timezone), order))
        except AmbiguousTime:
            raise
        except (ValueError, OverflowError) as error:
            fault = fault or str(error)
    return FeedEntry(key, text, None, fault)


class Polls:
    """An entry that shows up after its interval was summed up counts as of the poll before, when it was not there.

    One that has no date counts as of the poll that brings it.
    """

    def __init__(self, stream: Stream, notes: Counter[str]) -> None:
        self._stream = stream
        self._notes = notes
        self._seen = dict.fromkeys(stream.position["seen"] if stream.position else ())
        self._last: float = stream.position["time"] if stream.position else float("-inf")

    def news(self, found: Iterable[FeedEntry], now: float) -> Posts:
        unseen = []
        for entry in found:
            if (key := entry.key) not in self._seen:
                unseen.append(entry)
            self._seen.pop(key, None)
            self._seen[key] = None
        self._seen = dict.fromkeys(list(self._seen)[-REMEMBERED_ENTRIES:])
        _note_undated([entry for entry in unseen if entry.fault], self._notes)
        dated = [(entry.time or (now, None), entry.text) for entry in unseen if not entry.fault]
        posts = self._stream.placed([(seconds, text, offset) for (seconds, offset), text in dated])
        fresh = [(min(max(seconds, self._last), now), text, offset) for seconds, text, offset in posts]
        self._last = now
        fresh.sort(key=lambda post: post[:2])
        return Posts(timed=fresh, until=now, position={"seen": list(self._seen), "time": now})
