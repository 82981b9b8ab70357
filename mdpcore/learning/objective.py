"""What the policy-gradient methods climb: the expected reward, plus a temperature times the entropy."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr

from mdpcore.arrays import Floats
from mdpcore.learning.policies import over_state
from mdpcore.learning.tuning import NEARLY_ONE
from mdpcore.linear.equations import Equations, policy_mean
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy
from mdpcore.planning import chain, evaluate

NOISE = 1e-11  # an advantage this small beside its state's values is rounding
RAREST = 1e-300  # stands for a chance of 0 under a logarithm


class Slope(NamedTuple):
    """The worth changes with π(a|s), at the cost of the state's other actions, by visits × advantage."""

    values: Floats  # per state: V
    advantages: Floats  # per pair: Q − T log π − V
    visits: Floats  # per state: d, the discounted visits


def slope_at(
    mdp: MDP, chances: Floats, gamma: float, entropy: float, rewards: Floats, start: Floats
) -> Slope:
    """For a γ below 1, and those rewards per pair."""
    if entropy:
        rewards = rewards + bonuses(mdp, chances, entropy)
    equations = Equations(mdp, chances, gamma)
    values = equations.solve(mdp.per_state(np.add, chances * rewards))
    q = rewards + gamma * (mdp.transitions @ values)
    advantages = q - over_state(mdp, np.add, chances * q)
    advantages[np.abs(advantages) <= NOISE * np.abs(q)] = 0.0
    return Slope(values, advantages, equations.visits(start))


def bonuses(mdp: MDP, chances: Floats, entropy: float) -> Floats:
    """Per pair: −T log π, whose mean is T times the entropy. An ending earns none."""
    return np.asarray(-entropy * np.log(np.maximum(chances, RAREST)) * ~mdp.absorbing[mdp.pair_states])


class Objective(NamedTuple):
    """The exact worth of a policy from the start: a total or, at γ = 1, the reward `per_step`."""

    mdp: MDP
    gamma: float
    entropy: float
    per_step: bool

    def worth(self, policy: Policy) -> float:
        """With a bonus, the reward per step is taken at γ just below 1, as the soft optimum's is."""
        mdp = self.mdp
        if not self.entropy:
            plain = evaluate(mdp, policy, self.gamma)
            return plain.expected_gain if self.per_step else plain.expected_reward
        bonus = self.entropy * mdp.per_state(np.add, entr(policy.probabilities)) * ~mdp.absorbing
        earned = policy_mean(mdp, policy.probabilities, mdp.expected_rewards) + bonus
        if self.gamma == 1 and not self.per_step:
            visits = chain(mdp, policy).visits[bonus > 0]
            if np.isinf(visits).any():  # and so at a loss, or the soft optimum would be endless too
                return -np.inf
            return self._replace(entropy=0).worth(policy) + float(visits @ bonus[bonus > 0])
        values = Equations(mdp, policy.probabilities, self.below_one).solve_once(earned)
        return self.scale * float(mdp.start @ values)

    def slope(self, chances: Floats) -> Slope:
        """The visits are scaled so that it is the slope of `worth`."""
        mdp = self.mdp
        return slope_at(
            mdp, chances, self.below_one, self.entropy, mdp.expected_rewards, self.scale * mdp.start
        )

    def height_and_slopes(self, chances: Floats) -> tuple[float, Floats]:
        """For a climb: the worth at γ below 1, and per pair its slope along that pair's chance."""
        values, advantages, visits = self.slope(chances)
        return self.scale * float(self.mdp.start @ values), visits[self.mdp.pair_states] * advantages

    @property
    def below_one(self) -> float:
        return self.gamma if self.gamma < 1 else NEARLY_ONE

    @property
    def scale(self) -> float:
        return 1 - NEARLY_ONE if self.per_step else 1.0
