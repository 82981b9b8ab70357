"""A process that runs heavy jobs, since a thread can be neither stopped nor kept from the others' core.

Both ends are here. They exchange pickles over the worker's standard input and output.

The pools of Pebble 5.2 and loky 3.7 will not do. Both hang once a worker is killed while it sends a result,
as a budget may do, and their workers outlive a killed server. Neither carries progress, or stops a running
job without ending its worker, which loses the model that it holds.
"""

import io
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

import psutil

from mdpcore import MDP, ModelError, progress
from pages.ui.server import compiling
from pages.ui.server.cache import Measure

CHECK_SECONDS = 0.05
STOP_SECONDS = 1.0  # a job that does not stop when asked is ended with its process
_ROOT = str(Path(__file__).parents[3])

inside_job: ContextVar[bool] = ContextVar("inside_job", default=False)


class Cancelled(BaseException):
    """Ends a job from within. It is no Exception, so that no handler on the way mistakes it for a failure."""


class WorkerDied(Exception):
    """The process ended, for a reason that is not known."""


class Worker:
    """`share` is how far its job is, `compiling` times the compiler for it, and `jobs` counts them all."""

    def __init__(self, low_priority: bool = True) -> None:
        threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self._process = psutil.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | threads | {"PYTHONPATH": os.pathsep.join([_ROOT, *sys.path])},
            # Ctrl+C is for the server. A new session would get a full share of the cores from Linux.
            process_group=0,
        )
        if low_priority:
            self._process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
        self.share: float | None = None
        self.compiling = compiling.Stopwatch(time.monotonic)
        self.jobs = 0
        self._models: list[weakref.ref[MDP]] = []
        self._replies: queue.SimpleQueue[bytes | Exception] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for message in _messages(self._process.stdout):
            if isinstance(message, float):
                self.share = message
            elif isinstance(message, bool):
                self.compiling.switch(message)
            else:
                self._replies.put(message)
        self._replies.put(WorkerDied())

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def _family(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's python.exe only starts the real one, as its child."""
        return [*self._process.children(recursive=True), self._process]

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in self._family())
        return 0

    def end(self) -> None:
        with suppress(psutil.Error):
            for process in self._family():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def run(self, work: Callable[[], Any], watch: Callable[[], None]) -> Any:
        """`work()`, or the ModelError that it raised. `watch` is called meanwhile, and may raise."""
        models = list(Measure(work).models)
        # A page runs many jobs on one model, so the worker keeps it, with the tables built from it.
        known = [reference() for reference in self._models] == models
        self.share, self.compiling, self.jobs = None, compiling.Stopwatch(time.monotonic), self.jobs + 1
        _send(self._process.stdin, (None if known else pickle.dumps(models, protocol=5), _pack(work, models)))
        self._models = [weakref.ref(mdp) for mdp in models]
        try:
            while (reply := self._reply(CHECK_SECONDS)) is None:
                watch()
            if isinstance(reply, Exception):
                raise reply
        except Cancelled:
            _send(self._process.stdin, None)
            if not isinstance(self._reply(STOP_SECONDS), bytes):
                self.end()
            raise
        except Exception:
            self.end()
            raise
        return _Unpacker(reply, models).load()

    def _reply(self, seconds: float) -> bytes | Exception | None:
        with suppress(queue.Empty):
            return self._replies.get(timeout=seconds)
        return None


def _send(stream: IO[bytes], message: object) -> None:
    with suppress(OSError):  # the other end is gone, as `_messages` will find
        pickle.dump(message, stream, protocol=5)
        stream.flush()


def _messages(stream: IO[bytes]) -> Iterator[Any]:
    with stream, suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


class _Packer(pickle.Pickler):
    """Leaves out the models that both ends have, so that a result refers to them and not to copies."""

    def __init__(self, stream: IO[bytes], models: Sequence[MDP]) -> None:
        super().__init__(stream, protocol=5)
        self._places = {id(mdp): place for place, mdp in enumerate(models)}

    def persistent_id(self, value: Any) -> int | None:
        return self._places.get(id(value))


def _pack(value: object, models: Sequence[MDP]) -> bytes:
    _Packer(stream := io.BytesIO(), models).dump(value)
    return stream.getvalue()


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: bytes, models: Sequence[MDP]) -> None:
        super().__init__(io.BytesIO(data))
        self._models = models

    def persistent_load(self, place: int) -> MDP:
        return self._models[place]


def outcome(work: Callable[[], Any]) -> Any:
    """`work()`, or a copy of the ModelError that it raised, free of the frames that it passed through."""
    inside_job.set(True)
    try:
        return work()
    except ModelError as error:
        return pickle.loads(pickle.dumps(error))


def serve() -> None:
    """The worker's own loop. An order is a job, or None to stop the one that runs."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    orders: queue.SimpleQueue[tuple[bytes | None, bytes] | None] = queue.SimpleQueue()
    models: list[MDP] = []
    due = 0.0

    def listen() -> None:
        for order in _messages(sys.stdin.buffer):
            orders.put(order)
        os._exit(0)  # the server is gone

    def report(share: float) -> None:
        nonlocal due
        if not orders.empty():
            raise Cancelled
        if time.monotonic() > due:
            due = time.monotonic() + CHECK_SECONDS
            _send(replies, float(share))

    threading.Thread(target=listen, daemon=True).start()
    while True:
        if (job := orders.get()) is None:
            continue
        new_models, work = job
        try:
            if new_models:
                models.clear()
                models += pickle.loads(new_models)
            with progress.listen(report), compiling.timed_by(lambda on: _send(replies, on)):
                _send(replies, _pack(outcome(_Unpacker(work, models).load()), models))
        except Cancelled:
            _send(replies, b"")
        except MemoryError:
            _send(replies, MemoryError())
        except Exception:
            _send(replies, RuntimeError(f"A job failed in its worker:\n{traceback.format_exc()}"))
