import csv
import json
import tomllib
from pathlib import Path

import pytest

import saguru
from saguru.extractors.attributes import scorer
from saguru.models.linear import read_weights
from saguru.training.attributes import main

LAYOUTS = Path(__file__).parents[2] / "datasets/written/layouts.toml"


def odd_page(shop, cat, site="ねこ帳"):
    """Nothing sets the first label off but its class, and the shop's own table has a row that is not wanted."""
    return (
        f"<title>{shop} | {site}</title><h1>{shop}</h1>"
        f"<table><tr><th>住所<td>青葉市緑町1-2<tr><th>定休日<td>水曜<br>祝日<tr><th>駐車場<td>2台</table>"
        f"<div class=x><p class=q>ここにいるのは？<p class=r>{cat}</div><footer>© {site}</footer>"
    )


def read(page, keyword, model=None):
    return {one.attribute: one.value for one in saguru.attributes(page, keyword=keyword, attributes_model=model)}


@pytest.fixture
def teach(tmp_path, write):
    write("a.html", odd_page("喫茶いちご", "ミケ"))

    def go(rows, header="keyword,page,attribute,value\n", encoding="utf-8"):
        out = tmp_path / f"model{len(list(tmp_path.iterdir()))}.json"
        main([str(write("sheet.csv", (header + rows).encode(encoding))), "--out", str(out)])
        return out

    return go


ROWS = "喫茶いちご,a.html,ここにいるのは？,ミケ\n喫茶いちご,a.html,駐車場,\n喫茶いちご,a.html,定休日,水曜\n"
SHIPPED = {"住所": "青葉市緑町1-2", "定休日": "水曜\n祝日", "駐車場": "2台"}


def test_a_sheet_of_changes_teaches_the_sites_other_pages_and_no_other_site(teach, capsys):
    model = teach(ROWS)
    assert "3 pairs were wrong or missing; 0 are" in capsys.readouterr().out
    same, other = odd_page("喫茶ふたば", "タマ"), odd_page("喫茶ふたば", "タマ", "まちナビ")
    assert read(same, "喫茶ふたば") == SHIPPED == read(other, "喫茶ふたば", model)
    assert read(same, "喫茶ふたば", model) == {"住所": "青葉市緑町1-2", "定休日": "水曜", "ここにいるのは？": "タマ"}


def test_a_sheet_as_excel_saves_it_gives_the_same_model(teach):
    saved = teach(ROWS.replace(",", ";").replace("\n", "\r\n\r\n"), "正解\r\nキーワード;URL;Attribute ;値\r\n", "cp932")
    assert saved.read_bytes() == teach(ROWS).read_bytes()


def test_a_corrected_feed_of_a_web_site(crawl, command, serve, tmp_path):
    site = serve({"/a": odd_page("喫茶いちご", "ミケ"), "/b": odd_page("喫茶ふたば", "タマ")})
    crawl("attributes", "-O", "feed.csv", keyword="喫茶いちご", source=f"{site.url}/a")
    with (tmp_path / "feed.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if "駐車場" not in row]
    with (tmp_path / "feed.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    trained = command("train", "attributes", "feed.csv", "--out", "mine.json")
    assert (trained.code, trained.stderr) == (0, "")
    again = crawl(keyword="喫茶ふたば", source=f"{site.url}/b", attributes_model="mine.json")
    assert [record["attribute"] for record in again.records] == ["住所", "定休日"]


def test_what_cannot_be_learned_is_named_and_the_rest_is_learned(teach, capsys):
    model = teach(ROWS + "喫茶いちご,a.html,席数,20席\n喫茶いちご,gone.html,席数,20席\n")
    printed = capsys.readouterr().out
    assert "席数: '20席' cannot be learned" in printed and "gone.html" in printed
    assert "駐車場" not in read(odd_page("喫茶いちご", "ミケ"), "喫茶いちご", model)


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("name,colour\n", "a,b\n", "needs a header row"),
        ("keyword,page,attribute,value\n", "", "no rows"),
        ("keyword,page,attribute,value\n", "店,,住所,北町\n", "line 2: no page"),
        ("keyword,page,attribute,value\n", "店,gone.html,住所,北町\n", "Cannot get"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_cause(teach, capsys, header, rows, message):
    with pytest.raises(SystemExit):
        teach(rows, header)
    assert message in capsys.readouterr().err


def test_one_command_rebuilds_a_model_and_names_missing_repositories(tmp_path, write, capsys):
    cases = tomllib.loads(LAYOUTS.read_text(encoding="utf-8"))
    rows = []
    for name, case in cases.items():
        write(f"corpus/attributes/{name}.html", case["html"])
        pairs = [dict(zip(("attribute", "value"), pair.split("=", 1), strict=True)) for pair in case["pairs"]]
        about = {"keyword": case.get("keyword", ""), "hypernym": case.get("hypernym", ""), "lang": "ja", "traits": []}
        rows.append({"id": name, "site": name, "file": f"{name}.html", "attributes": pairs, **about})
    sealed = rows[0] | {"split": "check", "file": "never-opened.html"}
    write("corpus/attributes/cases.jsonl", "\n".join(map(json.dumps, [*rows, sealed])))
    write("corpus/sites/cases.jsonl", "")
    write("datasets/written/layouts.toml", "")
    write("datasets/written/unlabelled.toml", LAYOUTS.with_name("unlabelled.toml").read_bytes())
    absent = {"repo": "someone/site", "commit": "0" * 40, "path": "a.html", "digest": "", "pairs": [], "split": "train"}
    write("datasets/attributes/a.jsonl", json.dumps(rows[0] | absent))
    main([f"--{name}={tmp_path / name}" for name in ("datasets", "clones", "corpus", "out")])
    assert "Left out: someone/site: no clone" in capsys.readouterr().out
    built = read_weights(tmp_path / "out", "attributes")
    assert built["about"]["cross_validated"]["cases"] == len(rows)
    assert built["about"]["cross_validated"]["f1"] > 0.6
    # The shipped weights were trained on today's features.
    for part in ("pairs", "extents"):
        assert tuple(built[part]["names"]) == getattr(scorer.shipped(), part).names
