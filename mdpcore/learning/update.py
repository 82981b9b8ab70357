"""One plain update, laid open so that it can be checked by hand."""

from dataclasses import dataclass, replace

import numpy as np

from mdpcore.arrays import Floats
from mdpcore.errors import ModelError
from mdpcore.learning.cohort import Cohort
from mdpcore.learning.learner import NOT_TYPED, Records, Rule
from mdpcore.learning.policies import policy_of
from mdpcore.learning.run import Run, check_estimates
from mdpcore.learning.settings import LONGEST_EPISODE, TEXTBOOK
from mdpcore.learning.tuning import Tuning, rule_at, tune
from mdpcore.learning.typed_episodes import TypedEpisode, read_episodes
from mdpcore.model.policy import Policy
from mdpcore.model.signatures import checked
from mdpcore.planning.arguments import check_count
from mdpcore.sampling.paths import Path
from mdpcore.sampling.simulation import streams


@dataclass(frozen=True, eq=False)
class Update:
    """after = before + step_size · gradient. Those are θ or Q per pair, or V per state."""

    method: str
    tuning: Tuning
    paths: tuple[Path, ...]  # none for an exact method
    rewards: Floats  # per move of all the paths: with any bonus
    targets: Floats  # per move: the return, or the bootstrapped target
    estimates: Floats  # per move: what is subtracted from the target; nan if the move updates nothing
    twins: np.ndarray  # per move: the table that it updates, for a method with two
    visits: Floats  # per state: its visits in the episodes, or an exact method's discounted visits
    before: Floats
    after: Floats
    twins_before: Floats  # [table, pair]
    twins_after: Floats
    policy_before: Policy
    policy_after: Policy

    @property
    def gamma(self) -> float:
        return self.tuning.gamma

    @property
    def step_size(self) -> float:
        return self.tuning.step_size

    @property
    def path(self) -> Path | None:
        return self.paths[0] if self.paths else None

    @property
    def gradient(self) -> Floats:
        return (self.after - self.before) / self.step_size


@checked
def one_update(
    run: Run,
    snapshot: int = 0,
    seed: int = 0,
    step_size: float | None = None,
    step_limit: int | None = None,
    episodes: str | None = None,
) -> Update:
    """Take one textbook step from a snapshot: one episode from the start, by default at the run's step size.

    `episodes` are typed ones to learn from in turn; see `typed_episodes`. The training kernels compute the
    step. So from snapshot 0 it is the first update of a run with the TEXTBOOK settings and the same seed.
    """
    mdp, method, own = run.mdp, run.record, run.tuning
    start = run.snapshots[check_count(snapshot, "snapshot", -len(run.snapshots), len(run.snapshots) - 1)]
    if episodes is not None and method.exact:
        raise ModelError(f"{method.title} computes with the model, and learns from no episodes.")
    settings = replace(
        TEXTBOOK,
        step_size=own.step_size if step_size is None else step_size,
        step_limit=LONGEST_EPISODE if episodes else step_limit or own.step_limit,
        exploration=own.exploration if method.learns == "Q" and not own.adaptive else None,
        **{name: getattr(own, name) for name in ("baseline", "steps", "trace", "planning", "entropy")},
    )
    tuning = tune(mdp, run.gamma, method, settings)
    policy = policy_of(method.learns, start.weights, run.first)
    cohort, rule = Cohort(method, tuning, policy, run.gamma, streams(seed, 1)), rule_at(tuning, method, 0.0)
    learner, twins = cohort.learner(0), np.s_[: len(method.twins), : len(mdp.pair_states)]
    cohort.weights[0], cohort.values[0] = start.weights, start.values
    learner.memory[: len(start.memory)] = start.memory
    if method.exact:
        trails, visits = [], cohort.update(rule)
    else:
        typed = [None] if episodes is None else read_episodes(mdp, episodes)
        trails = [_play(cohort, rule, episode) for episode in typed]
        visits = learner.visits[mdp.looks]
    check_estimates(method, cohort.tables)
    moves = np.concatenate([cohort.trail[:0], *(trail[:-1] for trail in trails)])
    return Update(
        method=method.name,
        tuning=tuning,
        paths=tuple(Path(mdp, int(own["state"][0]), own["outcome"][:-1].astype(np.int32)) for own in trails),
        rewards=moves["reward"],
        targets=moves["target"],
        estimates=moves["estimate"],
        twins=moves["twin"],
        visits=visits,
        before=start.values if method.predicts else start.weights,
        after=(cohort.values if method.predicts else cohort.weights)[0],
        twins_before=start.memory[twins],
        twins_after=learner.memory[twins],
        policy_before=policy,
        policy_after=policy_of(method.learns, cohort.weights[0], run.first),
    )


def _play(cohort: Cohort, rule: Rule, typed: TypedEpisode | None) -> Records:
    """One episode's trail, from its true first state."""
    mdp, trail = cohort.mdp, cohort.trail
    if typed is not None:
        length = len(typed.path.outcomes)
        trail["state"][0], trail["outcome"][:length] = typed.path.first, typed.path.outcomes
        trail["pair"][: length + 1] = [
            *mdp.shared_pairs[typed.path.pairs],
            NOT_TYPED if typed.next_pair is None else mdp.shared_pairs[typed.next_pair],
        ]
        rule = rule._replace(typed=True, step_limit=length)
    cohort.play(rule, int(cohort.tally["episodes"][0]) + 1)
    played: Records = trail[: cohort.episode["length"][0] + 1].copy()
    played["state"][:-1] = mdp.pair_states[mdp.outcome_pairs[played["outcome"][:-1]]]
    return played
