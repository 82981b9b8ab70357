"""A comparison as a table for a report."""

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.discount.comparison import shortfall
from mdpcore.figures.comparison.competing import Comparison

ROWS = 20


def at_round_values(shown: Comparison) -> pd.DataFrame:
    """The optimum, each named policy and what it loses, as text. Endless totals end with their rates."""
    track, costs = shown.track, shown.project.mdp.costs
    listed = track.stops if len(track.stops) <= ROWS else track.axis.round_samples(ROWS)
    rows = np.flatnonzero(track.in_sight & np.isin(track.points, [*listed, track.current]))
    rows = rows[np.argsort(track.axis.place(track.points[rows]))]
    rated = int(shown.is_endless)

    def column(rewards: Floats, gain: float) -> Floats:
        return np.append(rewards[rows], [gain] * rated)

    optimum = column(shown.optimum, shown.optimal_gain)
    columns = [
        ("", [*map(track.axis.say, track.points[rows]), *["γ = 1, per step"] * rated]),
        (shown.optimum_name, [words.amount(value, costs, 5) for value in optimum]),
    ]
    for competitor in (competitor for competitor in shown.competitors if not competitor.learned):
        own = column(competitor.rewards, competitor.gain)
        columns += [
            (competitor.name, [words.amount(value, costs, 5) if value == value else "–" for value in own]),
            ("worse by", [words.number(gap) if gap == gap else "–" for gap in shortfall(own, optimum)]),
        ]
    return pd.DataFrame([cells for _, cells in columns], index=[name for name, _ in columns]).T
