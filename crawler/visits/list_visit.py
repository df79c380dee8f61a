"""A seed's way through a list: its next pages first, and then the pages of the entries that lack something."""

import asyncio
import pickle
import tempfile
from collections import deque
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace

from saguru.crawler.status.terminal import counted, say
from saguru.crawler.visits.visit import Lead, Visit
from saguru.extractors.lists import NO_LIST, OF_ANOTHER_TOPIC
from saguru.extractors.lists.details import own_facts
from saguru.extractors.lists.findings import DetailPage, Pager
from saguru.extractors.lists.merging import is_elsewhere, lined_up
from saguru.pipelines.items import Milestone, Reading
from saguru.pipelines.lists import fields_of
from saguru.pipelines.records import Record, plain
from saguru.pipelines.sites import is_of_site

SOURCE_FOLLOW = 5000
WAVE = 50  # detail pages at once
COMPARED_PAGES = 20  # earlier detail pages, beside those of a wave


class ListVisit(Visit):
    _is_whole = True
    _is_folder = False
    _last_cut: Lead | None = None
    _listless: set[str]  # pages that were read alone, where a template may yet find a last entry

    async def finish(self) -> None:
        """An entry that is missing may only have moved to a page that was not read."""
        account = self._account
        if not self._is_whole or (account.worth_retrying and not self._seed.source):
            account.is_whole = False
        elif self._seed.source and account.outcome == "found" and not self._is_folder:
            account.is_whole = True  # The page that it was on may have gone with it.
        await super().finish()

    def _follow(self, default: int) -> int:
        return super()._follow(default or SOURCE_FOLLOW)

    async def _read_all(self, leads: Iterable[Lead]) -> None:
        wave = [replace(lead, changes=_with_template("")) for lead in leads if self._meet(lead)]
        firsts = await asyncio.gather(*map(self._read, wave))
        self._listless = {first.url for first in firsts if first and first.reasons == [NO_LIST]}
        for lead, first in zip(wave, firsts, strict=True):
            self._is_folder = lead.is_listed and bool(self._seed.source)
            if self._is_folder:
                lead.allowance.links = self._follow(0)
            if first:
                await self._read_list(lead, first)

    async def _read_list(self, lead: Lead, first: Reading) -> None:
        """Rows matter more than cells, so the pages wait, on disk, until it is known how many links are left."""
        pages, unread, recent = 0, 0, deque[DetailPage](maxlen=COMPARED_PAGES)
        with tempfile.TemporaryFile() as spool:
            async for reading in self._pages(lead, first):
                pickle.dump(reading, spool)
                pages += 1
            spool.seek(0)
            for _ in range(pages):
                reading = pickle.load(spool)
                unread += await self._fill(lead, reading, recent)
                self._account.readings += reading.documents
                if self._seed.source and not self._is_folder:
                    await self._spider.submit(Milestone(self._account.number, last=False))
        if unread:
            self._note_cut(lead, f"{counted(unread, 'detail page')} not read. Raise -a follow=N")

    async def _pages(self, lead: Lead, reading: Reading) -> AsyncIterator[Reading]:
        fingerprints: set[str] = set()
        while True:
            self._meet(replace(lead, url=reading.url))
            pager = self._take(reading, Pager.kind)
            if pager and pager["fingerprint"] in fingerprints:  # Past its end, a site may repeat a page.
                return
            if pager and not any(one.records for one in reading.documents):
                self._ledger.note_nothing(self._account, OF_ANOTHER_TOPIC)
            yield reading
            if not pager or reading.members:
                return
            fingerprints.add(pager["fingerprint"])
            if not (further := self._next(lead, reading, pager, len(fingerprints))):
                return
            following = await self._read(further)
            if not following or not (following.is_conclusive or following.reasons == [NO_LIST]):
                self._is_whole = False
                self._note_cut(lead, f"its page {len(fingerprints) + 1} could not be read: {further.url}")
                if self._seed.source:
                    self._ledger.note_unread(self._account, "the rest of a list")
                return
            reading = following

    def _take(self, reading: Reading, kind: str) -> Record | None:
        """Removes the records that are for the crawl's own use, and so no findings. Returns the first."""
        taken = [record for one in reading.documents for record in one.records if record["kind"] == kind]
        for one in reading.documents:
            one.records = [record for record in one.records if record["kind"] != kind]
        self._account.findings -= len(taken)
        return taken[0] if taken else None

    def _next(self, lead: Lead, reading: Reading, pager: Record, pages: int) -> Lead | None:
        changes = _with_template(pager["template"])
        for url, number in pager["links"]:
            further = replace(lead, url=url, typed=False, referer=reading.url, changes=changes)
            if url in self._listless:
                self._listless.remove(url)
            elif self._is_folder or 0 < number <= pages or not _is_near(url, reading) or not self._meet(further):
                continue  # A folder's pages are all read anyway.
            if lead.allowance.links and (not lead.collection or lead.collection.has(url)):
                lead.allowance.links -= 1
                return further
            self._is_whole = False
            why = "is not among the saved pages" if lead.allowance.links else "needs a higher -a follow=N"
            self._note_cut(lead, f"after {counted(pages, 'page')}, the next {why}: {url}")
            break
        return None

    async def _fill(self, lead: Lead, reading: Reading, recent: deque[DetailPage]) -> int:
        """Returns how many detail pages the allowance did not reach."""
        lacking = [
            (record, url)
            for record in reading.records
            if (url := (record["link"] or "").partition("#")[0]) and not all(f["value"] for f in record["attributes"])
            if _is_near(url, reading) and (not lead.collection or lead.collection.has(url))
        ]
        reached = lacking[: lead.allowance.links]
        lead.allowance.links -= len(reached)
        for start in range(0, len(reached), WAVE):
            wave = reached[start : start + WAVE]
            pages = await asyncio.gather(*(self._read_details(lead, record, url) for record, url in wave))
            compared = {page.page: page for page in (*recent, *pages) if page}
            facts = dict(zip(compared, own_facts(list(compared.values())), strict=True))
            recent.extend(filter(None, pages))
            for (record, url), page in zip(wave, pages, strict=True):
                if page:
                    fields = lined_up(
                        record["name"], self._seed.attributes, fields_of(record["attributes"]), facts[url]
                    )
                    record.update(attributes=plain(fields), sources=[url])
                    if is_elsewhere(self._seed.keyword, fields):
                        reading.records.remove(record)
                        self._account.findings -= 1
        return len(lacking) - len(reached)

    async def _read_details(self, lead: Lead, record: Record, url: str) -> DetailPage | None:
        changes = {"seed": replace(self._seed, keyword=record["name"]), "extract": ("details",), "wants_links": False}
        reading = await self._read(replace(lead, url=url, typed=False, referer=record["url"], changes=changes))
        if not (found := reading and self._take(reading, DetailPage.kind)):
            return None
        return DetailPage(page=url, facts=fields_of(found["facts"]), blocks=found["blocks"], lines=found["lines"])

    def _note_cut(self, lead: Lead, how: str) -> None:
        self._ledger.count("cut_lists", lead is not self._last_cut)
        self._last_cut = lead
        say(self._spider.crawler, f"The list at {lead.url} is incomplete: {how}")


def _with_template(template: str) -> dict[str, object]:
    return {"options": {"template": template}, "wants_links": False}


def _is_near(url: str, reading: Reading) -> bool:
    return reading.url.startswith("file:") or is_of_site(url, reading.url)
