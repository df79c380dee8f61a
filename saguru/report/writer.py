"""The report: records go into the page as compressed data, and its script draws only those in view."""

import gzip
import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import IO, Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from saguru.crawler.status.summary import Summary
from saguru.crawler.status.terminal import counted
from saguru.pipelines.items import now
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.records import Record
from saguru.pipelines.seed import digest
from saguru.report.pages import asset, opening

TITLE = "saguru report"
CHUNK_RECORDS = 2000
SCRIPTS = (
    "dom",
    "records",
    "address",
    "unanswered",
    "opinions",
    "profiles",
    "lists",
    "attributes",
    "reviews",
    "recipes",
    "tables",
    "topics",
    "others",
    "app",
)
_DRAWN = ("roofs", "clusters", "edges", "stop_words")
# JavaScript's JSON has no NaN, and rounds integers of sixteen digits.
_UNFIT_NUMBER = re.compile(r"[\[,:]-?(?:\d{16}|NaN|Infinity)")
_HOST = re.compile(r"\b(?:https?|wss?)://(?:[^/]*@)?([^/?#\s,]+)")


class Report:
    """Writes as it goes, and keeps only the ids: a record that comes twice is shown once."""

    def __init__(self, file: IO[bytes], title: str = TITLE) -> None:
        self.kinds: Counter[str] = Counter()
        self._file = file
        self._ids: set[str] = set()
        self._waiting: list[Record] = []
        self._unanswered: list[Record] = []
        self._write(opening(title, ("base.css", "report.css"), SCRIPTS) + asset("report.html"))

    def add(self, record: Record, origin: str = "") -> None:
        """``origin`` names the feed or the source, as a stream's records do not."""
        if "seed_id" in record and isinstance(record.get("id"), str):
            # A value that changed back or has gone has its old id, and is news all the same.
            identity = digest(record["id"], str(record.get("previous")), str(record.get("change") == "gone"))
            if identity in self._ids:
                return
            self._ids.add(identity)
            record = {name: value for name, value in record.items() if name not in ("key", "id")}
        if record.get("kind") == "summary":
            record = _with_graph(record, origin)
        elif record.get("kind") == "cell" and type(value := record.get("value")) is float and value.is_integer():
            record = record | {"text": record.get("text") or str(value)}  # To JavaScript, 3.0 is 3.
        self.kinds[str(record.get("kind", "item"))] += 1
        self._waiting.append(record)
        if len(self._waiting) == CHUNK_RECORDS:
            self._flush()

    def add_unanswered(self, entries: Iterable[Record]) -> None:
        """Takes a run summary's ``seeds_without_records``."""
        self._unanswered += ({name: one.get(name) for name in ("seed", "outcome", "why", "reasons")} for one in entries)

    def finish(self, feeds: Sequence[str] = (), warnings: Sequence[str] = ()) -> None:
        self._flush()
        unanswered = sorted(self._unanswered, key=lambda entry: (entry["outcome"] != "failed", str(entry["seed"])))
        self._embed("run", {"made": now(), "feeds": feeds, "warnings": warnings, "unanswered": unanswered})
        self._write("</body>\n</html>\n")

    def _flush(self) -> None:
        self._embed("records", self._waiting)
        self._waiting = []

    def _embed(self, name: str, value: Any) -> None:
        """Base64 has no character that could end the element, whatever a page's text holds."""
        packed = gzip.compress(_for_javascript(value).encode("utf-8", "replace"), 5, mtime=0)
        self._write(f'<script type="application/gzip" class="{name}">{b64encode(packed).decode()}</script>\n')

    def _write(self, text: str) -> None:
        self._file.write(text.encode("utf-8", "replace"))


def _with_graph(summary: Record, origin: str) -> Record:
    """The picture takes the place of the fields that only it shows."""
    from saguru.extractors.keygraph.picture import as_svg

    try:
        picture = as_svg(summary)
    except (LookupError, TypeError, ValueError):  # A feed with only some fields, or a user's own kind of this name.
        return summary
    return {name: value for name, value in summary.items() if name not in _DRAWN} | {"svg": picture, "origin": origin}


def _for_javascript(value: Any) -> str:
    text = _dump(value)
    if _UNFIT_NUMBER.search(text):
        return _dump(json.loads(text, parse_constant=str, parse_int=lambda n: n if len(n) > 15 else int(n)))
    return text


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    if is_item(value):
        return ItemAdapter(value).asdict()
    return list(value) if isinstance(value, set | frozenset) else str(value)


class HtmlExporter(BaseItemExporter):
    """``-O report.html``. ``title`` may be given in the feed's ``item_export_kwargs``."""

    def __init__(self, file: IO[bytes], *, title: str = TITLE, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file = file
        self._title = title
        self._crawler: Crawler | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        exporter = cls(file, **options)
        exporter._crawler = crawler
        return exporter

    def start_exporting(self) -> None:
        self._report = Report(self._file, self._title)
        source = getattr(self._crawler and self._crawler.spider, "given", {}).get("source", "")
        hosts = _HOST.findall(source)  # The rest of a URL may hold a key.
        self._origin = ", ".join(dict.fromkeys(hosts)) or PurePath(source).name.strip("-")

    def export_item(self, item: Any) -> None:
        is_plain = type(item) is dict and self.fields_to_export is None
        self._report.add(item if is_plain else dict(self.get_serialized_fields(item)), self._origin)

    def finish_exporting(self) -> None:
        summary = self._crawler.get_extension(Summary) if self._crawler else None
        if summary and not self._report.kinds["profile"]:  # A profile is there for every seed, and says why itself.
            self._report.add_unanswered(summary.unanswered())
        self._report.finish(warnings=list(_troubles(self._crawler)) if self._crawler else [])


def _troubles(crawler: Crawler) -> Iterator[str]:
    """Without these, a night on which every site was down would look like one on which nothing changed."""
    if stopped := crawler.stats.get_value("saguru/stopped"):
        yield f"The run stopped early: {stopped}"
    if (ledger := crawler.get_extension(Ledger)) and (failed := ledger.total("seeds/failed")):
        yield f"{failed:,} of {counted(ledger.total('seeds/total'), 'seed')} failed, so records may be missing."
    if ledger and (cut := ledger.total("cut_lists")):
        yield f"{counted(cut, 'list')} could not be read to the end, so rows or cells are missing."
