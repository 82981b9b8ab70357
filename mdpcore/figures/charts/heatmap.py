"""Heatmaps of one number per state and action, which web/heatmap.js draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.figures.stage import ByFrame, Panel, as_bytes
from mdpcore.model.mdp import MDP
from mdpcore.model.table import BARRIER_ROW

EVERY_STATE = 12  # up to this many states, those with no choice have a row too
MOST_STATES = 100
CHOSEN_STATES = 36  # past MOST_STATES
MOST_ACTIONS = 100
MOST_WORDED = 300  # cells; past this, weights and rewards are shaded but not written

_NEARLY_ALL = 101  # the level of a probability over 99% that is not 1
_PERCENTS = ["·", *map(str, range(1, 101)), ">99"]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Which pairs a heatmap shows, and all that stays the same from one heatmap of them to the next."""

    mdp: MDP
    pairs: Ints
    states: Ints  # per row
    content: dict[str, Any]


def row_name(mdp: MDP, state: int) -> str:
    """The state's name, with those that look like it."""
    group = next((group for group in mdp.alike if state in group), (state,))
    return ", ".join(mdp.states[at] for at in group[:4]) + ", …" * (len(group) > 4)


def make_sheet(
    mdp: MDP,
    interest: Floats,
    best: Flags | None = None,
    focus: str | None = None,
    by: str = "most visited",
    shared: bool = False,
) -> Sheet:
    """A large model shows the states around `focus`, or else those with the most `interest`.

    `best` flags the pairs that get a star. With `shared`, states that look alike have one row.
    """
    actions = mdp.action_counts
    chosen = mdp.index.get(focus, -1) if focus is not None else -1
    offered = actions > (-1 if len(actions) <= EVERY_STATE else 1 if actions.max() > 1 else 0)
    if shared:
        offered &= mdp.looks == np.arange(len(actions))
        chosen = int(mdp.looks[chosen]) if chosen >= 0 else -1
    states, remarks = np.flatnonzero(offered), []
    if len(states) > MOST_STATES:
        ranked = _outward(mdp, chosen) if chosen >= 0 else np.argsort(-interest, kind="stable")
        states = np.sort(ranked[offered[ranked] | (ranked == chosen)][:CHOSEN_STATES])
        which = "nearest to the chosen one" if chosen >= 0 else by
        remarks.append(f"Of {len(actions):,} states, the {len(states)} {which}")
    elif len(actions) > EVERY_STATE and not offered[actions == 1].all():
        remarks.append("States with no choice are left out")

    pairs = np.flatnonzero(np.isin(mdp.pair_states, states))
    used, uses = np.unique(mdp.pair_actions[pairs], return_counts=True)
    if len(used) > MOST_ACTIONS:
        remarks.append(f"{MOST_ACTIONS} of {len(used):,} actions")
        starred = np.isin(used, mdp.pair_actions[pairs[best[pairs]]] if best is not None else [])
        used = np.sort(used[np.lexsort((-uses, ~starred))[:MOST_ACTIONS]])
        pairs = pairs[np.isin(mdp.pair_actions[pairs], used)]
    moves = named_after_targets(mdp, pairs)
    columns = sorted(used.tolist(), key=lambda action: mdp.index[mdp.actions[action]] if moves else action)
    column_of = np.zeros(len(mdp.actions), dtype=np.int64)
    column_of[columns] = np.arange(len(columns))
    barriers = mdp.outcome_rows[mdp.pair_offsets[pairs]] == BARRIER_ROW
    choices = actions[mdp.pair_states[pairs]] > 1
    content = {
        "rows": [mdp.states[state] for state in states],
        "names": [row_name(mdp, state) if shared else mdp.states[state] for state in states.tolist()],
        "columns": [mdp.actions[action] for action in columns],
        "across": ("tries to go to" if barriers.any() else "goes to") if moves else "action",
        "down": "from state" if moves else "state",
        "cells": np.searchsorted(states, mdp.pair_states[pairs]) * len(columns)
        + column_of[mdp.pair_actions[pairs]],
        "stars": np.flatnonzero(best[pairs] & choices) if best is not None else [],
        "outlined": np.flatnonzero(~barriers) if barriers.any() else [],
        "endings": {
            row: "goal: the episode ends" if mdp.goals[state] else "the episode ends"
            for row, state in enumerate(states)
            if mdp.ends[state]
        },
        "chosen": int(np.searchsorted(states, chosen)) if chosen in states else None,
        "remarks": remarks,
    }
    return Sheet(mdp, pairs, states, content)


def _outward(mdp: MDP, state: int) -> Ints:
    """The states that a state leads to, nearest first; a few times as many as are shown."""
    found = [state]
    for source in found:
        outcomes = slice(*mdp.pair_offsets[mdp.state_offsets[source : source + 2]])
        found += [target for target in np.unique(mdp.next_states[outcomes]).tolist() if target not in found]
        if len(found) > 4 * CHOSEN_STATES:
            break
    return np.array(found)


def named_after_targets(mdp: MDP, pairs: Ints) -> bool:
    """Whether every action is a state's name, and leads there unless it stays put."""
    named = np.array([mdp.index.get(action, -1) for action in mdp.actions])[mdp.pair_actions[pairs]]
    targets = mdp.next_states[mdp.pair_offsets[pairs]]
    return bool(np.all((named >= 0) & ((targets == named) | (targets == mdp.pair_states[pairs]))))


def policy_heatmap(
    sheet: Sheet, policies: Sequence[Floats], rare: Sequence[Flags] = (), **options: Any
) -> Panel:
    """One policy per frame, or one for all frames. `rare` flags the states to bracket in each."""
    chances = 100 * np.array([policy[sheet.pairs] for policy in policies])
    mdp, states = sheet.mdp, sheet.mdp.pair_states[sheet.pairs]
    certain = np.array([mdp.per_state(np.add, np.sign(policy))[states] == 1 for policy in policies])
    levels = np.where((chances > 99) & ~certain, _NEARLY_ALL, np.where(chances < 1, 0, np.rint(chances)))
    scale = {
        "scale": ["probability-0", "probability-half", "probability-1"],
        "strong": [-1, 66],
        "range": ["0", "100%"],
        "wording": _PERCENTS,
        "dot": "under 1",
    }
    return _panel(sheet, scale, levels, None, rare, policies, "probability", options)


def number_heatmap(
    sheet: Sheet,
    tables: Sequence[Floats],
    quantity: str,
    sign: int,
    good: int,
    rare: Sequence[Flags] = (),
    **options: Any,
) -> Panel:
    """Shows `sign` times each table. `good` is the sign of the table's numbers that get the good colour."""
    shown = np.array([table[sheet.pairs] for table in tables])
    largest = float(np.abs(shown).max(initial=0)) or 1.0
    shares = sign * shown / largest
    # The square root keeps a small number in sight beside a large one.
    levels = np.rint(50 + 50 * np.sign(shares) * np.sqrt(np.abs(shares)))
    scale = {
        "scale": ["bad", "neutral", "good"][:: sign * good],
        "strong": [17, 83],
        "range": [words.number(-largest, 3), words.signed(largest, 3)],
    }
    worded = shown.shape[1] <= MOST_WORDED
    texts = ["|".join(map(_short, (sign * row).tolist())) for row in shown] if worded else None
    return _panel(sheet, scale, levels, texts, rare, [sign * table for table in tables], quantity, options)


def _short(value: float) -> str:
    return words.number(value, 3 if abs(value) >= 1 else 2 if abs(value) >= 0.01 else 1)


def _panel(
    sheet: Sheet,
    scale: dict[str, Any],
    levels: np.ndarray,
    texts: Sequence[str] | None,
    rare: Sequence[Flags],
    tables: Sequence[Floats],
    name: str,
    options: dict[str, Any],
) -> Panel:
    frames: list[dict[str, Any]] = [
        {
            "levels": as_bytes(row),
            "texts": texts[at] if texts else None,
            "rare": np.flatnonzero(rare[at][sheet.states]) if rare else [],
        }
        for at, row in enumerate(levels)
    ]
    changing = {"frames": ByFrame(frames) if len(frames) > 1 else frames[0], "everRare": bool(np.any(rare))}
    data = [partial(_pair_table, sheet.mdp, name, table) for table in tables]
    return Panel(
        "heatmap", sheet.content | scale | changing, data=ByFrame(data) if data[1:] else data[0], **options
    )


def _pair_table(mdp: MDP, name: str, numbers: Floats) -> pd.DataFrame:
    states, actions = (np.array(labels, dtype=object) for labels in (mdp.states, mdp.actions))
    return pd.DataFrame(
        {"state": states[mdp.pair_states], "action": actions[mdp.pair_actions], name: numbers}
    )
