"""The exact worth of a policy, and its gradient, as the chance of an action varies in one or two states."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import minimize

from mdpcore import progress
from mdpcore.arrays import Floats, Ints, frozen
from mdpcore.errors import ModelError, quoted
from mdpcore.learning.objective import Objective
from mdpcore.learning.policies import over_state
from mdpcore.learning.settings import Settings
from mdpcore.learning.targets import aim_of
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import solve

# Up to so many outcomes, the points along one axis, and along each of two.
POINTS = {2000: (101, 25), 20_000: (41, 13), math.inf: (13, 7)}


@dataclass(frozen=True, eq=False)
class Landscape:
    """`worths[i, j]` is at `chances[i]` on the first axis and, if there is a second, `chances[j]` on it."""

    objective: Objective = field(repr=False)
    pairs: tuple[int, ...]  # per axis
    chances: Floats = field(repr=False)
    worths: Floats = field(repr=False)
    slopes: Floats = field(repr=False)  # as `worths`, and then per axis
    peak: Floats  # per axis
    height: float  # the worth there


@takes_mdp
def landscape(
    mdp: MDP, gamma: float, axes: Mapping[Any, Any], policy: PolicyLike | None = None, entropy: float = 0.0
) -> Landscape:
    """`axes` gives one or two states an action each. States that look like one of them move with it.

    All else follows `policy`, by default the uniform one: the other states, and the shares in which an
    axis's other actions divide what is left. `entropy` is the temperature of a bonus.

    >>> coin = MDP([("s", "heads", "end", 1, 3), ("s", "tails", "end", 1, 1)])
    >>> found = landscape(coin, 0.9, {"s": "heads"})
    >>> found.worths[::50].tolist(), found.slopes[50].tolist(), found.peak.tolist()
    ([1.0, 2.0, 3.0], [2.0], [1.0])
    """
    pairs = _checked_axes(mdp, axes)
    base = Policy.uniform(mdp) if policy is None else as_policy(mdp, policy)
    objective, _ = aim_of(solve(mdp, gamma), Settings(entropy=entropy).entropy or 0.0)
    taken = np.array([mdp.shared_pairs == pair for pair in pairs])
    varied = np.isin(mdp.looks[mdp.pair_states], mdp.pair_states[list(pairs)])
    rest = (base.probabilities + 1e-200) * ~taken.any(axis=0)
    origin = np.where(varied, rest / over_state(mdp, np.add, rest), base.probabilities)
    directions = np.array([own - origin * over_state(mdp, np.maximum, own) for own in taken])

    def policy_at(point: Floats) -> Policy:
        return Policy(mdp, np.maximum(origin + point @ directions, 0.0))

    def climb(point: Floats) -> tuple[float, Floats]:
        worth, per_pair = objective.height_and_slopes(policy_at(point).probabilities)
        return worth, directions @ per_pair

    count = next(counts for most, counts in POINTS.items() if len(mdp.rewards) <= most)[len(pairs) - 1]
    chances, shape = np.linspace(0, 1, count), (count,) * len(pairs)
    worths, slopes = np.empty(shape), np.empty((*shape, len(pairs)))
    for done, at in enumerate(np.ndindex(shape)):
        with progress.part(done, worths.size):
            point = chances[list(at)]
            worths[at], slopes[at] = climb(point)
            if objective.gamma == 1:
                worths[at] = objective.worth(policy_at(point))
    top = chances[list(np.unravel_index(worths.argmax(), shape))]
    unit = float(np.abs(slopes[(slice(1, -1),) * len(pairs)]).max()) or 1.0
    near = minimize(
        lambda point: tuple(-part / unit for part in climb(point)),
        top,
        jac=True,
        bounds=np.clip(top[:, None] + [-chances[1], chances[1]], 0, 1),
        options={"maxfun": 20, "ftol": 1e-14, "gtol": 1e-9},
    ).x
    peak = max(top, near, key=lambda point: objective.worth(policy_at(point)))
    height = objective.worth(policy_at(peak))
    return Landscape(objective, pairs, frozen(chances), frozen(worths), frozen(slopes), frozen(peak), height)


def _checked_axes(mdp: MDP, axes: Mapping[Any, Any]) -> tuple[int, ...]:
    if not isinstance(axes, Mapping) or len(axes) not in (1, 2):
        raise ModelError("A landscape takes one or two states, each with an action: {state: action}.")
    pairs = [mdp.pair(state, action) for state, action in axes.items()]
    names = [quoted(mdp.states[state]) for state in mdp.pair_states[pairs]]
    for name, state in zip(names, mdp.pair_states[pairs], strict=True):
        if mdp.action_counts[state] < 2:
            raise ModelError(f"The state {name} has only one action, so its chance cannot vary.")
    if len(set(mdp.looks[mdp.pair_states[pairs]])) < len(pairs):
        raise ModelError(f"The states {' and '.join(names)} look alike, and so make one axis. Leave one out.")
    return tuple(mdp.shared_pairs[pairs].tolist())


def telling_pairs(policy: Policy, gamma: float) -> Ints:
    """A pair for each row with a choice, first those where the policy's choice matters most.

    Of two actions it is the second, so that an axis stays the same as γ changes. Else it is the likeliest.
    """
    mdp = policy.mdp
    halfway = (policy.probabilities + Policy.uniform(mdp).probabilities) / 2
    _, advantages, visits = Objective(mdp, gamma, 0.0, False).slope(halfway)
    stakes = np.bincount(mdp.looks, visits * mdp.per_state(np.maximum, advantages), len(visits))
    rows = np.unique(mdp.looks[mdp.choosing])
    rows = rows[np.argsort(-stakes[rows], kind="stable")]
    return np.where(mdp.action_counts[rows] == 2, mdp.state_offsets[rows] + 1, policy.likeliest_pairs[rows])
