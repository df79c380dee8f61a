"""Tidy data from tables that were made for people: one record for each data cell, with its row and column paths.

The method is Yamaguchi and Aono's, 「表の属性間の階層関係抽出」: borders enclose nodes (``nodes``), and a node's
labels share it out (``sharing``). ``paper`` has it whole, with the four parent rules that we do without. It is given
its table and stops at the header tree. Around it, ``readers`` bring every format to one grid, ``layout`` finds the
tables on it, ``stub`` adds what indents show, and ``tidying`` makes the records.

>>> cell = next(extract(Document("年,人口\\n平成2年,△5\\n7,12\\n"), Subject()))
>>> cell.row_path, cell.column_path, cell.value, cell.period
(('平成2年',), ('人口',), -5, '1990')
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from saguru.extractors.base import Loser, PartlyRead, Refused, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.tables.cells import CellKind, read_text
from saguru.extractors.tables.findings import Cell, HeaderTree
from saguru.extractors.tables.readers import Tab, is_markup, tabs_of
from saguru.extractors.tables.tidying import TidyTable, tidy_sheet
from saguru.extractors.tables.topic import KeywordFilter
from saguru.extractors.text import fold

__all__ = ["Cell", "HeaderTree", "explain", "extract", "relevant", "searchable_text", "texts"]

READS_WORKBOOKS = True
MIN_PAGE_FIGURES = 6
MAX_SEARCHABLE_CHARACTERS = 200_000
NO_TABLE = "no table"
OFF_TOPIC = "no table concerns the keyword"
NO_SUCH_SHEET = "no such sheet"


def check_options(options: Mapping[str, str]) -> None:
    if options.get("method", "").lower() not in ("", "default", "paper"):
        raise ValueError(f"method={options['method']}: expected default or paper")
    if options.get("pages"):
        from saguru.extractors.tables.readers.pdf import page_numbers

        page_numbers(options["pages"])


def relevant(document: Document, subject: Subject) -> bool:
    """Any workbook, PDF or CSV, and a page whose tables hold some numbers."""
    if not is_markup(document):
        return document.format in ("workbook", "PDF", "text")
    texts = (document.text_of(cell) for cell in document.tree.iter("td"))
    figures = (text for text in texts if text and read_text(text).kind is CellKind.NUMBER)
    return len(list(islice(figures, MIN_PAGE_FIGURES))) == MIN_PAGE_FIGURES


def extract(document: Document, subject: Subject) -> Iterator[Cell | HeaderTree]:
    """Options: ``sheets`` and ``pages`` (with commas), ``trees`` and ``method``. Faults come last."""
    with_trees = subject.options.get("trees", "").lower() in ("yes", "true", "1")
    reason, found = NO_TABLE, False
    for outcome in _read(document, subject):
        if isinstance(outcome, Loser):
            reason = OFF_TOPIC if outcome.reason.startswith(OFF_TOPIC) else reason
            continue
        found = True
        if with_trees:
            yield outcome.tree()
        yield from outcome.cells()
    if not found:
        raise Rejected(reason)


def explain(document: Document, subject: Subject) -> Iterator[Loser]:
    """The sheets and tables that gave nothing, and the columns that were taken for repeats of the stub."""
    for outcome in _read(document, subject):
        if isinstance(outcome, Loser):
            yield outcome
            continue
        table = outcome.table
        for column in table.panel.repeats:
            box = table.box._replace(left=column, right=column)
            yield Loser(outcome.context.title or "", "repeats the row labels", f"{table.sheet.name}!{box}")


def searchable_text(document: Document) -> str:
    """A workbook's sheet names and words, each once. Sheets that cannot be read are passed over."""
    texts: dict[str, None] = {}
    size = 0
    for tab in tabs_of(document):
        texts[tab.name] = None
        try:
            rows = tab.read().values.values() if size < MAX_SEARCHABLE_CHARACTERS else ()
        except Refused:
            continue
        for text in dict.fromkeys(value for row in rows for value in row.values() if type(value) is str):
            if text not in texts and size < MAX_SEARCHABLE_CHARACTERS and read_text(text).kind is CellKind.TEXT:
                texts[text] = None
                size += len(text)
    return "\n".join(" ".join(text.split()) for text in texts)


def texts(document: Document, subject: Subject) -> Iterator[str]:
    """All in which a keyword is looked for."""
    yield document.title if is_markup(document) else ""
    yield from (table.text() for table in _read(document, subject) if not isinstance(table, Loser))


def _read(document: Document, subject: Subject) -> Iterator[TidyTable | Loser]:
    topic = KeywordFilter(subject.keyword) if subject.keyword else None
    page_title = document.title if topic and is_markup(document) else ""
    faults: list[Refused] = []
    tabs = _chosen(_tabs(document, subject.options.get("pages", ""), faults), subject.options.get("sheets", ""), faults)
    paper_only = subject.options.get("method", "").lower() == "paper"
    for tab in tabs:
        try:
            tables = tidy_sheet(tab.read(), hidden=tab.hidden, paper_only=paper_only)
        except Refused as refusal:
            faults.append(Refused(refusal.reason, f"{tab.name}: {refusal.detail}" if tab.name else refusal.detail))
            continue
        if not tables:
            yield Loser(tab.name, NO_TABLE, tab.name)
        for table in tables:
            title = table.context.title or ""
            if table.is_chart:
                yield Loser(title, "figures without labels, as in a chart", f"{tab.name}!{table.table.box}")
            elif topic and (word := topic.lack(f"{page_title}\n{table.text()}", title)):
                yield Loser(title, f"{OFF_TOPIC}: {word} is missing", f"{tab.name}!{table.table.box}")
            else:
                yield table
    if faults:
        worst = min(faults, key=lambda fault: isinstance(fault, PartlyRead))
        raise type(worst)(worst.reason, "; ".join(fault.detail for fault in faults[:3]))


def _tabs(document: Document, pages: str, faults: list[Refused]) -> Iterator[Tab]:
    try:
        yield from tabs_of(document, pages)
    except PartlyRead as fault:
        faults.append(fault)


def _chosen(every: Iterator[Tab], wanted: str, faults: list[Refused]) -> Iterable[Tab]:
    """The sheets that ``sheets`` names. It is a fault if it names any that is not there."""
    if not wanted:
        return every
    tabs = list(every)
    places = {str(place + 1): place for place in range(len(tabs))}
    places |= {fold(tab.name).strip(): place for place, tab in enumerate(tabs)}
    whole = fold(wanted).strip()
    names = [whole] if whole in places else [name.strip() for name in re.split("[,、]", whole) if name.strip()]
    chosen = [tabs[place] for place in sorted({places[name] for name in names if name in places})]
    if missing := [name for name in names if name not in places]:
        there = ", ".join(tab.name for tab in tabs[:20])
        faults.append(Refused(NO_SUCH_SHEET, f"{', '.join(missing)}; the file has {there or 'no named sheet'}"))
    return chosen
