"""Under a horizon the optimum is a plan, and a region is where its first move stays the same."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq

from mdpcore import progress
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.discount.points import ROUNDING, Point, shortest_decimal
from mdpcore.discount.regions.runs import Runs
from mdpcore.planning import Solution


def best_first_moves(solution: Solution) -> Flags:
    """Per pair. With no steps left, any move will do."""
    return solution.best if solution.best.any() else ~solution.best


def scan_first_moves(
    solve_at: Callable[[float], Solution], values: Sequence[float]
) -> tuple[list[Point], Runs]:
    """Bounds from the first of the ascending values to the last, and the best pairs between them.

    Where a state has no action that is best at two neighbours, Brent's method finds where its two meet.
    An action that takes the lead and loses it again between neighbours is missed.
    """
    accuracy = max(1e-14 * (values[-1] - values[0]), 4 * float(np.spacing(max(-values[0], values[-1]))))
    mdp = solve_at(values[0]).mdp

    @lru_cache(maxsize=64)
    def first_move(value: float) -> tuple[Floats, Flags, Ints]:
        solution = solve_at(value)
        return solution.q, best_first_moves(solution), solution.pairs

    def lead(value: float, new: int, old: int) -> float:
        q = first_move(value)[0]
        return float(q[new] - q[old]) if abs(q[new] - q[old]) > ROUNDING * abs(q[old]) else 0.0

    bounds, best = [Point(values[0])], []
    waiting = list(pairwise(values))[::-1]
    while waiting:
        low, high = waiting.pop()
        progress.report((low - values[0]) / (values[-1] - values[0]))
        (_, before, olds), (_, after, news) = first_move(low), first_move(high)
        switching = ~mdp.per_state(np.logical_or, before & after) & ~mdp.ends
        if switching.any() and high - low > 4 * accuracy:
            rivals = int(news[switching][0]), int(olds[switching][0])
            root = (low + high) / 2
            if lead(low, *rivals) < 0 < lead(high, *rivals):  # unless one of them is best only by a tie
                root = shortest_decimal(brentq(lead, low, high, rivals, xtol=accuracy, maxiter=500), accuracy)
            middle = min(max(root, low + 2 * accuracy), high - 2 * accuracy)
            waiting += [(middle, high), (low, middle)]
        else:
            bounds.append(Point(high))
            best.append(np.packbits(after & (before | switching[mdp.pair_states])))
    return bounds, Runs.of(best)
