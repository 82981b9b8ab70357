"""Many runs of one method, measured episode by episode."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats, frozen
from mdpcore.errors import ModelError
from mdpcore.lazy import lazy
from mdpcore.learning.averages import Averager, Curve
from mdpcore.learning.cohort import ERRORS, MEASURES, MOVES, RETURNS, TAKEN, Cohort
from mdpcore.learning.learner import SHARED_TABLES
from mdpcore.learning.method import Method
from mdpcore.learning.methods import method_named
from mdpcore.learning.policies import policy_of
from mdpcore.learning.reviewing import yardstick
from mdpcore.learning.settings import LIMITS, LONGEST_EPISODE, TEXTBOOK, Settings
from mdpcore.learning.training import STRETCHES, first_policy
from mdpcore.learning.tuning import Tuning, rule_at, tune
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import check_count, check_gamma, evaluate
from mdpcore.sampling.paths import Path, likeliest_path
from mdpcore.sampling.simulation import streams

USUAL_EPISODES = 500
MOST_RUNS = 10_000
MOST_BINS = 10_000
MOST_KEPT = 20_000_000  # runs × bins, for the tables of every run
POLICY_NUMBERS = 1_000_000
COHORT_NUMBERS = 250_000  # in the runs that are played side by side
SCORED_RUNS = 100  # whose policies are kept, and scored exactly
_ROWS = {"returns": RETURNS, "moves": MOVES, "errors": ERRORS, "taken": TAKEN}


@dataclass(frozen=True, eq=False)
class Experiment:
    """`curves` has "returns", "moves" and "errors", and "taken" and "worth" if they were asked for.

    Past 10,000 episodes, a column is the mean of a bin of them, and an error is that at the bin's end.
    """

    mdp: MDP
    gamma: float
    method: str
    tuning: Tuning
    runs: int
    cut_off: int  # episodes, in all the runs
    curves: Mapping[str, Curve] = field(repr=False)
    first: Policy = field(repr=False)
    weights: Floats = field(repr=False)  # [run, pair]: the last θ or Q of up to 100 runs

    @property
    def returns(self) -> Floats:
        """[run, episode]: the discounted return, as it was played."""
        return self.curves["returns"].each

    @property
    def moves(self) -> Floats:
        return self.curves["moves"].each

    @property
    def errors(self) -> Floats:
        """After each episode, the root mean square error of the values; nan for a method that learns none."""
        return self.curves["errors"].each

    @lazy
    def policies(self) -> list[Policy]:
        """Where those first runs ended."""
        return [policy_of(method_named(self.method).learns, row, self.first) for row in self.weights]

    @lazy
    def route(self) -> Path:
        """The commonest of those policies' likeliest paths. One that ends goes before one that does not."""
        paths = [likeliest_path(policy, min(len(self.mdp.states), 1000))[0] for policy in self.policies]
        counts = Counter(path.outcomes.tobytes() for path in paths)
        return max(paths, key=lambda path: (path.ended, counts[path.outcomes.tobytes()]))


@takes_mdp
def experiment(
    mdp: MDP,
    gamma: float,
    method: str,
    settings: Settings | None = TEXTBOOK,
    runs: int = 100,
    seed: int = 0,
    policy: PolicyLike | None = None,
    *,
    watch: tuple[object, object] | None = None,
    worth: bool = False,
    keep_runs: bool = True,
) -> Experiment:
    """Train `runs` times for the same number of episodes: 500, unless the settings give one.

    `policy` is for a prediction method to follow; by default the uniform one. `watch` is a state and an
    action, and adds the share of episodes that take it. `worth` adds the exact expected reward of the
    policy so far, at 21 moments of the first 100 runs. Without `keep_runs` only the means are kept.

    An exact method makes one update an episode and no moves, and its return is the expected one.
    """
    gamma, record = check_gamma(gamma), method_named(method)
    runs = check_count(runs, "number of runs", 1, MOST_RUNS)
    tuning = _budgeted(mdp, gamma, record, settings or Settings())
    episodes = tuning.episodes
    width = math.ceil(episodes / MOST_BINS)
    counts = np.minimum(np.arange(width, episodes + width, width), episodes)
    if keep_runs and runs * len(counts) > MOST_KEPT:
        raise ModelError(
            f"{runs:,} runs of {len(counts):,} figures are too many to keep: the limit is {MOST_KEPT:,}. "
            "Pass keep_runs=False for their means."
        )
    first, watched = first_policy(mdp, record, policy), -1 if watch is None else mdp.pair(*watch)
    exact = np.array(yardstick(record, first, gamma)) if record.learns_values else np.zeros(0)
    measures = {name: Averager(counts, keep_runs) for name in _ROWS if name != "taken" or watch is not None}
    stops = sorted({math.ceil(episodes * at / STRETCHES) for at in range(STRETCHES + 1)})
    moments = sorted({*stops[::2], episodes})
    stops = stops if tuning.adaptive or worth else [0, episodes]
    worths, score = Averager(np.array(moments), keep=True), _scorer(record, first, gamma)
    numbers = (SHARED_TABLES + record.tables) * max(len(mdp.pair_states), len(mdp.states))
    size = max(1, COHORT_NUMBERS // (numbers + MEASURES * len(counts)))
    seeds = streams(seed, 1 if record.exact else runs)
    most_kept = max(1, min(SCORED_RUNS, POLICY_NUMBERS // len(mdp.pair_states)))
    cut_off, weights = 0, list[Floats]()
    for begins in range(0, len(seeds), size):
        cohort = Cohort(record, tuning, first, gamma, seeds[begins : begins + size])
        sums = np.zeros((MEASURES, len(cohort.tally), len(counts)))
        cohort.log = cohort.log._replace(sums=sums, width=width, exact=exact, watched=watched)
        scored, scores = cohort.weights[: max(0, SCORED_RUNS - begins) * worth], []
        with progress.part(begins // size, math.ceil(len(seeds) / size)):
            for stop in _train(cohort, tuning, stops, score):
                if len(scored) and stop in moments:
                    with progress.part(min(stop, episodes - 1), episodes):
                        scores.append([score(row) for row in scored])
        if width > 1:
            sums[[RETURNS, MOVES, TAKEN]] /= np.diff(counts, prepend=0)
        if not record.learns_values:
            sums[ERRORS] = np.nan
        for name, averager in measures.items():
            for _ in range(runs if record.exact else 1):  # an exact method's runs are all alike
                averager.add(sums[_ROWS[name]])
        if scores:
            worths.add(np.array(scores).T)
        cut_off += int(cohort.tally["cut_off"].sum())
        weights += list(cohort.weights[: most_kept - len(weights)] * cohort.weight_unit)
    curves = {name: own.curve() for name, own in (measures | ({"worth": worths} if worth else {})).items()}
    return Experiment(mdp, gamma, method, tuning, runs, cut_off, curves, first, frozen(np.array(weights)))


def _budgeted(mdp: MDP, gamma: float, method: Method, settings: Settings) -> Tuning:
    """Every method gets the same episodes and the same step limit, wherever an episode starts."""
    episodes = settings.episodes or (method.exact and settings.updates) or USUAL_EPISODES
    if method.exact:
        check_count(episodes, f"number of episodes for {method.title}", *LIMITS["updates"])
    limit = settings.step_limit or LONGEST_EPISODE
    if (settings.episodes, settings.step_limit) != (episodes, limit):
        settings = replace(settings, episodes=episodes, step_limit=limit)
    return replace(tune(mdp, gamma, method, settings), random_limit=limit)


def _scorer(method: Method, first: Policy, gamma: float) -> Callable[[Floats], float]:
    """From weights to their policy's exact worth. Runs often share a policy, which is evaluated once."""
    known: dict[bytes, float] = {}

    def score(weights: Floats) -> float:
        policy = policy_of(method.learns, weights, first)
        key = hashlib.sha256(policy.probabilities.tobytes()).digest()
        if key not in known:
            progress.report(0.0)
            known[key] = evaluate(first.mdp, policy, gamma).expected_reward
        return known[key]

    return score


def _train(
    cohort: Cohort, tuning: Tuning, stops: list[int], score: Callable[[Floats], float]
) -> Iterator[int]:
    """Bring every run to each of those numbers of episodes in turn. The schedules move at each."""
    played, method, begins = cohort.tally["episodes"], cohort.method, 0
    for stop in stops:
        rule = rule_at(tuning, method, begins / tuning.episodes)
        while played[-1] < stop:
            progress.report(int(played.sum()) / len(played) / tuning.episodes)
            if method.exact:
                with progress.part(int(played[0]), tuning.episodes):
                    cohort.log.sums[RETURNS, 0, played[0]] = score(cohort.weights[0])
                    cohort.log.sums[TAKEN, 0, played[0]] = np.nan
                    cohort.update(rule)
            else:
                cohort.play(rule, stop)
        yield stop
        begins = stop
