"""Bellman backups, Q(s, a) = r(s, a) + γ Σ P(s' | s, a) V(s'), and the rule for ties.

The *size* of a value is what it would be if no rewards cancelled: W = |r| + γPW. Rounding error is
proportional to it. An action ties with the best one when

    Q(best) - Q(a) ≤ TIE · max(size(a), size(best)),    size(a) = |r(s, a)| + γ Σ P(s' | s, a) W(s'),

so that a state far from any reward is judged on its own scale.
"""

import numpy as np

from mdpcore.arrays import Flags, Floats, Indices, Ints
from mdpcore.kernels import TINY, Positions, kernel
from mdpcore.linear.tables import LONG_ROW, Choices, row_product

TIE = 1e-12
NOISE = 1e-14  # a relative difference that rounding alone may cause


@kernel
def _extended(choices: Choices, values: Floats) -> Floats:
    """A copy of `values`, followed by those of the post-decision states."""
    _, rewards, _, offsets, targets, weights = choices
    states, pairs = len(values), len(rewards)
    extended = np.empty(states + len(offsets) - 1 - pairs)
    for state in range(states):
        extended[state] = values[state]
    for row in range(pairs, len(offsets) - 1):
        extended[states + row - pairs] = row_product(targets, weights, values, offsets[row], offsets[row + 1])
    return extended


@kernel
def back_up(choices: Choices, rewards: Floats, gamma: float, values: Floats) -> Floats:
    """Per pair: rewards + γ P values."""
    _, _, _, offsets, targets, weights = choices
    ahead = _extended(choices, values)
    q = np.empty(len(rewards))
    entry, long = np.uint64(0), len(targets) >= LONG_ROW * len(rewards)
    for pair in range(len(rewards)):
        total = 0.0
        if long:
            total = row_product(targets, weights, ahead, offsets[pair], offsets[pair + 1])
        while not long and entry < offsets[pair + 1]:
            total += weights[entry] * ahead[targets[entry]]
            entry += np.uint64(1)
        q[pair] = rewards[pair] + gamma * total
    return q


@kernel
def find_best(state_offsets: Positions, q: Floats, sizes: Floats, slack: float) -> tuple[Flags, Ints]:
    """Per pair, whether it ties for best. Per state, its first pair within `slack` of the best, or -1."""
    best = np.empty(len(q), np.bool_)
    pairs = np.empty(len(state_offsets) - 1, np.int64)
    one = np.uint64(1)
    for state in range(len(pairs)):
        first, last = np.uint64(state_offsets[state]), np.uint64(state_offsets[state + 1])
        highest, leader, chosen, pair = -np.inf, first, np.int64(-1), first
        while pair < last:
            leader = pair if q[pair] > highest else leader
            highest = max(highest, q[pair])
            pair += one
        while pair > first:
            pair -= one
            gap, scale = highest - q[pair], max(sizes[leader], sizes[pair])
            best[pair] = gap <= TIE * scale
            chosen = np.int64(pair) if gap <= slack * scale else chosen
        pairs[state] = chosen
    return best, pairs


@kernel
def judge(
    choices: Choices, gamma: float, values: Floats, sizes: Floats, slack: float
) -> tuple[Floats, Floats, Flags, Ints]:
    """One backup of values of those sizes: Q, its sizes, and what `find_best` makes of them."""
    _, rewards, reward_sizes, offsets, targets, weights = choices
    ahead, sizes_ahead = _extended(choices, values), _extended(choices, sizes)
    q, q_sizes = np.empty(len(rewards)), np.empty(len(rewards))
    entry, long = np.uint64(0), len(targets) >= LONG_ROW * len(rewards)
    for pair in range(len(rewards)):
        total = size = 0.0
        if long:
            total = row_product(targets, weights, ahead, offsets[pair], offsets[pair + 1])
            size = row_product(targets, weights, sizes_ahead, offsets[pair], offsets[pair + 1])
        while not long:
            total += weights[entry] * ahead[targets[entry]]
            size += weights[entry] * sizes_ahead[targets[entry]]
            entry += np.uint64(1)
            if entry == offsets[pair + 1]:
                break
        q[pair], q_sizes[pair] = rewards[pair] + gamma * total, reward_sizes[pair] + gamma * size
    best, pairs = find_best(choices.state_offsets, q, q_sizes, slack)
    return q, q_sizes, best, pairs


@kernel
def plan_steps(
    choices: Choices, gamma: float, slack: float, values: Floats, sizes: Floats, plan: Indices
) -> None:
    """Backward induction: fill each row of the three tables from the row before."""
    for left in range(1, len(values)):
        q, q_sizes, _, pairs = judge(choices, gamma, values[left - 1], sizes[left - 1], slack)
        for state, pair in enumerate(pairs):
            if pair >= 0:
                values[left, state], sizes[left, state], plan[left, state] = q[pair], q_sizes[pair], pair


@kernel
def follow_steps(choices: Choices, gamma: float, probabilities: Floats, values: Floats) -> None:
    """Add to each row of a policy's values the backup of the row before."""
    state_offsets = choices.state_offsets
    for left in range(1, len(values)):
        q = back_up(choices, choices.rewards, gamma, values[left - 1])
        for state in range(len(state_offsets) - 1):
            for pair in range(state_offsets[state], state_offsets[state + 1]):
                values[left, state] += probabilities[pair] * q[pair]


@kernel
def improve(
    choices: Choices, gamma: float, values: Floats, pairs: Ints, most: int, goal: float
) -> tuple[float, int, bool]:
    """Gauss-Seidel sweeps of V(s) ← max Q(s, a), to and fro, which update `values` and `pairs` in place.

    They stop after `most`, or when no pair changes, or when the largest change of a value, relative to
    the terms of its own backup, is below `goal`. Returns that change, the number of sweeps, and whether
    the first kept every pair.
    """
    state_offsets, rewards, reward_sizes, offsets, targets, weights = choices
    count, one, long = len(values), np.uint64(1), len(targets) >= LONG_ROW * len(rewards)
    for made in range(1, most + 1):
        ahead = _extended(choices, values)
        largest, switched = 0.0, False
        for step in range(count):
            state = np.uint64(count - 1 - step if made % 2 else step)
            pair, last = np.uint64(state_offsets[state]), np.uint64(state_offsets[state + one])
            if pair == last:
                continue
            highest, leader = -np.inf, pair
            entry = np.uint64(offsets[pair])
            while pair < last:
                if long:
                    total = row_product(targets, weights, ahead, offsets[pair], offsets[pair + one])
                else:
                    total = weights[entry] * ahead[targets[entry]]
                    entry += one
                    while entry < offsets[pair + one]:
                        total += weights[entry] * ahead[targets[entry]]
                        entry += one
                q = rewards[pair] + gamma * total
                leader = pair if q > highest else leader
                highest = max(q, highest)
                pair += one
            change = abs(highest - values[state])
            if change > largest * abs(highest):
                size = reward_sizes[leader] + TINY
                for at in range(offsets[leader], offsets[leader + one]):
                    size += gamma * weights[at] * abs(ahead[targets[at]])
                largest = max(largest, change / size)
            switched |= pairs[state] != np.int64(leader)
            ahead[state], values[state], pairs[state] = highest, highest, leader
        if largest < goal or not switched:
            break
    return largest, made, made == 1 and not switched


@kernel
def sizes_of(choices: Choices, gamma: float, values: Floats, pairs: Ints) -> Floats:
    """A lower bound on the sizes W of a policy's values: |V|, raised until a sweep doubles no entry."""
    _, _, reward_sizes, offsets, targets, weights = choices
    count, backward, growing = len(values), False, True
    sizes = np.abs(values)
    while growing:
        ahead = _extended(choices, sizes)
        backward, growing = not backward, False
        for step in range(count):
            state = np.uint64(count - 1 - step if backward else step)
            if pairs[state] >= 0:
                pair = np.uint64(pairs[state])
                size = reward_sizes[pair]
                for entry in range(offsets[pair], offsets[pair + np.uint64(1)]):
                    size += gamma * weights[entry] * ahead[targets[entry]]
                growing |= size > 2 * sizes[state] + TINY
                ahead[state] = sizes[state] = max(sizes[state], size)
    return sizes


@kernel
def clear_rounding(values: Floats, sizes: Floats, q: Floats, q_sizes: Floats) -> None:
    """Write 0 where rewards cancel and leave only rounding error, beside its size and the largest value."""
    largest = 0.0
    for at in range(len(values)):
        largest = max(largest, abs(values[at]))
    for amounts, own in ((values, sizes), (q, q_sizes)):
        for at in range(len(amounts)):
            if (abs(amounts[at]) <= NOISE * largest) & (abs(amounts[at]) <= NOISE * own[at]):
                amounts[at] = 0.0


def may_hold_rounding(choices: Choices, values: Floats, q: Floats) -> bool:
    """Whether it is worth finding the sizes for `clear_rounding`."""
    amounts = abs(np.concatenate((values, q)))
    slight = (amounts <= NOISE * amounts[: len(values)].max()) & (amounts > 0)
    return bool(
        slight.any() and all((choices.reward_sizes > sign * choices.rewards).any() for sign in (1, -1))
    )
