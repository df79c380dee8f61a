"""Scrapy's text formats, mended for our records."""

import re
from typing import Any
from xml.sax.xmlreader import AttributesImpl

import msgspec
from scrapy.exporters import JsonLinesItemExporter, XmlItemExporter

from saguru.pipelines.records import is_record

_XML_NAME = re.compile(r"[A-Za-z_ぁ-ゖァ-ヺ一-龥][A-Za-z0-9_.\-ぁ-ゖァ-ヺー一-龥]*")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class JsonLinesExporter(JsonLinesItemExporter):
    """Writes our own records with msgspec, as Scrapy's adapter and encoder cost more than extracting a cell does."""

    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        is_default = self._kwargs == {"ensure_ascii": False} and self.fields_to_export is None
        self._is_plain = is_default and self.encoding == "utf-8"

    def export_item(self, item: Any) -> None:
        if self._is_plain and is_record(item):
            try:
                self.file.write(msgspec.json.format(msgspec.json.encode(item), indent=0) + b"\n")
                return
            except (TypeError, UnicodeError):  # a user's own object, or half a surrogate pair
                pass
        line = self.encoder.encode(dict(self.get_serialized_fields(item))) + "\n"
        self.file.write(line.encode(self.encoding or "utf-8", "backslashreplace"))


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
