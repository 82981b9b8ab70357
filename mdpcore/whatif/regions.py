"""Which policy is best at every value of a parameter."""

from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np

from mdpcore import progress
from mdpcore.discount.horizons import best_plan
from mdpcore.discount.points import Point
from mdpcore.discount.regions.first_moves import scan_first_moves
from mdpcore.discount.regions.region import Region, Regions, regions_between
from mdpcore.discount.regions.runs import Runs
from mdpcore.model.signatures import checked
from mdpcore.planning import check_gamma
from mdpcore.project import Project
from mdpcore.whatif.family import SCANNED, Family
from mdpcore.whatif.intervals import MARGIN, cover
from mdpcore.whatif.script_family import family_of
from mdpcore.whatif.validity import LeftOut, Span, over_valid_spans


@dataclass(frozen=True, eq=False)
class ParameterRegions(Regions):
    """Unless `complete`, the range was scanned, and regions narrower than a 64th of it may hide.

    The regions and the stretches `left_out` together make up the range.
    """

    complete: bool
    left_out: tuple[LeftOut, ...]


@checked
def parameter_regions(
    project: Project,
    name: str,
    low: str | SupportsFloat,
    high: str | SupportsFloat,
    gamma: float,
    horizon: int | None = None,
) -> ParameterRegions:
    """Every interval of the parameter from `low` to `high`, ascending, with its optimal policy.

    With no horizon, it is complete where the parameter has steps, or enters only the rewards, linearly.
    With one, a region's policy is the first move of the optimal plan.
    """
    gamma, family = (
        check_gamma(gamma, finite_horizon=horizon is not None),
        family_of(project, name, low, high),
    )
    family.check_steady()

    def work(spans: list[Span]) -> tuple[Region, ...]:
        regions: list[Region] = []
        for number, span in enumerate(spans):
            with progress.part(number, len(spans)):
                regions += _regions(family, gamma, horizon, span)
        return tuple(regions)

    regions, left_out = over_valid_spans(family, work)
    complete = (family.is_linear or bool(family.steps)) and horizon is None
    return ParameterRegions(regions, Point(family.low), Point(family.high), False, complete, left_out)


def _regions(family: Family, gamma: float, horizon: int | None, span: Span) -> tuple[Region, ...]:
    if horizon is None:
        pieces = cover(family, gamma, span)
        switches = [piece.high for piece in pieces[:-1]]
        best = Runs.of([np.packbits(piece.best) for piece in pieces])
    else:
        margin = MARGIN * (span[1] - span[0])
        scan = [value for value in family.spaced(SCANNED) if span[0] + margin < value < span[1] - margin]
        found, best = scan_first_moves(
            lambda value: best_plan(family.at(value), gamma, horizon),
            [span[0] + margin, *scan, span[1] - margin],
        )
        switches = [bound.value for bound in found[1:-1]]
    bounds = [Point(bound) for bound in (span[0], *switches, span[1])]
    return regions_between(family.template, bounds, best)
