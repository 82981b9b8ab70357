"""Which policy is best at every γ."""

from fractions import Fraction

from mdpcore.discount.horizons import best_plan, scan
from mdpcore.discount.points import Point
from mdpcore.discount.rational import TooLargeError
from mdpcore.discount.regions.exact import exact_walk
from mdpcore.discount.regions.first_moves import scan_first_moves
from mdpcore.discount.regions.floating import float_walk
from mdpcore.discount.regions.region import Regions, regions_between
from mdpcore.discount.regions.runs import Runs
from mdpcore.discount.roots.windows import HIGHEST, LOWEST
from mdpcore.errors import ModelError
from mdpcore.model import numbers
from mdpcore.model.mdp import MDP
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning import check_gamma
from mdpcore.planning.horizons import check_horizon

SCANNED = 128  # values of γ, under a horizon

End = float | Fraction | Point


def _checked(end: End) -> float | Fraction:
    number = (end.fraction or end.value) if isinstance(end, Point) else end
    check_gamma(number, finite_horizon=True)
    return number


@takes_mdp
def policy_regions(mdp: MDP, low: End = 0, high: End = 1, horizon: int | None = None) -> Regions:
    """Every interval of γ from `low` to `high`, ascending, with its optimal policy.

    Small models are done exactly. Others are done in floating point, within 0.001 ≤ γ ≤ 0.99999.
    With a horizon, γ is scanned, and a region's policy is the first move of the optimal plan.
    """
    low, high = _checked(low), _checked(high)
    if low >= high:
        raise ModelError(f"The range of γ is from {low} to {high}. Its low end must be below its high end.")
    if horizon is None:
        bounds, best = _walk(mdp, low, high)
    else:
        gammas = [
            gamma for gamma in scan(check_horizon(mdp, horizon), SCANNED).tolist() if low < gamma < high
        ]
        bounds, best = scan_first_moves(
            lambda at: best_plan(mdp, at, horizon), [float(low), *gammas, float(high)]
        )
    return Regions(regions_between(mdp, bounds, best), bounds[0], bounds[-1], bounds[0].exact)


def _walk(mdp: MDP, low: float | Fraction, high: float | Fraction) -> tuple[list[Point], Runs]:
    try:
        return exact_walk(mdp, numbers.exact(low), numbers.exact(high))
    except TooLargeError as error:
        if high <= LOWEST or low >= HIGHEST:
            limits = f"Give a range that reaches between {LOWEST} and {HIGHEST}."
            raise ModelError(f"The model is too large for exact arithmetic: {error}. {limits}") from None
    bounds, best = float_walk(mdp, max(float(low), LOWEST), min(float(high), HIGHEST))
    return list(map(Point, bounds)), best
