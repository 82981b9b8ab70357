"""What each step of an edit from the browser means. The steps of one edit are undone together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mdpcore import examples
from mdpcore.errors import ModelError
from mdpcore.figures.scene import tidy_positions
from mdpcore.formats.clipboard import paste
from mdpcore.project import Project, grid
from mdpcore.project.edits import actions, mends, parameters, policies, rows, scripts, states

DRAFT_EDITS: dict[str, Any] = {
    "move": lambda draft, places: draft.placed({name: (x, y) for name, x, y in places}),
    "tidy": lambda draft: draft.placed(tidy_positions(draft)),
    "add_state": lambda draft, name, x, y: states.add_state(draft, name, (x, y)),
    "mark_states": states.mark_states,
    "mark_alike": states.mark_alike,
    "set_starts": states.set_starts,
    "weigh_start": states.weigh_start,
    "rename_state": states.rename_state,
    "delete_states": states.delete_states,
    "add_arrow": rows.add_arrow,
    "add_outcome": rows.add_outcome,
    "add_rows": rows.add_rows,
    "set_cells": states.type_cells,
    "finish_renaming": states.finish_renaming,
    "rename_action": actions.rename_action,
    "respell_action": actions.respell_action,
    "nudge": rows.nudge,
    "delete_rows": rows.delete_rows,
    "paste": paste,
    "mend": mends.mend,
    "set_rules": lambda draft, **rules: replace(draft, rules=replace(draft.rules, **rules)),
    "add_parameter": parameters.add_parameter,
    "set_parameter": parameters.set_parameter,
    "new_grid": lambda _: grid.blank_grid(),
    "paint": lambda draft, cells, **brush: grid.paint(draft, list(map(tuple, cells)), **brush),
    "resize": grid.resize,
    "set_slip": grid.set_slip,
}
PARAMETER_EDITS: dict[str, Any] = {  # these reach into the policies' mixes
    "rename_parameter": policies.rename_parameter,
    "remove_parameter": policies.remove_parameter,
}
PROJECT_EDITS: dict[str, Any] = {
    "rename_model": lambda project, name: replace(project, name=name.strip() or project.name),
    "new_script": lambda project: scripts.set_script(project, examples.starters()["Queue"]),
    "set_script": scripts.set_script,
    "turn_into_rows": scripts.turn_into_rows,
}


def apply(project: Project, steps: Sequence[Mapping[str, Any]]) -> Project:
    """Each step is a `kind` with that edit's arguments. Raises ModelError if one is refused."""
    for step in steps:
        kind, arguments = step["kind"], {name: value for name, value in step.items() if name != "kind"}
        if kind in PROJECT_EDITS:
            project = PROJECT_EDITS[kind](project, **arguments)
        elif project.draft.script is not None:
            raise ModelError("A script states this model. Change the script, or turn it into rows.")
        elif kind in PARAMETER_EDITS:
            project = PARAMETER_EDITS[kind](project, **arguments)
        else:
            project = policies.with_draft(project, DRAFT_EDITS[kind](project.draft, **arguments))
    return project
