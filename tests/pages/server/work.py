"""Jobs for the tests. A worker process must be able to import them."""

import os
import subprocess
import sys
import time

import numpy as np
from numba.core.compiler_lock import global_compiler_lock

from mdpcore import ModelError, progress

_leaked = []


def note(log):
    with log.open("a") as file:
        print(os.getpid(), file=file)


def echo(*args, **kwargs):
    return [args, kwargs]


def wait_for(gate, log, *_):
    """Note the process in `log`, then report until the file `gate` exists."""
    note(log)
    while not gate.exists():
        progress.report(0.25)
        time.sleep(0.01)
    return [os.getpid()]


def spin_unless_elsewhere(server):
    while os.getpid() == server:
        progress.report(0)
    return os.getpid()


def compile_until(gate, *_):
    """Keep numba's compiler and the processor busy until the file `gate` exists."""
    with global_compiler_lock:
        while not gate.exists():
            with global_compiler_lock:  # as for a kernel that this one calls
                pass
    progress.report(0)
    return [os.getpid()]


def hang(log, *_):
    note(log)
    time.sleep(600)


def hoard(log, *_):
    note(log)
    held = [np.ones(10_000_000) for _ in range(8)]
    time.sleep(600)
    return held


def hoard_in_a_child(log, *_):
    hoarding = "import time; held = b'x' * 640_000_000; time.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", hoarding]) as child:
        log.write_text(f"{child.pid}\n")


def leak(megabytes, *_):
    _leaked.append(np.ones(megabytes * 125_000))
    return [os.getpid()]


def leak_and_wait_for(megabytes, *arguments):
    leak(megabytes)
    return wait_for(*arguments)


def end_early(how, log, *_):
    """Fail in the first two processes that try."""
    note(log)
    if len(log.read_text().split()) > 2:
        return ["done"]
    return os._exit(1) if how == "exit" else np.ones(2**58)


def refuse(log, *_):
    note(log)
    raise ModelError("Not this one.")


def fail(*_):
    return 1 / 0
