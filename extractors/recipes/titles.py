"""A recipe's title, by a learned BIO chunker (§2.3.4).

The paper chunks all the text before a recipe. We learn two models instead, which is quicker and
lets the page's title, an image's alt text and markup compete with the text: one picks the line that
holds the title (``title_lines``), and the chunker cuts the title out of it.
"""

import re
from pathlib import Path

from saguru.extractors.recipes.title_lines import DIVIDER, GENERIC, LABELLED, TitleLine
from saguru.extractors.recipes.vocabulary import narrow
from saguru.extractors.text import has_japanese, squash
from saguru.models.chunker import chunk
from saguru.models.linear import LinearModel, shipped
from saguru.models.tokeniser import tokenise

LINE_TASK, CHUNK_TASK = "recipe title line", "recipe title chunk"
LINE_MODEL, CHUNK_MODEL = "recipe-title-lines.json", "recipe-title-chunks.json.gz"
MAX_TRIES = 3
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|\S")
_CATCHPHRASE_END = re.compile(r"(?<=[ぁ-鿿])[!♪。] (?=\S)")
_PARTICLES = frozenset("のをとはがでに")
_PAIRS = {"「": "」", "『": "』", "(": ")", "（": "）", "【": "】", "“": "”", "[": "]", "{": "}"}


def title_of(lines: list[TitleLine], line_model: LinearModel, chunk_model: LinearModel) -> str | None:
    """The title in the best line, or in the next if that has no more to say than 🌼レシピ."""
    ranked = sorted(lines, key=lambda line: (LABELLED not in line.features, -line_model.margin(line.features)))
    found = (_chunk_of(line, chunk_model) for line in ranked[:MAX_TRIES])
    return next((title for title in found if squash(GENERIC.sub("", title))), None)


def _chunk_of(line: TitleLine, chunk_model: LinearModel) -> str:
    text = line.text
    spans, tokens = describe_tokens(text, line.source)
    run = chunk(chunk_model, tokens)
    while len(run) > 1 and run.stop < len(spans) and text[slice(*spans[run[-1]])] in _PARTICLES:
        run = run[:-1]  # the の of のレシピ
    return balanced(text, spans[run.start][0], spans[run.stop - 1][1]) if run else text


def models(path: str | None = None) -> tuple[LinearModel, LinearModel]:
    """The shipped models, or the two that ``saguru train recipes`` wrote. ``path`` is either, or their folder."""
    folder = path and (str(Path(path).parent) if Path(path).name in (LINE_MODEL, CHUNK_MODEL) else path)
    return (
        shipped(LINE_MODEL, LINE_TASK, folder and f"{folder}/{LINE_MODEL}"),
        shipped(CHUNK_MODEL, CHUNK_TASK, folder and f"{folder}/{CHUNK_MODEL}"),
    )


def describe_tokens(text: str, source: str) -> tuple[list[tuple[int, int]], list[list[str]]]:
    """Each token's offsets, and its features for the chunker."""
    narrowed = narrow(text)
    if has_japanese(text):
        tokens = [(token.start, token.end, f"{token.pos} {token.pos2}") for token in tokenise(narrowed)]
    else:
        tokens = [
            (*m.span(), "capital" if m[0][0].isupper() else "lower" if m[0].isalnum() else "sign")
            for m in _WORD.finditer(narrowed)
        ]
    divider = next((match.start() for match in DIVIDER.finditer(narrowed)), len(text))
    generic = next((match.start() for match in GENERIC.finditer(narrowed) if match.start() > 2), len(text))
    catchphrase = next((match.end() for match in _CATCHPHRASE_END.finditer(narrowed) if match.end() < generic), 0)
    features = []
    for start, end, kind in tokens:
        word = narrowed[start:end].lower()
        own = [f"word {re.sub(r'[0-9]+', '0', word)}", f"kind {kind}", f"from {source}"]
        own += ["after a space"] if narrowed[start - 1 : start] == " " else []
        own += ["past a divider"] if start >= divider else []
        own += ["past a word like レシピ"] if start >= generic else []
        own += [f"word {word} before a word like レシピ"] if end <= generic < len(text) else []
        own += ["past a colon"] if ":" in narrowed[:end] else []
        own += ["in quotes"] if narrowed.count("「", 0, start) > narrowed.count("」", 0, end) else []
        own += ["before a sentence's end"] if "。" in narrowed[start:-1] else []
        own += ["in a catchphrase"] if start < catchphrase else []
        own += ["before quotes"] if "「" in narrowed[end:] else []
        features.append(own)
    return [(start, end) for start, end, _ in tokens], features


def balanced(text: str, start: int, end: int) -> str:
    """The chunk, without half a pair of brackets."""
    for opening, closing in _PAIRS.items():
        excess = text.count(opening, start, end) - text.count(closing, start, end)
        if excess > 0 and (found := text.find(closing, end)) >= 0:
            end = found + 1
        elif excess < 0 and (found := text.rfind(opening, 0, start)) >= 0:
            start = found
    return text[start:end].strip(" 　■□●◆◇★☆・·")
