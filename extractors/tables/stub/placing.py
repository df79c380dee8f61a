"""Makes labels of the stub's cells, and sets aside its codes, units, footnote marks and translations."""

import re
from functools import lru_cache

from saguru.extractors.tables import labels
from saguru.extractors.tables.cells import written
from saguru.extractors.tables.grid import CellValue, Style
from saguru.extractors.tables.periods import is_same_year
from saguru.extractors.tables.stub.body import BRACKETS, Body
from saguru.extractors.tables.stub.roles import DITTO, SUFFIX, column_roles
from saguru.extractors.tables.zone import Label, Zone
from saguru.extractors.text import display_width, has_japanese

SPACES_PER_INDENT = 2
_DRAWING = re.compile(r"[{}｛｝⎧-⎭│┃┌-╋ ]+")  # a brace, or a piece of one


def place_labels(body: Body, *, paper_only: bool = False) -> tuple[Zone, dict[tuple[int, str], str]]:
    """The stub's labels, and what was set aside, by lane and role. In the paper every cell is a label."""
    sheet = body.table.sheet
    zone = Zone(sheet, [row.number for row in body.rows], body.label_columns, is_stub=True)
    roles = column_roles(body.table.panel.stub)
    asides: dict[tuple[int, str], str] = {}
    latest: dict[int, str] = {}  # each column's last text, for ditto marks
    for lane, row in enumerate(body.rows):
        last: Label | None = None
        code_column = None
        cells = [(column, row.values[column]) for column in zone.depths if column in row.values]
        for column, value in cells:
            spot, style = (lane, column - zone.depths[0]), sheet.style(row.number, column)
            text, is_last = written(value, style), column == cells[-1][0]
            if spot in zone.at or not text or _DRAWING.fullmatch(text):
                continue
            if not is_last and (above := zone.at.get((lane - 1, spot[1]))) and is_same_year(above.text, text):
                continue  # 2018 under 平成30年
            text = latest[column] = latest.get(column, text) if text in DITTO else text
            if not paper_only and (role := _role(roles.get(column), text, last, is_last)):
                asides[lane, role] = (role == "unit" and labels.bare_unit(text)) or text
                code_column = column if role == "code" else code_column
            elif last and not paper_only and spot not in zone.outside and _carries_on(last, text):
                last.text += f" {text}"
            else:
                last = zone.add(text, spot, sheet.box(row.number, column))
                last.indent, last.bold = _indent(value, style), style.bold
                if code_column is not None:  # The label is as far in as its code.
                    last.code = asides[lane, "code"]
                    last.indent += SPACES_PER_INDENT * (code_column - column + 1)
                    code_column = None
    return zone, asides


def _role(role: str | None, text: str, last: Label | None, is_last: bool) -> str | None:
    """What a cell is, if it is no label, given its column's role and the label to its left."""
    if role == "code":
        return role if (labels.is_code(text) and (last or not is_last)) or text == "-" else None
    if role == "identifier" and last and not has_japanese(text):
        return "code"
    if role == "twin":
        if labels.is_western_year(text) and (last or not is_last):
            return "year"
        return role if last and not has_japanese(text) else None
    if not is_last and labels.is_enumerator(text):
        return "code"
    is_mark = (text in "-－―" or (labels.is_reference(text) and not text.isalnum())) if last else text in "※*＊"
    if is_mark and (last or not is_last):
        return "mark"
    return "unit" if role == "unit" or (last and text[0] in BRACKETS and labels.bare_unit(text)) else None


def _carries_on(last: Label, text: str) -> bool:
    """Whether a cell ends the label to its left: 23 and 年, 0 and ～ and 4, or 総 and 数."""
    before, after = labels.tight(last.text), labels.tight(text)
    if before[-1] in "~〜" or (SUFFIX.fullmatch(after) and (before[-1].isdecimal() or before[-1] in "元年歳月")):
        return True
    letters = len(after) == 1 and all(len(piece) == 1 for piece in last.text.split())
    return letters and has_japanese(before) and has_japanese(after) and (after not in "男女計" or before in "合小総")


@lru_cache(maxsize=2**12)
def _indent(value: CellValue, style: Style) -> int:
    """In half-width spaces. Spaces that only pad a centred text do not count."""
    text = style.format.prefix + value if isinstance(value, str) else ""
    lead = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    spaces = display_width(lead)
    spaces += SPACES_PER_INDENT * (len(text) - len(text.lstrip(".")))  # Tables for screen readers indent with dots.
    if style.align in ("center", "centerContinuous"):
        return max(spaces - display_width(text[len(text.rstrip()) :]), 0)
    return spaces + (0 if style.align == "right" else SPACES_PER_INDENT * style.indent)
