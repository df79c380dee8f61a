"""How a run went, as an exit code that cron can act on."""

from enum import IntEnum

from scrapy.crawler import Crawler

from saguru.pipelines.ledger import Ledger


class Exit(IntEnum):
    DONE = 0
    COULD_NOT_RUN = 1  # Scrapy itself exits with 2 for a malformed command.
    SEEDS_FAILED = 3
    INTERRUPTED = 130


def could_not_run(crawler: Crawler) -> bool:
    """Whether the run ended, by a fault or by Ctrl-C, before any seed got an answer or any record got through."""
    ledger, stats = Ledger.of(crawler), crawler.stats
    if ledger.total("pipeline_errors") == ledger.total("records") > 0:
        return True
    answered = sum(map(ledger.total, ("seeds/found", "seeds/empty", "seeds/resumed", "own_sites")))
    if not ledger.total("seeds/total") or (ledger.is_cut_off and not ledger.total("seeds/failed")):
        answered += ledger.total("records")
    troubled = stats.get_value("saguru/stopped") or stats.get_value("finish_reason") in ("shutdown", "start_error")
    return not answered and bool(troubled or ledger.total("seeds/failed"))


def exit_code(crawler: Crawler) -> Exit:
    ledger, stats = Ledger.of(crawler), crawler.stats
    reason = stats.get_value("finish_reason")
    if stats.get_value("saguru/feed_failed") or reason == "start_error":
        return Exit.COULD_NOT_RUN
    if reason in ("shutdown", None):
        return Exit.INTERRUPTED
    if could_not_run(crawler):
        return Exit.COULD_NOT_RUN
    failed = any(map(ledger.total, ("seeds/failed", "seeds/bad_rows", "unread", "pipeline_errors")))
    return Exit.SEEDS_FAILED if failed or stats.get_value("saguru/stopped") else Exit.DONE
