import io
import zipfile

import pytest

import saguru
from saguru.extractors.base import Refused

NAMES = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
BLANKS = '<table:table-cell table:number-columns-repeated="16000"/>'


def packed(body):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<office:document-content {NAMES}>{body}</office:document-content>")
    return file.getvalue()


def ods(*rows):
    return packed(f'<table:table table:name="人口">{"".join(rows)}</table:table>')


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}{BLANKS}</table:table-row>'


def text(words, spans=""):
    return f"<table:table-cell {spans}><text:p>{words}</text:p></table:table-cell>"


def number(value, times=1, kind="float"):
    return (
        f'<table:table-cell office:value-type="{kind}" office:value="{value}" table:number-columns-repeated="{times}"/>'
    )


def test_values_merges_repeats_and_indents():
    covered = "<table:covered-table-cell/>"
    found = saguru.tables(
        ods(
            row(text("区", 'table:number-rows-spanned="2"'), text("人口", 'table:number-columns-spanned="2"')),
            row(covered, text("男"), text("女"), text("増加率")),
            row(text("東区"), number(500, times=2), number(0.25, kind="percentage")),
            row(text('<text:s text:c="2"/>北町'), number(120), text("△4")),
            row(times=1_000_000),
        )
    )
    assert [(cell.cell, cell.row_path, cell.column_path, cell.value, cell.unit) for cell in found] == [
        ("B3", ("東区",), ("人口", "男"), 500, None),
        ("C3", ("東区",), ("人口", "女"), 500, None),
        ("D3", ("東区",), ("増加率",), 0.25, "fraction"),
        ("B4", ("東区", "北町"), ("人口", "男"), 120, None),
        ("C4", ("東区", "北町"), ("人口", "女"), -4, None),
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (ods(row(number(1, times=16_000), times=1_000_000)), "too many cells"),
        (ods(row(number("many"))), "damaged"),
        (packed("<table:table>"), "damaged"),
        (packed("<office:text/>"), "not a workbook"),
    ],
    ids=["repeats", "no number", "cut", "text document"],
)
def test_refusals(body, cause):
    with pytest.raises(Refused, match=cause):
        saguru.tables(body)
