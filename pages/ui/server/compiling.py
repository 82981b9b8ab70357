"""The time that a job spends on numba's compiler, which its budgets do not count."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from numba.core import event

Switch = Callable[[bool], None]

_switch: ContextVar[Switch] = ContextVar("switch", default=lambda on: None)
_depth: ContextVar[int] = ContextVar("depth", default=0)


class Stopwatch:
    """Adds up the stretches for which it is on. One thread may switch it while another reads."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._state = (False, 0.0)

    def switch(self, on: bool) -> None:
        self._state = on, self.seconds - on * self._clock()

    @property
    def on(self) -> bool:
        return self._state[0]

    @property
    def seconds(self) -> float:
        on, offset = self._state
        return offset + on * self._clock()


class _CompilerLock(event.Listener):
    """A thread asks for this lock to compile a kernel, to load one, or to wait for another who does."""

    def on_start(self, _: object) -> None:
        _depth.set(_depth.get() + 1)
        if _depth.get() == 1:
            _switch.get()(True)

    def on_end(self, _: object) -> None:
        _depth.set(_depth.get() - 1)
        if _depth.get() == 0:
            _switch.get()(False)


event.register("numba:compiler_lock", _CompilerLock())  # type: ignore[no-untyped-call]


@contextmanager
def timed_by(switch: Switch) -> Iterator[None]:
    """`switch` is told whenever this thread begins or ceases to wait for the compiler."""
    token = _switch.set(switch)
    try:
        yield
    finally:
        _switch.reset(token)
