"""The expected rewards of competing policies and of the optimum along a parameter."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import SupportsFloat

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from mdpcore import progress
from mdpcore.arrays import Floats, frozen
from mdpcore.discount.comparison import Overtaking
from mdpcore.discount.points import Point, shortest_decimal
from mdpcore.errors import ModelError
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import PolicyLike
from mdpcore.model.signatures import checked
from mdpcore.planning import Evaluation, check_count, check_gamma, evaluate, solve
from mdpcore.planning.arguments import check_state
from mdpcore.project import Project
from mdpcore.whatif.advantages import CLEAR
from mdpcore.whatif.family import Family
from mdpcore.whatif.peaks import Peak, peak_of
from mdpcore.whatif.script_family import family_of
from mdpcore.whatif.validity import LeftOut, Span, over_valid_spans, split

DWINDLED = 1e-6

_Found = tuple[dict[float, Floats], list[Overtaking], dict[str, Peak], dict[str, tuple[LeftOut, ...]]]


@dataclass(frozen=True, eq=False)
class ParameterCurves:
    """Expected rewards at ascending parameter `values`; NaN at one value within each stretch `left_out`.

    `optimal_values` has a row for each of those values, and a column per state.
    A policy whose choices change with the parameter is `varying`. It has a peak unless its curve is flat.
    A policy is NaN in its own stretches of `policies_left_out`.
    """

    name: str
    values: Floats = field(repr=False)
    optimum: Floats = field(repr=False)
    optimal_values: Floats = field(repr=False)
    policies: Mapping[str, Floats] = field(repr=False)
    crossings: tuple[Overtaking, ...]
    left_out: tuple[LeftOut, ...]
    varying: tuple[str, ...]
    peaks: Mapping[str, Peak]
    policies_left_out: Mapping[str, tuple[LeftOut, ...]]

    def to_frame(self) -> pd.DataFrame:
        """A row per value, with a column for the optimum and one for each policy."""
        table = np.column_stack([self.optimum, *self.policies.values()])
        return pd.DataFrame(table, pd.Index(self.values, name=self.name), ["Optimum", *self.policies])


@checked
def parameter_curves(
    project: Project,
    name: str,
    low: str | SupportsFloat,
    high: str | SupportsFloat,
    gamma: float,
    policies: Mapping[str, PolicyLike] | None = None,
    start: object = None,
    count: int = 101,
    also: Sequence[float] = (),
    per_step: bool = False,
    horizon: int | None = None,
) -> ParameterCurves:
    """Curves through `count` evenly spaced values, the values in `also`, and every crossing and peak.

    They are for `policies`, or else the named ones, and `start` is a state to count from.
    Two crossings of the same policies between neighbouring values hide.
    With `per_step` the results are long-run rewards per step, for γ = 1 where the totals are endless.
    """
    gamma, count = (
        check_gamma(gamma, finite_horizon=horizon is not None),
        check_count(count, "number of values", 2, 10_000),
    )
    family = family_of(project, name, low, high)
    mdp = family.template
    check_state(mdp, start)
    if policies is None:
        policies = {label: project.choices(label, mdp) for label in project.policies}
    rivals = _Rivals(
        family,
        gamma,
        horizon,
        start,
        {label: family.competitor(p) for label, p in policies.items()},
        per_step,
    )
    grid = family.spaced(count)

    def work(spans: list[Span]) -> _Found:
        rows, crossings, peaks = {}, list[Overtaking](), dict[str, Peak]()
        gaps = dict.fromkeys(policies, tuple[LeftOut, ...]())
        for first, last in spans:
            values = [first, *(value for value in sorted({*grid, *also}) if first < value < last), last]
            values = sorted(set(map(family.nearest, values)))
            for value in values:
                progress.report((value - family.low) / (family.high - family.low))
                rows[value] = rivals.row(value)
            for label in policies:
                gaps[label] += (found := rivals.left_out(label, values))
                if not family.steps:
                    values = sorted({*values, *(end for gap in found for end in (gap.low, gap.high))})
                peak = rivals.peak(label, values) if label in rivals.varying else None
                if peak and (label not in peaks or peak.value > peaks[label].value):
                    peaks[label] = peak
            crossings += rivals.crossings(values)
            marked = [*(c.point.value for c in crossings), *(peak.point.value for peak in peaks.values())]
            rows |= {
                value: rivals.row(value)
                for value in map(family.nearest, (*values, *marked))
                if value not in rows
            }
        return rows, sorted(crossings, key=lambda crossing: crossing.point), peaks, gaps

    (rows, crossings, peaks, gaps), left_out = over_valid_spans(family, work)
    blank = np.full(len(policies) + 1 + len(mdp.states), np.nan)
    rows = {(gap.low + gap.high) / 2: blank for gap in left_out} | rows
    table = frozen(np.array([rows[value] for value in sorted(rows)]))
    return ParameterCurves(
        name=name,
        values=frozen(np.array(sorted(rows))),
        optimum=table[:, len(policies)],
        optimal_values=table[:, len(policies) + 1 :],
        policies={label: table[:, column] for column, label in enumerate(policies)},
        crossings=tuple(crossings),
        left_out=left_out,
        varying=rivals.varying,
        peaks=peaks,
        policies_left_out={label: found for label, found in gaps.items() if found},
    )


@dataclass(frozen=True)
class _Worth:
    """An expected reward and reward per step, with the sizes by which to judge their rounding."""

    reward: float
    gain: float
    size: float
    gain_size: float
    problem: str = ""  # why there is none

    @classmethod
    def of(cls, result: Evaluation, state: object) -> "_Worth":
        (reward, gain), values = result.worth_from(state), result.values.array
        size = abs(values[np.isfinite(values)]).max(initial=0)
        return cls(reward, gain, size, abs(result.gains.array).max())

    def lead_over(self, other: "_Worth") -> float:
        """Endless rewards compare by their rate."""
        if not np.isfinite([self.reward, other.reward]).all():
            return self.gain - other.gain
        return self.reward - other.reward

    def sign_over(self, other: "_Worth") -> float:
        finite = np.isfinite([self.reward, other.reward]).all()
        noise = CLEAR * (self.size + other.size if finite else self.gain_size + other.gain_size)
        lead = self.lead_over(other)
        return float(np.sign(lead)) if abs(lead) > noise else 0.0


class _GapError(Exception):
    """A policy is invalid somewhere between two values at which it is valid."""


class _Rivals:
    def __init__(
        self,
        family: Family,
        gamma: float,
        horizon: int | None,
        state: object,
        policies: dict[str, PolicyLike],
        per_step: bool,
    ) -> None:
        self._family, self._gamma, self._state, self._policies = family, gamma, state, policies
        self._horizon, self._per_step = horizon, per_step
        self._first: dict[tuple[str, int], Floats] = {}  # by number of pairs too, which a script may change
        self._varying: set[str] = set()
        self._known: dict[tuple[str, float], _Worth] = {}

    def row(self, value: float) -> Floats:
        """Each policy's expected reward, the optimum's, and the optimal values."""
        mdp = self._family.at(value)
        for label in self._policies:
            self._evaluate(label, mdp, value)
        solution = solve(mdp, self._gamma, self._horizon)
        worths = [*(self._known[label, value] for label in self._policies), _Worth.of(solution, self._state)]
        per_state = (solution.gains if self._per_step else solution.values).array
        return np.append(list(map(self._shown, worths)), per_state[: len(self._family.template.states)])

    def _evaluate(self, label: str, mdp: MDP, value: float) -> None:
        try:
            policy = self._family.policy_at(self._policies[label], mdp, value)
        except ModelError as error:
            finding = error.problems[0].message.removeprefix("Policy, ")
            self._known[label, value] = _Worth(
                np.nan, np.nan, 0, 0, f"At {self._family.name} = {value:.6g}, {finding}"
            )
            return
        first = self._first.setdefault((label, len(policy.probabilities)), policy.probabilities)
        if not np.array_equal(first, policy.probabilities):
            self._varying.add(label)
        self._known[label, value] = _Worth.of(evaluate(mdp, policy, self._gamma, self._horizon), self._state)

    @property
    def varying(self) -> tuple[str, ...]:
        return tuple(label for label in self._policies if label in self._varying)

    def left_out(self, label: str, values: list[float]) -> tuple[LeftOut, ...]:
        def problem(value: float) -> str:
            return self._worth(label, value).problem

        return split({value: not problem(value) for value in values}, lambda at: not problem(at), problem)[1]

    def peak(self, label: str, values: list[float]) -> Peak | None:
        return peak_of(lambda value: self._shown(self._worth(label, value)), values, not self._family.steps)

    def _shown(self, worth: _Worth) -> float:
        return worth.gain if self._per_step else worth.reward

    def _worth(self, label: str, value: float) -> _Worth:
        if (label, value) not in self._known:
            self._evaluate(label, self._family.at(value), value)
        return self._known[label, value]

    def crossings(self, values: list[float]) -> Iterator[Overtaking]:
        accuracy = 1e-14 * (self._family.high - self._family.low)
        for one, other in combinations(self._policies, 2):
            signs = {value: self._worth(one, value).sign_over(self._worth(other, value)) for value in values}
            gaps = [
                value
                for value in values
                if self._worth(one, value).problem or self._worth(other, value).problem
            ]
            for before, after in pairwise(value for value in values if signs[value]):
                if signs[before] == signs[after] or any(before < gap < after for gap in gaps):
                    continue
                try:
                    root = brentq(self._lead, before, after, (one, other), xtol=accuracy, maxiter=500)
                except _GapError:
                    continue
                at = shortest_decimal(root, accuracy)
                # A jump at an end of the span, where a probability vanishes, is no crossing.
                if min(at - values[0], values[-1] - at) > 1e5 * accuracy:
                    winner, loser = (one, other) if signs[after] > 0 else (other, one)
                    yield self._overtaking(at, winner, loser, (before, after))

    def _overtaking(self, at: float, winner: str, loser: str, around: tuple[float, float]) -> Overtaking:
        """A lead that has not dwindled since the values `around` is a jump, as a threshold's is."""
        lead, *others = (abs(self._lead(value, winner, loser)) for value in (at, *around))
        jumps = lead > DWINDLED * max(others)
        if steps := self._family.steps:
            at = steps[bisect_left(steps, at)] if jumps else self._family.nearest(at)
        return Overtaking(Point(at), winner, loser, self._shown(self._worth(winner, at)), jumps)

    def _lead(self, value: float, one: str, other: str) -> float:
        if np.isnan(lead := self._worth(one, value).lead_over(self._worth(other, value))):
            raise _GapError
        return lead
