"""What stands beside a script: its picture, and the outcomes of one state."""

import numpy as np

from mdpcore import words
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.scene.graph import FEW_ARROWS
from mdpcore.figures.scene.texts import chance_text, constant
from mdpcore.figures.stage import Column, Panel, Row, Stage, scene_panel, table_panel, tabs_panel
from mdpcore.model.mdp import MDP
from mdpcore.planning import Solution
from mdpcore.project.draft import Draft
from mdpcore.project.edits.scripts import as_rows, outcome_table

MOST_ROWS = 200
MOST_GRAPH_STATES = 12


def script_stage(draft: Draft, solution: Solution | None, focus: str | None) -> Stage:
    """For a script without problems."""
    mdp = draft.mdp
    state = mdp.index.get(focus or "", int(mdp.start.argmax()))
    picture = best_policy_panel(draft, solution, [state])
    if len(mdp.rewards) <= FEW_ARROWS and len(mdp.states) <= 2 * MOST_GRAPH_STATES:
        graph = scene_panel(build_scene(as_rows(draft), [Overlay(marked=[state])]), title="Moves")
        tabs = [("Graph", graph), ("Plot" if len(mdp.variables) == 1 else "Map", picture)]
        picture = tabs_panel(dict(tabs if len(mdp.states) <= MOST_GRAPH_STATES // 2 else tabs[::-1]))
    return Stage("", [Column(1, [picture, _outcomes(mdp, state)])])


def best_policy_panel(draft: Draft, solution: Solution | None, marked: list[int]) -> Panel:
    """With the values, unless all are endless."""
    best = solution.best if solution else None
    values = solution.values.array if solution and np.isfinite(solution.values.array).any() else None
    return scene_panel(build_scene(draft, [Overlay(best, values=values, marked=marked)]), title="Best policy")


def _outcomes(mdp: MDP, state: int) -> Panel:
    first, last = mdp.pair_offsets[mdp.state_offsets[state : state + 2]].tolist()
    table = outcome_table(mdp, slice(first, min(last, first + MOST_ROWS)))
    rows = [
        Row([action, reached, chance_text(chance), words.number(constant(paid))])
        for _, action, reached, chance, paid in table.itertuples(index=False)
    ]
    count = f"the first {MOST_ROWS} of " * (last - first > MOST_ROWS) + words.count(last - first, "row")
    pays = f"{'mean ' * mdp.averaged}{words.noun(mdp.costs)}".capitalize()
    return table_panel(
        rows,
        "llrr",
        ["Action", "Next state", "Probability", pays],
        title=f"From {mdp.states[state]}",
        note=f"{count}; pick a state for its own" if rows else "the episode ends here",
        grow=0.5,
    )
