"""Writes small PDFs. Letters are one em wide, or half that if they are ASCII, and y grows downwards."""

import re
import zlib

HEIGHT = 842
SCAN = "q 500 0 0 700 40 40 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
_RUN = re.compile("«(.*?)»")
TURNS = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 842 0", 180: "-1 0 0 -1 842 842", 270: "0 -1 1 0 0 842"}


def width(words, size=10):
    return sum(size / 2 if letter.isascii() else size for letter in words)


def text(x, y, words, *, size=10, align="left", bold=False, sideways=False):
    x -= width(words, size) * {"left": 0, "center": 0.5, "right": 1}[align]
    turn = "0 1 -1 0" if sideways else "1 0 0 1"
    return f"BT {2 * bold} Tr /F {size} Tf {turn} {x} {HEIGHT - y} Tm «{words}» Tj ET\n"


def rule(x1, y1, x2, y2):
    return f"0.5 w {x1} {HEIGHT - y1} m {x2} {HEIGHT - y2} l S\n"


def bar(x1, y1, x2, y2):
    """A rule as spreadsheets draw it: a thin filled rectangle."""
    return f"{x1} {HEIGHT - y2} {x2 - x1 + 0.5} {y2 - y1 + 0.5} re f\n"


def dots(x1, y1, x2, y2):
    return "".join(bar(x, y, x, y) for x in range(x1, x2 + 1, 2) for y in range(y1, y2 + 1, 2))


def table(rows, *, left=40, top=100, widths=(110, 70), rules="all", draw=rule):
    """``<`` merges a cell into the one on its left, and ``^`` into the one above. Rules: all, down, across or none."""
    xs = [left]
    for column in range(len(rows[0])):
        xs.append(xs[-1] + widths[min(column, len(widths) - 1)])
    ink = []
    for r, row in enumerate(rows):
        y = top + 18 * r
        for c, cell in enumerate(row):
            if rules in ("all", "down") and cell != "<":
                ink.append(draw(xs[c], y, xs[c], y + 18))
            if cell != "^" and (rules in ("all", "across") or (rules == "down" and r < 2)):
                ink.append(draw(xs[c], y, xs[c + 1], y))
            if cell not in ("<", "^", ""):
                across = next((n for n, other in enumerate(row[c + 1 :]) if other != "<"), len(row) - c - 1)
                down = next((n for n, other in enumerate(rows[r + 1 :]) if other[c] != "^"), len(rows) - r - 1)
                place = (xs[c + 1] - 4, "right") if c else (xs[c] + 4, "left")
                x, align = ((xs[c] + xs[c + across + 1]) / 2, "center") if across else place
                ink.append(text(x, y + 13 + 9 * down, cell, align=align))
    bottom = top + 18 * len(rows)
    ink += [draw(xs[-1], top, xs[-1], bottom)] * (rules in ("all", "down"))
    ink += [draw(left, bottom, xs[-1], bottom)] * (rules != "none")
    return "".join(ink)


def pdf(*pages, turn=0, rotate=0, unicode=bool, trailer=""):
    """``turn`` turns the ink, and ``rotate`` asks the viewer to. ``unicode`` picks the letters that can be decoded."""
    letters = sorted({letter for ink in pages for run in _RUN.findall(ink) for letter in run})
    codes = {letter: f"{code:02x}" for code, letter in enumerate(letters, 1)}
    mapped = list(filter(unicode, letters)) if unicode else []
    pairs = "".join(f"1 beginbfchar <{codes[one]}> <{one.encode('utf-16-be').hex()}> endbfchar\n" for one in mapped)
    cmap = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange\n{pairs}endcmap"
    font = (  # of Type 3, so that no font need be installed
        f"<</Type/Font/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 -120 1000 880]/FirstChar 1"
        f"/LastChar {len(letters)}/Widths[{' '.join(str(int(width(one, 1000))) for one in letters)}]"
        f"/Encoding<</Differences[1{'/box' * len(letters)}]>>/CharProcs<</box 5 0 R>>"
        f"{'/ToUnicode 3 0 R' * bool(unicode)}>>"
    )
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode()]
    objects += [_stream(cmap), font.encode(), _stream("500 0 50 0 450 700 d1 50 0 400 700 re f")]
    for ink in pages:
        ink = _RUN.sub(lambda run: f"<{''.join(map(codes.get, run[1]))}>", ink)
        page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 842]/Rotate {rotate}/Contents {len(objects) + 2} 0 R"
        objects += [f"{page}/Resources<</Font<</F 4 0 R>>>>>>".encode(), _stream(f"{TURNS[turn]} cm\n{ink}")]
    body, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\n"
    return bytes(body) + f"{end}startxref\n{len(body)}\n%%EOF\n".encode()


def _stream(content):
    packed = zlib.compress(content.encode())
    return b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(packed), packed)
