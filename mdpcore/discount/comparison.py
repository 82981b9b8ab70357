"""Competing policies side by side over γ: their rewards, and who overtakes whom."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mdpcore import progress, words
from mdpcore.arrays import Floats
from mdpcore.discount.crossing import crossings
from mdpcore.discount.curves import optimal_values, reward_curve
from mdpcore.discount.horizons import discounted_sums
from mdpcore.discount.points import Point
from mdpcore.discount.regions.region import Regions
from mdpcore.discount.roots.windows import HIGHEST
from mdpcore.errors import ModelError
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy
from mdpcore.planning import evaluate, solve
from mdpcore.planning.arguments import start_weights


@dataclass(frozen=True)
class Overtaking:
    """Just above `point`, `ahead` is worth more than `behind`. At it, `ahead` is worth `value`.

    So is `behind`, unless one `jumps` past the other. Among steps, `point` then begins the new order.
    """

    point: Point
    ahead: str
    behind: str
    value: float
    jumps: bool = False


def overtakings(
    mdp: MDP, policies: Mapping[str, Policy], start: str | None = None, horizon: int | None = None
) -> list[Overtaking]:
    """Every crossing of any two policies, ascending."""

    def between(one: str, other: str) -> Iterator[Overtaking]:
        if not (points := crossings(mdp, policies[one], policies[other], start, horizon)):
            return
        at = np.array([float(point) for point in points])
        after = at + np.diff(at, append=1) * 0.382  # not the middle, where a touching tie is likeliest
        gammas = np.minimum(np.append(at, after), 1 if horizon else HIGHEST)
        first, second = (
            reward_curve(mdp, policies[name], gammas, start, horizon).reshape(2, -1) for name in (one, other)
        )
        for point, leads, value in zip(points, first[1] > second[1], first[0].tolist(), strict=True):
            ahead, behind = (one, other) if leads else (other, one)
            yield Overtaking(point, ahead, behind, value)

    found, rivals = list[Overtaking](), list(combinations(policies, 2))
    for number, names in enumerate(rivals):
        with progress.part(number, len(rivals)):
            found += between(*names)
    return sorted(found, key=lambda overtaking: float(overtaking.point))


def rewards_and_rates(
    mdp: MDP,
    policy: Policy | None,
    gammas: Floats,
    start: str | None = None,
    regions: Regions | None = None,
    horizon: int | None = None,
) -> Floats:
    """Two rows: the expected reward of a policy, or of the optimum, and that times 1 - γ.

    At γ = 1 the second is its limit, the reward per step. A finite total that overflows there is
    `words.TOO_LARGE`, and one that cannot be computed is NaN, so that neither blocks the other discounts.
    With a horizon the second is the reward over Σ γᵗ, which likewise is per step.
    """
    weights, below = start_weights(mdp, start), gammas < 1
    if horizon is not None:
        if policy is None:
            rewards = optimal_values(mdp, gammas, horizon=horizon) @ weights
        else:
            rewards = reward_curve(mdp, policy, gammas, start, horizon)
        return np.array([rewards, rewards / discounted_sums(np.ones(max(horizon, 1)), gammas)])
    rows = np.empty((2, len(gammas)))
    if policy is None:
        rows[0, below] = optimal_values(mdp, gammas[below], regions) @ weights
    else:
        rows[0, below] = reward_curve(mdp, policy, gammas[below], start)
    rows[1, below] = rows[0, below] * (1 - gammas[below])
    if not below.all():
        try:
            total, gain = (solve(mdp, 1) if policy is None else evaluate(mdp, policy, 1)).worth_from(start)
        except ModelError:
            total = gain = np.nan
        rows[0, ~below], rows[1, ~below] = words.capped(total, endless=gain), gain
    return rows


def advantages(
    mdp: MDP, state: str, gammas: Floats, regions: Regions | None = None, horizon: int | None = None
) -> Floats:
    """Q*(s, a) - V*(s), a row per action of the state and a column per γ; NaN at γ = 1 with no horizon."""
    pairs, below = mdp.pairs(mdp.index[state]), (gammas < 1) | (horizon is not None)
    rows = slice(pairs.start, pairs.stop)
    later = mdp.transitions[rows] @ optimal_values(mdp, gammas[below], regions, horizon and horizon - 1).T
    q = np.full((len(pairs), len(gammas)), np.nan)
    q[:, below] = mdp.expected_rewards[rows, None] + gammas[below] * later
    return 0.0 - shortfall(q, q.max(axis=0))


def shortfall(rewards: Floats, optimum: Floats) -> Floats:
    """How far below the optimum, without rounding noise. NaN where both are infinite."""
    with np.errstate(invalid="ignore"):
        gap = optimum - rewards
    return np.where(np.isfinite(gap) & (gap <= 1e-9 * abs(optimum)), 0.0, gap)
