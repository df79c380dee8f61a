"""Records as spreadsheet rows. They wait on disk until the end, when all the columns are known."""

import json
import marshal
import tempfile
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from itemadapter import ItemAdapter, is_item

from saguru.extractors.base import Finding
from saguru.pipelines.records import SCALARS

FeedRow = dict[str, Any]


def cell(value: Any) -> Any:
    """A value as a person reads it in one cell: a list has one entry a line."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, list | tuple | set | frozenset):
        return "\n".join(str(cell(entry)) for entry in value if entry is not None)
    if is_item(value):
        return json.dumps(ItemAdapter(value).asdict(), ensure_ascii=False, default=str)
    return str(value)


class RowSpool:
    def __init__(self) -> None:
        self._columns: list[str] = []
        self._open: tuple[str, str] | None = None
        self._filled: Counter[str] = Counter()
        self._ranked: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        self._layouts: dict[tuple[str, ...], int] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._runs: list[list[int]] = []  # seed number, offset and length of each run of one seed's rows

    def add(self, row: FeedRow, seed_number: int, kind: type[Finding] = Finding) -> None:
        names = tuple(row)
        if names not in self._layouts:
            self._layouts[names] = len(self._layouts)
            self._widen(names)
        if kind.open_columns:
            self._open = kind.open_columns
            self._filled.update(names)
        for rank, by in kind.rank_columns.items():
            if rank in row and row.get(by) is not None:
                self._ranked[rank, by].append(-row[by])
        if not self._runs or self._runs[-1][0] != seed_number:
            self._runs.append([seed_number, self._file.tell(), 0])
        self._runs[-1][2] += 1
        values = [value if type(value) in SCALARS else cell(value) for value in row.values()]
        data = marshal.dumps((self._layouts[names], values))
        self._file.write(len(data).to_bytes(4) + data)

    def _widen(self, names: tuple[str, ...]) -> None:
        """A new column goes before the known one that follows it, so that the ids stay at the right."""
        places = {name: place for place, name in enumerate(self._columns)}
        place = len(self._columns)
        for name in reversed(names):
            if name in places:
                place = min(place, places[name])
            else:
                self._columns.insert(place, name)

    @cached_property
    def columns(self) -> list[str]:
        """To be asked once every row is in."""
        columns = self._columns
        if self._open and set(self._open) <= set(columns):
            after, before = map(columns.index, self._open)
            # Ties go by name, as the order in which seeds finish is not the same on every run.
            columns[after + 1 : before] = sorted(columns[after + 1 : before], key=self._commonest_first)
        return columns

    def _commonest_first(self, name: str) -> tuple[int, str, str]:
        """A column such as 資本金_normalized stays beside its own."""
        own = stem if (stem := name.rpartition("_")[0]) in self._filled else name
        return -self._filled[own], own, name

    def rows(self) -> Iterator[list[Any]]:
        """Every row under the final columns, in the order of the seeds."""
        place_of = {name: place for place, name in enumerate(self.columns)}
        places = [[place_of[name] for name in names] for names in self._layouts]
        ranks = [(place_of[rank], place_of[by], sorted(scores)) for (rank, by), scores in self._ranked.items()]
        with self._file as file:
            for _, offset, length in sorted(self._runs):
                file.seek(offset)
                for _ in range(length):
                    layout, values = marshal.loads(file.read(int.from_bytes(file.read(4))))
                    row: list[Any] = [None] * len(place_of)
                    for place, value in zip(places[layout], values, strict=True):
                        row[place] = value
                    for rank, by, scores in ranks:
                        if isinstance(row[by], float):
                            row[rank] = bisect_left(scores, -row[by]) + 1
                    yield row
