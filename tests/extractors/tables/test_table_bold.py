import io

import openpyxl
import pytest
from openpyxl.styles import Font

import saguru


def paths(*rows):
    """A label with a star is bold."""
    book = openpyxl.Workbook()
    book.active.append(["Item", "North", "South"])
    for label, size in rows:
        book.active.append([label.strip("*"), size, size + 7])
        book.active.cell(book.active.max_row, 1).font = Font(bold="*" in label)
    book.save(file := io.BytesIO())
    return [" > ".join(cell.row_path) for cell in saguru.tables(file.getvalue())[::2]]


def test_a_bold_row_heads_the_plain_rows_up_to_the_next():
    rows = [("*Fruit", 95), ("Figs", 50), ("  Dried", 21), ("Plums", 40), ("*Nuts", 33), ("Pecans", 30)]
    assert paths(*rows) == ["Fruit", "Fruit > Figs", "Fruit > Figs > Dried", "Fruit > Plums", "Nuts", "Nuts > Pecans"]


def test_further_down_it_must_be_their_sum():
    assert paths(("Farms", 12), ("*Fruit", 90), ("Figs", 50), ("Plums", 40))[-1] == "Fruit > Plums"


@pytest.mark.parametrize(
    "rows",
    [
        [("Ash", 50), ("*Oak", 64), ("Elm", 41), ("Yew", 12)],
        [("Wages", 50), ("Rents", 40), ("*Output", 90), ("Spending", 70), ("Saving", 20)],
        [("*Sales", 900), ("Materials", 500), ("*Margin", 400), ("Rent", 130), ("Wages", 170), ("*Result", 100)],
        [("*Total", 90), ("Figs", 50), ("Plums", 40)],
        [("*2021", 90), ("2020", 50), ("2019", 44)],
        [("*Ash", 50), ("*Oak", 64), ("Elm", 41), ("Yew", 12), ("*Fir", 9), ("*Box", 15)],
    ],
    ids=["highlight", "closing total", "statement", "bare total", "latest year", "stripes"],
)
def test_other_bold_rows_head_nothing(rows):
    assert paths(*rows) == [label.strip("*") for label, _ in rows]
