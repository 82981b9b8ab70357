"""Which pairs are flagged in each of many intervals. Neighbours differ in few, so only changes are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdpcore.arrays import Flags, Ints
from mdpcore.model.mdp import MDP

Bits = NDArray[np.uint8]  # flags per pair, packed


@dataclass(frozen=True, eq=False)
class Runs:
    """`pairs[i]` is flagged from the interval `firsts[i]` until just before `afters[i]`."""

    pairs: Ints
    firsts: Ints
    afters: Ints

    @classmethod
    def between(cls, pairs: Ints, intervals: Ints) -> "Runs":
        """Each entry turns its pair's flag over, just before its interval. Two that are equal cancel."""
        stride = intervals.max() + 1
        turns, counts = np.unique(pairs * stride + intervals, return_counts=True)
        pairs, intervals = np.divmod(turns[counts % 2 == 1], stride)
        return cls(pairs[::2], intervals[::2].copy(), intervals[1::2].copy())

    @classmethod
    def of(cls, flags: Sequence[Bits]) -> "Runs":
        none = np.zeros_like(flags[0])
        table = np.array([none, *flags, none])
        turned = np.bitwise_xor(table[1:], table[:-1], dtype=np.uint8)
        intervals, columns = np.nonzero(turned)
        cells, bits = np.nonzero(np.unpackbits(turned[intervals, columns, None], axis=1))
        return cls.between(8 * columns[cells] + bits, intervals[cells])

    def throughout(self, mdp: MDP, first: int, after: int) -> Flags:
        """Per pair: whether it is flagged in all of those intervals."""
        flags = np.zeros(len(mdp.pair_states), np.bool_)
        flags[self.pairs[(self.firsts <= first) & (self.afters >= after)]] = True
        return flags

    def steadiest(self, mdp: MDP) -> "Runs":
        """One flagged pair for each state and interval, with as few changes of action as can be.

        A state keeps its action while that is flagged, and then takes the one that stays so longest.
        """
        # The states' intervals are laid end to end, as one line to cover.
        shifts = np.cumsum(~mdp.ends)[mdp.pair_states[self.pairs]] * self.afters.max()
        order = np.lexsort((-self.afters, self.firsts + shifts))
        reach = np.maximum.accumulate((self.afters + shifts)[order])
        order = order[np.diff(reach, prepend=0) > 0]  # without those that lie within another
        firsts, afters = (self.firsts + shifts)[order], (self.afters + shifts)[order]
        successors, chosen = (np.searchsorted(firsts, afters, "right") - 1).tolist(), [0]
        while (at := chosen[-1]) < len(order) - 1:
            chosen.append(max(successors[at], at + 1))
        taken = order[chosen]
        begins = np.append(firsts[0], afters[chosen[:-1]]) - shifts[taken]
        return Runs(self.pairs[taken], begins, self.afters[taken])
