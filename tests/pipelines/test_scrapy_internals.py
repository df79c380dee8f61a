"""The private parts of Scrapy that we rely on. When one changes, read its new code and the module named beside it."""

import inspect
from hashlib import sha256
from pkgutil import resolve_name

import pytest

INTERNALS = "pipelines/scrapy_internals.py"
RELIED_ON = {
    "core.engine:ExecutionEngine.needs_backout": ("39ad594c", INTERNALS),
    "core.scraper:Slot.is_idle": ("79838a04", INTERNALS),
    "core.scraper:Scraper._check_if_closing": ("f62eb118", INTERNALS),
    "core.scraper:Scraper.close_spider_async": ("2180213a", INTERNALS),
    "core.scraper:Scraper.start_itemproc_async": ("017eb36e", INTERNALS),
    "signalmanager:SignalManager.connect": ("9dcc253e", INTERNALS),
    "extensions.feedexport:FeedExporter._close_slot": ("752ea5c4", INTERNALS),
    "extensions.feedexport:FeedExporter._schedule_slot_close": ("076968aa", INTERNALS),
    "exporters:XmlItemExporter._export_xml_field": ("473da869", "crawler/feeds/text.py"),
    "core.downloader.handlers.http11:HTTP11DownloadHandler.__init__": ("6b982280", "crawler/net/handler.py"),
    "downloadermiddlewares.cookies:_is_public_domain": ("efec0d63", "crawler/net/cookies.py"),
}


@pytest.mark.parametrize("name", RELIED_ON)
def test_it_is_as_we_read_it(name):
    digest, user = RELIED_ON[name]
    source = inspect.getsource(resolve_name(f"scrapy.{name}"))
    assert sha256("".join(source.split()).encode()).hexdigest()[:8] == digest, f"check {user}"
