"""Which pairs first gain on a policy in a window, without looking at those that are far behind.

A pair's *ceiling* is its last advantage less the drift until then. It is passed over while that shows
that it cannot have reached 0. Of the others, those that come near 0 in the window are *watched*.
"""

from typing import Any

import numpy as np

from mdpcore.arrays import Flags, Floats, Indices, Ints
from mdpcore.discount.roots.chebyshev import NEVER, NOISE, TINY, WORKSPACE, chord, first_rise
from mdpcore.kernels import compiler, inner_kernel
from mdpcore.linear.tables import Rows
from mdpcore.linear.vectors import LANES, greatest, larger, load, magnitude, mean_of, spread, store

TOGETHER = 1e-11  # of a window: closer roots count as one

# The rows of `linear.tables.Choices`, `rewards_for_comparing`, and the MDP's state offsets and pair states.
Model = tuple[Rows, Floats, Ints, Indices]


@inner_kernel
def fill_shared(model: Model, values: Floats) -> None:
    """Add the post-decision states to the Evaluator's `values`, which have room for them."""
    rows, _, state_offsets, pair_states = model
    for shared in range(len(rows.offsets) - 1 - len(pair_states)):
        for side in range(2):
            mean = mean_of(rows, len(pair_states) + shared, values, 2, side)
            store(values, 2 * (len(state_offsets) - 1 + shared) + side, mean)


@inner_kernel
def _advantage(rows: Rows, rewards: Floats, state: Any, pair: Any, values: Floats, gamma: Any) -> Any:
    """With its size."""
    value = rewards[pair, 0] + gamma * mean_of(rows, pair, values, 2, 0)
    size = rewards[pair, 1] + gamma * mean_of(rows, pair, values, 2, 1)
    return value - load(values, 2 * state), size + load(values, 2 * state + 1) + TINY * 1e-20


@compiler()
def _drift(values: Floats, gammas: Floats, last: Floats) -> Floats:
    """Per state: how far its advantages may have risen since the walk began, up to this window's end.

    An advantage r + P(γV) - V(s) rises by at most the greatest rise of γV, less that of V(s). `last`
    holds, per state at the last window's top: γV, V and the total of those rises. It is brought up to date.
    """
    gamma, step, within, size = load(gammas, 0), -np.inf, spread(-np.inf), 0.0
    for state in range(len(last)):
        at_top = gammas[0, 0] * values[2 * state, 0]
        step, size = max(step, at_top - last[state, 0]), max(size, values[2 * state + 1, 0])
        within = larger(within, gamma * load(values, 2 * state) - spread(at_top))
    drifts = np.empty(len(last))
    for state in range(len(last)):
        value = values[2 * state, 0]
        total = last[state, 2] + step - (value - last[state, 1])
        last[state, 0], last[state, 1], last[state, 2] = gammas[0, 0] * value, value, total
        ahead = greatest(within - load(values, 2 * state) + spread(value))
        drifts[state] = total + 1.5 * ahead + 100 * NOISE * (size + abs(total))
    return drifts


@compiler()
def watched_pairs(
    model: Model, last: Floats, ceilings: Floats, values: Floats, gammas: Floats, noise: float, margin: float
) -> tuple[Ints, Floats]:
    """The pairs that may come within `margin` of a tie, and by how much each stays behind at the least.

    A pair with an infinite ceiling is watched in any case.
    """
    rows, rewards, state_offsets, _ = model
    watched, slacks, count = np.empty(len(ceilings), np.int64), np.empty(len(ceilings)), 0
    gamma, drifts, samples = load(gammas, 0), _drift(values, gammas, last), np.empty((1, LANES))
    for state in range(len(last)):
        threshold = -drifts[state] - margin
        for pair in range(np.uint64(state_offsets[state]), np.uint64(state_offsets[state + 1])):
            if ceilings[pair] < threshold:
                continue
            slack = 0.0
            if ceilings[pair] < np.inf:
                advantage, size = _advantage(rows, rewards, state, np.int64(pair), values, gamma)
                store(samples, 0, advantage)
                first, final, stray = chord(samples)
                ceilings[pair] = first - last[state, 2]
                slack = -max(first, final) - stray - 4 * noise * greatest(size) - TINY
            watched[count], slacks[count] = pair, slack
            count += slack <= margin
    return watched[:count], slacks[:count]


@compiler(error_model="numpy")
def rising_pairs(
    model: Model,
    pairs: Ints,
    watched: Ints,
    values: Floats,
    gammas: Floats,
    start: float,
    noise: float,
    tied: Flags,
) -> tuple[Ints, float, bool, float]:
    """The watched pairs that first gain on the policy `pairs`, at most one a state, and their `first_rise`.

    Fills `tied`, per watched pair.
    """
    rows, rewards, _, pair_states = model
    gamma, work = load(gammas, 0), np.empty((WORKSPACE, LANES))
    roots, limit = np.full(len(watched), np.inf), NEVER  # at first, the earliest that each root can be
    for at, pair in enumerate(watched):
        tied[at] = pair == pairs[pair_states[pair]]
        if tied[at]:
            continue
        advantage, size = _advantage(rows, rewards, pair_states[pair], pair, values, gamma)
        samples = advantage / size
        tied[at] = greatest(magnitude(samples)) <= noise or greatest(TINY - size) > 0
        store(work, 0, samples)
        first, final, stray = chord(work)
        first, stray = first + (final - first) * start, stray + 2 * noise
        if not tied[at] and max(first, final) >= -stray:
            roots[at] = 0.0 if first >= -stray else (first + stray) / (first - final)
            if final > stray:
                limit = min(limit, 0.0 if first >= stray else (first - stray) / (first - final))

    rising, count = np.empty(len(watched), np.int64), 0
    root, dipped, trusted, lead = NEVER, False, NEVER, 0.0
    for at, pair in enumerate(watched):
        reach = min(min(limit, root) + TOGETHER, trusted)
        if roots[at] > reach:
            continue
        advantage, size = _advantage(rows, rewards, pair_states[pair], pair, values, gamma)
        store(work, 0, advantage)
        gain = work[0, 1] if start == 0 else work[0, LANES - 1]
        store(work, 0, advantage / size)
        its_root, its_dip, its_trust = first_rise(work, start, reach, noise)
        trusted = min(trusted, its_trust)
        if its_root == NEVER:
            continue
        if count and pair_states[rising[count - 1]] == pair_states[pair]:
            if its_root > roots[count - 1] or (its_root == roots[count - 1] and gain <= lead):
                continue
            count -= 1
        rising[count], roots[count], lead = pair, its_root, gain
        count += 1
        if its_root < root:
            root, dipped = its_root, its_dip
    first_ones = 0
    for at in range(count):
        rising[first_ones] = rising[at]
        first_ones += roots[at] <= root + TOGETHER
    return rising[:first_ones], root, dipped, trusted
