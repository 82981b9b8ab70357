"""The learning curve: the exact worth of the policy so far, over the noisy returns, under the optimum."""

import math
from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats, Ints
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.plots import TIGHT, Cursor, Dot, Json, Label, dots
from mdpcore.figures.stage import ByFrame, Frames, Panel, Span, chart_panel
from mdpcore.learning import Review, Run
from mdpcore.learning.objective import Objective


def curve_title(objective: Objective) -> str:
    costs = objective.mdp.costs
    noun = words.noun(costs) + f" {'−' if costs else '+'} bonus" * bool(objective.entropy)
    return f"{noun.capitalize()} per step" if objective.per_step else f"Expected {noun}"


def target_name(scored: Review) -> str:
    if scored.target is None:
        return "optimum"
    return "best found" if scored.target.mdp.alike else "soft optimum"


def count_axis(first: float, last: float, unit: str) -> Json:
    """A log axis with ticks at the powers of ten. The last tick with room for it names the unit.

    >>> [count_axis(0.5, last, "episode")["ticktext"] for last in (1, 2, 500)]
    [['1 episode'], ['1 episode', '2'], ['1', '10', '100 episodes']]
    """
    low, high = math.log10(first), math.log10(max(last, 2 * first, 2))
    ticks = [10**power for power in range(math.ceil(low), math.floor(high) + 1)]
    ticks = ticks if len(ticks) > 1 else sorted({math.ceil(first), int(last)})
    texts = [f"{tick:,}".replace(",000,000", "M").replace("0,000", "0k") for tick in ticks]
    named = -2 if len(ticks) > 1 and ticks[-1] * 2 > last else -1
    texts[named] += f" {unit}{'s' * (ticks[named] > 1)}"
    span = [low - 0.01 * (high - low), high + 0.02 * (high - low)]
    return plots.x_axis(type="log", range=span, tickvals=ticks, ticktext=texts, tickangle=0, automargin=False)


def _unit(run: Run) -> str:
    return "update" if run.record.exact else "episode"


def frames_of(run: Run) -> Frames:
    """One for each snapshot."""
    story = f"{run.mdp.fingerprint} {run.gamma} {run.method} {run.seed} {run.tuning}"
    names = [f"after {words.count(snapshot.count, _unit(run))}" for snapshot in run.snapshots]
    return Frames(len(names), len(names) - 1, story=story, names=names)


def places(run: Run) -> tuple[Ints, Floats]:
    """Each snapshot's count, and its place on a log axis. That has no 0, so the first stands just before."""
    counts = np.array([snapshot.count for snapshot in run.snapshots])
    return counts, np.append(counts[1] / 2, counts[1:])


def telling_part(values: Floats, optimum: float, ends: Floats) -> Floats:
    """The values, held near the optimum and the curves' `ends` if an awful beginning would flatten the rest.

    >>> telling_part(np.array([-65_000, -40, -15, -13]), -13, np.array([-15])).tolist()
    [-52.0, -40.0, -15.0, -13.0]
    """
    if not math.isfinite(optimum):
        return values
    gaps, last = (np.abs(own[np.isfinite(own)] - optimum) for own in (values, ends))
    if not gaps.any():
        return values
    reach = max(3.0 * abs(optimum) or float(np.median(gaps[gaps > 0])), 2 * float(last.max(initial=0)))
    held = np.isfinite(values) & (gaps.max() > 4 * reach)
    return np.where(held, np.clip(values, optimum - reach, optimum + reach), values)


def fitted_axis(values: np.ndarray, optimum: float = math.nan) -> tuple[Json, float, float]:
    """A y axis over the finite values and the optimum, and its ends."""
    known = np.append(values, optimum)
    known = known[np.isfinite(known)] if np.isfinite(known).any() else np.zeros(1)
    low, high = float(known.min()), float(known.max())
    pad = 0.08 * (high - low) if high - low > 1e-9 * abs(high) else 0.1 * abs(high) or 1.0
    return plots.y_axis(range=[low - pad, high + pad], nticks=5), low - pad, high + pad


def curve_panel(run: Run, scored: Review) -> Panel:
    sign = words.sign(run.mdp.costs)
    unit, (counts, x) = _unit(run), places(run)
    y, optimum = sign * scored.curve, sign * scored.optimum
    sampled = sign * np.array([snapshot.mean_return for snapshot in run.snapshots])
    has_dots = not scored.per_step and bool(np.isfinite(sampled).any())
    near = telling_part(y, optimum, y[-1:])
    y_axis, low, high = fitted_axis(near, optimum)
    if scored.target is not None and scored.curve.min() < 2 * scored.curve[0] - scored.optimum:
        # It begins near its target and hovers there, so the labels need room on the other side.
        near = np.append(near, optimum + sign * 0.5 * (high - low))
        y_axis, low, high = fitted_axis(near, optimum)
    traces, labels = [], []
    if math.isfinite(optimum):
        traces.append(plots.line(x[[0, -1]], [optimum, optimum], "halo", 10))
        labels.append(Label([f"{target_name(scored)} {words.number(optimum, 3)}"], trace=0))
    labels.append(Label(["Learned"], "learned", 18, bold=True, trace=len(traces) + has_dots))
    if has_dots:
        room = (high - low) / 3  # one wild return should not flatten the curve
        y_axis, *_ = fitted_axis(np.append(near, np.clip(sampled, low - room, high + room)), optimum)
        text = "dots: returns while exploring" if run.record.learns == "Q" else "dots: sampled returns"
        labels.append(Label([text], trace=len(traces)))
        traces.append(dots(x, sampled, "arrow", 5))
    figure = plots.chart(
        [*traces, plots.line(x, y, "learned")],
        Cursor(x, [Dot(y, "learned")]),
        xaxis=count_axis(x[0], x[-1], unit),
        yaxis=y_axis,
        labels=labels,
        margin=TIGHT,
    )
    notes = [
        [Span(words.number(value, 3, padded=True), "text", True), f" after {words.count(count, unit)}"]
        for value, count in zip((sign * scored.capped).tolist(), counts.tolist(), strict=True)
    ]
    title = curve_title(scored.objective)
    table = {
        f"{unit}s": counts,
        title.lower(): y,
        "mean sampled return": sampled,
        target_name(scored): optimum,
    }
    data = partial(pd.DataFrame, table)
    return chart_panel(
        figure, title=f"{title} while learning", note=ByFrame(notes), name="Learning curve", data=data
    )
