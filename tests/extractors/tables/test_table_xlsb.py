import io
import struct
import zipfile

import pytest

import saguru
from saguru.extractors.base import Refused

ROWS = {0: ["地区", "世帯", "人口"], 1: ["東区", 1200, 2950.5], 2: ["　北町", 300, "△740"]}


def record(kind, data=b""):
    assert len(data) < 128
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def cell(column, value):
    """A pair is a value and the number of its style."""
    value, style = value if isinstance(value, tuple) else (value, 0)
    place = struct.pack("<II", column, style)
    return record(6, place + wide(value)) if isinstance(value, str) else record(5, place + struct.pack("<d", value))


def sheet(rows, left=0, merges=()):
    """Its stated extent is always A1, as some writers leave it."""
    data = b"".join(
        record(0, struct.pack("<I13x", row)) + b"".join(cell(c, v) for c, v in enumerate(values, left) if v is not None)
        for row, values in rows.items()
    )
    merged = record(177, struct.pack("<I", len(merges)))
    merged += b"".join(record(176, struct.pack("<4I", *box)) for box in merges) + record(178)
    return record(129) + record(148, bytes(16)) + record(145) + data + record(146) + merged + record(130)


def xlsb(styles=b"", **sheets):
    """A name that begins with an underscore is that of a hidden sheet."""
    entries = b"".join(
        record(156, struct.pack("<II", name[0] == "_", n) + wide(f"rId{n}") + wide(name))
        for n, name in enumerate(sheets, 1)
    )
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{kind}/worksheet" Target="worksheets/sheet{n}.bin"/>'
        for n in range(1, len(sheets) + 1)
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("xl/workbook.bin", record(131) + record(143) + entries + record(144) + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr("xl/styles.bin", styles)
        for n, data in enumerate(sheets.values(), 1):
            archive.writestr(f"xl/worksheets/sheet{n}.bin", data)
    return file.getvalue()


def test_values_keep_their_places_and_labels():
    found = saguru.tables(xlsb(人口=sheet({row + 2: values for row, values in ROWS.items()}, left=1), _旧=sheet(ROWS)))
    assert [(cell.sheet, cell.cell, cell.row_path, cell.column_path, cell.value) for cell in found[:4]] == [
        ("人口", "C4", ("東区",), ("世帯",), 1200),
        ("人口", "D4", ("東区",), ("人口",), 2950.5),
        ("人口", "C5", ("東区", "北町"), ("世帯",), 300),
        ("人口", "D5", ("東区", "北町"), ("人口",), -740),
    ]
    assert (type(found[0].value), [cell.flag for cell in found[3:5]]) == (int, [None, "hidden"])


def test_a_merged_caption_heads_its_columns():
    rows = {0: ["地区", "人口", None, None], 1: [None, "男", "女", "世帯"], 2: ["東区", 510, 490, 420]}
    found = saguru.tables(xlsb(a=sheet(rows, merges=[(0, 1, 0, 0), (0, 0, 1, 2)])))
    assert [cell.column_path for cell in found] == [("人口", "男"), ("人口", "女"), ("世帯",)]


def test_a_far_stray_cell_costs_nothing():
    found = saguru.tables(xlsb(a=sheet(ROWS | {1_048_575: [*[None] * 16_383, "end"]})))
    assert [cell.value for cell in found] == [1200, 2950.5, 300, -740]


def test_indents_and_number_formats_are_read():
    looks = [record(47, struct.pack("<2xH7xB4x", number, indent)) for number, indent in ((0, 0), (0, 1), (14, 0))]
    styles = record(43, bytes(6)) + record(46, bytes(51)) + record(617) + b"".join(looks)
    rows = {0: ["地区", "人口", "調査日"], 1: ["東区", 900, (43922, 2)], 2: [("北町", 1), 300, (43923, 2)]}
    last = saguru.tables(xlsb(styles, a=sheet(rows)))[-1]
    assert (last.row_path, last.value) == (("東区", "北町"), "2020-04-02")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (xlsb(a=sheet(ROWS)[:-30]), "damaged"),
        (xlsb(a=sheet(ROWS))[:-30], "cut short"),
    ],
    ids=["cut sheet", "cut file"],
)
def test_refusals(body, cause):
    with pytest.raises(Refused, match=cause):
        saguru.tables(body)
