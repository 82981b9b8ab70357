"""The MDP: valid, immutable, with labels outside and sparse arrays inside."""

import copy
import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, TypeVar

import numpy as np
import scipy

from mdpcore.arrays import Flags, Floats, Fractions, Indices, Ints, frozen
from mdpcore.errors import ModelError, Problem, quoted
from mdpcore.lazy import lazy
from mdpcore.model import checker
from mdpcore.model.numbers import Column
from mdpcore.model.table import Rows, label, text_table
from mdpcore.model.variables import Variable

Value = TypeVar("Value")
Groups = Collection[Collection[object]]
Typed = tuple[Column, Column, Mapping[int, Fraction]]


@dataclass(frozen=True)
class ExactNumbers:
    """The MDP's arrays of the same names, holding Fractions."""

    probabilities: Fractions
    rewards: Fractions
    expected_rewards: Fractions
    start: Fractions


class MDP:
    """A finite Markov decision process that maximises reward.

    `rows` is a DataFrame or (state, action, next_state, probability, reward) tuples. `start` is a
    state or {state: weight}; without it, the first row's state. `goals` are the endings that count as a
    success. `alike` holds groups of states that a learner cannot tell apart. Raises ModelError with every
    problem.

    A *pair* is an allowed state and action, and an *outcome* is one possible result of a pair.
    State s owns pairs `state_offsets[s]:state_offsets[s + 1]`, and none if it ends the episode.
    Pair p owns outcomes `pair_offsets[p]:pair_offsets[p + 1]`. All arrays are read-only.
    """

    states: tuple[str, ...]
    actions: tuple[str, ...]
    start: Floats  # per state; adds up to 1
    state_offsets: Ints
    pair_states: Indices
    pair_actions: Indices  # positions in `actions`
    pair_offsets: Ints
    expected_rewards: Floats  # per pair
    next_states: Indices  # per outcome; one pair may reach a state by several outcomes
    probabilities: Floats  # per outcome; positive
    rewards: Floats  # per outcome
    outcome_rows: Ints  # per outcome: the id of its row, negative where a rule made it
    goals: Flags  # per state: whether reaching it counts as a success
    alike: tuple[tuple[int, ...], ...]  # the positions of the states in each group that looks alike
    costs: bool  # whether the user thinks in costs; `rewards` are then their negatives
    variables: tuple[Variable, ...]  # a script's
    averaged: bool  # whether outcomes that differed only in reward are one, which pays their mean

    def __init__(
        self, rows: Rows, start: object = None, goals: Collection[object] = (), alike: Groups = ()
    ) -> None:
        table = text_table(rows)
        weights = start if isinstance(start, Mapping) else {} if start is None else {label(start): 1}
        typed = {label(state): label(weight) for state, weight in weights.items()}
        goals = [goals] if isinstance(goals, str) else goals
        self._adopt(checker.check(table.assign(line=table.index + 1), typed), False, goals, alike)

    @classmethod
    def from_layout(
        cls, layout: checker.Layout, costs: bool, goals: Collection[object] = (), alike: Groups = ()
    ) -> "MDP":
        mdp = cls.__new__(cls)
        mdp._adopt(layout, costs, goals, alike)
        return mdp

    def _adopt(self, layout: checker.Layout, costs: bool, goals: Collection[object], alike: Groups) -> None:
        rewards = 0.0 - layout.rewards if costs else layout.rewards
        pair_offsets = np.searchsorted(layout.outcome_pairs, np.arange(len(layout.pair_states) + 1))
        self.__setstate__(
            {
                "states": layout.states,
                "actions": layout.actions,
                "state_offsets": np.searchsorted(layout.pair_states, np.arange(len(layout.states) + 1)),
                "pair_states": layout.pair_states.astype(np.int32),
                "pair_actions": layout.pair_actions.astype(np.int32),
                "pair_offsets": pair_offsets,
                "next_states": layout.next_states.astype(np.int32),
                "outcome_rows": layout.outcome_rows,
                "costs": costs,
                "variables": layout.variables,
                "averaged": layout.averaged,
            }
        )
        typed = layout.typed_probabilities, layout.typed_rewards, layout.start
        self._set_numbers(layout.probabilities, rewards, typed)
        self.__setstate__({"goals": self.flags(goals), "alike": self._checked_groups(alike)})

    def _set_numbers(self, probabilities: Floats, rewards: Floats, typed: Typed) -> None:
        start = np.zeros(len(self.states))
        start[list(typed[2])] = [float(weight) for weight in typed[2].values()]
        means = np.add.reduceat(probabilities * rewards, self.pair_offsets[:-1])
        arrays = {"probabilities": probabilities, "rewards": rewards, "expected_rewards": means}
        self.__setstate__({**arrays, "start": start, "_typed": typed})

    def with_numbers(self, probabilities: Floats, rewards: Floats, typed: Typed) -> "MDP":
        """The same outcomes with other numbers, which the caller has checked."""
        mdp = copy.copy(self)
        mdp._set_numbers(probabilities, rewards, typed)
        return mdp

    def _checked_groups(self, alike: Groups) -> tuple[tuple[int, ...], ...]:
        """A state that only stays put is an ending to a learner, and is left out."""
        if any(isinstance(group, str) or not isinstance(group, Collection) for group in alike):
            raise ModelError('Give the states that look alike in groups, as in alike=[["a", "b"]].')
        groups, problems = [sorted(set(map(self.position, group))) for group in alike], []
        for at, count in Counter(at for group in groups for at in group).items():
            if count > 1:
                raise ModelError(
                    f"State {quoted(self.states[at])} is in two groups that look alike. Join them."
                )
        for first, *others in filter(None, groups):
            actions = set(self.actions_in(self.states[first]))
            for state in (self.states[at] for at in others):
                if odd := sorted(actions.symmetric_difference(self.actions_in(state))):
                    both = quoted(self.states[first]), quoted(state)
                    finding = f"only {both[odd[0] not in actions]} has the action {quoted(odd[0])}"
                    remedy = "Give them the same actions, or take the mark off."
                    text = f"States {' and '.join(both)} look alike, but {finding}. {remedy}"
                    problems.append(Problem(text, state=state))
        if problems:
            raise ModelError(problems)
        acting = (tuple(at for at in group if not self.absorbing[at]) for group in groups)
        return tuple(sorted(group for group in acting if len(group) > 1))

    def __getstate__(self) -> dict[str, Any]:
        """Without what is computed on first use, to which another thread may be adding."""
        return {name: value for name, value in vars(self).copy().items() if not hasattr(type(self), name)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Keeps read-only views, so that `arrays.unfrozen` need not copy."""
        vars(self).update({k: frozen(v.view()) if isinstance(v, np.ndarray) else v for k, v in state.items()})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("An MDP cannot be changed. Build a new one.")

    def __repr__(self) -> str:
        outcomes = len(self.next_states)
        return f"<MDP: {len(self.states)} states, {len(self.actions)} actions, {outcomes} outcomes>"

    @lazy
    def index(self) -> Mapping[str, int]:
        """Each state's position in `states`."""
        return {state: position for position, state in enumerate(self.states)}

    @lazy
    def action_counts(self) -> Ints:
        """Per state: how many actions it allows."""
        return frozen(self.state_offsets[1:] - self.state_offsets[:-1])

    @lazy
    def ends(self) -> Flags:
        """Per state: whether it ends the episode."""
        return frozen(np.equal(self.action_counts, 0))

    @lazy
    def absorbing(self) -> Flags:
        """Per state: whether it ends the episode, or only stays put, for certain and for nothing."""
        sources = self.pair_states[self.outcome_pairs]
        eventful = sources[(self.next_states != sources) | (self.rewards != 0)]
        return frozen(np.equal(np.bincount(eventful, minlength=len(self.states)), 0))

    @lazy
    def choosing(self) -> Ints:
        """The positions of the states that allow more than one action."""
        return frozen(np.flatnonzero(self.action_counts > 1))

    @lazy
    def looks(self) -> Ints:
        """Per state: the first of those that look like it, whose row a learner uses for them all."""
        looks = np.arange(len(self.states))
        for group in self.alike:
            looks[list(group)] = group[0]
        return frozen(looks)

    @lazy
    def shared_pairs(self) -> Ints:
        """Per pair: the same action in that row."""
        shifts = self.state_offsets[self.looks] - self.state_offsets[:-1]
        return frozen(np.arange(len(self.pair_states)) + shifts[self.pair_states])

    @property
    def first_pairs(self) -> Ints:
        """Per state: its first pair, or -1 where the episode ends."""
        return np.where(self.ends, -1, self.state_offsets[:-1])

    @lazy
    def outcome_pairs(self) -> Ints:
        """Per outcome: its pair."""
        return frozen(np.repeat(np.arange(len(self.pair_states)), np.diff(self.pair_offsets)))

    @property
    def gross_rewards(self) -> Floats:
        """Per pair: what its expected reward would be if no outcomes cancelled."""
        return np.add.reduceat(self.probabilities * abs(self.rewards), self.pair_offsets[:-1])

    @lazy
    def transitions(self) -> "scipy.sparse.csr_array":
        """P[pair, next state], with repeated outcomes added. Shared: never change it."""
        arrays = (self.probabilities, self.next_states, self.pair_offsets.astype(np.int32))
        matrix = scipy.sparse.csr_array(arrays, shape=(len(self.pair_states), len(self.states)), copy=True)
        matrix.sum_duplicates()
        return matrix

    def label_of(self, state: object) -> str:
        """The values of state variables may come as a tuple, such as (3, "up")."""
        return (
            f"({', '.join(map(label, state))})" if self.variables and type(state) is tuple else label(state)
        )

    def position(self, state: object) -> int:
        """Where the state with that label stands in `states`. Raises ModelError if there is none."""
        if (name := self.label_of(state)) not in self.index:
            raise ModelError(f"The model has no state {quoted(name)}.")
        return self.index[name]

    def flags(self, states: Collection[object]) -> Flags:
        """Per state: whether it is among those labels."""
        return np.isin(np.arange(len(self.states)), [self.position(state) for state in states])

    def pairs(self, state: int) -> range:
        """The pairs of the state at that position."""
        return range(self.state_offsets[state], self.state_offsets[state + 1])

    def pair(self, state: object, action: object) -> int:
        """The pair with those labels. Raises ModelError if there is none."""
        position, actions = self.position(state), self.actions_in(state)
        if label(action) not in actions:
            raise ModelError(f"The state {quoted(label(state))} has no action {quoted(label(action))}.")
        return self.pairs(position)[actions.index(label(action))]

    def outcomes(self, pair: int) -> range:
        return range(self.pair_offsets[pair], self.pair_offsets[pair + 1])

    def per_state(self, operation: np.ufunc, per_pair: np.ndarray) -> np.ndarray:
        """Reduce over each state's pairs, as with `np.add` or `np.maximum`. An ending gets 0."""
        acting = ~self.ends
        reduced = np.zeros_like(per_pair, shape=len(acting))
        reduced[acting] = operation.reduceat(per_pair, self.state_offsets[:-1][acting])
        return reduced

    def action_of(self, pair: int) -> str:
        return self.actions[int(self.pair_actions[pair])]

    def actions_in(self, state: object) -> tuple[str, ...]:
        """The actions that a state allows, by its label."""
        return tuple(map(self.action_of, self.pairs(self.position(state))))

    @property
    def typed(self) -> Typed:
        """The outcomes' probabilities and rewards as typed, and the start weights by position."""
        return vars(self)["_typed"]  # type: ignore[no-any-return]

    @lazy
    def exact(self) -> ExactNumbers:
        """The numbers as the user typed them. Built on first use, and slow on large models."""
        typed_probabilities, typed_rewards, weights = self.typed
        firsts = self.pair_offsets[:-1]
        probabilities, sums = checker.share_out(
            typed_probabilities.fractions(), typed_probabilities.blank, firsts
        )
        probabilities = probabilities / sums[self.outcome_pairs]
        rewards = typed_rewards.fractions() * (-1 if self.costs else 1)
        start = np.array([weights.get(state, Fraction(0)) for state in range(len(self.states))])
        return ExactNumbers(probabilities, rewards, np.add.reduceat(probabilities * rewards, firsts), start)

    @lazy
    def fingerprint(self) -> str:
        """Equal for models with the same labels and numbers, as typed."""
        *columns, weights = self.typed
        told = [self.states, self.actions, self.costs, self.variables, self.averaged, self.alike, weights]
        digest = hashlib.sha256(json.dumps(told, default=str).encode())
        for column in columns:
            digest.update(column.content())
        structure = (self.state_offsets, self.pair_actions, self.pair_offsets, self.next_states, self.goals)
        for array in structure:
            digest.update(np.asarray(array).tobytes())
        return digest.hexdigest()


class ByState(Mapping[str, Value], Generic[Value]):
    """One result per state, looked up by label. `array` holds them in the order of `mdp.states`."""

    def __init__(self, mdp: MDP, array: Sequence[Value] | np.ndarray) -> None:
        self.mdp = mdp
        self.array: Any = array

    def __getitem__(self, state: object) -> Value:
        value = self.array[self.mdp.index[self.mdp.label_of(state)]]
        return value.item() if isinstance(value, np.generic) else value  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[str]:
        return iter(self.mdp.states)

    def __len__(self) -> int:
        return len(self.mdp.states)

    def __repr__(self) -> str:
        return repr(dict(self))
