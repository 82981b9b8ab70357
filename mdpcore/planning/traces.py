"""Value iteration, policy evaluation and policy iteration as in the textbooks, kept sweep by sweep."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Flags, Floats, Ints, frozen
from mdpcore.errors import ModelError, Problem, quoted
from mdpcore.lazy import lazy
from mdpcore.linear.equations import policy_mean
from mdpcore.linear.tables import tables_of
from mdpcore.model import numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.model.checker import number_problem
from mdpcore.model.mdp import MDP, ByState
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import takes_mdp
from mdpcore.model.table import label
from mdpcore.planning import backups, discounted, undiscounted
from mdpcore.planning.arguments import check_count, check_gamma
from mdpcore.planning.long_run import Expansion
from mdpcore.planning.results import Evaluation, actions_by_state
from mdpcore.planning.solving import evaluate, solve

ACCURACY = 1e-9
MOST_SWEEPS = 10_000
MOST_CELLS = 5_000_000  # sweeps times the states and pairs; a larger model gets fewer sweeps


@dataclass(frozen=True, eq=False)
class Sweep:
    """In value iteration, `q` backs up the sweep before, `values` are its maxima, and `policy` takes
    them. Sweep 0 holds the start values, with no policy and no best action. In policy evaluation,
    `values` are the means of `q` under `policy`.

    In policy iteration, `values` and `q` are those of `policy`; the next policy takes `best` actions.
    """

    number: int
    values: ByState[float] = field(repr=False)
    q: Floats = field(repr=False)  # per pair
    best: Flags = field(repr=False)  # per pair
    policy: Policy | None = field(repr=False)
    change: float  # the largest change of a value since the sweep before
    gains: ByState[float] | None = field(default=None, repr=False)  # in policy iteration

    @lazy
    def best_actions(self) -> ByState[list[str]]:
        return actions_by_state(self.values.mdp, self.best)


@dataclass(frozen=True, eq=False)
class Trace:
    gamma: float
    sweeps: tuple[Sweep, ...] = field(repr=False)
    converged: bool  # whether the last sweep has the values that were sought


@takes_mdp
def value_iteration(
    mdp: MDP, gamma: float, start_values: Mapping[Any, Any] | None = None, most_sweeps: int = 3000
) -> Trace:
    """Vₖ = max(r + γPVₖ₋₁), in all states at once. States left out of `start_values` start at 0.

    It has converged once it has settled within 1e-9 of the optimum. At γ = 1 it may grow for ever, or
    settle elsewhere; then it has not.
    """
    return _iterate(mdp, None, gamma, start_values, most_sweeps)


@takes_mdp
def policy_evaluation(
    mdp: MDP,
    policy: PolicyLike,
    gamma: float,
    start_values: Mapping[Any, Any] | None = None,
    most_sweeps: int = 3000,
) -> Trace:
    """Vₖ = r + γPVₖ₋₁ under one policy, and otherwise as `value_iteration`."""
    return _iterate(mdp, as_policy(mdp, policy), gamma, start_values, most_sweeps)


def _iterate(
    mdp: MDP, policy: Policy | None, gamma: float, start_values: Mapping[Any, Any] | None, most_sweeps: int
) -> Trace:
    gamma, last = check_gamma(gamma), _last_sweep(mdp, most_sweeps)
    values = _start_values(mdp, {} if start_values is None else start_values)
    with progress.part(0, 2):
        limit = (solve(mdp, gamma) if policy is None else evaluate(mdp, policy, gamma)).values.array
    choices, sizes = tables_of(mdp).choices, abs(values)
    reachable = bool(np.isfinite(limit).all())
    close = ACCURACY * (abs(limit[np.isfinite(limit)]).max(initial=0) or sizes.max())
    nothing = frozen(np.zeros(len(choices.rewards), bool))
    sweeps = [Sweep(0, ByState(mdp, frozen(values.copy())), frozen(0.0 * nothing), nothing, None, 0.0)]
    for number in range(1, last + 1):
        progress.report((1 + number / last) / 2)
        q, q_sizes, best, pairs = backups.judge(choices, gamma, values, sizes, backups.NOISE)
        taken, before = Policy.from_pairs(mdp, pairs) if policy is None else policy, values
        values, sizes = (policy_mean(mdp, taken.probabilities, each) for each in (q, q_sizes))
        backups.clear_rounding(values, sizes, q, q_sizes)
        change = _largest_change(before, values)
        shown: ByState[float] = ByState(mdp, frozen(values.copy()))
        sweeps.append(Sweep(number, shown, frozen(q), frozen(best), taken, change))
        converged = reachable and change <= close and _largest_change(values, limit) <= close
        if converged or change == 0:
            break
    return Trace(gamma, tuple(sweeps), bool(converged))


@takes_mdp
def policy_iteration(
    mdp: MDP, gamma: float, policy: PolicyLike | None = None, most_sweeps: int = 3000
) -> Trace:
    """Evaluate the policy exactly, take a best action in each state, and repeat (Howard, 1960).

    An action that ties is kept. Without `policy`, each state starts with its first action.
    """
    gamma, last = check_gamma(gamma), _last_sweep(mdp, most_sweeps)
    current = Policy.from_pairs(mdp, mdp.first_pairs) if policy is None else as_policy(mdp, policy)
    sweeps: list[Sweep] = []
    for number in range(last + 1):
        progress.report(1 - 0.9**number)
        certain = np.flatnonzero(current.probabilities == 1)
        pairs = np.full(len(mdp.states), -1)
        pairs[mdp.pair_states[certain]] = certain
        result, best, improved = _improve(mdp, gamma, current.probabilities, pairs)
        change = _largest_change(sweeps[-1].values.array, result.values.array) if sweeps else 0.0
        sweeps.append(Sweep(number, result.values, result.q, frozen(best), current, change, result.gains))
        if np.array_equal(improved, pairs):
            return Trace(gamma, tuple(sweeps), converged=True)
        current = Policy.from_pairs(mdp, improved)
    return Trace(gamma, tuple(sweeps), converged=False)


def _improve(mdp: MDP, gamma: float, probabilities: Floats, pairs: Ints) -> tuple[Evaluation, Flags, Ints]:
    if gamma == 1:
        expansion = Expansion(mdp, probabilities)
        return expansion.evaluation(), *undiscounted.improve(mdp, expansion, pairs)
    return discounted.improve(mdp, gamma, probabilities, pairs)


def _last_sweep(mdp: MDP, most_sweeps: int) -> int:
    affordable = MOST_CELLS // (len(mdp.states) + len(mdp.pair_states))
    return min(check_count(most_sweeps, "number of sweeps", 1, MOST_SWEEPS), affordable)


def _largest_change(before: Floats, after: Floats) -> float:
    changed = before != after  # so that an infinite value that stays has not changed
    return float(abs(after[changed] - before[changed]).max(initial=0))


def _start_values(mdp: MDP, typed: Mapping[Any, Any]) -> Floats:
    if not isinstance(typed, Mapping):
        raise ModelError("The start values map each state to a number.")
    values, problems = np.zeros(len(mdp.states)), []
    for key, cell in typed.items():
        state, text = mdp.label_of(key), label(cell)
        place = f"State {quoted(state)}"
        if state not in mdp.index:
            problems.append(Problem(f"{place} has a start value, but the model has no such state."))
            continue
        try:
            value = values[mdp.index[state]] = float(numbers.parse(text or "0"))
            if value and mdp.ends[mdp.index[state]]:
                raise NumberError("must be 0, since the episode ends there")
        except NumberError as error:
            problems.append(number_problem(place, "start value", text, error))
    if problems:
        raise ModelError(problems)
    return values
