"""Evaluating, improving and solving for γ < 1."""

import numpy as np

from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.linear.equations import Equations, policy_mean, tolerance
from mdpcore.linear.tables import tables_of
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy
from mdpcore.planning import backups, near_ties
from mdpcore.planning.modified_policy_iteration import optimise
from mdpcore.planning.results import Evaluation, Solution, finite_evaluation, with_choices

HIGHEST_SAFE = 1 - 1 / near_ties.SAFE_STEPS  # up to this γ, no tie on Q can cost much


def evaluate(mdp: MDP, probabilities: Floats, gamma: float) -> Evaluation:
    choices, equations = tables_of(mdp).choices, Equations(mdp, probabilities, gamma)
    values = equations.solve_once(policy_mean(mdp, probabilities, choices.rewards))
    q = backups.back_up(choices, choices.rewards, gamma, values)
    if backups.may_hold_rounding(choices, values, q):
        sizes = equations.solve_once(policy_mean(mdp, probabilities, choices.reward_sizes))
        backups.clear_rounding(values, sizes, q, backups.back_up(choices, choices.reward_sizes, gamma, sizes))
    return finite_evaluation(mdp, gamma, values, q)


def solve(mdp: MDP, gamma: float) -> Solution:
    choices = tables_of(mdp).choices
    values, pairs = optimise(mdp, gamma)
    sizes = backups.sizes_of(choices, gamma, values, pairs)
    q, q_sizes, best, pairs = backups.judge(choices, gamma, values, sizes, tolerance(gamma))
    backups.clear_rounding(values, sizes, q, q_sizes)
    if gamma <= HIGHEST_SAFE or np.count_nonzero(best) == np.count_nonzero(pairs >= 0):
        return with_choices(finite_evaluation(mdp, gamma, values, q), best, pairs)
    seen = set()  # an earlier policy than the last returns only through rounding error
    while True:
        seen.add(hash(pairs.tobytes()))
        result, best, pairs = improve(mdp, gamma, Policy.from_pairs(mdp, pairs).probabilities, pairs)
        if hash(pairs.tobytes()) in seen:
            return with_choices(result, best, pairs)


def improve(mdp: MDP, gamma: float, probabilities: Floats, pairs: Ints) -> tuple[Evaluation, Flags, Ints]:
    """A policy's exact values, the best flags, and the next policy's pairs. `pairs` are kept on a tie."""
    choices, equations = tables_of(mdp).choices, Equations(mdp, probabilities, gamma)
    values = equations.solve(policy_mean(mdp, probabilities, choices.rewards))
    sizes = equations.solve(policy_mean(mdp, probabilities, choices.reward_sizes))
    q, q_sizes, best, _ = backups.judge(choices, gamma, values, sizes, backups.NOISE)
    if gamma > HIGHEST_SAFE:
        best = near_ties.narrowed(mdp, equations, pairs, best, choices.rewards, values, q_sizes)
    _, leaders = backups.find_best(choices.state_offsets, np.where(best, q, -np.inf), q_sizes, backups.NOISE)
    kept = (pairs >= 0) & best[pairs]
    backups.clear_rounding(values, sizes, q, q_sizes)
    return finite_evaluation(mdp, gamma, values, q), best, np.where(kept, pairs, leaders)
