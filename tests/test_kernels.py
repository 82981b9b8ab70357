"""A compiled loop never runs stale."""

import shutil
import subprocess
import sys

from mdpcore import kernels

DECORATED = "\nfrom kernels import kernel\nimport numba\n{}\n@kernel\ndef {}():\n    return {}\n"


def test_a_change_to_a_kernel_reaches_those_that_call_it_from_other_files(tmp_path):
    shutil.copy(kernels.__file__, tmp_path)
    (tmp_path / "outer.py").write_text(DECORATED.format("from inner import inner", "outer", "inner()"))
    command = [
        sys.executable,
        "-B",
        "-c",
        "from outer import outer as f; print(f(), len(f.stats.cache_hits))",
    ]
    printed = []
    for value in (1, 1, 2):
        (tmp_path / "inner.py").write_text(DECORATED.format("", "inner", value))
        printed.append(subprocess.check_output(command, cwd=tmp_path, text=True).strip())
    assert printed == ["1 0", "1 1", "2 0"]


# As it begins to compile, it starts a second process, and goes on once that is about to call the kernel.
FIRST = """
import subprocess, sys, numba.core.event as event, only
class Starter(event.Listener):
    def on_start(self, _):
        code = "import only; print(flush=True); print(only.f(), len(only.f.stats.cache_hits))"
        self.second = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)
        self.second.stdout.readline()
    def on_end(self, _): pass
with event.install_listener("numba:compile", Starter()) as starter:
    only.f()
print(starter.second.stdout.read())
"""


def test_a_process_waits_for_a_kernel_that_another_is_compiling(tmp_path):
    shutil.copy(kernels.__file__, tmp_path)
    (tmp_path / "only.py").write_text(DECORATED.format("", "f", 7))
    assert subprocess.check_output([sys.executable, "-c", FIRST], cwd=tmp_path).split() == [b"7", b"1"]
