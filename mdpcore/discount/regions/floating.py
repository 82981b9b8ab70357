"""Policy regions in floating point, from the high end of the range downward.

In a window, every advantage under the current policy is a polynomial. The walk goes to the first root at
which one turns positive, takes that action, updates the values, and goes on. It starts a new window there
if updates will not do. It goes downward because a far reward fades as γ falls: the policy that heads for
it is kept when rounding no longer tells.
"""

import math

import numpy as np

from mdpcore.arrays import Floats, Ints
from mdpcore.discount.regions.advantages import Model, fill_shared, rising_pairs, watched_pairs
from mdpcore.discount.regions.runs import Runs
from mdpcore.discount.rewards import rewards_for_comparing
from mdpcore.discount.roots.chebyshev import NEVER, NOISE, OVERLAP
from mdpcore.discount.roots.windows import Window
from mdpcore.kernels import compiler
from mdpcore.linear.elimination import Factors
from mdpcore.linear.evaluator import Evaluator
from mdpcore.linear.ordering import Order
from mdpcore.linear.policy_matrix import policy_matrix
from mdpcore.linear.tables import Rows, tables_of
from mdpcore.linear.updates import MOST_ROUNDINGS, Updates, empty_updates, greatest_shift, update
from mdpcore.linear.vectors import LANES
from mdpcore.model.mdp import MDP
from mdpcore.planning import solve

SAME_POINT = 1e-11
NOT_BEST = 2**62
UNKNOWN = 1e308  # a ceiling. An infinite one is for the best pairs

# What `watched_pairs` keeps per state, the pairs' ceilings, and the region since which each pair is best.
# Regions count from the high end.
Memory = tuple[Floats, Floats, Ints]


def float_walk(mdp: MDP, low: float, high: float) -> tuple[list[float], Runs]:
    """The regions' bounds and best pairs, ascending."""
    rewards, window, tables = rewards_for_comparing(mdp), Window(low, high), tables_of(mdp)
    pairs, count = np.array(solve(mdp, high).pairs, dtype=np.int64), len(mdp.pair_states)
    evaluator = Evaluator(policy_matrix(mdp, pairs), rewards.take(pairs, axis=0).ravel())
    rows = Rows(tables.choices.offsets, tables.choices.targets, tables.choices.weights)
    model, updates = (rows, rewards, mdp.state_offsets, mdp.pair_states), empty_updates(len(pairs))
    memory = np.zeros((len(pairs), 3)), np.full(count, UNKNOWN), np.full(count, NOT_BEST)
    shared = np.empty((2 * (len(rows.offsets) - 1 - count), LANES))
    bounds, changes, opened, margin = [high], [], 0, 0.0
    tried: set[int] = set()  # the policies since the latest bound
    caution = 1.0  # widens the noise when rounding has led in a circle
    while not window.finished:
        gammas, noise = window.gammas, caution * window.noise
        with window.working():
            values = evaluator.values(gammas)
        values = np.concatenate([values, shared]) if len(shared) else values
        room = len(updates[1]) if evaluator.eliminated and noise == NOISE else 0
        means = tables.transitions, evaluator.elimination, updates, room
        place = window.top, window.width, low, bounds[-1], len(bounds) - 1, opened
        roots, points, changed, stopped, trusted, opened, gain = _cross(
            model, memory, pairs, values, gammas[None], noise, margin, means, place
        )
        window.move(roots, stopped, trusted)
        bounds += points
        changes += changed
        margin = max(2 * gain, 0.8 * margin)
        if roots:
            if points:
                tried, caution = set(), 1.0
            caution *= 4 if (policy := hash(pairs.tobytes())) in tried else 1
            tried.add(policy)
            evaluator.follow(policy_matrix(mdp, pairs), rewards.take(pairs, axis=0).ravel(), len(roots))
    regions, changed_pairs = np.divmod(changes, count)
    still_best = np.flatnonzero(memory[2] < NOT_BEST)
    ascending = np.append(len(bounds) - regions, np.zeros_like(still_best))
    return [low, *reversed(bounds)], Runs.between(np.append(changed_pairs, still_best), ascending)


@compiler(no_cpython_wrapper=True)
def _turn(memory: Memory, changes: list[int], pair: int, region: int) -> None:
    """The pair begins to be best in that region, or ceases. Notes region · pairs + pair in `changes`."""
    _, ceilings, since = memory
    begins = since[pair] == NOT_BEST
    changes.append((region if begins else max(region, since[pair])) * len(since) + pair)
    since[pair], ceilings[pair] = (region, np.inf) if begins else (NOT_BEST, UNKNOWN)


@compiler()
def _cross(
    model: Model,
    memory: Memory,
    pairs: Ints,
    values: Floats,
    gammas: Floats,
    noise: float,
    margin: float,
    means: tuple[Rows, tuple[Order, Factors], Updates, int],
    place: tuple[float, float, float, float, int, int],
) -> tuple[list[float], list[float], list[int], bool, float, int, float]:
    """Follow the optimal policy `pairs` through a window, by at most `room` updates.

    The current `region` began at `bound`. A pair that is found to tie counts as best from `opened` on.

    Returns the roots passed, the new bounds and the changes of `_turn`. Then whether it stopped at the last
    root, how far the rest is trusted, `opened`, and the most that an advantage has gained by updates. Once
    that passes `margin`, a pair that is not watched might rise.
    """
    (transitions, elimination, updates, room), (top, width, low, bound, region, opened) = means, place
    (last, ceilings, since), (_, rewards, _, pair_states) = memory, model
    fill_shared(model, values)
    near, slacks = watched_pairs(model, last, ceilings, values, gammas, noise, margin)
    watched, tied, before = np.empty_like(near), np.empty(len(near), np.bool_), values[: 2 * len(pairs)]
    roots, points, changes = [0.0][:0], [0.0][:0], [0][:0]  # empty, of a type that numba can tell
    start, gain, roundings, made = 0.0, 0.0, 0.0, 0
    while True:
        count = 0
        for at, pair in enumerate(near):
            watched[count] = pair
            count += slacks[at] <= gain
        rising, root, dipped, trusted = rising_pairs(
            model, pairs, watched[:count], values, gammas, start, noise, tied
        )
        found = root <= 1 and root < trusted
        root, trusted = start + (1 - start) * root, start + (1 - start) * trusted
        point = 1 / (1 + math.exp(width * root - top))
        found &= point - low >= SAME_POINT
        # Pairs that were never clearly worse since the latest bound have been as good all along.
        for pair in rising:
            dipped |= min(since[pair], opened) > region
        switches = dipped and bound - point > SAME_POINT
        if switches or not found:
            for at, pair in enumerate(watched[:count]):
                if tied[at] != (since[pair] < NOT_BEST):
                    _turn(memory, changes, pair, opened if tied[at] else region)
            opened = region + 1
        if not found:
            return roots, points, changes, False, trusted, opened, gain

        if switches:
            bound, region = point, region + 1
            points.append(point)
        roots.append(root)
        updating = made + len(rising) <= room and root < 1 - OVERLAP
        if updating and not made:
            before = before.copy()
        for pair in rising:
            while since[pair] > region:
                _turn(memory, changes, pair, region)
            state = int(np.int64(pair_states[pair]))
            if updating:
                updates[1][made, 0], updates[1][made, 1] = pairs[state], pair
                roundings += update(transitions, rewards, gammas, elimination, updates, made, state, values)
                made += 1
            pairs[state] = pair
        change = 1.5 * greatest_shift(before, values, gammas) if updating else np.inf
        gain = max(gain, change) if change < np.inf else gain
        if change > margin or roundings > MOST_ROUNDINGS:
            return roots, points, changes, True, NEVER, opened, gain
        start = root
        fill_shared(model, values)
