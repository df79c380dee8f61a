"""The paths of a table's rows."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import groupby, pairwise, takewhile

from saguru.extractors.tables import labels
from saguru.extractors.tables.axes import Line, chains_of, line_of
from saguru.extractors.tables.blocks import Row
from saguru.extractors.tables.bold import Weighed, bold_parents
from saguru.extractors.tables.cells import number_in, written
from saguru.extractors.tables.columns import MAX_STUB_COLUMNS
from saguru.extractors.tables.grid import Style, Value
from saguru.extractors.tables.joining import runs_on
from saguru.extractors.tables.layout import Table
from saguru.extractors.tables.outline import Entry, Outline
from saguru.extractors.tables.periods import is_same_year, read_period
from saguru.extractors.tables.stub_roles import DITTO, SUFFIX, column_roles
from saguru.extractors.tables.zone import Label, Zone
from saguru.extractors.text import display_width, has_japanese
from saguru.extractors.values import ERAS

SPACES_PER_INDENT = 2
MAX_HEADING_CHARACTERS = 120
MAX_ACRONYM = 4
MIN_FULL_LINE = 8  # characters
SPARSE_SHARE = 0.6  # of the data cells filled; chosen on real sheets
_BRACKETS = "(（【〔[<＜〈《"
_DRAWING = re.compile(r"[{}｛｝⎧-⎭│┃┌-╋ ]+")  # a brace, or a piece of one
_SECTION, _BANNER = 1, 3


class Stub:
    def __init__(self, table: Table, *, paper_only: bool = False) -> None:
        self._table = table
        self._sheet = table.sheet
        self._paper_only = paper_only
        self._data_columns = {column.number for column in table.panel.data}
        self._worded = {column.number for column in table.panel.data if column.is_text}
        self.notes: list[Row] = []  # found among the rows
        self.unit_rows: list[Row] = []  # rows that give the units of those below
        self._rows = [row for row in table.body if self._is_lane(row)]
        self._data_lanes = {lane for lane, row in enumerate(self._rows) if self._has_data(row)}
        self._roles = {} if paper_only else column_roles(table.panel.stub)
        self._zone = Zone(table.sheet, [row.number for row in self._rows], self._depths(), is_stub=True)
        self._units: dict[int, str] = {}
        self._codes: dict[int, str] = {}
        self._twins: dict[int, str] = {}
        self._latest: dict[int, str] = {}  # the last label of each column

    def _has_data(self, row: Row) -> bool:
        if not self._data_columns.isdisjoint(row.figures) or not self._worded.isdisjoint(row.texts):
            return len(row.values) > 1 or not row.texts or not self._table.panel.stub or not self._worded
        stub = self._table.panel.stub
        return bool(stub) and min(row.values) <= stub[-1].number and not self._data_columns.isdisjoint(row.texts)

    def _is_lane(self, row: Row) -> bool:
        if row.has_data and not self._data_columns.isdisjoint(row.figures):
            return True
        over_data = [text for column, text in row.texts.items() if column in self._data_columns - self._worded]
        if over_data and all(map(labels.bare_unit, over_data)):
            self.unit_rows.append(row)
            row = Row(row.number, {c: v for c, v in row.values.items() if c < self._table.first_data_column})
            return bool(row.values)
        first = next(iter(row.texts.values()), "")
        is_dating = (
            len(row.values) == 1
            and labels.is_aside(first)
            and "現在" in labels.tight(first)
            and first.strip()[0] in _BRACKETS
        )
        if self._worded.isdisjoint(row.texts) and (
            is_dating or labels.is_note(first) or len(first.strip()) > MAX_HEADING_CHARACTERS
        ):
            self.notes.append(row)
            return False
        return True

    def _depths(self) -> range:
        """The stub's columns, with those on either side that only headings or lines use."""
        table = self._table
        if not table.panel.stub:
            return range(0)
        left, stop = table.panel.stub[0].number, table.panel.stub[-1].number + 1
        for row in self._rows:
            if row.texts and left - 3 <= (first := next(iter(row.values))) < left and not row.has_data:
                left = first
        if (
            left
            and any(self._sheet.style(row.number, left - 1).left for row in self._rows[:3])
            and not any(left - 1 in row.values for row in self._rows)
        ):
            left -= 1
        return range(max(left, stop - 2 * MAX_STUB_COLUMNS), stop)

    def lines(self) -> list[Line]:
        for lane, row in enumerate(self._rows):
            self._place_labels(lane, row)
        chains = chains_of(self._zone, self._data_lanes, paper_only=self._paper_only)
        if not self._paper_only:
            chains = self._outlined(chains)
        units = {row.number for row in self.unit_rows}
        lines = []
        for lane in sorted(self._data_lanes):
            if self._rows[lane].number not in units:
                line = line_of(self._rows[lane].number, chains[lane])
                line.unit = self._units.get(lane) or self._unit_on_the_right(lane) or line.unit
                line.code = self._codes.get(lane, line.code)
                line.twin = self._twins.get(lane, line.twin)
                lines.append(line)
        return lines

    def _unit_on_the_right(self, lane: int) -> str | None:
        texts = self._rows[lane].texts
        for column in self._table.panel.repeats:
            if column in texts and list(texts.values()).count(texts[column]) == 1:  # or it is the label again
                return labels.bare_unit(texts[column])
        return None

    def _place_labels(self, lane: int, row: Row) -> None:
        zone, sheet = self._zone, self._sheet
        last: Label | None = None
        code: tuple[int, str] | None = None
        cells = [(column, row.values[column]) for column in zone.depths if column in row.values]
        for place, (column, value) in enumerate(cells):
            spot = (lane, column - zone.depths[0])
            style = sheet.style(row.number, column)
            text = written(value, style)
            if spot in zone.at or not text or (_DRAWING.fullmatch(text) and not self._paper_only):
                continue
            is_last = place == len(cells) - 1
            if not is_last and (above := zone.at.get((lane - 1, spot[1]))) and is_same_year(above.text, text):
                continue  # 2018 under 平成30年
            role = self._role(column, text, last, is_last)
            if role == "code":
                code = (column, text)
                self._codes[lane] = text
            elif role:
                self._set_aside(role, lane, text)
            elif last and not self._paper_only and self._carries_on(last, text, spot):
                last.text += f" {text}"
            else:
                text = self._latest[column] = self._latest.get(column, text) if text in DITTO else text
                last = zone.add(text, spot, sheet.box(row.number, column))
                last.indent, last.bold = _indent(value, style), style.bold
                if code:
                    last.code, last.indent = code[1], last.indent + SPACES_PER_INDENT * (code[0] - column + 1)
                    code = None

    def _role(self, column: int, text: str, last: Label | None, is_last: bool) -> str | None:
        """What a cell of the stub is, if it is no label."""
        if self._paper_only:
            return None
        role = self._roles.get(column)
        if role == "code":
            return role if (labels.is_code(text) and (last or not is_last)) or text == "-" else None
        if role == "identifier" and last and not has_japanese(text):
            return "code"
        if role == "twin":
            return role if (last and not has_japanese(text)) or (labels.is_western_year(text) and last) else None
        if not is_last and labels.is_enumerator(text):
            return "code"
        if not (last or is_last) and text in "※*＊":
            return "mark"
        if last and (text in ("-", "－", "―") or (labels.is_reference(text) and not text.isalnum())):
            return "mark"
        return "unit" if role == "unit" or (last and text[0] in _BRACKETS and labels.bare_unit(text)) else None

    def _set_aside(self, role: str, lane: int, text: str) -> None:
        if role == "unit":
            self._units[lane] = self._units.get(lane - 1, text) if text in DITTO else labels.bare_unit(text) or text
        elif role == "twin" and labels.is_western_year(text):
            self._twins[lane] = text

    def _carries_on(self, last: Label, text: str, spot: tuple[int, int]) -> bool:
        """Whether a cell ends the label to its left: 23 and 年, 0 and ～ and 4, or 総 and 数."""
        if spot in self._zone.outside or last.is_wide:
            return False
        before, after = labels.tight(last.text), labels.tight(text)
        if before[-1] in "~〜" or (SUFFIX.fullmatch(after) and (before[-1].isdecimal() or before[-1] in "元年歳月")):
            return True
        letters = len(after) == 1 and all(len(piece) == 1 for piece in last.text.split())
        return (
            letters and has_japanese(before) and has_japanese(after) and (after not in "男女計" or before in "合小総")
        )

    def _outlined(self, chains: list[list[Label]]) -> list[list[Label]]:
        """Adds the parents that indents and headings show, at each level of each chain."""
        self._join_wrapped(chains)
        self._outdent_closing_totals(chains)
        sections = self._sections(chains)
        leads = self._bold_parents(chains)
        outlines: list[tuple[tuple[str, ...], Outline]] = []
        result = []
        for lane, chain in enumerate(chains):
            if lane in sections and sections[lane].section >= _BANNER:
                chain = [sections[lane].label]
            whole: list[Label] = []
            after_blank = self._follows_blank(lane)
            size = self._size(lane)
            for level, label in enumerate(chain):
                key = tuple(outer.text for outer in whole)
                if level >= len(outlines) or outlines[level][0] != key:
                    outlines[level:] = [(key, Outline())]
                is_leaf = level == len(chain) - 1
                entry = (
                    sections[lane]
                    if is_leaf and lane in sections
                    else Entry(label, is_leaf, 0, size if is_leaf else None, after_blank, is_leaf and lane in leads)
                )
                whole += outlines[level][1].add(entry)
            result.append(whole)
        self._head_repeats(result)
        return result

    def _size(self, lane: int) -> float | None:
        return number_in(self._rows[lane].values.get(self._table.first_data_column))

    def _bold_parents(self, chains: list[list[Label]]) -> set[int]:
        lanes = [lane for lane in sorted(self._data_lanes) if chains[lane]]
        rows = [Weighed(chains[lane][-1].text, chains[lane][-1].bold, self._size(lane)) for lane in lanes]
        return {lanes[place] for place in bold_parents(rows)}

    def _head_repeats(self, chains: list[list[Label]]) -> None:
        """Rows that come round, each time after one that is set off from them (男, then 女), are its children."""
        paths = {
            lane: tuple([label.text for label in chains[lane]]) for lane in sorted(self._data_lanes) if chains[lane]
        }
        counts = Counter(paths.values())
        if len(counts) == len(paths):
            return
        runs = [list(run) for _, run in groupby(paths, key=lambda lane: counts[paths[lane]] > 1)]
        headed = [
            (before[-1], run)
            for before, run in pairwise(runs)
            if len(run) > 1 and counts[paths[run[0]]] > 1 and self._is_set_off(chains[before[-1]], chains[run[0]])
        ]
        starts = Counter(paths[run[0]] for _, run in headed)
        for head, run in headed:
            if starts[paths[run[0]]] == counts[paths[run[0]]]:
                for lane in run:
                    chains[lane] = chains[head] + chains[lane][len(chains[head]) - 1 :]

    def _is_set_off(self, head: list[Label], first: list[Label]) -> bool:
        if head[:-1] != first[:-1] or (read_period(head[-1].text) and read_period(first[-1].text)):
            return False
        one, other = (
            (label.indent, label.bold, self._sheet.style(*label.place).align) for label in (head[-1], first[-1])
        )
        return one != other

    def _join_wrapped(self, chains: list[list[Label]]) -> None:
        """A label may run over two rows, of which only one has the figures."""
        widest = max((len(chain[-1].text) for chain in chains if chain), default=0)
        for lane, chain in enumerate(chains):
            if lane in self._data_lanes or not chain or chain[-1].lane != lane or chain[-1].is_wide:
                continue
            own = chain[-1]
            before, after = (self._neighbour(chains, lane, step) for step in (-1, 1))
            if rest := self._rest_of_heading(chains, lane):
                rest.text, rest.indent, chains[lane] = f"{own.text} {rest.text}", own.indent, []
            elif before and has_japanese(before.text) and labels.is_english(own.text):
                chains[lane] = []
            elif after and has_japanese(own.text) and labels.is_english(after.text):
                after.text, after.indent, chains[lane] = own.text, own.indent, []
            elif (
                after
                and (runs_on(own.text, after.text) or self._is_full_line(chains, lane, widest))
                and not (
                    labels.numbering(after.text)
                    or own.text in ERAS
                    or after.text[0] in _BRACKETS
                    or own.bold > after.bold
                    or self._starts_series(chains, lane)
                )
            ):
                after.text, after.indent, chains[lane] = f"{own.text} {after.text}", own.indent, []
            elif before and self._is_last_line(chains, lane, before):
                before.text, chains[lane] = f"{before.text} {own.text}", []

    def _rest_of_heading(self, chains: list[list[Label]], lane: int) -> Label | None:
        """A second row without figures that goes on in lower case."""
        if lane + 1 in self._data_lanes or lane + 1 == len(chains) or not chains[lane + 1]:
            return None
        own, rest = chains[lane][-1], chains[lane + 1][-1]
        is_next = rest.place == (own.place[0] + 1, own.place[1]) and (lane + 1, own.depth) not in self._zone.beside
        goes_on = own.text[0].isupper() and rest.text[0].islower() and not rest.text.endswith(":")
        return rest if is_next and goes_on and not labels.is_of_which(rest.text) else None

    def _outdent_closing_totals(self, chains: list[list[Label]]) -> None:
        """Accounts indent a total under its last part, which does not make it that part's child."""
        leaves = [chain[-1] if chain else None for chain in chains]
        for lane, (before, own, after) in enumerate(zip(leaves, leaves[1:], [*leaves[2:], None], strict=False)):
            if before and own and own.indent > before.indent and own.depth == before.depth and lane in self._data_lanes:
                has_siblings = after and (after.depth, after.indent) >= (own.depth, own.indent)
                if not has_siblings and labels.is_total(own.text):
                    own.indent = before.indent

    def _is_full_line(self, chains: list[list[Label]], lane: int, widest: int) -> bool:
        """Japanese is broken wherever the column ends. A heading would have several rows set in under it."""
        own, after = chains[lane][-1], chains[lane + 1][-1]
        is_full = has_japanese(own.text) and len(own.text) >= max(MIN_FULL_LINE, 0.75 * widest) and " " not in own.text
        if not is_full or lane - 1 not in self._data_lanes or own.text[-1] in ")）】〕＞" or self._is_sparse:
            return False
        following = chains[lane + 2][-1:] if lane + 2 < len(chains) else []
        return all(label.indent <= own.indent and not labels.is_bulleted(label.text) for label in following) and (
            not self._follows_blank(lane) and not labels.is_total(after.text)
        )

    def _follows_blank(self, lane: int) -> bool:
        return self._rows[lane].number - 1 not in self._sheet.values

    def _starts_series(self, chains: list[list[Label]], lane: int) -> bool:
        """Several rows in lower case are a list under a heading."""
        second = chains[lane + 2] if lane + 2 < len(chains) else []
        return bool(second) and second[-1].text[:1].islower()

    def _is_last_line(self, chains: list[list[Label]], lane: int, before: Label) -> bool:
        own = chains[lane][-1]
        if labels.is_of_which(own.text) or labels.numbering(own.text):
            return False
        if own.text[0] in "(（" and own.place[0] + 1 not in self._sheet.values:
            return True
        following = chains[lane + 1] if lane + 1 < len(chains) else []
        return own.indent > before.indent and (not following or following[-1].indent < own.indent)

    def _neighbour(self, chains: list[list[Label]], lane: int, step: int) -> Label | None:
        """The label of the adjacent row of data, if no line parts the two."""
        other, own = lane + step, chains[lane][-1]
        if other not in self._data_lanes or not chains[other] or self._rows[other].number != own.place[0] + step:
            return None
        label = chains[other][-1]
        parted = (max(lane, other), own.depth) in self._zone.beside
        return label if label is not own and label.depth == own.depth and not parted else None

    def _sections(self, chains: list[list[Label]]) -> dict[int, Entry]:
        """The rows without data that head those below them even though these are not indented."""
        sections = {}
        counts = Counter(chains[lane][-1].text for lane in self._data_lanes if chains[lane])
        opened = False  # A table that begins with such a heading has more of them.
        for lane in reversed(range(len(chains))):
            if lane not in self._data_lanes and (banner := self._banner(lane, chains[lane])):
                sections[lane] = Entry(banner, True, _BANNER + (lane + 1 in sections))
        for lane, chain in enumerate(chains[:-1]):
            if lane in self._data_lanes or lane in sections or not chain or chain[-1].lane != lane:
                continue
            own, below = chain[-1], next((found for found in chains[lane + 1 : lane + 3] if found), None)
            if opened and own.bold and _is_styled_alike(own, chains[0][-1]):
                sections[lane] = Entry(own, True, sections[0].section)
                continue
            if not below or own in below or len(below) < len(chain):
                continue
            first = below[len(chain) - 1]
            if labels.is_total(first.text):  # It may be set in from its parts.
                parts = takewhile(self._data_lanes.__contains__, range(lane + 2, lane + 4))
                leaves = [first, *(label for part in parts for label in chains[part][-1:])]
                first = min(leaves, key=lambda label: (label.depth, label.indent))
            if (first.depth, first.indent) > (own.depth, own.indent) or labels.is_bulleted(first.text):
                continue
            if (
                opened
                or (lane == 0 and not self._is_sparse)
                or counts[below[-1].text] > 1
                or self._looks_like_heading(own, first)
            ):
                over_heading = lane + 1 not in self._data_lanes and bool(chains[lane + 1])
                sections[lane] = Entry(own, True, _SECTION + over_heading)
                opened = opened or lane == 0
            elif self._follows_blank(lane) and not (self._follows_blank(lane + 1) or self._is_sparse):
                sections[lane] = Entry(own, True, _SECTION, ends_at_blank=True)
        return sections

    @cached_property
    def _is_sparse(self) -> bool:
        """Where blanks stand for zeros, a row without figures is only a row of zeros."""
        numeric = self._data_columns - self._worded
        filled = sum(len(numeric.intersection(self._rows[lane].values)) for lane in self._data_lanes)
        blank_rows = len(self._rows) - len(self._data_lanes)
        return filled < SPARSE_SHARE * len(numeric) * len(self._data_lanes) and 4 * blank_rows > len(self._rows)

    def _looks_like_heading(self, own: Label, below: Label) -> bool:
        box = self._sheet.box(*own.place)
        is_word = len(own.text) > MAX_ACRONYM or self._follows_blank(own.lane)
        in_capitals = is_word and own.text.isupper() > below.text.isupper()
        marked = own.text[0] in _BRACKETS or own.text.endswith((":", "：")) or own.text[0] in "■●◆○◎"
        return (
            marked
            or labels.is_of_which(own.text)
            or own.bold > below.bold
            or in_capitals
            or box.right >= self._table.first_data_column
        )

    def _banner(self, lane: int, chain: list[Label]) -> Label | None:
        """A heading that stands over the data."""
        row = self._rows[lane]
        depths = self._zone.depths
        start, last = depths[-1] + 1 if depths else 0, self._table.panel.data[-1].number
        texts = {
            text: c
            for c, value in row.texts.items()
            if start <= c <= last and (text := " ".join(value.split())) and c not in self._table.panel.repeats
        }
        texts = {text: column for text, column in texts.items() if not labels.bare_unit(text)}
        if not texts or (chain and chain[-1].lane == lane):
            return None
        words = [text for text in texts if has_japanese(text)] or list(texts)
        return Label(" ".join(words), (row.number, texts[words[0]]), lane, 0, lane, 0)


def _is_styled_alike(one: Label, other: Label) -> bool:
    return (one.depth, one.last_depth, one.indent, one.bold) == (
        other.depth,
        other.last_depth,
        other.indent,
        other.bold,
    )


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
