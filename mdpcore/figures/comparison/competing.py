"""Competing policies along an axis: the curves and band that Discount and What-if share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mdpcore.arrays import Floats, Ints
from mdpcore.discount import Region
from mdpcore.discount.comparison import Overtaking
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.axes import Axis
from mdpcore.figures.charts.curves import HALO, Curve, Stretch, Track
from mdpcore.figures.policy_words import (
    FEW_STATES,
    StateRange,
    as_rule,
    choosing_in_order,
    describe_switch,
    runs_of,
)
from mdpcore.figures.scene.grid import has_grid
from mdpcore.figures.stage import GAMMA, Frames, Span
from mdpcore.lazy import lazy
from mdpcore.model.policy import Policy
from mdpcore.project import Project
from mdpcore.project.compiling import unused_name
from mdpcore.whatif import Peak

OPTIMUM = "Optimum"
MOST_REGIONS_WITH_STOPS = 150
MOST_RUNS = 12


@dataclass(frozen=True)
class Competitor:
    """A policy and its expected reward at each point of the track."""

    name: str
    policy: Policy
    rewards: Floats
    learned: str = ""  # for a learned policy, the Python that gives its `run`
    shown: bool = True
    varies: bool = False  # its choices change along the axis, and `policy` is only one instance
    peak: Peak | None = None
    gain: float = 0  # on Discount: the reward per step at γ = 1


@dataclass(frozen=True)
class Comparison:
    """`regions` may be empty, for a model too large to find them unasked; `best` is then drawn instead."""

    project: Project
    track: Track
    optimum: Floats
    competitors: Sequence[Competitor]
    overtakings: Sequence[Overtaking]
    regions: Sequence[Region]
    best: Policy | None = None
    unfinished: Mapping[str, str] = field(default_factory=dict)  # named policies that no longer fit, and why
    start: str | None = None
    per_step: bool = False  # the rewards are rates, since the totals are endless
    optimal_gain: float = 0  # as a competitor's `gain`
    bests: Sequence[Policy] = ()  # per frame, in place of `best`, for a map that follows the cursor

    @lazy
    def owners(self) -> Ints:
        """Per frame: its region, or -1."""
        lows, highs = (np.array([float(getattr(r, end)) for r in self.regions]) for end in ("low", "high"))
        owners = np.searchsorted(lows, self.track.stops, side="right") - 1
        return np.where(self.track.stops <= np.append(highs, -np.inf)[owners], owners, -1)

    @lazy
    def switches(self) -> list[int]:
        """The regions that begin where the one before ends."""
        return [at for at in range(1, len(self.regions)) if self.regions[at - 1].high == self.regions[at].low]

    @lazy
    def champions(self) -> list[str | None]:
        """Per region: the first named policy that is optimal there."""
        named = [each for each in self.competitors if not (each.learned or each.varies)]
        return [next((e.name for e in named if region.is_optimal(e.policy)), None) for region in self.regions]

    @lazy
    def runs(self) -> list[list[StateRange]]:
        """Per region, or for `best`: its actions in runs of states. Empty where a picture is clearer."""
        mdp = self.project.mdp
        if len(mdp.choosing) <= FEW_STATES or has_grid(self.project.draft) or mdp.variables:
            return []
        order, found = choosing_in_order(mdp), []
        for taken in [self.best.probabilities] if self.best else (region.best for region in self.regions):
            found.append(runs_of(mdp, taken, order))
            if len(found[-1]) > MOST_RUNS or len(found) > MOST_REGIONS_WITH_STOPS:
                return []
        return found

    @property
    def is_endless(self) -> bool:
        """On Discount: whether the optimum's total at γ = 1 is, so that only rates compare."""
        return self.optimal_gain != 0 and self.project.horizon is None

    @property
    def optimal(self) -> str:
        """What a region holds."""
        return "optimal policy" if self.project.horizon is None else "best first move"

    @property
    def is_optimal(self) -> str:
        """What can be said of a policy that takes a region's actions."""
        return "is optimal" if self.project.horizon is None else "starts best"

    @property
    def optimum_name(self) -> str:
        """A file may have given its name to a policy."""
        return (
            unused_name("True optimum", self.project.policies)
            if OPTIMUM in self.project.policies
            else OPTIMUM
        )

    def switch_before(self, region: int) -> str:
        """What changes where that region meets the one before it, read from left to right along the axis."""
        lower, higher = self.regions[region - 1].policy, self.regions[region].policy
        if self.track.axis.scale == "interest":
            return f"{describe_switch(higher, lower)} as interest rises"
        return describe_switch(lower, higher)

    def colour(self, name: str) -> str:
        return plots.policy_colour(list(self.project.policies).index(name))

    def named(self, name: str) -> Span:
        return Span(name, self.colour(name))


def make_track(
    axis: Axis, stops: Floats, regions: Sequence[Region], overtakings: Sequence[Overtaking]
) -> tuple[Floats, Floats]:
    """The points at which to compute curves, and those of them that the cursor stops at.

    It stops at `stops`, at every crossing, and somewhere in every region, however narrow.
    """
    extra = [float(overtaking.point) for overtaking in overtakings]
    for region in regions[:MOST_REGIONS_WITH_STOPS]:
        low, high = float(region.low), float(region.high)
        if not ((stops > low) & (stops < high)).any():
            middles = (round((low + high) / 2, digits) for digits in range(17))
            extra += [middle for middle in middles if low < middle < high][:1]
    stops = np.union1d(stops, extra)
    kinks = [float(region.low) for region in regions[1:MOST_REGIONS_WITH_STOPS]]
    return np.union1d(stops, [*kinks, axis.low, axis.high]), stops


def horizon_argument(project: Project) -> str:
    """For a call in a snippet."""
    return "" if project.horizon is None else f", horizon={project.horizon}"


def frames(comparison: Comparison) -> Frames:
    track = comparison.track
    return Frames(
        len(track.stops), int(abs(track.stops - track.current).argmin()), track.axis.dial, track.stops
    )


def curves(comparison: Comparison, rows: Sequence[Floats]) -> list[Curve]:
    """`rows` holds the optimum's values as they should be shown, and then each competitor's."""
    drawn = [Curve(comparison.optimum_name, rows[0], HALO)]
    for competitor, row in zip(comparison.competitors, rows[1:], strict=True):
        if not competitor.learned:
            dash = plots.policy_dash(list(comparison.project.policies).index(competitor.name))
            drawn.append(
                Curve(competitor.name, row, comparison.colour(competitor.name), dash, competitor.varies)
            )
        elif competitor.shown:
            drawn.append(Curve(competitor.name, row, "learned", "dot"))
    return drawn


def band(comparison: Comparison) -> list[Stretch]:
    axis, stretches = comparison.track.axis, []
    keep = "keep_gamma_region" if axis.dial == GAMMA else "keep_parameter_region"
    hints = f"Pick to add this {comparison.optimal}", "+"
    frame_of = dict(zip(comparison.owners.tolist(), range(len(comparison.owners)), strict=True))
    for at, (region, champion) in enumerate(zip(comparison.regions, comparison.champions, strict=True)):
        low, high, frame = float(region.low), float(region.high), frame_of.get(at, -1)
        if high <= axis.low or low >= axis.high:
            continue
        if champion:
            stretches.append(
                Stretch(
                    low,
                    high,
                    frame,
                    (f"{champion} {comparison.is_optimal}", champion),
                    comparison.colour(champion),
                )
            )
        else:
            rule = as_rule(comparison.runs[at]) if comparison.runs else ""
            names = (rule, comparison.runs[at][-1].first) if rule else ()
            stretches.append(
                Stretch(low, high, frame, names, None, {"kind": keep, "inside": (low + high) / 2}, hints)
            )
    return stretches
