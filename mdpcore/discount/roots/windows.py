"""A window that slides down the γ axis, for the floating-point methods.

It is uniform in log(γ/(1-γ)). Values have no poles with |γ| < 1, so on that axis they are analytic
within π/2 of the real line, and `LANES` Chebyshev points describe a window of width about 1 to
rounding error (Trefethen, Approximation Theory and Approximation Practice, chapter 8).
"""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats
from mdpcore.discount.roots.chebyshev import NODES, NOISE, OVERLAP

LOWEST, HIGHEST = 0.001, 0.99999
WIDEST, NARROWEST = 2.0, 1e-3
CROWD = 26  # roots in a window


class Window:
    """Runs from `top` (t = 0) down by `width` (t = 1)."""

    def __init__(self, low: float, high: float) -> None:
        self._first = _logit(high)
        self._last = min(_logit(low), self._first - 1e-12)  # however narrow the range, it has one window
        self.top, self.width, self.noise = self._first, 0.75, NOISE

    @property
    def gammas(self) -> Floats:
        return np.asarray(1 / (1 + np.exp(self.width * NODES - self.top)))

    def gamma(self, t: float) -> float:
        return 1 / (1 + math.exp(self.width * t - self.top))

    @property
    def finished(self) -> bool:
        return self.top <= self._last

    def working(self) -> AbstractContextManager[None]:
        """Report how far the window has come, also during long work within it."""
        return progress.part(int(1000 * (self._first - self.top) / (self._first - self._last)), 1000)

    def move(self, roots: Sequence[float], stopped: bool, trusted: float) -> None:
        """To the last of the roots that were found, if the search `stopped` there; else as far as is safe."""
        passed = max(roots, default=0.0)
        step = passed if stopped else max(passed, min(trusted, 1) * (1 - OVERLAP))
        self.top -= self.width * step
        if stopped or trusted > 1:
            # Where roots crowd, a narrow window leaves fewer functions to look at closely.
            crowded = 0 < step < len(roots) / CROWD and self.width > 4 * NARROWEST
            growth = 0.85 if crowded else 1.1 if roots else 2 if self.width < 0.4 else 1.3
            self.width, self.noise = min(self.width * growth, WIDEST), NOISE
        elif self.width > NARROWEST:
            self.width *= 0.6
        elif not roots:
            self.noise *= 4  # so narrow a window is rough from rounding alone


def _logit(gamma: float) -> float:
    return math.log(gamma / (1 - gamma))
