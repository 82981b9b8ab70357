"""`learn`: one loop for every method, which runs the kernels in stretches and keeps snapshots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mdpcore import progress
from mdpcore.arrays import frozen
from mdpcore.errors import ModelError
from mdpcore.learning.cohort import Cohort
from mdpcore.learning.method import Method
from mdpcore.learning.methods import method_named
from mdpcore.learning.run import Run, Snapshot, check_estimates
from mdpcore.learning.settings import Settings
from mdpcore.learning.tuning import rule_at, tune
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import check_gamma, evaluate
from mdpcore.planning.arguments import check_seed
from mdpcore.sampling.simulation import streams

MOST_SNAPSHOTS = 48
FEWEST_SNAPSHOTS = 3
SNAPSHOT_NUMBERS = 2_000_000  # what all snapshots may hold together, unless the fewest need more
STRETCHES = 40  # the schedules move at least this often


def first_policy(mdp: MDP, method: Method, policy: PolicyLike | None) -> Policy:
    if policy is not None and not method.predicts:
        raise ModelError(f"{method.title} learns a policy of its own. Give one only to a prediction method.")
    return Policy.uniform(mdp) if policy is None else as_policy(mdp, policy)


@takes_mdp
def learn(
    mdp: MDP,
    gamma: float,
    method: str = "reinforce",
    seed: int = 0,
    settings: Settings | None = None,
    policy: PolicyLike | None = None,
) -> Run:
    """Train a policy from equal chances, or predict the values of `policy`: by default the uniform one.

    `METHODS` lists the methods. The same arguments give the same run. Score it with `evaluate` or `review`.
    """
    gamma, record, seed = check_gamma(gamma), method_named(method), check_seed(seed)
    tuning, first = tune(mdp, gamma, record, settings or Settings()), first_policy(mdp, record, policy)
    cohort = Cohort(record, tuning, first, gamma, streams(seed, 1))
    learner, tally, learns_q = cohort.learner(0), cohort.tally[0], record.learns == "Q"
    kept, visits = learner.memory[: record.tables * learns_q], learner.visits[: len(mdp.states)]
    total, batch = tuning.updates if record.exact else tuning.episodes, tuning.batch
    room = SNAPSHOT_NUMBERS // (len(mdp.pair_states) + 2 * len(mdp.states) + kept.size)
    growth = max(2, total / batch) ** (1 / (min(max(room, FEWEST_SNAPSHOTS), MOST_SNAPSHOTS) - 2))
    stretch = batch * math.ceil(total / batch / STRETCHES)

    def snapshot() -> Snapshot:
        check_estimates(record, cohort.tables)
        memory = kept.copy()
        memory[: len(record.twins)] *= cohort.unit
        taken = Snapshot(
            count=int(tally["episodes"]),
            weights=frozen(cohort.weights[0] * cohort.weight_unit),
            values=frozen(cohort.values[0] * cohort.unit),
            memory=frozen(memory),
            visits=frozen(visits.copy() if record.exact else visits[mdp.looks]),
            mean_return=float(tally["earned"] / tally["scored"]) if tally["scored"] else math.nan,
        )
        visits[:] = tally["earned"] = tally["scored"] = 0
        return taken

    snapshots, due, count, done = [snapshot()], batch, 0, 0.0
    while done < 1:
        rule = rule_at(tuning, record, done)
        if record.exact:
            with progress.part(count, total):
                visits[:] = cohort.update(rule)
        else:
            progress.report(done)
            cohort.play(rule, min(count + stretch, due, total), tuning.moves / STRETCHES)
        count = int(tally["episodes"])
        done = max(count / total, tally["moves"] / tuning.moves)
        if done >= 1 or count >= due:
            snapshots.append(snapshot())
            due = batch * math.ceil(count * growth / batch)
            if done * math.sqrt(growth) * due >= count:  # too near the end to be worth a snapshot of its own
                due = total
    return Run(
        mdp, gamma, method, seed, tuning, tuple(snapshots), int(tally["moves"]), int(tally["cut_off"]), first
    )


@dataclass(frozen=True, eq=False)
class Reached:
    """What a learner reached at one γ."""

    gamma: float
    policy: Policy
    expected_reward: float


@takes_mdp
def learn_at_each(
    mdp: MDP,
    gammas: Sequence[float],
    method: str = "reinforce",
    seed: int = 0,
    settings: Settings | None = None,
) -> tuple[Reached, ...]:
    """Train afresh at each γ, and score each policy exactly at its own γ."""
    reached = []
    for index, gamma in enumerate(gammas):
        with progress.part(index, len(gammas)):
            run = learn(mdp, gamma, method, seed, settings)
            reached.append(Reached(run.gamma, run.policy, evaluate(mdp, run.policy, gamma).expected_reward))
    return tuple(reached)
