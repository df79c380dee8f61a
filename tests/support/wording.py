"""The English that a reader of the report or of explain.html can meet, taken from the source and the weights."""

import ast
import gzip
import json
import re
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[2]
ASSETS = ROOT / "saguru/report/assets"
FOLDERS = ("crawler", "pipelines", "extractors", "saguru/report")
# What these say is for the terminal, the log or the plain functions.
UNSEEN = re.compile(r"crawler/(streams|seeds|sources/delimited)|/(keygraph|fetching|direct|completeness)\.py")
# A parameter, field or variable of such a name holds a reason, and so does the message of such an exception.
REASON = re.compile(r"_?reasons?|problem|grounds|detail|nothing|warnings")
FAULTS = ("Unavailable", "Forbidden", "Postponed", "HeaderTooLarge", "CertificateRejected")
FAULTS += ("SearchFailed", "SearchStopped")
# Further places, by the end of the file's path: parameters, variables, and functions whose results are shown.
ELSEWHERE = {
    "report/pages.py": {"label"},
    "report/grids.py": {"label"},
    "report/verdicts.py": {"notices", "size", "UNTITLED_RECIPE", "NO_LABEL"},
    "report/writer.py": {"_troubles", "TITLE"},
    "profiles/entities.py": {"_note"},
    "profiles/__init__.py": {"note"},
    "net/tls.py": {"tls_fault", "_REJECTIONS"},
    "net/fetcher.py": {"_NETWORK_FAULTS"},
    "spiders/reputation.py": {"notes"},
}
UNSHOWN_NETWORKS = ("attributes/extents", "opinions", "recipes/second")
ANY = "7"  # stands for whatever is put into a text when it is made


@cache
def _modules():
    paths = (path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.py")))
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in paths}


def _name_of(node):
    """Of a variable, an attribute, or what is called or indexed."""
    node = node.func if isinstance(node, ast.Call) else node
    node = node.value if isinstance(node, ast.Subscript) else node
    return getattr(node, "id", None) or getattr(node, "attr", "")


@cache
def _bindings(path):
    """What each name in a module is ever given, and what each of its functions returns."""
    found = defaultdict(list)

    def bind(target, value):
        if isinstance(target, ast.Tuple):
            for one in getattr(value, "body", None), getattr(value, "orelse", None), value:
                for pair in zip(target.elts, getattr(one, "elts", ()), strict=False):
                    bind(*pair)
        elif value:
            found[_name_of(target)] += [value, *([target.slice] if isinstance(target, ast.Subscript) else [])]

    for node in ast.walk(_modules()[path]):
        if isinstance(node, ast.Assign):
            bind(node.targets[0], node.value)
        elif isinstance(node, ast.AnnAssign | ast.AugAssign | ast.NamedExpr):
            bind(node.target, node.value)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[node.name] += [one.value for one in ast.walk(node) if isinstance(one, ast.Return | ast.Yield)]
    return found


def _texts(node, path, met=frozenset()):
    """The fixed texts that an expression can come to."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.JoinedStr(values=pieces):
            return list(map("".join, product(*(_texts(piece, path, met) for piece in pieces))))
        case ast.FormattedValue(value=value):
            is_fixed = _name_of(value).isupper() or _name_of(value) in ("counted", "why")
            return (_texts(value, path, met) if is_fixed else []) or [ANY]
        case ast.Call(func=ast.Name(id="counted"), args=[_, ast.Constant(value=noun)]):
            return [f"{ANY} {noun}s"]
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            parts = [one, other]
        case ast.BoolOp(values=parts) | ast.List(elts=parts) | ast.Dict(values=parts):
            pass
        case ast.Call(func=ast.Attribute(attr="get" | "append", value=one)):
            parts = [one]
        case ast.Name() | ast.Call(func=ast.Name()) | ast.Attribute() if (name := _name_of(node)) not in met:
            is_foreign = name.isupper() and name not in _bindings(path)
            homes = _modules() if is_foreign else [path] * (not isinstance(node, ast.Attribute))
            values = [(value, home) for home in homes for value in _bindings(home).get(name, ())]
            return [text for value, home in values for text in _texts(value, home, met | {name})]
        case _:
            parts = []
    return [text for part in parts for text in _texts(part, path, met)]


def _holds_reasons(name, path):
    return REASON.fullmatch(name) or any(name in names for end, names in ELSEWHERE.items() if path.endswith(end))


def _takers():
    """For each function and class by name, the positions of the arguments that are reasons."""
    places, parents = defaultdict(set, {name: {0} for name in FAULTS}), {}
    for path, module in _modules().items():
        for node in ast.walk(module):
            own = node
            if isinstance(node, ast.ClassDef):
                parents[node.name] = list(map(_name_of, node.bases))
                own = next((one for one in node.body if getattr(one, "name", "") == "__init__"), None)
                names = [_name_of(one.target) for one in node.body if isinstance(one, ast.AnnAssign)]
            if isinstance(own, ast.FunctionDef):
                names = [one.arg for one in own.args.args if one.arg != "self"]
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name != "__init__":
                places[node.name] |= {place for place, name in enumerate(names) if _holds_reasons(name, path)}

    def inherited(name):
        return places[name].union(*(inherited(base) for base in parents.get(name, ()) if base != name))

    return {name: inherited(name) for name in list(places)}


def reasons():
    """Each fixed reason or label of the Python source, with its file."""
    found, takers = {}, _takers()
    for path, module in _modules().items():
        if UNSEEN.search(path):
            continue
        nodes = [value for name, values in _bindings(path).items() if _holds_reasons(name, path) for value in values]
        for call in (node for node in ast.walk(module) if isinstance(node, ast.Call)):
            nodes += [one for place, one in enumerate(call.args) if place in takers.get(_name_of(call), ())]
            nodes += [one.value for one in call.keywords if _holds_reasons(one.arg or "", path)]
            nodes += call.args if _name_of(call) == "append" and REASON.fullmatch(_name_of(call.func.value)) else []
        found |= {
            text.lstrip("; "): path
            for node in nodes
            for text in _texts(node, path)
            if not re.match(r"<|\w+_\w+$", text)
        }
    return found


def features():
    """Those of the shipped models that explain can name, with their models."""
    found = {}

    def search(content, place):
        if isinstance(content, dict) and not place.startswith(UNSHOWN_NETWORKS):
            found.update(dict.fromkeys(content["names"] if {"names", "hidden"} <= content.keys() else (), place))
            for name, inner in content.items():
                search(inner, f"{place}/{name}")

    for path in sorted((ROOT / "models/weights").glob("*.json.gz")):
        if not (name := path.name.removesuffix(".json.gz")).startswith(UNSHOWN_NETWORKS):
            content = json.loads(gzip.decompress(path.read_bytes()))
            search(content, name)
            for weights in content["weights"].values() if name == "products" else ():
                found |= dict.fromkeys(weights, name)
    return found


def vocabulary():
    """The fixed values of records' fields that are shown as words."""
    columns = {"opinions/aspects": 0, "reputation/aspects": 0, "tables/marks": 1, "tables/qualifiers": 1}
    found = {}
    for name, column in columns.items():
        lines = (ROOT / f"models/words/{name}.txt").read_text(encoding="utf-8").splitlines()
        found |= {line.split("\t")[column]: name for line in lines if "\t" in line and not line.startswith("# ")}
    return found


def labels():
    """In the scripts: what is given to t, has a gap, or starts like a sentence. In the templates: what is marked."""
    found = {}
    for path in sorted(ASSETS.glob("*.js")):
        code = re.sub(r"(?m)^\s*(?://|/?\*).*", "", path.read_text(encoding="utf-8"))
        texts = re.findall(r'\bt\("([^"]+)"', code) + re.findall(r'"((?:[A-Z][a-z]|[^"\n]*\{\})[^"\n]*)"', code)
        found |= dict.fromkeys(texts * (path.name != "language.js"), path.name)
    for name in ("report.html", "explain.html"):
        marked = r'(?:aria-label|placeholder)="([^"]+)"|\bours\b[^>]*>([^<]+)'
        found |= {"".join(texts): name for texts in re.findall(marked, (ASSETS / name).read_text(encoding="utf-8"))}
    return found


def all_source():
    """Wherever a piece of an entry can come from."""
    nodes = (node for module in _modules().values() for node in ast.walk(module))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    scripts = [path.read_text(encoding="utf-8") for path in ASSETS.iterdir() if path.suffix in (".js", ".html")]
    return "\n".join([*strings, *scripts, *reasons(), *features(), *vocabulary()])
