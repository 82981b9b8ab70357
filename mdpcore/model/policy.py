"""Policies: a probability for each allowed state-action pair."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from mdpcore.arrays import Floats, Fractions, Ints, frozen
from mdpcore.errors import ModelError, Problem, quoted
from mdpcore.lazy import lazy
from mdpcore.model import numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.model.checker import LARGEST_MISS, NOISE
from mdpcore.model.mdp import MDP
from mdpcore.model.table import label

PolicyLike = Mapping[Any, Any]
"""A Policy, or a mapping from state to an action or to {action: probability}."""


class Policy(Mapping[str, str | dict[str, float]]):
    """Maps each state that has actions to its action or, in a random policy, to {action: probability}.

    `probabilities` holds one probability per pair of `mdp`.
    """

    def __init__(self, mdp: MDP, probabilities: Floats) -> None:
        self.mdp = mdp
        self.probabilities = frozen(probabilities)

    def __reduce__(self) -> tuple[type["Policy"], tuple[MDP, Floats]]:
        return Policy, (self.mdp, self.probabilities)

    @classmethod
    def from_pairs(cls, mdp: MDP, pairs: np.ndarray) -> "Policy":
        """The policy that takes the given pair in each state; negative entries are skipped."""
        probabilities = np.zeros(len(mdp.pair_states))
        probabilities[pairs[pairs >= 0]] = 1.0
        return cls(mdp, probabilities)

    @classmethod
    def uniform(cls, mdp: MDP) -> "Policy":
        return cls(mdp, 1.0 / mdp.action_counts[mdp.pair_states])

    @lazy
    def is_deterministic(self) -> bool:
        return bool(np.count_nonzero(self.probabilities) == len(self))

    @lazy
    def likeliest_pairs(self) -> Ints:
        """Per state: its likeliest pair (the first, on a tie), or -1 where the episode ends."""
        order = np.lexsort((-self.probabilities, self.mdp.pair_states))
        return frozen(np.append(order, -1)[self.mdp.first_pairs])

    def fractions(self) -> Fractions:
        """`probabilities` as Fractions that add up to exactly 1 in each state."""
        distinct, cells = np.unique(self.probabilities, return_inverse=True)
        exact = np.array([numbers.exact(value) for value in distinct.tolist()], dtype=object)[cells]
        return np.asarray(exact / self.mdp.per_state(np.add, exact)[self.mdp.pair_states])

    def chances(self, state: object) -> dict[str, float]:
        """The probability of each action that the state allows."""
        pairs = self.mdp.pairs(self.mdp.index[self.mdp.label_of(state)])
        return {self.mdp.action_of(pair): float(self.probabilities[pair]) for pair in pairs}

    def __getitem__(self, state: object) -> str | dict[str, float]:
        chances = self.chances(state)
        if not chances:
            raise KeyError(state)
        return max(chances, key=chances.__getitem__) if self.is_deterministic else chances

    def __iter__(self) -> Iterator[str]:
        return (state for state, ends in zip(self.mdp.states, self.mdp.ends, strict=True) if not ends)

    def __len__(self) -> int:
        return len(self.mdp.states) - int(np.count_nonzero(self.mdp.ends))

    def __repr__(self) -> str:
        return f"Policy({dict(self)!r})"


def as_policy(
    mdp: MDP, policy: PolicyLike, parameters: Mapping[str, Fraction] = numbers.NO_PARAMETERS
) -> Policy:
    """Check a policy argument against the model. States with one action may be left out.

    A chance that is text may use the `parameters`.
    """
    if isinstance(policy, Policy) and policy.mdp is mdp:
        return policy
    if isinstance(policy, Policy) and same_pairs(policy.mdp, mdp):
        return Policy(mdp, policy.probabilities)
    if not isinstance(policy, Mapping | pd.Series):
        raise ModelError(
            "A policy maps each state to an action, or to {action: probability}. "
            "Give such a mapping, project.policy(name), or a result's .policy."
        )
    probabilities = (mdp.action_counts[mdp.pair_states] == 1).astype(np.float64)
    undecided = mdp.action_counts > 1
    problems, read = [], cache(lambda text: float(numbers.parse(text, parameters)))
    for key, choice in policy.items():
        state = mdp.label_of(key)
        try:
            if state not in mdp.index:
                raise ValueError("the model has no such state.")
            position = mdp.index[state]
            undecided[position] = False
            if not mdp.ends[position]:
                probabilities[mdp.pairs(position)] = _chances(mdp.actions_in(state), choice, read)
        except ValueError as error:
            problems.append(Problem(f"Policy, state {quoted(state)}: {error}", state=state))
    for state in (mdp.states[position] for position in np.flatnonzero(undecided)):
        finding = f"no action is chosen. Pick one of {_listed(mdp.actions_in(state))}."
        problems.append(Problem(f"Policy, state {quoted(state)}: {finding}", state=state))
    if problems:
        raise ModelError(problems)
    return Policy(mdp, probabilities)


def same_pairs(one: MDP, other: MDP) -> bool:
    return (
        (one.states, one.actions) == (other.states, other.actions)
        and np.array_equal(one.state_offsets, other.state_offsets)
        and np.array_equal(one.pair_actions, other.pair_actions)
    )


def _chances(actions: tuple[str, ...], choice: object, read: Callable[[str], float]) -> list[float]:
    chances = dict.fromkeys(actions, 0.0)
    for key, typed in (choice if isinstance(choice, Mapping) else {label(choice): 1.0}).items():
        action = label(key)
        if action not in chances:
            raise ValueError(f"there is no action {quoted(action)}. Pick one of {_listed(actions)}.")
        try:
            chances[action] = typed if isinstance(typed, float) else read(label(typed))
            if not chances[action] >= 0:
                raise NumberError("is not between 0 and 1")
        except NumberError as error:
            raise ValueError(f"the probability {quoted(label(typed))} of {quoted(action)} {error}.") from None
    total = sum(chances.values())
    if abs(total - 1) > LARGEST_MISS + NOISE:
        raise ValueError(f"the probabilities add up to {total:.6g}. Make them add up to 1.")
    return [chance / total for chance in chances.values()]


def _listed(actions: tuple[str, ...]) -> str:
    return ", ".join(map(quoted, actions[:8])) + (", …" if len(actions) > 8 else "")
