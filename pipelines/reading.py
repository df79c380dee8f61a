"""From one page to its records. This is what a worker process runs, so it does not import Scrapy."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from saguru.extractors import obstacles
from saguru.extractors.base import Filtered, Finding, Refused, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.interface import Extractor
from saguru.extractors.links import links_of
from saguru.extractors.names import Name
from saguru.pipelines.items import Page, Reading
from saguru.pipelines.outage import OUTAGE, is_outage
from saguru.pipelines.records import Source, make_records
from saguru.pipelines.registry import findings_of, load_extractor
from saguru.pipelines.seed import digest
from saguru.pipelines.sites import site_of

logger = logging.getLogger(__name__)

NOT_A_PAGE = "not a web page"


def read(page: Page, extractor_paths: Sequence[str], make: Callable[..., Any] = make_records) -> Reading:
    """Never raises: whatever goes wrong costs this page only. A worker's ``make`` is ``PackedRecords``."""
    reading = Reading(url=page.url, ticket=page.ticket)
    try:
        _fill(reading, page, [load_extractor(path) for path in extractor_paths], make)
    except Refused as refusal:
        reading.problem = str(refusal)
    except Rejected as rejection:
        reading.reasons = [rejection.reason]
        reading.is_conclusive = rejection.reason == obstacles.NOT_FOUND
    except Exception as error:
        _note_fault(reading, error)
    return reading


def _note_fault(reading: Reading, error: Exception) -> None:
    logger.debug("Extraction failed on %s", reading.url, exc_info=True)
    reading.problem = f"extraction failed ({error!r})"


def _fill(reading: Reading, page: Page, extractors: list[Extractor], make: Callable[..., Any]) -> None:
    document = Document(page.body, page.url, page.encoding)
    is_page = admit(document, extractors)
    subject = page.seed.subject(page.options)
    findings: list[Finding] = []
    rejections: list[Rejected] = []
    for extractor in extractors:
        if getattr(extractor, "ACCOMPANIES", False) and not findings:  # It only describes pages that gave something.
            continue
        if (is_page or _reads_workbooks(extractor)) and (page.extract or extractor.relevant(document, subject)):
            findings += _run(extractor, document, subject, reading, rejections)
    reading.problem = reading.problem or document.unread
    filtered_out = any(isinstance(rejection, Filtered) for rejection in rejections)
    if is_page and not reading.problem and is_outage(document, gave_findings=bool(findings or filtered_out)):
        raise Rejected(OUTAGE)
    published_at = (document.canonical_url if is_page and page.url.startswith("file:") else None) or page.url
    site = site_of(published_at)
    source = Source(site=site, url=page.url, query=page.query, rank=page.rank, fetched_at=page.fetched_at)
    reading.records = make(findings, page.seed, source)
    if findings:
        reading.fingerprint = _fingerprint(document, site, findings[0])
    reading.reasons = [rejection.reason for rejection in rejections]
    if is_page:
        _note_obstacle(reading, document, gave_findings=bool(findings or filtered_out))
    # A page that gives nothing at all may be a notice of maintenance.
    reading.is_conclusive = bool(findings or filtered_out) and not reading.problem and not page.is_partial
    if is_page and page.wants_links:
        reading.links = links_of(document)
        reading.mentions_keyword = _mentions(document, subject.keyword)


def _note_obstacle(reading: Reading, document: Document, *, gave_findings: bool) -> None:
    if not gave_findings and (barrier := obstacles.barrier(document)):
        reading.reasons = [barrier]
    elif obstacles.is_shell(document, gave_findings=gave_findings):
        reading.is_shell = True
        reading.reasons = reading.reasons if gave_findings else [obstacles.NEEDS_JAVASCRIPT]


def _fingerprint(document: Document, site: str, finding: Finding) -> str:
    """Two months' workbooks or CSV files may well be equal, and only their names tell them apart."""
    if document.format != "text" or (finding.kind in ("cell", "header_tree") and not getattr(finding, "xpath", None)):
        return digest(document.url)
    # Copies on other sites count as their sites' word; files with no canonical URL are compared with each other.
    return digest("" if site.startswith("file:") else site, document.text)


def _mentions(document: Document, keyword: str) -> bool:
    return Name(keyword).found_in(document.text) or all(Name(word).found_in(document.text) for word in keyword.split())


def admit(document: Document, extractors: list[Extractor]) -> bool:
    """Turn away what no extractor can use. Returns whether the document is a page, as against a workbook."""
    if document.format == "image":
        raise Rejected("image skipped")
    if document.format == "PDF":
        return _admit_pdf(document, extractors)
    if document.format == "text":
        if replacement := obstacles.replacement(document):
            raise Rejected(replacement)
        return True
    if not any(map(_reads_workbooks, extractors)):
        raise Rejected(NOT_A_PAGE)
    return False


def _admit_pdf(document: Document, extractors: list[Extractor]) -> bool:
    """Tables are read a page at a time, so a PDF that is too long to be held as one page still gives those."""
    if all(map(_reads_workbooks, extractors)):
        return False
    try:
        return document.tree is not None
    except Refused:
        if any(map(_reads_workbooks, extractors)):
            return False
        raise


def _reads_workbooks(extractor: Extractor) -> bool:
    return bool(getattr(extractor, "READS_WORKBOOKS", False))


def _run(
    extractor: Extractor, document: Document, subject: Subject, reading: Reading, rejections: list[Rejected]
) -> list[Finding]:
    findings: list[Finding] = []
    try:
        for finding in findings_of(extractor, document, subject):
            findings.append(finding)
    except Rejected as rejection:
        rejections.append(rejection)
        if isinstance(rejection, Refused):
            reading.problem = str(rejection)
    except Exception as error:  # The page's other extractors still run.
        _note_fault(reading, error)
    return findings
