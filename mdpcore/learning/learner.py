"""What a method's kernel is handed, and how it plays.

It never sees the model's probabilities. Of states that look alike it sees only the first, with its pairs.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdpcore.arrays import Floats
from mdpcore.kernels import inner_kernel
from mdpcore.sampling.simulation import Simulator, ends, move, position

Records = NDArray[Any]

# One per move of the episode, and one more for where it stopped. A typed episode is filled in beforehand.
MOVE = np.dtype(
    [
        ("state", np.uint32),
        ("pair", np.uint32),
        ("outcome", np.uint32),
        ("entry", np.uint32),  # the pair or the state whose estimate the move updates
        ("reward", np.float64),
        ("target", np.float64),  # the return, or the bootstrapped target
        ("estimate", np.float64),  # what the target was compared with
        ("twin", np.int64),  # the table that was updated, where there are two
    ]
)
# `shift` leads from the pairs that the learner sees now to those of the true state.
EPISODE = np.dtype([(name, np.int64) for name in ("number", "length", "limit", "random_start", "shift")])
NOT_TYPED = 2**32 - 1


class Rule(NamedTuple):
    """The settings in force for one stretch of training."""

    gamma: float
    step_size: float
    exploration: float
    random_starts: float
    trace: float
    entropy: float
    horizon: float  # H in the fading step of an estimate
    steps: int
    planning: int
    batch: int
    episodes: int
    step_limit: int
    random_limit: int  # the step limit after a random start
    baseline: bool
    adaptive: bool
    settling: bool  # whether steps are fitted to a best policy that may be a mix
    typed: bool = False  # whether the moves are read from the trail


class Learner(NamedTuple):
    """All that one run changes. Every table is long enough to hold a number per pair, or per state."""

    weights: Floats  # per pair: θ, or Q
    values: Floats  # per state: V
    chances: Floats  # per pair: π, for a softmax or a given policy
    chance_sums: Floats
    tries: Floats  # per pair or per state: the updates of its estimate so far
    visits: Floats  # per state
    memory: Floats  # [table, pair or state]: the method's own, from 0
    trail: Records  # of MOVE
    episode: Records  # one EPISODE


SHARED_TABLES = Learner._fields.index("memory")


@inner_kernel
def going(world: Simulator, learner: Learner, state: int) -> bool:
    return bool(learner.episode[0]["length"] < learner.episode[0]["limit"]) and not ends(world, state)


@inner_kernel
def moves_made(learner: Learner) -> int:
    return position(learner.episode[0]["length"])


@inner_kernel
def note_returns(learner: Learner, rule: Rule) -> None:
    """Make each move's target its return, G = R + γ × the next move's G."""
    earned = 0.0
    for t in range(moves_made(learner) - 1, -1, -1):
        made = learner.trail[position(t)]
        earned = made["target"] = made["reward"] + rule.gamma * earned


@inner_kernel
def chosen(learner: Learner, rule: Rule, drawn: int) -> int:
    """The pair to take next: the one that was drawn, unless the user typed one."""
    if rule.typed and learner.trail[moves_made(learner)]["pair"] != NOT_TYPED:
        return position(learner.trail[moves_made(learner)]["pair"])
    return position(drawn)


@inner_kernel
def seen(world: Simulator, state: int) -> int:
    return position(world.looks[state] if len(world.looks) else state)


@inner_kernel
def enter(world: Simulator, learner: Learner, state: int) -> int:
    """Come to that true state. Returns the one that is seen."""
    if len(world.looks):
        learner.episode[0]["shift"] = world.state_offsets[state] - world.state_offsets[world.looks[state]]
    return seen(world, state)


@inner_kernel
def take(world: Simulator, learner: Learner, rule: Rule, pair: int) -> tuple[int, float, int]:
    """Make a move. Returns its time t, its reward, and the next state."""
    t = moves_made(learner)
    made = learner.trail[t]
    outcome = made["outcome"] if rule.typed else move(world, position(pair + learner.episode[0]["shift"]))
    reward, state = world.rewards[outcome], enter(world, learner, world.next_states[outcome])
    made["pair"], made["outcome"], made["reward"] = pair, outcome, reward
    learner.trail[position(t + 1)]["state"] = state
    learner.episode[0]["length"] = t + 1
    return t, reward, state
