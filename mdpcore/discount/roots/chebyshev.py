"""Where a smooth function, known at the Chebyshev points of a window, first turns positive.

The window is 0 ≤ t ≤ 1. Samples are relative to the size of what was subtracted, so `NOISE` bounds their
rounding error. The interpolating polynomial lies below its greatest Bernstein coefficient, and halving
the window tightens that bound, so no rise is missed, however narrow (Lane and Riesenfeld, 1981).
"""

import math
from typing import cast

import numpy as np
from numpy.polynomial import chebyshev

from mdpcore.arrays import Floats
from mdpcore.kernels import compiler, inner_kernel
from mdpcore.linear.vectors import LANES, greatest, load, magnitude, spread, store

NOISE = 1e-13
TINY = 1e-280  # smaller sizes have lost digits to underflow
NEVER = 2.0
OVERLAP = 1 / 8  # of windows, so that a root near one's end is seen to rise clear of the noise
DEGREE = LANES - 1
NODES = (1 - np.cos(np.pi * np.arange(LANES) / DEGREE)) / 2

# Row j of each holds what sample j, or Chebyshev coefficient j, adds to the coefficients named.
_TO_CHEBYSHEV = np.ascontiguousarray(np.linalg.inv(chebyshev.chebvander(2 * NODES - 1, DEGREE)).T)
_TO_BERNSTEIN = np.array(
    [
        [
            sum(
                (-1) ** (j + i) * math.comb(2 * j, 2 * i) * math.comb(DEGREE - j, k - i)
                for i in range(min(j, k) + 1)
            )
            / math.comb(DEGREE, k)
            for k in range(LANES)
        ]
        for j in range(LANES)
    ]
)
# Likewise what Bernstein coefficient j adds to those of the lower half, and of the upper one.
_TO_LOWER = np.array([[math.comb(k, j) / 2**k for k in range(LANES)] for j in range(LANES)])
_TO_UPPER = _TO_LOWER[::-1, ::-1].copy()
_AT_NODES = NODES[None]
_EVENLY = np.linspace(0, 1, LANES)[None]
_DEPTH = 44
WORKSPACE = _DEPTH + 8  # rows of `LANES` floats
_SAMPLES, _CHEBYSHEV, _BERNSTEIN, _PART, _STACK = cast(
    list[int], np.arange(5)
)  # plain ints each compile anew
_called = compiler(_nrt=False, no_cpython_wrapper=True)  # too long to inline


@_called
def _cut(work: Floats, row: int, at: float, upper_row: int) -> None:
    """De Casteljau: `row` becomes the polynomial on [0, at], and `upper_row` that on [at, 1]."""
    store(work, upper_row, load(work, row))
    for level in range(1, LANES):
        for k in range(LANES - level):
            work[upper_row, k] += at * (work[upper_row, k + 1] - work[upper_row, k])
        work[row, level] = work[upper_row, 0]


@_called
def _first_above(work: Floats, row: int, level: float) -> float:
    """The first t at which the polynomial in that row exceeds the level."""
    store(work, _STACK, load(work, row))
    top, position, depth = _STACK, 0, 0
    while top >= _STACK:
        first, last, points = work[top, 0], work[top, DEGREE], load(work, top)
        off_chord = points - spread(first) - spread(last - first) * load(_EVENLY, 0)
        bend = greatest(magnitude(off_chord))
        if first > level:
            return math.ldexp(position, -depth)
        if last > level and (depth == _DEPTH or bend < 1e-4 * NOISE):
            return math.ldexp(position + (level - first) / (last - first), -depth)
        if greatest(points) > level and depth < _DEPTH:
            lower = upper = spread(0.0)
            for j in range(LANES):
                lower += work[top, j] * load(_TO_LOWER, j)
                upper += work[top, j] * load(_TO_UPPER, j)
            store(work, top, upper)
            store(work, top + 1, lower)
            top, position, depth = top + 1, 2 * position, depth + 1
        else:
            top, position = top - 1, position + 1
            while depth and position % 2 == 0:
                position, depth = position // 2, depth - 1
    return NEVER


@_called
def _last_below_zero(work: Floats, row: int, before: float) -> float:
    """The last t up to `before` at which the polynomial in that row is negative, or 0.

    Leaves that stretch of it in `_PART`, reversed and negated.
    """
    store(work, _PART, load(work, row))
    _cut(work, _PART, before, _STACK)
    for k in range(LANES // 2):
        work[_PART, k], work[_PART, DEGREE - k] = -work[_PART, DEGREE - k], -work[_PART, k]
    return before * max(0.0, 1 - _first_above(work, _PART, 0.0))


@_called
def _flat_root(work: Floats, root: float, clear: float) -> float:
    """Rounding moves a triple root far, but not the inflection at the same place."""
    for k in range(DEGREE - 1):
        work[_SAMPLES, k] = work[_BERNSTEIN, k] - 2 * work[_BERNSTEIN, k + 1] + work[_BERNSTEIN, k + 2]
    for degree in range(DEGREE - 1, LANES):  # write the second derivative with all the coefficients
        work[_SAMPLES, degree] = work[_SAMPLES, degree - 1]
        for k in range(degree - 1, 0, -1):
            work[_SAMPLES, k] += k / degree * (work[_SAMPLES, k - 1] - work[_SAMPLES, k])
    inflection = _last_below_zero(work, _SAMPLES, clear)
    _cut(work, _BERNSTEIN, inflection, _STACK)
    return inflection if inflection > 0 and abs(work[_STACK, 0]) < NOISE / 30 else root


@inner_kernel
def chord(work: Floats) -> tuple[float, float, float]:
    """The first and last of the samples in `work[0]`, and how far their polynomial can stray from that line.

    It is less than three times as far as the samples do: the nodes' Lebesgue constant is 2.7.
    """
    first, last = work[0, 0], work[0, DEGREE]
    return first, last, 3 * greatest(magnitude(load(work, 0) - first - (last - first) * load(_AT_NODES, 0)))


@compiler(_nrt=False)
def first_rise(work: Floats, start: float, limit: float, noise: float) -> tuple[float, bool, float]:
    """For the samples in `work[0]`: their root, whether they dip before it, and how far to trust them.

    Only the window from `start` on counts, and `limit` and the results are shares of that part.
    A rise or a dip counts once it clears the noise. A function that stays negative up to `limit` is not
    followed further. Where the samples do not pin the polynomial down, it is trusted only while it is
    below 0 by more than its error.
    """
    total = spread(0.0)
    for j in range(LANES):
        total += spread(work[_SAMPLES, j]) * load(_TO_CHEBYSHEV, j)
    store(work, _CHEBYSHEV, total)
    error = abs(work[_CHEBYSHEV, DEGREE]) + abs(work[_CHEBYSHEV, DEGREE - 1])
    bound, total = work[_CHEBYSHEV, 0] + 4 * error, spread(work[_CHEBYSHEV, 0])
    for j in range(1, LANES):
        bound += abs(work[_CHEBYSHEV, j])
        total += spread(work[_CHEBYSHEV, j]) * load(_TO_BERNSTEIN, j)
    if bound < 0:
        return NEVER, False, NEVER
    store(work, _BERNSTEIN, total)
    if start > 0:
        store(work, _PART, total)
        _cut(work, _PART, start, _BERNSTEIN)
    if error > noise:
        return NEVER, False, _first_above(work, _BERNSTEIN, -4 * error)
    if limit < 1:
        store(work, _PART, load(work, _BERNSTEIN))
        _cut(work, _PART, limit, _STACK)
        if greatest(load(work, _PART)) < 0:
            return NEVER, False, NEVER
    clear = _first_above(work, _BERNSTEIN, noise)
    if clear == NEVER or clear == 0:
        return clear, False, NEVER
    root = _last_below_zero(work, _BERNSTEIN, clear)
    dipped = _first_above(work, _PART, noise) < NEVER
    return _flat_root(work, root, clear) if clear - root > 1e-7 else root, dipped, NEVER
