"""What sampled paths earn: their figures over the exact ones, and the spread of their returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.plots import colour
from mdpcore.figures.stage import Panel, Row, chart_panel, table_panel
from mdpcore.learning import Trial
from mdpcore.sampling import Summary

BINS = 30
QUANTILES = (0.05, 0.5, 0.95)


@dataclass(frozen=True)
class SampledPolicy:
    """A policy's trial, with its name and colour, and the Python that gives it as `trial`."""

    name: str
    colour: str
    trial: Trial
    code: str


def total_name(trial: Trial) -> str:
    return "cost" if trial.mdp.costs else "return"


def figures_panel(policy: SampledPolicy, name: str = "Figures") -> Panel:
    """The sampled figures over the exact ones."""
    trial = policy.trial
    sampled, costs = trial.sampled, trial.mdp.costs
    sign, cut_off, mean = words.sign(costs), int(sampled.cut_off.sum()), f"Mean {total_name(trial)}"
    endless = trial.long_run[~trial.mdp.absorbing].any()
    figures = {
        "": ("Sampled", "Exact"),
        mean: (mean_words(trial), words.amount(words.capped(trial.expected_reward, endless), costs)),
    }
    table: dict[str, Sequence[object]] = {
        "figure": figures[""],
        mean: (sign * sampled.mean, sign * trial.expected_reward),
        "95% margin": (sampled.margin, None),
    }
    if trial.expected_gain:
        del figures[mean]
        name_of_rate = f"{words.noun(costs).title()} per step"
        table[name_of_rate] = rate, exactly = (
            sign * sampled.mean / trial.step_limit,
            sign * trial.expected_gain,
        )
        figures[name_of_rate] = words.number(rate), words.number(exactly)
    elif not math.isnan(trial.deviation) and len(sampled.returns) > 1:
        table["Std. dev."] = sampled.deviation, trial.deviation
        figures["Std. dev."] = words.number(sampled.deviation, 3), words.number(trial.deviation, 3)
    table |= {
        f"{share:.0%} quantile": (at, None) for share, at in zip(QUANTILES, _quantiles(trial), strict=True)
    }
    if trial.mdp.goals.any():
        table["Reach a goal"] = reached, exactly = sampled.reached.mean(), trial.goal_chance
        figures["Reach a goal"] = words.fine_percent(reached), words.fine_percent(exactly)
    if trial.mdp.absorbing.any():
        table["Moves"] = moves, exactly = sampled.lengths.mean(), trial.expected_steps
        figures["Moves"] = (
            "over " * bool(cut_off) + words.number(moves),
            words.number(words.capped(exactly, endless)),
        )
    if trial.horizon is None:
        title = f"Cut off at {trial.step_limit:,}"
        table[title] = cut_off, None
        if cut_off:
            figures[title] = f"{cut_off:,}", ""
    return table_panel(
        [Row(cells) for cells in zip(*figures.values(), strict=True)],
        "l" + "r" * (len(figures) - 1),
        list(figures),
        note="A cut-off path’s total includes the exact value of where it stopped" * trial.completed,
        name=name,
        data=partial(pd.DataFrame, table),
    )


def _quantiles(trial: Trial) -> list[float]:
    """In the user's sign."""
    return sorted(words.sign(trial.mdp.costs) * trial.sampled.quantile(share) + 0.0 for share in QUANTILES)


def mean_words(trial: Trial) -> str:
    """The sample mean, to the digits that its interval warrants."""
    sampled, costs = trial.sampled, trial.mdp.costs
    if not _has_interval(sampled):
        return words.amount(sampled.mean, costs)
    margin = float(f"{sampled.margin:.2g}")
    rounded = round(sampled.mean, 1 - math.floor(math.log10(margin)))
    return f"{words.amount(rounded, costs, 10)} ± {words.number(margin, 2, padded=True)}"


def _has_interval(sampled: Summary) -> bool:
    """Not if there is one path, or all earn the same."""
    return 1e-9 * abs(sampled.mean) < sampled.margin < math.inf


def bin_edges(trials: Sequence[Trial]) -> Floats:
    """In the user's sign. The lowest and the highest return stand at the middle of their bins."""
    sign = words.sign(trials[0].mdp.costs)
    values = sign * np.concatenate(
        [np.append(trial.sampled.returns, trial.expected_reward) for trial in trials]
    )
    low, high = float(values[np.isfinite(values)].min()), float(values[np.isfinite(values)].max())
    if high - low <= 1e-3 * abs(high):
        low, high = high - (0.1 * abs(high) or 1.0), high + (0.1 * abs(high) or 1.0)
    half = (high - low) / BINS / 2
    return np.linspace(low - half, high + half, BINS + 2)


def returns_panel(policy: SampledPolicy, edges: Floats, name: str = "Returns") -> Panel:
    trial = policy.trial
    sampled, sign = trial.sampled, words.sign(trial.mdp.costs)
    returns, exact, mean = sign * sampled.returns, sign * trial.expected_reward, sign * sampled.mean
    apart = sampled.cut_off & trial.mdp.absorbing.any()
    middles = (edges[1:] + edges[:-1]) / 2
    traces = [
        {
            "type": "bar",
            "x": middles,
            "y": np.histogram(returns[chosen], edges)[0],
            "marker": {"color": colour(token)},
            "hoverinfo": "y",
        }
        for chosen, token in ((~apart, policy.colour), (apart, "arrow"))
    ]
    upright = {"yref": "paper", "y0": 0, "y1": 1}
    shapes, labels = [], []
    if _has_interval(sampled):
        ends = {"x0": max(edges[0], mean - sampled.margin), "x1": min(edges[-1], mean + sampled.margin)}
        style = {"fillcolor": colour("arrow", 0.35), "line": {"width": 0}, "layer": "below"}
        shapes.append({"type": "rect", **upright, **ends, **style})
    above: plots.Json = {"yref": "paper", "yanchor": "bottom"}
    if math.isfinite(exact):
        shapes.append(
            {
                "type": "line",
                **upright,
                "x0": exact,
                "x1": exact,
                "line": {"color": colour("text"), "width": 2, "dash": "dot"},
            }
        )
        labels.append(
            plots.label(
                exact,
                1,
                f"<b>exact {words.number(exact)}</b>",
                "text",
                xanchor=_anchor(exact, edges),
                **above,
            )
        )
    figure = plots.chart(
        traces,
        xaxis=plots.x_axis(range=[edges[0], edges[-1]], nticks=7, automargin=False),
        yaxis=plots.y_axis(nticks=4, tickformat=",d"),
        shapes=shapes,
        annotations=labels,
        barmode="stack",
        bargap=0.1,
        margin={"l": 40, "r": 16, "t": 24, "b": 30},
    )
    note = "band: the mean’s 95% interval" if _has_interval(sampled) else ""
    table = {
        total_name(trial): returns,
        "moves": sampled.lengths,
        "cut off": sampled.cut_off.astype(int),
    } | ({"reached a goal": sampled.reached.astype(int)} if trial.mdp.goals.any() else {})
    low, median, high = (words.number(at, 3) for at in _quantiles(trial))
    return chart_panel(
        figure,
        title=f"Median {total_name(trial)} {median}" + f", 90% from {low} to {high}" * (low != high),
        note=", ".join(filter(None, [note, "grey bars: cut off" if apart.any() else ""])),
        name=name,
        data=partial(pd.DataFrame, table),
    )


def _anchor(x: float, edges: Floats) -> str:
    share = (x - edges[0]) / (edges[-1] - edges[0])
    return "left" if share < 0.1 else "right" if share > 0.9 else "center"
