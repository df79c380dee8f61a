"""The number at the head of a step: 1. (2) ③ ❹ 五、 STEP6."""

import re
import unicodedata
from typing import NamedTuple

from saguru.extractors.values.numbers import parse_number

_CIRCLED = "①-⑳⑴-⒇⒈-⒛❶-❿➀-➓⓫-⓴⓵-⓾㊀-㊉㈠-㈩Ⅰ-Ⅻ"
_VALUE = r"\d{1,2}|[一二三四五六七八九十]{1,3}"
_NUMBER = re.compile(
    rf"[\s・■□●◆◇▼★☆]*(?:([{_CIRCLED}])|(\d)\ufe0f?\u20e3"
    rf"|[(\[【<〈《〔]? ?(?:step|ステップ|手順|工程|作り方|下?準備|その"
    r"|schritt|étape|paso|passo|stap|steg|trinn?|krok|шаг)"
    rf"[ .]*({_VALUE}|[{_CIRCLED}])(?: ?(?:of|/) ?\d+)?[)\]】>〉》〕]?"
    rf"|[(\[【<〈《〔] ?({_VALUE}) ?[)\]】>〉》〕]"
    rf"|({_VALUE}) ?(?:[.、,:)】\]。・]|-(?= )|$)(?!\d(?:[\d ]|$|[a-z]|カップ))"
    rf"|(\d{{1,2}})\.(?=\d{{2,4}}(?:~\d+)?(?:[℃°度分秒]|w[での]|(?:g|ml|cc)の))"  # 3.180℃で焼く
    rf"|(\d{{1,2}}) (?=\D))[ .:、)-]*",
    re.IGNORECASE,
)
_RUN_ON = re.compile(
    r"(?<=[。.!！])\s*(?=\d{1,2}[.．] ?\D|(?:[①-⑳❶-❿]|[(（\[［【]?\d[)）\]］】]|\d\s(?=[ぁ-鿿]))(?![をにのとがへで]))"
    r"|(?<=[ぁ-鿿])\s(?=\d{1,2}[.．] ?[^\dを])|\s(?=\d{1,2}．[^\dを])"
)


class Number(NamedTuple):
    value: int
    end: int  # where the step's text starts
    marked: bool  # by more than a space, so it is no quantity


def split_run_on(text: str) -> list[str]:
    """Steps that share a line: ①切る。②煮る。 Each keeps its number."""
    return _RUN_ON.split(text)


def read_number(narrowed: str, first_run: str) -> Number | None:
    """``first_run`` is the line's first piece of text: a number in an element of its own needs no punctuation."""
    if first_run.isdecimal() and len(first_run) <= 2 and narrowed[len(first_run) : len(first_run) + 1] not in ".):、/":
        return Number(int(first_run), len(narrowed) - len(narrowed[len(first_run) :].lstrip()), marked=False)
    match = _NUMBER.match(narrowed)
    if match is None:
        return None
    written = match[match.lastindex or 0]
    value = unicodedata.numeric(written) if len(written) == 1 else parse_number(written)
    return None if value is None else Number(int(value), match.end(), marked=match.lastindex != 7)
