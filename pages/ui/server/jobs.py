"""Running what the cache lacks: once for all who ask, in turn, within budgets, and only while it is wanted.

A job starts in a thread, at once. One that outlasts QUICK_SECONDS waits for a turn, so that quick ones stay
quick. One on a large model, or that outlasts THREAD_SECONDS, goes to a worker process.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from cachetools import TTLCache

from mdpcore import ModelError, progress
from pages.ui.server import compiling
from pages.ui.server.budgets import JOB_MEGABYTES, JOB_SECONDS, WORKERS
from pages.ui.server.cache import store
from pages.ui.server.worker import CHECK_SECONDS, Cancelled, Worker, WorkerDied, outcome

LARGE_ROWS = 200_000
QUICK_SECONDS = 0.1  # of processor time, like the next
THREAD_SECONDS = 1.5
GRACE_SECONDS = 0.5  # a rerun that asks for the same job again finds it still running


class _TooLongForThread(BaseException):
    pass


class OverBudget(ModelError):
    def __init__(self, limit: str) -> None:
        super().__init__(
            f"This calculation was stopped at the limit of {limit}. Ask for less, or save the project and "
            "use mdpcore in Python, which has no such limit."
        )


class Line:
    """At most `width` jobs at a time, in the order of their coming."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._jobs: list[Job] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, job: "Job") -> Iterator[None]:
        try:
            with self._changed:
                self._jobs.append(job)
                while (place := self._jobs.index(job) - self.width + 1) > 0:
                    job.place = place
                    job.end_if_unwanted()
                    self._changed.wait(2 * CHECK_SECONDS)
            job.place = 0
            yield
        finally:
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()


_thread_line, _worker_line = Line(2), Line(WORKERS)
_idle: list[Worker] = []
_running: dict[bytes, "Job"] = {}
# Asking again at once would spend the budget again. Later it may succeed, on a server that is less busy.
_refused: TTLCache[bytes, ModelError] = TTLCache(1000, ttl=300)
_lock = threading.Lock()


class Job:
    """`future` gives the result, or the ModelError that the work raised. `place` is 0 unless it is queued."""

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.future: Future[Any] = Future()
        self.share: float | None = None
        self.compiling = compiling.Stopwatch(time.monotonic)
        self.place = 0
        self.waiters = 0
        self.left_at = 0.0

    def end_if_unwanted(self) -> None:
        with _lock:
            if not self.waiters and time.monotonic() - self.left_at > GRACE_SECONDS:
                self._retire()
                raise Cancelled

    def _retire(self) -> None:
        if _running.get(self.key) is self:
            del _running[self.key]

    def run(self, work: Callable[[], Any], large: bool) -> None:
        try:
            try:
                result = self._outcome(work, large)
            finally:
                with _lock:
                    self._retire()  # first, so that whoever hears of a failure can ask again
            self.future.set_result(result)
        except Cancelled:
            self.future.cancel()
        except Exception as error:
            self.future.set_exception(error)

    def _outcome(self, work: Callable[[], Any], large: bool) -> Any:
        try:
            if not large:
                with suppress(_TooLongForThread):
                    return store.add(self.key, self._in_thread(work)).result
            return store.add(self.key, self._in_worker(work)).result
        except OverBudget as error:
            with _lock:
                _refused[self.key] = refusal = ModelError(error.problems)
            return refusal
        except (MemoryError, WorkerDied) as error:  # not remembered: the fault may be the server's
            cause = "the server ran out of memory" if isinstance(error, MemoryError) else "its process ended"
            return ModelError(f"This calculation was cut short: {cause}. Reload the page to try again.")

    def _in_thread(self, work: Callable[[], Any]) -> Any:
        has_turn, compiler_time = False, compiling.Stopwatch(time.thread_time)

        def switch(on: bool) -> None:
            compiler_time.switch(on)
            self.compiling.switch(on)

        def report(share: float) -> None:
            nonlocal has_turn
            self.share, used = share, time.thread_time() - compiler_time.seconds
            self.end_if_unwanted()
            if used > THREAD_SECONDS * (1 if share < 0.7 else 2):  # nearly done: not worth starting again
                raise _TooLongForThread
            if used > QUICK_SECONDS and not has_turn:
                stack.enter_context(_thread_line.turn(self))
                has_turn = True

        with ExitStack() as stack, progress.listen(report), compiling.timed_by(switch):
            return outcome(work)

    def _in_worker(self, work: Callable[[], Any]) -> Any:
        with _worker_line.turn(self):
            with _lock:
                _idle[:] = [worker for worker in _idle if worker.alive]
                used = _idle.pop() if _idle else None
            # The worker may be killed from outside, or hold memory from earlier jobs.
            with suppress(WorkerDied, MemoryError):
                return self._attempt(work, used or Worker())
            return self._attempt(work, Worker())

    def _attempt(self, work: Callable[[], Any], worker: Worker) -> Any:
        def watch() -> None:
            self.share, self.compiling = worker.share, worker.compiling
            self.end_if_unwanted()
            if time.monotonic() - started - worker.compiling.seconds > JOB_SECONDS:
                raise OverBudget(f"{JOB_SECONDS:g} seconds")
            if worker.memory > JOB_MEGABYTES * 1e6:
                raise MemoryError if worker.jobs > 1 else OverBudget(f"{JOB_MEGABYTES:,g} MB of memory")

        started = time.monotonic()
        try:
            return worker.run(work, watch)
        finally:
            if worker.memory > JOB_MEGABYTES * 1e6 / 2:
                worker.end()  # or it would leave the next job little room
            with _lock:
                _idle.append(worker)


@contextmanager
def wanted(key: bytes, work: Callable[[], Any], rows: int) -> Iterator[Job]:
    """The job with that key, started if need be. It goes on while anyone is inside this block."""
    with _lock:
        job = _running.get(key)
        if job is None:
            job = Job(key)
            if entry := store.get(key):
                job.future.set_result(entry.result)
            elif refusal := _refused.get(key):
                job.future.set_result(refusal)
            else:
                threading.Thread(target=job.run, args=(work, rows > LARGE_ROWS), daemon=True).start()
                _running[key] = job
        job.waiters += 1
    try:
        yield job
    finally:
        with _lock:
            job.waiters -= 1
            job.left_at = time.monotonic()
