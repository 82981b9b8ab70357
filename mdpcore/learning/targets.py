"""The policy that a run is judged against, where a bonus or states that look alike rule the optimum out."""

import math

import numpy as np
from scipy.optimize import minimize

from mdpcore import progress
from mdpcore.arrays import Floats
from mdpcore.errors import ModelError
from mdpcore.learning.objective import RAREST, Objective
from mdpcore.learning.policies import over_row, over_state, softmax_policy
from mdpcore.learning.settings import Settings
from mdpcore.learning.training import learn
from mdpcore.learning.tuning import NEARLY_ONE
from mdpcore.model.policy import Policy
from mdpcore.planning import Solution, soft_optimum

RANDOM_CLIMBS, CLIMBED_OUTCOMES = 12, 5000  # a larger model gets fewer
NEGLIGIBLE = 1e-4  # a chance that a climb was still bringing down to 0


def aim_of(solution: Solution, entropy: float) -> tuple[Objective, Policy | None]:
    """What a policy is scored by, and with a bonus the soft optimum. Endless totals are scored per step."""
    mdp, gamma, target = solution.mdp, solution.gamma, None
    endless = math.isinf(solution.expected_reward) and solution.expected_gain != 0
    objective = Objective(mdp, gamma, entropy, endless)
    if entropy:
        try:
            target = soft_optimum(mdp, gamma, entropy).policy
        except ModelError:
            if gamma < 1:
                raise
            objective = objective._replace(per_step=True)
            target = soft_optimum(mdp, NEARLY_ONE, entropy).policy
    return objective, target


def best_alike(objective: Objective, learned: Policy) -> Policy:
    """The best policy found that acts alike in states that look alike, and no worse than `learned`.

    The problem is NP-hard (Vlassis, Littman and Barber, 2012), so this is the highest of several climbs.
    """
    mdp, random = objective.mdp, np.random.default_rng(0)
    climbs = min(RANDOM_CLIMBS, CLIMBED_OUTCOMES // len(mdp.rewards))
    with progress.part(0, 3):
        natural = learn(mdp, objective.gamma, "natural-gradient", 0, Settings(entropy=objective.entropy))
    starts = [natural.weights, -np.log(np.maximum(learned.probabilities, NEGLIGIBLE))]
    found = [natural.policy, learned]
    for done, weights in enumerate([*starts, *random.normal(0, 2, (climbs, len(mdp.pair_states)))]):
        with progress.part(done + 1, climbs + 3):
            peak = _climb(objective, weights)
        firm = peak.probabilities * (peak.probabilities > NEGLIGIBLE)
        found += [Policy(mdp, firm / np.maximum(over_state(mdp, np.add, firm), RAREST)), peak]
    return max(found, key=objective.worth)


def _climb(objective: Objective, weights: Floats) -> Policy:
    """Only the weights of each row's first state are read."""
    mdp = objective.mdp
    own = mdp.shared_pairs == np.arange(len(weights))
    unit = objective.scale * (float(np.abs(mdp.expected_rewards).max()) + objective.entropy or 1.0)

    def loss(theta: Floats) -> tuple[float, Floats]:
        progress.report(0.0)
        chances = softmax_policy(mdp, theta[mdp.shared_pairs]).probabilities
        worth, slopes = objective.height_and_slopes(chances)
        return -worth / unit, own * over_row(mdp, chances * slopes) / unit

    options = {"maxfun": 60, "ftol": 1e-13, "gtol": 1e-9}
    peak = minimize(loss, weights, jac=True, method="L-BFGS-B", options=options).x
    return softmax_policy(mdp, peak[mdp.shared_pairs])
