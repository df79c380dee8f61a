"""The extractors that a project has, ours and its own, as its settings name and configure them."""

import re
from collections.abc import Mapping, Sequence
from importlib.machinery import PathFinder
from typing import Any

from scrapy.settings import BaseSettings

from saguru.pipelines.errors import CannotRun, unknown
from saguru.pipelines.registry import EXTRACTORS, HELPERS, check_options, load_extractor


class Catalogue:
    def __init__(self, settings: BaseSettings) -> None:
        own = {name: _path_of(extractor) for name, extractor in settings.getdict("SAGURU_EXTRACTORS").items()}
        self.paths = {name: path for name, path in (EXTRACTORS | own).items() if path}
        self.options: dict[str, str] = settings.getdict("SAGURU_OPTIONS")
        for name in own.keys() & self.paths.keys():
            try:
                load_extractor(own[name])
            except (ImportError, AttributeError, ValueError) as error:
                raise CannotRun(f"SAGURU_EXTRACTORS: cannot load {name} from {own[name]}: {error}") from error
        self.in_script = {path for path in own.values() if path and _is_in_script(path)}

    def paths_of(self, names: Sequence[str]) -> list[str]:
        """Import paths. No name means every extractor."""
        known = HELPERS | self.paths
        for name in set(names) - known.keys():
            raise unknown("extractor", name, self.paths)
        return [known[name] for name in names or self.paths]

    def check(self, names: Sequence[str], options: Mapping[str, str]) -> None:
        """Refuse at the start what would fail on every page."""
        try:
            check_options(self.paths_of(names), {**self.options, **options})
        except ValueError as error:
            raise CannotRun(str(error)) from None


def _path_of(extractor: Any) -> str:
    """The import path of a module or class; empty for an extractor that is turned off."""
    if isinstance(extractor, type):
        return f"{extractor.__module__}:{extractor.__qualname__}"
    return str(getattr(extractor, "__name__", extractor or ""))


def _is_in_script(path: str) -> bool:
    """A worker cannot import from the main script, or from a spider file that ``runspider`` loaded."""
    package = re.split("[.:]", path)[0]
    return package == "__main__" or (package != "saguru" and PathFinder.find_spec(package) is None)
