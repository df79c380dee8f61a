"""Parquet, with the rows of the CSV feed and a type for each column."""

from collections import defaultdict
from itertools import islice
from typing import IO, Any

from saguru.crawler.feeds.rows import RowSpool, cell
from saguru.crawler.feeds.spreadsheets import RowExporter

ROW_GROUP = 50_000


class ParquetExporter(RowExporter):
    """A column that mixes numbers and text is text, and its numbers come again in ``NAME_number``."""

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(file, **options)
        self._spool = RowSpool()
        self._types: defaultdict[str, set[type]] = defaultdict(set)

    def export_item(self, item: Any) -> None:
        _, row, seed_number, kind, _ = self.shape(item)
        row = {name: cell(value) for name, value in row.items()}
        for name, value in row.items():
            if value is not None:
                self._types[name].add(str if type(value) is int and abs(value) >= 2**63 else type(value))
        for rank in kind.rank_columns:
            self._types[rank].add(int)
        self._spool.add(row, seed_number, kind)

    def finish_exporting(self) -> None:
        import pyarrow
        from pyarrow.parquet import ParquetWriter

        columns = [column for place, name in enumerate(self._spool.columns) for column in self._columns(place, name)]
        schema = pyarrow.schema([(name, kind) for name, kind, _ in columns])
        rows = self._spool.rows()
        with ParquetWriter(pyarrow.PythonFile(self.file, mode="w"), schema) as writer:
            while group := list(islice(rows, ROW_GROUP)):
                arrays = [[_as(kind, row[place]) for row in group] for _, kind, place in columns]
                writer.write_table(pyarrow.table(arrays, schema=schema))

    def _columns(self, place: int, name: str) -> list[tuple[str, str, int]]:
        types = self._types[name]
        if types in ({bool}, {int}):
            return [(name, "bool" if bool in types else "int64", place)]
        if types and types <= {int, float}:
            return [(name, "double", place)]
        return [(name, "string", place)] + [(f"{name}_number", "double", place)] * bool(types & {int, float})


def _as(kind: str, value: Any) -> Any:
    if kind == "double":
        return float(value) if type(value) in (int, float) else None
    return str(value) if kind == "string" and value is not None else value
