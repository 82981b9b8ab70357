"""The rows that a graph draws, each with its action and its place in the MDP."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mdpcore.figures.scene.texts import constant
from mdpcore.model.checker import action_names
from mdpcore.model.table import COLUMNS
from mdpcore.project.compiling import with_rewards
from mdpcore.project.draft import Draft


class DrawnRow(NamedTuple):
    id: int
    state: str
    action: str
    next_state: str
    probability: str
    reward: str
    choice: str  # the action that it belongs to, named or not
    pays: str  # its reward, or what the rules make of a blank one
    outcome: int  # -1 if the MDP has none for it


_read: WeakKeyDictionary[Draft, dict[str | None, list[DrawnRow]]] = WeakKeyDictionary()


def read_rows(draft: Draft, state: str | None = None) -> list[DrawnRow]:
    """That state's rows, or all, that have both ends. They are kept, since each new γ draws them again."""
    known = _read.setdefault(draft, {})
    if state not in known:
        table = draft.rows if state is None else draft.rows[draft.rows["state"].array == state]
        known[state] = _drawn(draft, table)
    return known[state]


def _drawn(draft: Draft, table: pd.DataFrame) -> list[DrawnRow]:
    columns = [table[name].tolist() for name in COLUMNS]
    choices = action_names(table, np.array([constant(text) for text in columns[3]])).tolist()
    pays = with_rewards(table, draft.states, draft.rules)["reward"].tolist()
    outcomes: dict[int, int] = {}
    if mdp := draft.checked.mdp:
        for state in filter(None, set(columns[0])):
            pairs = mdp.pairs(mdp.index[state])
            first, last = mdp.pair_offsets[[pairs.start, pairs.stop]].tolist()
            outcomes.update(zip(mdp.outcome_rows[first:last].tolist(), range(first, last), strict=True))
    ids = table.index.tolist()
    rows = map(DrawnRow, ids, *columns, choices, pays, [outcomes.get(row, -1) for row in ids])
    return [row for row in rows if row.state and row.next_state]
