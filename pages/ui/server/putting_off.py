"""Putting slow work off, so that a page can first show a partial picture made from less of it.

Nothing is put off outside `allowed()`. So whatever else asks a page for its stage gets the final one.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple, NoReturn

import streamlit as st

from mdpcore import ModelError
from pages.ui.server.cache import Call, store
from pages.ui.server.compute import compute
from pages.ui.server.waiting import Stopped

QUICK_SECONDS = 0.04  # before work as quick as this, a partial picture would only flicker
SENDING_SECONDS = 0.02  # for the picture to leave, before the work competes with its sender for the GIL
_AWAITED = "awaited"


class Work(NamedTuple):
    """`meanwhile` says what is shown until it is done."""

    meanwhile: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    rows: int


_postponed: ContextVar[dict[bytes, Work]] = ContextVar("postponed")
_quick: set[tuple[Callable[..., Any], int]] = set()  # the last time, by function and size of model


@contextmanager
def allowed() -> Iterator[dict[bytes, Work]]:
    """Gives the work that is put off inside the block, by its key in the cache."""
    postponed: dict[bytes, Work] = {}
    token = _postponed.set(postponed)
    try:
        yield postponed
    except ModelError:
        if postponed:  # the fault may be the partial picture's alone
            catch_up(postponed)
        raise
    finally:
        _postponed.reset(token)


def put_off(meanwhile: str, function: Callable[..., Any], *args: Any) -> bool:
    """Whether `compute(function, *args)` is left for later. The caller then makes do with less."""
    if (postponed := _postponed.get(None)) is None:
        return False
    call = Call(function, args, {})
    # Only once, or work that was stopped or that failed would be put off for ever.
    if store.get(call.key) or call.key in st.session_state.get(_AWAITED, ()):
        return False
    work = Work(meanwhile, function, args, call.rows)
    if (function, call.rows) in _quick:
        _do(work)
        return False
    postponed[call.key] = work
    return True


def catch_up(postponed: Mapping[bytes, Work]) -> NoReturn:
    """Do the work, and run the page again. If the work failed, that run says why."""
    st.session_state[_AWAITED] = set(postponed)
    time.sleep(SENDING_SECONDS)
    with suppress(ModelError, Stopped):
        for work in postponed.values():
            _do(work)
    st.rerun()


def _do(work: Work) -> None:
    kind, began = (work.function, work.rows), time.perf_counter()
    _quick.discard(kind)  # it may be cut short
    compute(work.function, *work.args)
    if time.perf_counter() - began < QUICK_SECONDS:
        _quick.add(kind)
