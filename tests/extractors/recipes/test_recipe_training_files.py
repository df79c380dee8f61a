import json
import unicodedata

import openpyxl
import pytest

from saguru.training.recipes import main
from saguru.training.recipes.tastes import TasteExample, read_tastes

WANTED = [TasteExample("麻婆豆腐", ["豆腐", "豆板醤"], [], "辛い"), TasteExample("酢の物", ["酢"], [], "すっぱい")]
HEADER = ["title", "ingredients", "taste"]
ROWS = [["麻婆豆腐", "豆腐 1丁\n豆板醤 大さじ1", "辛い"], ["酢の物", "酢 大さじ2", "すっぱい"]]
BODY = "".join(f'{title},"{ingredients}",{taste}\n' for title, ingredients, taste in ROWS)
TABLE = "title,ingredients,taste\n" + BODY
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param("a.csv", unicodedata.normalize("NFD", TABLE), id="decomposed kana"),
        pytest.param("a.csv", "料理名,材料,味\n" + BODY, id="Japanese header"),
        pytest.param("a.csv", "My ingredients and tastes\n\n" + TABLE + ",,\n", id="title and empty rows"),
        pytest.param("a.csv", TABLE.replace(",", ";"), id="semicolons"),
        pytest.param("a.json", json.dumps(OBJECTS, indent=1), id="array"),
        pytest.param("a.jsonl", "\r".join(map(json.dumps, OBJECTS)), id="carriage returns"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_tastes(tmp_path / name) == WANTED


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_tastes(tmp_path / "a.xlsx") == WANTED


def test_rows_that_are_left_out_are_counted(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(TABLE + "きのうの残り,米,\n", encoding="utf-8")
    assert read_tastes(tmp_path / "a.csv") == WANTED
    assert "left out 1 of 3 recipes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", TABLE + 'カレー,"肉,卵,辛い\n', "line 5: a quotation mark is not closed"),
        ("a.csv", TABLE + "カレー,肉,,辛い\n", "line 5: more cells than the header"),
        ("a.csv", BODY, "needs a header row"),
        ("a.csv", "name,ingredients,flavour\n" + BODY, "needs recipes of two or more tastes"),
        ("a.jsonl", "# mine\n{}", "line 1: not a JSON object"),
        ("a.json", "[1]", "entry 1: not a JSON object"),
    ],
)
def test_a_fault_is_named(tmp_path, capsys, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(SystemExit):
        main(["--tastes", str(tmp_path / name), "--out", str(tmp_path)])
    assert message in capsys.readouterr().err
