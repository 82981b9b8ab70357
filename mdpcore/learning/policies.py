"""The policies that a learner's weights stand for."""

import numpy as np

from mdpcore.arrays import Floats
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy


def over_state(mdp: MDP, operation: np.ufunc, per_pair: Floats) -> Floats:
    """As `MDP.per_state`, but every pair gets its state's result."""
    return mdp.per_state(operation, per_pair)[mdp.pair_states]


def over_row(mdp: MDP, per_pair: Floats) -> Floats:
    """Every pair gets the sum over its action in the states that look like its own."""
    return np.asarray(np.bincount(mdp.shared_pairs, per_pair)[mdp.shared_pairs]) if mdp.alike else per_pair


def softmax_policy(mdp: MDP, weights: Floats) -> Policy:
    """π(a|s) = exp(−θ[s,a]) / Σ_b exp(−θ[s,b])."""
    odds = np.exp(over_state(mdp, np.minimum, weights) - weights)
    return Policy(mdp, odds / over_state(mdp, np.add, odds))


def greedy_policy(mdp: MDP, q: Floats) -> Policy:
    """Tied actions share their chance."""
    q = np.where(np.isnan(q), -np.inf, q)  # too large a step can lose an estimate
    best = (q == over_state(mdp, np.maximum, q)).astype(np.float64)
    return Policy(mdp, best / over_state(mdp, np.add, best))


def policy_of(learns: str, weights: Floats, first: Policy) -> Policy:
    """The policy of a method that learns θ, Q or V. The last keeps the one that it started with."""
    if learns == "V":
        return first
    return greedy_policy(first.mdp, weights) if learns == "Q" else softmax_policy(first.mdp, weights)


def exploring(policy: Policy, epsilon: float) -> Policy:
    """The policy with a share ε of its moves made at random."""
    uniform = Policy.uniform(policy.mdp).probabilities
    return Policy(policy.mdp, (1 - epsilon) * policy.probabilities + epsilon * uniform)
