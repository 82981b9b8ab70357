"""A 200-point `reward_curve` beside the peers. Run `python -m benchmarks.curves`.

The policy is the optimal one at γ = 0.95. The peers get its chain ready-made, as a model with one action.
"""

import statistics
from collections.abc import Callable, Iterator, Mapping

import pandas as pd

from benchmarks.models import HELD_OUT, MAIN, unused_copy
from benchmarks.scans import GAMMAS, TRIES, best_scan
from benchmarks.timing import Trial, duration, print_table, take_turns, times
from mdpcore import MDP, reward_curve, solve
from mdpcore.discount import value_curves
from mdpcore.model.policy import Policy


def as_chain(policy: Policy) -> MDP:
    mdp, pairs = policy.mdp, policy.mdp.outcome_pairs
    columns = {
        "state": mdp.pair_states[pairs],
        "action": 0,
        "next_state": mdp.next_states,
        "probability": mdp.probabilities,
        "reward": mdp.rewards,
    }
    return MDP(pd.DataFrame(columns)[policy.probabilities[pairs] > 0])


def race(mdp: MDP) -> tuple[list[float], float, str]:
    """Our seconds for a repeated curve and for a model's first, and the best peer's with its name."""
    policy = solve(mdp, 0.95).policy
    chain = as_chain(policy)
    peer, theirs = best_scan(chain, value_curves(chain, Policy.uniform(chain), GAMMAS))

    def curve(followed: Policy) -> object:
        return reward_curve(followed.mdp, followed, GAMMAS)

    curve(policy)  # compiles
    trials = {
        "repeated": Trial(curve, lambda: policy),
        "first": Trial(curve, lambda: Policy(unused_copy(mdp), policy.probabilities)),
    }
    return list(take_turns(trials, turns=1, tries=TRIES).values()), theirs, peer


def rows(models: Mapping[str, Callable[[], MDP]]) -> Iterator[list[str]]:
    ratios = []
    for name, build in models.items():
        (repeated, first), theirs, peer = race(build())
        ratios.append((theirs / repeated, theirs / first))
        yield [
            name,
            duration(repeated),
            times(theirs / repeated),
            duration(first),
            times(theirs / first),
            peer,
        ]
    means = [times(statistics.geometric_mean(column)) for column in zip(*ratios, strict=True)]
    yield ["Geometric mean", "", means[0], "", means[1], ""]


def main() -> None:
    header = ["Model", "Repeated", "Speed-up", "First", "Speed-up", "Best peer"]
    for title, models in (("the benchmark models", MAIN), ("further models", HELD_OUT)):
        print_table(f"Reward curves: {title}", header, rows(models))


if __name__ == "__main__":
    main()
