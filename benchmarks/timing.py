"""Timing and Markdown tables, shared by the benchmarks."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple


class Trial(NamedTuple):
    """`run` is timed. It takes what `prepare` returns, if there is one, and `values` reads its result."""

    run: Callable[..., Any]
    prepare: Callable[[], object] | None = None
    values: Callable[[Any], Any] = lambda result: result
    first_step: Callable[[], object] | None = None  # where this alone loses a race, the rest is skipped

    def time(self) -> tuple[float, Any]:
        arguments = [self.prepare()] if self.prepare else []
        began = time.perf_counter()
        result = self.run(*arguments)
        return time.perf_counter() - began, result


def take_turns(trials: Mapping[str, Trial], turns: int = 3, tries: int = 2) -> dict[str, float]:
    """Each one's best seconds. All get as many tries, and take turns so that noise hits all alike."""
    best = dict.fromkeys(trials, math.inf)
    for _ in range(turns):
        for name, trial in trials.items():
            best[name] = min(best[name], *(trial.time()[0] for _ in range(tries)))
    return best


def best_time(work: Callable[[], object], budget: float = 0.3, most_runs: int = 200) -> float:
    """The shortest time of repeated runs, in seconds. Runs until `budget` seconds are spent.

    The first run counts too, so compile beforehand what takes longer than the budget to compile.
    """
    best, deadline = math.inf, time.perf_counter() + budget
    for _ in range(most_runs):
        began = time.perf_counter()
        work()
        ended = time.perf_counter()
        best = min(best, ended - began)
        if ended > deadline:
            break
    return best


def duration(seconds: float) -> str:
    """Three digits, in a fitting unit."""
    for unit, size in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 100 else f"{ratio:,.0f}×"


def summary(ratios: Sequence[float]) -> str:
    """One line on a list of speed-ups."""
    return f"Least {times(min(ratios))}, geometric mean {times(statistics.geometric_mean(ratios))}."


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready. Figures are aligned right."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
