import csv

import openpyxl
from loopback import Reply, searxng
from printing import SCAN, pdf, table, text
from sheets import workbook

GUESTS = [
    ["宿泊者数"],
    ["地区", "宿泊者", None],
    [None, "日本人", "外国人"],
    ["駅前", 900, "△40"],
    ["　北口", 300, "-"],
]
WASTE = [["ごみの量"], ["地区", "可燃", "不燃"], ["駅前", 70, 25]]
BOOK = workbook(GUESTS, WASTE)


def test_a_csv_feed_spreads_the_paths(crawl, write, tmp_path):
    crawl("tables", "-O", "out.csv", source=write("misnamed.xls", BOOK), sheets="Sheet1")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:8] == ["keyword", "title", "row_1", "row_2", "column_1", "column_2", "value", "unit"]
    assert [row[2:7] for row in rows] == [
        ["駅前", "", "宿泊者", "日本人", "900"],
        ["駅前", "", "宿泊者", "外国人", "-40"],
        ["駅前", "北口", "宿泊者", "日本人", "300"],
        ["駅前", "北口", "宿泊者", "外国人", ""],
    ]


def test_header_trees_come_on_request(crawl, write, tmp_path):
    source = write("book.xlsx", BOOK)
    assert {record["kind"] for record in crawl("tables", source=source).records} == {"cell"}
    tree = crawl("tables", source=source, trees="yes").records[0]
    assert (tree["range"], tree["rows"]) == (
        "A2:C5",
        [{"label": "駅前", "children": [{"label": "北口", "children": []}]}],
    )
    crawl("tables", "-O", "out.xlsx", source=source, trees="yes")
    assert set(openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames) == {"cell", "header_tree"}


def test_a_result_page_leads_to_its_workbook(crawl, serve):
    page = '<title>青葉市の統計</title><p>青葉市の観光</p><a href="/files/12">宿泊者数（エクセル：20KB）</a>'
    site = serve({"/stats": Reply(page), "/files/12": Reply(BOOK)})
    engine = serve(searxng(lambda query: [f"{site.url}/stats"]))
    settings = {"SAGURU_SEARXNG_URL": engine.url, "SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"}
    records = crawl("tables", keyword="青葉市 宿泊者数", search="searxng", settings=settings).records
    assert [(record["url"], record["title"]) for record in records] == [(f"{site.url}/files/12", "宿泊者数")] * 4
    assert any("filetype:xlsx" in seen.params.get("q", "") for seen in engine.log)


def test_the_local_index_finds_a_workbook_by_its_labels(crawl, write, tmp_path):
    write("web/a.xlsx", BOOK)
    write("web/b.xlsx", workbook(WASTE))
    run = crawl("tables", keyword="外国人", search="local", settings={"SAGURU_LOCAL_PATH": tmp_path / "web"})
    assert [record["cell"] for record in run.records] == ["B4", "C4", "B5", "C5"]


REPORT = pdf(text(40, 80, "青葉市の宿泊者数") + table([["地区", "日本人", "外国人"], ["駅前", "900", "40"]]))


def test_a_result_page_leads_to_its_pdf(crawl, serve):
    page = '<title>青葉市の統計</title><p>青葉市の観光</p><a href="/12.pdf">宿泊者数</a>'
    site = serve({"/stats": Reply(page), "/12.pdf": Reply(REPORT, headers={"Content-Type": "application/pdf"})})
    engine = serve(searxng(lambda query: [f"{site.url}/stats"]))
    settings = {"SAGURU_SEARXNG_URL": engine.url, "SAGURU_ALLOWED_NETWORKS": "127.0.0.0/8"}
    records = crawl("tables", keyword="青葉市 宿泊者数", search="searxng", settings=settings).records
    assert [(record["page"], record["value"]) for record in records] == [(1, 900), (1, 40)]
    assert any("filetype:pdf" in seen.params.get("q", "") for seen in engine.log)


def test_the_local_index_finds_a_pdf_and_names_a_scan(crawl, write, tmp_path):
    write("web/a.pdf", REPORT)
    write("web/scan.pdf", pdf(""))
    run = crawl("tables", keyword="外国人", search="local", settings={"SAGURU_LOCAL_PATH": tmp_path / "web"})
    assert [record["value"] for record in run.records] == [900, 40]
    assert "scan.pdf: PDF has no text" in run.stderr


def test_a_cut_file_is_named_and_costs_no_other(crawl, write, tmp_path):
    write("books/cut.xlsx", BOOK[:-300])
    write("books/whole.csv", "地区,人口\n駅前,90\n".encode("cp932"))
    run = crawl("tables", source=tmp_path / "books")
    assert "cut.xlsx: workbook is cut short or damaged" in run.stderr
    assert [record["value"] for record in run.records] == [90]


def test_a_scanned_page_is_named_and_its_cells_have_not_gone(crawl, write):
    guests, waste = (table([["地区", name, "前年"], ["駅前", "900", "40"]]) for name in ("宿泊者", "ごみ"))
    nightly = {"SAGURU_STORE": "store.db", "SAGURU_ONLY_NEW": True, "SAGURU_REPORT_GONE": True}
    source = write("report.pdf", pdf(guests, waste))
    assert len(crawl("tables", source=source, settings=nightly).records) == 4
    write("report.pdf", pdf(guests.replace("900", "950"), SCAN))
    run = crawl("tables", source=source, settings=nightly)
    assert (run.code, [(record["change"], record["value"]) for record in run.records]) == (3, [("changed", 950)])
    (problem,) = run.summary["refused"].values()
    assert problem.startswith("PDF partly read (page 2: scanned")
    assert f"report.pdf: {problem}" in run.stderr.partition("Failed: ")[2]
    write("report.pdf", pdf(guests.replace("900", "950")))
    assert [record["change"] for record in crawl("tables", source=source, settings=nightly).records] == ["gone"] * 2
