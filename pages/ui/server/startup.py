"""What the server process does as it starts. It answers once its loops are loaded, or are being compiled."""

import gc
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from numba.core import event
from threadpoolctl import threadpool_limits

from pages.ui.server import internals
from pages.ui.server.worker import Worker
from pages.ui.warming import warm_up

COLLECT_AFTER = 20_000  # new objects; at Python's own 700, collections take a tenth of a full hall's time

compiling = threading.Event()


class _NotCompiled(BaseException):
    pass


class _LoadOnly(event.Listener):
    def on_start(self, _: object) -> None:
        raise _NotCompiled

    def on_end(self, _: object) -> None:
        pass


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    internals.stay_local()
    threadpool_limits(1)  # on small matrices, BLAS's threads cost many times what they save
    try:
        with event.install_listener("numba:compile", _LoadOnly()):
            warm_up()
    except _NotCompiled:
        compiling.set()
        threading.Thread(target=_compile_behind_the_pages, daemon=True).start()
    internals.do_first_visit_work()
    # The libraries' objects live for good. Left out of collections, they cannot make one stall the server.
    gc.collect()
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    if os.environ.get("MDP_OPEN_BROWSER"):
        internals.open_browser(f"http://localhost:{st.get_option('server.port')}")
    yield


def _compile_behind_the_pages() -> None:
    """In another process, since numba holds the GIL. A page that needs a loop sooner compiles that itself."""
    print("  Compiling the numeric loops, once. Meanwhile, a page may wait for those that it needs.")
    compiler = Worker(low_priority=False)
    compiler.run(warm_up, watch=lambda: None)
    compiler.end()
    warm_up()
    compiling.clear()
    print("  The numeric loops are compiled.")
