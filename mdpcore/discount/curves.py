"""Values and expected rewards over many discounts."""

from collections.abc import Iterable
from typing import SupportsFloat

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats
from mdpcore.discount.horizons import best_plan, discounted_sums, payments
from mdpcore.discount.regions.region import Regions
from mdpcore.linear.evaluator import Evaluator
from mdpcore.linear.policy_matrix import policy_matrix
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import evaluate, solve
from mdpcore.planning.arguments import check_gammas, start_weights
from mdpcore.planning.backups import NOISE


@takes_mdp
def reward_curve(
    mdp: MDP,
    policy: PolicyLike,
    gammas: Iterable[SupportsFloat],
    start: object = None,
    horizon: int | None = None,
) -> Floats:
    """The policy's expected reward at each γ, from the model's start or from the state `start`."""
    policy, weights, discounts = (
        as_policy(mdp, policy),
        start_weights(mdp, start),
        check_gammas(gammas, horizon),
    )
    if horizon is not None:
        return discounted_sums(payments(policy, weights, horizon), discounts)
    rewards = np.empty(len(discounts))
    rewards[discounts < 1] = _values(policy, discounts[discounts < 1], weights)[0]
    if (discounts == 1).any():
        rewards[discounts == 1], _ = evaluate(mdp, policy, 1).worth_from(start)
    return rewards


@takes_mdp
def value_curves(mdp: MDP, policy: PolicyLike, gammas: Iterable[SupportsFloat]) -> Floats:
    """The policy's values, with a row per γ and a column per state."""
    policy, discounts = as_policy(mdp, policy), check_gammas(gammas)
    values = np.empty((len(discounts), len(mdp.states)))
    values[discounts < 1] = _values(policy, discounts[discounts < 1]).T
    if (discounts == 1).any():
        values[discounts == 1] = evaluate(mdp, policy, 1).values.array
    return values


@takes_mdp
def optimal_values(
    mdp: MDP, gammas: Iterable[SupportsFloat], regions: Regions | None = None, horizon: int | None = None
) -> Floats:
    """The optimal values, with a row per γ and a column per state. The model's `regions` save solving."""
    discounts = check_gammas(gammas, horizon)
    values = np.empty((len(discounts), len(mdp.states)))
    owners = np.full(len(discounts), -1)
    if regions is not None and horizon is None:
        inside = (discounts >= float(regions.low)) & (discounts <= float(regions.high)) & (discounts < 1)
        owners[inside] = np.searchsorted([float(at) for at in regions.switch_points], discounts[inside])
        for owner in np.unique(owners[inside]).tolist():
            with progress.part(owner, len(regions)):
                values[owners == owner] = value_curves(mdp, regions[owner].policy, discounts[owners == owner])
    for position in np.flatnonzero(owners < 0).tolist():
        with progress.part(position, len(discounts)):
            gamma = discounts[position]
            values[position] = (
                solve(mdp, gamma) if horizon is None else best_plan(mdp, gamma, horizon)
            ).values.array
    return values


def _values(policy: Policy, gammas: Floats, weights: Floats | None = None) -> Floats:
    """A column per γ < 1, and a row per state or else one for their weighted sum."""
    if not len(gammas):
        return np.empty((len(policy.mdp.states), 0))
    mdp, taken = policy.mdp, np.flatnonzero(policy.probabilities > 0)
    paid = policy.probabilities[taken] * mdp.expected_rewards[taken]
    rewards = [np.bincount(mdp.pair_states[taken], each, len(mdp.states)) for each in (paid, abs(paid))]
    chain = policy_matrix(mdp, policy.probabilities)
    table = Evaluator(chain, np.ravel(rewards, "F"), weights).values(gammas)
    values = table[::2]
    if paid.min() < 0 < paid.max():  # rewards that cancel give 0, as in `evaluate`
        slight = (abs(values) <= NOISE * abs(rewards[0]).max()) & (values != 0)
        if slight.any():
            gross = rewards[1].repeat(2).astype(np.float64)
            sizes = table[1::2] if weights is None else Evaluator(chain, gross, weights).values(gammas)
            return np.where(slight & (abs(values) <= NOISE * sizes), 0.0, values)
    return values
