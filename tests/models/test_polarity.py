import gzip
import json
import subprocess
import tarfile
import zipfile

import pytest

from saguru.models import linear
from saguru.models.polarity import TASK, polarity
from saguru.training.polarity import main, read_reviews

CASES = {
    "positive": [
        "悪くない。",
        "不満はありません",
        "高いけどおいしい",
        "おいしいじゃないか",
        "面白くないわけではない",
        "画面が見やすくて気に入っています。",
        "Not bad at all.",
        "I can't recommend it enough!",
        "A bit slow, but the food was delicious.",
    ],
    "negative": [
        "おいしくなかった",
        "美味しいとは言えない。",
        "満足できませんでした",
        "三日で壊れた。",
        "二度と行きません",
        "It wasn't good.",
        "The strap broke and I returned it.",
    ],
    "mixed": ["料理はおいしかった。接客は最悪でした。", "The food was great. The service was terrible."],
    "neutral": ["駅前にある店です。", "We arrived at noon.", "Wij hebben hier gegeten.", "", "…"],
}


@pytest.mark.parametrize(("text", "expected"), [(text, label) for label, texts in CASES.items() for text in texts])
def test_polarity(text, expected):
    assert polarity(text) == expected


def test_training_learns_from_answers_and_keeps_the_lexicons_words(tmp_path):
    answers = [
        {"text": f"{number}番は{word}", "question": "満足度", "answer": answer}
        for number in range(60)
        for word, answer in (("晴天", "満足"), ("渋滞", "不満"))
    ]
    files = {
        "fukui_answers.jsonl": "\n".join(map(json.dumps, answers)),
        "oseti_pn_noun.json": json.dumps({"晴天": "p", "渋滞": "n", "停電": "n"}),
        "oseti_pn_wago.json": "{}",
        "vader_lexicon.txt": "gloomy\t-2.0\t0.5",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    main([str(tmp_path), "--out", str(tmp_path / "model.json")])
    model = linear.load(tmp_path / "model.json", TASK)
    assert model.held_out["accuracy"] == 1
    assert [polarity(text, model) for text in ("晴天", "停電", "gloomy")] == ["positive", "negative", "negative"]
    assert polarity("It rattles.", model) == "neutral"

    rows = [f"It {word} on day {day},{rating}" for day in range(20) for word, rating in (("rattles", 1), ("hums", 5))]
    (tmp_path / "english.csv").write_text("\n".join(["text,rating", *rows]))
    main([str(tmp_path), "--english", str(tmp_path / "english.csv"), "--out", str(tmp_path / "both.json")])
    model = linear.load(tmp_path / "both.json", TASK)
    assert [polarity(text, model) for text in ("It rattles.", "It hums.")] == ["negative", "positive"]


def test_published_english_reviews_are_read_from_their_archives_in_clones(tmp_path):
    clone = tmp_path / "ann/data"
    clone.mkdir(parents=True)
    rows = [{"description": text, "review_majority": stars} for text, stars in (("Fine", "4"), ("Hm", "no majority"))]
    with zipfile.ZipFile(clone / "a.zip", "w") as archive:
        archive.writestr("rows", json.dumps(rows))
    (tmp_path / "rows").write_text("1\t-1.5\tAwful\r\n2\t0.2\tA box\r\n")
    with tarfile.open(clone / "b.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "rows", "rows")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm data"):
        subprocess.run(["git", "-C", clone, *command.split()], check=True)
    sources = ({"repo": "ann/data", "commit": "HEAD", "path": path, "member": "rows"} for path in ("a.zip", "b.tar.gz"))
    (tmp_path / "english.jsonl").write_text("\n".join(map(json.dumps, sources)))
    assert [review[:2] for review in read_reviews(tmp_path, tmp_path)] == [("Fine", "positive"), ("Awful", "negative")]
