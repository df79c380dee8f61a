"""Whether an answer is right, and the figures of many. Texts are compared as their letters and digits."""

import re
from collections.abc import Sequence
from statistics import fmean

from saguru.training.datasets import Site, letters

Pairs = Sequence[tuple[str, str]]

SHEET_COLUMNS = {
    **{"address": "住所", "phone": "電話番号", "representative": "代表者", "founded": "設立", "started": "設立"},
    **{"capital": "資本金", "employees": "従業員数", "hours": "営業時間", "closed": "定休日", "business": "事業内容"},
}
MAX_EXTRA = 40  # letters that a cell may hold beside its answer
_PIECE = re.compile(r"\d+|.")


def is_alike(found: str, right: str, share: float = 0.75) -> bool:
    """Whether the shorter text is at least this share of the longer, and has nothing else.

    >>> is_alike("青葉市緑町12", "青葉市緑町12番"), is_alike("青葉市緑町12", "青葉市緑町13")
    (True, False)
    """
    short, long = sorted((found, right), key=len)
    rest = iter(_PIECE.findall(long))
    return len(short) >= share * len(long) and all(piece in rest for piece in _PIECE.findall(short))


def fills(site: Site, attribute: str, value: str) -> bool:
    """Whether a value would be a right cell in the site's row of a company sheet."""
    found, answers = letters(value), site.facts.get(SHEET_COLUMNS[attribute], ())
    if attribute == "hours":  # 9:00 is 9時
        return any(re.sub("[^1-9]", "", one) in re.sub("[^1-9]", "", found) for one in answers)
    room = len(found) if attribute == "business" else MAX_EXTRA
    return any((one in found and len(found) <= len(one) + room) or is_alike(found, one) for one in answers)


def figures(answers: Sequence[tuple[Pairs, Pairs]]) -> dict[str, float]:
    """From each case's found and right pairs. Precision is a mean over cases with output, recall over positives."""
    hits = [sum(any(a == b and is_alike(x, y) for b, y in right) for a, x in found) for found, right in answers]
    cases = [(hit, len(found), len(dict(right))) for hit, (found, right) in zip(hits, answers, strict=True)]
    precision = fmean([hit / found for hit, found, _ in cases if found] or [0])
    recall = fmean([hit / right for hit, _, right in cases if right] or [0])
    return {
        "cases": len(cases),
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "f1": round(2 * precision * recall / (precision + recall or 1), 3),
        "quiet_on_negatives": round(fmean([not found for _, found, right in cases if not right] or [1]), 3),
    }


def calibration(scores: Sequence[float], rights: Sequence[bool]) -> list[dict[str, float]]:
    """For each fifth of the scale: the number of scores in it, their mean, and the share that were right."""
    fifths = [
        [one for one in zip(scores, rights, strict=True) if min(int(one[0] * 5), 4) == fifth] for fifth in range(5)
    ]
    means = [(len(fifth), *map(fmean, zip(*fifth, strict=True))) for fifth in fifths if fifth]
    return [{"pairs": count, "score": round(score, 2), "right": round(right, 2)} for count, score, right in means]
