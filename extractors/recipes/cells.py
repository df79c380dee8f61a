"""Puts together names and amounts that stand in separate elements: tables, which the paper could not read."""

import re
from itertools import islice, pairwise

from saguru.extractors.document import Document
from saguru.extractors.page.lines import Line
from saguru.extractors.page.tidy import Element
from saguru.extractors.recipes.amounts import is_unit, may_open_amount
from saguru.extractors.recipes.headings import read_heading
from saguru.extractors.recipes.ingredients import MAX_LINE, IngredientLine
from saguru.extractors.recipes.numbering import read_number
from saguru.extractors.recipes.rows import MAY_HOLD_AMOUNT, Row, controls, spaced
from saguru.extractors.recipes.vocabulary import is_sentence, narrow
from saguru.extractors.text import has_japanese
from saguru.extractors.values.money import is_price

MAX_CELLS = 4  # a quantity, a unit, a name and a note
MAX_AMOUNT = 40  # characters
_WORDY = re.compile(r"^[^(]*?(?:[a-z]{2,} ){3}|^[A-Z][a-z]+,? \d")  # a quick no
_LETTER = re.compile(r"\W*[A-Fa-f★☆●○◎]\W*")


class Joiner:
    """Finds lines that are only an amount, and the names that they belong to."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.rows: dict[int, list[Row]] = {}  # by first line; the other lines of a row have an empty list
        self.seen: set[tuple[Element | None, str | None]] = set()

    def join(self, lines: list[Line]) -> dict[int, list[Row]]:
        for line in lines:
            if line.number in self.rows or not _is_amount(line.text):
                continue
            holder, span = self._holder(line)
            if holder.tag == "tr" and self._join_table(holder):
                continue
            if line.block.tag == "dd" and self._join_definitions(line):
                continue
            if len(span) <= MAX_CELLS and self._join_entry(holder):
                self._join_siblings(holder)
            elif not self._join_columns(line):
                self._join_neighbour(line, span)
        return self.rows

    def _holder(self, line: Line) -> tuple[Element, range]:
        """The smallest element that holds more than this line."""
        element = line.block
        while len(span := self.document.spans.get(element, ())) < 2 and (parent := element.getparent()) is not None:
            element = parent
        return element, span or range(line.number, line.number + 1)

    def _lines(self, element: Element) -> list[Line]:
        span = self.document.spans.get(element, range(0))
        return self.document.lines[span.start : span.stop]

    def _add(self, cells: list[Line], element: Element, notes: list[Line] | None = None) -> None:
        first, last = cells[0], (notes or cells)[-1]
        note = " ".join(line.text for line in notes or ())
        shown = [line for line in cells if not _is_price(line)] or cells  # shops price each ingredient
        text = " ".join(map(spaced, shown))
        self.rows |= {line.number: [] for line in [*cells, *(notes or ())]}
        self.rows[first.number] = [Row(text, first, element, last.number, len(cells), note)]

    def _join_entry(self, element: Element) -> bool:
        cells = self._lines(element)
        amounts = [place for place, line in enumerate(cells) if _is_amount(line.text)]
        apart = len(amounts) > 1 and amounts[-1] - amounts[0] >= len(amounts)
        names = [line for line in cells if not (_is_amount(line.text) or is_unit(line.text) or _is_price(line))]
        if apart or not names or any(line.number in self.rows or read_heading(narrow(line.text)) for line in cells):
            return False
        if amounts == [0] and _is_step_number(cells[0], names[0]):
            return False
        if len(names) > 1 and any(map(has_amount, names)):
            return False
        self._add(cells, element)
        return True

    def _join_siblings(self, element: Element) -> None:
        """Entries laid out like one that has an amount are entries too, whatever their second cell says."""
        key = element.getparent(), element.get("class")
        if key[0] is None or key in self.seen:
            return
        self.seen.add(key)
        for sibling in key[0].iterchildren(str(element.tag)):
            if sibling.get("class") == key[1] and 1 < len(self.document.spans.get(sibling, ())) <= MAX_CELLS:
                self._join_entry(sibling)

    def _join_table(self, row: Element) -> bool:
        body = row.getparent()
        if body is not None and (body, "table") not in self.seen:
            self.seen.add((body, "table"))
            heads = [
                head
                for above in islice(body.itersiblings(preceding=True), 1)
                if above.tag == "thead"
                for head in above.iterchildren("tr")
            ]
            for sibling in [*heads, *body.iterchildren("tr")]:
                if 1 < len(self.document.spans.get(sibling, ())) <= 3 * MAX_CELLS:
                    self._join_table_row(sibling)
        return self.document.spans[row].start in self.rows

    def _join_table_row(self, row: Element) -> None:
        """Read name and amount, less a group's cell before them and remarks after. A row may have several pairs."""
        cells = self._lines(row)
        numbers = all(narrow(line.text).strip("(). ").isdigit() for line in cells)
        if numbers or any(line.number in self.rows for line in cells) or _is_step_number(cells[0], cells[1]):
            return
        columns = [lines for cell in row if (lines := self._lines(cell))]
        if (
            len(columns) < 2
            or any(len(lines) > 2 for lines in columns)
            or (len(columns[0]) > 1 and len(columns[1]) > 1)
        ):
            return
        if all(is_sentence(narrow(line.text[:MAX_LINE]), has_japanese(line.text)) for line in cells[:2]):
            return
        heading = read_heading(narrow(cells[0].text))
        if controls().match(narrow(cells[1].text)) and (heading or cells[1].block.tag == "th"):
            kept = cells[0] if heading else cells[1]  # of the columns' heads, one that is no ingredient's name
            self.rows |= {line.number: [] for line in cells if line is not kept}
            return
        spans_rows = cells[0].block.get("rowspan", "1") != "1"
        if heading or (len(cells) > 2 and (spans_rows or _LETTER.fullmatch(narrow(cells[0].text)))):
            self.rows[cells[0].number] = [Row(cells[0].text, cells[0], cells[0].block, cells[0].number)]
            cells = cells[1:]
        while len(cells) > 1:
            amounts = [place for place, line in enumerate(cells) if _is_amount(line.text) or is_unit(line.text)]
            end = len(cells) if amounts[:1] == [0] else amounts[0] + 1 if amounts else 2
            end += end < len(cells) and is_unit(cells[end].text)
            more = any(place > end for place in amounts)
            self._add(cells[:end], row, None if more else cells[end:])
            cells = cells[end:] if more else []

    def _join_definitions(self, line: Line) -> bool:
        """Where one term has an amount for its definition, so have the others, however they are worded."""
        parent = line.block.getparent()
        if parent is not None and (parent, "dl") not in self.seen:
            self.seen.add((parent, "dl"))
            for term, definition in pairwise(parent):
                following = definition.getnext()
                if (term.tag, definition.tag) != ("dt", "dd") or (following is not None and following.tag == "dd"):
                    continue
                cells = [*self._lines(term)[:2], *self._lines(definition)[:2]]
                if len(cells) == 2 and _is_entry(*cells) and cells[0].number not in self.rows:
                    self._add(cells, term)
        return line.number in self.rows

    def _join_columns(self, line: Line) -> bool:
        """All the names in one cell and all the amounts in the next, a line each."""
        for cell in islice([line.block, *islice(line.block.iterancestors(), 2)], 3):
            before = cell.getprevious()
            span = self.document.spans.get(cell, range(0))
            if before is None or len(span) < 2 or span.start != line.number:
                continue
            names, amounts = self._lines(before), self._lines(cell)
            if len(names) == len(amounts) and sum(_is_amount(amount.text) for amount in amounts) > 0.7 * len(amounts):
                for name, amount in zip(names, amounts, strict=True):
                    self._add([name, amount], name.block)
                return True
        return False

    def _join_neighbour(self, line: Line, span: range) -> None:
        """In a flat run such as a dl, a Japanese amount follows its name and a Western one leads."""
        lines = self.document.lines
        trails = line.block.tag == "dd" or (self.document.is_japanese and line.block.tag != "dt")
        other = line.number + (-1 if trails else 1)
        if other not in span or other in self.rows:
            return
        name = lines[other]
        follower = lines[min(line.number + 1, len(lines) - 1)]
        if trails and _is_price(name) and other - 1 in span and other - 1 not in self.rows:
            self._add([lines[other - 1], name, line], lines[other - 1].block)
        elif _is_amount(name.text) or read_heading(narrow(name.text)) or name.block.tag in ("h1", "h2", "h3", "h4"):
            return
        elif not _is_step_number(line, follower) and not (
            trails and is_sentence(narrow(name.text), has_japanese(name.text))
        ):
            self._add([name, line] if trails else [line, name], name.block)


def _is_amount(text: str) -> bool:
    if len(text) > MAX_AMOUNT or ("ぁ" <= text[0] <= "鿿" and text[0] != "・" and not may_open_amount(text[0])):
        return False
    if not MAY_HOLD_AMOUNT.search(narrow(text)):
        return False
    if text.isascii() and _WORDY.search(text):
        return False
    return IngredientLine(text).is_only_amount or text == "〃"


def _is_prose_or_heading(line: Line) -> bool:
    text = narrow(line.text[:MAX_LINE])
    return read_heading(text) is not None or is_sentence(text, has_japanese(text))


def _is_entry(name: Line, amount: Line) -> bool:
    if _is_amount(name.text) or _is_prose_or_heading(name) or _LETTER.fullmatch(narrow(name.text)):
        return False
    return _is_amount(amount.text) or not (
        has_amount(name) or _is_prose_or_heading(amount) or len(amount.text) > MAX_AMOUNT
    )


def _is_price(line: Line) -> bool:
    return is_price(line.text[:MAX_AMOUNT])


def has_amount(line: Line) -> bool:
    amount = IngredientLine(line.text).amount
    return amount is not None and amount.sure


def _is_step_number(number: Line, follower: Line) -> bool:
    text = narrow(follower.text[:MAX_LINE])
    found = read_number(narrow(number.text[:20]), "")
    return (
        found is not None
        and found.end >= len(number.text)
        and (text == narrow(number.text) or is_sentence(text, has_japanese(text)))
    )
