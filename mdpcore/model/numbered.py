"""A model whose states and actions are numbered, from arrays to an MDP without passing through text."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdpcore.arrays import Floats, Indices, Ints, frozen
from mdpcore.kernels import kernel
from mdpcore.lazy import lazy
from mdpcore.model.checker import LARGEST_MISS
from mdpcore.model.mdp import MDP, Typed
from mdpcore.model.numbers import LARGEST, NumberColumn, exact
from mdpcore.model.table import text_column

ROUNDING = 1e-15  # rescaling would bring a sum no closer to 1


class Moves(NamedTuple):
    """As in an `MDP`, but unchecked. `rewards` has one per pair, or one per outcome."""

    state_count: int
    pair_states: Ints
    pair_actions: Ints
    pair_offsets: Ints
    next_states: Indices
    probabilities: Floats
    rewards: Floats


def row_offsets(matrix: Any, rows: Ints) -> Ints:
    """Where each of those rows of a dense or CSR matrix begins, among their entries."""
    offsets = np.zeros(len(rows) + 1, np.int64)
    if isinstance(matrix, np.ndarray):
        _count_cells(matrix, rows, offsets)
    else:
        (matrix.indptr[1:] - matrix.indptr[:-1]).take(rows).cumsum(out=offsets[1:])
    return offsets


def row_entries(matrix: Any, rows: Ints, offsets: Ints) -> tuple[Indices, Floats]:
    """The columns and the values of those entries, as copies."""
    columns, values = np.empty(offsets[-1], np.int32), np.empty(offsets[-1])
    if isinstance(matrix, np.ndarray):
        _copy_cells(matrix, rows, offsets, columns, values)
    else:
        _copy_entries(matrix.indptr.take(rows), matrix.indices, matrix.data, offsets, columns, values)
    return columns, values


@kernel
def _count_cells(matrix: Floats, rows: Ints, offsets: Ints) -> None:
    for at, row in enumerate(rows):
        filled = 0
        for column in range(matrix.shape[1]):
            filled += matrix[row, column] != 0
        offsets[at + 1] = offsets[at] + filled


@kernel
def _copy_cells(matrix: Floats, rows: Ints, offsets: Ints, columns: Indices, values: Floats) -> None:
    for at, row in enumerate(rows):
        entry, end, column = np.uint64(offsets[at]), np.uint64(offsets[at + 1]), np.uint64(0)
        while entry < end and matrix[row, column] == 0:
            column += np.uint64(1)
        filled = 0
        for step in range(end - entry):  # right if they are adjacent, and done by vector instructions
            columns[entry + step], values[entry + step] = column + step, matrix[row, column + step]
            filled += matrix[row, column + step] != 0
        if filled < offsets[at + 1] - offsets[at]:
            while entry < end:  # a zero is written over, which is quicker than a branch
                columns[entry], values[entry] = column, matrix[row, column]
                entry += np.uint64(matrix[row, column] != 0)
                column += np.uint64(1)


@kernel
def _copy_entries(
    firsts: Indices, indices: Indices, data: Floats, offsets: Ints, columns: Indices, values: Floats
) -> None:
    for at, first in enumerate(firsts):
        source, target = np.uint64(first), np.uint64(offsets[at])
        for step in range(np.uint64(offsets[at + 1]) - target):
            columns[target + step], values[target + step] = indices[source + step], data[source + step]


def numbered_mdp(moves: Moves) -> MDP | None:
    """None unless the moves are plainly valid. The checker then finds what is wrong, and words it."""
    divisors, offsets = np.empty(len(moves.pair_states)), np.zeros(moves.state_count + 1, np.int64)
    miss = _survey(*moves[1:], float(LARGEST), divisors, offsets)
    if not miss <= LARGEST_MISS:
        return None
    probabilities, expected = moves.probabilities, moves.rewards
    if miss > ROUNDING:
        probabilities = probabilities / divisors.repeat(np.diff(moves.pair_offsets))
    if len(expected) > len(divisors):
        expected = np.add.reduceat(probabilities * expected, moves.pair_offsets[:-1])
    actions, codes = _used(moves.pair_actions)
    start = np.zeros(moves.state_count)
    start[moves.pair_states[0]] = 1
    mdp = NumberedMDP.__new__(NumberedMDP)
    mdp.__setstate__(
        {
            "states": tuple(map(repr, range(moves.state_count))),
            "actions": tuple(map(repr, actions.tolist())),
            "start": start,
            "state_offsets": offsets.cumsum(),
            "pair_states": moves.pair_states.astype(np.int32),
            "pair_actions": codes.astype(np.int32),
            "pair_offsets": moves.pair_offsets,
            "expected_rewards": expected,
            "next_states": moves.next_states,
            "probabilities": probabilities,
            "goals": np.zeros(moves.state_count, bool),
            "_given_probabilities": moves.probabilities,
            "_given_rewards": moves.rewards,
        }
    )
    return mdp


def _used(numbers: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, which would sort them."""
    if numbers.max() >= len(numbers):
        return np.unique(numbers, return_inverse=True)
    present = np.bincount(numbers) > 0
    return present.nonzero()[0], (present.cumsum() - 1).take(numbers)


@kernel
def _survey(
    states: Ints,
    actions: Ints,
    offsets: Ints,
    targets: Indices,
    chances: Floats,
    rewards: Floats,
    largest: float,
    sums: Floats,
    counts: Ints,
) -> float:
    """Fill in each pair's sum, and each state's count of pairs after a 0. Returns the largest miss of 1.

    That is infinite if the pairs are out of order, or a number is out of its range.
    """
    sound, miss = True, 0.0
    for entry in range(len(chances)):
        sound &= (chances[entry] > 0) & (targets[entry] >= 0) & (targets[entry] < len(counts) - 1)
    for entry in range(len(rewards)):
        sound &= abs(rewards[entry]) < largest
    last_state, last_action = 0, -1
    for pair, state in enumerate(states):
        ordered = (state > last_state) | ((state == last_state) & (actions[pair] > last_action))
        if not (ordered & (actions[pair] >= 0) & (state < len(counts) - 1)):
            return np.inf
        total, last_state, last_action = 0.0, state, actions[pair]
        for entry in range(np.uint64(offsets[pair]), np.uint64(offsets[pair + 1])):
            total += chances[entry]
        sums[pair], miss = total, max(miss, abs(total - 1))
        counts[state + 1] += 1
    return miss if sound else np.inf


class NumberedMDP(MDP):
    """What solving does not read is made on first use."""

    alike, variables, costs, averaged = (), (), False, False
    _given_probabilities: Floats
    _given_rewards: Floats

    @lazy
    def rewards(self) -> Floats:
        given = self._given_rewards
        return given if len(given) == len(self.next_states) else frozen(given[self.outcome_pairs])

    @lazy
    def outcome_rows(self) -> Ints:
        return frozen(np.arange(len(self.next_states)))

    @property
    def gross_rewards(self) -> Floats:
        per_pair = len(self._given_rewards) == len(self.pair_states)
        return abs(self._given_rewards) if per_pair else super().gross_rewards

    @lazy
    def typed(self) -> Typed:
        """As a table of the same numbers has them."""
        given = (self._given_probabilities, self.rewards)
        probabilities, rewards = (NumberColumn.of(text_column(pd.Series(each)), {}) for each in given)
        return probabilities, rewards, {int(self.pair_states[0]): exact(1)}
