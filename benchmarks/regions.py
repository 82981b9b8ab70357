"""`policy_regions` beside the peers' 200-point scan.

Run `python -m benchmarks.regions`. A peer counts only if its values match those of the regions' policies.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from benchmarks.models import HELD_OUT, MAIN
from benchmarks.scans import GAMMAS, TRIES, best_scan
from benchmarks.timing import best_time, duration, print_table, summary, times
from mdpcore import MDP, policy_regions
from mdpcore.discount import optimal_values

MOST_STATES = 1100


def rows(models: Mapping[str, Callable[[], MDP]], ratios: list[float]) -> Iterator[list[object]]:
    for name, build in models.items():
        mdp = build()
        if len(mdp.states) <= MOST_STATES:
            regions = (work := partial(policy_regions, mdp, GAMMAS[0], GAMMAS[-1]))()  # compiles
            ours = best_time(work, math.inf, TRIES)
            peer, theirs = best_scan(mdp, optimal_values(mdp, GAMMAS, regions))
            ratios.append(theirs / ours)
            yield [name, len(regions) - 1, duration(ours), duration(theirs), peer, times(theirs / ours)]


def main() -> None:
    header = ["Model", "Switch points", "mdpcore", "Best peer's scan", "Its method", "Speed-up"]
    for title, models in (("Policy regions", MAIN), ("Policy regions, on further models", HELD_OUT)):
        ratios: list[float] = []
        print_table(title, header, rows(models, ratios))
        print(summary(ratios))


if __name__ == "__main__":
    main()
