"""The What-if page's stages: curves along a parameter or the horizon, and the map over a parameter and γ."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import ndimage

from mdpcore import words
from mdpcore.arrays import Floats, Ints
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.curves import curve_chart, curve_table
from mdpcore.figures.comparison import competing, findings
from mdpcore.figures.comparison.competing import Comparison
from mdpcore.figures.comparison.policy_list import side_column
from mdpcore.figures.comparison.summary import at_round_values
from mdpcore.figures.policy_words import changed_states, describe, describe_switch
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.stage import (
    GAMMA,
    ByFrame,
    Column,
    Frames,
    Panel,
    Stage,
    chart_panel,
    scene_panel,
    text_panel,
)
from mdpcore.model.policy import Policy
from mdpcore.project import Project
from mdpcore.whatif import LeftOut, PolicyMap

MOST_CELLS = 40_000  # policies that can be pointed at, times states
MOST_LEFT_OUT = 3
GREYS = (0.16, 0.42, 0.28, 0.6, 0.1, 0.5, 0.35)


def curves_stage(shown: Comparison, left_out: Mapping[str, Sequence[LeftOut]], note: str) -> Stage:
    """`left_out` is by policy, with the model's own stretches under a blank name."""
    project, axis = shown.project, shown.track.axis
    costs = project.draft.rules.costs
    rewards = [shown.optimum, *(competitor.rewards for competitor in shown.competitors)]
    drawn = competing.curves(shown, [words.sign(costs) * row for row in rewards])
    counted = "per step" if shown.per_step else "from the start"
    counted += words.over(project.horizon) * (axis.scale != "steps")
    chart = chart_panel(
        curve_chart(shown.track, drawn, findings.rings(shown, drawn), competing.band(shown)),
        title=f"Expected {words.noun(costs)} {counted}, at γ = {words.discount(project.gamma)}",
        note=note,
        name=f"Expected {words.noun(costs)}",
        data=partial(curve_table, shown.track, drawn),
    )
    columns = [Column(66, [chart, *_left_out(axis.dial, left_out)]), side_column(shown, 34)]
    summary = partial(at_round_values, shown)
    return Stage(findings.headline(shown), columns, competing.frames(shown), _snippet(shown), summary)


def _snippet(shown: Comparison) -> str:
    project, axis, within = shown.project, shown.track.axis, competing.horizon_argument(shown.project)
    minus, measure = "-" * project.draft.rules.costs, "expected_gain" if shown.per_step else "expected_reward"
    names, here = [each.name for each in shown.competitors], shown.track.points == shown.track.current
    valid = [each.name for each in shown.competitors if not np.isnan(each.rewards[here]).any()]
    snippet = f"""policies = {{name: project.policy(name) for name in {valid!r}}}
print({shown.optimum_name!r}, {minus}mdpcore.solve(project.mdp, {project.gamma!r}{within}).{measure})
for name, policy in policies.items():
    print(name, {minus}mdpcore.evaluate(project.mdp, policy, {project.gamma!r}{within}).{measure})
"""
    if axis.scale == "steps":
        regions = "curves.regions"
        arguments = f"project.mdp, {project.gamma!r}, {axis.low}, {axis.high}"
        snippet += f"curves = mdpcore.horizon_curves({arguments}, policies)\n"
    else:
        arguments = f"project, {axis.dial!r}, {axis.low!r}, {axis.high!r}, {project.gamma!r}"
        regions = f"mdpcore.parameter_regions({arguments}{within})"
        snippet += f"""typed = {{name: project.choices(name, project.mdp) for name in {names!r}}}
curves = mdpcore.parameter_curves({arguments}, typed, per_step={shown.per_step}{within})
print({minus}curves.to_frame())
for name, peak in curves.peaks.items():
    print(name, "is best at", peak.point, "with", {minus}peak.value)
"""
    snippet += """for crossing in curves.crossings:
    print(crossing.ahead, "overtakes", crossing.behind, "at", crossing.point)
"""
    each = f"for region in {regions}:\n    print(region.low, region.high, dict(region.policy))"
    return snippet + each * bool(shown.regions)


def _left_out(name: str, gaps: Mapping[str, Sequence[LeftOut]]) -> list[Panel]:
    lines = [
        f"{f'{policy} is left' if policy else 'Left'} out, "
        f"{name} from {words.number(gap.low)} to {words.number(gap.high)}: {gap.reason}"
        for policy, stretches in gaps.items()
        for gap in stretches
    ]
    more = [f"And {len(lines) - MOST_LEFT_OUT:,} more."] * (len(lines) > MOST_LEFT_OUT)
    return [text_panel(lines[:MOST_LEFT_OUT] + more)] if lines else []


def map_stage(
    project: Project, name: str, found: PolicyMap, named: Mapping[str, Policy], best: Policy
) -> Stage:
    """`best` is optimal at the current γ and value. Frame 0 shows it, and frame k the map's policy k - 1."""
    names = [
        next(
            (
                label
                for label, own in named.items()
                if np.array_equal(own.probabilities, policy.probabilities)
            ),
            "",
        )
        for policy in found.policies
    ]
    tokens = [plots.policy_colour(list(project.policies).index(label)) if label else "" for label in names]
    value = float(project.draft.parameter_values[name])
    pointable = found.policies[: max(20, MOST_CELLS // len(project.mdp.states))]
    overlays = [Overlay(best.probabilities, "text")]
    titles = [f"Optimal at γ = {words.discount(project.gamma)}, {name} = {words.number(value)}"]
    notes = ["Point at an area to see its policy. Pick it to go there."]
    for policy, label, token in zip(pointable, names, tokens, strict=False):
        overlays.append(Overlay(policy.probabilities, token or "text", marked=changed_states(best, policy)))
        titles.append(f"Optimal there: {label}" if label else "Optimal there")
        notes.append(f"From the marker, {describe_switch(best, policy) or 'nothing changes'}.")
    frames = np.where((found.cells >= 0) & (found.cells < len(pointable)), found.cells + 1, -1)
    dials = [(GAMMA, found.gammas.tolist()), (name, [float(f"{at:.14g}") for at in found.values])]
    hotspots = plots.Hotspots(_edges(found.gammas), frames, _edges(found.values), dials=dials)
    figure = _map(found, names, tokens, (project.gamma, value), name) | {"hotspots": hotspots}

    def data() -> pd.DataFrame:
        texts = np.array(
            [label or describe(p, len(p.mdp.states)) for label, p in zip(names, found.policies, strict=True)]
            + [""]
        )
        gammas, values = np.meshgrid(found.gammas, found.values)
        return pd.DataFrame({"γ": gammas.ravel(), name: values.ravel(), "policy": texts[found.cells.ravel()]})

    title = (
        "The optimal policy"
        if project.horizon is None
        else f"The best first move{words.over(project.horizon)}"
    )
    note = f"sampled at {len(found.gammas)} × {len(found.values)} points"
    chart = chart_panel(figure, title=title, note=note, name="Map", data=data)
    picture = scene_panel(build_scene(project.draft, overlays), ByFrame(np.arange(len(overlays))))
    picture = replace(picture, title=ByFrame(titles), note=ByFrame(notes))
    count = len(found.policies)
    one, many = ("policy", "policies") if project.horizon is None else ("first move", "first moves")
    headline = (
        f"{count:,} {many} share the map of γ and {name}" if count > 1 else f"One {one} is optimal all over"
    )
    low, high = found.values[[0, -1]].tolist()
    within = competing.horizon_argument(project)
    snippet = f"""preferred = tuple(project.policies[name] for name in {list(named)!r})
found = mdpcore.policy_map(project, {name!r}, {low!r}, {high!r}, preferred=preferred{within})
print(found.cells.tolist(), [dict(policy) for policy in found.policies], sep="\\n")"""
    columns = [Column(66, [chart, *_left_out(name, {"": found.left_out})]), Column(34, [picture])]
    return Stage(headline, columns, Frames(len(overlays)), snippet)


def _map(
    found: PolicyMap, names: list[str], tokens: list[str], here: tuple[float, float], name: str
) -> plots.Json:
    used = sorted(set(tokens) - {""})
    fills = [*(plots.colour("arrow", grey) for grey in GREYS), *map(plots.colour, used)]
    shade_of = [
        len(GREYS) + used.index(token) if token else at % len(GREYS) for at, token in enumerate(tokens)
    ]
    scale = [[(at + end) / len(fills), fill] for at, fill in enumerate(fills) for end in (0, 1)]
    x, y = _edges(found.gammas), _edges(found.values)
    areas: plots.Json = {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": np.append(shade_of, np.nan)[found.cells],
        "hoverinfo": "skip",
    }
    areas |= {"colorscale": scale, "zmin": -0.5, "zmax": len(fills) - 0.5, "showscale": False}
    ring = {"size": 16, "color": plots.colour("text"), "line": {"width": 3, "color": plots.colour("page")}}
    marker = {"type": "scatter", "x": [here[0]], "y": [here[1]], "marker": ring, "hoverinfo": "skip"}
    labels = [plots.caption(plots.escape(name))]
    for at, label in enumerate(names):
        if label and (found.cells == at).mean() > 0.03:
            depth = ndimage.distance_transform_edt(np.pad(found.cells == at, 1), sampling=(1, 0.4))[
                1:-1, 1:-1
            ]
            row, column = np.unravel_index(depth.argmax(), depth.shape)
            text, fill = f"<b>{plots.escape(label)}</b>", plots.colour(tokens[at])
            labels.append(
                plots.label(found.gammas[column], found.values[row], text, "page", 18, bgcolor=fill)
            )
    return plots.chart(
        [areas, plots.line(*_borders(found.cells, x, y), "page", 1), marker | {"cliponaxis": False}],
        xaxis=plots.x_axis("discount γ", range=[0, 1]),
        yaxis=plots.y_axis(range=[y[0], y[-1]], showgrid=False, zeroline=False),
        annotations=labels,
    )


def _edges(centres: Floats) -> Floats:
    step = centres[1] - centres[0]
    return np.asarray(np.append(centres - step / 2, centres[-1] + step / 2))


def _borders(cells: Ints, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The lines between cells with different policies, as one line with gaps."""
    rows, columns = np.nonzero(cells[:, 1:] != cells[:, :-1])
    upright = np.array([[x[columns + 1], x[columns + 1]], [y[rows], y[rows + 1]]])
    rows, columns = np.nonzero(cells[1:] != cells[:-1])
    level = np.array([[x[columns], x[columns + 1]], [y[rows + 1], y[rows + 1]]])
    ends = np.concatenate([upright, level], axis=2)
    across, up = (
        np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).transpose(0, 2, 1).reshape(2, -1)
    )
    return across, up
