import io
import os
import sys

import pytest
from loopback import shop
from running import crawl_command, run
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

FRONT = (
    '<meta charset="utf-8"><title>喫茶こもれび</title><h1>喫茶こもれび</h1><p>ようこそ。</p>'
    '<a href="news.html">お知らせ</a><a href="{away}">会社概要</a><a href="info.html#top">店舗情報</a>'
)


def warc(pages):
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=True)
    for url, body in pages.items():
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=euc-jp")], protocol="HTTP/1.1")
        payload = io.BytesIO(body.encode("euc-jp"))
        writer.write_record(writer.create_warc_record(url, "response", payload=payload, http_headers=headers))
    return buffer.getvalue()


def facts(done):
    return [(record["attribute"], record["value"], record["xpath"]) for record in done.records]


def test_a_url_a_file_a_folder_and_a_warc_give_the_same_facts(crawl, serve, write):
    page = shop("喫茶こもれび")
    sources = [
        serve({"/": page}).url,
        write("saved/店.html", page),
        "saved",
        write("a.warc.gz", warc({"https://www.komorebi.example.co.jp/": page})),
    ]
    first, *others = [facts(crawl(keyword="喫茶こもれび", source=source)) for source in sources]
    assert [attribute for attribute, *_ in first] == ["住所", "電話番号", "定休日"]
    assert others == [first] * 3


def test_a_changed_value_keeps_its_key_and_gets_a_new_id(crawl, write):
    def ids(phone):
        run = crawl(keyword="喫茶こもれび", source=write("a.html", shop("喫茶こもれび", phone)))
        return {record["attribute"]: (record["key"], record["id"]) for record in run.records}

    before, after = ids("03-5550-0100"), ids("03-5550-0199")
    assert before["住所"] == after["住所"]
    assert before["電話番号"][0] == after["電話番号"][0]
    assert before["電話番号"][1] != after["電話番号"][1]


def test_a_saved_file_has_the_site_of_its_canonical_url(crawl, write):
    write("saved/a.html", shop("喫茶こもれび", extra='<link rel="canonical" href="https://www.example.co.jp/a">'))
    other = write("saved/b.html", shop("喫茶こもれび"))
    assert {r["site"] for r in crawl(keyword="喫茶こもれび", source="saved").records} == {
        "example.co.jp",
        other.as_uri(),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_file_whose_name_is_not_utf8_is_read(crawl, write):
    write(os.fsdecode("saved/店舗.html".encode("cp932")), shop("喫茶こもれび"))
    assert crawl(source="saved").values() == ["03-5550-0100"]


def test_follow_reads_the_promising_links_of_the_same_site_only(crawl, serve):
    other = serve({"*": shop("喫茶こもれび", "03-5550-0999")})
    site = serve({"/": FRONT.format(away=other.url + "/about"), "/info.html": shop("喫茶こもれび")})
    assert crawl(keyword="喫茶こもれび", source=site.url).records == []
    assert crawl(keyword="喫茶こもれび", source=site.url, follow=3).values() == ["03-5550-0100"]
    assert (site.paths, other.log) == (["/", "/", "/info.html"], [])


@pytest.mark.parametrize("away", ["../secret.html", "link.html", "{url}"])
def test_a_files_links_stay_inside_its_folder(crawl, serve, write, tmp_path, away):
    site = serve({"*": shop("喫茶こもれび", "03-5550-0999")})
    secret = write("secret.html", shop("喫茶こもれび", "03-5550-0999"))
    write("site/info.html", shop("喫茶こもれび"))
    (tmp_path / "site/link.html").symlink_to(secret)
    front = write("site/index.html", FRONT.format(away=away.format(url=site.url)))
    assert crawl(keyword="喫茶こもれび", source=front, follow=5).values() == ["03-5550-0100"]
    assert site.log == []


def test_a_cut_warc_gives_its_whole_pages_and_names_the_damage(crawl, write):
    filler = "".join(f"<p>{number * 7919}</p>" for number in range(3000))
    pages = {"https://a.example/": shop("喫茶こもれび"), "https://b.example/": shop("喫茶こもれび", "03-1", filler)}
    run = crawl(keyword="喫茶こもれび", source=write("a.warc.gz", warc(pages)[:-2000]))
    assert run.values() == ["03-5550-0100"]
    assert "a.warc.gz is cut short" in run.stderr


def test_the_summary_says_why_each_seed_has_no_records(crawl, write):
    write("shop.html", shop("喫茶こもれび"))
    run = crawl(seeds=write("s.csv", "keyword,source\n喫茶こもれび,shop.html\nあおば旅館,shop.html\n松風,none.html\n"))
    assert run.stderr.startswith("attributes: 3 seeds (1 found, 1 empty, 1 failed), 2 pages, 3 records in ")
    assert "Feed: out.jsonl" in run.stderr
    assert "あおば旅館: empty (" in run.stderr
    assert "松風: failed (no such file or folder" in run.stderr
    assert run.code == 3


def test_files_with_equal_contents_each_count(crawl, serve, write):
    table = "地区,世帯,人口\n東区,1200,3400\n西区,560,780\n"
    links = '<a href="04.csv">CSV</a><a href="05.csv">CSV</a>'
    site = serve({"/": links, "*": table})
    for month in ("04", "05"):
        write(f"data/{month}.csv", table)
        write(f"data/{month}.html", f"<table><tr><td>{table.replace(',', '<td>').replace(chr(10), '<tr><td>')}</table>")
    done = crawl("tables", seeds=write("s.csv", f"source\ndata\n{site.url}/\n"), follow=2)
    assert len({record["url"] for record in done.records}) == 6


@pytest.mark.parametrize("spider", ["attributes", "profiles"])
def test_seeds_that_share_a_folder_read_only_their_pages_and_find_the_same(crawl, write, tmp_path, spider):
    logo = '<h1><img src="logo.png" alt="松風館"></h1>'
    pages = [shop("髙島屋 コモレビ"), shop("ACME Co., Ltd.", "03-5550-0200"), shop("会社概要", "03-5550-0300", logo)]
    for number, page in enumerate(pages + [shop(f"店{number}号館") for number in range(10)]):
        write(f"pages/{number}.html", page)
    names = ["高島屋こもれび", "Acme Inc.", "松風館", "まぼろし書店"]

    def found(sources):
        rows = "".join(f"{name},{source}\n" for name, source in zip(names, sources, strict=True))
        done = crawl(spider, seeds=write("seeds.csv", f"keyword,source\n{rows}"))
        records = sorted(done.records, key=lambda record: record["seed_number"])
        facts = [(record["keyword"], record.get("value"), record.get("attributes")) for record in records]
        return facts, done.summary["seeds"], done.summary["pages"]

    *shared, pages_read = found(["pages"] * 4)
    *apart, pages_read_apart = found([f"file:{tmp_path}/pages" + "/" * n for n in range(4)])
    assert (shared, shared[1]["found"]) == (apart, 3)
    assert (pages_read, pages_read_apart) == (13 + 3, 13 * 4)


def test_a_plain_crawl_leaves_only_its_feed(command, write, tmp_path):
    write("shop.html", shop("喫茶こもれび"))
    assert command("crawl", "attributes", "-a", "source=shop.html", "-O", "out.csv").code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "shop.html"]


class TestLocalSearch:
    @pytest.fixture(autouse=True)
    def web(self, write):
        write("web/komorebi.html", shop("喫茶こもれび", extra="<p>駅前の喫茶店です。</p>"))
        write("web/neotec.html", shop("㈱ネオ・テック", "06-5550-0100"))
        write("web/inn.html", shop("民宿A館", "0555-50-0100"))

    @pytest.mark.parametrize(
        ("keyword", "phone"),
        [("喫茶 コモレビ", "03-5550-0100"), ("株式会社ネオテック", "06-5550-0100"), ("民宿Ａ館", "0555-50-0100")],
    )
    def test_it_finds_a_name_in_another_spelling(self, crawl, keyword, phone):
        assert crawl(keyword=keyword, search="local", settings={"SAGURU_LOCAL_PATH": "web"}).values() == [phone]

    def test_operators_in_a_keyword_stay_text(self, crawl):
        run = crawl(keyword='x" OR "住所* NEAR(', search="local", settings={"SAGURU_LOCAL_PATH": "web"})
        assert (run.code, run.records, run.summary["pages"]) == (0, [], 0)

    def test_a_stored_index_follows_the_folder(self, crawl, write, tmp_path):
        def found():
            settings = {"SAGURU_LOCAL_PATH": "web", "SAGURU_STORE": "s.db"}
            return crawl(keyword="喫茶こもれび", search="local", settings=settings).values()

        assert found() == ["03-5550-0100"]
        (tmp_path / "web/komorebi.html").unlink()
        write("web/inn.html", shop("喫茶こもれび", "03-5550-0777"))
        assert found() == ["03-5550-0777"]

    def test_it_searches_earlier_crawls(self, crawl, serve):
        site = serve({"/": shop("あおば旅館")})
        crawl(source=site.url, settings={"SAGURU_STORE": "s.db"})
        run = crawl(keyword="あおば旅館", search="local", settings={"SAGURU_STORE": "s.db"})
        assert (run.values(), site.paths) == (["03-5550-0100"], ["/"])


class TestAttributeWords:
    @pytest.fixture(autouse=True)
    def web(self, write):
        for number, name in enumerate(["青葉池", "若葉池", "紅葉池"]):
            facts = {
                "魚種": f"{name}のニジマス",
                "貸竿": f"{number + 1}00円",
                "水深": f"{number + 2}m",
                f"独自{name}": "あり",
            }
            rows = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items())
            write(
                f"web/{number}.html", f'<meta charset="utf-8"><title>釣堀 {name}</title><h1>{name}</h1><dl>{rows}</dl>'
            )

    def test_words_are_ranked_by_their_sites(self, crawl):
        run = crawl("attribute_words", hypernym="釣堀", search="local", settings={"SAGURU_LOCAL_PATH": "web"})
        assert {(r["word"], r["sites"]) for r in run.records[:3]} == {("魚種", 3), ("貸竿", 3), ("水深", 3)}
        assert {record["keyword"] for record in run.records} == {"釣堀"}

    def test_a_new_hypernyms_words_are_learned_once_and_then_read_from_the_store(self, crawl, write):
        seeds = write("seeds.txt", "青葉池\n若葉池\n")
        settings = {"SAGURU_LOCAL_PATH": "web", "SAGURU_STORE": "s.db"}
        first = crawl(seeds=seeds, hypernym="釣堀", search="local", settings=settings)
        assert first.summary["queries"] == 4 + 2
        assert all("魚種" in record["query"] and record["kind"] == "attribute" for record in first.records)
        second = crawl(seeds=seeds, hypernym="釣堀", search="local", settings=settings)
        assert second.summary["queries"] == 2
        assert len(second.values("魚種")) == 2


def test_a_seed_whose_pages_cannot_be_merged_has_failed(write, tmp_path):
    command = crawl_command(
        "unmergeable", source=write("a.html", shop("喫茶こもれび")), settings={"SPIDER_MODULES": "plugins"}
    )
    done = run(command, tmp_path)
    assert (done.code, done.summary["seeds"]["failed"]) == (1, 1)


def test_a_recipe_of_another_taste_is_not_blamed_on_javascript(crawl, write):
    recipe = (
        '{"@type": "Recipe", "name": "麻婆豆腐", "recipeIngredient": ["豆腐 1丁", "豆板醤 大さじ1", "ラー油 少々"],'
        ' "recipeInstructions": ["豆板醤を炒める。", "豆腐を加えて煮る。"]}'
    )
    write(
        "a.html",
        f'<meta charset="utf-8"><script src=a.js></script><script type="application/ld+json">{recipe}</script>',
    )
    assert "not of the taste asked for" in crawl("recipes", source="a.html", taste="すっぱい").stderr
    review = (
        '{"@type": "Restaurant", "name": "青葉食堂", "review": {"@type": "Review", "datePublished": "2020-01-05",'
        ' "reviewBody": "ランチで行きました。定食がとても美味しくて、店員さんも親切でした。また行きたいです。"}}'
    )
    write(
        "b.html",
        f'<meta charset="utf-8"><script src=a.js></script><script type="application/ld+json">{review}</script>',
    )
    assert "only older reviews" in crawl("reputation", source="b.html", keyword="青葉食堂", since="2026").stderr


def test_a_profile_takes_the_address_that_the_shops_own_footer_gives_without_a_label(crawl, write):
    footer = "<footer><p>喫茶こもれび<br>〒999-0001 架空県青葉市緑町1-2-3</p><p>© 喫茶こもれび</p></footer>"
    write("a.html", f'<meta charset="utf-8"><title>喫茶こもれび</title><h1>喫茶こもれび</h1><p>ようこそ</p>{footer}')
    (profile,) = crawl("profiles", keyword="喫茶こもれび", source="a.html", attributes="住所").records
    assert profile["attributes"][0]["values"][0]["value"] == "〒999-0001 架空県青葉市緑町1-2-3"


@pytest.mark.parametrize("feed", ["data/out.csv", "data/%(time)s.csv"])
@pytest.mark.parametrize("spider", ["tables", "keygraph"])
def test_a_feed_in_the_source_folder_is_not_read_by_the_next_run(crawl, write, spider, feed):
    write("data/a.csv", "text,2020年,2021年\n青葉市の花火,10,20\n港川市の花火,30,40\n")
    first, second = (crawl(spider, "-O", feed, source="data").summary for _ in range(2))
    assert first["records"] > 0
    assert (second["exit_code"], second["records"]) == (0, first["records"])
    assert second["posts"].get("read") == first["posts"].get("read")


def test_tables_seeds_that_share_a_folder_read_only_their_documents_and_find_the_same(crawl, write, tmp_path):
    for number, topic in enumerate(["青葉市の宿泊者", "延べ 宿泊者", "Farm prices", *(f"品目{n}" for n in range(7))]):
        write(f"data/{number}.csv", f"{topic}\n地区,世帯,人口\n東区,1200,34{number}\n西区,560,780\n")
    rows = "<tr><th>地区<th>男<th>女<tr><td>東区<td>1<td>2<tr><td>西区<td>3<td>4<tr><td>南区<td>5<td>6"
    write("data/page.html", f"<title>観光客</title><table>{rows}</table>")
    write("data/words.html", "<p>宿泊者数の話")
    write("data/cut.xlsx", b"PK\x03\x04 cut short")
    keywords = ["港川市 宿泊者数", "farms", "観光客", "漁獲量"]

    def found(sources):
        rows = "".join(f"{keyword},{source}\n" for keyword, source in zip(keywords, sources, strict=True))
        done = crawl("tables", seeds=write("seeds.csv", f"keyword,source\n{rows}"))
        cells = sorted((record["keyword"], record["url"], record["value"]) for record in done.records)
        return cells, done.code, done.summary["seeds"], done.summary["pages"]

    *shared, read = found(["data"] * 4)
    *apart, read_apart = found([f"file:{tmp_path}/data" + "/" * n for n in range(4)])
    assert (shared, shared[1], shared[2]["found"]) == (apart, 3, 3)
    assert (read, read_apart) == (12 + 4, 12 * 4)


@pytest.mark.parametrize("taste", ["", "辛い"])
def test_recipes_seeds_that_share_a_folder_read_it_once_and_find_the_same(crawl, write, tmp_path, taste):
    def recipe(title, *foods):
        items = "".join(f"<li>{food} 100g" for food in foods)
        steps = f"<li>{foods[0]}を一口大に切る。<li>フライパンで{foods[1]}と炒める。<li>皿に盛る。"
        return f"<h2>{title}</h2><h3>材料</h3><ul>{items}</ul><h3>作り方</h3><ol>{steps}</ol>"

    write("data/a.html", recipe("豚キムチ", "豚肉", "キムチ", "唐辛子") + recipe("鶏の塩炒め", "鶏肉", "ねぎ", "塩"))
    write("data/b.html", recipe("なすの炒め物", "なす", "ピーマン", "みそ"))
    write("data/c.html", "<p>豚肉の話")

    def found(sources):
        rows = "".join(f"{word},{one},x\n" for word, one in zip(["豚肉", "鶏肉", ""], sources, strict=True))
        done = crawl("recipes", seeds=write("seeds.csv", f"keyword,source,memo\n{rows}"), taste=taste)
        records = [record | dict.fromkeys(("seed_id", "key", "id")) for record in done.records]
        return sorted(records, key=lambda record: record["seed_number"]), done.summary["seeds"], done.summary["pages"]

    *shared, read = found(["data"] * 3)
    *apart, read_apart = found([f"file:{tmp_path}/data" + "/" * n for n in range(3)])
    assert (shared, read, read_apart, len(shared[0])) == (apart, 3, 9, 2 if taste else 7)
