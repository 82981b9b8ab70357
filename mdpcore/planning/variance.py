"""The standard deviation of the return (Sobel, 1982).

Each move brings a surprise δ = R + γV(S′) - V(S). The surprises have mean 0 and are uncorrelated, so the
variance W of the return obeys W = E[δ²] + γ²PW, in which nothing cancels.
"""

import math

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats, Indices, Ints
from mdpcore.kernels import compiler
from mdpcore.linear.equations import Equations
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy
from mdpcore.planning.backups import TIE
from mdpcore.planning.chains import chain
from mdpcore.planning.results import Evaluation, StepsLeft


def return_deviation(policy: Policy, worth: Evaluation) -> float:
    """From the start, given what the policy is `worth`. With a horizon, an optimum follows its plan.

    It is NaN where the total may be endless, and `inf` where it wanders for ever around a finite mean.
    """
    mdp, gamma, values = policy.mdp, worth.gamma, worth.values.array
    with np.errstate(invalid="ignore", over="ignore"):
        if worth.by_steps_left:
            later = mdp.start @ _by_steps_left(policy, worth.by_steps_left)
        elif gamma < 1:
            surprises = _surprises(mdp, policy.probabilities, gamma, values, values)
            later = mdp.start @ Equations(mdp, policy.probabilities, gamma**2).solve_once(surprises)
        else:
            visits = chain(mdp, policy).visits
            if not np.isfinite(values[visits != 0]).all():
                return math.nan
            surprises = _surprises(mdp, policy.probabilities, gamma, values, values)
            counted = (visits != 0) & (surprises > 0)
            later = visits[counted] @ surprises[counted]
        starts = mdp.start > 0
        return math.sqrt(later + mdp.start[starts] @ (values[starts] - worth.expected_reward) ** 2)


def _by_steps_left(policy: Policy, steps: StepsLeft) -> Floats:
    mdp, variances = policy.mdp, np.zeros(len(policy.mdp.states))
    for left in range(1, steps.horizon + 1):
        progress.report(left / steps.horizon)
        taken = steps.followed(policy, left).probabilities
        variances = _surprises(mdp, taken, steps.gamma, steps.values[left], steps.values[left - 1], variances)
    return variances


def _surprises(
    mdp: MDP, probabilities: Floats, gamma: float, before: Floats, after: Floats, later: Floats | None = None
) -> Floats:
    """Per state: the mean of δ², plus γ² times the variance that is `later` to come."""
    outcomes = mdp.pair_offsets, mdp.next_states, mdp.probabilities, mdp.rewards
    means, later = np.zeros(len(before)), np.zeros(len(before)) if later is None else later
    _add_surprises(mdp.pair_states, probabilities, *outcomes, gamma, before, after, later, means)
    return means


@compiler(error_model="numpy")
def _add_surprises(
    pair_states: Indices,
    chances: Floats,
    offsets: Ints,
    targets: Indices,
    probabilities: Floats,
    rewards: Floats,
    gamma: float,
    before: Floats,
    after: Floats,
    later: Floats,
    means: Floats,
) -> None:
    for pair, state in enumerate(pair_states):
        if chances[pair]:
            total, here = 0.0, before[state]
            for entry in range(np.uint64(offsets[pair]), np.uint64(offsets[pair + 1])):
                paid, target = rewards[entry], np.uint32(targets[entry])
                surprise = paid + gamma * after[target] - here
                if abs(surprise) <= TIE * (abs(paid) + gamma * abs(after[target]) + abs(here)):
                    surprise = 0.0
                total += probabilities[entry] * (surprise * surprise + gamma * gamma * later[target])
            means[state] += chances[pair] * total
