"""How long work whose cost is linear says that it is not stuck. A worker then starts the page's time limit anew."""

from collections.abc import Callable

watchers: list[Callable[[], None]] = []


def note_progress() -> None:
    for watcher in watchers:
        watcher()
