"""Makes labels of the stub's cells, and sets aside its codes, units, footnote marks and translations."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from saguru.extractors.tables import labels
from saguru.extractors.tables.blocks import Row
from saguru.extractors.tables.cells import written
from saguru.extractors.tables.grid import Style, Value
from saguru.extractors.tables.periods import is_same_year
from saguru.extractors.tables.stub.body import BRACKETS, Body
from saguru.extractors.tables.stub.roles import DITTO, SUFFIX, column_roles
from saguru.extractors.tables.zone import Label, Zone
from saguru.extractors.text import display_width, has_japanese

SPACES_PER_INDENT = 2
_DRAWING = re.compile(r"[{}｛｝⎧-⎭│┃┌-╋ ]+")  # a brace, or a piece of one


@dataclass(slots=True)
class Placed:
    zone: Zone
    # By lane:
    units: dict[int, str] = field(default_factory=dict)
    codes: dict[int, str] = field(default_factory=dict)
    twins: dict[int, str] = field(default_factory=dict)


def place_labels(body: Body, *, paper_only: bool = False) -> Placed:
    placed = Placed(Zone(body.table.sheet, [row.number for row in body.rows], body.label_columns, is_stub=True))
    roles = None if paper_only else column_roles(body.table.panel.stub)
    latest: dict[int, str] = {}  # each column's last label, for ditto marks
    for lane, row in enumerate(body.rows):
        _place_row(placed, lane, row, roles, latest)
    return placed


def _place_row(placed: Placed, lane: int, row: Row, roles: dict[int, str] | None, latest: dict[int, str]) -> None:
    """Without ``roles`` every cell is a label, as in the paper."""
    zone, sheet = placed.zone, placed.zone.sheet
    last: Label | None = None
    code: tuple[int, str] | None = None
    cells = [(column, row.values[column]) for column in zone.depths if column in row.values]
    for place, (column, value) in enumerate(cells):
        spot = (lane, column - zone.depths[0])
        style = sheet.style(row.number, column)
        text = written(value, style)
        if spot in zone.at or not text or (roles is not None and _DRAWING.fullmatch(text)):
            continue
        is_last = place == len(cells) - 1
        if not is_last and (above := zone.at.get((lane - 1, spot[1]))) and is_same_year(above.text, text):
            continue  # 2018 under 平成30年
        role = None if roles is None else _role(roles.get(column), text, last, is_last)
        if role:
            _set_aside(placed, role, lane, text)
            code = (column, text) if role == "code" else code
        elif last and roles is not None and spot not in zone.outside and _carries_on(last, text):
            last.text += f" {text}"
        else:
            text = latest[column] = latest.get(column, text) if text in DITTO else text
            last = zone.add(text, spot, sheet.box(row.number, column))
            last.indent, last.bold = _indent(value, style), style.bold
            if code:
                last.code, last.indent = code[1], last.indent + SPACES_PER_INDENT * (code[0] - column + 1)
                code = None


def _role(role: str | None, text: str, last: Label | None, is_last: bool) -> str | None:
    """What a cell is, if it is no label, given its column's role and the label to its left."""
    if role == "code":
        return role if (labels.is_code(text) and (last or not is_last)) or text == "-" else None
    if role == "identifier" and last and not has_japanese(text):
        return "code"
    if role == "twin":
        return role if last and (not has_japanese(text) or labels.is_western_year(text)) else None
    if not is_last and labels.is_enumerator(text):
        return "code"
    if not (last or is_last) and text in "※*＊":
        return "mark"
    if last and (text in ("-", "－", "―") or (labels.is_reference(text) and not text.isalnum())):
        return "mark"
    return "unit" if role == "unit" or (last and text[0] in BRACKETS and labels.bare_unit(text)) else None


def _set_aside(placed: Placed, role: str, lane: int, text: str) -> None:
    if role == "code":
        placed.codes[lane] = text
    elif role == "unit":
        placed.units[lane] = placed.units.get(lane - 1, text) if text in DITTO else labels.bare_unit(text) or text
    elif role == "twin" and labels.is_western_year(text):
        placed.twins[lane] = text


def _carries_on(last: Label, text: str) -> bool:
    """Whether a cell ends the label to its left: 23 and 年, 0 and ～ and 4, or 総 and 数."""
    if last.is_wide:
        return False
    before, after = labels.tight(last.text), labels.tight(text)
    if before[-1] in "~〜" or (SUFFIX.fullmatch(after) and (before[-1].isdecimal() or before[-1] in "元年歳月")):
        return True
    letters = len(after) == 1 and all(len(piece) == 1 for piece in last.text.split())
    return letters and has_japanese(before) and has_japanese(after) and (after not in "男女計" or before in "合小総")


@lru_cache(maxsize=2**12)
def _indent(value: Value, style: Style) -> int:
    """In half-width spaces. Spaces that only pad a centred text do not count."""
    text = style.format.prefix + value if isinstance(value, str) else ""
    lead = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
    spaces = display_width(lead)
    spaces += SPACES_PER_INDENT * (len(text) - len(text.lstrip(".")))  # Tables for screen readers indent with dots.
    if style.align in ("center", "centerContinuous"):
        return max(spaces - display_width(text[len(text.rstrip()) :]), 0)
    return spaces + (0 if style.align == "right" else SPACES_PER_INDENT * style.indent)
