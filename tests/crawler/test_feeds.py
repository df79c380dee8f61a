import csv
import gzip
import io
import json
import random

import openpyxl
import pyarrow.parquet
import pytest
from loopback import shop
from lxml import etree
from running import read_lines
from scrapy import Item

from saguru.crawler.feeds.parquet import ParquetExporter
from saguru.crawler.feeds.spreadsheets import CsvExporter, XlsxExporter
from saguru.crawler.feeds.text import JsonLinesExporter

HOSTILE = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=1", "{=A1}", "<r><t>x</t></r>", "http://a.example/"]


def export(exporter_class, items, **options):
    file = io.BytesIO()
    exporter = exporter_class(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    file.seek(0)
    return file


def csv_rows(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_every_format_holds_the_same_facts(crawl, write, tmp_path):
    write("a.html", shop("喫茶こもれび", "0355500100"))
    seeds = write("seeds.csv", "keyword,source,顧客 No.\n喫茶こもれび,a.html,00\x0b7\n")
    crawl(
        "attributes",
        *(w for kind in ("jsonl", "json", "xml", "csv", "xlsx") for w in ("-O", f"out.{kind}")),
        seeds=seeds,
    )
    values = ["東京都架空区本町1-2-3", "0355500100", "水曜日"]
    records = read_lines(tmp_path / "out.jsonl")
    assert [record["value"] for record in records] == values
    assert json.loads((tmp_path / "out.json").read_text(encoding="utf-8")) == records
    xml = etree.parse(tmp_path / "out.xml")
    assert xml.xpath("item/value/text()") == values
    assert xml.xpath("item[1]/field[@name='顧客 No.']/value/text()") == ["007"]
    rows = csv_rows((tmp_path / "out.csv").read_bytes())
    assert [row["value"] for row in rows] == values
    assert list(rows[0])[:4] == ["顧客 No.", "keyword", "attribute", "value"]
    assert set(rows[0]) >= set(records[0]) - {"labelled"}  # a column only if some fact has no label
    header, *cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert (list(header), [row[3] for row in cells]) == (list(rows[0]), values)


@pytest.mark.parametrize("value", ["東\n区\x01", [1.5, {"a": None}], 2**70, {3}, "half \ud800", Item()])
def test_a_record_is_written_as_any_other_item_is(value):
    record = {"kind": "cell", "seed_id": "1", "value": value}
    ours, other = (export(JsonLinesExporter, [item], encoding="utf-8").read() for item in (record, {"value": value}))
    assert ours == b'{"kind": "cell", "seed_id": "1", ' + other[1:]


def test_csv_never_holds_a_formula():
    rows = csv_rows(export(CsvExporter, [{"=a": text, "n": -5, "dash": "-"} for text in HOSTILE[:5]]).read())
    assert rows == [{"'=a": f"'{text}", "n": "-5", "dash": "-"} for text in HOSTILE[:5]]


def test_xlsx_text_stays_text():
    sheet = openpyxl.load_workbook(export(XlsxExporter, [{"a": text} for text in HOSTILE])).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [
        (t, "s", None) for t in HOSTILE
    ]


def test_rows_and_text_past_excels_limits_go_on():
    long = "😀" * 40_000
    book = openpyxl.load_workbook(export(XlsxExporter, [{"n": n} for n in range(7)] + [{"t": long}], sheet_rows=4))
    assert [[row[0] for row in sheet.values] for sheet in book] == [["n", 0, 1, 2], ["n", 3, 4, 5], ["n", 6, None]]
    assert "".join(list(book.worksheets[-1].values)[-1][1:]) == long


def test_every_field_of_every_item_is_kept():
    chance = random.Random(3)
    texts = ["髙", 'a"b', "x,y", "1\n2", " ", "007"]
    items = [
        {name: chance.choice(texts) for name in chance.sample("abcdefgh", chance.randint(1, 5))} for _ in range(200)
    ]
    rows = csv_rows(export(CsvExporter, items).read())
    assert [{name: value for name, value in row.items() if value} for row in rows] == items


def test_appending_to_a_csv_keeps_one_header_that_covers_every_row(crawl, write, tmp_path):
    write("a.html", shop("喫茶こもれび", "+81-3-5550-0100"))
    crawl("attributes", "-o", "out.csv", source="a.html")
    crawl("attributes", "-o", "out.csv", seeds=write("s.csv", "source,memo\na.html,new\n"))
    rows = csv_rows((tmp_path / "out.csv").read_bytes())
    assert [row["memo"] for row in rows] == [""] * 3 + ["new"] * 3
    assert rows[1]["value"] == rows[4]["value"] == "'+81-3-5550-0100"


def appended(path, items):
    with path.open("r+b") as file:
        file.seek(0, io.SEEK_END)
        exporter = CsvExporter(file)
        exporter.start_exporting()
        for item in items:
            exporter.export_item(item)
        exporter.finish_exporting()
    return path.read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_appending_keeps_a_csv_as_its_user_saved_it(write, encoding, separator):
    def saved(text):
        return text.replace("|", separator).encode(encoding)

    earlier = '四月の調査\n\nValue|店名||店名\n"=1+1"|髙島屋|要確認\n\n2|"青葉\n荘"||控え|欄外のメモ'
    path = write("out.csv", saved(earlier))
    assert appended(path, []) == saved(earlier)
    assert appended(path, [{"店名": "松風館", "value": "=3"}]) == saved(f"{earlier}\n'=3|松風館|||\n")
    assert appended(path, [{"店名": "若葉", "定休日": "水"}]) == saved(
        '四月の調査\n\nValue|店名||店名||定休日\n"=1+1"|髙島屋|要確認|||\n\n2|"青葉\n荘"||控え|欄外のメモ|\n'
        "'=3|松風館||||\n|若葉||||水\n"
    )


def test_a_heading_that_was_retyped_as_words_keeps_its_column(write):
    assert (
        appended(write("out.csv", "Seed Id\r\na\r\n"), [{"seed_id": "b"}]).decode("utf-8-sig")
        == "Seed Id\r\na\r\nb\r\n"
    )


def test_a_csv_becomes_utf8_when_its_encoding_cannot_hold_a_new_row(write):
    path = write("out.csv", "店名,value\r\n喫茶こもれび,1\r\n".encode("cp932"))
    assert [row["店名"] for row in csv_rows(appended(path, [{"店名": "𠮷田 Café"}]))] == ["喫茶こもれび", "𠮷田 Café"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("青葉荘,1\n".encode(), "no header"),
        (b'keyword,value\n"open,1\nnext,2\n', "quotation mark is not closed"),
        ("keyword\n店\n".encode("utf-8-sig") + "店\n".encode("cp932"), "not all in one encoding"),
    ],
)
def test_a_csv_that_cannot_be_added_to_is_left_alone(crawl, write, content, cause):
    path = write("out.csv", content)
    done = crawl("attributes", "-o", "out.csv", source=write("a.html", shop("喫茶こもれび")))
    assert (done.code, cause in done.stderr, path.read_bytes()) == (1, True, content)


@pytest.mark.parametrize(("option", "feed"), [("-o", "old.xlsx"), ("-o", "old.json"), ("-O", "old.json/out.csv")])
def test_a_feed_that_cannot_be_written_is_refused_before_the_crawl(crawl, serve, write, option, feed):
    site, old = serve(), write(feed.partition("/")[0], "earlier")
    run = crawl("attributes", option, feed, source=site.url)
    assert (run.code, site.log, old.read_text()) == (1, [], "earlier")
    assert feed in run.stderr


def test_scrapys_feed_options_work(crawl, write, tmp_path):
    packed = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
    feeds = {
        "timed/%(keyword)s-%(time)s.jsonl": {"format": "jsonl"},
        "batch/%(batch_id)d.xlsx": {"format": "xlsx", "batch_item_count": 2},
        "out.csv.gz": {"format": "csv", "fields": {"attribute": "属性", "value": "値"}, **packed},
        "out.xlsx.gz": {"format": "xlsx", **packed},
        "filtered.jsonl": {"format": "jsonl", "item_filter": "plugins.OnlyAddresses", "fields": ["value"]},
        "kinds/%(kind)s.csv": {"format": "csv"},
    }
    run = crawl(keyword="喫茶こもれび", source=write("a.html", shop("喫茶こもれび")), settings={"FEEDS": feeds})
    assert run.code == 0
    assert len(read_lines(next(tmp_path.glob("timed/喫茶こもれび-20*.jsonl")))) == 3
    assert [openpyxl.load_workbook(path).active.max_row for path in sorted(tmp_path.glob("batch/*"))] == [3, 2]
    assert csv_rows(gzip.decompress((tmp_path / "out.csv.gz").read_bytes()))[2] == {"属性": "定休日", "値": "水曜日"}
    assert (
        openpyxl.load_workbook(io.BytesIO(gzip.decompress((tmp_path / "out.xlsx.gz").read_bytes()))).active.max_row == 4
    )
    assert read_lines(tmp_path / "filtered.jsonl") == [{"value": "東京都架空区本町1-2-3"}]
    assert len(csv_rows((tmp_path / "kinds/attribute.csv").read_bytes())) == 3


def test_a_feed_can_go_to_standard_output(crawl, write):
    run = crawl("attributes", "-o", "-:csv", source=write("a.html", shop("喫茶こもれび")))
    assert len(csv_rows(run.stdout.encode())) == 3


def test_parquet_columns_are_typed():
    items = [{"n": 1, "mixed": 2.5, "steps": ["切る", "煮る"]}, {"n": None, "mixed": "x", "late": True}]
    assert pyarrow.parquet.read_table(export(ParquetExporter, items)).to_pylist() == [
        {"n": 1, "mixed": "2.5", "mixed_number": 2.5, "steps": "切る\n煮る", "late": None},
        {"n": None, "mixed": "x", "mixed_number": None, "steps": None, "late": True},
    ]
