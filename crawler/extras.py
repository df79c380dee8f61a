"""Heavy dependencies are extras."""

from importlib.util import find_spec

from saguru.pipelines.errors import CannotRun


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise CannotRun(f"{purpose} needs {module}. {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    return f'In saguru\'s folder, run: pip install ".[{extra}]"'
