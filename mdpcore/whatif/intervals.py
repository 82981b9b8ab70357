"""Covering a span of a parameter with intervals, each with a policy that is optimal throughout it.

Solve inside what is not yet covered. Follow that policy to each side, from one scanned value to the
next, until a pair gains on it, and find the root of that pair's advantage by Brent's method. Where values
are linear in the parameter, a policy is optimal on a single interval, so the span's ends are scan enough.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq

from mdpcore import progress
from mdpcore.arrays import Flags, Floats
from mdpcore.discount.points import ROUNDING, shortest_decimal
from mdpcore.planning import solve
from mdpcore.whatif.advantages import CLEAR, Advantages, advantages
from mdpcore.whatif.family import SCANNED, UNREMARKABLE, Family
from mdpcore.whatif.validity import Span

NARROWEST = 1e-11  # of the span
MARGIN = 1e-7  # of the span: at its very ends a probability may vanish, and values jump


@dataclass(frozen=True)
class Piece:
    """`best` flags the pairs that are best throughout."""

    low: float
    high: float
    best: Flags


def cover(family: Family, gamma: float, span: Span) -> list[Piece]:
    """Ascending. Slivers that are too narrow to count may lie between the pieces."""
    if family.steps:
        return _by_steps(family, gamma, span)
    width = span[1] - span[0]
    margin = 0 if family.is_linear else MARGIN * width
    scan = np.linspace(*span, 2 if family.is_linear else SCANNED)
    narrowest = max(NARROWEST * width, 64 * float(np.spacing(max(map(abs, span)))))
    gaps = [(span[0] + margin, span[1] - margin)]
    pieces: list[Piece] = []
    while gaps:
        progress.report(1 - sum(high - low for low, high in gaps) / width)
        low, high = gaps.pop()
        seed = low + UNREMARKABLE * (high - low)
        policy = _Followed(family, gamma, seed, narrowest / 1000)
        first = policy.follow([*scan[(low < scan) & (scan < seed)][::-1].tolist(), low])
        last = policy.follow([*scan[(seed < scan) & (scan < high)].tolist(), high])
        if last - first > narrowest or not pieces:
            pieces.append(Piece(first, last, policy.best))
        gaps += [(a, b) for a, b in ((low, first), (last, high)) if b - a > narrowest]
    return sorted(pieces, key=lambda piece: piece.low)


def _by_steps(family: Family, gamma: float, span: Span) -> list[Piece]:
    """Each reaches half way to the next."""
    bounds = np.clip([span[0], *np.convolve(family.steps, [0.5, 0.5], "valid"), span[1]], *span).tolist()
    pieces = []
    for at, (low, high) in enumerate(pairwise(bounds)):
        progress.report(at / len(bounds))
        if high - low > MARGIN * (span[1] - span[0]):
            mdp = family.at((low + high) / 2)
            pieces.append(Piece(low, high, advantages(mdp, solve(mdp, gamma).pairs, gamma).best))
    return pieces


class _Followed:
    """The policy that is optimal at `seed`."""

    def __init__(self, family: Family, gamma: float, seed: float, accuracy: float) -> None:
        self._family, self._gamma, self._seed, self._accuracy = family, gamma, seed, accuracy
        mdp = family.at(seed)
        self._pairs = solve(mdp, gamma).pairs
        at_seed = advantages(mdp, self._pairs, gamma)
        self._known = {seed: at_seed}
        self._terms, self._looping = at_seed.deciding_terms, at_seed.looping
        self._clear = max(CLEAR, 2 * float(at_seed.relative(self._terms).max()))
        self.best = at_seed.best

    def _at(self, value: float) -> Advantages:
        if value not in self._known:
            self._known[value] = advantages(self._family.at(value), self._pairs, self._gamma, self._looping)
        return self._known[value]

    def follow(self, values: list[float]) -> float:
        """How far the policy stays optimal, from the seed through those values."""
        good = self._seed
        for value in values:
            end = self._last_optimal(good, value)
            self.best = self.best & self._at(end).best
            if end != value:
                return end
            good = value
        return good

    def _last_optimal(self, good: float, end: float) -> float:
        settled = np.zeros(len(self._terms), dtype=np.bool_)
        while True:
            # A term that told a pair from the policy at the seed still decides where it has become 0.
            terms = np.minimum(self._terms, self._at(end).deciding_terms)
            gaining = np.flatnonzero((self._at(end).relative(terms) > self._clear) & ~settled)
            if not len(gaining):
                return end
            # The pair that a straight line shows to gain first.
            near, far = (self._at(value).amounts[terms[gaining], gaining] for value in (good, end))
            pair = gaining[np.argmin(_share_before_zero(near, far))]
            settled[pair] = True
            end = self._root(good, end, int(terms[pair]), int(pair))

    def _root(self, good: float, bad: float, term: int, pair: int) -> float:
        def advantage(value: float) -> float:
            found = self._at(value)
            amount = float(found.amounts[term, pair])
            return 0.0 if abs(amount) <= ROUNDING * found.sizes[term, pair] else amount

        if advantage(good) >= 0:
            return good
        root = float(brentq(advantage, good, bad, xtol=self._accuracy, maxiter=500))
        return shortest_decimal(root, self._accuracy)


def _share_before_zero(near: Floats, far: Floats) -> Floats:
    below = np.maximum(-near, 0)
    return np.asarray(below / (below + far))
