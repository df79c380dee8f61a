import random

import pytest

from saguru.extractors.base import Refused
from saguru.extractors.document import Document
from saguru.extractors.links import Link, hinted, links_of, next_pages, workbooks
from saguru.extractors.page.markup import things, types_of

SENTENCE = "喫茶こもれびは駅前にある小さな喫茶店です。営業時間は朝八時から夕方六時までです。"


def lines(body, **options):
    return [line.text for line in Document(body, **options).lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "euc-jp", "iso-2022-jp"])
def test_an_undeclared_encoding_is_found(encoding):
    assert lines(f"<p>{SENTENCE}".encode(encoding)) == [SENTENCE]


def test_labels_are_believed_unless_the_bytes_are_plainly_utf8():
    assert lines('<meta charset="utf-8">髙①'.encode("cp932"), encoding="shift_jis") == ["髙①"]
    assert lines('<meta charset="Shift_JIS">髙①'.encode(), encoding="no-such-charset") == ["髙①"]
    assert lines('<meta charset="Shift_JIS">髙①'.encode("cp932"), encoding="no-such-charset") == ["髙①"]


def test_what_a_reader_does_not_see_is_gone():
    body = "<p>木<!-- x --><script>x</script><ruby>漏<rp>(<rt>も<rp>)</ruby><style>x</style>れ\x08<svg><text>x</svg>日"
    assert lines(body) == ["木漏れ日"]


def test_broken_markup_is_repaired_as_a_browser_does():
    document = Document(
        "<html xmlns='x'><table><th><font>住所<td><b>東京</tr><th>電話<td>03</table></html><o:p>後</o:p>"
    )
    assert [[document.text_of(cell) for cell in row] for row in document.tree.iter("tr")] == [
        ["住所", "東京"],
        ["電話", "03"],
    ]
    assert document.lines[-1].text == "後"
    assert document.selector.css("td::text").getall() == ["03"]


def test_lines_end_at_blocks_breaks_and_preformatted_newlines():
    assert lines("<p>a\n <b>b</b><br>c　d<div>e</div><pre>f\ng</pre>") == ["a b", "c　d", "e", "f", "g"]


@pytest.mark.parametrize("body", ["<div>" * 600, "<br>" * 700_000, "a" * (2**24 + 1)], ids=["deep", "tags", "bytes"])
def test_a_page_past_a_limit_is_refused(body):
    with pytest.raises(Refused):
        Document(body).tree  # noqa: B018


def test_any_tag_soup_keeps_its_text_and_every_xpath_finds_its_element():
    chance = random.Random(7)
    tags = [
        "<p>",
        "</p>",
        "<table>",
        "<td>",
        "</table>",
        "<b>",
        "</b>",
        "<o:p>",
        "<my-tag a:b>",
        "<li>",
        "</html>",
        "<br>",
    ]
    for _ in range(200):
        document = Document("".join(chance.choice(tags) + chr(0x4E00 + number) for number in range(30)))
        assert sorted(document.text.replace("\n", "")) == [chr(0x4E00 + number) for number in range(30)]
        assert all(document.tree.xpath(document.xpath(element)) == [element] for element in document.tree.iter())


def test_json_ld_and_microdata_read_alike():
    document = Document(
        '<script type="application/ld+json">{"@graph": [{"@type": "Recipe", "name": "汁"}]}</script>'
        '<script type="application/ld+json">{broken</script>'
        '<div itemscope itemtype="https://schema.org/Recipe"><b itemprop="name">煮物</b>'
        '<i itemprop="author" itemscope><u itemprop="name">花子</u></i></div>'
    )
    found = [(types_of(thing.properties), thing.properties["name"]) for thing in things(document)]
    assert found == [({"Recipe"}, "汁"), ({"Recipe"}, "煮物")]


def test_links_are_absolute_and_ranked_by_their_hints():
    document = Document(
        '<base href="/ja/"><a href="map#x">アクセス</a><a href="c"><img alt="会社概要"></a><a href="about/">→</a>'
        '<a href="?p=2">次の20件 »</a><a href="t.XLSX">表</a><a href="ad" rel="nofollow">概要</a>'
        '<a href="javascript:x">概要</a><a href="http://[">概要</a>',
        "https://a.example/",
    )
    links = links_of(document)
    assert [link.url.removeprefix("https://a.example/ja/") for link in hinted(links, "attributes")] == [
        "c",
        "map",
        "about/",
    ]
    assert next_pages(links) == [Link("https://a.example/ja/?p=2", "次の20件 »")]
    assert [link.text for link in workbooks(links)] == ["表"]
