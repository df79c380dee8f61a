"""The words and rules of each page, turned so that most of its text is upright. Only this module talks to PDFium."""

import ctypes
import math
import re
import threading
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import closing
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from saguru.extractors.base import PartlyRead, Refused
from saguru.extractors.pdf import pictures
from saguru.extractors.pdf.shapes import Area, Phrase, Rule, Rules, joined_rules

MAX_PAGES = 2000
MAX_PAGE_CHARACTERS = 100_000
MAX_PAGE_SHAPES = 200_000  # objects and their segments
MAX_PICTURES = 20  # of a page, that are looked at
MAX_PICTURE_PIXELS = 10**7
MAX_RULE_WIDTH = 3.0
MAX_FORM_DEPTH = 8
PAGES_PER_OPENING = 50  # PDFium keeps all that it has parsed until the file is closed.
WORD_GAP_EMS = 0.2
MIDDLE_EMS = 0.35  # above the baseline
MAX_UNKNOWN_SYMBOLS = 20
MAX_STAMP_CHARACTERS = 40  # A scan may carry a page number or a running head as text.
MAX_STAMP_SIZE = 14
SCAN_SHARE = 0.3  # of the page, which pictures cover
MIN_OUTLINED_SEGMENTS = 2000  # about a line of Japanese
LISTED_RANGES = 20
NO_TEXT = "PDF has no text"
DAMAGED = "damaged PDF"
TOO_LARGE = "PDF too large"
_BOLD = re.compile(rb"bold|black|heavy|-W[6-9]", re.IGNORECASE)
# Fonts often map a kanji to the radical that looks like it. NFKC knows the Kangxi ones, and these are the others.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)} | {
    ord(radical): kanji for radical, kanji in zip("⺠⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "民西長青食鬼麦黄斉歯竜亀", strict=True)
}
_IDENTITY = pypdfium2.PdfMatrix()
_UPRIGHT = [pypdfium2.PdfMatrix(*m) for m in ((1, 0, 0, -1), (0, 1, 1, 0), (-1, 0, 0, 1), (0, -1, -1, 0))]
_lock = threading.RLock()  # PDFium is not thread-safe.
_Point = tuple[float, float]


class PageContent(NamedTuple):
    number: int  # from 1
    words: list[Phrase]
    rules: Rules
    has_pictured_table: bool = False


class _Font(NamedTuple):
    size: float
    bold: bool
    turns: int | None  # quarter turns; None for slanting text, such as a watermark


class _Glyph(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    origin: _Point
    font: _Font
    after_space: bool


def read_pages(
    body: bytes, wanted: Container[int] | None = None, limit: int = MAX_PAGES, *, for_tables: bool = False
) -> Iterator[PageContent]:
    """The pages that have text. Those that cannot be read cost only themselves, and are named after the others."""
    with _lock, closing(_open(body)) as file:
        count = len(file)
    numbers = [number for number in range(1, count + 1) if wanted is None or number in wanted]
    if not numbers:
        raise Refused("no such page", f"the file has {count:,}")
    if len(numbers) > limit:
        raise Refused(TOO_LARGE, f"{len(numbers):,} pages, and the limit is {limit:,}")
    faults: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    has_text = False
    for start in range(0, len(numbers), PAGES_PER_OPENING):
        with _lock:
            file = _open(body)
        try:
            for number in numbers[start : start + PAGES_PER_OPENING]:
                try:
                    content = _read_page(file, number, for_tables)
                except Refused as fault:
                    faults[fault.reason, fault.detail].append(number)
                    continue
                if content.has_pictured_table:
                    faults[NO_TEXT, "a table is a picture; run OCR first"].append(number)
                if content.words:
                    has_text = True
                    yield content
        finally:
            with _lock:
                file.close()
    detail = "; ".join(f"{_named(pages)}: {cause}" for (_, cause), pages in faults.items())
    if not has_text:
        raise Refused(next(iter(faults))[0], detail) if faults else Refused(NO_TEXT, "it is blank")
    if faults:
        raise PartlyRead("PDF partly read", detail)


def _named(numbers: list[int]) -> str:
    """
    >>> _named([2, 5, 6, 7])
    'pages 2, 5-7'
    """
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:LISTED_RANGES]]
    rest = sum(map(len, runs[LISTED_RANGES:]))
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges)}" + f" and {rest:,} more" * bool(rest)


def _open(body: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Refused("encrypted PDF", "save a copy without the password") from error
        raise Refused(DAMAGED, "it is cut short, or its pages cannot be found") from error


def _read_page(file: pypdfium2.PdfDocument, number: int, for_tables: bool) -> PageContent:
    try:
        with _lock, closing(file[number - 1]) as page, closing(page.get_textpage()) as text:
            glyphs = list(_glyphs(text.raw, page.get_bbox()))
            turns = (Counter(glyph.font.turns for glyph in glyphs).most_common(1)[0][0] or 0) if glyphs else 0
            drawing = _Drawing(page.raw, _UPRIGHT[turns])
            if _is_scanned(glyphs, drawing, *page.get_size()):
                raise Refused(NO_TEXT, "scanned or a picture; run OCR first")
            rules = drawing.rules()
            words = list(_words(glyphs, turns, rules.down)) if glyphs else []
            is_pictured = for_tables and any(
                _shows_table(*picture, words) for picture in drawing.pictures[:MAX_PICTURES]
            )
            return PageContent(number, words, rules, is_pictured)
    except pypdfium2.PdfiumError as error:
        raise Refused(DAMAGED, "it cannot be loaded") from error


def _shows_table(area: Area, image: Any, words: list[Phrase]) -> bool:
    if not pictures.is_candidate(area, words):
        return False
    if pictures.has_table_title(area, words):
        return True
    width, height = ctypes.c_uint(), ctypes.c_uint()
    pdfium.FPDFImageObj_GetImagePixelSize(image, width, height)
    if width.value * height.value > MAX_PICTURE_PIXELS or not (bitmap := pdfium.FPDFImageObj_GetBitmap(image)):
        return False
    return pictures.is_ruled(pypdfium2.PdfBitmap.from_raw(bitmap).to_numpy())


def _is_scanned(glyphs: list[_Glyph], drawing: "_Drawing", width: float, height: float) -> bool:
    """Or its letters were turned into outlines. Large letters over a picture make a cover."""
    if not glyphs and drawing.segments >= MIN_OUTLINED_SEGMENTS:
        return True
    pictured = sum(area.size for area, _ in drawing.pictures)
    if len(glyphs) > MAX_STAMP_CHARACTERS or pictured < SCAN_SHARE * width * height:
        return False
    return all(glyph.font.size <= MAX_STAMP_SIZE for glyph in glyphs)


def _glyphs(text: Any, visible: tuple[float, float, float, float]) -> Iterator[_Glyph]:
    count = pdfium.FPDFText_CountChars(text)
    if count > MAX_PAGE_CHARACTERS:
        raise Refused(TOO_LARGE, f"over {MAX_PAGE_CHARACTERS:,} characters")
    fonts: dict[bytes, _Font] = {}
    box, x, y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    after_space, unknown, known, letters = False, 0, 0, 0
    for index, character in _characters(text, count):
        if character.isspace():
            after_space = after_space or not pdfium.FPDFText_IsGenerated(text, index)
            continue
        if not character.isprintable() or pdfium.FPDFText_HasUnicodeMapError(text, index) == 1:
            unknown += 1
            continue
        known, letters = known + 1, letters + character.isalpha()
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        owner = pdfium.FPDFText_GetTextObject(text, index)
        if not (font := fonts.get(bytes(owner))):
            font = fonts[bytes(owner)] = _font(text, index, owner, box)
        is_shown = visible[0] <= box.right and box.left <= visible[2] and visible[1] <= box.top
        if is_shown and box.bottom <= visible[3] and font.turns is not None and font.size:
            corners = (box.left, box.bottom, box.right, box.top)
            yield _Glyph(character.translate(_RADICALS), corners, (x.value, y.value), font, after_space)
        after_space = False
    if unknown > min(known, max(letters, MAX_UNKNOWN_SYMBOLS)):  # A table's digits are often in a font of their own.
        raise Refused("PDF text cannot be decoded", "its fonts do not say which characters they show")


def _characters(text: Any, count: int) -> Iterator[tuple[int, str]]:
    codes = [pdfium.FPDFText_GetUnicode(text, index) for index in range(count)]
    for index, (code, following) in enumerate(pairwise([*codes, 0])):
        if 0xD800 <= code < 0xDC00 <= following < 0xE000:
            yield index, chr(0x10000 + (code - 0xD800 << 10) + following - 0xDC00)
        elif code in (2, 0xAD):  # a hyphen at the end of a line, and a soft one
            yield index, "-"
        elif not 0xDC00 <= code < 0xE000:
            yield index, chr(code) if code < 0x110000 else "\0"


def _font(text: Any, index: int, owner: Any, box: Any) -> _Font:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    size = pdfium.FPDFText_GetFontSize(text, index)
    quarters = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
    turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else None
    size = abs(size) * math.hypot(matrix.c, matrix.d)
    height = max(box.top - box.bottom, box.right - box.left)
    is_outlined = pdfium.FPDFTextObj_GetTextRenderMode(owner) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    # A Type 3 font has a scale of its own, so only its glyphs' boxes tell its size.
    return _Font(size if size > height / 4 else height, is_outlined or bool(_BOLD.search(name.value)), turns)


def _words(glyphs: list[_Glyph], turns: int, walls: list[Rule]) -> Iterator[Phrase]:
    """In the order of drawing, so that texts that overlap stay apart. A rule ends a word."""
    upright, positions = _UPRIGHT[turns], [wall.at for wall in walls]
    word: Phrase | None = None
    last, middle = glyphs[0], 0.0
    for glyph in glyphs:
        size = glyph.font.size
        (x0, y0), (x1, y1) = upright.on_point(*glyph.box[:2]), upright.on_point(*glyph.box[2:])
        left, right = min(x0, x1), max(x0, x1)
        is_sideways = glyph.font.turns != turns
        y = (y0 + y1) / 2 if is_sideways else upright.on_point(*glyph.origin)[1] - MIDDLE_EMS * size
        between = walls[bisect_left(positions, middle) : bisect_left(positions, (left + right) / 2)]
        follows = word is not None and glyph.font.turns == last.font.turns
        if word and follows and is_sideways and math.dist(last.origin, glyph.origin) < 1.4 * size:
            word.text += " " * glyph.after_space + glyph.text
            word.y += (y - word.y) / len(word.text)
        elif (
            word
            and follows
            and not glyph.after_space
            and -size / 2 < left - word.right < WORD_GAP_EMS * size
            and abs(y - word.y) < word.size / 4
            and abs(size - word.size) < word.size / 10
            and not any(wall.start < y < wall.end for wall in between)
        ):
            word.text, word.right = word.text + glyph.text, right
        else:
            yield from [word] if word else ()
            word = Phrase(glyph.text, left, right, y, size, glyph.font.bold, is_sideways)
        last, middle = glyph, (left + right) / 2
    yield from [word] if word else ()


class _Drawing:
    """Rules are stroked lines, or thin filled shapes, or thin pictures of dots."""

    def __init__(self, page: Any, upright: pypdfium2.PdfMatrix) -> None:
        self._across: list[Rule] = []
        self._down: list[Rule] = []
        self._left = MAX_PAGE_SHAPES
        self.pictures: list[tuple[Area, Any]] = []
        self.segments = 0  # of filled shapes
        self._numbers = [ctypes.c_float() for _ in range(4)]
        self._walk(page, pdfium.FPDFPage_CountObjects(page), pdfium.FPDFPage_GetObject, upright, 0)

    def rules(self) -> Rules:
        return Rules(joined_rules(self._across), joined_rules(self._down))

    def _spend(self, shapes: int) -> None:
        self._left -= shapes
        if self._left < 0:
            raise Refused(TOO_LARGE, f"over {MAX_PAGE_SHAPES:,} shapes")

    def _walk(self, parent: Any, count: int, get: Callable[..., Any], outer: pypdfium2.PdfMatrix, depth: int) -> None:
        self._spend(count)
        for index in range(count):
            item = get(parent, index)
            kind = pdfium.FPDFPageObj_GetType(item)
            if kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._path(item, outer)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                xs, ys = zip(*(corners := self._bounds(item, outer)), strict=True)
                if not self._add(corners):
                    self.pictures.append((Area(min(xs), min(ys), max(xs), max(ys)), item))
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
                inner = pdfium.FPDFFormObj_CountObjects(item)
                self._walk(item, inner, pdfium.FPDFFormObj_GetObject, _matrix(item).multiply(outer), depth + 1)

    def _bounds(self, item: Any, outer: pypdfium2.PdfMatrix) -> list[_Point]:
        pdfium.FPDFPageObj_GetBounds(item, *self._numbers)
        left, bottom, right, top = (number.value for number in self._numbers)
        return [outer.on_point(left, bottom), outer.on_point(right, top)]

    def _path(self, item: Any, outer: pypdfium2.PdfMatrix) -> None:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(item, fill, stroke)
        if not (stroke.value or (fill.value and not _is_white(item))) or self._add(self._bounds(item, outer)):
            return
        self.segments += 0 if stroke.value else pdfium.FPDFPath_CountSegments(item)
        for points in self._subpaths(item, _matrix(item).multiply(outer)):
            for piece in map(list, pairwise(points)) if stroke.value else [points]:
                self._add(piece)

    def _subpaths(self, item: Any, matrix: pypdfium2.PdfMatrix) -> list[list[_Point]]:
        """Runs of straight segments."""
        count = pdfium.FPDFPath_CountSegments(item)
        self._spend(count)
        x, y = self._numbers[:2]
        runs: list[list[_Point]] = []
        for index in range(count):
            segment = pdfium.FPDFPath_GetPathSegment(item, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            if not runs or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
                runs.append([])
            runs[-1].append(matrix.on_point(x.value, y.value))
        return [run for run in runs if len(run) > 1]

    def _add(self, points: list[_Point]) -> bool:
        """Whether the shape is thin. A dot may be part of a line in either direction."""
        xs, ys = zip(*points, strict=True)
        left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
        if is_flat := bottom - top <= MAX_RULE_WIDTH:
            self._across.append(Rule((top + bottom) / 2, left, right))
        if is_narrow := right - left <= MAX_RULE_WIDTH:
            self._down.append(Rule((left + right) / 2, top, bottom))
        return bool(is_flat or is_narrow)


def _matrix(item: Any) -> pypdfium2.PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    return pypdfium2.PdfMatrix.from_raw(matrix) if pdfium.FPDFPageObj_GetMatrix(item, matrix) else _IDENTITY


def _is_white(item: Any) -> bool:
    channels = [ctypes.c_uint() for _ in range(4)]
    is_known = pdfium.FPDFPageObj_GetFillColor(item, *channels)
    return bool(is_known) and all(channel.value == 255 for channel in channels[:3])
