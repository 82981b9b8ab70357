"""The landscape: a curve or a map of the exact worth, with arrows uphill and the tracks of learners."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats, Ints
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.heatmap import named_after_targets, row_name
from mdpcore.figures.charts.plots import Json, colour
from mdpcore.figures.learn.curve import curve_title, fitted_axis, frames_of, telling_part
from mdpcore.figures.stage import (
    ByFrame,
    Column,
    Panel,
    Row,
    Span,
    Stage,
    chart_panel,
    scrubber_panel,
    table_panel,
    text_panel,
)
from mdpcore.learning import Landscape, Run
from mdpcore.model.mdp import MDP

PERCENTS: Json = {"range": [-0.03, 1.03], "tickvals": [0, 0.25, 0.5, 0.75, 1], "tickformat": ".0%"}


class Track(NamedTuple):
    run: Run
    token: str
    points: Floats  # [snapshot, axis]
    at: Ints  # per frame: its snapshot


def axis_name(mdp: MDP, pair: int) -> str:
    state, action = mdp.pair_states[pair], mdp.action_of(pair)
    row = row_name(mdp, state)
    leads = action in mdp.index and named_after_targets(mdp, np.array(mdp.pairs(state)))
    return f"{row} → {action}" if leads else f"{action} in {row}"


def landscape_stage(found: Landscape, runs: Sequence[Run], calls: Sequence[str]) -> Stage:
    """The first run is the page's own: its policy holds off the axes. `calls` are the Python for each run."""
    mdp, objective, frames = runs[0].mdp, found.objective, frames_of(runs[0])
    tracks = [
        Track(
            run,
            plots.policy_colour(place - 1) if place else "learned",
            np.array(
                [run.policy_at(at).probabilities[list(found.pairs)] for at in range(len(run.snapshots))]
            ),
            np.rint(np.linspace(0, len(run.snapshots) - 1, frames.count)).astype(np.int64),
        )
        for place, run in enumerate(runs)
    ]
    names, title = [axis_name(mdp, pair) for pair in found.pairs], curve_title(objective)
    chart = chart_panel(
        (_curve if len(names) == 1 else _map)(
            found, tracks, [f"chance of {plots.escape(name)}" for name in names]
        ),
        title=title,
        note=f"arrows: where it gets {'lower' if mdp.costs else 'higher'}",
        name="Landscape",
        data=partial(_grid_table, found, names, title.lower()),
    )
    notes = []
    if len(np.unique(mdp.looks[mdp.choosing])) > len(names):
        notes.append("The other states act as the learned policy does.")
    if len(names) == 2:
        notes.append("Learners step in their weights, so tracks may cross the arrows.")
    axes = {mdp.states[mdp.pair_states[pair]]: mdp.action_of(pair) for pair in found.pairs}
    arguments = f"{objective.gamma!r}, {axes!r}, run.policy, {objective.entropy!r}"
    snippet = [
        calls[0],
        f"found = mdpcore.learning.landscape(project.mdp, {arguments})",
        "print(found.height, found.peak.tolist(), found.worths.tolist(), found.slopes.tolist(), sep='\\n')",
    ]
    track = (
        "policies = map(run.policy_at, range(len(run.snapshots)))\n"
        "print([policy.probabilities[list(found.pairs)].tolist() for policy in policies])"
    )
    snippet += [track, *(f"{call}\n{track}" for call in calls[1:])]
    right = [
        _tracks_panel(tracks, names),
        text_panel([Span(note, "muted") for note in notes]),
        scrubber_panel(seconds=0.15),
    ]
    return Stage(_headline(found), [Column(56, [chart]), Column(44, right)], frames, "\n".join(snippet))


def _percent(chance: float) -> str:
    return words.percent(chance) if chance < 0.001 else words.fine_percent(chance)


def _headline(found: Landscape) -> str:
    mdp, rate = found.objective.mdp, " a step" * found.objective.per_step
    worth = words.worth(found.height, mdp.costs) + rate
    if math.isclose(found.worths.min(), found.height, rel_tol=1e-9):
        return f"The landscape is flat: every mix {words.is_worth(found.height, mdp.costs)}{rate}"
    if len(found.pairs) == 1 and found.peak[0] in (0, 1):
        way = "towards" if found.peak[0] else "away from"
        return f"The gradient leads {way} {axis_name(mdp, found.pairs[0])}, to a policy {worth}"
    places = [
        f"{_percent(at)} for {axis_name(mdp, pair)}" for pair, at in zip(found.pairs, found.peak, strict=True)
    ]
    return f"The best point is {' and '.join(places)}, {worth}"


def _heights(found: Landscape) -> tuple[Floats, Floats]:
    """The worths in the user's sign: as they are, and with a precipice cut short."""
    sign = words.sign(found.objective.mdp.costs)
    return sign * found.worths, sign * telling_part(found.worths, found.height, np.zeros(0))


def _arrows(tails: Floats, heads: Floats, token: str) -> Json:
    """Both are [arrow, x or y]."""
    x, y = np.stack([tails, heads, np.full_like(heads, np.nan)], axis=1).reshape(-1, 2).T.copy()
    marker = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": [0, 10, 0] * len(heads),
        "color": colour(token),
    }
    return plots.line(
        x, y, token, 1.5, mode="lines+markers", marker=marker | {"opacity": 1, "line": {"width": 0}}
    )


def _track_and_dot(track: Track, x: Floats, y: Floats, **settings: object) -> list[Json]:
    """A whole track, and a dot where it is at each frame. The page's own learner is the boldest."""
    own = track.token == "learned"
    dot = plots.dots([ByFrame(x, track.at)], [ByFrame(y, track.at)], track.token, 14 if own else 10)
    dot["marker"]["line"] = {"width": 2, "color": colour("page")}
    return [
        plots.line(x, y, track.token, 3.5 if own else 2) | settings,
        dot | settings | {"cliponaxis": False},
    ]


def _curve(found: Landscape, tracks: Sequence[Track], names: Sequence[str]) -> Json:
    """Under the curve, each learner's chance runs down the page as it trains."""
    x, (y, near), sign = found.chances, _heights(found), words.sign(found.objective.mdp.costs)
    y_axis, low, high = fitted_axis(near)
    every = len(x) // 10
    at = np.arange(every // 2 or 1, len(x) - 1, every)
    at = at[np.isfinite(y[at]) & (near[at] == y[at]) & (found.slopes[at, 0] != 0)]
    run = 0.02 * np.sign(found.slopes[at, 0]) / np.hypot(1, 0.4 * found.slopes[at, 0] / (high - low))
    middles = np.column_stack([x[at], y[at] + sign * 0.07 * (high - low)])
    halves = np.column_stack([run, sign * run * found.slopes[at, 0]])
    y_axis["range"] = [low, high + 0.06 * (high - low)] if sign > 0 else [low - 0.06 * (high - low), high]
    own = tracks[0].points[:, 0].copy()
    traces = [
        plots.line(x, y, "text"),
        _arrows(middles - halves, middles + halves, "muted"),
        plots.dots(found.peak, [sign * found.height], "text", 20, hollow=True),
        _track_and_dot(tracks[0], own, np.interp(own, x, y))[1],
    ]
    for track in tracks[::-1]:
        traces += _track_and_dot(
            track, track.points[:, 0].copy(), np.linspace(0, 1, len(track.points)), yaxis="y2"
        )
    lanes = plots.y_axis(
        domain=[0, 0.3],
        range=[1.1, -0.05],
        tickvals=[0, 1],
        ticktext=["untrained", "trained"],
        zeroline=False,
    )
    return plots.chart(
        traces,
        xaxis=plots.x_axis(names[0], anchor="y2", **PERCENTS),
        yaxis=y_axis | {"domain": [0.38, 1], "zeroline": False},
        yaxis2=lanes,
        margin=plots.TIGHT,
    )


def _map(found: Landscape, tracks: Sequence[Track], names: Sequence[str]) -> Json:
    x, near = found.chances, _heights(found)[1]
    scale = [colour("neutral"), colour("good")][:: words.sign(found.objective.mdp.costs)]
    contours: Json = {
        "type": "contour",
        "x": x,
        "y": x,
        "z": np.where(np.isfinite(near), near, np.nan).T.copy(),
        "colorscale": [[0, scale[0]], [1, scale[1]]],
        "ncontours": 12,
        "line": {"width": 1, "color": colour("page")},
        "showscale": False,
        "contours": {
            "coloring": "none",
            "showlabels": True,
            "labelfont": {"color": colour("text"), "size": 16},
        },
        "hovertemplate": "%{z:.4~g}<extra></extra>",
    }
    every = max(2, len(x) // 6)
    inner = np.arange(every // 2, len(x), every)
    at = tuple(index.ravel() for index in np.meshgrid(inner, inner))
    sizes = np.hypot(*found.slopes[at].T)
    sloping = np.isfinite(found.worths[at]) & (sizes > 0)
    middles, halves = x[np.array(at).T][sloping], 0.04 * found.slopes[at][sloping] / sizes[sloping, None]
    shades = contours | {
        "contours": {"showlines": False},
        "opacity": 0.55,
        "hovertemplate": "",
        "hoverinfo": "skip",
    }
    traces = [shades, contours, _arrows(middles - halves, middles + halves, "muted")]
    traces.append(plots.dots(found.peak[:1], found.peak[1:], "text", 22, hollow=True) | {"cliponaxis": False})
    for track in tracks[::-1]:
        traces += _track_and_dot(track, *track.points.T.copy())
    up = plots.x_axis(names[1], scaleanchor="x", constrain="domain", **PERCENTS)
    return plots.chart(
        traces,
        xaxis=plots.x_axis(names[0], constrain="domain", **PERCENTS),
        yaxis=up,
        margin=plots.TIGHT | {"t": 14},
    )


def _tracks_panel(tracks: Sequence[Track], names: Sequence[str]) -> Panel:
    rows, tables = [], []
    for run, token, points, at in tracks:
        cells = [ByFrame([_percent(chance) for chance in axis], at) for axis in points.T]
        rows.append(Row([run.record.title, ByFrame(frames_of(run).names, at), *cells], swatch=token))
        counts = [snapshot.count for snapshot in run.snapshots]
        tables.append(
            {"learner": run.record.title, "count": counts} | dict(zip(names, points.T, strict=True))
        )
    return table_panel(
        rows,
        "lm" + "r" * len(names),
        ["", "", *names],
        title="Tracks",
        name="Tracks",
        data=partial(_stacked, tables),
    )


def _stacked(tables: Sequence[dict[str, object]]) -> pd.DataFrame:
    return pd.concat(map(pd.DataFrame, tables))


def _grid_table(found: Landscape, names: Sequence[str], title: str) -> pd.DataFrame:
    sign, grids = (
        words.sign(found.objective.mdp.costs),
        np.meshgrid(*[found.chances] * len(names), indexing="ij"),
    )
    table = {name: grid.ravel() for name, grid in zip(names, grids, strict=True)}
    table[title] = sign * found.worths.ravel()
    slopes = {
        f"slope along {name}": sign * found.slopes[..., axis].ravel() for axis, name in enumerate(names)
    }
    return pd.DataFrame(table | slopes)
