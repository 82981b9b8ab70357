"""Runs of one method, side by side: their tables, and the compiled loop that plays their episodes."""

import math
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from mdpcore.arrays import Floats
from mdpcore.kernels import inline_kernel, inner_kernel
from mdpcore.learning.estimates import largest
from mdpcore.learning.learner import (
    EPISODE,
    MOVE,
    SHARED_TABLES,
    Learner,
    Records,
    Rule,
    enter,
    moves_made,
    seen,
)
from mdpcore.learning.method import Method
from mdpcore.learning.tuning import Tuning
from mdpcore.model.policy import Policy
from mdpcore.sampling.simulation import (
    Simulator,
    Stream,
    begin,
    ends,
    position,
    running_sums,
    simulator,
    uniform,
)

REWARD_BITS = 36
STRETCH_WORK = 3_000_000  # updates of one estimate, or about 0.1 s
RETURNS, MOVES, ERRORS, TAKEN, MEASURES = range(5)

# One per run. `scored` counts the episodes from the model's own start, and `earned` adds up their returns,
# with any bonus, and with the learner's estimate for the rest of one that was cut off.
TALLY = np.dtype(
    [(name, np.int64) for name in ("episodes", "moves", "cut_off", "scored")]
    + [("earned", np.float64), ("stream", np.uint64)]
)


class Log(NamedTuple):
    """What is measured of each episode, in the model's own rewards and at the true γ."""

    gamma: float
    rewards: Floats
    unit: float  # of the learner's estimates
    learns_q: bool
    sums: Floats  # [measure, run, bin]; with no bins, only the tally is kept
    width: int  # episodes in a bin
    exact: Floats  # per state; empty where there is no error to measure
    watched: int  # a pair, or -1


class Cohort:
    """One run for each stream of random numbers, all starting from that policy."""

    def __init__(self, method: Method, tuning: Tuning, policy: Policy, gamma: float, streams: Stream) -> None:
        self.mdp = mdp = policy.mdp
        self.method, pairs, states = method, len(mdp.pair_states), len(mdp.states)
        rewards, self.unit = _in_units(mdp.rewards) if tuning.adaptive else (mdp.rewards, 1.0)
        self.weight_unit = self.unit if method.learns == "Q" else 1.0  # θ has none
        self.world = simulator(mdp, 0, rewards)
        self.trail, self.episode = np.zeros(tuning.step_limit + 1, MOVE), np.zeros(1, EPISODE)
        self.tally = np.zeros(len(streams), TALLY)
        self.tally["stream"] = streams
        self.tables = np.zeros((len(streams), SHARED_TABLES + method.tables, max(pairs, states)))
        self.weights, self.values = self.tables[:, 0, :pairs], self.tables[:, 1, :states]
        first = self.learner(0)
        first.chances[:pairs] = policy.probabilities
        first.chance_sums[:pairs] = running_sums(policy.probabilities, mdp.state_offsets)
        initial = np.where(mdp.absorbing, 0.0, tuning.initial_value / self.unit)
        if method.learns == "Q":
            first.weights[:pairs] = first.memory[: len(method.twins), :pairs] = initial[mdp.pair_states]
        else:
            first.values[:states] = initial
        self.tables[1:] = self.tables[0]
        unbinned = np.zeros((MEASURES, len(streams), 0))
        self.log = Log(
            gamma, np.array(mdp.rewards), self.unit, method.learns == "Q", unbinned, 1, np.zeros(0), -1
        )

    def learner(self, run: int) -> Learner:
        return _learner.py_func(self.tables[run], self.trail, self.episode)  # type: ignore[attr-defined, no-any-return]

    def play(self, rule: Rule, until: int, moves: float = math.inf) -> None:
        """Bring each run up to that many episodes, but stop after about so many moves, or 0.1 s."""
        traced = min(self.tables.shape[2], 1000) if rule.trace else 0
        most = min(moves, STRETCH_WORK / (rule.steps + rule.planning + traced))
        arrays = (self.tables, self.trail, self.episode, self.tally)
        _loop_of(self.method.episode)(self.world, *arrays, self._own(rule), self.log, until, math.ceil(most))
        self._copy_rows()

    def update(self, rule: Rule) -> Floats:
        """One update of an exact method's only run. Returns the discounted visits before it."""
        assert self.method.update
        self.tally["episodes"] += 1
        visits = self.method.update(self.mdp, self.world, self.learner(0), self._own(rule))
        self._copy_rows()
        return visits

    def _own(self, rule: Rule) -> Rule:
        return rule._replace(entropy=rule.entropy / self.unit) if rule.entropy else rule

    def _copy_rows(self) -> None:
        """States that look alike get the estimates of the row that they share."""
        if self.mdp.alike:
            twins = self.tables[:, SHARED_TABLES:][:, : len(self.method.twins), : self.weights.shape[1]]
            for per_pair in (self.weights, twins):
                per_pair[:] = per_pair[..., self.mdp.shared_pairs]
            self.values[:] = self.values[:, self.mdp.looks]


def _in_units(rewards: Floats) -> tuple[Floats, float]:
    """The rewards as shares of the largest, and that unit.

    They are rounded to 11 digits, so that models which differ only in scale give a learner the very
    same numbers. Otherwise the last bit would break ties, and the runs would drift apart.
    """
    unit = float(np.abs(rewards).max(initial=0)) or 1.0
    mantissas, exponents = np.frexp(rewards / unit)
    return np.ldexp(np.rint(np.ldexp(mantissas, REWARD_BITS)), exponents - REWARD_BITS), unit


play_episode: Callable[[Simulator, Learner, Rule, int], None]  # each method's copy of `_loop` has its own


@cache
def _loop_of(episode: Any) -> Callable[..., None]:
    """`_loop` with one method's kernel compiled into it. Numba could not cache one passed as an argument."""
    loop = FunctionType(_loop.__code__, globals() | {"play_episode": episode})
    loop.__qualname__ = f"loop_of_{episode.__module__.rpartition('.')[2]}"
    return inline_kernel(loop)


def _loop(
    world: Simulator,
    tables: Floats,
    trail: Records,
    episode: Records,
    tallies: Records,
    rule: Rule,
    log: Log,
    until: int,
    most: int,
) -> None:
    for run in range(len(tallies)):
        learner, tally = _learner(tables[run], trail, episode), tallies[run]
        world.stream[0] = tally["stream"]
        while tally["episodes"] < until and most > 0:
            state = _start(world, learner, rule, tally["episodes"])
            if not ends(world, state):
                play_episode(world, learner, rule, state)  # noqa: F821
            most -= 1 + _measure(world, learner, rule, log, tallies, run)
        tally["stream"] = world.stream[0]


@inner_kernel
def _learner(own: Floats, trail: Records, episode: Records) -> Learner:
    return Learner(own[0], own[1], own[2], own[3], own[4], own[5], own[SHARED_TABLES:], trail, episode)


@inner_kernel
def _start(world: Simulator, learner: Learner, rule: Rule, number: int) -> int:
    episode = learner.episode[0]
    anywhere = rule.random_starts > 0 and uniform(world.stream) < rule.random_starts
    episode["number"], episode["length"], episode["random_start"] = number, 0, anywhere
    episode["limit"] = rule.random_limit if anywhere else rule.step_limit
    if not rule.typed:
        learner.trail[0]["state"] = begin(world, anywhere)
    learner.trail[0]["state"] = enter(world, learner, learner.trail[0]["state"])
    return position(learner.trail[0]["state"])


@inner_kernel
def _estimate(world: Simulator, learner: Learner, log: Log, state: int) -> float:
    state = seen(world, state)
    estimate = largest(world, learner.weights, state) if log.learns_q else float(learner.values[state])
    return log.unit * estimate


@inner_kernel
def _earned(learner: Learner, log: Log, with_bonus: bool) -> float:
    """The episode's discounted return. The trail's rewards hold the bonus, in the learner's units."""
    earned, length = 0.0, np.int64(moves_made(learner))
    for back in range(length):
        made = learner.trail[position(length - 1 - back)]
        reward = log.unit * made["reward"] if with_bonus else log.rewards[made["outcome"]]
        earned = reward + log.gamma * earned
    return earned


@inner_kernel
def _took(world: Simulator, learner: Learner, pair: int) -> bool:
    taken = False
    for t in range(moves_made(learner)):
        taken |= world.pair_offsets[pair] <= learner.trail[t]["outcome"] < world.pair_offsets[pair + 1]
    return taken


@inner_kernel
def _error(world: Simulator, learner: Learner, log: Log) -> float:
    """The root mean square distance of the estimates from the exact values."""
    squares = 0.0
    for state in world.acting:
        squares += (_estimate(world, learner, log, state) - log.exact[state]) ** 2
    return math.inf if math.isnan(squares) else math.sqrt(squares / max(1, len(world.acting)))


@inner_kernel
def _measure(world: Simulator, learner: Learner, rule: Rule, log: Log, tallies: Records, run: int) -> int:
    """Count the episode that was just played. Returns about how many moves' worth of work it was."""
    tally, length = tallies[run], np.int64(moves_made(learner))
    last, number, work = learner.trail[length]["state"], tally["episodes"], int(length)
    cut_off = length == rule.step_limit and not ends(world, last)
    tally["episodes"] += 1
    tally["moves"] += length
    tally["cut_off"] += cut_off
    if log.sums.shape[2]:
        at = position(number if log.width == 1 else number // log.width)
        log.sums[RETURNS, run, at] += _earned(learner, log, False)
        log.sums[MOVES, run, at] += length
        log.sums[TAKEN, run, at] += log.watched >= 0 and _took(world, learner, log.watched)
        if len(log.exact) and (number + 1 == (at + 1) * log.width or number + 1 == rule.episodes):
            log.sums[ERRORS, run, at] = _error(world, learner, log)
            work += len(learner.weights) // 16
        return work
    for t in range(length):
        learner.visits[learner.trail[position(t)]["state"]] += 1
    if not learner.episode[0]["random_start"]:
        rest = log.gamma**length * _estimate(world, learner, log, last) if cut_off else 0.0
        tally["scored"] += 1
        tally["earned"] += _earned(learner, log, rule.entropy > 0) + rest
    return work
