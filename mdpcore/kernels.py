"""How loops are compiled, and how their cache is kept fresh.

Numba's cache watches only a kernel's own file, and would miss a change to one that it calls. Ours is
stamped with every file that imports this module or numba, so keep a kernel's constants in such a file.
Index arrays are unsigned, which spares numba a test for negative indices at every look-up.
"""

import atexit
import hashlib
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime.nrt import rtsys
from numpy.typing import NDArray

Positions = NDArray[np.uint32]
TINY = 1e-290  # below this, floats begin to lose digits
LOCK_SECONDS = 60  # a process that compiles one kernel for longer has been suspended

Function = TypeVar("Function", bound=Callable[..., object])

_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_HOLDS_KERNELS = re.compile(rb"\n(from|import) (numba|mdpcore\.kernels)")
_STAMP = hashlib.sha256(b"".join(filter(_HOLDS_KERNELS.search, _SOURCES))).digest()

try:
    numba.njit(cache=True)(lambda: None)
except RuntimeError:
    # A read-only install whose user has no home, as in many containers. The folder is a new one,
    # since numba runs what it finds there. Worker processes inherit it.
    folder = tempfile.mkdtemp(prefix="mdpcore-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._cache_file._source_stamp = _STAMP

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import and register all that it can compile, which loading does not need."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


def _in_turn(compiled: Any, signature: Any) -> Any:
    """Load or compile. While another process compiles the same kernel, wait, and then load its result.

    The lock is an empty database, since SQLite's locks work on every system and end with their process.
    """
    cache = compiled._cache
    lock = Path(cache.cache_path, f"{cache._impl.filename_base}.lock")
    with global_compiler_lock, ExitStack() as stack:
        with suppress(sqlite3.OperationalError):  # the lock only saves work
            stack.enter_context(closing(sqlite3.connect(lock, LOCK_SECONDS))).execute("BEGIN IMMEDIATE")
        return type(compiled).compile(compiled, signature)


def compiler(**options: Any) -> Callable[[Function], Function]:
    """A decorator with those options of numba's. Every kernel is cached and releases the GIL."""
    options |= {"nogil": True, "no_cfunc_wrapper": True}

    def compile_(function: Function) -> Function:
        compiled: Any = numba.njit(**options)(function)
        compiled._cache, compiled.compile = _Cache(function), partial(_in_turn, compiled)
        return cast(Function, compiled)

    return compile_


# It may reorder its sums, and keeps infinities.
kernel = compiler(error_model="numpy", fastmath={"reassoc", "contract"})
# It allocates nothing, so numba need not count references, which would cost more than a sampled move.
inline_kernel = compiler(error_model="numpy", forceinline=True, _nrt=False)
# Likewise, but only for other kernels to call, never Python. With no wrapper it compiles much sooner.
inner_kernel = compiler(error_model="numpy", forceinline=True, _nrt=False, no_cpython_wrapper=True)
