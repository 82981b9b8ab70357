"""The optimal values for γ < 1, by modified policy iteration (Puterman, 1994, section 6.5).

Each round improves the policy by Gauss-Seidel backups, then evaluates it: roughly, by sweeps, or exactly,
once the sweeps to come look dearer than that. So the method takes a small multiple of the time of
whichever suits the model, and it ends, as policy iteration does. It stops when a backup changes no value
beyond the tolerance, relative to that state's own size, or keeps a policy that was evaluated exactly.
"""

import math

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats, Ints
from mdpcore.linear.equations import WORK_PER_STATE, Equations, tolerance
from mdpcore.linear.sweeps import extrapolate
from mdpcore.linear.tables import LONG_ROW, tables_of
from mdpcore.model.mdp import MDP
from mdpcore.planning import backups
from mdpcore.planning.backups import NOISE

BARRED = -1e250  # the reward of a pair that must not be taken

# Work is counted as in equations.py. These figures affect only the speed.
WORK_PER_ROUND = 45_000  # the calls from Python
FREE_SWEEPS = 10  # an exact evaluation that costs no more is always made
SWEEPS_PER_ROUND = 8
FEW_SWEEPS = 5  # a chain that needs no more mixes fast
REDUCTION_PER_ROUND = 0.03
PLAIN_ROUNDS = 12  # with long rows, up to so many try to do without equations


def optimise(
    mdp: MDP, gamma: float, paid: Floats | None = None, start: Floats | None = None
) -> tuple[Floats, Ints]:
    """The optimal values, and a pair per state that earns them.

    `paid` replaces the pairs' rewards, and `start` holds values to begin from.
    """
    tables, residual, count = tables_of(mdp), tolerance(gamma), len(mdp.states)
    choices = tables.choices
    if paid is not None:
        choices = choices._replace(rewards=paid, reward_sizes=abs(paid))
    # Back up for about as long as setting up an evaluation takes.
    backup_work = len(choices.targets) + len(choices.rewards)
    setup_work = WORK_PER_ROUND + 3 * count * (WORK_PER_STATE + len(mdp.next_states) / len(choices.rewards))
    plain_rounds = PLAIN_ROUNDS * (len(choices.targets) >= LONG_ROW * len(choices.rewards))

    values, pairs = np.zeros(count) if start is None else start, np.full(count, -1)
    peak: Floats | float = -np.inf
    spent = price = done = 0.0
    change, exact, evaluations = np.inf, False, 0
    mixing = plain_rounds > 0  # unless the chain mixes fast, news needs a backup in each direction
    while True:
        before = change
        most_backups = max(1 if mixing else 2, int(setup_work / backup_work))
        change, made, policy_kept = backups.improve(choices, gamma, values, pairs, most_backups, residual)
        if change < residual or (exact and policy_kept):
            return values, pairs
        spent += made * backup_work
        done = max(done, math.log(change + NOISE) / math.log(NOISE))
        progress.report(done)

        goal = residual / 2 if policy_kept else REDUCTION_PER_ROUND * change
        spread = max(goal / 10, NOISE / 4)
        if plain_rounds and extrapolate(tables.transitions, pairs, choices.rewards, gamma, values, spread):
            plain_rounds -= 1
            continue
        plain_rounds, mixing = 0, False
        equations, rewards = Equations(mdp, pairs, gamma), choices.rewards.take(pairs)
        affordable = FREE_SWEEPS * equations.sweep_work + spent * (1.1 - done) / 2
        if affordable >= price:  # finding the price has a cost too
            price = equations.solving_work
        stalled = before <= change < 10 * NOISE
        exact = affordable >= price or stalled
        if not exact:
            most = 3 * SWEEPS_PER_ROUND if policy_kept else SWEEPS_PER_ROUND
            # From a policy's exact values on, values must only rise, or policies could cycle.
            work = equations.relax(rewards, values, most, goal, may_shift=not evaluations)
            spent, mixing = spent + work, work <= FEW_SWEEPS * equations.sweep_work
            continue
        values, spent, evaluations = equations.solve(rewards), 0.0, evaluations + 1
        if change < 1e-10 or evaluations > 8:  # rounding error alone may be switching tied actions
            if (values <= peak + NOISE * abs(values)).all():
                return values, pairs
            peak = np.maximum(peak, values)
