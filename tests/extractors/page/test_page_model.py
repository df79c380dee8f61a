import random

from saguru.extractors.document import Document


def model(html):
    return Document(html).page


def test_a_line_knows_its_links_gaps_and_images():
    page = model("<p>一<br><br><br>二<a href=a>三</a><hr><img src=a><br><a href=b><div>四</div></a><p></p><p>五")
    assert [(line.text, line.gap, line.link_share) for line in page.lines] == [
        ("一", 0, 0),
        ("二三", 2, 0.5),
        ("四", 10, 1),
        ("五", 1, 0),
    ]
    assert [number for number, _ in page.images] == [2]


def test_regions_go_by_tags_and_names_but_not_by_a_wrappers_name():
    page = model(
        "<title>題</title><div class=header><div id=gnavi><a href=a>製品</a></div><p>本文<p>続き<p>もっと"
        "<p>さらに<p>なお<p>また<p>結び<article><header>見出し</header></article><div class=l-footer>住所</div></div>"
    )
    assert page.regions == ["unseen", "navigation", *["main"] * 8, "footer"]


def test_a_heading_is_over_its_section_only():
    page = model("<h1>宿</h1><section><h2>湯</h2><p>a<h3>泉質</h3><p>b</section><p>c<h2>食事</h2><p>d")
    paths = {
        line.text: [heading.text for heading in over.path()]
        for line, over in zip(page.lines, page.heading_over, strict=True)
        if line.box.tag == "p"
    }
    assert paths == {"a": ["湯", "宿"], "b": ["泉質", "湯", "宿"], "c": ["宿"], "d": ["食事", "宿"]}


def test_repeated_groups_and_grids():
    page = model(
        "<div class='card c1'>a</div><p>x<div class='card c2'>b</div>"
        "<table><tr><td rowspan=2>c<td colspan=2>d<tr><td>e<td>f</table>"
    )
    assert [box.start for box in page.repeats(page.lines[0].box)] == [0, 2]
    table = next(box for box in page.boxes if box.tag == "table")
    cells = [[(page.lines[cell.box.start].text, cell.column) for cell in row] for row in page.grid(table)]
    assert cells == [[("c", 0), ("d", 1)], [("c", 0), ("e", 1), ("f", 2)]]


def test_what_the_page_and_its_site_are_about():
    about = model(
        "<title>ばね S-1 | あおば精機</title><meta property=og:site_name content=AOBA><header><h1><img alt=あおば></h1>"
        "</header><h2>お知らせ</h2><h2>ばね S-1</h2><p>© あおば精機"
    ).about
    assert (about.subject, about.title[-1]) == ("ばね S-1", "あおば精機")
    assert (about.site_name, about.logos, about.notices) == ("AOBA", ["あおば"], ["© あおば精機"])


def test_boxes_nest_and_hold_their_lines_in_any_tag_soup():
    chance = random.Random(3)
    tags = "<p> <div> </div> <h2> </h2> <table> <td> </table> <li> <a href=a> <br> <nav> <pre> <hr>".split()  # noqa: SIM905
    for _ in range(200):
        page = model("".join(chance.choice(tags) + chance.choice(["", "字"]) for _ in range(40)))
        assert all(line.box.start <= line.number < line.box.stop for line in page.lines)
        assert all(box.start <= inner.start < inner.stop <= box.stop for box in page.boxes for inner in box.children)
        assert all(not over or over.body <= number < over.stop for number, over in enumerate(page.heading_over))
        assert len(page.regions) == len(page.styles) == len(page.lines)
