import doctest
import pkgutil
from importlib import import_module

import pytest

PACKAGES = [
    import_module(f"saguru.{name}")
    for name in ("api", "mcp", "training", "crawler", "pipelines", "extractors", "models")
]
MODULES = [
    module.name for package in PACKAGES for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
]


@pytest.mark.parametrize("package", [package.__name__ for package in PACKAGES])
def test_every_module_imports_and_its_examples_hold(package):
    results = {name: doctest.testmod(import_module(name)) for name in MODULES if name.startswith(package)}
    assert [name for name, result in results.items() if result.failed] == []
    assert sum(result.attempted for result in results.values()) > 0 or package == "saguru.crawler"
