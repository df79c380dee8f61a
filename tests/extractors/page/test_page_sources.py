import json
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

import saguru
from saguru.extractors.document import Document

FACTS = "住所：架空県青葉市緑町1-2\n定休日：月曜日"
PAIRS = [("住所", "架空県青葉市緑町1-2"), ("定休日", "月曜日")]


def single_file(*pages, charset="utf-8"):
    message = MIMEMultipart("related")
    for url, html in pages:
        part = MIMEText(html, "html", charset)
        part["Content-Location"] = url
        message.attach(part)
    return b"From: <Saved by a browser>\r\n" + message.as_bytes()


def pairs(source):
    return [(one.attribute, one.value) for one in saguru.attributes(source, keyword="喫茶ふたば")]


@pytest.mark.parametrize("charset", ["utf-8", "shift_jis", "iso-2022-jp"])
def test_a_single_file_is_its_page(charset):
    html = f"<h1>喫茶ふたば</h1><p>{FACTS.replace(chr(10), '<br>')}<table><tr><td><th>席数<tr><th>1階<td>12</table>"
    body = single_file(("https://futaba.example/info/", html), charset=charset)
    assert pairs(body)[:2] == PAIRS
    assert [cell.value for cell in saguru.tables(body)] == [cell.value for cell in saguru.tables(html)]
    document = Document(body, "file:///saved.mhtml")
    assert (document.canonical_url, document.absolute("map")) == (
        "https://futaba.example/info/",
        "https://futaba.example/info/map",
    )


def test_a_single_file_has_its_own_frames_and_not_anothers():
    body = single_file(
        ("https://futaba.example/", "<frameset><frame src=a></frameset>"),
        ("https://ads.example/a", "<p>広告"),
        ("https://futaba.example/a", "<p>本文"),
    )
    assert Document(body).text == "本文"


def test_a_single_file_with_no_page_is_refused():
    with pytest.raises(saguru.Refused, match="holds no page"):
        saguru.attributes(single_file())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_plain_text_keeps_its_lines(encoding, newline):
    assert pairs(f"喫茶ふたば\n\n{FACTS}\n".replace("\n", newline).encode(encoding)) == PAIRS


def test_angle_brackets_in_text_are_text():
    assert Document("<速報> a&lt;b\n連絡先 <info@a.example>").text == "<速報> a&lt;b\n連絡先 <info@a.example>"
    assert Document(b"Use <table> or <br>.\nNext", "file:///notes.TXT").text == "Use <table> or <br>.\nNext"
    assert Document("Warning: slow\n" * 400 + "<p>a\nb</p>").lines[-1].text == "a b"


RECIPE = '{"@type": "Recipe", "name": "汁 // a,]", "recipeIngredient": ["水 1カップ"], "url": "https://a.example/"}'


@pytest.mark.parametrize(
    "script",
    [
        f"//<![CDATA[\n{RECIPE}\n//]]>",
        f"/*<![CDATA[*/{RECIPE}/*]]>*/",
        f"<![CDATA[{RECIPE}]]>",
        f"<!-- {RECIPE} -->",
        f"<!--\n{RECIPE};\n//-->",
        f"// written by a plug-in\n{RECIPE},",
        f"[{RECIPE},\n]",
        RECIPE.replace('"]', '", ]').replace('/"}', '/",}'),
        RECIPE.replace('"水 1カップ"', '{"@value": "水 1カップ", "@language": "ja"}'),
    ],
)
def test_json_ld_as_sites_write_it(script):
    assert Document(f'<script type="application/ld+json">{script}</script>').json_ld == [json.loads(RECIPE)]


def marked(*objects):
    return "<title>青葉荘の口コミ</title>" + "".join(
        f'<script type="application/ld+json">{json.dumps(one)}</script>' for one in objects
    )


def review(text, **properties):
    return {"@type": "Review", "reviewBody": text, **properties}


OURS, THEIRS = "露天風呂が気持ちよく、夕食も美味しかったです。", "部屋が汚く、二度と泊まりたくありません。"
INNS = [
    {"@type": "Hotel", "@id": f"https://a.example/#{n}", "name": name} for n, name in enumerate(["青葉荘", "月見館"])
]


@pytest.mark.parametrize(
    "refer", [lambda n: {"@id": f"https://a.example/#{n}"}, lambda n: {"@id": f"#{n}", "@type": "Hotel"}, "#{}".format]
)
def test_a_review_is_of_the_inn_that_it_refers_to(refer):
    page = marked(*INNS, review(OURS, itemReviewed=refer(0)), review(THEIRS, itemReviewed=refer(1)))
    assert [one.text for one in saguru.reputation(page, keyword="青葉荘")] == [OURS]


def test_a_review_is_of_the_inn_that_refers_to_it():
    reviews = [review(text) | {"@id": f"#r{n}"} for n, text in enumerate([OURS, THEIRS])]
    inns = [inn | {"review": [{"@id": f"#r{n}"}]} for n, inn in enumerate(INNS)]
    assert [one.text for one in saguru.reputation(marked({"@graph": reviews + inns}), keyword="青葉荘")] == [OURS]


def test_references_in_circles_end_and_give_a_recipe_once():
    everyone = [{"@id": f"#{n}"} for n in range(100)]
    nodes = [{"@type": "Thing", **one, "knows": everyone, "mainEntity": {"@id": "#soup"}} for one in everyone]
    soup = json.loads(RECIPE) | {"@id": "#soup", "recipeInstructions": ["水を沸かす。"]}
    page = marked({"@graph": [*nodes, soup]})
    assert (len(saguru.recipes(page)), saguru.reputation(page, keyword="青葉荘")) == (1, [])
