"""Edits of a Draft's states. Each returns a new Draft, and passes over states that are gone."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import pandas as pd

from mdpcore.errors import ModelError, quoted
from mdpcore.project.draft import Draft
from mdpcore.project.edits import actions, rows
from mdpcore.project.grid import with_grid_rows
from mdpcore.project.parts import Position, State

ENDS = ("state", "next_state")


def with_states(draft: Draft, states: Mapping[str, State]) -> Draft:
    """The Draft with other states, and with the rows that a painted grid makes of them."""
    draft = replace(draft, states=states)
    return with_grid_rows(draft) if draft.grid else draft


def add_state(draft: Draft, name: str, position: Position) -> Draft:
    """The first state of a model becomes its start."""
    state = State(position, start="" if draft.state_names else "1")
    return replace(draft, states={**draft.all_states, _free(draft, name): state}, grid=None)


def mark_states(draft: Draft, names: Collection[str], **marks: Any) -> Draft:
    """Set fields of `State`, such as `goal=True` or `reward="5"`."""
    states = draft.all_states
    marked = {name: replace(states[name], **marks) for name in names if name in states}
    return with_states(draft, states | marked)


def mark_alike(draft: Draft, names: Collection[str], alike: bool) -> Draft:
    """Make those states a group of their own that looks alike, or take them out of their groups."""
    draft = mark_states(draft, names, alike="")
    tag = rows.unused_letter({state.alike for state in draft.states.values()}, ascii_uppercase)
    return mark_states(draft, names, alike=tag) if alike else draft


def starts(draft: Draft) -> list[str]:
    """The states that are marked as starts, else the state of the first row that is used."""
    if marked := [name for name, state in draft.states.items() if state.start]:
        return marked
    sources, goals = draft.rows["state"], [name for name, state in draft.states.items() if state.goal]
    return list(sources[~sources.isin(["", *goals]) & (draft.rows["next_state"] != "")].head(1))


def set_starts(draft: Draft, weights: Mapping[str, str]) -> Draft:
    """Start in those states and no others."""
    states = {name: replace(state, start=weights.get(name, "")) for name, state in draft.all_states.items()}
    return replace(draft, states=states)


def weigh_start(draft: Draft, name: str, start: str) -> Draft:
    """Set one start weight. If the start was the first row's state by default, that state stays a start."""
    if name not in draft.state_names:
        raise ModelError(f"There is no state {quoted(name)}.")
    if not any(state.start for state in draft.states.values()):
        draft = set_starts(draft, dict.fromkeys(starts(draft), "1"))
    return mark_states(draft, [name], start=start)


def rename_state(draft: Draft, name: str, new_name: str) -> Draft:
    """A plain arrow is named after its next state, so the new name must be free as an action's too."""
    if new_name.strip() == name or name not in draft.state_names:
        return draft
    new_name = _free(draft, new_name)
    states = {new_name if old == name else old: state for old, state in draft.states.items()}
    renamed = replace(draft, states=states, rows=_respelt(draft, name, new_name))
    actions.refuse_merge(draft, renamed)
    actions.refuse_split(draft, renamed)
    return renamed


def finish_renaming(draft: Draft, new_name: str) -> Draft:
    """Retype the other cells of the state that this name was typed over."""
    if new_name not in draft.origins:
        return draft
    return actions.kept_apart(
        draft, rows.with_rows(draft, _respelt(draft, draft.origins[new_name], new_name))
    )


def _respelt(draft: Draft, name: str, new_name: str) -> pd.DataFrame:
    return draft.rows.assign(**{end: draft.rows[end].mask(draft.rows[end] == name, new_name) for end in ENDS})


def type_cells(draft: Draft, ids: Collection[int], column: str, text: str, join: bool = False) -> Draft:
    """A painted grid has a state for each cell, so there a new name over a state's renames that."""
    if draft.grid and column in ENDS and text.strip() and text.strip() not in draft.state_names:
        names = draft.rows[column][draft.rows.index.isin(ids)].unique()
        if len(names) == 1:
            return rename_state(draft, names[0], text)
    return actions.retype(draft, ids, column, text, join)


def delete_states(draft: Draft, names: Collection[str]) -> Draft:
    """Delete states with their arrows. On a painted grid they become walls."""
    gone = set(names)
    states = {name: state for name, state in draft.all_states.items() if name not in gone}
    if not draft.grid:
        touching = draft.rows["state"].isin(gone) | draft.rows["next_state"].isin(gone)
        draft = rows.delete_rows(draft, draft.rows.index[touching])
    return with_states(draft, states)


def _free(draft: Draft, name: str) -> str:
    name = name.strip()
    if not name:
        raise ModelError("A state needs a name.")
    if name in draft.state_names:
        raise ModelError(f"There is a state {quoted(name)} already. Pick another name.")
    return name
