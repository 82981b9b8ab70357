"""The compiled simulator. Only `begin` and `move` read the model's probabilities."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from mdpcore.arrays import Flags, Floats
from mdpcore.kernels import Positions, inline_kernel, inner_kernel
from mdpcore.model.mdp import MDP
from mdpcore.planning.arguments import check_seed

position = cast(Callable[[Any], int], np.uint32)
Stream = NDArray[np.uint64]  # one number: the state of the random generator
MOST_COUNTED = 32  # running sums of one draw
MOST_IN_CACHE = 20_000  # running sums of a model that the processor's cache holds


class Simulator(NamedTuple):
    """The MDP's arrays, with probabilities added up within the starts and within each pair."""

    state_offsets: Positions
    pair_offsets: Positions
    next_states: Positions
    rewards: Floats
    outcome_sums: Floats
    starts: Positions
    start_sums: Floats
    ends: Flags  # per state; one that only stays put for nothing ends the episode too
    acting: Positions  # the other states
    looks: Positions  # as the MDP's; empty where no states look alike
    stream: Stream


def running_sums(chances: Floats, offsets: np.ndarray) -> Floats:
    sums = np.empty(len(chances))
    _add_up(np.array(chances, dtype=np.float64), offsets.astype(np.uint32), sums)
    return sums


def streams(seed: int, count: int) -> Stream:
    """The first states of so many independent generators."""
    return np.random.SeedSequence(check_seed(seed)).generate_state(count, np.uint64).astype(np.uint64)


def simulator(mdp: MDP, seed: int, rewards: Floats | None = None) -> Simulator:
    starts = np.flatnonzero(mdp.start)
    return Simulator(
        state_offsets=mdp.state_offsets.astype(np.uint32),
        pair_offsets=mdp.pair_offsets.astype(np.uint32),
        next_states=mdp.next_states.astype(np.uint32),
        rewards=np.array(mdp.rewards if rewards is None else rewards, dtype=np.float64),
        outcome_sums=running_sums(mdp.probabilities, mdp.pair_offsets),
        starts=starts.astype(np.uint32),
        start_sums=running_sums(mdp.start[starts], np.array([0, len(starts)])),
        ends=np.array(mdp.absorbing),
        acting=np.flatnonzero(~mdp.absorbing).astype(np.uint32),
        looks=mdp.looks.astype(np.uint32) if mdp.alike else np.zeros(0, np.uint32),
        stream=streams(seed, 1),
    )


@inline_kernel
def uniform(stream: Stream) -> float:
    """A number in [0, 1), by SplitMix64 (Steele, Lea and Flood, 2014)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11)) * 2.0**-53)


@inner_kernel
def locate(sums: Floats, first: int, stop: int, chance: float) -> int:
    """The first position in first:stop whose running sum exceeds `chance`.

    A few sums are counted, which leaves the processor no branch to guess wrong. In a large model they are
    halved to the end, since there its guesses fetch the next state's numbers early.
    """
    low, high = np.int64(first), np.int64(stop) - 1
    counted = MOST_COUNTED if len(sums) <= MOST_IN_CACHE else 0
    while high - low > counted:
        middle = (low + high) >> 1
        if chance < sums[position(middle)]:
            high = middle
        else:
            low = middle + 1
    found = low
    for at in range(low, high):
        found += chance >= sums[position(at)]
    return position(found)


@inner_kernel
def draw(sums: Floats, first: int, stop: int, stream: Stream) -> int:
    if stop - first == 2:  # a coin
        return position(first + position(uniform(stream) >= sums[first]))
    return position(first) if stop - first == 1 else locate(sums, first, stop, uniform(stream))


@inline_kernel
def _add_up(chances: Floats, offsets: Positions, sums: Floats) -> None:
    """Running sums within each group, scaled to end at exactly 1, so that a chance of 0 is never drawn."""
    for group in range(len(offsets) - 1):
        total = 0.0
        for at in range(offsets[group], offsets[group + 1]):
            total += chances[at]
            sums[at] = total
        for at in range(offsets[group], offsets[group + 1]):
            sums[at] /= total


@inline_kernel
def begin(world: Simulator, anywhere: bool) -> int:
    if anywhere and len(world.acting):
        return position(world.acting[int(uniform(world.stream) * len(world.acting))])
    return position(world.starts[draw(world.start_sums, 0, len(world.starts), world.stream)])


@inline_kernel
def move(world: Simulator, pair: int) -> int:
    return draw(world.outcome_sums, world.pair_offsets[pair], world.pair_offsets[pair + 1], world.stream)


@inner_kernel
def ends(world: Simulator, state: int) -> bool:
    return bool(world.ends[state])
