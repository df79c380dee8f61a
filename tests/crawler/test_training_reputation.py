import json
import subprocess
from pathlib import Path

import pytest

from saguru.extractors.base import Rejected, Subject
from saguru.extractors.document import Document
from saguru.extractors.reputation import extract
from saguru.extractors.reputation.model import load
from saguru.models.linear import ModelError
from saguru.training.datasets import digest, page_letters
from saguru.training.reputation import fitting, main
from saguru.training.reputation.examples import read_examples

OPINIONS = [
    "スープがとてもおいしかったです。麺も好みで、また行きたいと思いました。",
    "正直ちょっと残念でした。値段のわりに量が少なかったと思います。",
    "店員さんがとても親切でした。餃子もおいしかったので満足です。",
]


def odd_page(shop, opinion):
    """No heading, label or sentence ties the name to the opinion."""
    return (
        f"<title>帳面</title><ul><li><a href='/'>{shop}</a></li></ul><h4>雑記</h4><fieldset><p>{opinion}</p></fieldset>"
    )


@pytest.fixture
def table(tmp_path):
    rows = ["keyword,page,words"]
    for number, opinion in enumerate(OPINIONS):
        (tmp_path / f"{number}.html").write_text(odd_page(f"麺屋{number}号", opinion), encoding="utf-8")
        rows.append(f"麺屋{number}号,{number}.html,{opinion[:8]}")
    (tmp_path / "examples.csv").write_text("\r\n".join(rows), encoding="cp932")
    return tmp_path / "examples.csv"


def test_a_few_words_of_a_few_pages_teach_a_new_layout(table):
    out = table.with_name("mine.json")
    main([str(table), "--out", str(out)])
    assert_reads_the_odd_layout(out)


def test_a_model_of_the_first_format_still_reads_its_layout():
    """The file was made from the same table, by the last release that wrote that format."""
    path = Path(__file__).with_name("reputation_format_1.json")
    assert json.loads(path.read_bytes())["version"] == 1
    assert_reads_the_odd_layout(path)


def assert_reads_the_odd_layout(out):
    opinion = "チャーシューがとてもおいしかったです。スープも好みで満足でした。"
    document = Document(odd_page("麺屋こもれび", opinion))
    with pytest.raises(Rejected):
        extract(document, Subject(keyword="麺屋こもれび"))
    (review,) = extract(document, Subject(keyword="麺屋こもれび", options={"reputation_model": str(out)}))
    assert review.text == opinion


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,file\nx,0.html", "needs a header row"),
        ("keyword,page,words\n麺屋0号,missing.html,スープ", "line 2: there is no saved page"),
        ("keyword,page,words\n麺屋0号,0.html,どこにもない言葉", "line 2: no line of 0.html holds"),
        ("keyword,page,words\n別の店,0.html,スープ", "no pattern to learn"),
    ],
)
def test_bad_examples_are_named(table, capsys, content, message):
    table.write_text(content, encoding="utf-8")
    with pytest.raises(SystemExit):
        main([str(table), "--out", str(table.with_name("mine.json"))])
    assert message in capsys.readouterr().err


def test_a_corpus_trains_the_scorers_too(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "MADE_UP_PAGES", 120)
    for name in ("LISTS", "FIELDS", "PROSE"):
        monkeypatch.setattr(fitting, name, {"members": 1, "units": 8, "epochs": 9, "alpha": 0.1})
    cases = []
    for number in range(9):
        opinion = OPINIONS[number % 3]
        body = f"<p>{opinion}</p><p>それではまた明日。</p>" if number % 4 else "<p>当店をぜひご利用ください。</p>"
        (tmp_path / f"{number}.html").write_text(f"<h1>麺屋こもれび</h1>{body}", encoding="utf-8")
        reviews = [opinion] if number % 4 else []
        case = {"file": f"{number}.html", "site": f"site{number}", "keyword": "麺屋こもれび", "reviews": reviews}
        cases.append(json.dumps({"id": number, **case}))
    (tmp_path / "cases.jsonl").write_text("\n".join(cases), encoding="utf-8")
    main([str(tmp_path), "--out", str(tmp_path / "model.json.gz")])
    model = load(str(tmp_path / "model.json.gz"))
    assert model.scorers.voices["当店"] < 0 < model.scorers.voices["かっ"]
    assert len(model.scorers.lines.out) == 8
    assert set(model.held_out) >= {"recall", "quiet_on_negatives"}


def test_a_case_with_a_non_commercial_licence_is_left_out(tmp_path):
    (tmp_path / "page.html").write_text(f"<p>{OPINIONS[0]}", encoding="utf-8")
    licences = ("CC-BY-NC-SA-4.0", "CC-BY-4.0", "non-commercial use only", None)
    cases = (
        {"file": "page.html", "site": str(one), "keyword": "麺", "reviews": [], "licence": one} for one in licences
    )
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)), encoding="utf-8")
    assert [one.site for one in read_examples([tmp_path], tmp_path)[0]] == ["CC-BY-4.0", "None"]


def test_a_dataset_gives_passages_by_position_and_names_what_is_missing(tmp_path):
    page, clone = f"<h1>麺屋</h1><p>{OPINIONS[0]}</p><p>以上です。</p>".encode(), tmp_path / "ann/blog"
    clone.mkdir(parents=True)
    (clone / "post.html").write_bytes(page)
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm post"):
        subprocess.run(["git", "-C", clone, *command.split()], check=True)
    text = page_letters(page)
    row = {"id": "a", "repo": "ann/blog", "commit": "HEAD", "path": "post.html", "site": "ann", "split": "train"}
    row |= {"lang": "ja", "keyword": "麺屋", "traits": [], "digest": digest(text), "passages": [[2, len(text) - 4]]}
    (tmp_path / "blogs.jsonl").write_text(f"{json.dumps(row)}\n{json.dumps(row | {'repo': 'bo/gone'})}")
    (example,), (problem,) = read_examples([tmp_path], tmp_path)
    assert [example.document.lines[number].text for number in example.right_lines] == OPINIONS[:1]
    assert problem.startswith("bo/gone: no clone")


@pytest.mark.parametrize("content", [b"", b"[]", b"\x1f\x8bxx", b'{"format": "saguru-reputation", "version": 1}', None])
def test_a_bad_model_file_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(ModelError, match=r"model\.json"):
        load(str(tmp_path / "model.json"))
