"""Features of words, for the linear models: whether a candidate reads like a fact, and whether it suits the entity."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from saguru.extractors.attributes.candidates import CELL, LINE, SETTINGS, Candidate
from saguru.extractors.attributes.labels import (
    AMBIGUOUS,
    NOTE,
    SURE,
    WEEKDAY,
    familiarity,
    keys_of,
    listed,
    meaning,
    paraphrases,
)
from saguru.extractors.attributes.question import Question
from saguru.extractors.attributes.texts import FORMS
from saguru.extractors.names import has_legal_form
from saguru.extractors.text import fold, squash
from saguru.models.wordlists import cues

Names = tuple[str, ...]

_SCRIPTS = re.compile(r"([一-龥々]+)|([ぁ-ん]+)|([ァ-ヶー]+)|([A-Za-z]+)|(\d+)|(\s+)|[^\w]")
NOT_LABELS = {
    "a day": re.compile(rf"^(?:(?:{WEEKDAY})(?:\W|to|and){{0,4}}){{1,8}}$"),
    "a date or a count": re.compile(
        r"^\w{0,2}\.?0[年月日時位代円./):]|^[¥$]|^(?:q|a|step|point|case|no|vol|その|第)\W?0"
    ),
    "a clause": re.compile(
        r"[。、!?\"“「『]|[しっ]た[^ち]|(?:ます|です|ません|ください|こちら|[ぁ-ん]る|ない|たい|[^ぁ-ん][はをがに])$"
        r"|\b(?:is|are|was|we|you|your|our|i|click|please|this)\b"
    ),
}
_FIGURES = re.compile(r"\d+")
_CLASS_WORD = re.compile("[a-z]{2,}")
_SIZES = (0, 1, 2, 3, 4, 5, 6, 6, 8, 8, 8, 11, 11, 11, 11, 15, 15, 15, 15, 15, 20)
_MAX_HEADING = 30


def layout_features(question: Question, candidates: list[Candidate]) -> Iterator[tuple[Names, Names]]:
    """For each candidate: of how it is set, and of the others that are written like it."""
    page, styles = question.page, question.page.styles
    levels = [question.familiarity(one.label) for one in candidates]
    patterns = [(one.setting, one.pattern) for one in candidates]
    sizes = Counter(patterns)
    known = Counter(pattern for pattern, level in zip(patterns, levels, strict=True) if level >= AMBIGUOUS)
    for one, level, pattern in zip(candidates, levels, patterns, strict=True):
        setting, line, start, size, words = one.setting, one.line, one.start, sizes[pattern], known.get(pattern, 0)
        box = page.lines[start].box.around(line, start + 1)
        holder = box.tag, box.start == line, min((box.stop - box.start).bit_length(), 5)
        in_form = line in page.fields or start in page.fields
        yield (
            _setting(setting, one.pattern.split()[0] if one.is_record else one.pattern, page.regions[line], level)
            + _place(setting, styles[start], *holder, styles[line] == styles[start], in_form),
            _company(
                setting, level, min(words - (level >= AMBIGUOUS), 3), 4 * words // size, min(size.bit_length(), 5)
            ),
        )


def value_features(question: Question, one: Candidate) -> tuple[Names, Names]:
    """Of the form that the value opens with, and of its words."""
    text = question.texts[one.start][one.offset :]
    is_link = question.page.lines[one.start].link_share > 0.9
    is_word = not one.offset and len(text) < 12 and familiarity(text) >= AMBIGUOUS
    form = question.forms(text), len(text).bit_length(), is_link, is_word, _scripts(text[:8])[:3]
    return _opening(one.label, one.setting, *form), _value_words(text)


@lru_cache(maxsize=8192)
def label_features(label: str) -> Names:
    folded = fold(label)
    main = _FIGURES.sub("0", NOTE.sub("", folded).strip() or folded)
    key = "".join(keys_of(label)[:1])
    scripts = _scripts(main)
    names = [f"label is {key}", f"label's scripts are {scripts[:6]}", f"label's scripts end {scripts[-2:]}"]
    if main.isascii():
        parts = main.split() or [main]
        names += [f"label has the word {word}" for word in parts]
        names += [f"label ends in {parts[-1]}", f"label ends in {main[-3:]}", f"label has {len(parts)} words"]
    else:
        main = main.replace(" ", "")
        names += [f"label ends in {main[-1:]}", f"label ends in {main[-2:]}", f"label starts with {main[:1]}"]
        names += [f"label has {main[start : start + 2]}" for start in range(min(len(main) - 1, 12))]
        names.append(f"label has {_SIZES[min(len(main), 20)]} letters")
    names += [f"label is {kind}" for kind, pattern in NOT_LABELS.items() if pattern.search(main)]
    names += [f"label is among {name}" for name in ("not_labels", "value_parts") if key in listed(name)]
    return tuple(names)


@lru_cache(maxsize=8192)
def is_unlike_a_label(label: str) -> bool:
    return any(name.startswith(("label is a ", "label is among")) for name in label_features(label))


@lru_cache(maxsize=4096)
def _setting(setting: int, pattern: str, region: str, level: int) -> Names:
    how = SETTINGS[setting]
    names = [how, f"{how}, familiar {level}", f"{how}, in {region}", f"in {region}, familiar {level}"]
    tags = re.sub(r"\.[^ :+]*", "", pattern)
    names += [f"{how}: {tags}", f"{tags}, familiar {level}"]
    return (*names, *(f"label's class has {word}" for word in _class_words(pattern)))


@lru_cache(maxsize=4096)
def _place(setting: int, style: str, holder: str, opens: bool, size: int, alike: bool, in_form: bool) -> Names:
    how = SETTINGS[setting]
    names = [f"{how}, in {holder}, first {opens}", f"{how}, first {opens} of {size}", *["in a form"] * in_form]
    if setting in (CELL, LINE):
        names += [f"{how}, over {style.partition(' ')[0].partition('.')[0]}", f"{how}, like its value {alike}"]
        names += [f"value's class has {word}" for word in _class_words(style)]
    return tuple(names)


def _scripts(text: str) -> str:
    """Each run of one script as a letter of it: "漢あ0"."""
    return "".join(
        ["漢あアa0 "[match.lastindex - 1] if match.lastindex else match[0] for match in _SCRIPTS.finditer(text)]
    )


def _class_words(style: str) -> list[str]:
    return [word for part in style.lower().split() for word in _CLASS_WORD.findall(part.partition(".")[2])]


@lru_cache(maxsize=8192)
def _opening(label: str, setting: int, forms: int, size: int, is_link: bool, is_word: bool, scripts: str) -> Names:
    sense, level = meaning(label), familiarity(label)
    sense = sense if sense in paraphrases() else f"…{sense[-1:]}"
    held = [form for bit, form in enumerate(FORMS) if forms >> bit & 1] or ["no form"]
    held += ["a link"] * is_link + ["an attribute word"] * is_word
    names = [f"value of size {size}", *(f"value has {form}, familiar {level == SURE}" for form in held)]
    names += [
        f"value opens {scripts}",
        f"{sense} with {scripts[:1]}",
        f"value opens {scripts[:1]}, {SETTINGS[setting]}",
    ]
    names += [f"value has {form}, {SETTINGS[setting]}" for form in held]
    names.append(f"value has {' and '.join(held)}, of size {size}")
    key = "".join(keys_of(label)[:1])[-8:]
    names += [
        f"label has {key[start : start + 2]}, value {form}"
        for form in held
        if form in FORMS[1:6]
        for start in range(len(key) - 1)
    ]
    return (*names, *(f"{sense} with {form}" for form in held))


@lru_cache(maxsize=8192)
def _value_words(text: str) -> Names:
    plain = _FIGURES.sub("0", text[:24])
    return (
        f"value starts with {plain[:1]}",
        f"value starts with {plain[:2]}",
        f"value ends in {text[-1:]}",
        f"value ends in {text[-2:]}",
        *(f"value has {plain[start : start + 2]}" for start in range(min(len(plain) - 1, 12) * (not text.isascii()))),
    )


@lru_cache(maxsize=4096)
def _company(setting: int, level: int, others: int, share: int, size: int) -> Names:
    """The paper's pattern induction: known words vouch for the others that are written alike."""
    how = SETTINGS[setting]
    return (
        f"{others} known words written alike, familiar {level}",
        f"{others} known words written alike, {how}",
        f"{share} quarters of {size} written alike are known",
        f"{share} quarters written alike are known, {how}",
    )


@lru_cache(maxsize=8192)
def kind_features(label: str, kind: str, is_own: bool) -> Names:
    """Whether things of a kind have such an attribute."""
    sense = meaning(label)
    return f"{kind}: {sense}", f"{kind}: …{sense[-1:]}", f"{kind}: own word {is_own}", f"any: {sense}"


@lru_cache(maxsize=1024)
def host_features(label: str, kind: str, place: int, use: int) -> Names:
    """Whether a block is about the thing that is this label's value."""
    sense, key = meaning(label), "".join(keys_of(label)[:1])
    names = [f"name is the value of {sense}", f"name is the value of …{key[-1:]}", f"{kind} is the value of {sense}"]
    names += [f"name is the value of …{key[start : start + 2]}…" for start in range(min(len(key) - 1, 8))]
    return (*names, f"name is value number {place}", f"name is value number {place}, used {use}")


@lru_cache(maxsize=8192)
def heading_features(role: str, text: str, kind: str) -> Names:
    """Whether what stands under such a heading or title is about the entity."""
    folded = fold(text[:_MAX_HEADING])
    key = _FIGURES.sub("0", squash(folded))
    parts = folded.split() if folded.isascii() else [key[start : start + 2] for start in range(len(key) - 1)]
    names = [f"{role} has {part}" for part in dict.fromkeys(parts)]
    names += [f"{role} is {key}", f"{role} ends in {key[-1:]}", f"{role} ends in {key[-2:]} for {kind}"]
    return (
        *names,
        *(f"{role} is among {name}" for name in ("sections", "elsewhere") if cues(f"attributes/{name}").search(folded)),
    )


def after_features(after: str) -> Names:
    """Whether a name is still the entity's with these words after it."""
    return tuple(f"after the name {after.strip()[:size]}" for size in (1, 2, 3)) if after.strip() else ()


@lru_cache(maxsize=4096)
def is_section(text: str) -> bool:
    """Whether a heading names a part of a page, such as 店舗情報, rather than a thing."""
    if len(text) > 40 or has_legal_form(text):
        return False
    return bool(
        cues("attributes/sections").search(fold(text)) or (len(text) < 20 and squash(text) and familiarity(text))
    )


@lru_cache(maxsize=4096)
def leads_elsewhere(text: str) -> bool:
    return len(text) <= _MAX_HEADING and cues("attributes/elsewhere").search(fold(text)) is not None
