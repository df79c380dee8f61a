"""The text around a table: its title, its unit and its notes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import SheetRow
from saguru.extractors.tables.cells import written
from saguru.extractors.tables.grid import Sheet
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.terms import read_term

# Every record repeats them, so they are bounded.
MAX_TITLE_LINES = 4
MAX_TITLE_CHARACTERS = 300
MAX_NOTE_CHARACTERS = 2000
MAX_NOTES = 60
_CONTINUED = re.compile(r"[(（]?(?:つづき|続き|続|continued|cont'?d?\.?)[)）]?$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\(?[a-z]\)|\d\)|released|publishedon")
_ASIDE_OPENING = re.compile(r"[(\[〔]|単位|各年|as|\D{0,2}[\d元]+[年月][\d年月日度末]*(?:現在|時点)")
_TIERS = re.compile(r"[上中下]段\s*[:：は]?\s*([^\s/／、,，)）]+)")


@dataclass(slots=True)
class Context:
    title: str | None = None
    unit: str | None = None
    notes: list[str] = field(default_factory=list)

    def add_notes(self, texts: Iterable[str]) -> None:
        self.notes += islice(texts, max(MAX_NOTES - len(self.notes), 0))

    def note_text(self) -> str | None:
        text = "\n".join(dict.fromkeys(self.notes))
        return (text if len(text) <= MAX_NOTE_CHARACTERS else text[:MAX_NOTE_CHARACTERS] + "…") or None

    def tiers(self) -> list[str]:
        """The units of a label's upper and lower rows, as in 上段：件数／下段：％."""
        return next((found for note in self.notes if len(found := _TIERS.findall(note)) > 1), [])

    def unit_for(self, is_rate: bool) -> str | None:
        """A table's 人，％ is 人 for its counts and ％ for its rates."""
        if not self.unit:
            return None
        units = [unit.strip() for unit in re.split(r"[，、・]|,(?!\d)| and ", self.unit)]
        fitting = [unit for unit in units if labels.is_rate(unit) == is_rate]
        if len(fitting) == 1:
            return labels.unit_in(fitting[0]) or fitting[0]  # 人数（人）
        return None if is_rate and not fitting else self.unit


def texts_of(sheet: Sheet, row: SheetRow) -> list[str]:
    """A row outside the tables. Its cells are one sentence, but for a unit or a date in the corner."""
    texts = [written(value, sheet.style(row.number, column)) for column, value in row.values.items()]
    if len(texts) == 1 or labels.is_note(texts[0]):
        return [" ".join(texts)]
    asides = [text for text in texts if _is_only_aside(text)]
    return list(filter(None, (" ".join(dict.fromkeys(text for text in texts if text not in asides)), *asides)))


def _is_only_aside(text: str) -> bool:
    is_aside = labels.is_aside(text) and _ASIDE_OPENING.match(labels.tight(text)) and not labels.is_title(text)
    return bool(is_aside or labels.bare_unit(text))


def _is_remark(text: str) -> bool:
    return labels.is_note(text) or (_FOOTNOTE.match(labels.tight(text)) is not None and len(text) > 25)


def read_contexts(tables: list[Table]) -> list[Context]:
    """One for each of a sheet's tables, top to bottom. The text between two is shared out between them."""
    contexts: list[Context] = []
    previous: Table | None = None
    for table in tables:
        if previous and table.above is previous.above:  # another panel of the same block
            contexts.append(contexts[-1])
            continue
        above = table.above
        if previous:
            cut = _end_of_notes(above, previous.body[-1].number)
            contexts[-1].add_notes(_flat(table.sheet, above[:cut]))
            above = above[cut:]
        context = _read_above([*_page_text(table.sheet), *_flat(table.sheet, above)])
        is_continued = contexts and context.title in (None, contexts[-1].title)
        if is_continued or (contexts and _CONTINUED.search((context.title or "").rstrip(" -－―"))):
            before = contexts[-1]
            before.add_notes(context.notes)
            context = Context(before.title, context.unit or before.unit, before.notes)
        if contexts and not context.tiers():
            tiered = (note for note in contexts[-1].notes[:MAX_TITLE_LINES] if len(_TIERS.findall(note)) > 1)
            context.notes += islice(tiered, 1)
        contexts.append(context)
        previous = table
    if previous:
        contexts[-1].add_notes(_flat(previous.sheet, previous.below))
        contexts[-1].add_notes(filter(labels.is_note, previous.sheet.below))
    return contexts


def _flat(sheet: Sheet, rows: Iterable[SheetRow]) -> list[str]:
    return [text for row in rows for text in texts_of(sheet, row)]


def _page_text(sheet: Sheet) -> list[str]:
    """Of what a page says above a table, its heading, the last line, and any unit or term."""
    lines = sheet.above
    return [
        line
        for line in lines
        if line in (lines[0], lines[-1]) or _is_only_aside(line) or read_term(line) or labels.is_title(line)
    ]


def _end_of_notes(rows: list[SheetRow], last: int) -> int:
    """How many of the rows between two tables are notes on the first."""
    count = 0
    for place, row in enumerate(rows):
        text = next(iter(row.texts.values()), "")
        if labels.is_title(text):
            break
        adjacent = row.number == (rows[place - 1].number if place else last) + 1
        if _is_remark(text) or (adjacent and count == place > 0 and text[:1].isspace()):
            count = place + 1
        elif not adjacent:
            break
    return count


def _read_above(texts: list[str]) -> Context:
    context = Context()
    lines: list[str] = []
    for text in texts:
        is_remark = labels.is_note(text) and "単位" not in text
        context.unit = labels.bare_unit(text) or (None if is_remark else labels.unit_in(text)) or context.unit
        if labels.bare_unit(text):
            continue
        is_note = _is_only_aside(text) or (_is_remark(text) and (lines or not text.endswith("。")))
        if is_note and not labels.is_title(text):
            context.notes.append(text)
        else:
            lines.append(text)
    numbered = next((place for place in reversed(range(len(lines))) if labels.is_title(lines[place])), None)
    start = max(len(lines) - MAX_TITLE_LINES, 0) if numbered is None else numbered
    context.notes[:0] = lines[:start] + lines[start + MAX_TITLE_LINES :]
    del context.notes[MAX_NOTES:]
    context.title = " ".join(lines[start : start + MAX_TITLE_LINES])[:MAX_TITLE_CHARACTERS] or None
    return context
