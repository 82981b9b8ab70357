"""Intervals of an axis, each with the policy that is optimal throughout it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import overload

import numpy as np

from mdpcore.arrays import Flags, frozen
from mdpcore.discount.points import Point
from mdpcore.discount.regions.runs import Runs
from mdpcore.errors import ModelError
from mdpcore.lazy import lazy
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy


@dataclass(frozen=True, eq=False)
class Region:
    """`policy` is optimal from `low` to `high`."""

    low: Point
    high: Point
    mdp: MDP = field(repr=False)
    runs: tuple[Runs, Runs] = field(repr=False)  # the pairs taken, and the best
    intervals: tuple[int, int] = field(repr=False)  # its own among those of the runs, as in a slice

    @property
    def _taken(self) -> Flags:
        return self.runs[0].throughout(self.mdp, *self.intervals)

    @lazy
    def policy(self) -> Policy:
        return Policy(self.mdp, self._taken.astype(np.float64))

    @property
    def best(self) -> Flags:
        """Per pair: whether it is among the best throughout the region."""
        return frozen(self.runs[1].throughout(self.mdp, *self.intervals))

    def is_optimal(self, policy: PolicyLike) -> bool:
        """Whether the policy takes only best actions here, in every state."""
        return bool(self.best[as_policy(self.mdp, policy).probabilities > 0].all())

    def changes_from(self, other: "Region") -> list[tuple[str, str, str]]:
        """(state, the other region's action, this one's) for each state where the policies differ."""
        if not isinstance(other, Region):
            raise ModelError(f'The argument "other" is of type {type(other).__name__}. Give a region.')
        mdp, mine, theirs = self.mdp, self._taken, other._taken
        before, after = np.flatnonzero(theirs > mine), np.flatnonzero(mine > theirs)
        return [
            (mdp.states[mdp.pair_states[new]], mdp.action_of(old), mdp.action_of(new))
            for old, new in zip(before.tolist(), after.tolist(), strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Regions(Sequence[Region]):
    """Ascending regions of the range `low` to `high`. If `exact`, so is every switch point."""

    regions: tuple[Region, ...]
    low: Point
    high: Point
    exact: bool

    @property
    def switch_points(self) -> tuple[Point, ...]:
        return tuple(after.low for before, after in pairwise(self.regions) if before.high == after.low)

    @overload
    def __getitem__(self, position: int) -> Region: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[Region]: ...
    def __getitem__(self, position: int | slice) -> Region | Sequence[Region]:
        return self.regions[position]

    def __len__(self) -> int:
        return len(self.regions)


def regions_between(mdp: MDP, bounds: Sequence[Point], best: Runs) -> tuple[Region, ...]:
    """Neighbouring intervals become one region for as long as one policy stays among the best."""
    runs = best.steadiest(mdp), best
    edges = [*np.unique(runs[0].firsts).tolist(), len(bounds) - 1]
    return tuple(Region(bounds[ends[0]], bounds[ends[1]], mdp, runs, ends) for ends in pairwise(edges))
