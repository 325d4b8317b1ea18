"""A worker thread that never falls behind."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


class LatestOnlyWorker[Item]:
    """Works on the newest item offered, and forgets any that a newer one overtakes."""

    def __init__(self, work: Callable[[Item], None]) -> None:
        self._offered = threading.Condition()
        self._waiting: Item | None = None
        self._closed = False
        self._thread = ThreadPoolExecutor(1)
        self._run = self._thread.submit(self._serve, work)

    def offer(self, item: Item) -> Item | None:
        """Return the item that this one overtakes. Raises whatever has ended the worker."""
        if self._run.done():
            self._run.result()
        with self._offered:
            overtaken, self._waiting = self._waiting, item
            self._offered.notify()
        return overtaken

    def close(self) -> None:
        with self._offered:
            self._closed = True
            self._offered.notify()
        self._thread.shutdown()

    def _serve(self, work: Callable[[Item], None]) -> None:
        while (item := self._next()) is not None:
            work(item)

    def _next(self) -> Item | None:
        with self._offered:
            self._offered.wait_for(lambda: self._closed or self._waiting is not None)
            item, self._waiting = self._waiting, None
        return None if self._closed else item
