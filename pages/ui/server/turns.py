"""Visitors' runs go one after another, in the order of their coming.

Streamlit gives each a thread, and in a full hall hundreds of them would fight for the GIL.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

TURN_SECONDS = 0.05  # a longer run goes on beside the next


class _Turn:
    def __init__(self) -> None:
        self.begun, self.over = threading.Event(), threading.Event()


_own: ContextVar[_Turn] = ContextVar("turn")
_last: _Turn | None = None
_lock = threading.Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    global _last
    _own.set(turn := _Turn())
    with _lock:
        before, _last = _last, turn
    if before:
        before.begun.wait()
        before.over.wait(TURN_SECONDS)
    turn.begun.set()
    try:
        yield
    finally:
        turn.over.set()


def pass_on() -> None:
    """Let the next run begin, since this one only waits."""
    if turn := _own.get(None):  # a dialog runs on its own, without one
        turn.over.set()
