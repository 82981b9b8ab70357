"""Under the Paths page: where a policy's paths go, sampled and exact."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.plots import Cursor, dots, escape
from mdpcore.figures.paths.returns import SampledPolicy
from mdpcore.figures.stage import (
    ByFrame,
    Column,
    Frames,
    Panel,
    Row,
    Span,
    Stage,
    chart_panel,
    scrubber_panel,
    table_panel,
)
from mdpcore.sampling.summary import last_stops
from mdpcore.words import fine_percent

MOST_ROWS = 100
MOST_CURVES = 8


def visits_stage(policies: Sequence[SampledPolicy], focus: str | None = None) -> Stage:
    columns = [Column(1, [_visits_panel(policy, focus)]) for policy in policies]
    printed = _each_state("trial.sampled.visits, trial.visits, trial.long_run")
    snippet = "\n".join(f"{policy.code}\n{printed}" for policy in policies)
    return Stage("Visits to each state, and each one’s share of the time", columns, snippet=snippet)


def _each_state(columns: str) -> str:
    return f"for row in zip(project.mdp.states, {columns}):\n    print(*row)"


def _visits_panel(policy: SampledPolicy, focus: str | None) -> Panel:
    trial, mdp = policy.trial, policy.trial.mdp
    visits, count = trial.sampled.visits, len(trial.sampled.returns)
    order = np.argsort(-visits, kind="stable")[:MOST_ROWS].tolist()
    if focus is not None:
        order = [mdp.index[focus], *(state for state in order if state != mdp.index[focus])]
    # Where no path ends, visits per path only measure the step limit.
    endless = trial.horizon is None and not mdp.absorbing.any()
    if endless:
        figures = {"Share of visits": visits / visits.sum(), "Long run, exact": trial.long_run}
    else:
        last = "Long run, exact" if trial.horizon is None else "At the horizon, exact"
        figures = {"Per path": visits / count, "Per path, exact": trial.visits, last: trial.long_run}
    rows = [
        Row(
            [mdp.states[state], f"{visits[state]:,}"]
            + [
                words.number(words.capped(column[state], endless=trial.long_run[state]))
                if name.startswith("Per")
                else fine_percent(column[state])
                for name, column in figures.items()
            ],
            chosen=mdp.states[state] == focus,
        )
        for state in order
    ]
    return table_panel(
        rows,
        "lr" + "r" * len(figures),
        ["State", "Visits", *figures],
        title=Span(policy.name, policy.colour),
        note=f"The {MOST_ROWS} most visited of {len(visits):,} states" if len(visits) > MOST_ROWS else "",
        grow=1,
        name=f"Visits of {policy.name}",
        data=partial(pd.DataFrame, {"State": mdp.states, "Visits": visits} | figures),
    )


def endings_stage(policies: Sequence[SampledPolicy]) -> Stage:
    columns = [Column(1, [_endings_panel(policy)]) for policy in policies]
    printed = _each_state("trial.sampled.visits, trial.visits")
    snippet = "\n".join(f"{policy.code}\n{printed}" for policy in policies)
    return Stage("How the paths end", columns, snippet=snippet)


def _endings_panel(policy: SampledPolicy) -> Panel:
    trial, mdp = policy.trial, policy.trial.mdp
    stops, count = np.flatnonzero(last_stops(mdp)), len(trial.sampled.returns)
    stops = stops[np.argsort(-trial.visits[stops], kind="stable")]
    names = [mdp.states[state] for state in stops]
    counts, chances = trial.sampled.visits[stops].tolist(), trial.visits[stops].tolist()
    rest = "Cut off, or exactly: never ends" if trial.horizon is None else "Still going at the horizon"
    left = 1 - sum(chances)
    names, counts, chances = (
        [*names, rest],
        [*counts, count - sum(counts)],
        [*chances, left if left > 1e-9 else 0.0],
    )
    shown = [*range(min(MOST_ROWS, len(stops))), len(stops)]
    return table_panel(
        [
            Row([names[at], f"{counts[at]:,}", fine_percent(counts[at] / count), fine_percent(chances[at])])
            for at in shown
        ],
        "lrrr",
        ["Ending", "Paths", "Sampled", "Exact"],
        title=Span(policy.name, policy.colour),
        note=f"The {MOST_ROWS} likeliest of {len(stops):,}" if len(stops) > MOST_ROWS else "",
        grow=1,
        name=f"Endings of {policy.name}",
        data=partial(
            pd.DataFrame,
            {
                "ending": names,
                "paths": counts,
                "sampled chance": np.divide(counts, count),
                "exact chance": chances,
            },
        ),
    )


def steps_stage(policy: SampledPolicy) -> Stage:
    """The distribution over states, one frame per step. A path that has ended stays where it did."""
    trial, mdp = policy.trial, policy.trial.mdp
    steps, names = np.arange(len(trial.chances)), [mdp.states[state] for state in trial.traced]
    traces, rows, labels = [], [], []
    for at, name in enumerate(names):
        drawn, token, dash = at < MOST_CURVES, plots.policy_colour(at), plots.policy_dash(at)
        if drawn:
            line = plots.line(
                steps, trial.chances[:, at], token, 2.5, dash, name=escape(name), hoverinfo="name+y"
            )
            labels.append(plots.curve_name(name, token, 2 * at))
            traces += [line, dots(steps, trial.shares[:, at], token, 6, hollow=dash != "solid")]
        cells = [
            ByFrame([fine_percent(chance) for chance in table[:, at].tolist()])
            for table in (trial.shares, trial.chances)
        ]
        rows.append(
            Row(
                [name, *cells, fine_percent(trial.long_run[trial.traced[at]])],
                token if drawn else None,
                dash != "solid",
            )
        )
    figure = plots.chart(
        traces,
        Cursor(steps),
        labels=labels,
        xaxis=plots.x_axis(
            "Moves made", range=[-0.3, steps[-1] + 0.3], tickformat="d", dtick=max(1, len(steps) // 8)
        ),
        yaxis=plots.y_axis(tickformat=".0%", rangemode="tozero"),
        margin={"l": 48, "r": 16, "t": 8, "b": 32},
    )
    table = {
        "step": np.repeat(steps, len(names)),
        "state": names * len(steps),
        "exact": trial.chances.ravel(),
        "sampled": trial.shares.ravel(),
        "long run" if trial.horizon is None else "at the horizon": np.tile(
            trial.long_run[trial.traced], len(steps)
        ),
    }
    chart = chart_panel(
        figure,
        title="Chance of each state",
        note="lines: exact, dots: sampled",
        name="Distribution",
        data=partial(pd.DataFrame, table),
    )
    listing = table_panel(
        rows,
        "lrrr",
        ["State", "Sampled", "Exact", "Long run" if trial.horizon is None else "At the horizon"],
        title=ByFrame([f"After {words.count(step, 'move')}" for step in steps.tolist()]),
        note=f"{len(names)} of {len(mdp.states):,} states" if len(names) < len(mdp.states) else "",
        grow=1,
    )
    return Stage(
        [Span(policy.name, policy.colour), ", step by step"],
        [Column(58, [chart, scrubber_panel(seconds=0.4)]), Column(42, [listing])],
        Frames(len(steps), min(1, len(steps) - 1), story=f"{mdp.fingerprint} {policy.code}"),
        f"{policy.code}\nfor state, exact, sampled in zip(trial.traced, trial.chances.T, trial.shares.T):\n"
        "    print(project.mdp.states[state], exact.tolist(), sampled.tolist(), trial.long_run[state])",
    )
