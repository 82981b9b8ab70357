"""How good a run was, by exact evaluation. The learners themselves see none of this."""

import math
from dataclasses import dataclass

import numpy as np

from mdpcore import progress, words
from mdpcore.arrays import Flags, Floats, Ints, frozen
from mdpcore.learning.method import Method
from mdpcore.learning.objective import Objective, bonuses
from mdpcore.learning.policies import exploring, greedy_policy, over_row, over_state
from mdpcore.learning.run import Run
from mdpcore.learning.targets import aim_of, best_alike
from mdpcore.learning.tuning import NEARLY_ONE
from mdpcore.linear.equations import Equations, policy_mean
from mdpcore.model.policy import Policy
from mdpcore.model.signatures import checked
from mdpcore.planning import Evaluation, Solution, chain, evaluate, solve

ENOUGH = 0.95  # of the gap from the uniform policy to the optimum
TIE = 1e-5  # of the largest reward, for a target that was found by climbing


@dataclass(frozen=True)
class Caution:
    """What two policies are worth while a share ε of the moves is made at random."""

    learned: float
    optimal: float


@dataclass(frozen=True, eq=False)
class Review:
    """A run beside the optimum. Where γ = 1 and the optimum has no finite total, all is reward per step.

    The curve, the optimum and the losses include any entropy bonus.
    """

    solution: Solution
    objective: Objective
    target: Policy | None  # in place of the optimum: the soft one, or the best found for states alike
    optimum: float
    earned: Evaluation | None  # with a bonus: what the learned policy is worth without it
    best: Flags  # per pair: the best actions, bonus aside
    stake: float  # the size of the optimum or, where that is 0, the cost of the least mistake
    curve: Floats  # per snapshot; the first is that of the uniform policy
    capped: Floats  # the same for wording: a finite total that overflowed is not infinite here
    agreement: Floats  # per state: the chance of taking a best action, or of acting as a mixed target does
    losses: Floats  # per state: its part of the shortfall from the optimum
    exact: Floats  # per state: the values that the method aims at
    errors: Floats  # per snapshot: its root mean square distance from them; nan if it learns no values
    predicts: bool  # whether the policy was given, so that only `errors` judge the run
    caution: Caution | None  # set where the policy rightly gives up some of the optimum

    @property
    def per_step(self) -> bool:
        return self.objective.per_step

    @property
    def reached(self) -> float:
        return float(self.curve[-1])

    @property
    def gap_closed(self) -> float:
        """The share of the way from the uniform policy to the optimum; 1 where there is no way to go."""
        uniform = float(self.curve[0])
        if math.isclose(self.reached, self.optimum, rel_tol=1e-9) or self.reached > self.optimum:
            return 1.0
        if math.isinf(self.reached):
            return 0.0
        gap = self.optimum - uniform if math.isfinite(uniform) else max(abs(self.optimum), abs(self.reached))
        return 1 - (self.optimum - self.reached) / gap if gap > 0 else 0.0

    @property
    def fell_short(self) -> bool:
        """One awful action makes the gap flatter any policy, so being 5% off the optimum counts too."""
        short = self.gap_closed < ENOUGH or self.optimum - self.reached > (1 - ENOUGH) * self.stake
        return short and not self.predicts and self.caution is None

    @property
    def differing(self) -> Ints:
        """The states where a best action has under 95%, the costliest first. One stands for its row."""
        states = np.unique(self.solution.mdp.looks[self.agreement < 0.95])
        return states[np.lexsort((self.agreement[states], -self.losses[states]))]


@checked
def review(run: Run) -> Review:
    """Evaluate every snapshot, and share the shortfall out among the states.

    V*(start) − V(start) = Σ_s d(s) Σ_a π(a|s) (V*(s) − Q*(s,a)), where d counts the learned policy's
    discounted visits (the performance difference lemma of Kakade and Langford, 2002).
    """
    mdp, chances = run.mdp, run.policy.probabilities
    solution = solve(mdp, run.gamma)
    objective, target = aim_of(solution, run.tuning.entropy)
    if mdp.alike and not run.record.predicts:
        target = best_alike(objective, run.policy)
    per_step, curve, method = objective.per_step, _curve(run, objective), run.record
    near = solution if run.gamma < 1 else solve(mdp, NEARLY_ONE)
    regrets = np.where(near.best, 0.0, near.values.array[mdp.pair_states] - near.q)
    least = float(regrets[regrets > 0].min(initial=math.inf))
    if target is None:
        optimum = solution.expected_gain if per_step else solution.expected_reward
        best, agreeing = solution.best, chances * solution.best
        exact = yardstick(method, run.first, run.gamma) if method.predicts else solution.values.array
    else:
        optimum, aimed = objective.worth(target), target.probabilities
        exact, advantages, _ = objective.slope(aimed)
        forgone = bonuses(mdp, aimed, objective.entropy) - bonuses(mdp, chances, objective.entropy)
        regrets = forgone - advantages
        best, agreeing = _against(target, objective.entropy, advantages, chances)
        best = best if mdp.alike else solution.best
    visits = Equations(mdp, chances, near.gamma).visits(np.array(mdp.start))
    losses = np.bincount(mdp.looks, visits * policy_mean(mdp, chances, regrets), len(visits))
    may_be_cautious = target is None and -math.inf < curve[-1] < optimum
    return Review(
        solution=solution,
        objective=objective,
        target=target,
        optimum=optimum,
        earned=evaluate(mdp, run.policy, run.gamma) if objective.entropy else None,
        best=best,
        stake=abs(optimum) if abs(optimum) > 1e-9 * least else least,
        curve=frozen(curve),
        capped=frozen(_capped(run, curve)),
        agreement=frozen(mdp.ends + mdp.per_state(np.add, agreeing)),
        losses=frozen(np.asarray(losses * objective.scale, np.float64)),
        exact=exact,
        errors=frozen(_errors(run, exact)),
        predicts=method.predicts,
        caution=_caution(run, near, objective) if may_be_cautious else None,
    )


def _against(target: Policy, entropy: float, advantages: Floats, chances: Floats) -> tuple[Flags, Floats]:
    """Per pair: whether it is best, and how much of its chance agrees with the target.

    A state with a row of its own may have tied actions, among which the target's choice means nothing.
    """
    mdp, aimed = target.mdp, target.probabilities
    mixing = (over_row(mdp, np.ones(len(aimed))) > 1) | (entropy > 0)
    tied = advantages >= over_state(mdp, np.maximum, advantages) - TIE * np.abs(mdp.expected_rewards).max()
    best = np.where(mixing, aimed > ENOUGH, tied)
    return best, np.where(mixing, np.minimum(aimed, chances), chances * tied)


def _errors(run: Run, exact: Floats) -> Floats:
    count = len(run.snapshots)
    if not run.record.learns_values:
        return np.full(count, np.nan)
    misses = np.array([run.values_at(at) - exact for at in range(count)])[:, ~run.mdp.absorbing]
    return np.asarray(np.sqrt((misses**2).sum(axis=1) / max(1, misses.shape[1])))


def yardstick(method: Method, policy: Policy, gamma: float) -> Floats:
    """Per state: the values of the policy for a prediction method, and of the optimum for any other."""
    worth = evaluate(policy.mdp, policy, gamma) if method.predicts else solve(policy.mdp, gamma)
    return np.asarray(worth.values.array)


def _caution(run: Run, optimum: Solution, objective: Objective) -> Caution | None:
    """An on-policy method whose ε never fades aims at the best ε-greedy policy (Sutton and Barto, 5.4).

    It is rightly cautious if, both exploring, it beats the optimum by most of what that best one does,
    and if it gets to an end where that one does.
    """
    mdp, epsilon = run.mdp, run.tuning.exploration
    if not run.record.on_policy or run.tuning.adaptive or not epsilon:
        return None

    def worth(policy: Policy) -> float:
        return objective.worth(exploring(policy, epsilon))

    best, met = optimum.policy, set[bytes]()
    while (key := best.probabilities.tobytes()) not in met and len(met) < 100:  # policy iteration
        met.add(key)
        best = greedy_policy(mdp, evaluate(mdp, exploring(best, epsilon), optimum.gamma).q)
    learned, bold = worth(run.policy), worth(optimum.policy)
    gains = learned > bold and not math.isclose(learned, bold, rel_tol=1e-9)
    if not gains or learned - bold < worth(best) - learned:
        return None
    stuck = chain(mdp, best).expected_steps < chain(mdp, run.policy).expected_steps == math.inf
    return None if stuck else Caution(learned, bold)


def _curve(run: Run, objective: Objective) -> Floats:
    if run.record.predicts:
        return np.full(len(run.snapshots), objective.worth(run.first))
    scores = np.empty(len(run.snapshots))
    for index in range(len(scores)):
        with progress.part(index, len(scores)):
            scores[index] = objective.worth(run.policy_at(index))
    return scores


def _capped(run: Run, curve: Floats) -> Floats:
    capped = curve.copy()
    for index in np.flatnonzero(np.isinf(curve)).tolist():
        with progress.part(index, len(curve)):
            gain = evaluate(run.mdp, run.policy_at(index), run.gamma).expected_gain
        capped[index] = words.capped(curve[index], endless=gain)
    return capped
