"""An MDP's arrays as the compiled loops read them, laid out once per model."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import scipy
from numpy.typing import NDArray

from mdpcore.arrays import Flags, Floats, Ints, unfrozen
from mdpcore.kernels import Positions, compiler, kernel
from mdpcore.model.mdp import MDP

LONG_ROW = 8  # a shorter one gains nothing from vector instructions, or from being shared
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio


class Rows(NamedTuple):
    """A sparse matrix: row i holds `weights[offsets[i]:offsets[i + 1]]` in the columns `targets[...]`."""

    offsets: Positions
    targets: Positions
    weights: Floats

    @classmethod
    def of(cls, matrix: "scipy.sparse.csr_array") -> "Rows":
        return cls(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data.copy())

    def matrix(self, columns: int) -> "scipy.sparse.csr_array":
        used = self.offsets[-1]
        arrays = (self.weights[:used], self.targets[:used].astype(np.int32), self.offsets.astype(np.int32))
        return scipy.sparse.csr_array(arrays, shape=(len(self.offsets) - 1, columns), copy=True)


@compiler(error_model="numpy", fastmath={"reassoc", "contract"}, forceinline=True, _nrt=False)
def row_product(targets: Positions, weights: Floats, x: Floats, first: Any, last: Any) -> float:
    """x times the entries from `first` up to `last`: one or more, with ascending columns.

    It uses vector instructions, so on short rows a plain loop is quicker.
    """
    entry, end, total = np.uint64(first), np.uint64(last), 0.0
    column, length, one = np.uint64(targets[entry]), end - entry, np.uint64(1)
    if targets[end - one] - column == length - one:  # adjacent columns need no look-ups
        for step in range(length):
            total += weights[entry + step] * x[column + step]
    else:
        for at in range(entry, end):
            total += weights[at] * x[targets[at]]
    return total


class Choices(NamedTuple):
    """What a backup reads: per state its pairs, and per pair its reward and its row.

    Many pairs may have the same chances, as when different stocks are filled to one level. Such a row
    is stored once, after the pairs' rows, and stands for a *post-decision state*: the k-th has the
    column `states + k`, and its pairs lead there for certain.
    """

    state_offsets: Positions
    rewards: Floats
    reward_sizes: Floats
    offsets: Positions
    targets: Positions
    weights: Floats


@dataclass(frozen=True)
class Tables:
    choices: Choices
    transitions: Rows  # one full row per pair, with ascending columns
    ends: Flags
    ones: Floats  # per pair
    firsts: Ints  # per state: its first pair
    lasts: Ints  # per state: the end of its pairs


_tables: WeakKeyDictionary[MDP, Tables] = WeakKeyDictionary()


def tables_of(mdp: MDP) -> Tables:
    tables = _tables.get(mdp)
    if tables is None:
        tables = _tables[mdp] = _lay_out(mdp)
    return tables


def _lay_out(mdp: MDP) -> Tables:
    transitions, rewards = _transitions(mdp), unfrozen(mdp.expected_rewards)
    rows = _share_rows(transitions, len(mdp.states)) or transitions
    # Outcomes that cancel leave rounding error in their mean, which the tie rule must cover.
    sizes = np.maximum(abs(rewards), mdp.gross_rewards / 100)
    choices = Choices(mdp.state_offsets.astype(np.uint32), rewards, sizes, *rows)
    offsets = unfrozen(mdp.state_offsets)
    firsts, lasts = offsets[:-1], offsets[1:]
    return Tables(choices, transitions, firsts == lasts, np.ones(len(rewards)), firsts, lasts)


def _transitions(mdp: MDP) -> Rows:
    """Each row has its columns once, and ascending. If the outcomes do, they are not copied."""
    targets, weights = unfrozen(mdp.next_states).view(np.uint32), unfrozen(mdp.probabilities)
    outcomes = Rows(mdp.pair_offsets.astype(np.uint32), targets, weights)
    if _ascend(*outcomes[:2]):
        return outcomes
    merged = Rows(np.zeros_like(outcomes.offsets), np.empty_like(targets), np.empty_like(weights))
    used = _merge(*outcomes, *merged, np.zeros(len(mdp.states)))
    return Rows(merged.offsets, merged.targets[:used], merged.weights[:used])


@kernel
def _ascend(offsets: Positions, targets: Positions) -> bool:
    """Whether the columns fail to rise only where a row begins. No row is empty."""
    falls = 0
    for entry in range(len(targets) - 1):
        falls += targets[entry + 1] <= targets[entry]
    for row in range(1, len(offsets) - 1):
        falls -= targets[offsets[row]] <= targets[offsets[row] - np.uint32(1)]
    return falls == 0


@kernel
def _merge(
    offsets: Positions,
    targets: Positions,
    weights: Floats,
    new_offsets: Positions,
    new_targets: Positions,
    new_weights: Floats,
    totals: Floats,
) -> int:
    """Sort each row and add its repeats, with `totals` as zeroed room. Returns the number of entries."""
    used, one = np.uint64(0), np.uint64(1)
    for row in range(len(offsets) - 1):
        begin, lowest, highest = used, targets[offsets[row]], targets[offsets[row]]
        for entry in range(offsets[row], offsets[row + 1]):
            target, weight = targets[entry], weights[entry]
            before, new_targets[used] = totals[target], target
            totals[target], used = before + weight, used + np.uint64((before == 0) & (weight > 0))
            lowest, highest = min(lowest, target), max(highest, target)
        if (used - begin) * (used - begin) > highest - lowest:  # a search of the columns then beats insertion
            at = begin
            for column in range(np.uint64(lowest), highest + one):
                new_targets[at] = column
                at += np.uint64(totals[column] != 0)
        else:
            for entry in range(begin + one, used):
                target, at = new_targets[entry], np.uint64(entry)
                while at > begin and new_targets[at - one] > target:
                    new_targets[at] = new_targets[at - one]
                    at -= one
                new_targets[at] = target
        for entry in range(begin, used):
            new_weights[entry], totals[new_targets[entry]] = totals[new_targets[entry]], 0
        new_offsets[row + 1] = used
    return int(np.int64(used))


def _share_rows(rows: Rows, states: int) -> Rows | None:
    """The rows with post-decision states, if that at least halves a backup's work."""
    pairs, entries = len(rows.offsets) - 1, len(rows.targets)
    if entries < LONG_ROW * pairs:
        return None
    twins = _first_twins(rows.offsets, rows.targets, rows.weights.view(np.uint64), entries // 2 - pairs)
    if not len(twins):
        return None
    distinct = twins == np.arange(pairs)
    firsts = rows.offsets[:-1][distinct].astype(np.int64)
    lengths = rows.offsets[1:][distinct] - firsts
    ends = lengths.cumsum()
    kept = np.arange(ends[-1]) + (firsts + lengths - ends).repeat(lengths)
    return Rows(
        np.concatenate([np.arange(pairs + 1), pairs + ends]).astype(np.uint32),
        np.concatenate([(states - 1 + distinct.cumsum())[twins], rows.targets[kept]]).astype(np.uint32),
        np.concatenate([np.ones(pairs), rows.weights[kept]]),
    )


@kernel
def _first_twins(offsets: Positions, targets: Positions, bits: NDArray[np.uint64], room: int) -> Ints:
    """Per row: the first that equals it entry for entry, found through a hash table.

    Empty once the distinct rows have more than `room` entries.
    """
    count = len(offsets) - 1
    twins, table = np.empty(count, np.int64), np.zeros(2 * count, np.int64)  # a row from 1, or 0 if free
    for row in range(count):
        here, length, code = np.uint64(offsets[row]), np.uint64(offsets[row + 1] - offsets[row]), np.uint64(0)
        for entry in range(here, here + length):
            mixed = (bits[entry] + targets[entry]) * _SCRAMBLE
            code += mixed ^ (mixed >> np.uint64(29))
        slot = np.int64(code % np.uint64(len(table)))
        while table[slot]:
            there = np.uint64(offsets[table[slot] - 1])
            same = offsets[table[slot]] - there == length
            for step in range(length if same else np.uint64(0)):
                own, other = here + step, there + step
                same &= (targets[own] == targets[other]) & (bits[own] == bits[other])
            if same:
                break
            slot = (slot + 1) % len(table)
        if not table[slot]:
            table[slot], room = row + 1, room - int(np.int64(length))
        if room < 0:
            return twins[:0]
        twins[row] = table[slot] - 1
    return twins
