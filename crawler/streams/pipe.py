"""Standard input, read on a thread because no one way of waiting for it works on every system."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from queue import Queue
from threading import Thread

from saguru.extractors.keygraph.stream import Timed
from saguru.pipelines.items import Posts
from saguru.pipelines.posts.backlog import BATCH_POSTS

WAIT_SECONDS = 0.02


async def follow(posts: Iterable[Timed | str]) -> AsyncIterator[Posts]:
    """What has come so far, again and again. A line without a time gets that of its arrival."""
    waiting: Queue[Timed | Exception | None] = Queue(4 * BATCH_POSTS)

    def read() -> None:
        try:
            for post in posts:
                waiting.put((time.time(), post, None) if isinstance(post, str) else post)
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        come = [waiting.get() for _ in range(waiting.qsize())]
        yield Posts(timed=[post for post in come if isinstance(post, tuple)], ordered=False)
        if not come:
            await asyncio.sleep(WAIT_SECONDS)
        elif isinstance(come[-1], Exception):
            raise come[-1]
        elif come[-1] is None:
            return
