import json

import openpyxl
import pytest
from loopback import shop

from saguru.crawler.seeds.queue import SeedQueue
from saguru.pipelines.errors import CannotRun

EXPECTED = [("髙島屋, 本店", "百貨店", {"顧客番号": "007"}), ("㈱こもれび", "会社", {"顧客番号": "012"})]
CLEAN = 'keyword,hypernym,顧客番号\n"髙島屋, 本店",百貨店,007\n㈱こもれび,会社,012\n'
TABS = "keyword\thypernym\t顧客番号\r\n髙島屋, 本店\t百貨店\t007\r\n㈱こもれび\t会社\t012\r\n"


def seeds_of(path, **arguments):
    return list(SeedQueue({"seeds": str(path), **arguments}, lambda seed: None if seed.label else "keyword is needed"))


def essence(seeds):
    return [(seed.keyword, seed.hypernym, seed.columns) for seed in seeds]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp932"),
        CLEAN.replace("\n", "\r").encode(),
        TABS.encode("utf-16"),
        TABS.replace("\t", ";").encode(),
        ("取引先一覧,,\n2026年4月,,\n,,\n" + CLEAN.replace("\n", "\n,,\n\n")).encode(),
        ("会社名\n" + CLEAN).encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        CLEAN.replace("keyword,hypernym", " Keyword , HYPERNYM ").encode(),
        CLEAN.replace("keyword,hypernym", "会社名（必須）,上位語").encode(),
        CLEAN.replace("keyword,hypernym", "ｷｰﾜｰﾄﾞ,上位語").replace("\n", ",,\n").encode("cp932"),
        (CLEAN + "keyword,hypernym,顧客番号\n").encode(),
        "\n".join(json.dumps({"店名": k, "Hypernym": h, **own}) for k, h, own in EXPECTED).encode(),
        json.dumps([{"keyword": k, "hypernym": h, **own} for k, h, own in EXPECTED], indent=1).encode(),
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it_gives_the_clean_files_seeds(write, content):
    assert essence(seeds_of(write("seeds.csv", content))) == EXPECTED


def test_a_workbook_with_a_cover_sheet_a_title_and_formatted_codes(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "表紙"
    sheet = book.create_sheet()
    for row in [["調査対象"], [], [None, "店名", "上位語", "顧客番号"], [None, "髙島屋, 本店", "百貨店", 7], []]:
        sheet.append(row)
    sheet.append([None, "㈱こもれび", "会社", "012"])
    sheet["D4"].number_format = "000"
    book.save(tmp_path / "seeds.xlsx")
    assert essence(seeds_of(tmp_path / "seeds.xlsx")) == EXPECTED


def test_every_sheet_of_seeds_is_read_and_the_others_are_named(tmp_path, caplog):
    book = openpyxl.Workbook()
    sheets = {
        "東": [["店名"], ["こもれび"]],
        "凡例": [["業種"], ["旅館"]],
        "西": [["No", "会社名"], [1, "青葉荘"], [2]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "seeds.xlsx")
    assert [seed.keyword for seed in seeds_of(tmp_path / "seeds.xlsx")] == ["こもれび", "青葉荘"]
    assert "sheet 凡例 is left out" in caplog.text
    assert "sheet 西, line 3 is skipped" in caplog.text


def test_a_web_page_that_is_named_like_a_workbook(write):
    page = (
        '<html><meta charset="shift_jis"><table><tr><td><table><tr><td colspan=3>取引先一覧<tr><th>会社名<th>業種'
        "<th>顧客番号<tr><td><b>髙島屋</b>, 本店<td>百貨店<td rowspan=2>007<tr><td>A&amp;B<td>&nbsp;</table></table>"
    )
    assert essence(seeds_of(write("seeds.xls", page.encode("cp932")))) == [EXPECTED[0], ("A&B", "", EXPECTED[0][2])]


@pytest.mark.parametrize(
    "top", ["取引先", "【仕入先名】", "旅館名", "Customers", "得意先一覧", "取引先リスト\n取引先", "四月の調査\n\n顧客"]
)
def test_the_heading_of_a_list_is_no_seed(write, top):
    assert [seed.keyword for seed in seeds_of(write("s.csv", f"{top}\n海老名\n顧客\n"))] == ["海老名", "顧客"]


def test_a_list_with_excels_separator_line_remarks_and_a_cell_of_two_lines(write):
    path = write("s.csv", 'sep=,\r\n# 4月1日\r\n# 営業部\r\n取引先\r\n"喫茶\nこもれび"\r\n青葉荘\r\n')
    assert [seed.keyword for seed in seeds_of(path)] == ["喫茶 こもれび", "青葉荘"]


def test_such_a_heading_names_the_keyword_only_where_nothing_else_does(write):
    assert essence(seeds_of(write("s.csv", "担当,取引先\n森,青葉荘\n"))) == [("青葉荘", "", {"担当": "森"})]
    assert essence(seeds_of(write("s.csv", "取引先,店名\n森,青葉荘\n"))) == [("青葉荘", "", {"取引先": "森"})]
    assert essence(seeds_of(write("s.csv", "title,source\n森,a.html\n"))) == [("", "", {"title": "森"})]
    assert len(seeds_of(write("s.txt", "海老名\nブランド\nSmith, Partners\n"))) == 3


def test_a_bare_list_has_one_keyword_a_line_and_takes_the_arguments_as_defaults(write):
    seeds = seeds_of(write("list.txt", 'Acme, Inc.\n\n  こもれび \n"Joe\'s ""Place"""\n'), hypernym="店")
    assert [(seed.keyword, seed.hypernym) for seed in seeds] == [
        ("Acme, Inc.", "店"),
        ("こもれび", "店"),
        ('Joe\'s "Place"', "店"),
    ]


def test_a_memo_beside_a_bare_list_costs_one_row(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in [["こもれび"], ["青葉荘", "要確認"], ["松風館"]]:
        book.active.append(row)
    book.save(tmp_path / "seeds.xlsx")
    assert [seed.keyword for seed in seeds_of(tmp_path / "seeds.xlsx")] == ["こもれび", "松風館"]
    assert "line 2 is skipped" in caplog.text


@pytest.mark.parametrize("header", ["店名\t備考\n", "取引先\t備考\n"])
def test_a_stray_quotation_mark_in_a_tsv_swallows_no_row(write, header):
    rows = 'A\t"要確認\nB\t\nC\t画面は15"\nD\t"一行目\n二行目"\n"E"の店\t\n'
    seeds = [(seed.keyword, seed.columns["備考"]) for seed in seeds_of(write("s.tsv", header + rows))]
    assert seeds == [("A", '"要確認'), ("B", ""), ("C", '画面は15"'), ("D", "一行目\n二行目"), ('"E"の店', "")]


def test_a_stray_nul_costs_nothing(write):
    assert essence(seeds_of(write("s.csv", "店名,備考\n青葉荘,要確認\0\n"))) == [("青葉荘", "", {"備考": "要確認"})]


def test_a_bad_row_is_named_by_its_line_and_costs_no_other(write, caplog):
    path = write("seeds.csv", 'keyword,memo\nA,1\n,only a memo\n"B,2,1\nC,3,4\nD,4\n')
    assert [seed.keyword for seed in seeds_of(path)] == ["A", "D"]
    assert [message.split(", ")[1] for message in caplog.messages] == [
        "line 3 is skipped: keyword is needed",
        "line 4 is skipped: a quotation mark is not closed",
        "line 5 is skipped: 3 values under 2 headers; quote a value that has a separator",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no usable seed"),
        ("こもれび,喫茶店\nあおば,旅館\n".encode(), "no header says which is the keyword"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as .xlsx"),
        (b"%PDF-1.7", "not text"),
        (b"<html><p>Sign in", "no table"),
    ],
)
def test_an_unusable_file_gets_its_cause(write, content, cause):
    with pytest.raises(CannotRun, match=cause):
        seeds_of(write("seeds.csv", content))


def test_seeds_of_one_name_get_ids_of_their_own_that_survive_an_edited_memo(write):
    def ids(memo):
        return [seed.id for seed in seeds_of(write("seeds.csv", f"keyword,memo\n松屋,{memo}\n松屋,{memo}\n"))]

    assert len(set(ids("a"))) == 2
    assert ids("a") == ids("b")


def test_attribute_words_and_urls_as_people_type_them(write):
    first, second = seeds_of(
        write("seeds.csv", "店名,属性,URL\nこもれび,住所、電話，定休日,example.jp\n,,https://a.example/\n")
    )
    assert (first.attributes, first.url) == (("住所", "電話", "定休日"), "https://example.jp")
    assert (second.source, second.url) == ("https://a.example/", "")


def test_own_columns_reach_the_records_and_never_replace_ours(crawl, write):
    write("lists/shop.html", shop("喫茶こもれび"))
    run = crawl(seeds=write("lists/seeds.csv", "No.,店名,id,source\n007,喫茶こもれび,x1,shop.html\n8,,,\n"))
    assert list(run.records[0].items())[:3] == [("No.", "007"), ("user_id", "x1"), ("keyword", "喫茶こもれび")]
    assert run.code == 3
    assert "line 3 is skipped" in run.stderr


@pytest.mark.parametrize(
    ("spider", "arguments", "message"),
    [
        ("attributes", {"keywrod": "x"}, "Unknown argument 'keywrod'. Did you mean 'keyword'?"),
        ("attributes", {}, "Missing argument: keyword or source is needed"),
        ("attributes", {"keyword": "x", "follow": "many"}, "Bad argument follow=many: expected a whole number"),
        ("attributes", {"seeds": "none.csv"}, "Cannot read the seed file none.csv"),
        ("attributes", {"keyword": "x", "search": "locl"}, "Did you mean 'local'?"),
        ("attributes", {"keyword": "x", "search": "local"}, "SAGURU_LOCAL_PATH"),
        ("attributes", {"source": "http://me:secret@127.0.0.1/"}, "a URL holds a user name"),
        ("attributes", {"source": ".", "settings": {"SAGURU_ONLY_NEW": "yes"}}, "SAGURU_ONLY_NEW=yes: expected 1 or 0"),
        ("atributes", {"keyword": "x"}, "Did you mean 'attributes'?"),
        ("attribute_words", {}, "hypernym is needed"),
    ],
)
def test_a_wrong_command_gets_one_line_and_spares_the_last_feed(crawl, write, spider, arguments, message):
    feed = write("out.jsonl", "last night's\n")
    run = crawl(spider, **arguments)
    assert (run.code, run.stderr.count("\n"), feed.read_text()) == (1, 1, "last night's\n")
    assert message in run.stderr


@pytest.mark.parametrize(
    ("spider", "argument"), [("attributes", "seeds"), ("tables", "source"), ("keygraph", "source")]
)
def test_a_feed_never_replaces_the_input(crawl, write, spider, argument):
    text = "keyword,source,text\n店,a.html,本文\n"
    path = write("list.csv", text)
    run = crawl(spider, "-O", "list.csv", **{argument: path})
    assert (run.code, "is the input" in run.stderr, path.read_text(encoding="utf-8")) == (1, True, text)


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("attributes -a keyword=店", "saguru crawl attributes"),
        ("crawl attributes 店", "-a keyword=店"),
        ("crawl attributes -a source=a.html -a source=b.html", "-a seeds=FILE"),
        ("crawl attributes -a source=www.shop.example/a", "starts with https://"),
        ("crawl attributes -a source=a.html -s SAGURU_ONLYNEW=1", "Did you mean SAGURU_ONLY_NEW?"),
    ],
)
def test_a_slip_of_the_hand_gets_a_hint(command, words, hint):
    assert hint in command(*words.split()).stderr
