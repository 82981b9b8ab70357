"""The Solve page's stages: values on the picture, against the state, and in tables."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.axes import round_step
from mdpcore.figures.policy_words import FEW_STATES, numbering
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.solve.backup import Backup, Step
from mdpcore.figures.solve.steps import SolveSteps
from mdpcore.figures.stage import (
    ByFrame,
    Column,
    Panel,
    Rich,
    Row,
    Span,
    Stage,
    by_frame,
    chart_panel,
    scene_panel,
    scrubber_panel,
    table_panel,
    tabs_panel,
    text_panel,
)
from mdpcore.model.mdp import MDP
from mdpcore.project import Project

MOST_ROWS = 200
MOST_CELLS = 3000
DOTS_ACROSS, DOTS_UP = 200, 40  # more would only cover each other


def solve_stage(project: Project, working: SolveSteps, state: int, picked: bool) -> Stage:
    """`state` has its backup written out; if the user `picked` it, a partial picture centres on it."""
    mdp, steps = project.mdp, working.steps
    kinds, values = zip(*(_pictured(mdp, step) for step in steps), strict=True)
    overlays = [
        Overlay(step.taken, working.colour, values=shown, marked=[state])
        for step, shown in zip(steps, values, strict=True)
    ]
    scene = build_scene(project.draft, overlays, focus=mdp.states[state] if picked else None)
    title = by_frame([f"{kind} and {'' if steps[-1].fixed else 'best '}actions" for kind in kinds])
    picture = scene_panel(
        scene, ByFrame(np.arange(len(steps))), title=title, data=partial(value_table, working)
    )
    crowded = len(mdp.states) > FEW_STATES
    if scene["kind"] == "graph" and (numbered := numbering(mdp)) and (crowded or not numbered[0]):
        views = [("Picture", picture), ("Plot", _plot(mdp, working, *numbered, title))]
        picture = tabs_panel(dict(views[::-1] if crowded else views))
    backup = Backup(mdp, state, project.gamma, working.colour)
    lines = ByFrame([backup.lines(step) for step in steps])
    right = text_panel(
        lines,
        title=f"Backup of {mdp.states[state]}",
        note="" if crowded else "pick a state",
        grow=1,
        aside=not picked,
    )
    columns = [Column(56, [picture, *_stepper(steps)]), Column(44, [right])]
    return Stage(working.headline, columns, working.frames, working.snippet)


def _pictured(mdp: MDP, step: Step) -> tuple[str, Floats]:
    """The figure that tells the states apart, and its name. Totals stay while the start's are finite."""
    if step.relative is None or not step.relative.gains.array[mdp.start > 0].any():
        return "Expected costs" if mdp.costs else "Values", step.values
    if step.relative.one_gain:
        return "Relative costs" if mdp.costs else "Relative values", step.relative.values.array
    return f"{words.noun(mdp.costs).title()}s per step", step.relative.gains.array


def _in_the_long_run(mdp: MDP, step: Step) -> dict[str, Floats]:
    """Columns for a table, per state. With no endless total, the values are their own relative ones."""
    gains, values = np.zeros(len(step.values)), step.values
    if step.relative:
        gains, values = step.relative.gains.array, step.relative.values.array
    return {"per step": words.sign(mdp.costs) * gains + 0.0, "relative": words.sign(mdp.costs) * values + 0.0}


def _stepper(steps: Sequence[Step]) -> list[Panel]:
    labels = ByFrame([step.label for step in steps])
    return [scrubber_panel(labels, seconds=max(0.1, min(0.8, 8 / len(steps))))] if steps[1:] else []


def _ticked(actions: Sequence[str]) -> slice:
    """Six at most, and at round numbers where the actions count up, as in "stake 1", "stake 2"."""
    stride, first = int(round_step(max(1, len(actions) / 6))), re.search(r"\d{1,9}$", actions[0])
    return slice(-int(first[0]) % stride if first else 0, None, stride)


def _plot(mdp: MDP, working: SolveSteps, word: str, numbered: Floats, title: ByFrame) -> Panel:
    """Value above and action below, against the states' numbers. `word` is what those count."""
    acting = np.flatnonzero(~mdp.ends & np.isfinite(numbered))
    others = [mdp.states[at] for at in np.flatnonzero(~mdp.ends & np.isnan(numbered))]
    order = acting[np.argsort(numbered[acting])]
    actions = pd.to_numeric(pd.Series(mdp.actions), errors="coerce").to_numpy(dtype=np.float64)
    names = plots.y_axis(domain=[0, 0.4], zeroline=False, nticks=4)
    if len(actions) <= 6 or not np.isfinite(actions).all():
        actions = np.argsort(np.argsort(actions, kind="stable")).astype(np.float64)
        every = _ticked(mdp.actions)
        named = {"tickvals": actions[every], "ticktext": list(map(plots.escape, mdp.actions[every]))}
        names |= {**named, "range": [-0.5, len(actions) - 0.5]}
    sign, token = words.sign(mdp.costs), "policy-0" if working.colour == "text" else working.colour
    values = np.array([sign * _pictured(mdp, step)[1][order] for step in working.steps])
    across, up = numbered[mdp.pair_states], actions[mdp.pair_actions]
    taken = [_apart(across, up, (step.taken > 0) & np.isfinite(across)) for step in working.steps]
    marker = {"color": plots.colour(token), "size": 10 if len(order) <= 30 else 6}
    mode = "lines+markers" if len(order) <= 30 else "lines"
    curve = plots.line(numbered[order], ByFrame(values), token, mode=mode, marker=marker, hoverinfo="x+y")
    x, y = (ByFrame([of[pairs] for pairs in taken]) for of in (across, up))
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "yaxis": "y2",
        "marker": marker,
        "hoverinfo": "x+y",
    }
    finite = values[np.isfinite(values)]
    pad = (np.ptp(finite) or 1) / 12 if finite.size else 0
    held = {"range": [finite.min() - pad, finite.max() + pad]} if finite.size else {}
    above: plots.Json = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    figure = plots.chart(
        [curve, dots],
        xaxis=plots.x_axis(plots.escape(word) or "state", anchor="y2"),
        yaxis=plots.y_axis(domain=[0.52, 1], **held),
        yaxis2=names,
        annotations=[
            plots.caption("Cost" if mdp.costs else "Value"),
            plots.label(0, 0.4, "Action", **above),
        ],
    )
    note = f"left out: {words.listing(others, 2)}" if others else ""
    return chart_panel(
        figure, title=title, note=note, name="Plot by state", data=partial(value_table, working)
    )


def _apart(x: Floats, y: Floats, wanted: Flags) -> Ints:
    """The positions of the `wanted` dots, but only one of those that fall on the same spot."""
    at = np.flatnonzero(wanted)
    if len(at) <= DOTS_ACROSS:
        return at
    columns, rows = (
        np.round(count * (of - of.min()) / (np.ptp(of) or 1))
        for of, count in ((x[at], DOTS_ACROSS), (y[at], DOTS_UP))
    )
    return at[np.unique(columns * (DOTS_UP + 1) + rows, return_index=True)[1]]


def _actions(mdp: MDP, step: Step, state: int) -> list[str]:
    return [mdp.action_of(pair) for pair in mdp.pairs(state) if step.taken[pair] > 0]


def value_table(working: SolveSteps) -> pd.DataFrame:
    """Every step, also those that have no frame."""
    mdp, numbers = working.mdp, working.numbers
    values, kinds = np.empty((len(numbers), len(mdp.states))), np.empty(len(numbers), np.int64)
    actions: list[list[str]] = []
    taken, long_runs = None, []
    for at, step in enumerate(map(working.step, numbers)):
        if taken is None or not np.array_equal(step.taken, taken):
            actions.append([", ".join(_actions(mdp, step, state)) for state in range(len(mdp.states))])
        values[at], kinds[at], taken = step.values, len(actions) - 1, step.taken
        if working.endless:
            long_runs.append(pd.DataFrame(_in_the_long_run(mdp, step)))
    table = {
        "step": np.repeat(numbers, len(mdp.states)),
        "state": np.tile(np.array(mdp.states, dtype=object), len(numbers)),
        "cost" if mdp.costs else "value": words.sign(mdp.costs) * values.ravel() + 0.0,
        **(dict(pd.concat(long_runs, ignore_index=True)) if long_runs else {}),
        "actions": np.array(actions, dtype=object)[kinds].ravel(),
    }
    return pd.DataFrame(table).drop(columns=["step"] * (len(numbers) == 1))


def _near(mdp: MDP, state: int, columns: int) -> tuple[range, str]:
    """The states to list, and what that leaves out."""
    count, most = len(mdp.states), max(5, min(MOST_ROWS, MOST_CELLS // columns))
    first = max(0, min(state - 2, count - most))
    note = f"{most} of {count:,} states, from the chosen one on; the CSV has all" if count > most else ""
    return range(first, min(count, first + most)), note


def q_stage(mdp: MDP, working: SolveSteps, state: int) -> Stage:
    """Every action's Q-value, with a frame per step."""
    steps, sign = working.steps, words.sign(mdp.costs)
    states, note = _near(mdp, state, int(mdp.action_counts.max()) * len(steps))

    def row(step: Step, at: int) -> Row:
        cells: list[str | Span] = []
        for pair in mdp.pairs(at):
            text = f"{mdp.action_of(pair)}:\u00a0{step.q_text(mdp, pair)}\u2003"
            cells.append(Span(text, working.colour, bold=True) if step.taken[pair] else Span(text, "muted"))
        worth = [0.0] * working.endless + [step.values[at]]
        if step.relative:
            worth = [step.relative.gains.array[at], step.relative.values.array[at]]
        values, taken = (
            (words.amount(each, mdp.costs, 6) for each in worth),
            ", ".join(_actions(mdp, step, at)),
        )
        return Row([mdp.states[at], *values, taken, cells or "the episode ends"], chosen=at == state)

    def table(step: Step) -> pd.DataFrame:
        taken = {"probability": step.taken} if step.fixed else {"best": np.where(step.taken, "yes", "no")}
        if relative := step.relative:
            taken |= {name: column[mdp.pair_states] for name, column in _in_the_long_run(mdp, step).items()}
            taken |= {
                "per step after": sign * relative.gains_after + 0.0,
                "relative Q": sign * relative.q + 0.0,
            }
        return pd.DataFrame(
            {
                **({"step": step.number} if steps[1:] else {}),
                "state": np.array(mdp.states, dtype=object)[mdp.pair_states],
                "action": np.array(mdp.actions, dtype=object)[mdp.pair_actions],
                "Q": np.nan if step.q is None else sign * step.q + 0.0,
                "V": sign * step.values[mdp.pair_states] + 0.0,
                **taken,
            }
        )

    rows = ByFrame([[row(step, at) for at in states] for step in steps])
    worths = ["Per step", "Relative"] if working.endless else ["V"]
    header = ["State", *worths, "Takes" if steps[-1].fixed else "Best", "Q of each action"]
    panel = table_panel(
        rows,
        f"l{'r' * len(worths)}lt",
        header,
        grow=1,
        note=note,
        name="Q table",
        data=ByFrame([partial(table, step) for step in steps]),
    )
    headline = "Values and Q-values" + ("" if steps[1:] else f": {steps[0].label}")
    return Stage(headline, [Column(1, [*_stepper(steps), panel])], working.frames)


def steps_stage(mdp: MDP, working: SolveSteps, state: int) -> Stage:
    """A column per sweep, or per number of steps left."""
    steps = working.steps
    states, note = _near(mdp, state, len(steps))

    def cell(step: Step, at: int) -> Rich:
        actions = _actions(mdp, step, at)
        named = ", ".join(actions[:2] + ["…"] * (len(actions) > 2))
        taken = Span(f"{named}: " if named else "", "muted")
        if relative := step.relative_at(at):
            gain, value = (words.amount(of.array[at], mdp.costs) for of in (relative.gains, relative.values))
            return [taken, f"{gain} a step, h = {value}"]
        return [taken, words.amount(step.values[at], mdp.costs)]

    rows = [Row([mdp.states[at], *(cell(step, at) for step in steps)], chosen=at == state) for at in states]
    header = ["State", *(step.label.partition(",")[0] for step in steps)]
    panel = table_panel(
        rows,
        "l" + "r" * len(steps),
        header,
        grow=1,
        note=note,
        name="Steps",
        data=partial(value_table, working),
    )
    return Stage("Actions and values, step by step", [Column(1, [panel])], snippet=working.snippet)
