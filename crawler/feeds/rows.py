"""Records as spreadsheet rows. They wait on disk until the end, when all the columns are known."""

import json
import marshal
import tempfile
from collections.abc import Iterator
from typing import Any

from itemadapter import ItemAdapter, is_item

Row = dict[str, Any]
_SCALARS = frozenset({str, int, float, bool, type(None)})


def cell(value: Any) -> Any:
    """A value as a person reads it in one cell: a list has one entry a line."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, list | tuple | set | frozenset):
        return "\n".join(str(cell(entry)) for entry in value if entry is not None)
    if is_item(value):
        return json.dumps(ItemAdapter(value).asdict(), ensure_ascii=False, default=str)
    return str(value)


class RowSpool:
    def __init__(self) -> None:
        self.columns: list[str] = []
        self._layouts: dict[tuple[str, ...], int] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._runs: list[list[int]] = []  # seed number, offset and length of each run of one seed's rows

    def add(self, row: Row, seed_number: int) -> None:
        names = tuple(row)
        if names not in self._layouts:
            self._layouts[names] = len(self._layouts)
            self.widen(names)
        if not self._runs or self._runs[-1][0] != seed_number:
            self._runs.append([seed_number, self._file.tell(), 0])
        self._runs[-1][2] += 1
        values = [value if type(value) in _SCALARS else cell(value) for value in row.values()]
        data = marshal.dumps((self._layouts[names], values))
        self._file.write(len(data).to_bytes(4) + data)

    def widen(self, names: tuple[str, ...]) -> None:
        """A new column goes before the known one that follows it, so that the ids stay at the right."""
        place = len(self.columns)
        for name in reversed(names):
            if name in self.columns:
                place = self.columns.index(name)
            else:
                self.columns.insert(place, name)

    def rows(self) -> Iterator[list[Any]]:
        """Every row under the final columns, in the order of the seeds."""
        places = [[self.columns.index(name) for name in names] for names in self._layouts]
        with self._file as file:
            for _, offset, length in sorted(self._runs):
                file.seek(offset)
                for _ in range(length):
                    layout, values = marshal.loads(file.read(int.from_bytes(file.read(4))))
                    row: list[Any] = [None] * len(self.columns)
                    for place, value in zip(places[layout], values, strict=True):
                        row[place] = value
                    yield row
