"""What the editor in the browser is told: the picture, a page of the table, and the problems."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from mdpcore import words
from mdpcore.arrays import Ints
from mdpcore.errors import Problem, name_rows, quoted
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.scene.frames import Json
from mdpcore.figures.scene.grid import has_grid
from mdpcore.figures.scene.texts import HAS_NO_CHANCE, LEAVES_A_GOAL
from mdpcore.model.table import COLUMNS, NAMES
from mdpcore.project.compiling import with_rewards
from mdpcore.project.draft import Draft
from mdpcore.project.edits import rows
from mdpcore.project.edits.mends import mends

PAGE = 100
MOST_PROBLEMS = 50
MOST_SEARCHED_ROWS = 20_000


def editor_data(draft: Draft, view: Mapping[str, Any], path: Sequence[int] = ()) -> Json:
    """`view` has a ModelView's fields, and the rows to `keep` in the table and have `drawn`.

    `path` has the outcomes to colour.
    """
    search = view.get("search", "").strip()
    scene = model_scene(draft, view, path)
    marked = ((node["name"], draft.state(node["name"])) for node in scene["nodes"])
    problems = open_problems(draft)
    numbered = (int(name) for name in draft.state_names if name.isdecimal() and len(name) < 10)
    return {
        "scene": scene,
        "stateRewards": [(name, state.reward) for name, state in marked if state.reward],
        "freeNumber": 1 + max(numbered, default=-1),
        "origins": list(draft.origins.items()),
        "hasCells": has_grid(draft),
        "grid": draft.grid and asdict(draft.grid),
        "table": _table(draft, search, view),
        "problemCount": len(problems),
        "problems": [_problem(draft, problem) for problem in problems[:MOST_PROBLEMS]],
        "notes": [
            _problem(draft, note)
            for note in (*_left_no_chance(draft), *draft.checked.notes, *_unreached(draft))
        ],
        "summary": _summary(draft),
        **settings_data(draft),
    }


def settings_data(draft: Draft) -> Json:
    return {
        "rules": asdict(draft.rules),
        "noun": words.noun(draft.rules.costs),
        "parameters": [{"name": name, **asdict(parameter)} for name, parameter in draft.parameters.items()],
    }


def open_problems(draft: Draft) -> tuple[Problem, ...]:
    """Having no rows yet is no mistake."""
    return draft.checked.problems if len(draft.rows) or draft.script is not None else ()


def _left_no_chance(draft: Draft) -> list[Problem]:
    """A note on blank probabilities that come to 0, as on an arrow drawn where the others add up to 1."""
    mdp, table = draft.checked.mdp, draft.rows
    if mdp is None:
        return []
    blank = np.flatnonzero((table["probability"] == "") & (table["state"] != ""))
    blank = blank[~np.isin(table.index[blank], mdp.outcome_rows)]
    blank = blank[~table["state"].take(blank).isin([name for name, s in draft.states.items() if s.goal])]
    if not blank.size:
        return []
    lines = table["line"].to_numpy()[blank] if "line" in table else blank + 1
    finding = "the chance is 0, since the other outcomes add up to 1. Type a probability."
    return [Problem(f"{name_rows(lines.tolist())}: {finding}", tuple(table.index[blank].tolist()))]


def _unreached(draft: Draft) -> list[Problem]:
    """A note on the states that no path comes to, since a typo or an arrow the wrong way makes one."""
    mdp = draft.checked.mdp
    if mdp is None or len(draft.rows) > MOST_SEARCHED_ROWS:
        return []
    sources = mdp.pair_states[mdp.outcome_pairs]
    graph = sparse.csr_array((mdp.probabilities, (sources, mdp.next_states)), shape=(len(mdp.states),) * 2)
    steps = dijkstra(graph, indices=np.flatnonzero(mdp.start), unweighted=True, min_only=True)
    names = [mdp.states[at] for at in np.flatnonzero(np.isinf(steps[: len(draft.state_names)]))]
    listed = words.listing([quoted(name) for name in names])
    return [Problem(f"No path from the start reaches {listed}.", state=names[0])] if names else []


def _summary(draft: Draft) -> tuple[str, str]:
    """What stands in the place of the problems when there are none."""
    if draft.checked.mdp is None:
        return "Each arrow is a row of this table", "Type in it, or paste rows, a matrix or a map."
    verdict = f"{words.count(len(draft.state_names), 'state')}, no problems"
    if draft.grid:
        return verdict, "Retype a state to rename it. Other edits of a row stop the painting."
    return verdict, "Cells may stay blank: grey shows what they then mean."


def _problem(draft: Draft, problem: Problem) -> Json:
    return {
        "message": problem.message,
        "rows": [row for row in problem.rows[:PAGE] if row >= 0],
        "state": problem.state,
        "name": problem.name,
        "mends": list(mends(draft, problem)),
    }


def model_scene(draft: Draft, view: Mapping[str, Any], path: Sequence[int]) -> Json:
    """Where only a part can be drawn, the busiest arrows are: so those wanted are given traffic."""
    mdp, wanted = draft.checked.mdp, view.get("drawn")
    overlays = [Overlay(traffic=np.isin(mdp.outcome_rows, wanted).astype(float))] if mdp and wanted else []
    if mdp and path:
        taken = np.isin(np.arange(len(mdp.pair_states)), mdp.outcome_pairs[list(path)])
        overlays.append(Overlay(taken.astype(float), "policy-0"))
    focus = view.get("state") or _find_state(draft, view.get("search", "").strip())
    scene = build_scene(draft, overlays, focus=focus, as_graph=view.get("as_graph", False))
    return scene | {"frames": scene["frames"][-1:] if path else []}


def _find_state(draft: Draft, search: str) -> str | None:
    if not search or search in draft.state_names:
        return search or None
    return next((name for name in draft.state_names if search.casefold() in name.casefold()), None)


def _matches(draft: Draft, search: str) -> Ints:
    """The positions of the rows that leave the state so named, then of those that enter it.

    If no state has that name, of the rows with a label that contains the text.
    """
    table = draft.rows
    if not search:
        return np.arange(len(table))
    if search in draft.state_names:
        leaves = table["state"] == search
        return np.append(np.flatnonzero(leaves), np.flatnonzero((table["next_state"] == search) & ~leaves))
    found = [table[name].str.contains(search, case=False, regex=False) for name in NAMES]
    return np.flatnonzero(np.any(found, axis=0))


def _table(draft: Draft, search: str, view: Mapping[str, Any]) -> Json:
    """One page of the matching rows, and the rows to `keep` in sight since they were just edited."""
    ids, matches = draft.rows.index, _matches(draft, search)
    pages = max(1, -(-len(matches) // PAGE))
    page = min(view.get("table_page", 0), pages - 1)
    if (wanted := view.get("reveal")) is not None:  # a row's id or a state's name
        labels = draft.rows["state"] if isinstance(wanted, str) else ids
        found = np.asarray(labels == wanted)[matches]
        page = int(found.argmax()) // PAGE if found.any() else page
    positions = matches[page * PAGE : (page + 1) * PAGE]
    shown = f"{page * PAGE + 1:,}–{page * PAGE + len(positions):,} of " if pages > 1 else ""
    caption = shown + words.count(len(matches), "row") + (" found" if search else "")
    positions = np.append(positions, np.setdiff1d(np.flatnonzero(ids.isin(view.get("keep", ()))), positions))
    return {"rows": _rows(draft, positions), "page": page, "pages": pages, "caption": caption}


def _rows(draft: Draft, positions: Ints) -> list[Json]:
    table = draft.rows.take(positions)
    ids = set(table.index.tolist())
    wrong = {row: p.message for p in reversed(draft.checked.problems) for row in ids.intersection(p.rows)}
    lines = table["line"] if "line" in table else positions + 1
    typed, meant = (frame[COLUMNS].to_numpy().tolist() for frame in (table, _meant(draft, table)))
    shown = []
    for row, line, cells, hints in zip(table.index.tolist(), lines.tolist(), typed, meant, strict=True):
        of_goal = draft.state(cells[0]).goal
        unused = LEAVES_A_GOAL if of_goal else hints[3] == "0" and HAS_NO_CHANCE
        about = {"problem": wrong.get(row), "hints": [] if of_goal else hints, "unused": unused}
        shown.append({"id": row, "line": line, "cells": cells, **about})
    return shown


def _meant(draft: Draft, table: pd.DataFrame) -> pd.DataFrame:
    """What the blank cells stand for."""
    named = rows.actions(draft, table["state"][table["action"] == ""].unique())["action"]
    shares = {}
    if mdp := draft.checked.mdp:
        outcomes = np.flatnonzero(pd.Index(mdp.outcome_rows).isin(table.index))
        shares = dict.fromkeys(table.index[table["state"] != ""], "0")
        shares |= {int(mdp.outcome_rows[at]): words.number(mdp.probabilities[at]) for at in outcomes}
    meant = with_rewards(table, draft.states, draft.rules)
    return meant.assign(
        action=named.reindex(table.index, fill_value=""),
        probability=[shares.get(row, "") for row in table.index],
        reward=meant["reward"].mask(meant["reward"] == "", "0"),
    )
