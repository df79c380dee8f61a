"""KeyGraph's summaries as pictures and as graphs. Other records are passed over.

A feed holds all its summaries. For a file each, set FEED_EXPORT_BATCH_ITEM_COUNT=1 and put %(batch_id)d in the name.
"""

import shutil
import tempfile
from typing import IO, Any

from scrapy.exporters import BaseItemExporter

from saguru.extractors.keygraph import graphml, picture


class _SummaryExporter(BaseItemExporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file

    def export_item(self, item: Any) -> None:
        if isinstance(item, dict) and item.get("kind") == "summary":
            self.export_summary(item)

    def export_summary(self, summary: dict[str, Any]) -> None:
        raise NotImplementedError


class SvgExporter(_SummaryExporter):
    """One below the other. They wait on disk, as the opening tag needs the whole height."""

    def start_exporting(self) -> None:
        self._drawn = tempfile.TemporaryFile()  # noqa: SIM115
        self._height = 0

    def export_summary(self, summary: dict[str, Any]) -> None:
        drawing, height = picture.draw(summary)
        self._drawn.write(f'<g transform="translate(0 {self._height})">{drawing}</g>\n'.encode())
        self._height += height

    def finish_exporting(self) -> None:
        with self._drawn as drawn:
            self.file.write(picture.opening(self._height).encode())
            drawn.seek(0)
            shutil.copyfileobj(drawn, self.file)
            self.file.write(b"</svg>\n")


class GraphmlExporter(_SummaryExporter):
    """One graph, which is all that Gephi reads. Each summary has nodes of its own, to be filtered by ``start``."""

    def start_exporting(self) -> None:
        self._number = 0
        self.file.write(graphml.OPENING.encode())

    def export_summary(self, summary: dict[str, Any]) -> None:
        self._number += 1
        self.file.write(graphml.elements(summary, self._number).encode())

    def finish_exporting(self) -> None:
        self.file.write(graphml.CLOSING.encode())
