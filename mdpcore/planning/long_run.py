"""One policy in the long run, and its values as γ rises to 1.

With P* the long-run average of Pᵏ, and ρ = (1 - γ)/γ, the values expand as

    γV = g/ρ + h + ρw + …,    g = P*r,    h = Dr,    w = -Dh,

where D = (I - P + P*)⁻¹ - P* (Puterman, 1994, section 8.2). g is the *gain* and h the *bias*.
One state of each closed class is pinned, and then one factorisation gives P*, D and every term.
"""

from dataclasses import dataclass

import numpy as np

from mdpcore.arrays import Floats, frozen
from mdpcore.errors import ModelError
from mdpcore.lazy import lazy
from mdpcore.linear.equations import Equations, policy_mean
from mdpcore.linear.tables import tables_of
from mdpcore.model.mdp import MDP, ByState
from mdpcore.planning import backups, structure
from mdpcore.planning.results import Evaluation, from_start
from mdpcore.words import TOO_LARGE

NEARLY_ONE = 1 - 1e-6
TANGLED_GAMMA = 0.999  # looks far enough ahead where all states lie within few moves of each other


class LongRun:
    """A policy's closed classes: the sets of states that it never leaves, other than endings."""

    def __init__(self, mdp: MDP, probabilities: Floats) -> None:
        self.mdp, self.probabilities = mdp, probabilities
        self.equations = Equations(mdp, probabilities, 1.0)
        self.members, self.classes = structure.closed_classes(self.equations)
        self.pins = self.members  # per class
        self.shares = np.ones(len(self.members))  # per member: its share of the time in its class
        if len(self.members):
            self._pin_classes()

    def _pin_classes(self) -> None:
        """Pin each class at a state that it often visits. Waiting for a rare one would drown the bias."""
        count = len(self.mdp.states)
        if len(self.members) > self.classes[-1] + 1:
            start = np.bincount(self.members, minlength=count).astype(np.float64)
            gamma = TANGLED_GAMMA if self.equations.is_tangled else NEARLY_ONE
            self.shares = Equations(self.mdp, self.probabilities, gamma).visits(start)[self.members]
        for _ in range(5):
            order = np.lexsort((-self.shares, self.classes))
            self.pins = self.members[order[np.diff(self.classes, prepend=-1) > 0]]
            pinned = self._on_pins(1.0)
            self.equations = Equations(self.mdp, self.probabilities, 1.0, self.mdp.ends | (pinned > 0))
            # The visits between two to the pin are proportional to the long-run shares.
            self.shares = (pinned + self.equations.visits(self.advance(pinned)))[self.members]
            if self.shares.max() <= 1000:
                break
        with np.errstate(invalid="ignore"):
            self.shares /= np.bincount(self.classes, self.shares)[self.classes]

    @lazy
    def unknown(self) -> bool:
        """Whether the long run hangs on which of several moves comes first, each too rare for floats."""
        watched = slice(None) if self.equations.underflows else self.members
        steps = self.equations.solve(np.ones(len(self.mdp.states)))[watched]
        return not (steps.max(initial=0) < TOO_LARGE and np.isfinite(self.shares).all())

    def _on_pins(self, amounts: Floats | float) -> Floats:
        spread = np.zeros(len(self.mdp.states))
        spread[self.pins] = amounts
        return spread

    def advance(self, distribution: Floats) -> Floats:
        """Where those states lead in one step. An ending keeps its share."""
        table = np.stack([distribution, np.zeros(len(distribution))])
        structure.spread(self.mdp, self.probabilities, table)
        return np.asarray(table[1])

    def ahead(self, amounts: Floats) -> Floats:
        """Per pair: the mean of an amount per state, after the move."""
        tables = tables_of(self.mdp)
        return backups.back_up(tables.choices, 0 * tables.ones, 1.0, amounts)

    def average(self, amounts: Floats) -> Floats:
        """P* amounts, with endings counting as 0."""
        if not len(self.members):
            return np.zeros(len(amounts))
        means = np.asarray(np.bincount(self.classes, self.shares * amounts[self.members]), np.float64)
        if len(means) == 1 and not self.mdp.ends.any():
            return np.full(len(amounts), means[0])
        entering = policy_mean(self.mdp, self.probabilities, self.ahead(self._on_pins(means)))
        averages = self.equations.solve(entering)
        averages[self.members] = means[self.classes]
        return averages

    def deviation(self, amounts: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """D amounts, for amounts whose long-run average is 0, and the sizes of the result."""
        until_pinned = self.equations.solve(sizes)
        total = self.equations.solve(amounts)
        return total - self.average(total), until_pinned + self.average(until_pinned)


def too_rare() -> ModelError:
    return ModelError(
        "The policy leaves some states so rarely that its totals are too large to compute. "
        "Use a γ below 1, or a horizon."
    )


@dataclass(frozen=True)
class Term:
    """One term of the expansion: per state, and backed up per pair, each with its sizes."""

    values: Floats
    sizes: Floats
    q: Floats
    q_sizes: Floats


class Expansion:
    """The three terms. Actions compare near γ = 1 as their `q` do, term by term: Pg, r + Ph and Pw."""

    def __init__(self, mdp: MDP, probabilities: Floats) -> None:
        self.mdp = mdp
        self.run = run = LongRun(mdp, probabilities)
        if run.unknown:
            raise too_rare()
        choices = tables_of(mdp).choices
        rewards = policy_mean(mdp, probabilities, choices.rewards)
        reward_sizes = policy_mean(mdp, probabilities, choices.reward_sizes)

        sizes = run.average(reward_sizes)
        gains, q_sizes = without_noise(run.average(rewards), sizes), run.ahead(sizes)
        self.gain = Term(gains, sizes, without_noise(run.ahead(gains), q_sizes), q_sizes)

        bias, sizes = run.deviation(rewards - gains, reward_sizes + abs(gains))
        self.overflows = not sizes.max() < TOO_LARGE
        if self.overflows:  # nearly all the time is spent where it is hardest to leave, which sets the sign
            signs = Equations(mdp, probabilities, 1 - 1e-15).solve(rewards - gains)
            bias = np.where(sizes < TOO_LARGE, bias, np.copysign(np.inf, signs))
        self.bias = Term(
            bias, sizes, choices.rewards + run.ahead(bias), choices.reward_sizes + run.ahead(sizes)
        )

    @lazy
    def third(self) -> Term:
        """Larger where the rewards come sooner."""
        values, sizes = self.run.deviation(-self.bias.values, self.bias.sizes)
        if not sizes.max() < TOO_LARGE:
            raise too_rare()
        return Term(values, sizes, self.run.ahead(values), self.run.ahead(sizes))

    def evaluation(self) -> Evaluation:
        """Each value is infinite by the sign of its gain, or else the bias. So is the start's: where it
        mixes `inf` with `-inf`, the gains decide."""
        mdp, gain, bias = self.mdp, self.gain, self.bias
        start_gain = without_noise(mdp.start.dot(gain.values), mdp.start.dot(gain.sizes))
        values, q = bias.values.copy(), bias.q.copy()
        if not self.overflows:
            backups.clear_rounding(values, bias.sizes, q, bias.q_sizes)
        return Evaluation(
            mdp=mdp,
            gamma=1.0,
            values=ByState(mdp, _limit(gain.values, values)),
            q=_limit(gain.q, q),
            expected_reward=float(_limit(start_gain, from_start(mdp, np.where(mdp.start > 0, values, 0)))),
            gains=ByState(mdp, frozen(gain.values)),
            expected_gain=float(start_gain),
            by_steps_left=None,
        )


def without_noise(amounts: Floats, sizes: Floats) -> Floats:
    return np.where(abs(amounts) <= backups.TIE * sizes, 0.0, amounts)


def _limit(gains: Floats, biases: Floats | float) -> Floats:
    return frozen(np.where(gains == 0, biases, np.copysign(np.inf, gains)))
