"""A project's model at any value of one parameter, without compiling the Draft each time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import SupportsFloat

import numpy as np

from mdpcore.arrays import Floats, Ints
from mdpcore.errors import ModelError, quoted
from mdpcore.model import arithmetic, checker, numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.model.mdp import MDP
from mdpcore.model.numbers import NumberColumn
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.project import Project
from mdpcore.project.edits.parameters import names_in_mixes

SCANNED = 65  # values across the range
UNREMARKABLE = 0.4671423  # a share of an interval at which no tie and no zero is to be expected

Parameters = Mapping[str, Fraction]


class InvalidError(Exception):
    """The model has problems at the value that is the argument."""


class _Varying:
    """A column, of which only the texts that use the parameter are read again."""

    def __init__(self, column: NumberColumn, name: str) -> None:
        self._fixed = column.floats()[0]
        used = np.unique(column.codes)
        texts = dict(zip(used.tolist(), column.texts.take(used).tolist(), strict=True))
        degrees = {
            code: arithmetic.degree(numbers.expression(t), name) for code, t in texts.items() if name in t
        }
        codes = [code for code, degree in degrees.items() if degree]
        self.degree = max(degrees.values(), default=0)
        self._texts = [texts[code] for code in codes]
        self._cells = np.flatnonzero(np.isin(column.codes, codes))
        self._positions = np.searchsorted(codes, column.codes[self._cells])

    def at(self, parameters: Parameters) -> Floats:
        values = self._fixed.copy()
        read = np.array([float(numbers.parse(text, parameters)) for text in self._texts])
        values[self._cells] = read[self._positions]
        return values


class _Chances:
    """The outcomes' probabilities. Actions that are typed alike are shared out and checked once."""

    def __init__(self, column: NumberColumn, pair_offsets: Ints, name: str) -> None:
        texts = [column.codes[first:after].tobytes() for first, after in pairwise(pair_offsets.tolist())]
        _, examples, kinds = np.unique(np.array(texts, object), return_index=True, return_inverse=True)
        firsts, sizes = pair_offsets[:-1], np.diff(pair_offsets)
        self._sizes = sizes[examples]
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._cells = np.arange(len(column.codes)) + np.repeat(self._firsts[kinds] - firsts, sizes)
        distinct = column.take(np.unique(self._cells, return_index=True)[1])
        self.typed, self._blank = _Varying(distinct, name), distinct.blank

    def at(self, parameters: Parameters) -> Floats | None:
        """None where the checker would refuse them."""
        shares, sums = checker.share_out(self.typed.at(parameters), self._blank, self._firsts)
        if abs(sums - 1).max() > checker.LARGEST_MISS + checker.NOISE or shares.min() < 0:
            return None
        return np.asarray((shares / np.repeat(sums, self._sizes))[self._cells])


class Family:
    """The models from `low` to `high`. They all have the states and pairs of `template`.

    Raises ModelError if there is no such parameter or range, or no valid model was found in it.
    """

    scanned = SCANNED
    steady = True  # False where they differ in their pairs after all, as a script's may
    steps: Sequence[float] = ()  # the only values, if the parameter has a step

    def __init__(
        self, project: Project, name: str, low: str | SupportsFloat, high: str | SupportsFloat
    ) -> None:
        self.project, self.name = project, name
        ends = [project.with_parameters(**{name: end}).draft.parameters[name].value for end in (low, high)]
        self.low, self.high = (float(numbers.parse(end)) for end in ends)
        if self.low >= self.high:
            raise ModelError(
                f"The range of {quoted(name)} is from {ends[0]} to {ends[1]}. "
                "Its low end must be below its high end."
            )
        self.current = float(project.draft.parameter_values.get(name, self.low))
        self._prepare()

    def _prepare(self) -> None:
        project, name = self.project, self.name
        self.template = mdp = self._compile()
        probabilities, rewards, weights = mdp.typed
        assert isinstance(probabilities, NumberColumn) and isinstance(rewards, NumberColumn)
        self._typed = probabilities, rewards
        self._layout = checker.Layout(
            states=mdp.states,
            actions=mdp.actions,
            pair_states=mdp.pair_states.astype(np.int64),
            pair_actions=mdp.pair_actions.astype(np.int64),
            outcome_pairs=mdp.outcome_pairs,
            outcome_rows=mdp.outcome_rows,
            next_states=mdp.next_states.astype(np.int64),
            probabilities=mdp.probabilities,
            rewards=0.0 - mdp.rewards if mdp.costs else mdp.rewards,
            typed_probabilities=probabilities,
            typed_rewards=rewards,
            start=weights,
            notes=(),
        )
        self._chances = _Chances(probabilities, mdp.pair_offsets, name)
        self._rewards = _Varying(rewards, name)
        self._starts = {mdp.index[label]: s.start for label, s in project.draft.states.items() if s.start}

    @property
    def is_linear(self) -> bool:
        """Whether every policy's values are linear in the parameter."""
        return self._chances.typed.degree == 0 and self._rewards.degree <= 1

    def spaced(self, count: int) -> list[float]:
        """Evenly spaced values from `low` to `high`, without the rounding error of the spacing."""
        low, high = numbers.exact(self.low), numbers.exact(self.high)
        inner = (float(low + (high - low) * step / (count - 1)) for step in range(1, count - 1))
        return [self.low, *inner, self.high]

    def nearest(self, value: float) -> float:
        """Of the `steps`, if there are any."""
        return self.steps[int(np.abs(np.subtract(self.steps, value)).argmin())] if self.steps else value

    def _compile(self) -> MDP:
        """At an unremarkable value, since the checker drops outcomes whose probability is 0."""
        width = self.high - self.low
        across = [self.low + width * (step + UNREMARKABLE) / 16 for step in range(16)]
        nearby = [self.current + side * width * UNREMARKABLE * 1e-5 for side in (1, -1)]
        for value in (across[7], *nearby, *across):
            if mdp := self._valid(value):
                return mdp
        raise self.nowhere_valid()

    def _valid(self, value: float) -> MDP | None:
        return self.project.with_parameters(**{self.name: value}).draft.checked.mdp

    def _read(self, value: float) -> tuple[Parameters, Floats, Floats, Mapping[int, Fraction]]:
        """The parameters, and the probabilities, rewards and start weights that follow."""
        parameters = {**self._typed[1].parameters, self.name: numbers.exact(value)}
        try:
            probabilities, rewards = self._chances.at(parameters), self._rewards.at(parameters)
            weights = {state: numbers.parse(text, parameters) for state, text in self._starts.items()}
        except NumberError:
            raise InvalidError(value) from None
        total = sum(weights.values())
        if probabilities is None or (weights and (min(weights.values()) < 0 or not total)):
            raise InvalidError(value)
        start = {state: weight / total for state, weight in weights.items()} or self._layout.start
        return parameters, probabilities, rewards, start

    def at(self, value: float) -> MDP:
        """Raises InvalidError where the checker would find problems."""
        parameters, probabilities, rewards, start = self._read(value)
        mdp, columns = self.template, [replace(column, parameters=parameters) for column in self._typed]
        if probabilities.all():
            return mdp.with_numbers(
                probabilities, 0.0 - rewards if mdp.costs else rewards, (columns[0], columns[1], start)
            )
        layout, kept = self._layout, np.flatnonzero(probabilities)
        changed = replace(
            layout,
            outcome_pairs=layout.outcome_pairs[kept],
            outcome_rows=layout.outcome_rows[kept],
            next_states=layout.next_states[kept],
            probabilities=probabilities[kept],
            rewards=rewards[kept],
            typed_probabilities=columns[0].take(kept),
            typed_rewards=columns[1].take(kept),
            start=start,
        )
        return MDP.from_layout(changed, mdp.costs, [mdp.states[at] for at in np.flatnonzero(mdp.goals)])

    def is_valid(self, value: float) -> bool:
        try:
            self._read(value)
        except InvalidError:
            return False
        return True

    def check_steady(self) -> None:
        """Raises ModelError unless `steady`."""

    def competitor(self, policy: PolicyLike) -> PolicyLike:
        """Raises ModelError if it fits none of the models. A mix that uses the parameter stays as typed."""
        if (
            not isinstance(policy, Policy)
            and isinstance(policy, Mapping)
            and self.name in names_in_mixes(policy)
        ):
            return policy
        return as_policy(self.template, policy, self.project.draft.parameter_values)

    def policy_at(self, policy: PolicyLike, mdp: MDP, value: float) -> Policy:
        """A competitor on the model at that value. Raises ModelError if it does not fit."""
        return as_policy(
            mdp, policy, {**self.project.draft.parameter_values, self.name: numbers.exact(value)}
        )

    def reason(self, value: float) -> str:
        """The checker's first problem at an invalid value."""
        problems = self.project.with_parameters(**{self.name: value}).draft.checked.problems
        finding = problems[0].message if problems else "The states have other actions there."
        return f"At {self.name} = {value:.6g}: {finding}"

    def nowhere_valid(self) -> ModelError:
        span = f"{quoted(self.name)} from {self.low:.6g} to {self.high:.6g}"
        return ModelError(f"The model is invalid for {span}. {self.reason((self.low + self.high) / 2)}")
