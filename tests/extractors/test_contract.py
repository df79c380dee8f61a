"""What holds for every extractor, and for the plain functions that wrap them."""

import json
import sys
from pathlib import Path

import jsonschema
import pandas
import pytest
from lxml import etree
from running import run
from scrapy.http import HtmlResponse

import saguru
from saguru.extractors.text import squash
from saguru.pipelines.records import make_records
from saguru.pipelines.registry import EXTRACTORS, load_extractor

WEB = Path(__file__).parents[2] / "saguru/demo/web"
CASES = {
    "attributes": ("hoshizora-seiki.example/company.html", "ほしぞら精機", lambda found: found.value),
    "reputation": ("tabi-koe.example/aobaso.html", "青葉荘", lambda found: found.text),
    "recipes": ("aoba-shoyu.example/kimchi.html", "", lambda found: found.steps[0]),
    "tables": ("yado-hikaku.example/aoba.html", "", None),
    "lists": ("aoba-kanko.example/shokuji.html", "", lambda found: found.name),
}


@pytest.fixture(params=EXTRACTORS)
def name(request):
    return request.param


def test_it_is_repeatable_leaves_the_document_alone_and_names_its_place(name):
    path, keyword, text_of = CASES[name]
    extractor, subject = load_extractor(EXTRACTORS[name]), saguru.Subject(keyword=keyword)
    document = saguru.Document((WEB / path).read_bytes())
    before = etree.tostring(document.tree)
    found = list(extractor.extract(document, subject))
    assert found
    assert extractor.relevant(document, subject)
    assert (list(extractor.extract(document, subject)), etree.tostring(document.tree)) == (found, before)
    for finding in found if text_of else ():
        assert squash(text_of(finding)) in squash(document.text_of(document.tree.xpath(finding.xpath)[0]))
    records = make_records(found, saguru.Seed(keyword=keyword))
    assert len({record["key"] for record in records}) == len(found)
    for record in json.loads(json.dumps(records)):
        jsonschema.validate(record, saguru.schema(record["kind"]))
        assert 0 <= record["score"] <= 1


@pytest.mark.parametrize(
    "body", [b"", b"\xff\xfe\x00", "<div>" * 490 + "青葉荘", "<p>青葉荘" * 5000, b"\x89PNG"], ids=range(5)
)
def test_a_page_with_nothing_gives_a_reason(name, body):
    found = getattr(saguru, name)(body, keyword="青葉荘")
    assert (found, bool(found.reason)) == ([], True)


def test_the_plain_function_takes_any_source_and_pandas_takes_its_result(name):
    path, keyword = WEB / CASES[name][0], CASES[name][1]
    sources = [
        path,
        str(path),
        path.read_bytes(),
        path.read_text("utf-8"),
        HtmlResponse("https://a.example/", body=path.read_bytes()),
    ]
    first, *others = [getattr(saguru, name)(source, keyword=keyword) for source in sources]
    assert others == [first] * 4
    assert len(pandas.DataFrame(first)["score"]) == len(first)


def test_a_plain_function_loads_only_what_it_uses(tmp_path):
    script = f"import saguru, sys; assert saguru.attributes({str(WEB / CASES['attributes'][0])!r}); print(*sys.modules)"
    loaded = set(run([sys.executable, "-c", script], tmp_path).stdout.split())
    assert "saguru.extractors.attributes" in loaded
    assert not loaded & {"scrapy", "twisted", "MeCab", "sklearn", "scipy", "openpyxl", "saguru.extractors.recipes"}


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: saguru.attributes("missing.html"), FileNotFoundError),
        (lambda: saguru.attributes("http://127.0.0.1/"), ValueError),
        (lambda: saguru.recipes("<p>", tast="辛い"), TypeError),
        (lambda: saguru.attributes("<div>" * 600), saguru.Refused),
    ],
)
def test_a_mistake_raises(call, error):
    with pytest.raises(error):
        call()


def test_every_public_name_exists():
    assert all(getattr(saguru, name) is not None for name in saguru.__all__)
