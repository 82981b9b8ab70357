"""A policy's values after one state changes its action, without eliminating again.

That changes one row of I - γP, by d = γ(new row - old row). Let x be the discounted visits to that state
under the new policy. Then the values grow by x times the new action's advantage, and any other solution y
by x times d·y (Sherman and Morrison). So the first factors and each x so far serve for the next change.

Unlike elimination this subtracts. Each change may cost a value as many roundings as the state has visits.
"""

import numpy as np

from mdpcore.arrays import Floats, Ints
from mdpcore.kernels import compiler, inner_kernel
from mdpcore.linear.elimination import Factors, substitute
from mdpcore.linear.ordering import Order
from mdpcore.linear.tables import Rows
from mdpcore.linear.vectors import (
    LANES,
    greatest,
    lane_table,
    larger,
    load,
    magnitude,
    mean_of,
    spread,
    store,
)

MOST_UPDATES = 32
MOST_ROWS = 500_000  # 64 MB
MOST_ROUNDINGS = 128
MOST_RESIZING = 4.0  # a size that changes by a greater factor has the rounding error of the larger

# Per change: x with a row per state, and the old and the new pair.
Updates = tuple[Floats, Ints]


def empty_updates(states: int) -> Updates:
    room = min(MOST_UPDATES, MOST_ROWS // states)
    return lane_table(room * states).reshape(room, states, LANES), np.empty((room, 2), np.int64)


@compiler(error_model="numpy")
def update(
    transitions: Rows,
    rewards: Floats,
    gammas: Floats,
    elimination: tuple[Order, Factors],
    updates: Updates,
    made: int,
    state: int,
    values: Floats,
) -> float:
    """Apply the change of pairs in row `made` of the updates to the Evaluator's `values`.

    Returns the roundings that it may have cost.
    """
    (columns, changes), gamma = updates, load(gammas, 0)
    visits, unit = columns[made], np.zeros(columns.shape[1])
    unit[state] = 1
    substitute(*elimination, unit, visits)
    for earlier in range(made):
        old, new, column = changes[earlier, 0], changes[earlier, 1], columns[earlier]
        share = gamma * (mean_of(transitions, new, visits, 1, 0) - mean_of(transitions, old, visits, 1, 0))
        if greatest(magnitude(share)) > 0:
            for at in range(len(unit)):
                store(visits, at, load(visits, at) + share * load(column, at))
    new = changes[made, 1]
    scale = 1.0 / (load(visits, state) - gamma * mean_of(transitions, new, visits, 1, 0))
    gain = rewards[new, 0] + gamma * mean_of(transitions, new, values, 2, 0) - load(values, 2 * state)
    growth = rewards[new, 1] + gamma * mean_of(transitions, new, values, 2, 1) - load(values, 2 * state + 1)
    for at in range(len(unit)):
        times = scale * load(visits, at)
        store(visits, at, times)
        store(values, 2 * at, load(values, 2 * at) + times * gain)
        store(values, 2 * at + 1, load(values, 2 * at + 1) + times * growth)
    return float(greatest(load(visits, state)))


@inner_kernel
def greatest_shift(before: Floats, values: Floats, gammas: Floats) -> float:
    """The most that updates have changed any advantage, r + γPV - V(s), at any of the discounts.

    Infinite where a size has changed too much for them to be accurate.
    """
    rise = fall = spread(-np.inf)
    excess, gamma = spread(0.0), load(gammas, 0)
    for state in range(len(before) // 2):
        change = load(values, 2 * state) - load(before, 2 * state)
        rise, fall = larger(rise, change), larger(fall, 0.0 - change)
        old, new = load(before, 2 * state + 1), load(values, 2 * state + 1)
        excess = larger(excess, larger(new - MOST_RESIZING * old, old - MOST_RESIZING * new))
    return (
        np.inf if greatest(excess) > 0 else float(greatest(larger(gamma * rise + fall, rise + gamma * fall)))
    )
