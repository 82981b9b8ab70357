"""What a comparison has to tell: its peaks and crossings as rings and in words, and its headline."""

from collections.abc import Sequence

import numpy as np

from mdpcore import words
from mdpcore.discount.comparison import Overtaking, shortfall
from mdpcore.figures.charts.curves import Curve, Ring
from mdpcore.figures.comparison.competing import Comparison, frames
from mdpcore.figures.stage import GAMMA, Span
from mdpcore.whatif import Peak


def rings(comparison: Comparison, drawn: Sequence[Curve], detailed: bool = True) -> list[Ring]:
    """The peaks, and then the crossings, the most telling first, at the height of the `drawn` curves."""
    track, costs = comparison.track, comparison.project.draft.rules.costs
    heights = {curve.name: curve.values for curve in drawn if curve.colour.startswith("policy")}
    peaks = [
        Ring(
            float(peak.point),
            words.sign(costs) * peak.value,
            track.axis.say(peak.point),
            f"at best {words.worth(peak.value, costs)}",
        )
        for _, peak in _peaks(comparison)
    ]
    return peaks + [
        Ring(
            float(found.point),
            float(heights[found.ahead][abs(track.points - float(found.point)).argmin()]),
            track.axis.say(found.point),
            f"both {words.worth(found.value, costs)}" if detailed and not found.jumps else "",
        )
        for found in _most_telling(comparison)
    ]


def _peaks(comparison: Comparison) -> list[tuple[str, Peak]]:
    """The highest first."""
    peaks = [(each.name, each.peak) for each in comparison.competitors if each.peak]
    return sorted(peaks, key=lambda named: -named[1].value)


def say_peak(comparison: Comparison, name: str, peak: Peak) -> list[str | Span]:
    costs = comparison.project.draft.rules.costs
    worth = words.worth(peak.value, costs) + " a step" * comparison.per_step
    verb = "is cheapest" if costs else "peaks"
    return [comparison.named(name), f" {verb} at {comparison.track.axis.say(peak.point)}, {worth}"]


def _most_telling(comparison: Comparison) -> list[Overtaking]:
    """The crossings in sight: first those at which the lead changes, and of those the highest."""
    axis = comparison.track.axis
    named = [competitor.rewards for competitor in comparison.competitors if not competitor.learned]

    def rank(found: Overtaking) -> tuple[int, float]:
        at = abs(comparison.track.points - float(found.point)).argmin()
        better = sum(rewards[at] > found.value + 1e-6 * abs(found.value) + 1e-12 for rewards in named)
        return better, float(found.point) * (1 if axis.scale == "steps" else -1)

    return sorted(
        (found for found in comparison.overtakings if axis.low <= float(found.point) <= axis.high), key=rank
    )


def say_overtaking(comparison: Comparison, found: Overtaking) -> list[str | Span]:
    axis = comparison.track.axis
    verb, where = (" beats ", " below ") if axis.scale == "interest" else (" overtakes ", " at ")
    return [comparison.named(found.ahead), verb, comparison.named(found.behind), where, axis.say(found.point)]


def headline(comparison: Comparison) -> list[str | Span]:
    axis = comparison.track.axis
    if not len(comparison.project.mdp.choosing):
        return [f"With no choices, there is one policy at every {axis.noun}"]
    for name, peak in _peaks(comparison):
        if axis.low < peak.point < axis.high:
            return say_peak(comparison, name, peak)
    if telling := _most_telling(comparison):
        count = [Span(f" (1 of {len(telling)} crossings)", "muted")] if telling[1:] else []
        return [*say_overtaking(comparison, telling[0]), *count]
    for name, peak in _peaks(comparison)[:1]:
        return say_peak(comparison, name, peak)
    seen = [
        at
        for at, region in enumerate(comparison.regions)
        if region.high > axis.low and region.low < axis.high + (axis.scale == "steps")
    ]
    if not any(comparison.champions[at] for at in seen) and (verdict := _against_the_optimum(comparison)):
        return verdict
    switches = [comparison.regions[at].low for at in sorted(set(seen[1:]) & set(comparison.switches))]
    if switches[1:] and (won := [at for at in seen if comparison.champions[at]]):
        return _where_optimal(comparison, won[-1])
    if switches:
        times = f"{len(switches):,} times, {'first' if axis.scale == 'interest' else 'last'} "
        return [
            f"The {comparison.optimal} switches {times if switches[1:] else ''}at {axis.say(switches[-1])}"
        ]
    if not seen:
        value = comparison.optimum[comparison.track.frames[frames(comparison).current]]
        worth = words.worth(value, comparison.project.mdp.costs)
        optimum = "policy" if comparison.project.horizon is None else "plan"
        return [f"The optimal {optimum} at {axis.say(comparison.track.current)}, {worth}"]
    whole = axis.dial == GAMMA and len(comparison.regions) == 1
    champion = comparison.champions[seen[0]]
    where = f"at every {axis.dial}" if whole else "throughout this range"
    return [comparison.named(champion) if champion else "One policy", f" {comparison.is_optimal} {where}"]


def _where_optimal(comparison: Comparison, at: int) -> list[str | Span]:
    axis, region = comparison.track.axis, comparison.regions[at]
    low = axis.say(region.low if region.low > axis.low else axis.low)
    last = region.high - 1 if axis.scale == "steps" else region.high
    high = axis.say(last if last < axis.high or axis.scale == "horizon" else axis.high)
    low, high = (high, low) if axis.scale == "interest" else (low, high)
    return [
        comparison.named(str(comparison.champions[at])),
        f" {comparison.is_optimal} from {low.removesuffix(' interest')} to {high}",
    ]


def _against_the_optimum(comparison: Comparison) -> list[str | Span]:
    """What the closest named policy loses in sight: in percent, if the optimum is positive throughout."""
    track, costs = comparison.track, comparison.project.mdp.costs
    seen = track.in_sight & np.isfinite(comparison.optimum)
    endless = track.current == 1 and comparison.is_endless
    optimum = np.array([comparison.optimal_gain]) if endless else comparison.optimum[seen]
    gaps = {
        e.name: shortfall(np.array([e.gain]) if endless else e.rewards[seen], optimum)
        for e in comparison.competitors
        if not e.learned
    }
    gaps = {name: gap for name, gap in gaps.items() if gap.size and np.isfinite(gap).all()}
    if not gaps:
        return []
    name = min(gaps, key=lambda name: float(gaps[name].max()))
    gap, per_step = gaps[name], " per step" * (endless or comparison.per_step)
    if not gap.any():
        return [
            comparison.named(name),
            f" is as good as the optimum{per_step if endless else ' throughout this range'}",
        ]
    relative = (words.sign(costs) * optimum > 0).all()
    gap = 100 * gap / abs(optimum) if relative else gap
    least, most = (words.number(end, 2) + "%" * int(relative) for end in (gap.min(), gap.max()))
    span = most if least == most else f"{least} to {most}" if gap.min() > gap.max() / 100 else f"up to {most}"
    return [
        comparison.named(name),
        f" costs {span} more" if costs else f" earns {span} less",
        f"{per_step} than the optimum",
    ]
