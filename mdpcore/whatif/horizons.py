"""Competing policies and the optimum along the horizon. One backward induction gives every shorter one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats, frozen
from mdpcore.discount.comparison import Overtaking
from mdpcore.discount.points import Point
from mdpcore.discount.regions.first_moves import best_first_moves
from mdpcore.discount.regions.region import Regions, regions_between
from mdpcore.discount.regions.runs import Runs
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import PolicyLike
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import Plan, StepsLeft, check_count, evaluate, solve
from mdpcore.whatif.advantages import CLEAR


@dataclass(frozen=True, eq=False)
class HorizonCurves:
    """Expected rewards at each of the `horizons`.

    A crossing stands at the first horizon with the new order. A region holds the best first move for the
    horizons from its `low` to just before its `high`.
    """

    horizons: Floats
    optimum: Floats
    policies: Mapping[str, Floats]
    crossings: tuple[Overtaking, ...]
    regions: Regions


@takes_mdp
def horizon_curves(
    mdp: MDP, gamma: float, low: int, high: int, policies: Mapping[str, PolicyLike] | None = None
) -> HorizonCurves:
    """For every horizon from `low` to `high`."""
    plan = solve(mdp, gamma, high).by_steps_left
    assert isinstance(plan, Plan)
    low, high = check_count(low, "shortest horizon", 0, plan.horizon), plan.horizon
    curves, sizes = {}, {}
    for name, policy in (policies or {}).items():
        steps = evaluate(mdp, policy, gamma, high).by_steps_left
        assert isinstance(steps, StepsLeft)
        curves[name], sizes[name] = (
            frozen(steps.values[low:] @ mdp.start),
            abs(steps.values[low:]).max(axis=1),
        )
    best = []
    for horizon in range(low, high + 1):
        progress.report((horizon - low) / (high + 1 - low))
        best.append(np.packbits(best_first_moves(plan.at(horizon))))
    bounds = [Point(float(horizon)) for horizon in range(low, high + 2)]
    return HorizonCurves(
        frozen(np.arange(low, high + 1.0)),
        frozen(plan.values[low:] @ mdp.start),
        curves,
        tuple(sorted(_crossings(curves, sizes, low), key=lambda crossing: crossing.point)),
        Regions(regions_between(mdp, bounds, Runs.of(best)), bounds[0], bounds[-1], False),
    )


def _crossings(curves: Mapping[str, Floats], sizes: Mapping[str, Floats], low: int) -> Iterator[Overtaking]:
    for one, other in combinations(curves, 2):
        leads = curves[one] - curves[other]
        clear = np.flatnonzero(abs(leads) > CLEAR * (sizes[one] + sizes[other]))
        for at in clear[1:][np.diff(leads[clear] > 0)].tolist():
            ahead, behind = (one, other) if leads[at] > 0 else (other, one)
            yield Overtaking(Point(float(low + at)), ahead, behind, float(curves[ahead][at]), jumps=True)
