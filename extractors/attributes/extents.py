"""Where a value ends. Each place where it could is described, and a model says how likely it is to stop there.

The paper lets a value run to the next label. But the last label has no next one, a label may stand inside a value,
and remarks stand between them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from saguru.extractors.attributes.candidates import CELL, LINE, MARKED, MAX_VALUE_LENGTH, MID_LINE, Candidate
from saguru.extractors.attributes.labels import meaning
from saguru.extractors.attributes.paper import PREFIXES
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.texts import (
    ADDRESS,
    DIGIT,
    PHONE,
    SENTENCE,
    TIME,
    WAYS_TO_CONTACT,
    WEB,
    promised_forms,
)
from saguru.extractors.page.lines import HEADING_RANKS, Box
from saguru.extractors.values import contacts

MAX_VALUE_LINES = 50
MAX_LOOSE_LINES = 8  # after the box that a value starts in
NO_LABEL = -10.0  # the log-odds that stand for a line with no candidate

_PHONE = re.compile(rf"{contacts.PHONE}(?:\s?[(（][^()（）]{{1,30}}[)）])?")
_DIVIDER = re.compile(r" [/|-] |[／｜|]|\s?(?:©|copyright)", re.IGNORECASE)
_TRAILING = " 　/／|｜、,・-(（"


class End(NamedTuple):
    stop: int  # the line after the value
    column: int | None  # where it ends in its last line, if not at the line's end


class Extents:
    def __init__(self, question: Question, candidates: list[Candidate]) -> None:
        self._question = question
        self._page, self._texts = question.page, question.texts
        self._opening: dict[int, Candidate] = {}  # the likeliest label at the start of each line
        self._inside: dict[int, list[Candidate]] = defaultdict(list)
        for one in candidates:
            if one.setting == MID_LINE:
                self._inside[one.line].append(one)
            elif not one.stop and (one.line not in self._opening or one.wording > self._opening[one.line].wording):
                self._opening[one.line] = one

    def ends(self, one: Candidate) -> list[End]:
        """In order."""
        if one.stop:
            return [End(one.stop, None)]
        return [*self._ends_in_line(one), *(End(stop, None) for stop in self._stops(one))]

    def value(self, one: Candidate, end: End) -> str:
        first = self._texts[one.start][one.offset : end.column]
        if end.column is not None:
            return first.rstrip(_TRAILING)
        return "\n".join(filter(None, [first, *self._texts[one.start + 1 : end.stop]]))

    def _ends_in_line(self, one: Candidate) -> list[End]:
        if not one.offset:
            return []
        text = self._texts[one.start]
        columns = {other.column for other in self._inside.get(one.start, ())}
        columns.update(match.start() for match in _DIVIDER.finditer(text, one.offset))
        if phone := _PHONE.match(text, one.offset):
            columns.add(phone.end())
        by_length = {len(text[:column].rstrip(_TRAILING)): column for column in sorted(columns)}
        whole = len(text.rstrip(_TRAILING))
        return [End(one.start + 1, column) for length, column in by_length.items() if one.offset < length < whole][:8]

    def _stops(self, one: Candidate) -> Iterator[int]:
        """The ends of lines, up to one that the value cannot pass."""
        lines, regions = self._page.lines, self._page.regions
        own = self._own_box(one)
        shared = own.around(one.line, own.stop)
        wider = shared.around(shared.start, shared.stop + 1)
        limit = wider.stop if shared.stop == own.stop and (one.offset or own.tag == "td") else shared.stop
        limit = min(limit, one.start + MAX_VALUE_LINES, own.stop + 3 * MAX_LOOSE_LINES, len(lines))
        if one.offset:
            limit = min(limit, own.stop + MAX_LOOSE_LINES)
        rank = HEADING_RANKS.get(lines[one.line].box.tag, 7)
        length = 0
        for stop in range(one.start + 1, limit):
            yield stop
            length += len(lines[stop].text)
            if length > MAX_VALUE_LENGTH or regions[stop] != regions[one.start]:
                return
            if stop >= own.stop or own is shared:
                other = self._opening.get(stop)
                if other and other.pattern == one.pattern and other.wording > (-3 if other.setting == CELL else 1):
                    return
                if HEADING_RANKS.get(lines[stop].box.tag, 8) <= rank:
                    return
        yield max(limit, one.start + 1)

    def _own_box(self, one: Candidate) -> Box:
        """The largest box that starts with the value; if the label shares a box with it, that one."""
        box = self._page.lines[one.start].box
        while box.start > one.line and box.parent and box.parent.start > one.line:
            box = box.parent
        return box

    def features(self, one: Candidate, ends: list[End]) -> list[dict[str, float]]:
        """For each end but the last, where the value stops if it has not before."""
        page, question = self._page, self._question
        label, own, sense = page.lines[one.line], self._own_box(one), meaning(one.label)
        shared = own.around(one.line, own.stop)
        first = self._texts[one.start][one.offset :]
        form, last = promised_forms(one.label), ends[-1].stop
        closer = self._opening.get(last)
        whole = {
            "label's wording": one.wording,
            "label is marked": one.setting == MARKED,
            "label is in a cell": one.setting == CELL,
            "label is a heading": label.box.tag in HEADING_RANKS,
            "label shares the value's line": one.offset > 0,
            "label shares the value's box": own is shared,
            "label opens its box": shared.start == one.line,
            "label's box repeats": len(page.repeats(shared)),
            "label is of a way to contact": sense in WAYS_TO_CONTACT,
            "label promises an address": form == ADDRESS,
            "label promises a time": form == TIME,
            "label promises a form": form > 0,
            "label is of whom to contact": sense in ("contact", "reservations") or "問" in one.label,
            "label is of an office": one.label.endswith(("本社", "所", "店", "局", "場")),
            "label is of the way there": sense in ("access", "nearest station"),
            "label is known": question.familiarity(one.label),
            "value is in a cell": own.tag in ("td", "dd"),
            "value opens with a sentence": question.forms(first) & SENTENCE > 0,
            "a label written alike ends the run": closer is not None and closer.pattern == one.pattern,
            "wording of the label that ends the run": closer.wording if closer else NO_LABEL,
        }
        rows, has_form = [], False
        for stop, column in ends[:-1]:
            above, line = page.lines[stop - 1], page.lines[stop if column is None else stop - 1]
            before = first[: column and column - one.offset] if stop - 1 == one.start else above.text
            if column is None:
                text, other = line.text, self._opening.get(stop)
            else:
                text = self._texts[line.number][column:].lstrip(_TRAILING[:-2]) or " "
                other = next((other for other in self._inside.get(line.number, ()) if other.column == column), None)
            forms, forms_before = question.forms(text), question.forms(before)
            has_form = has_form or bool(forms_before & form)
            style = page.styles[line.number]
            rows.append(
                {
                    **whole,
                    "in mid-line": column is not None,
                    "inside brackets": before.count("（") + before.count("(") > before.count("）") + before.count(")"),
                    "last line is a phone number": _PHONE.fullmatch(before.strip()) is not None,
                    "lines so far": stop - one.start,
                    "lines left in the run": last - stop,
                    "lines left in the value's box": own.stop - stop,
                    "lines left in the label's box": shared.stop - stop,
                    "the promised form has come": has_form,
                    "last line's length": len(before),
                    "last line is a sentence": forms_before & SENTENCE > 0,
                    "last line is left open": before[-1:] in "、,:：・" or (before[:1] == "〒" and len(before) < 11),
                    "the value's box ends here": own.stop == stop,
                    "the label's box ends here": shared.stop == stop,
                    "the value's box has ended": own.stop < stop,
                    "the value has one line": stop == one.start + 1,
                    "next line has a postal code": text[0] == "〒",
                    "next line is in the same block": line.box is above.box,
                    "next line is in a sibling block": line.box.parent is above.box.parent,
                    "next line's gap": line.gap,
                    "next line's length": len(text),
                    "next line is a link": line.link_share,
                    "next line is a button": not self._texts[line.number],
                    "next line is a heading": line.box.tag in HEADING_RANKS,
                    "next line is in a table": line.box.tag in ("td", "th"),
                    "next line is in a list": line.box.tag == "li",
                    "next line is bold": style.endswith((" b", " strong")),
                    "next line is styled like the label": style == page.styles[one.line],
                    "next line is styled like the last": style == page.styles[stop - 1],
                    "next line starts like the last": text[0] == before[:1],
                    "next line starts like the label": text[0] == label.text[0] and not text[0].isalnum(),
                    "next line is indented": line.runs[0][0].lstrip(" \n\t").startswith("　"),
                    "next line is a note": text[0] in "※*＊",
                    "next line is in brackets": text[0] in "(（",
                    "next line has a bullet": text[0] in PREFIXES or text[0] == "【",
                    "next line is a sentence": forms & SENTENCE > 0,
                    "next line has a digit": forms & DIGIT > 0,
                    "next line has a time": forms & TIME > 0,
                    "next line has an address": forms & ADDRESS > 0,
                    "next line has a way to contact": forms & (PHONE | WEB) > 0,
                    "next line has the promised form": bool(forms & form),
                    "next line has the last one's forms": forms == forms_before,
                    "next label's wording": other.wording if other else NO_LABEL,
                    "next label's familiarity": question.familiarity(other.label) if other else -1,
                    "next label is written alike": other is not None and other.pattern == one.pattern,
                    "next label stands alone": other is not None and other.setting in (CELL, LINE),
                    "next label is of the days closed": other is not None and meaning(other.label) == "closed",
                    "next label is marked": other is not None and other.setting == MARKED,
                    "next label is of a way to contact": other is not None and meaning(other.label) in WAYS_TO_CONTACT,
                }
            )
        return rows
