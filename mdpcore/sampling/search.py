"""Path search: many short random runs, of which the shortest that reaches a goal is kept.

It searches and does not learn, since θ is reset before every run.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mdpcore import progress, words
from mdpcore.arrays import Flags, Floats, frozen
from mdpcore.model.mdp import MDP
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import check_count
from mdpcore.sampling.paths import Path
from mdpcore.sampling.simulation import Simulator, begin, move, position, simulator, uniform
from mdpcore.sampling.summary import sought


@dataclass(frozen=True, eq=False)
class Search:
    """`best` is the position in `paths` of the first of the shortest that reached a goal, if any did.

    So it is also the number of runs before that one. `weights` is θ, per pair, as that run left it.
    """

    paths: tuple[Path, ...]
    reached: tuple[bool, ...]
    best: int | None
    weights: Floats
    target: str  # "a goal" or, where none is marked, "an ending"

    @property
    def path(self) -> Path | None:
        return None if self.best is None else self.paths[self.best]

    def __str__(self) -> str:
        if self.best is None:
            return f"found no path to {self.target} in {words.count(len(self.paths), 'run')}"
        when = f"after {words.count(self.best, 'run')}" if self.best else "in its first run"
        return f"found {' → '.join(self.paths[self.best].states)} {when}"


@takes_mdp
def path_search(
    mdp: MDP, seed: int = 0, runs: int = 100, moves: int = 10, goals: Collection[object] | None = None
) -> Search:
    """Each run starts with θ = 0 and makes up to `moves` moves.

    A move is drawn from π = softmax(−θ), and drawn again while it hits a barrier: an action that always
    stays put. Then θ[m,l] += R[m,l]·(π(l|m) − 1) for every action l of the state m just left, where R is
    the expected reward. `goals` replace the model's own. With none, any ending will do.
    """
    runs = check_count(runs, "number of runs", 1, 10_000)
    moves = check_count(moves, "number of moves", 1, 1000)
    world = simulator(mdp, seed)
    marked = mdp.goals if goals is None else mdp.flags(goals)
    is_goal = sought(mdp, marked)
    leaves = mdp.next_states != mdp.pair_states[mdp.outcome_pairs]
    is_open = np.logical_or.reduceat(leaves, mdp.pair_offsets[:-1])
    paths: list[Path] = []
    reached, best, best_weights = [], None, np.zeros(len(is_open))
    for run in range(runs):
        progress.report(run / runs)
        path, weights = _run(mdp, world, is_open, is_goal, moves)
        paths.append(path)
        reached.append(bool(is_goal[path.positions[-1]]))
        if reached[-1] and (best is None or len(path.outcomes) < len(paths[best].outcomes)):
            best, best_weights = run, weights
    target = "an ending" if is_goal.any() and not marked.any() else "a goal"
    return Search(tuple(paths), tuple(reached), best, frozen(best_weights), target)


def _run(mdp: MDP, world: Simulator, is_open: Flags, is_goal: Flags, moves: int) -> tuple[Path, Floats]:
    """One run's path, and the θ that it leaves. A pair `is_open` unless it is a barrier."""
    weights, outcomes = np.zeros(len(is_open)), list[int]()
    first = state = int(begin(world, False))
    while len(outcomes) < moves and not is_goal[state]:
        pairs = slice(mdp.state_offsets[state], mdp.state_offsets[state + 1])
        theta, (allowed,) = weights[pairs], is_open[pairs].nonzero()
        if not len(allowed):
            break
        # Drawing again after a barrier is drawing from the softmax of the other actions.
        sums = np.exp(theta[allowed].min() - theta[allowed]).cumsum()
        action = allowed[(sums / sums[-1]).searchsorted(uniform(world.stream), "right")]
        outcomes.append(int(move(world, position(pairs.start + action))))
        odds = np.exp(theta.min() - theta)
        theta += mdp.expected_rewards[pairs] * (odds / odds.sum() - 1)
        state = int(mdp.next_states[outcomes[-1]])
    return Path(mdp, first, np.array(outcomes, dtype=np.int32)), weights
