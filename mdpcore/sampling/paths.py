"""Paths sampled from a policy, or from the plan of a solution with a horizon."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Flags, Floats, Indices, Ints, frozen
from mdpcore.errors import ModelError
from mdpcore.kernels import inline_kernel
from mdpcore.lazy import lazy
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import Solution, check_count
from mdpcore.planning.results import Plan
from mdpcore.sampling.simulation import Simulator, begin, draw, ends, move, position, running_sums, simulator

MOST_PATHS = 1_000_000
MOST_STEPS = 1_000_000  # in one path
MOST_MOVES = 100_000_000  # in all paths together; each takes 4 bytes
CHUNK_MOVES = 4_000_000


@dataclass(frozen=True, eq=False)
class Path:
    """One episode. It has one state more than it has moves."""

    mdp: MDP
    first: int  # the position of its first state
    outcomes: Indices

    @property
    def positions(self) -> list[int]:
        return [self.first, *self.mdp.next_states[self.outcomes].tolist()]

    @property
    def pairs(self) -> Ints:
        return self.mdp.outcome_pairs[self.outcomes]

    @property
    def states(self) -> list[str]:
        return [self.mdp.states[state] for state in self.positions]

    @property
    def actions(self) -> list[str]:
        return [self.mdp.action_of(pair) for pair in self.pairs.tolist()]

    @property
    def rewards(self) -> list[float]:
        return list(self.mdp.rewards[self.outcomes].tolist())

    @property
    def ended(self) -> bool:
        """False if the step limit or the horizon stopped it."""
        return bool(self.mdp.absorbing[self.positions[-1]])

    def running_returns(self, gamma: float) -> Floats:
        """Σ γ^t R over the first k moves, for k from 0 to all."""
        discounted = self.mdp.rewards[self.outcomes] * float(gamma) ** np.arange(len(self.outcomes))
        return np.concatenate([[0.0], np.cumsum(discounted)])

    def __repr__(self) -> str:
        return f"<Path {' → '.join(self.states[:12])}{' → …' if len(self.outcomes) >= 12 else ''}>"


@dataclass(frozen=True, eq=False)
class Paths(Sequence[Path]):
    """A sequence of Path. Path i has the outcomes `outcomes[offsets[i]:offsets[i + 1]]`."""

    mdp: MDP
    firsts: Ints
    offsets: Ints
    outcomes: Indices
    step_limit: int
    horizon: int | None  # if set, the step limit is the end of the task, and cuts nothing off

    def __len__(self) -> int:
        return len(self.firsts)

    @overload
    def __getitem__(self, index: int) -> Path: ...
    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...
    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        at = range(len(self))[index]
        outcomes = self.outcomes[self.offsets[at] : self.offsets[at + 1]].copy()  # a view would keep them all
        return Path(self.mdp, int(self.firsts[at]), outcomes)

    @lazy
    def lengths(self) -> Ints:
        return frozen(np.diff(self.offsets))

    @lazy
    def lasts(self) -> Ints:
        """Per path: the position of the state where it stopped."""
        lasts, moved = np.array(self.firsts), self.lengths > 0
        lasts[moved] = self.mdp.next_states[self.outcomes[self.offsets[1:][moved] - 1]]
        return frozen(lasts)

    @property
    def cut_off(self) -> Flags:
        return ~self.mdp.absorbing[self.lasts] & (self.horizon is None)

    def returns(self, gamma: float) -> Floats:
        """Per path: Σ γ^t R, over the moves that it made."""
        returns = np.empty(len(self))
        _add_up_returns(self.offsets, self.outcomes, self.mdp.rewards, float(gamma), returns)
        return returns

    def positions_at(self, step: int) -> Ints:
        """Per path: where it was after that many moves, or where it had stopped by then."""
        if step == 0:
            return self.firsts
        positions, going = np.array(self.lasts), self.lengths > step
        positions[going] = self.mdp.next_states[self.outcomes[self.offsets[:-1][going] + step - 1]]
        return positions

    def __repr__(self) -> str:
        return f"<{len(self):,} paths, {len(self.outcomes):,} moves>"


def likeliest_path(policy: Policy, most: int) -> tuple[Path, float]:
    """Up to `most` moves, taking the likeliest start, action and outcome each time; and its chance."""
    mdp, outcomes = policy.mdp, list[int]()
    first = state = int(mdp.start.argmax())
    chance = mdp.start[first]
    while not mdp.absorbing[state] and len(outcomes) < most:
        pair = policy.likeliest_pairs[state]
        outcomes.append(max(mdp.outcomes(pair), key=lambda at: mdp.probabilities[at]))
        chance *= policy.probabilities[pair] * mdp.probabilities[outcomes[-1]]
        state = mdp.next_states[outcomes[-1]]
    return Path(mdp, first, np.array(outcomes, dtype=np.int32)), float(chance)


@takes_mdp
def sample_paths(
    mdp: MDP,
    policy: PolicyLike | Solution,
    count: int,
    seed: int = 0,
    *,
    step_limit: int | None = None,
    horizon: int | None = None,
) -> Paths:
    """Sample `count` episodes from the model's start.

    `policy` may be what `solve` returned. If that has a horizon, the paths follow its plan, which picks
    by the steps left. A horizon stops each path after that many moves. Without one, a path is cut off
    at `step_limit`: by default 1,000 moves, or fewer past 100,000 paths.
    """
    count = check_count(count, "number of paths", 0, MOST_PATHS)
    plan = np.empty((0, 0), dtype=np.int32)
    if isinstance(policy, Solution):
        if isinstance(policy.by_steps_left, Plan):
            if policy.mdp.fingerprint != mdp.fingerprint:
                raise ModelError("That plan was made for another model. Solve this one.")
            plan = np.array(policy.by_steps_left.pairs, dtype=np.int32)
            horizon = check_count(len(plan) - 1 if horizon is None else horizon, "horizon", 0, len(plan) - 1)
        policy = policy.policy
    if horizon is not None:
        limit = horizon = check_count(horizon, "horizon", 0, MOST_STEPS)
    elif step_limit is not None:
        limit = check_count(step_limit, "step limit", 1, MOST_STEPS)
    else:
        limit = min(1000, MOST_MOVES // max(1, count))

    world = simulator(mdp, seed)
    sums = running_sums(as_policy(mdp, policy).probabilities, mdp.state_offsets)
    firsts, lengths = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)
    chunk = max(1, min(count, CHUNK_MOVES // max(1, limit)))
    trail = np.empty(chunk * limit, dtype=np.int32)
    pieces, moves = [np.empty(0, dtype=np.int32)], 0
    for done in range(0, count, chunk):
        progress.report(done / count)
        part = slice(done, done + chunk)
        made = _follow(world, sums, plan, limit, firsts[part], lengths[part], trail)
        pieces.append(trail[:made].copy())
        moves += made
        if moves > MOST_MOVES:
            raise ModelError(f"These paths have over {MOST_MOVES:,} moves. Sample fewer or shorter ones.")
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    return Paths(mdp, frozen(firsts), frozen(offsets), frozen(np.concatenate(pieces)), limit, horizon)


@inline_kernel
def _follow(
    world: Simulator,
    chance_sums: Floats,
    plan: Indices,
    limit: int,
    firsts: Ints,
    lengths: Ints,
    trail: Indices,
) -> int:
    """Sample len(firsts) paths into `trail`. A plan, if it has rows, gives the pair by steps left."""
    moves = 0
    for path in range(len(firsts)):
        state = begin(world, False)
        firsts[path], length = state, 0
        while length < limit and not ends(world, state):
            if len(plan):
                pair = position(plan[limit - length, state])
            else:
                pair = draw(
                    chance_sums, world.state_offsets[state], world.state_offsets[state + 1], world.stream
                )
            outcome = move(world, pair)
            trail[moves + length] = outcome
            state = world.next_states[outcome]
            length += 1
        lengths[path] = length
        moves += length
    return moves


@inline_kernel
def _add_up_returns(offsets: Ints, outcomes: Indices, rewards: Floats, gamma: float, returns: Floats) -> None:
    for path in range(len(returns)):
        earned = 0.0
        for at in range(offsets[path + 1] - 1, offsets[path] - 1, -1):
            earned = rewards[outcomes[at]] + gamma * earned
        returns[path] = earned
