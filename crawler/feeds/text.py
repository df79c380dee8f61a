"""Scrapy's text formats, mended for our records."""

import re
from typing import Any
from xml.sax.xmlreader import AttributesImpl

from scrapy.exporters import JsonLinesItemExporter, XmlItemExporter

_XML_NAME = re.compile(r"[A-Za-z_ぁ-ゖァ-ヺ一-龥][A-Za-z0-9_.\-ぁ-ゖァ-ヺー一-龥]*")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class JsonLinesExporter(JsonLinesItemExporter):
    """Skips the per-field adapter for plain records, which is most of Scrapy's cost."""

    def export_item(self, item: Any) -> None:
        if type(item) is not dict or self.fields_to_export is not None:
            item = dict(self.get_serialized_fields(item))
        self.file.write((self.encoder.encode(item) + "\n").encode(self.encoding or "utf-8", "backslashreplace"))


class XmlExporter(XmlItemExporter):
    """Stays well-formed whatever a user's column is called: an unfit name becomes ``<field name="…">``."""

    def _export_xml_field(self, name: str, serialized_value: Any, depth: int) -> None:
        value = _NOT_IN_XML.sub("", serialized_value) if isinstance(serialized_value, str) else serialized_value
        if _XML_NAME.fullmatch(name):
            super()._export_xml_field(name, "" if value is None else value, depth)
            return
        self.xg.startElement("field", AttributesImpl({"name": _NOT_IN_XML.sub("", name)}))
        self._export_xml_field("value", value, depth + 1)
        self.xg.endElement("field")
