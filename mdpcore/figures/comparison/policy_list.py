"""The column beside a comparison's chart: the optimal policy at the cursor, and what each policy earns."""

from collections.abc import Sequence

import numpy as np

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.figures.charts.curves import HALO, value_texts
from mdpcore.figures.comparison.competing import MOST_RUNS, Comparison, Competitor
from mdpcore.figures.policy_words import StateRange, by_action, changed_states, describe, describe_named
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.stage import (
    GAMMA,
    ByFrame,
    Column,
    Panel,
    Rich,
    Row,
    Span,
    by_frame,
    scene_panel,
    table_panel,
    text_panel,
)
from mdpcore.model.policy import Policy
from mdpcore.project.script_policies import ScriptPolicy


def side_column(comparison: Comparison, weight: float) -> Column:
    return Column(weight, [_picture(comparison), _table(comparison)])


def _picture(comparison: Comparison) -> Panel:
    axis, draft, stops = comparison.track.axis, comparison.project.draft, comparison.track.stops

    def titles(values: Floats) -> ByFrame:
        optimal = comparison.optimal.capitalize()
        return ByFrame([f"{optimal} at {place}" for place in axis.say_each(values)])

    if comparison.bests:
        scene = build_scene(draft, [Overlay(best.probabilities) for best in comparison.bests])
        return scene_panel(scene, ByFrame(list(range(len(stops)))), title=titles(stops))
    if not comparison.regions:
        title = f"{comparison.optimal.capitalize()} at {axis.say(comparison.track.current)}"
        if comparison.runs:
            return text_panel(_in_words(comparison.runs[0]), title=title, grow=1)
        overlay = Overlay(comparison.best.probabilities if comparison.best else None, "text")
        return scene_panel(build_scene(draft, [overlay], focus=comparison.start), title=title)
    owners, within = comparison.owners.copy(), stops
    if axis.dial == GAMMA:  # numerical regions stop just short of 0 and 1
        within = np.clip(stops, float(comparison.regions[0].low), float(comparison.regions[-1].high))
        owners[within > stops], owners[within < stops] = 0, len(comparison.regions) - 1
    used, at = np.unique(owners, return_inverse=True)
    overlays, notes = zip(*(_region_overlay(comparison, owner) for owner in used.tolist()), strict=True)
    heading = {"title": titles(within), "note": ByFrame(notes, at)}
    if comparison.runs:
        lines = [_in_words(comparison.runs[owner]) if owner >= 0 else [] for owner in used.tolist()]
        return text_panel(ByFrame(lines, at), grow=1, **heading)
    scene = build_scene(draft, overlays, focus=comparison.start)
    return scene_panel(scene, ByFrame(list(range(len(used))), at), **heading)


def _in_words(found: Sequence[StateRange]) -> list[Rich]:
    lines: list[Rich] = []
    for takes, where in by_action(found, MOST_RUNS).items():
        lines += ["", [Span(takes, bold=True), Span(f" in {where}")]]
    return lines


def _region_overlay(comparison: Comparison, at: int) -> tuple[Overlay, str]:
    """The region's best actions, and what changed from its neighbour."""
    if at < 0:
        return Overlay(), "The model is not valid here."
    regions, champion = comparison.regions, comparison.champions[at]
    marked, note = None, "It never changes." if len(regions) == 1 else ""
    if (later := max(at, 1)) in comparison.switches:
        marked = changed_states(regions[later - 1].policy, regions[later].policy)
        note = f"At {comparison.track.axis.say(regions[later].low)}, {comparison.switch_before(later)}."
    colour = comparison.colour(champion) if champion else "text"
    return Overlay(regions[at].best.astype(np.float64), colour, marked=marked), note


def _describe(comparison: Comparison, competitor: Competitor, rivals: Sequence[Policy]) -> str:
    """A policy that varies is told as it was typed."""
    if competitor.varies:
        typed = comparison.project.policies[competitor.name]
        return (
            typed.rule
            if isinstance(typed, ScriptPolicy)
            else describe_named(comparison.project.mdp, typed, 3)
        )
    return describe(competitor.policy, rivals=rivals)


def _table(comparison: Comparison) -> Panel:
    costs = comparison.project.draft.rules.costs

    def values(rewards: Floats, gain: float) -> ByFrame:
        totals = rewards[comparison.track.frames]
        texts = value_texts(words.sign(costs) * totals, "–")
        for at in np.flatnonzero(np.isinf(totals) & bool(gain)):
            texts[at] = f"{words.amount(gain, costs, padded=True)} a step"
        return by_frame(texts)

    rows, rivals = [], [competitor.policy for competitor in comparison.competitors if not competitor.learned]
    for competitor in comparison.competitors:
        cells: list[Rich | ByFrame] = [
            Span(competitor.name, bold=True),
            _describe(comparison, competitor, rivals),
            values(competitor.rewards, competitor.gain),
        ]
        if competitor.learned:
            message = {"learned_shown": not competitor.shown}
            rows.append(Row([competitor.name, *cells[1:]], "learned", not competitor.shown, message=message))
        else:
            rows.append(
                Row(
                    cells,
                    comparison.colour(competitor.name),
                    message={"kind": "edit_policy", "name": competitor.name},
                )
            )
    for name, why in comparison.unfinished.items():
        cells = [Span(name, bold=True), Span(why, "problem"), "–"]
        rows.append(
            Row(cells, comparison.colour(name), hollow=True, message={"kind": "edit_policy", "name": name})
        )
    rows.append(
        Row([comparison.optimum_name, "grey halo", values(comparison.optimum, comparison.optimal_gain)], HALO)
    )
    return table_panel(
        rows,
        "lmk",
        title="Competing policies" + ", per step" * comparison.per_step,
    )
