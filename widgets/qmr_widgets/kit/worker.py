"""Run a panel's work off the main thread, so that the page never freezes and never replays stale values."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from time import perf_counter

from qmr_lab import progress

PATIENCE = (
    0.15  # seconds. Quicker work may finish, so a drag repaints; slower work shows progress and gives way.
)


class Superseded(Exception):
    """Newer work is waiting."""


class Worker:
    """One thread. Of the jobs that wait, only the newest runs."""

    def __init__(self, on_progress: Callable[[float | None], None]) -> None:
        self._on_progress = on_progress
        self._thread = ThreadPoolExecutor(1)
        self._generation = 0
        self._latest: Future[None] = self._thread.submit(lambda: None)

    def submit(self, job: Callable[[], None]) -> None:
        self._generation += 1
        self._latest = self._thread.submit(self._run, job, self._generation)

    def wait(self) -> None:
        """Block until the newest job is done, and raise what it raised."""
        while True:
            latest = self._latest
            latest.result()
            if latest is self._latest:
                return

    def _run(self, job: Callable[[], None], generation: int) -> None:
        if generation != self._generation:
            return
        start = perf_counter()
        self._on_progress(0)

        def listener(fraction: float) -> None:
            if perf_counter() - start > PATIENCE:
                if generation != self._generation:
                    raise Superseded
                self._on_progress(round(fraction, 2))

        try:
            with progress.listening(listener):
                job()
        except Superseded:
            pass
        finally:
            self._on_progress(None)
