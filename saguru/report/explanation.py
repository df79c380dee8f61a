"""One document's verdicts, as a page and as a few lines of text. The page's script only translates our words."""

import itertools
from html import escape
from string import Template
from urllib.parse import unquote

from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.tables.readers import is_markup
from saguru.pipelines.registry import load_extractor
from saguru.report.grids import MarkedBook
from saguru.report.marking import Mark, MarkedPage
from saguru.report.pages import asset, opening, ours
from saguru.report.profiling import Profiling, with_profile
from saguru.report.verdicts import NO_LABEL, Part, Verdict, judge, notices

LISTED_PARTS = 500  # of one extractor
NEAREST_LOSERS = 12  # for each of its reasons
ENTRY_CHARACTERS = 300
PRINTED_TAKEN, PRINTED_REASONS, PRINTED_CHARACTERS = 8, 5, 60


def explain(
    body: bytes, url: str, encoding: str | None, subject: Subject, paths: dict[str, str], job: Profiling | None = None
) -> tuple[str, str]:
    """The text for the terminal, and the page. ``paths`` are the extractors' import paths, by name."""
    document = Document(body, url, encoding)
    verdicts = judge(document, subject, {name: load_extractor(path) for name, path in paths.items()})
    verdicts = with_profile(verdicts, document, subject, job) if job else verdicts
    return as_text(document, verdicts), as_page(document, subject, verdicts)


def as_text(document: Document, verdicts: list[Verdict]) -> str:
    lines = notices(document, verdicts)
    for verdict in verdicts:
        lines.append(f"{verdict.extractor}: {verdict.outcome}")
        lines += [f"  + {_short(part.heading)}: {_short(_words_of(part))}" for part in verdict.taken[:PRINTED_TAKEN]]
        lines += _and_more(len(verdict.taken) - PRINTED_TAKEN, "found")
        for reason, parts in itertools.islice(verdict.lost.items(), PRINTED_REASONS):
            lines.append(f"  - {reason}{f' ×{len(parts):,}' * (len(parts) > 1)}: {_short(parts[0].text)}")
            explained = parts[:1] if parts[0].place else parts[:PRINTED_TAKEN]
            lines += [
                f"    {'' if part.place else part.text + ': '}{part.grounds}" for part in explained if part.grounds
            ]
        lines += _and_more(len(verdict.lost) - PRINTED_REASONS, "reasons")
    return "\n".join(lines)


def _words_of(part: Part) -> str:
    return "\n".join(filter(None, [part.size, part.text]))


def _and_more(rest: int, what: str) -> list[str]:
    return [f"    and {rest:,} more {what}"] if rest > 0 else []


def _short(text: str) -> str:
    return _clipped(" ".join(text.replace("\n", " / ").split()), PRINTED_CHARACTERS)


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def as_page(document: Document, subject: Subject, verdicts: list[Verdict]) -> str:
    numbers = itertools.count(1)
    marks = [
        [Mark(next(numbers), part, True) for part in verdict.taken[:LISTED_PARTS]]
        + [Mark(next(numbers), part, False) for parts in verdict.lost.values() for part in parts[:NEAREST_LOSERS]]
        for verdict in verdicts
    ]
    drawn, placed = _draw(document, verdicts, [mark for own in marks for mark in own], subject.options.get("pages", ""))
    sections = sorted(zip(verdicts, marks, strict=True), key=lambda each: not each[0].taken)
    name = unquote(document.url)
    asked = [f"{field}={value}" for field in ("keyword", "hypernym") if (value := getattr(subject, field))]
    head = opening(f"saguru explain: {name}", ("base.css", "explain.css"), ("explain",))
    return head + Template(asset("explain.html")).substitute(
        url=escape(document.url),
        name=escape(name),
        asked=escape(" · ".join(asked)) or ours("no keyword"),
        notices="".join(f'<p class="notice">{ours(notice)}</p>' for notice in notices(document, verdicts)),
        verdicts="".join(_section(verdict, own, placed) for verdict, own in sections),
        document=drawn,
    )


def _draw(document: Document, verdicts: list[Verdict], marks: list[Mark], pages: str) -> tuple[str, set[int]]:
    """The marked document, and the numbers of the marks that it shows."""
    cells = [cell for verdict in verdicts for cell in verdict.cells]
    is_csv = not is_markup(document) and (cells or document.url.lower().endswith((".csv", ".tsv")))
    is_pdf_of_tables = document.format == "PDF" and 0 < len(cells) >= sum(len(v.taken) for v in verdicts if not v.cells)
    marked: MarkedBook | MarkedPage
    try:
        if document.format == "workbook" or (document.format == "text" and is_csv) or is_pdf_of_tables:
            marked = MarkedBook(document, marks, cells, pages)
        elif document.format in ("text", "PDF"):
            marked = MarkedPage(document, marks)
        else:
            raise Rejected(f"no extractor reads this format ({document.format})")
    except Rejected as rejection:
        return f'<p class="empty">{ours(f"Nothing to show: {rejection}")}</p>', set()
    return marked.html(), marked.placed


def _section(verdict: Verdict, marks: list[Mark], placed: set[int]) -> str:
    taken = [_entry(mark, placed) for mark in marks if mark.is_taken]
    tone, count = ("good", f"{len(verdict.taken):,} found") if taken else ("neutral", "nothing")
    badge = f'<span class="badge {tone}">{ours(count)}</span>'
    pieces = [f'<div class="row"><h2>{ours(verdict.extractor)}</h2>{badge}</div>']
    if verdict.reason:
        pieces.append(f'<p class="reason">{ours(verdict.reason)}</p>')
    pieces += [*taken, _unlisted(len(verdict.taken) - len(taken))]
    if verdict.lost:
        pieces.append(f"<h3>{ours('Turned down')}</h3>")
    for place, (reason, parts) in enumerate(verdict.lost.items()):
        entries = [_entry(mark, placed) for mark in marks if not mark.is_taken and mark.part.heading == reason]
        state = "" if taken or place else " open"
        summary = f"<summary>{ours(reason)} ×{len(parts):,}</summary>"
        pieces += [f"<details{state}>", summary, *entries, _unlisted(len(parts) - len(entries)), "</details>"]
    return f'<section class="card">{"".join(pieces)}</section>'


def _unlisted(count: int) -> str:
    return f'<p class="quiet">{ours(f"and {count:,} more, neither listed nor marked")}</p>' if count else ""


def _entry(mark: Mark, placed: set[int]) -> str:
    part = mark.part
    link = f' href="#at{mark.number}"' if mark.number in placed else ""
    as_markup = ours if part.has_our_heading else escape
    heading = f"<b>{as_markup(_clipped(part.heading, ENTRY_CHARACTERS))}</b> " if mark.is_taken else ""
    remarks = [] if part.score is None else [ours(f"score {part.score:.2f}")]
    remarks += [ours("not in the text shown here")] if part.place and not link else []
    size = f'<span class="size">{ours(part.size)}</span>' if part.size else ""
    words = escape(_clipped(part.text, ENTRY_CHARACTERS))
    words = words.replace(NO_LABEL, ours(NO_LABEL)) if size else words
    grounds = f'<span class="quiet grounds">{ours(part.grounds)}</span>' if part.grounds else ""
    return (
        f'<a class="entry {mark.tone}" id="part{mark.number}" title="{escape(part.place)}"{link}>'
        f'<span class="pin">{mark.number}</span><span>{heading}<span class="quiet">{" · ".join(remarks)}</span>'
        f'{size}<span class="words">{words}</span>{grounds}</span></a>'
    )
