"""The Learn page's stage for a prediction method: the values learned so far, against the exact ones."""

from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.plots import TIGHT, Cursor, Dot
from mdpcore.figures.learn.curve import count_axis, fitted_axis, frames_of, places
from mdpcore.figures.learn.remarks import aids_line
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.scene.grid import has_grid
from mdpcore.figures.stage import (
    ByFrame,
    Column,
    Panel,
    Rich,
    Span,
    Stage,
    chart_panel,
    scene_panel,
    scrubber_panel,
    text_panel,
)
from mdpcore.learning import Review, Run
from mdpcore.project.draft import Draft

MOST_STATES = 200  # on the chart
MOST_NAMED = 21
AXIS_LETTERS = 50  # that fit side by side under a longer row


def prediction_stage(
    draft: Draft, run: Run, scored: Review, call: str, policy: str, focus: str | None = None
) -> Stage:
    """`call` is the Python that gives `run`, and `policy` names the policy that it values."""
    mdp, frames = run.mdp, range(len(run.snapshots))
    marked = [mdp.index[focus]] if focus is not None else None
    overlays = [Overlay(values=run.values_at(at), marked=marked) for at in frames]
    picture = scene_panel(
        build_scene(draft, overlays, focus=focus),
        ByFrame(list(frames)),
        title="Learned values",
        grow=picture_share(draft),
    )
    snippets = [
        f"{call}\nexact = mdpcore.evaluate(project.mdp, run.policy, {run.gamma!r}).values\n"
        f"for state, learned in zip(project.mdp.states, run.values_at({at})):\n"
        f"    print(state, {'-' * mdp.costs}learned, {'-' * mdp.costs}exact[state])\n"
        f"print(mdpcore.learning.review(run).errors[{at}])"
        for at in frames
    ]
    left = [_values_panel(run, scored), text_panel([aids_line(run)], aside=True)]
    right = [picture, _error_panel(run, scored), scrubber_panel(seconds=0.15)]
    return Stage(
        _headline(run, scored, policy),
        [Column(46, left), Column(54, right)],
        frames_of(run),
        ByFrame(snippets),
    )


def picture_share(draft: Draft) -> float:
    """The picture's height, as a multiple of the learning curve's."""
    return 1.7 if has_grid(draft) or draft.mdp.variables else 1.15


def _headline(run: Run, scored: Review, policy: str) -> Rich:
    name, error = run.record.title, scored.errors[-1]
    if not np.isfinite(error):
        return f"{name} cannot settle, since some values are endless or too large. Use a γ below 1"
    learned = words.amount(run.mdp.start @ run.values_at(-1), run.mdp.costs, 3)
    exact = words.amount(scored.reached, run.mdp.costs, 3)
    valued = policy if run.mdp.choosing.size else "the start"
    return [f"{name} values {valued} at ", Span(learned, "learned"), f"; exactly, it is {exact}"]


def _values_panel(run: Run, scored: Review) -> Panel:
    mdp, sign = run.mdp, words.sign(run.mdp.costs)
    acting = np.flatnonzero(~mdp.absorbing)
    shown = acting[np.linspace(0, len(acting) - 1, min(len(acting), MOST_STATES)).astype(np.int64)]
    learned = [sign * run.values_at(at) for at in range(len(run.snapshots))]
    exact, x = sign * scored.exact, np.arange(len(shown))
    letters = sum(len(run.mdp.states[state]) + 2 for state in shown)
    named = x if len(x) <= MOST_NAMED else x[:: -(-letters // AXIS_LETTERS)]
    figure = plots.chart(
        [
            plots.dots(x, exact[shown], "text", 14 if len(x) <= MOST_NAMED else 7, hollow=True),
            plots.dots(
                x, ByFrame([own[shown] for own in learned]), "learned", 8 if len(x) <= MOST_NAMED else 4
            ),
        ],
        xaxis=plots.x_axis(
            range=[-0.5, len(x) - 0.5],
            tickvals=named,
            ticktext=[plots.escape(mdp.states[at][-24:]) for at in shown[named]],
        ),
        yaxis=fitted_axis(np.concatenate([exact[shown], learned[0][shown], learned[-1][shown]]))[0],
        margin=TIGHT,
    )
    part = f", for {len(shown)} of {len(acting):,} states" * (len(shown) < len(acting))
    return chart_panel(
        figure,
        title=f"Expected {words.noun(mdp.costs)} of each state",
        note=[Span("dots: learned", "learned", True), f", rings: exact{part}"],
        name="Values",
        data=ByFrame([partial(_table, mdp.states, own, exact) for own in learned]),
    )


def _table(states: tuple[str, ...], learned: Floats, exact: Floats) -> pd.DataFrame:
    return pd.DataFrame({"state": states, "learned": learned, "exact": exact})


def _error_panel(run: Run, scored: Review) -> Panel:
    (counts, x), errors = places(run), scored.errors
    figure = plots.chart(
        [plots.line(x, errors, "learned")],
        Cursor(x, [Dot(errors, "learned")]),
        xaxis=count_axis(x[0], x[-1], "episode"),
        yaxis=fitted_axis(np.append(errors, 0))[0],
        margin=TIGHT,
    )
    notes = [
        [Span(words.number(error, 3, padded=True), "text", True), f" {name}"]
        for error, name in zip(errors.tolist(), frames_of(run).names, strict=True)
    ]
    return chart_panel(
        figure,
        title="Root mean square error",
        note=ByFrame(notes),
        name="Learning curve",
        data=partial(pd.DataFrame, {"episodes": counts, "error": errors}),
    )
