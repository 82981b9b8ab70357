"""Sweeps that approach the solution of x = b + Wx.

Let L hold the moves to lower-numbered states and U those to higher ones. A sweep solves with

    M = (D - L) D⁻¹ (D - U),    D chosen so that M has the diagonal of I - W,

in place of I - W. This incomplete factorisation (Meijerink and van der Vorst, 1977) always converges,
and is symmetric Gauss-Seidel when D = I. Unlike that, it is not slowed by moves to and fro between two
states. Keeping D⁻¹Ux from one sweep to the next, each sweep reads each move once (Eisenstat, 1981).
"""

from typing import NamedTuple

import numpy as np

from mdpcore.arrays import Floats, Ints
from mdpcore.kernels import TINY, Positions, kernel
from mdpcore.linear.tables import LONG_ROW, Rows, row_product

ALIGNED = 0.5  # changes count as alike when their squared mean is this share of their mean square
SMALLEST_DIAGONAL = 0.05  # a smaller one would magnify rounding error
MIXING = 0.7  # a chain mixes fast if each step shrinks the spread of the changes to this share


class Moves(NamedTuple):
    """D⁻¹L or D⁻¹U as a flat list, in the order of substitution. Short rows then need no branches."""

    sources: Positions
    targets: Positions
    weights: Floats


@kernel
def _split(rows: Rows) -> tuple[Moves, Moves, Floats]:
    """D⁻¹L, D⁻¹U and D⁻¹."""
    offsets, targets, weights = rows
    count, total = len(offsets) - 1, np.uint64(offsets[-1])
    flat = Moves(np.empty(total, np.uint32), np.empty(total, np.uint32), np.empty(total))
    inverses = np.empty(count)
    one, low, high = np.uint64(1), np.uint64(0), total
    for state in range(count):
        diagonal = 1.0
        for entry in range(offsets[state], offsets[state + 1]):
            target = targets[entry]
            if target < state and offsets[target + one] - offsets[target] <= 8:
                for back in range(offsets[target], offsets[target + one]):
                    diagonal -= (targets[back] == state) * weights[entry] * weights[back] * inverses[target]
        inverse = inverses[state] = 1 / max(diagonal, SMALLEST_DIAGONAL)
        for entry in range(offsets[state], offsets[state + 1]):
            down = np.uint64(targets[entry] < state)
            high -= one - down
            at = low if down else high
            flat.sources[at], flat.targets[at], flat.weights[at] = (
                state,
                targets[entry],
                weights[entry] * inverse,
            )
            low += down
    lower = Moves(flat.sources[:low], flat.targets[:low], flat.weights[:low])
    return lower, Moves(flat.sources[low:], flat.targets[low:], flat.weights[low:]), inverses


@kernel
def _apply(moves: Moves, into: Floats, x: Floats) -> None:
    """Add moves · x to `into`. Where both are one array, this substitutes."""
    sources, targets, weights = moves
    if 2 * len(sources) < LONG_ROW * len(x):
        for entry in range(len(sources)):
            into[sources[entry]] += weights[entry] * x[targets[entry]]
        return
    source, total = sources[0], 0.0  # a long row would wait on memory at every entry
    for entry in range(len(sources)):
        if sources[entry] != source:
            into[source] += total
            source, total = sources[entry], 0.0
        total += weights[entry] * x[targets[entry]]
    into[source] += total


@kernel
def _sweep(split: tuple[Moves, Moves, Floats], b: Floats, x: Floats, old: Floats, upward: Floats) -> None:
    """x ← x + M⁻¹(b + Wx - x), leaving the former x in `old`. `upward` is D⁻¹Ux, before and after."""
    lower, upper, inverses = split
    for state in range(len(b)):
        value = old[state] = x[state]
        x[state] = inverses[state] * b[state] - (inverses[state] - 1) * value + upward[state]
    _apply(lower, x, x)
    for state in range(len(b)):
        x[state] = upward[state] = x[state] - upward[state]
    _apply(upper, x, x)
    for state in range(len(b)):
        upward[state] = x[state] - upward[state]


@kernel
def relax(rows: Rows, leaks: Floats, b: Floats, x: Floats, most: int, goal: float, may_shift: bool) -> int:
    """Sweep x in place until no relative change exceeds `goal`, at most `most` times. Returns how often.

    Where the chain mixes fast and leaks slowly, the error is soon nearly the same in all states, and
    sweeps barely reduce it. With `may_shift`, a constant is then added to x, such that the changes add
    up to 0 (the rank-one correction of Bertsekas, 1995). That can overshoot, which sweeps never do.
    """
    split, count = _split(rows), len(x)
    old, upward, drained = np.empty(count), np.zeros(count), np.empty(0)
    _apply(split[1], upward, x)
    last_shifted, drained_total = np.inf, 0.0
    for made in range(most):
        _sweep(split, b, x, old, upward)
        total, squares, unsettled = 0.0, 0.0, 0
        for state in range(count):
            change = x[state] - old[state]
            total, squares = total + change, squares + change * change
            unsettled += abs(change) > goal * (abs(x[state]) + abs(b[state]) + TINY)
        if not unsettled:
            return made + 1
        if may_shift and total * total > ALIGNED * count * squares and squares < last_shifted:
            if not len(drained):
                drained, drained_total = _drained(rows, leaks, split)
            last_shifted = squares
            for state in range(count):
                x[state] += total / drained_total * (1 - drained[state])
                upward[state] = 0
            _apply(split[1], upward, x)
    return most


@kernel
def _drained(rows: Rows, leaks: Floats, split: tuple[Moves, Moves, Floats]) -> tuple[Floats, float]:
    """How much one sweep removes of an error of 1 in every state that moves, and the sum over those."""
    count = len(leaks)
    drained, total = np.zeros(count), TINY
    _sweep(split, leaks, drained, np.empty(count), np.zeros(count))
    for state in range(count):
        total += drained[state] * (rows.offsets[state] < rows.offsets[state + 1])
    return drained, total


@kernel
def backward_error(rows: Rows, b: Floats, x: Floats) -> float:
    """The largest residual of x = b + Wx, each relative to the terms of its own equation."""
    offsets, targets, weights = rows
    largest = 0.0
    for state in range(len(x)):
        total, size = b[state], abs(b[state]) + TINY
        for entry in range(offsets[state], offsets[state + 1]):
            term = weights[entry] * x[targets[entry]]
            total, size = total + term, size + abs(term)
        largest = max(largest, abs(total - x[state]) / size)
    return largest


@kernel
def extrapolate(
    transitions: Rows, pairs: Ints, rewards: Floats, gamma: float, x: Floats, goal: float
) -> bool:
    """Bring x near the values of `pairs` by plain steps x ← r + γPx, which need nothing set up.

    Once the changes differ by at most `goal` of the largest value, all that are to come are added at their
    least (MacQueen, 1966). Returns False, with x as it was, unless the chain mixes fast.
    """
    offsets, targets, weights = transitions
    old, new, spread = x.copy(), np.zeros(len(x)), np.inf
    while True:
        least, most, largest = np.inf, -np.inf, 0.0
        for state, pair in enumerate(pairs):
            if pair >= 0:
                later = row_product(targets, weights, old, offsets[pair], offsets[pair + 1])
                new[state] = rewards[pair] + gamma * later
            least, most = min(least, new[state] - old[state]), max(most, new[state] - old[state])
            largest = max(largest, abs(new[state]))
        if most - least <= goal * largest:
            for state, pair in enumerate(pairs):
                x[state] = new[state] + (pair >= 0) * least * gamma / (1 - gamma)
            return True
        if not most - least < MIXING * spread:
            return False
        old, new, spread = new, old, most - least
