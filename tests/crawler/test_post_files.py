"""Files of posts as people save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import openpyxl
import pytest

import saguru
from saguru.crawler.streams.folders import PostSource
from saguru.crawler.streams.rss import entries
from saguru.extractors.keygraph.options import Options

TEXTS = ['花火が"最高"、きれい', "屋台の焼きそば,うまい", "夕立で延期\n花火は八時から", "①桟橋で花火"]
POSTS = [(datetime(2026, 1, 5, 9, 3) + timedelta(minutes=4 * n), text) for n, text in enumerate(TEXTS * 2)]


def lines(make):
    return "".join(json.dumps(make(time, text)) + "\n" for time, text in POSTS)


def table(header, make=lambda time, text: [f"{time:%Y/%m/%d %H:%M}", text], **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows([header, *(make(*post) for post in POSTS)])
    return out.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["読み方"])
    sheet = book.create_sheet()
    for row in [["投稿一覧"], [], ["投稿日時", "本文"], *POSTS]:
        sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def utc(time):
    return (time - timedelta(hours=9)).replace(tzinfo=UTC)


def tweet(time, text):
    author = {"created_at": "Mon Jan 04 00:00:00 +0000 2010", "description": "犬が好き"}
    return {"user": author, "created_at": f"{utc(time):%a %b %d %H:%M:%S +0000 %Y}", "full_text": text}


def chat(time, text):
    return {"snippet": {"publishedAt": utc(time).isoformat(), "displayMessage": text}}


def day_number(time):
    return (time - datetime(1899, 12, 30)) / timedelta(1)


FILES = {
    "tweets.jsonl": lines(tweet),
    "chat.jsonl.gz": gzip.compress(lines(chat).encode()),
    "millis.log": lines(lambda time, text: {"timestamp_ms": utc(time).timestamp() * 1000, "message": text}),
    "archive.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet(*post)} for post in POSTS], indent=2),
    "export.json": json.dumps({"name": "room", "messages": [{"date": str(t), "text": [text]} for t, text in POSTS]}),
    "pages.jsonl": lines(lambda time, text: {"data": [tweet(time, text)], "meta": {"result_count": 1}}),
    "excel.csv": ("コメント一覧\r\n\r\n" + table(["日時 (JST)", "コメント"])).encode("cp932"),
    "bom.csv": table(["Time", "Text"], delimiter=";").encode("utf-8-sig"),
    "unicode.txt": table(["time", "text"], delimiter="\t").encode("utf-16"),
    "apart.csv": table(["date", "time", "text"], lambda time, text: [time.date(), f"{time:%H:%M}", text]),
    "unnamed.csv": table(["when", "text"]),
    "serial.csv": table(["time", "text"], lambda time, text: [day_number(time), text]),
    "utc.csv": table(["time (UTC)", "text"], lambda time, text: [f"{utc(time):%Y-%m-%d %H:%M}", text]),
    "camel.csv": table(["TweetDate", "TweetText"], lambda time, text: [tweet(time, text)["created_at"], text]),
    "reviews.tsv": table(["day", "verified_reviews"], lambda t, text: [f"{t:%d-%b-%y %H:%M}", text], delimiter="\t"),
    "loose.csv": table(["再生時間", "レビュー投稿日時", "レビュー本文"], lambda time, text: [300, time, text]),
    "2026_01.js": "Archive.tweets_2026_01 = \n " + json.dumps([tweet(*post) for post in POSTS], indent=2),
    "book.xlsx": workbook(),
    "book.xlsx.gz": gzip.compress(workbook()),
    "tweets.jsonl.bz2": bz2.compress(lines(tweet).encode()),
    "tweets.xz": lzma.compress(lines(tweet).encode()),
    "export.zip": zipped(
        {"data/tweets.js": lines(tweet), "README.txt": "Thanks.", "__MACOSX/._a.js": "\0", "a.png": "\0"}
    ),
    "nested.ZIP": zipped({"a.zip": zipped({"book.xlsx": workbook()})}),
    "era.csv": table(["日時", "本文"], lambda time, text: [f"令和8年1月5日 午前9時{time.minute}分", text]),
    "scraped.csv": table(["created_at", "publish_date", "text"], lambda time, text: ["2026-02-01", time, text]),
    "whatsapp.txt": "2026/1/5, 9:00 - Zoe added you\n2026/1/5, 9:01 - Zoe: <Media omitted>\n"
    + "".join(f"{time:%Y/%m/%d, %I:%M %p} - Zoe Park: {text}\n" for time, text in POSTS),
    "line.txt": "[LINE] 祭りのトーク履歴\n保存日時：2026/02/01 10:00\n\n2026/01/05(月)\n09:01\t青木\t[スタンプ]\n"
    + "".join(f"{time:%H:%M}\t青木\t{text}\n" for time, text in POSTS),
    "irc.log": "# Start logging at 2026-01-05 09:00:00\n" + "".join(f"[{t:%X}] <zoe> {text}\n" for t, text in POSTS),
    "halves.csv": table(["date", "time", "text"], lambda time, text: ["Jan 5, 2026", f"{time:%I:%M %p}", text]),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same(name, write):
    found = saguru.KeyGraph().read(write(name, FILES[name]))
    assert sum(summary.posts for summary in found) == len(POSTS)
    assert found == saguru.KeyGraph().read(POSTS)


@pytest.mark.parametrize("header", ["", "id,when,remarks\n", "一覧\n番号,いつ,お祭りはいかがでしたか？\n"])
def test_a_text_with_no_usual_heading_is_the_column_of_sentences(header, write):
    posts = [(time, f"きのうの{text}") for time, text in POSTS]
    path = write("a.csv", header + table([], lambda time, text: [7, time, f"きのうの{text}"]).lstrip())
    found = saguru.KeyGraph().read(path)
    assert sum(summary.posts for summary in found) == len(posts)
    assert found == saguru.KeyGraph().read(posts)


def test_fields_by_their_given_names(write):
    path = write("a.jsonl", lines(lambda time, text: {"time": 0, "text": "x", "a": {"at": str(time), "said": text}}))
    assert saguru.KeyGraph(time_field="a.at", text_field="said").read(path) == saguru.KeyGraph().read(POSTS)


def test_a_folder_is_one_stream(write, tmp_path):
    write("a.jsonl", lines(tweet))
    write("b.csv", table(["time", "text"]))
    write("picture.png", b"\x89PNG\0\0\0")
    assert saguru.KeyGraph().read(tmp_path) == saguru.KeyGraph().read(POSTS * 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".ipynb_checkpoints/a-checkpoint.jsonl", lines(tweet)),
        ("README.txt", "The festival's posts, by day."),
        ("manifest.json", '{"version": 1}'),
        ("users.csv", "id,bio\n1,I like dogs and tea\n"),
        ("topics.csv", "start,posts,kind,seed_id\n2026-01-05T09:00:00+09:00,15,summary,1\n"),
        ("sitemap.xml", '<?xml version="1.0"?><urlset/>'),
    ],
    ids=["hidden", "read-me", "manifest", "table", "own feed", "xml"],
)
def test_a_folders_other_files_are_left_out(name, content, write, tmp_path, caplog):
    write("a.jsonl", lines(tweet))
    write(name, content)
    assert saguru.KeyGraph().read(tmp_path) == saguru.KeyGraph().read(POSTS)
    assert (name in caplog.text) != name.startswith(".")


def test_every_file_of_a_folder_is_read_or_named(write, tmp_path, caplog):
    write("posts/a.jsonl", lines(tweet))
    write("posts/b.zip", zipped({"a.jsonl": lines(tweet), "c.csv.gz": gzip.compress(table(["time", "text"]).encode())}))
    write("posts/part-00000", lines(tweet))
    (tmp_path / "posts/linked").symlink_to(write("elsewhere/d.LOG", lines(tweet)).parent)
    (tmp_path / "posts/loop").symlink_to(tmp_path / "posts")
    (tmp_path / "posts/broken.csv").symlink_to(tmp_path / "nowhere")
    for name in ("a.jsonl.bak", "e.7z", "f.parquet"):
        write(f"posts/{name}", lines(tweet))
    keygraph = saguru.KeyGraph()
    assert keygraph.read(tmp_path / "posts") == saguru.KeyGraph().read(POSTS * 4)
    assert keygraph.notes["files left out"] == 5
    assert all(name in caplog.text for name in ("b.zip/a.jsonl", "broken.csv", "a.jsonl.bak", "e.7z", "f.parquet"))


def test_sagurus_own_feeds_are_posts_only_in_a_folder_that_has_no_others(write, tmp_path):
    def read():
        notes = Counter()
        posts = list(PostSource(Options(), notes, lambda path: path.stem == "reviews").of_path(tmp_path))
        return len(posts), sum(notes.values())

    write("reviews.jsonl", lines(tweet) * 2)
    assert read() == (16, 0)
    write("a.jsonl", lines(tweet))
    assert read() == (8, 1)


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("columns", [("time", "text"), ("text", "time"), ("user", "time", "text", "likes")])
def test_a_stray_quotation_mark_swallows_no_post(separator, columns):
    texts = ['"Best fireworks ever', "bus full", 'screen is 5"', '"rain', '"Wow" she said', '"two\nlines"', '"drones']
    rows = [{"time": f"2026-08-01 19:0{n}", "text": text, "user": "zoe", "likes": "1"} for n, text in enumerate(texts)]
    content = "\n".join(map(separator.join, [columns, *([row[name] for name in columns] for row in rows)]))
    posts = list(PostSource(Options(), Counter()).of_file(io.BytesIO(content.encode()), "posts"))
    assert [post[1] for post in posts] == [*texts[:5], "two\nlines", texts[6]]


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("Time (PST),text\n2026-01-05 09:03,tea\n", "17:00"),
        ("time (UTC+9),text\n2026-01-05 09:03,tea\n", "00:00"),
        ("date,time,timezone,text\n2026-01-05,09:03:00,+0100,tea\n", "08:00"),
        ("date,time,text\n2026-01-05,9:03 AM CET,tea\n", "08:00"),
    ],
)
def test_a_zone_beside_the_time_holds(content, start):
    assert saguru.KeyGraph(timezone="UTC").read(content)[0].start == f"2026-01-05T{start}:00+00:00"


@pytest.mark.parametrize(
    "times",
    [
        ["23:58", "23:59", "00:01", "23:59", "00:02", "00:03", "00:04"],
        ["00:04", "00:03", "00:02", "00:01", "23:59", "23:59", "23:58"],
        ["11:58 PM", "11:59 PM", "午後11:59", "12:01 AM", "0時2分", "12:03 am", "午前0:04"],
    ],
)
def test_times_of_day_run_on_past_midnight(times):
    summaries = saguru.KeyGraph(interval=600).read("time,text\n" + "".join(f"{time},花火\n" for time in times))
    assert [(s.start[8:16], s.posts) for s in summaries] == [("01T23:50", 3), ("02T00:00", 4)]


def feed(*items):
    entries = "".join(f"<item><title>{title}</title>{rest}</item>" for title, rest in items)
    return f'<rss version="2.0"><channel>{entries}</channel></rss>'


def test_a_feeds_entry_is_never_dated_now():
    keygraph, dates = saguru.KeyGraph(), ["<pubDate>2026/1/5 9:03</pubDate>", "<pubDate>昨日</pubDate>", ""]
    [summary] = keygraph.read(feed(*(("花火", date) for date in dates)))
    assert (summary.start[:16], summary.posts, keygraph.notes["no readable time"]) == ("2026-01-05T09:00", 1, 2)
    assert keygraph.read(feed(("花火", "")))[0].start is None
    with pytest.raises(ValueError, match="昨日"):
        keygraph.read(feed(("花火", dates[1])))


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("&lt;速報&gt;花火", "<速報>花火"),
        ("<![CDATA[<速報><b>花火</b>]]>", "<速報> 花火"),
        ("&amp;lt;速報&amp;gt;花火", "<速報>花火"),
        ("<速報>花火", "<速報>花火"),
        ("<![CDATA[<PR> 1 < 2 > 0<script>x()</script><br/>]]>", "<PR> 1 < 2 > 0"),
    ],
)
def test_a_headline_keeps_its_angle_brackets(title, text):
    assert [entry.text for entry in entries(feed((title, "")), "feed", Options())] == [text]


def test_a_folder_of_plain_text_is_read_and_one_without_posts_is_refused(write):
    assert saguru.KeyGraph().read(write("texts/a.txt", "花火\n屋台\n").parent)[0].posts == 2
    with pytest.raises(ValueError, match="text_field"):
        saguru.KeyGraph().read(write("other/a.json", '{"version": 1}').parent)


def test_times_without_a_date_are_in_no_zone(write):
    [summary] = saguru.KeyGraph(timezone="America/New_York").read(write("a.csv", "time,text\n21:15,花火\n"))
    assert summary.start.startswith("1970-01-01T21:10")


@pytest.mark.parametrize("form", ["%m/%d/%y", "%d.%m.%Y"])
def test_a_later_date_shows_which_is_the_month(form, write):
    days = [datetime(2026, 1, 5)] * 60 + [datetime(2026, 1, 13)]
    path = write("a.csv", "date,text\n" + "".join(f"{day:{form}},花火\n" for day in days))
    assert [s.start[:10] for s in saguru.KeyGraph(interval="1d").read(path)] == ["2026-01-05", "2026-01-13"]


@pytest.mark.parametrize(
    ("times", "starts"),
    [
        (["00:00:02", "01:15:00"], ["00:00", "01:10"]),
        (["-3:20", "0:05", "25:00", "1:15:00"], ["00:00", "00:20", "01:10"]),
        (["19:03", "21:15"], ["19:00", "21:10"]),
    ],
)
def test_times_without_a_date(times, starts, write):
    path = write("a.csv", "timestamp,text\n" + "".join(f"{time},花火\n" for time in times))
    assert [summary.start[11:16] for summary in saguru.KeyGraph(interval=600).read(path)] == starts


@pytest.mark.parametrize(("titles", "is_read"), [(20, True), (1, False)])
def test_a_posts_own_title_is_read_with_it(titles, is_read):
    [summary] = saguru.KeyGraph().read({"title": f"花火 {n % titles}", "body": "屋台"} for n in range(20))
    assert ("花火" in [keyword.word for keyword in summary.keywords]) == is_read


def test_bad_lines_are_counted_and_cost_nothing_else(write):
    bad = '{"created_at": \n[1]\n{"created_at": "soon", "full_text": "x"}\n{"created_at": 5}\n'
    keygraph = saguru.KeyGraph(timezone="JST")
    assert keygraph.read(write("a.jsonl", bad + lines(tweet))) == saguru.KeyGraph().read(POSTS)
    assert {"unreadable line": 2, "no readable time": 1, "no text": 1}.items() <= keygraph.notes.items()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "a,b\n1,2\n", "text_field"),
        ("a.csv", "pros,cons\n" + "The bed was great,The bar was shut\n" * 2, "text_field: pros, cons"),
        ("a.csv", "camera,review\n" + "0,2\n" * 10, "text_field"),
        ("a.jsonl", '{"said": "x"}\n', "text_field: said"),
        ("a.csv", "time,text\n1/5/2026 9:03,x\n", "line 2.*date_order"),
        ("a.csv", "time,text\nsoon,x\n", "No time"),
        ("a.jsonl.gz", FILES["chat.jsonl.gz"][:-30], "Cannot read"),
        ("a.csv", "Time (IST),text\n2026-01-05 09:03,x\n", "IST.*timezone"),
        ("a.zip", FILES["export.zip"][:-30], "Cannot read"),
        ("a.zip", zipped({"a.png": "x"}), "no file of posts.*a.png"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
)
def test_refusals_name_the_cause(name, content, message, write):
    with pytest.raises(ValueError, match=message):
        saguru.KeyGraph().read(write(name, content))


def test_a_table_without_a_file_name_may_have_a_plural_heading():
    [summary] = saguru.KeyGraph().read(b"Time,Headlines\n2026-01-05,Fireworks\n2026-01-05,Fireworks put off\n")
    assert (summary.posts, summary.keywords[0].word) == (2, "Fireworks")


def test_the_text_of_a_chat_is_found_though_few_posts_are_sentences(write):
    path = write(
        "a.csv", "配信のコメント\n\n0:02,草\n0:05,花火\n0:09,おかえり\n0:12,花火がきれいに見えるね\n0:13,888\n"
    )
    [summary] = saguru.KeyGraph().read(path)
    assert (summary.start[:10], summary.posts, summary.keywords[0].word) == ("1970-01-01", 5, "花火")


def test_a_chat_log_may_open_with_a_long_message(write):
    log = (
        "[14/03/2019, 12:00:25 PM] Ann: Fireworks\n"
        + "at the pier\n" * 60
        + "[14/03/2019, 12:01:00 PM] Bo: Fireworks!\n"
    )
    [summary] = saguru.KeyGraph(interval=3600).read(write("a.txt", log))
    assert (summary.start[:13], summary.posts) == ("2019-03-14T12", 2)
