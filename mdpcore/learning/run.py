"""What a training run leaves behind."""

from dataclasses import dataclass

import numpy as np

from mdpcore.arrays import Flags, Floats
from mdpcore.errors import ModelError
from mdpcore.lazy import lazy
from mdpcore.learning.method import Method
from mdpcore.learning.methods import method_named
from mdpcore.learning.policies import policy_of, softmax_policy
from mdpcore.learning.tuning import Tuning
from mdpcore.model.mdp import MDP, ByState
from mdpcore.model.policy import Policy
from mdpcore.planning.arguments import check_number

RARE_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The learner at one moment of its training.

    In `mean_return`, the learner's own estimate, if it has one, stands in for the rest of a cut-off episode.
    """

    count: int  # episodes so far, or updates for an exact method
    weights: Floats  # per pair: θ or Q
    values: Floats  # per state: V, which may be a baseline or a critic
    memory: Floats  # the tables of its own that a method for Q keeps
    visits: Floats  # per state: to its row since the snapshot before, or an exact method's discounted visits
    mean_return: float  # of the episodes since then from the model's own start; nan if there were none


@dataclass(frozen=True, eq=False)
class Run:
    """A training run. The first snapshot is from before any training, and the last gives `policy`."""

    mdp: MDP
    gamma: float
    method: str
    seed: int
    tuning: Tuning
    snapshots: tuple[Snapshot, ...]
    steps: int  # moves sampled
    cut_off: int  # episodes that reached the step limit
    first: Policy  # the uniform policy, or the one whose values are predicted

    @property
    def record(self) -> Method:
        return method_named(self.method)

    @lazy
    def policy(self) -> Policy:
        """The softmax of −θ, the greedy policy of Q, or the one whose values were predicted."""
        return self.policy_at(-1)

    @property
    def weights(self) -> Floats:
        return self.snapshots[-1].weights

    @property
    def values(self) -> ByState[float]:
        """What it takes each state to be worth."""
        return ByState(self.mdp, self.values_at(-1))

    def values_at(self, snapshot: int) -> Floats:
        taken = self.snapshots[snapshot]
        return self.mdp.per_state(np.maximum, taken.weights) if self.record.learns == "Q" else taken.values

    @property
    def episodes(self) -> int:
        return 0 if self.record.exact else self.snapshots[-1].count

    def policy_at(self, snapshot: int, temperature: float | None = None) -> Policy:
        """The policy at a snapshot. With a temperature T, a method for Q gives the softmax of Q/T.

        Tied greedy actions share their chance, as they do in training.
        """
        weights = self.snapshots[snapshot].weights
        learns = self.record.learns
        if learns == "Q" and temperature is not None:
            temperature = check_number(temperature, "temperature", 1e-100, 1e100)
            return softmax_policy(self.mdp, -weights / temperature)
        return policy_of(learns, weights, self.first)

    def rarely_visited(self, snapshot: int = -1) -> Flags:
        """Per state: whether it had under 1% of the recent visits, and under a tenth of an equal share."""
        visits, acting = self.snapshots[snapshot].visits, ~self.mdp.absorbing
        share = min(RARE_SHARE, 0.1 / len(self.policy))
        return np.asarray(acting & (visits < share * visits.sum()))

    def __repr__(self) -> str:
        return f"<Run: {self.method} at γ = {self.gamma}, seed {self.seed}, {self.steps:,} moves>"


def check_estimates(method: Method, tables: Floats) -> None:
    if not np.isfinite(tables).all():
        raise ModelError(f"The estimates of {method.title} grew without bound. Use a smaller step size.")
