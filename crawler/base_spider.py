"""What all of saguru's spiders share: checked arguments, safe settings, and a way into the pipelines."""

import asyncio
import json
import os
import re
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from scrapy import Spider
from scrapy.settings import BaseSettings

from saguru.crawler.addon import PUBLISHING, Addon, apply_defaults
from saguru.crawler.arguments import Argument, read_arguments
from saguru.crawler.defaults import DOWNLOADING, user_agent
from saguru.crawler.feeds import FEED_EXPORTERS
from saguru.crawler.feeds.outputs import outputs_of
from saguru.crawler.own_settings import check_reactor, name_idle_settings, setting_or_environment
from saguru.crawler.sources.collections import path_of
from saguru.crawler.status.summary import guard_against_stale_summary
from saguru.pipelines.closing import check_open
from saguru.pipelines.own_output import Head
from saguru.pipelines.seed import digest

_REPORTING = {"saguru.crawler.status.progress.Progress": 0, "saguru.crawler.status.summary.Summary": 0}
# A run that differs only in these is the same job, and resumes it.
_LIMITS = ("max_queries",)
_NOT_PATHS = ("keyword", "hypernym")


class BaseSpider(Spider):
    arguments: ClassVar[dict[str, Argument]] = {}
    kinds: ClassVar[tuple[str, ...]] = ()  # of the records that it gives
    example: ClassVar[str] = ""
    is_stream: ClassVar[bool] = False  # whether it may run for ever

    def __init__(self, **given: Any) -> None:
        super().__init__()
        self.given = read_arguments(given, self.arguments)
        self._typed = {name: str(given[name]).strip() for name in self.given if name not in _NOT_PATHS}
        defining = {name: given[name] for name in self.given if name not in _LIMITS}
        self.job = f"{self.name}-{digest(json.dumps(defining, sort_keys=True, default=str))[:12]}"
        for name in ("keyword", "hypernym"):  # for %(keyword)s in a feed's name
            setattr(self, name, "".join(c if c.isalnum() else "_" for c in self.given.get(name, "")))

    @property
    def input_files(self) -> list[Path]:
        """The files and folders that the run reads, which nothing that it writes may replace."""
        seeds = getattr(self, "seeds", None)
        sources = [self._typed.get("source", ""), *(seeds.local_sources() if seeds else ())]
        if self.given.get("search") == "local":
            sources.append(setting_or_environment(self.settings, "SAGURU_LOCAL_PATH"))
        paths = [path for source in sources if source and os.path.exists(path := path_of(source))]  # noqa: PTH110
        if self.given.get("follow"):  # A file's links lead anywhere in its folder.
            paths += {path.parent for path in paths if path.is_file()}
        named = [*self._typed.values(), *map(str, self.settings.getdict("SAGURU_OPTIONS").values())]
        return paths + [path for text in named if os.path.isfile(path := path_of(text))]  # noqa: PTH113

    def is_own_feed(self, path: Path) -> bool:
        """Whether a file in a source folder is this run's output or an earlier one's, and so no document."""
        return bool(self._output_names.fullmatch(os.path.realpath(path))) or Head.of(path).is_ours

    @cached_property
    def _output_names(self) -> re.Pattern[str]:
        outputs = outputs_of(self.settings, self)
        names = [output._replace(name=os.path.realpath(output.name)).pattern for output in outputs]
        names += [re.escape(os.path.realpath(log)) for log in [self.settings.get("LOG_FILE")] if log]
        return re.compile(rf"(?:{'|'.join(names)})(?:\.partial|-wal|-shm|-journal)?")

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        guard_against_stale_summary(settings, cls.name)
        check_reactor(settings)
        contact = setting_or_environment(settings, "SAGURU_CONTACT")
        apply_defaults(settings, DOWNLOADING | {"USER_AGENT": user_agent(contact), "FEED_EXPORT_ENCODING": "utf-8"})
        apply_defaults(settings, PUBLISHING)
        apply_defaults(settings, {"EXTENSIONS": _REPORTING, "FEED_EXPORTERS": FEED_EXPORTERS})
        if job_folder := settings.get("JOBDIR"):  # Our requests skip the scheduler, so resuming is the store's job.
            apply_defaults(settings, {"SAGURU_STORE": str(Path(job_folder, "saguru.db"))})
        Addon().update_settings(settings)
        if not settings.getbool("REMOTE_CONTROL_ENABLED"):  # Even turned off, its imports are a tenth of a start.
            others = {path: order for path, order in settings["EXTENSIONS_BASE"].items() if "remote_" not in str(path)}
            settings.set("EXTENSIONS_BASE", others, "addon")

    async def start(self) -> AsyncIterator[Any]:
        name_idle_settings(self.crawler)
        await self._work()
        return
        yield  # Items go in through submit(), but Scrapy wants a generator.

    async def _work(self) -> None:
        raise NotImplementedError

    async def submit(self, item: Any) -> None:
        """Send an item through the pipelines and wait for it, which is the back-pressure that ``yield`` lacks."""
        check_open(self.crawler)
        # Ctrl-C must not cut a batch in two.
        await asyncio.shield(self.crawler.engine.scraper.start_itemproc_async(item, response=None))
