"""Columns of the stub that hold no labels: codes, units, and twins in English or in Western years."""

import re

from saguru.extractors.tables import labels
from saguru.extractors.tables.cells import IN_BRACKETS, read
from saguru.extractors.tables.columns import MOSTLY, Column
from saguru.extractors.tables.periods import is_period
from saguru.extractors.text import has_japanese
from saguru.extractors.values import ERAS

SUFFIX = re.compile(r"(?:年度?|月|日|歳|才|期|人)?(?:末|中|平均|以上|以下|未満)?|[~〜-].*")
DITTO = ("〃", "同上", "々", '"', "″", "同")


def column_roles(stub: list[Column]) -> dict[int, str]:
    """The columns that hold codes, units, or the labels again in English or Western years."""
    roles = {}
    shown = {column.number: [str(value) for value in column.values.values()] for column in stub}
    named = [c for c in stub if sum(not labels.is_code(text) for text in shown[c.number]) > 0.3 * len(c.values)]
    for place, column in enumerate(stub):
        japanese = [c for c in stub[:place] if any(map(has_japanese, c.texts))]
        eras = any(labels.tight(text).startswith(ERAS) for c in stub[:place] for text in c.texts)
        if labels.heads_units(column.heading) or (place and _are_units(column, stub[place - 1])):
            roles[column.number] = "unit"
        elif place and labels.heads_codes(column.heading) and stub[place - 1] in named and column in named:
            roles[column.number] = "identifier"  # a code of any shape, such as AG.LND.K2
        elif japanese and _are_twins(column, japanese, eras):
            roles[column.number] = "twin"
        elif place and stub[place - 1].is_eras:
            continue
        elif _is_stepped(column, stub[place + 1 :]) or (
            column not in named and _are_codes(column, stub[place + 1 :], named)
        ):
            roles[column.number] = "code"
    return roles


def _are_units(column: Column, before: Column) -> bool:
    units = sum(bool(labels.bare_unit(text)) or text.strip() in DITTO for text in column.texts)
    return before.is_text and units >= MOSTLY * len(column.values) and any(map(labels.bare_unit, column.texts))


def _are_twins(column: Column, japanese: list[Column], has_eras: bool) -> bool:
    years = sum(labels.is_western_year(str(value)) for value in column.values.values()) if has_eras else 0
    if years == len(column.values):
        return True
    english = years + sum(map(labels.is_english, column.texts))
    beside = sum(any(row in other.values for other in japanese) for row in column.values)
    return min(english, beside) >= MOSTLY * len(column.values)


def _is_stepped(column: Column, following: list[Column]) -> bool:
    """Each level's codes stand under the names of the level above: 建設業, and below it 06 beside 総合工事業."""
    named = {row for later in following for row, text in later.values.items() if has_japanese(str(text))}
    texts = [text for each in (column, *following) for text in each.texts]
    if any(is_period(text) or SUFFIX.fullmatch(labels.tight(text)) for text in texts):
        return False
    kinds = {(labels.is_code(str(value)), row in named) for row, value in column.values.items()}
    return kinds == {(True, True), (False, False)}


def _are_codes(column: Column, following: list[Column], named: list[Column]) -> bool:
    is_fixed = len(column.values) > 3 and len(set(column.values.values())) == 1 and not column.heading
    is_coded = column.is_padded or (is_fixed and not column.is_years)
    if is_coded and any(later.texts and 2 * len(later.values) > len(column.values) for later in following):
        return True
    beside = max((len(column.values.keys() & other.values.keys()) for other in named), default=0)
    if 2 * beside <= len(column.values):  # Without names beside them, the codes are the labels.
        return False
    if labels.heads_codes(column.heading) or all(read(value).flag == IN_BRACKETS for value in column.values.values()):
        return True
    after = following[0].texts if following else []
    continued = sum(bool(SUFFIX.fullmatch(labels.tight(text))) or is_period(text) for text in after)  # 23 beside 年
    is_dated = column.is_periods or any(map(is_period, column.texts))
    return not (is_dated or labels.heads_labels(column.heading) or 2 * continued > len(after))
