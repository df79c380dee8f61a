"""The method of Hasegawa et al., step by step."""

import random
from dataclasses import replace

import pytest

import saguru
from saguru.extractors.base import Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import extract, queries
from saguru.extractors.reputation.model import load
from saguru.extractors.reputation.paper import (
    TEXT,
    Background,
    Extraction,
    Match,
    Node,
    Pattern,
    f_dec,
    index_terms,
    matches,
    mine,
    pattern_specification,
    precisions,
    priority,
)
from saguru.models.sequences import is_subsequence
from saguru.training.reputation.examples import LabelledPage

# The tree of the paper's figures 1 and 3, with our own words.
FIGURE = """<html><head><title> 港町の麺どころ </title></head>
<body bgcolor="yellow">
<big><strong> 麺屋こもれび </big></strong><br>
<font color="blue"> 何度でも通いたい店です。 </font>
</body></html>"""
P = Pattern("body", ("strong",), ("font",), TEXT, 3)


def matched(pattern, html=FIGURE, keyword="麺屋こもれび"):
    return list(matches([pattern], Document(html).tree, lambda text: keyword in text))


def test_figure_3():
    (match,) = matched(P)
    assert (match.node.id, match.node.text.strip(), match.distance) == (10, "何度でも通いたい店です。", 3)


@pytest.mark.parametrize(
    ("pattern", "keyword"),
    [
        (P._replace(target="p"), "麺屋こもれび"),
        (P._replace(keyword_path=("em",)), "麺屋こもれび"),
        (P, "麺屋やまびこ"),
        (P._replace(keyword_path=("strong", "big")), "麺屋こもれび"),
        (Pattern("body", ("font",), ("strong",), TEXT, 3), "通いたい"),
        (P._replace(reach=2), "麺屋こもれび"),
        (P._replace(root="html"), "麺屋こもれび"),
    ],
    ids=["1 target", "2 tags", "3 keyword", "4 ancestry", "5 order", "6 distance", "7 common ancestor"],
)
def test_each_condition_can_fail_alone(pattern, keyword):
    assert matched(pattern, keyword=keyword) == []


def test_matching_agrees_with_the_definition_on_random_trees():
    generator = random.Random(1)
    tags = ["div", "section", "span"]

    def tree(depth):
        if not depth or generator.random() < 0.2:
            return generator.choice(["K", "x", "x", "x", "x"])
        tag = generator.choice(tags)
        return f"<{tag}>{''.join(tree(depth - 1) for _ in range(generator.randint(1, 2)))}</{tag}>"

    def nodes(element, path):
        path = [*path, element]
        yield element.tag, "", path[:-1]
        if element.text:
            yield TEXT, element.text, path
        for child in element:
            yield from nodes(child, path)
            if child.tail:
                yield TEXT, child.tail, path

    def is_embedded(pattern, keyword_path, target_path):
        shared = sum(one is other for one, other in zip(keyword_path, target_path, strict=False))
        left, right = ([element.tag for element in path[shared:]] for path in (keyword_path, target_path))
        is_rooted = keyword_path[shared - 1].tag == pattern.root
        return is_rooted and is_subsequence(pattern.keyword_path, left) and is_subsequence(pattern.target_path, right)

    hits = 0
    for _ in range(400):
        root = Document(tree(5)).tree
        paths = [tuple(generator.choices(tags, k=generator.randint(0, 1))) for _ in range(2)]
        pattern = Pattern(generator.choice(tags), *paths, generator.choice([*tags, TEXT]), generator.randint(1, 20))
        every = list(nodes(root, []))
        expected = [
            c
            for c, (tag, _, path) in enumerate(every)
            if tag == pattern.target
            and any(
                "K" in text and is_embedded(pattern, keyword_path, path)
                for _, text, keyword_path in every[max(0, c - pattern.reach) : c]
            )
        ]
        assert [match.node.id for match in matches([pattern], root, lambda text: "K" in text)] == expected
        hits += bool(expected)
    assert hits > 20


def test_mining_keeps_closed_patterns_of_each_class_by_support():
    trees = [
        Pattern("td", ("b",), ("p",), TEXT, 4),
        Pattern("td", ("font", "b"), ("p",), TEXT, 9),
        Pattern("td", ("b",), (), TEXT, 30),
        Pattern("div", ("h2",), (), "p", 2),
    ]
    assert mine(trees) == [[trees[3]], [trees[2], trees[0]._replace(reach=9), trees[1]]]
    assert mine(trees, min_support=0.6)[1] == [trees[2], trees[0]._replace(reach=9)]


def test_ps_replaces_an_imprecise_pattern_with_a_more_special_one():
    praise = "スープがおいしくて麺も最高でした。また行きたいと思います。"

    def instance(body, passages):
        return LabelledPage("こもれび", Document(f"<div>{body}</div>"), passages, "site").instance

    instances = [
        instance(f"<h2>こもれび</h2><p>{praise}</p>", [praise]),
        instance(f"<h2>こもれび</h2><p>{praise}</p>", [praise]),
        instance(f"<i>こもれび</i><p>{praise}</p>", [praise]),
        instance(f"<a>こもれび</a><p>{praise}</p>", []),  # a link to it, and then praise of another shop
    ]
    background = Background([], [index_terms(Document(""), ["営業時間と定休日のご案内"])])
    general = pattern_specification(instances, background, alpha=0.7)
    assert precisions(general, instances) == {Pattern("div", (), ("p",), TEXT, 2): 0.75}
    special = pattern_specification(instances, background, alpha=0.9)
    assert precisions(special, instances) == {Pattern("div", ("h2",), ("p",), TEXT, 2): 1.0}
    assert special.f(instances[0].document, instances[0].keyword_texts).match.node.text == praise
    assert special.f(instances[3].document, instances[3].keyword_texts) is None


def output(margin):
    return Extraction(Match(Node(1, TEXT, None), 1, ()), margin)


def test_the_first_positive_candidate_is_chosen_and_not_the_best():
    assert f_dec([output(-0.5), output(0.1), output(2.0)]).margin == 0.1
    assert f_dec([output(-0.5)]) is None


def test_priority_caps_the_margin_and_favours_the_near():
    assert [priority(*output, 20) for output in ((3.0, 10), (1.0, 5), (0.5, 20))] == [1.5, 1.75, 0.5]


def test_index_terms_are_content_words():
    assert index_terms(Document(""), ["麺がとてもおいしい。麺を食べた。"]) == {
        "麺": 2,
        "迚も": 1,
        "美味しい": 1,
        "食べる": 1,
    }


def test_queries_start_with_the_name_and_phone_number():
    assert queries(Subject(keyword="こもれび", phone="011-000-0000"))[0] == ("こもれび", "011-000-0000")
    assert queries(Subject(keyword="Larch", hypernym="inn")) == [("Larch", "inn", "reviews")]
    assert queries(Subject(keyword="Larch"), "ja")[0] == ("Larch", "口コミ")


def test_the_method_alone_gives_the_first_review_after_the_keyword():
    first, second = (
        "スープがとても美味しくて、店員さんも親切で良かったです。",
        "麺も美味しかったです。また行きたいと思います。",
    )
    html = f"<div><h2>麺屋こもれび</h2><p>{first}</p><p>{second}</p></div>"
    wrapper = replace(load().wrapper, patterns=[Pattern("div", ("h2",), (), "p", 9)])
    subject = Subject(keyword="麺屋こもれび", options={"method": "paper"})
    (review,) = extract(Document(html), subject, replace(load(), wrapper=wrapper))
    assert (review.text, review.xpath) == (first, "/html/body[1]/div[1]/p[1]")
    assert [review.text for review in saguru.reputation(html, keyword="麺屋こもれび")] == [f"{first}\n{second}"]
    with pytest.raises(ValueError, match="learned or paper"):
        saguru.reputation(html, method="papper")
