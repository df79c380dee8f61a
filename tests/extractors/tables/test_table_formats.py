"""The same table in each format, and files that cannot be read."""

import io
import re
import zipfile
from pathlib import Path

import pytest
from sheets import cells, draw, paths, workbook

from saguru.extractors import tables
from saguru.extractors.base import Refused, Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.tables import grid

ROWS = [["地域", "人口", None], [None, "男", "女"], ["東区", 1200, 1300], ["西区", 900, 800]]
PATHS = {"B3": "東区 | 人口/男", "C3": "東区 | 人口/女", "B4": "西区 | 人口/男", "C4": "西区 | 人口/女"}
CSV = '地域,人口,\r\n,男,女\r\n東区,"1,200",1300\r\n西区,900,800\r\n'
HTML = """<title>統計</title><h2>区別人口</h2><p>（単位：人）</p><table>
<tr><th rowspan=2>地域<th colspan=2>人口<tr><th>男<th>女
<tr><th>東区<td>1,200<sup>1</sup><td>1300<tr><th>西区<td>900<td>800</table><p>資料：統計課</p>"""
XLSX = workbook(ROWS, merges="A1:A2 B1:C1")
XLS = (Path(__file__).parent / "population.xls").read_bytes()


def edited(body, part, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(body)) as source, zipfile.ZipFile(file, "w") as target:
        assert re.search(old, source.read(part).decode())
        for name in source.namelist():
            text = source.read(name).decode()
            target.writestr(name, re.sub(old, new, text, count=1) if name == part else text)
    return file.getvalue()


SHEET = "xl/worksheets/sheet1.xml"
FORMS = {
    "xlsx": XLSX,
    "xls": XLS,
    "csv": CSV.encode("cp932"),
    "utf-16 tsv": CSV.replace(",", "\t").replace("1\t200", "1,200").encode("utf-16"),
    "semicolons": CSV.replace(",", ";").replace("1;200", "1.200,0").encode(),
    "html": HTML.encode(),
    "furigana": edited(
        XLSX, "xl/sharedStrings.xml", "<t>東区</t>", '<t>東区</t><rPh sb="0" eb="2"><t>ヒガシク</t></rPh>'
    ),
    "an extension after a value": edited(XLSX, SHEET, "<v>1200</v>", "<v>1200</v><extLst/>"),
    "an inline string": edited(
        XLSX, SHEET, r'<c r="A3".*?</c>', '<c r="A3" t="inlineStr"><is><t>東区</t></is><extLst/></c>'
    ),
    "cells without a place": edited(XLSX, SHEET, '<c r="B3"', "<c"),
    "a merge of whole columns": edited(XLSX, SHEET, "</mergeCells>", '<mergeCell ref="H1:XFD1048576"/></mergeCells>'),
    "a far styled cell": edited(
        XLSX, SHEET, "</sheetData>", '<row r="1048576"><c r="XFD1048576" s="9"/></row></sheetData>'
    ),
}


@pytest.mark.parametrize("body", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_cells(body):
    assert paths(body) == PATHS
    assert [cell.value for cell in cells(body).values()] == [1200, 1300, 900, 800]


def test_a_page_gives_its_table_a_title_a_unit_and_notes():
    cell = cells(HTML)["B3"]
    assert (cell.title, cell.unit, cell.notes, cell.flag) == ("区別人口", "人", "資料：統計課", "footnote")
    assert (cell.sheet, cell.xpath) == ("table 1", "/html/body[1]/table[1]")


def test_a_table_that_lays_out_the_page_is_passed_over():
    assert paths(f"<table><tr><td>メニュー<td>{HTML}<tr><td>1<td>2</table>") == PATHS


def test_a_calendar_is_no_table():
    weeks = "".join("<tr>" + "".join(f"<td>{7 * week + day + 1}" for day in range(7)) for week in range(4))
    with pytest.raises(Rejected, match="no table"):
        cells(f"<table><tr><th>{'<th>'.join('日月火水木金土')}{weeks}</table>")


def test_huge_spans_cost_nothing():
    assert paths(HTML.replace("<td>800", "<td rowspan=65534 colspan=99999>800")) == PATHS


def test_a_formula_without_a_stored_value_is_flagged():
    cell = cells(edited(XLSX, SHEET, "<v>800</v>", "<f>B4-100</f>"))["C4"]
    assert (cell.value, cell.flag) == (None, "formula without a stored value")


def test_hidden_rows_are_kept_and_flagged():
    found = cells(workbook(lambda book: draw(book, ROWS).set_row(3, options={"hidden": True})))
    assert (found["B3"].flag, found["B4"].flag) == (None, "hidden")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (XLSX[:-200], "cut short"),
        (XLS[:1500], "cut short"),
        (XLS[:8] + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (edited(XLSX, "_rels/.rels", "xl/workbook.xml", "word/document.xml"), "not a workbook"),
        (b'a,b\nx,"1\ny,2\nz,3\n', "quotation mark in row 2"),
    ],
    ids=["cut xlsx", "cut xls", "encrypted", "word", "open quote"],
)
def test_an_unreadable_file_names_the_cause(body, reason):
    with pytest.raises(Refused, match=reason):
        cells(body)


def test_a_damaged_sheet_does_not_cost_the_others():
    found = tables.extract(Document(edited(workbook(ROWS, ROWS), SHEET, "</sheetData>", "")), Subject())
    assert [next(found).sheet for _ in range(4)] == ["Sheet2"] * 4
    with pytest.raises(Refused, match=r"sheet is damaged \(Sheet1"):
        next(found)


def test_the_limits(monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 5)
    with pytest.raises(Refused, match="too many cells"):
        cells(XLSX)
    monkeypatch.setattr("saguru.extractors.tables.readers.xlsx.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refused, match="too large"):
        cells(XLSX)


def test_sheets_are_picked_by_name_or_number():
    body = workbook(ROWS, ROWS, ROWS)
    assert {cell.sheet for cell in tables.extract(Document(body), Subject(options={"sheets": "sheet3, 1"}))} == {
        "Sheet1",
        "Sheet3",
    }
    with pytest.raises(Refused, match="the file has Sheet1, Sheet2, Sheet3"):
        cells(body, sheets="人口")


@pytest.mark.parametrize(
    "body", ["", "<p>人口は 1,200 人です。</p>", "ただの文章です。\n二行目。\n", workbook([["表紙"]])], ids=range(4)
)
def test_nothing_comes_from_what_is_no_table(body):
    with pytest.raises(Rejected, match="no table"):
        cells(body)


def test_relevance_and_searchable_text():
    assert tables.relevant(Document(XLSX), Subject())
    assert tables.relevant(Document(HTML * 2), Subject())
    assert not tables.relevant(Document("<table><tr><th>住所<td>青葉市</table>"), Subject())
    assert tables.searchable_text(Document(XLSX)).split() == ["Sheet1", "地域", "人口", "男", "女", "東区", "西区"]


def test_a_row_without_a_number_has_that_of_its_cells():
    body = workbook([*ROWS[:3], [], ROWS[3]])
    assert cells(edited(body, SHEET, '<row r="5"', "<row"))["B5"].value == 900


def test_a_cell_without_a_style_has_the_first():
    body = edited(XLSX, "xl/styles.xml", r'(<cellXfs[^>]*><xf numFmtId=)"0"', r'\1"9"')
    assert cells(body)["B3"].unit == "fraction"


def test_minutes_that_run_past_a_day_stay_a_number():
    assert cells(workbook([["区", "時間"], ["東区", 1.5]], styles={"B2": {"num_format": "[mm]:ss"}}))["B2"].value == 1.5
