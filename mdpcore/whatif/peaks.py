"""Where a policy that moves with a parameter is worth most."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from mdpcore.discount.points import Point, shortest_decimal
from mdpcore.whatif.advantages import CLEAR

ACCURACY = 1e-8  # of the range: a curve is flat at its top, so rounding hides half of the digits


@dataclass(frozen=True)
class Peak:
    point: Point
    value: float


def peak_of(worth: Callable[[float], float], values: Sequence[float], refine: bool) -> Peak | None:
    """The highest of the ascending values, then refined between its neighbours by Brent's method.

    `worth` is NaN where there is none. A curve that is flat, or rises without bound, has no peak.
    On a flat top, as a threshold has between whole numbers, it is at the whole one.
    """
    heights = np.array([worth(value) for value in values])
    known, finite = heights[~np.isnan(heights)], heights[np.isfinite(heights)]
    if not finite.size or known.max() == np.inf or np.ptp(known) <= CLEAR * abs(finite).max():
        return None
    top, least = int(np.nanargmax(heights)), finite.max() - 1e-14 * abs(finite.max())
    at, accuracy = values[top], ACCURACY * (values[-1] - values[0])
    if refine and np.count_nonzero(heights >= least) > 1:
        for whole in map(float, (math.floor(at), math.ceil(at))):
            if values[0] <= whole <= values[-1] and worth(whole) >= least:
                return Peak(Point(whole), worth(whole))
    if refine:
        bounds = values[max(top - 1, 0)], values[min(top + 1, len(values) - 1)]
        floor = finite.min() - abs(finite).max() - 1

        def depth(value: float) -> float:
            return -float(np.fmax(worth(value), floor))

        found = minimize_scalar(depth, bounds=bounds, method="bounded", options={"xatol": accuracy / 10})
        if -found.fun > heights[top] + 1e-14 * abs(heights[top]):
            at = shortest_decimal(float(found.x), accuracy)
    return Peak(Point(at), worth(at))
