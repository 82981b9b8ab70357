"""How long files take to become an MDP, in how much memory, and how quickly oversized ones are refused.

Run with `python -m benchmarks.loading`. Times are CPU time, and memory is the peak of a fresh process.
"""

import csv
import math
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import best_time, duration, print_table, times
from mdpcore import MDP, ModelError, read

ACTIONS, OUTCOMES = 4, 5
_PROJECT = '{"format": "mdp-explorer", "version": 1, "rows": ['


def random_table(rows: int, floats: bool) -> pd.DataFrame:
    random = np.random.default_rng(0)
    pairs = np.arange(rows) // OUTCOMES
    states, targets = pairs // ACTIONS, random.integers(rows // ACTIONS // OUTCOMES, size=rows)
    return pd.DataFrame(
        {
            "state": "s" + pd.Series(states).astype("str"),
            "action": "a" + pd.Series(pairs % ACTIONS).astype("str"),
            "next_state": "s" + pd.Series(targets).astype("str"),
            "probability": random.dirichlet(np.ones(OUTCOMES), rows // OUTCOMES).ravel() if floats else 0.2,
            "reward": random.normal(size=rows).round(3) if floats else random.integers(-5, 6, rows),
        }
    )


TABLES: dict[str, tuple[bool, dict[str, Any]]] = {
    "Short numbers": (False, {}),
    "17-digit probabilities": (True, {}),
    "Quoted labels": (False, {"quoting": csv.QUOTE_NONNUMERIC}),
    "Semicolons, decimal commas": (True, {"sep": ";", "decimal": ","}),
}


def cpu_time(work: Callable[[], object], runs: int) -> float:
    best = math.inf
    for _ in range(runs):
        began = time.process_time()
        work()
        best = min(best, time.process_time() - began)
    return best


def peak_memory() -> str:
    """Linux counts in kilobytes, and macOS in bytes."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):,.0f} MB"


def write_table(name: str, folder: Path) -> None:
    floats, options = TABLES[name]
    for file, rows in (("large.csv", 10**6), ("tenth.csv", 10**5)):
        random_table(rows, floats).to_csv(folder / file, index=False, **options)


def measure_table(name: str, folder: Path) -> list[str]:
    large, separator = folder / "large.csv", TABLES[name][1].get("sep", ",")
    tenth = cpu_time(lambda: read(folder / "tenth.csv"), 3)
    ours, memory = cpu_time(lambda: read(large), 2), peak_memory()
    theirs = cpu_time(lambda: pd.read_csv(large, sep=separator, dtype=str, keep_default_na=False), 2)
    size = f"{large.stat().st_size / 2**20:.0f} MB"
    return [name, size, duration(ours), duration(theirs), times(ours / theirs), times(ours / tenth), memory]


def write_oversized(folder: Path) -> list[Path]:
    texts = {
        "60 MB": "from,to\n" + "a" * 60 * 2**20,
        "10 million rows": "from,to\n" + "a,b\n" * 10**7,
        "2 million states": "from,to\n" + "".join(f"{state},{state + 1}\n" for state in range(1_999_999)),
        "2 million states, by networkx": "".join(f"{state} {state + 1} {{}}\n" for state in range(1_999_999)),
        "A project of 1.5 million states": _PROJECT
        + ",".join(f'["{state}","","{state + 1}","",""]' for state in range(1_500_000))
        + "]}",
        "A reward of 1e999999999": "from,to,reward\na,b,1e999999999\n",
        "A project of 2.1 million rows": _PROJECT + ",".join(['["a","","b","",""]'] * 2_100_000) + "]}",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    workbook = folder / "A workbook that unpacks to 200 MB"
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(200 * 2**20))
    return [*(folder / name for name in texts), workbook]


def measure_refusal(path: Path) -> list[str]:
    began = time.process_time()
    try:
        read(path)
    except ModelError:
        return [path.name, duration(time.process_time() - began), peak_memory()]
    raise AssertionError(f"{path.name} was not refused")


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Run in a fresh process, whose peak of memory is its own."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def table_rows(folder: Path) -> Iterator[list[str]]:
    for name in TABLES:
        apart(write_table, name, folder)
        yield apart(measure_table, name, folder)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = ["Table", "File", "`read`", "`pandas.read_csv`", "Ratio", "Against a tenth", "Peak memory"]
        print_table("A million rows, to a checked MDP", header, table_rows(Path(folder)))
        refusals = (apart(measure_refusal, path) for path in apart(write_oversized, Path(folder)))
        print_table("Refusals", ["File", "Time", "Peak memory"], refusals)
    rows = [("H", "E", "T", 1, 1), ("H", "CE", "TU", 1, -2), ("T", "D", "H", 1, 1), ("TU", "D", "T", 1, 5)]
    print(f"A process that has only imported mdpcore holds {apart(peak_memory)}.")
    print(f"`MDP(rows)` takes {duration(best_time(lambda: MDP(rows)))} on four rows.")


if __name__ == "__main__":
    main()
