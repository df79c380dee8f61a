"""How many queries a run may send."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from saguru.crawler.search.query import Query
from saguru.pipelines.errors import CannotRun

BUDGET_SPENT = "The budget of"  # how the reason of a run that it stopped begins
query_sent = object()  # a signal, before each request


def budget_of(given: int | None, expected: int, free: int | None, name: str) -> int | None:
    """Where a service bills past its free queries, only the user can allow more."""
    if given is None and free is not None and expected > free:
        raise CannotRun(
            f"This run needs at least {expected:,} queries, and {name} may bill for those past about {free:,} a month. "
            f"Say how many it may send: -a max_queries={2 * expected} leaves room for relaxed ones."
        )
    return free if given is None else given


def requests_for(query: Query, texts: Sequence[str]) -> int:
    """The least: each site and each file type has a text of its own, and alternatives are sent only if needed."""
    return min(len(texts), max(len(query.sites), 1) * max(len(query.file_types), 1))


def shares(budget: int, needs: Sequence[int]) -> list[int]:
    """In proportion, and adding up to the budget.

    >>> shares(10, [3, 3, 0, 1])
    [4, 4, 0, 2]
    """
    total = sum(needs) or 1
    return [end - start for start, end in pairwise(budget * need // total for need in accumulate(needs, initial=0))]
