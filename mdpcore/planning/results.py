"""What evaluating and solving return."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mdpcore.arrays import Flags, Floats, Indices, Ints, frozen
from mdpcore.lazy import lazy
from mdpcore.linear.tables import tables_of
from mdpcore.model.mdp import MDP, ByState
from mdpcore.model.policy import Policy
from mdpcore.planning import backups
from mdpcore.planning.arguments import check_count, check_number


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What a policy is worth. With a horizon, these are the figures with all steps still left."""

    mdp: MDP
    gamma: float
    values: ByState[float] = field(repr=False)  # at γ = 1, infinite where the gain is not 0
    q: Floats = field(repr=False)  # per pair: the value of taking it, then following the policy
    expected_reward: float  # from the start
    gains: ByState[float] = field(repr=False)  # the long-run reward per step at γ = 1; else 0
    expected_gain: float = field(repr=False)
    by_steps_left: "StepsLeft | None" = field(repr=False)  # None without a horizon

    def worth_from(self, state: object = None) -> tuple[float, float]:
        """The expected reward and the gain, from that state or else from the model's start."""
        if state is None:
            return self.expected_reward, self.expected_gain
        at = self.mdp.position(state)
        return float(self.values.array[at]), float(self.gains.array[at])

    def to_frame(self) -> pd.DataFrame:
        """A row per state, with its value or, in a model of costs, its expected cost.

        Where totals are endless, a second column has the rates.
        """
        columns = {"cost" if self.mdp.costs else "value": self.values.array}
        columns |= {"per step": self.gains.array} if self.gains.array.any() else {}
        table = pd.DataFrame(columns, index=pd.Index(self.mdp.states, name="state"))
        return 0.0 - table if self.mdp.costs else table


@dataclass(frozen=True, eq=False)
class Solution(Evaluation):
    """The optimal values, every best action, and one policy that earns those values."""

    best: Flags = field(repr=False)  # per pair
    pairs: Ints = field(repr=False)  # per state: the pair that `policy` takes, or -1 at an ending

    @lazy
    def policy(self) -> Policy:
        """With a horizon, the first move; `by_steps_left.pairs` holds the whole plan."""
        return Policy.from_pairs(self.mdp, self.pairs)

    @lazy
    def best_actions(self) -> ByState[list[str]]:
        return actions_by_state(self.mdp, self.best)

    def epsilon_greedy(self, epsilon: float) -> Policy:
        """With chance `epsilon` any action at random, and otherwise one of the best at random."""
        mdp, epsilon = self.mdp, check_number(epsilon, "chance ε", 0, 1)
        best = np.maximum(self.best, self.policy.probabilities)
        greedy = best / mdp.per_state(np.add, best)[mdp.pair_states]
        return Policy(mdp, (1 - epsilon) * greedy + epsilon * Policy.uniform(mdp).probabilities)

    def to_frame(self) -> pd.DataFrame:
        """With the action that `policy` takes in each state."""
        taken = np.where(self.pairs >= 0, self.mdp.pair_actions[self.pairs], -1)
        return (
            super().to_frame().assign(action=pd.array(self.mdp.actions, "str").take(taken, allow_fill=True))
        )


@dataclass(frozen=True, eq=False)
class StepsLeft:
    """A policy's values by steps left, from 0 to the horizon."""

    mdp: MDP
    gamma: float
    values: Floats  # [steps left, state]

    @property
    def horizon(self) -> int:
        return len(self.values) - 1

    def at(self, steps_left: int) -> Evaluation:
        """The result with that many steps left."""
        kept = check_count(steps_left, "number of steps left", 0, self.horizon) + 1
        return StepsLeft(self.mdp, self.gamma, self.values[:kept]).evaluation()

    def followed(self, policy: Policy, steps_left: int) -> Policy:
        """How the policy with these values acts, with that many steps left."""
        return policy

    def evaluation(self) -> Evaluation:
        choices, values = tables_of(self.mdp).choices, self.values[-1].copy()
        q = np.zeros(len(choices.rewards))
        if self.horizon:
            q = backups.back_up(choices, choices.rewards, self.gamma, self.values[-2].copy())
        if backups.may_hold_rounding(choices, values, q):  # judged by the terms of the last backup
            sizes = backups.back_up(choices, choices.reward_sizes, self.gamma, abs(self.values[-2]))
            backups.clear_rounding(values, self.mdp.per_state(np.minimum, sizes), q, sizes)
        return finite_evaluation(self.mdp, self.gamma, values, q, self)


@dataclass(frozen=True, eq=False)
class Plan(StepsLeft):
    """The optimal values, and a best pair, by steps left."""

    pairs: Indices  # [steps left, state]; -1 at an ending, and with no steps left
    sizes: Floats  # [steps left, state]: what ties are judged against

    def at(self, steps_left: int) -> Solution:
        kept = check_count(steps_left, "number of steps left", 0, self.horizon) + 1
        return Plan(self.mdp, self.gamma, self.values[:kept], self.pairs[:kept], self.sizes[:kept]).solution()

    def followed(self, policy: Policy, steps_left: int) -> Policy:
        return Policy.from_pairs(self.mdp, self.pairs[steps_left])

    def solution(self) -> Solution:
        mdp = self.mdp
        if self.horizon:
            later = self.values[-2].copy(), self.sizes[-2].copy()
            *_, best, pairs = backups.judge(tables_of(mdp).choices, self.gamma, *later, backups.NOISE)
        else:  # no move is made, so none is best and any will do
            best, pairs = np.zeros(len(mdp.pair_states), bool), mdp.first_pairs
        return with_choices(self.evaluation(), best, pairs)


def actions_by_state(mdp: MDP, flags: Flags) -> ByState[list[str]]:
    """The names of the flagged pairs."""
    actions: list[list[str]] = [[] for _ in mdp.states]
    for state, action in zip(mdp.pair_states[flags].tolist(), mdp.pair_actions[flags].tolist(), strict=True):
        actions[state].append(mdp.actions[action])
    return ByState(mdp, actions)


def from_start(mdp: MDP, values: Floats) -> float:
    """Their mean by the start weights; 0 where they cancel to rounding error."""
    mean = float(mdp.start.dot(values))
    return 0.0 if abs(mean) / backups.NOISE < mdp.start.dot(abs(values)) else mean


def finite_evaluation(
    mdp: MDP, gamma: float, values: Floats, q: Floats, by_steps_left: StepsLeft | None = None
) -> Evaluation:
    gains: ByState[float] = ByState(mdp, frozen(np.zeros(len(values))))
    expected_reward = from_start(mdp, values)
    return Evaluation(
        mdp, gamma, ByState(mdp, frozen(values)), frozen(q), expected_reward, gains, 0.0, by_steps_left
    )


def with_choices(evaluation: Evaluation, best: Flags, pairs: Ints) -> Solution:
    return Solution(**vars(evaluation), best=frozen(best), pairs=frozen(pairs))
