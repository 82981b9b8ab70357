"""What a sample of paths adds up to."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from mdpcore.arrays import Flags, Floats, Ints, frozen
from mdpcore.model.mdp import MDP
from mdpcore.model.table import EXIT_ROW
from mdpcore.planning import check_gamma
from mdpcore.sampling.paths import Path, Paths

MOST_ROUTES = 50
OPENING = 5  # the moves by which paths are told apart, in a model where none ends


@dataclass(frozen=True, eq=False)
class Route:
    """The paths that passed through the same states. `path` is the first of them."""

    path: Path
    count: int
    mean_return: float
    moves: int  # how many of the first moves they share: all, unless the model never ends


@dataclass(frozen=True, eq=False)
class Summary:
    """A cut-off path's return counts the moves that it made, and the value of where it stopped if given."""

    returns: Floats  # per path, as are the next three
    lengths: Ints
    cut_off: Flags
    reached: Flags  # whether it reached a goal
    mean: float
    deviation: float  # the returns' standard deviation
    margin: float  # mean ± margin is the 95% interval, by Student's t
    traffic: Ints  # per outcome
    visits: Ints  # per state: how often a path was there, its first and last state included
    routes: tuple[Route, ...]  # the commonest, in that order
    route_count: int  # of all the different routes
    shortest: Route | None  # of those that reached a goal or, where none is marked, any ending

    def quantile(self, share: float) -> float:
        """A sampled return with about that share of them below it."""
        return float(np.quantile(self.returns, share, method="closest_observation"))


def last_stops(mdp: MDP) -> Flags:
    """Per state: whether it is an ending as the user drew it, which may still pay on an exit move."""
    stops, exits = np.array(mdp.absorbing), mdp.outcome_rows == EXIT_ROW
    stops[mdp.next_states[exits]] = False
    stops[mdp.pair_states[exits[mdp.pair_offsets[:-1]]]] = True
    return stops


def sought(mdp: MDP, goals: Flags) -> Flags:
    """Where a shortest path leads: to those goals, or to any ending if there are none."""
    return goals if goals.any() else last_stops(mdp)


def summarise(
    paths: Paths, gamma: float, goals: Collection[object] | None = None, values: Floats | None = None
) -> Summary:
    """Returns, traffic and routes. `goals` replace the model's own. `values` complete the cut-off paths."""
    mdp, count, cut_off = paths.mdp, len(paths), paths.cut_off
    returns = paths.returns(check_gamma(gamma, finite_horizon=True))
    if values is not None:
        returns[cut_off] += float(gamma) ** paths.step_limit * values[paths.lasts[cut_off]]
    deviation = float(np.std(returns - returns[0], ddof=1)) if count > 1 else math.inf
    arrivals = mdp.next_states[paths.outcomes]
    traffic = np.bincount(paths.outcomes, minlength=len(mdp.rewards))
    visits = np.bincount(paths.firsts, minlength=len(mdp.states))
    np.add.at(visits, mdp.next_states, traffic)
    is_goal = mdp.goals if goals is None else mdp.flags(goals)
    found = sought(mdp, is_goal)
    arrived = found[paths.firsts]
    arrived[np.searchsorted(paths.offsets, np.flatnonzero(found[arrivals]), side="right") - 1] = True

    compared = paths.lengths if mdp.absorbing.any() else np.minimum(paths.lengths, OPENING)
    leaders: dict[tuple[int, bytes], int] = {}  # each route's first path
    spans = zip(paths.firsts.tolist(), paths.offsets.tolist(), compared.tolist(), strict=False)
    leader_of = [
        leaders.setdefault((first, arrivals[begins : begins + moves].tobytes()), at)
        for at, (first, begins, moves) in enumerate(spans)
    ]
    counts, totals = np.bincount(leader_of, minlength=count), np.bincount(leader_of, returns)

    def route(at: int) -> Route:
        return Route(paths[at], int(counts[at]), float(totals[at] / counts[at]), int(compared[at]))

    commonest = np.lexsort((paths.lengths, -counts))[: min(len(leaders), MOST_ROUTES)]
    shortest = np.lexsort((-counts, paths.lengths, ~arrived))[0] if arrived.any() else None
    return Summary(
        returns=frozen(returns),
        lengths=paths.lengths,
        cut_off=frozen(cut_off),
        reached=frozen(arrived & is_goal.any()),
        mean=float(returns.mean()) if count else math.nan,
        deviation=deviation,
        margin=float(stdtrit(max(1, count - 1), 0.975)) * deviation / math.sqrt(max(1, count)),
        traffic=frozen(traffic),
        visits=frozen(visits),
        routes=tuple(map(route, commonest.tolist())),
        route_count=len(leaders),
        shortest=None if shortest is None else route(leader_of[shortest]),
    )
