import gzip
import json
import subprocess
from decimal import Decimal

import pytest

from saguru.training.datasets import Site, digest, page_letters, read_dataset, read_products, read_sites

PAGE = """<title>青空</title><style>p { color: red }</style><!-- 旧住所 --><noscript><img src="a.gif"></noscript>
<p class="tel">ＴＥＬ：03-1234</p><dl><dt>事業</dt><dd>R&amp;D <a href="/">詳細</a> 販売</dd></dl>"""
TEXT = "青空tel031234事業rd詳細販売"


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def case(tmp_path):
    """A case whose page has since been deleted, in a clone with a work tree and in a bare one."""
    clone = tmp_path / "aozora/site"
    clone.mkdir(parents=True)
    (clone / "会社.html").write_bytes(PAGE.encode())
    (clone / "packed.html.gz").write_bytes(gzip.compress(PAGE.encode()))
    (clone / "index.html").write_bytes("<p>電話 0120-99".encode())
    git(clone, "init")
    git(clone, "add", ".")
    git(clone, "commit", "-m", "Add the page")
    commit = git(clone, "rev-parse", "HEAD")
    git(clone, "rm", "会社.html")
    git(clone, "commit", "-m", "Delete the page")
    git(tmp_path, "clone", "--bare", clone, "aozora/bare")
    return {
        "id": "aozora",
        "repo": "aozora/site",
        "commit": commit,
        "path": "会社.html",
        "site": "青空",
        "split": "train",
        "lang": "ja",
        "keyword": "青空",
        "hypernym": "会社",
        "traits": ["own_site"],
        "digest": digest(TEXT),
        "pairs": [[2, 5, 5, 11], [11, 13, 13, 15, 17, 19]],
    }


def read(folder, *rows, reader=read_dataset, **options):
    file = folder / "cases.jsonl"
    file.write_text("\n\n".join(map(json.dumps, rows)))
    return reader([file], folder, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "shift_jis", "euc-jp"])
def test_only_the_letters_and_digits_of_text_are_counted(encoding):
    assert page_letters(f'<meta charset="{encoding}">{PAGE}'.encode(encoding)) == TEXT


def test_positions_become_labels_and_values(tmp_path, case):
    dataset = read(tmp_path, case, case | {"pairs": []}, case | {"repo": "aozora/bare", "path": "packed.html.gz"})
    pairs = (("tel", "031234"), ("事業", "rd販売"))
    assert [found.pairs for found in dataset.cases] == [pairs, (), pairs]
    assert {found.page for found in dataset.cases} == {PAGE.encode()}
    assert dataset.problems == []


def test_what_cannot_be_had_is_named_once_and_costs_no_other_case(tmp_path, case):
    gone = case | {"repo": "aozora/gone"}
    changed = case | {"repo": "aozora/bare", "digest": digest("other")}
    dataset = read(tmp_path, gone, gone | {"path": "b.html"}, case | {"path": "b.html"}, changed, case)
    assert len(dataset.cases) == 1
    assert dataset.problems == [
        f"aozora/gone: no clone at {tmp_path / 'aozora/gone'}",
        f"aozora/site: no b.html at commit {case['commit']}",
        "aozora/bare: the text of 会社.html differs from what was labelled",
    ]


def test_a_line_that_is_no_case_is_refused_with_its_place(tmp_path, case):
    with pytest.raises(ValueError, match="line 3: not a JSON object"):
        read(tmp_path, case, 7)
    del case["digest"]
    with pytest.raises(ValueError, match="line 1: no digest"):
        read(tmp_path, case)


def test_a_page_may_be_a_file_of_the_corpus(tmp_path, case):
    del case["commit"], case["path"]
    case["corpus"] = "page.html"
    (tmp_path / "page.html").write_bytes(PAGE.encode())
    dataset = read(tmp_path, case | {"corpus": "gone.html"}, case, corpus=tmp_path)
    assert [(found.page, found.pairs[0]) for found in dataset.cases] == [(PAGE.encode(), ("tel", "031234"))]
    assert dataset.problems == [f"aozora/site: no gone.html in {tmp_path}"]
    assert read(tmp_path, case).problems == ["aozora/site: no corpus folder was given"]


def test_a_site_has_its_answers_from_all_of_its_pages_or_is_left_out(tmp_path, case):
    top, profile = {"path": "index.html", "digest": digest("電話012099")}, {"path": "会社.html", "digest": digest(TEXT)}
    site = case | {"pages": [top, profile], "facts": {"電話番号": [[1, 5, 11], [0, 2, 8]], "事業内容": [[1, 13, 15]]}}
    changed = site | {"pages": [top, profile | {"digest": digest("other")}]}
    dataset = read(tmp_path, changed, site, reader=read_sites)
    pages = ("<p>電話 0120-99".encode(), PAGE.encode())
    facts = {"電話番号": ("031234", "012099"), "事業内容": ("rd",)}
    assert dataset.cases == [Site("aozora", "青空", "train", "青空", "会社", pages, facts)]
    assert dataset.problems == ["aozora/site: the text of 会社.html differs from what was labelled"]
    with pytest.raises(ValueError, match="line 1: no facts, pages"):
        read(tmp_path, case, reader=read_sites)


def test_a_product_has_its_price_and_the_place_of_each_fact(tmp_path, case):
    (tmp_path / "mug.html").write_text("<h1>Mug</h1><s>$24.00</s> $19.50 <p>SKU: M-1")
    unpriced = case | {"amount": None, "currency": None, "tax_included": None, "facts": {"name": [[0, 2]]}}
    mug = unpriced | {"corpus": "mug.html", "digest": digest("mug24001950skum1"), "amount": "19.50", "currency": "USD"}
    mug |= {"tax_included": False, "facts": {"price": [[7, 11]], "sku": [[14, 16]]}}
    first, second = read(tmp_path, unpriced, mug, reader=read_products, corpus=tmp_path).cases
    assert (first.page, first.amount, first.facts) == (PAGE.encode(), None, {"name": ("青空",)})
    assert (second.amount, second.currency, second.tax_included) == (Decimal("19.5"), "USD", False)
    assert second.facts == {"price": ("1950",), "sku": ("m1",)}
    assert second.spans["price"] == ((7, 11),)
    with pytest.raises(ValueError, match="line 1: no amount, currency, facts, tax_included"):
        read(tmp_path, case, reader=read_products)
