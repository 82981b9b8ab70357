"""The chart of competing curves along an axis, with crossings, a cursor and a band of regions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.axes import MOST_REMEMBERED, Axis
from mdpcore.figures.charts.plots import Json, Label, colour, escape

HALO = "halo"  # the optimum's colour: a wide curve beneath the others, which hides none
MOST_CALLED_OUT = 4
MOST_VALUES_SHOWN = 5
NARROWEST_REGION = 0.007  # of the axis: about 4 pixels


@dataclass(frozen=True)
class Curve:
    """`values` are as they should be shown, one for each of the chart's points."""

    name: str
    values: Floats
    colour: str
    dash: str = "solid"
    steep: bool = False  # whether it may shoot off at either of its ends


@dataclass(frozen=True)
class Ring:
    """A crossing or a peak, with two lines of words."""

    at: float
    value: float
    title: str
    detail: str


@dataclass(frozen=True)
class Exit:
    """Where a curve leaves the chart, by the top or the bottom."""

    place: float
    edge: float
    last_value: float


@dataclass(frozen=True)
class Stretch:
    """One region of the band. Without a `colour` it is grey."""

    low: float
    high: float
    frame: int
    names: Sequence[str] = ()  # the first that fits is written in it
    colour: str | None = None
    message: Mapping[str, Any] | None = None
    hints: Sequence[str] = ()  # what a click does, where no name fits


@dataclass(frozen=True)
class Track:
    """The ascending values at which the curves are known; `frames` are those that the cursor stops at."""

    axis: Axis
    points: Floats
    frames: Ints
    current: float
    fit_up_to: float = np.inf  # curves may leave the chart after this value
    passing: bool = False  # whether `current` is among the points for the cursor's sake alone

    @property
    def stops(self) -> Floats:
        return self.points[self.frames]

    @property
    def in_sight(self) -> Flags:
        return (self.points >= self.axis.low) & (self.points <= self.axis.high)


def curve_chart(
    track: Track,
    curves: Sequence[Curve],
    rings: Sequence[Ring] = (),
    band: Sequence[Stretch] = (),
    dots: Sequence[Json] = (),
) -> Json:
    axis, cursor = track.axis, _cursor(track, curves)
    if track.passing:  # left out of the curves, which then need no redrawing when the cursor moves
        kept = track.points != track.current
        track = replace(track, points=track.points[kept])
        curves = [replace(curve, values=curve.values[kept]) for curve in curves]
    bottom, top = _y_range(track, curves, rings)
    rings = [ring for ring in rings if axis.low <= ring.at <= axis.high and bottom <= ring.value <= top]
    rings = list({ring.title + ring.detail: ring for ring in rings}.values())
    traces, exits = [], []
    curves = sorted(curves, key=lambda curve: curve.colour != HALO)
    for curve in curves:
        trace, leaving = _trace(track, curve, bottom, top)
        traces.append(trace)
        exits += leaving
    ring_places = axis.place([ring.at for ring in rings])
    hollow = {"size": 14, "color": colour("page"), "line": {"width": 2.5, "color": colour("text")}}
    notes = [escape(f"{ring.title} {ring.detail}") for ring in rings]
    marks = {"x": ring_places, "y": [ring.value for ring in rings], "marker": hollow, "text": notes}
    traces += [
        *dots,
        {"type": "scatter", "mode": "markers", "hoverinfo": "text", "cliponaxis": False, **marks},
    ]
    dotted = {"color": colour("text"), "width": 1.5, "dash": "dot"}
    drops = [
        {"type": "line", "x0": x, "x1": x, "y0": bottom, "y1": ring.value, "line": dotted, "layer": "below"}
        for x, ring in zip(ring_places, rings[:MOST_CALLED_OUT], strict=False)
    ]
    ticks, tick_texts = axis.ticks()
    title = plots.label(ticks[:2].mean(), 0, escape(axis.title), yref="paper", yanchor="top", yshift=-5)
    title, under = title | {"name": "x title"}, 70 if band else 34
    if axis.scale == "parameter":  # among the ticks, a bare name would read as one of them
        title, under = title | {"name": "", "xref": "paper", "x": 0.5, "yshift": 2 - under}, under + 22
    boxes, names, hotspots = _band(axis, band)
    limits = _infinity_label(exits, top, math.inf) + _infinity_label(exits, bottom, -math.inf)
    return plots.chart(
        traces,
        cursor,
        hotspots,
        [*limits, *_labels(axis, curves, rings, top - bottom)],
        names,
        xaxis=plots.x_axis(
            range=axis.span, tickvals=ticks, ticktext=tick_texts, tickangle=0, automargin=False
        ),
        yaxis=plots.y_axis(range=[bottom, top]),
        shapes=drops + boxes,
        annotations=[title],
        margin={"l": 30, "r": 36, "t": 34, "b": under},
    )


def curve_table(track: Track, curves: Sequence[Curve]) -> pd.DataFrame:
    """What the chart shows, from left to right."""
    axis, places = track.axis, track.axis.place(track.points)
    columns = [("interest, %", places.round(10))] if axis.scale == "interest" else []
    columns += [(axis.dial, track.points), *((curve.name, curve.values) for curve in curves)]
    names, values = zip(*columns, strict=True)
    order = np.argsort(places)
    return pd.DataFrame(np.column_stack(values)[order[track.in_sight[order]]], columns=list(names))


def _y_range(track: Track, curves: Sequence[Curve], rings: Sequence[Ring]) -> tuple[float, float]:
    """Fit the curves, but not the parts in which they shoot off, as they do near γ = 1."""
    values = np.array([curve.values for curve in curves])
    seen = track.in_sight & np.isfinite(values)
    counted = seen & (track.points <= track.fit_up_to)
    for row in np.flatnonzero([curve.steep for curve in curves]):
        at = np.flatnonzero(seen[row])
        counted[row, np.append(at[: len(at) // 5], at[len(at) - len(at) // 5 :])] = False
        counted[row] |= seen[row] & np.isin(track.points, [ring.at for ring in rings])
    fitted = values[counted]
    if not seen.any():
        return -1.0, 1.0
    if fitted.size:  # a hump does not shoot off, and so counts unless it would dwarf the rest
        slopes = np.sign(np.diff(np.where(seen, values, np.nan)))
        humps = values[:, 1:-1][slopes[:, 1:] * slopes[:, :-1] < 0]
        fitted = np.append(
            fitted, humps[abs(humps - humps.clip(fitted.min(), fitted.max())) < np.ptp(fitted)]
        )
    low, high = float(values[seen].min()), float(values[seen].max())
    if fitted.size and high - low > 4 * np.ptp(fitted):
        room = float(np.ptp(fitted) or abs(fitted[0]) or 1) / 4
        low, high = max(low, fitted.min() - room), min(high, fitted.max() + room)
    spread = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    return low - spread / 14, high + spread / 14


def _trace(track: Track, curve: Curve, bottom: float, top: float) -> tuple[Json, list[Exit]]:
    """The curve, and its exit if it leaves the chart."""
    axis, seen = track.axis, track.in_sight
    x, y = axis.place(track.points[seen]), np.where(np.isfinite(curve.values), curve.values, np.nan)[seen]
    x, y = _short(x, *axis.span), _short(y, bottom, top)
    trace = plots.line(x, y, curve.colour, 12 if curve.colour == HALO else 3.5, curve.dash)
    trace["line"] |= {"simplify": False}  # Plotly cuts corners by a line's width, so the halo would stray
    inside = np.flatnonzero((y >= bottom) & (y <= top))
    if not inside.size or inside[-1] + 1 == len(y) or np.isnan(y[inside[-1] + 1]):
        return trace, []
    last = inside[-1]
    edge = top if y[last + 1] > top else bottom
    leaving = x[last] + (x[last + 1] - x[last]) * (edge - y[last]) / (y[last + 1] - y[last])
    trace |= {"x": np.append(x[: last + 1], leaving), "y": np.append(y[: last + 1], edge)}
    if curve.colour != HALO:
        head = {"symbol": "arrow", "angleref": "previous", "size": [0] * (last + 1) + [16], "opacity": 1}
        trace |= {"mode": "lines+markers", "marker": head | {"line": {"width": 0}, "standoff": 0}}
    return trace, [Exit(leaving, edge, curve.values[-1])]


def _infinity_label(exits: Sequence[Exit], edge: float, limit: float) -> list[Label]:
    """By the last curve to leave by that edge, if all that do are on their way to that limit."""
    there = [each for each in exits if each.edge == edge]
    if {each.last_value for each in there} != {limit}:
        return []
    return [Label([f"to {words.number(limit)}"], point=(max(each.place for each in there), edge))]


def _short(values: Floats, low: float, high: float) -> Floats:
    """With no more digits than a chart from `low` to `high` can show, which halves what is sent."""
    return np.round(values, 5 - math.floor(math.log10(high - low)))


def _cursor(track: Track, curves: Sequence[Curve]) -> plots.Cursor:
    dots = [_dot(curve, track, len(curves)) for curve in curves if curve.colour != HALO or len(curves) == 1]
    return plots.Cursor(track.axis.place(track.stops), dots, track.axis.say_each(track.stops))


def _dot(curve: Curve, track: Track, count: int) -> plots.Dot:
    values = curve.values[track.frames]
    texts = value_texts(values, "") if count <= MOST_VALUES_SHOWN else []
    return plots.Dot(values, "arrow" if curve.colour == HALO else curve.colour, texts)


def value_texts(values: Floats, unknown: str) -> list[str]:
    return [_value_text(value) if value == value else unknown for value in values.tolist()]


@lru_cache(MOST_REMEMBERED)
def _value_text(value: float) -> str:
    return words.number(value, padded=True)


def _labels(axis: Axis, curves: Sequence[Curve], rings: Sequence[Ring], height: float) -> list[Label]:
    labels = []
    for ring in rings[:MOST_CALLED_OUT]:
        lines, point = list(filter(None, [ring.title, ring.detail])), (float(axis.place(ring.at)), ring.value)
        labels.append(Label(lines, "text", 18, bold=True, point=point, led=True))
    for position, curve in enumerate(curves):
        if curve.colour != HALO or not _is_covered(curve, curves, height):
            token = "muted" if curve.colour == HALO else curve.colour
            labels.append(plots.curve_name(curve.name, token, position))
    return labels


def _is_covered(halo: Curve, curves: Sequence[Curve], height: float) -> bool:
    """Whether other curves lie on the optimum most of the way, so that its name would mislead."""
    on_it = [np.isclose(curve.values, halo.values, rtol=0.02, atol=height / 30) for curve in curves]
    return bool((np.sum(on_it, axis=0) > 1).mean() > 0.7)


def _band(axis: Axis, band: Sequence[Stretch]) -> tuple[list[Json], list[Json], plots.Hotspots | None]:
    if not band:
        return [], [], None
    ends = np.sort(np.clip(axis.share([(stretch.low, stretch.high) for stretch in band]), 0, 1))
    order = np.argsort(ends.sum(axis=1))
    edges = _widened(np.unique(ends))
    left, right = axis.span
    found = {float(ends[at, 0]): band[at] for at in order if ends[at, 1] > ends[at, 0]}
    stretches = [found.get(edge) for edge in np.unique(ends)[:-1].tolist()]
    boxes, names = [], []
    strip = {"yref": "paper", "ysizemode": "pixel", "yanchor": 0, "y0": -68, "y1": -36}
    for position, (stretch, (start, end)) in enumerate(zip(stretches, pairwise(edges.tolist()), strict=True)):
        if stretch is None:
            continue
        fill = colour(stretch.colour) if stretch.colour else colour("arrow", 0.55 if position % 2 else 0.28)
        rim = {"color": colour("page"), "width": 1.5 if end - start > 3 * NARROWEST_REGION else 0}
        boxes.append(
            {"type": "rect", "xref": "paper", "x0": start, "x1": end, "fillcolor": fill, "line": rim, **strip}
        )
        ink = {"colour": "page", "bold": True} if stretch.colour else {"colour": "text"}
        offered = [{"text": name, **ink} for name in stretch.names]
        offered += [{"text": hint, "colour": "muted", "hint": True} for hint in stretch.hints]
        names.append({"start": start, "end": end, "names": offered})
    frames = [[stretch.frame if stretch else -1 for stretch in stretches]]
    messages = [stretch.message if stretch else None for stretch in stretches]
    return boxes, names, plots.Hotspots(left + (right - left) * edges, frames, messages=messages)


def _widened(edges: Floats) -> Floats:
    """Make narrow regions wide enough to be seen and pointed at, as far as no edge leaves its place."""
    for width in NARROWEST_REGION / 2.0 ** np.arange(4):
        steps = width * np.arange(len(edges))
        bare = edges - steps
        level = (np.maximum.accumulate(bare) + np.minimum.accumulate(bare[::-1])[::-1]) / 2
        moved = level.clip(0, max(0, 1 - steps[-1])) + steps
        if abs(moved - edges).max() <= 2 * NARROWEST_REGION:
            return np.asarray(moved)
    return edges
