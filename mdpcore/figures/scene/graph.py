"""A Draft as nodes, and one arrow for each row."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mdpcore import words
from mdpcore.errors import quoted
from mdpcore.figures.scene import texts
from mdpcore.figures.scene.frames import Drawn, Json, Overlay
from mdpcore.figures.scene.layout import complete_positions
from mdpcore.figures.scene.neighbourhood import neighbourhood
from mdpcore.figures.scene.rows import DrawnRow, read_rows
from mdpcore.project.draft import Draft

MOST_STATES = 250
MOST_ARROWS = 1_000
ARROWS_PER_STATE = 5  # a denser model is a tangle, unless it has no more than FEW_ARROWS
FEW_ARROWS = 80


def graph_scene(draft: Draft, overlays: Sequence[Overlay], focus: str | None) -> tuple[Json, Drawn]:
    names: Sequence[str] = draft.state_names
    room = min(MOST_ARROWS, max(FEW_ARROWS, ARROWS_PER_STATE * len(names)))
    partial = bool(names) and (len(names) > MOST_STATES or len(draft.rows) > room)
    if partial:
        part = neighbourhood(draft, overlays, focus)
        names, rows, left_out = part.names, part.rows, part.left_out
    else:
        rows, left_out = read_rows(draft), {}

    nodes, arrows = _nodes(draft, names, rows, left_out), _arrows(draft, rows)
    goals_pay = any(
        texts.constant(texts.goal_reward(draft, node["name"])) for node in nodes if "goal" in node
    )
    caption = texts.rule_sentences(draft, goals_pay)
    caption += texts.parameter_sentences(
        draft, [*caption, *(f"{arrow['chance']} {arrow['pays']}" for arrow in arrows)]
    )
    if partial:
        whole = f"{words.count(len(draft.state_names), 'state')} and {len(draft.rows):,} arrows"
        caption = [f"Part of {whole}, around {quoted(names[0])}.", "Dashed states have more.", *caption]
    scene = {"kind": "graph", "nodes": nodes, "arrows": arrows, "caption": caption, "partial": partial}

    mdp = draft.checked.mdp
    outcomes = np.array([row.outcome for row in rows], np.int64)
    positions = np.array([mdp.index[name] for name in names] if mdp else [], np.int64)
    pairs = np.where(outcomes < 0, -1, mdp.outcome_pairs[outcomes]) if mdp else outcomes
    return scene | {"focus": names[0] if partial else None}, Drawn(positions, pairs, outcomes)


def _nodes(draft: Draft, names: Sequence[str], rows: list[DrawnRow], left_out: dict[str, int]) -> list[Json]:
    positions = complete_positions(draft, names, [(row.state, row.next_state) for row in rows])
    nodes = texts.marked_nodes(draft, names)
    for node in nodes:
        name = node["name"]
        node["x"], node["y"] = positions[name]
        node["placed"] = draft.state(name).position is not None
        if "alike" in node:
            node["note"] = node["alike"]
        if "goal" in node:
            paid = texts.reward_text(texts.goal_reward(draft, name), draft.rules.costs)
            node["note"] = f"exit: {paid}" if paid and draft.rules.goals_pay_on_exit else "goal"
        elif left_out.get(name):
            node["more"] = f"{words.count(left_out[name], 'arrow')} not drawn"
    return nodes


def _arrows(draft: Draft, rows: list[DrawnRow]) -> list[Json]:
    mdp = draft.checked.mdp
    problems = {row: problem.message for problem in reversed(draft.checked.problems) for row in problem.rows}
    sizes = Counter((row.state, row.choice) for row in rows)
    arrows = []
    for row in rows:
        share = float(mdp.probabilities[row.outcome]) if mdp and row.outcome >= 0 else None
        if row.probability:
            chance = texts.chance_text(row.probability)
        else:
            chance = "" if share is None else words.fine_percent(share)
        certain = sizes[row.state, row.choice] == 1 and chance == "100%"
        arrow: Json = {
            "row": row.id,
            "from": row.state,
            "to": row.next_state,
            "typed": {"action": row.action, "probability": row.probability, "reward": row.reward},
            "choice": row.choice,
            "name": row.action,
            "chance": "" if certain else chance,
            "pays": texts.reward_text(row.pays, draft.rules.costs),
        }
        if row.id in problems:
            arrow["problem"] = problems[row.id]
        if draft.state(row.state).goal:
            arrow |= {"unused": texts.LEAVES_A_GOAL, "pays": ""}
        elif mdp and row.outcome < 0:
            formula = f"{chance} = " if np.isnan(texts.constant(row.probability)) else ""
            arrow |= {"unused": texts.HAS_NO_CHANCE, "chance": f"{formula}0%"}
        arrows.append(arrow)
    return arrows
