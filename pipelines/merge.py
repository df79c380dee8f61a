"""Reading → Batch: gather a seed's pages, in an order that does not depend on timing."""

import logging
from typing import Any, Self

from scrapy.crawler import Crawler

from saguru.pipelines.closing import Consumed
from saguru.pipelines.items import Batch, Milestone, Reading
from saguru.pipelines.ledger import Ledger
from saguru.pipelines.records import Record

logger = logging.getLogger(__name__)


class MergePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._ledger = Ledger.of(crawler)
        self._compares_runs = crawler.settings.getbool("SAGURU_ONLY_NEW")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Milestone):
            return self._merge(item)
        if not isinstance(item, Reading):
            return item
        if item.ticket is None:
            return Batch([record for document in item.documents for record in document.records])
        self._ledger.accounts[item.ticket[0]].arrived[item.ticket] = item
        raise Consumed("waits for the seed's other pages")

    def _merge(self, milestone: Milestone) -> Batch:
        account = self._ledger.accounts[milestone.account]
        records: list[Record] = []
        try:
            for reading in account.readings:
                if account.merger.is_new(reading):
                    records += account.merger.add(reading.records)
                    if self._compares_runs and reading.is_conclusive:
                        account.known_pages.add(reading.url)
                else:
                    self._ledger.note_nothing(None, "same page under another URL")
            if milestone.last:
                records += account.merger.finish(account)
        except Exception as error:
            logger.exception("The pages of %s could not be merged", account.seed.label)
            self._ledger.cut_short(account, f"internal error ({error!r})")
        account.readings.clear()
        if account.kept is not None:
            account.kept += records
            raise Consumed("kept for the crawl's own use")
        return Batch(records, milestone.account, milestone.last)
