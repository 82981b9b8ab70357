"""Which rows make which action, and the renamings that must not change that."""

from collections.abc import Collection
from contextlib import suppress

from mdpcore.errors import ModelError, quoted
from mdpcore.model.checker import LARGEST_MISS
from mdpcore.model.table import NAMES
from mdpcore.project.compiling import MOST_STATES_WITH_BARRIERS, barrier_tries
from mdpcore.project.draft import Draft
from mdpcore.project.edits import rows

Outcomes = dict[int | str, str]  # each next state, by its row's id; a try at a barrier stands by its target
Actions = dict[str, Outcomes]  # of one state, by name


def actions_of(draft: Draft, states: Collection[str]) -> dict[str, Actions]:
    """The actions of those states, in a Draft that need not be valid."""
    table = rows.actions(draft, states)
    found: dict[str, Actions] = {state: {} for state in states}
    for row, state, action, target in zip(
        table.index.tolist(), *(table[n].tolist() for n in NAMES), strict=True
    ):
        if action:
            found[state].setdefault(action, {})[row] = target
    if _has_barriers(draft):
        for state, action, target in barrier_tries(draft.rows.loc[table.index], draft.state_names):
            found[state][action] = {target: target}
    return found


def touched_states(old: Draft, new: Draft) -> set[str]:
    """The states whose actions an edit may have changed."""
    touched = set()
    if old.states is not new.states:
        before, after = (
            {(name, s.goal) for name, s in d.states.items() if s.goal or d.grid} for d in (old, new)
        )
        touched = {name for name, _ in before ^ after}
    if _has_barriers(old) or _has_barriers(new):
        if old.rows is not new.rows or (old.rules, old.state_names) != (new.rules, new.state_names):
            touched |= {*old.state_names, *new.state_names}
    elif old.rows is not new.rows and not (old.grid and new.grid):
        columns = [*NAMES, "probability"]
        one, other = old.rows[columns].align(new.rows[columns], join="outer", axis=0, fill_value="")
        changed = (one != other).any(axis=1)
        touched.update(one["state"][changed].tolist(), other["state"][changed].tolist())
    return touched - {""}


def _has_barriers(draft: Draft) -> bool:
    return bool(draft.rules.barrier_reward) and len(draft.state_names) <= MOST_STATES_WITH_BARRIERS


def rename_action(draft: Draft, ids: Collection[int], name: str, join: bool = False) -> Draft:
    """Rename the actions of those rows, in all of their outcomes. With `join`, a name may be shared."""
    edited = rows.fill_cells(draft, set().union(*rows.outcomes(draft, ids).values()), "action", name)
    refuse_split(draft, edited)
    return edited if join else kept_apart(draft, edited)


def retype(draft: Draft, ids: Collection[int], column: str, text: str, join: bool = False) -> Draft:
    """Type one text into those rows. Without `join`, a name that would make two actions one is refused."""
    edited = rows.fill_cells(draft, ids, column, text)
    return edited if join or column not in NAMES else kept_apart(draft, edited)


def respell_action(draft: Draft, name: str, new_name: str) -> Draft:
    """Retype an action's name in every state that has it."""
    return retype(draft, draft.rows.index[draft.rows["action"] == name], "action", new_name)


def kept_apart(old: Draft, new: Draft) -> Draft:
    """`new`, unless it joins two actions that were each complete. The parts of one may come together."""
    for state, action, parts in _gathered(old, new):
        if sum(_is_complete(old, part) for part in parts) > 1:
            remedy = "Pick another name, or enter this one again to make them one action."
            raise ModelError(f"State {quoted(state)} would have two actions {quoted(action)}. {remedy}")
    return new


def refuse_merge(old: Draft, new: Draft) -> None:
    for state, action, _ in _gathered(old, new):
        raise ModelError(f"State {quoted(state)} would have two actions {quoted(action)}. Pick another name.")


def refuse_split(old: Draft, new: Draft) -> None:
    for state, action, _ in _gathered(new, old):
        finding = f"The outcomes of {quoted(action)} in state {quoted(state)} would become separate actions."
        raise ModelError(f"{finding} Give that action a name of its own.")


def _gathered(old: Draft, new: Draft) -> list[tuple[str, str, list[list[int]]]]:
    """Each action of `new` that has rows of several actions of `old`, with all the row ids of those."""
    touched = touched_states(old, new)
    part_of: dict[int | str, list[int]] = {}
    for actions in actions_of(old, touched).values():
        for outcomes in actions.values():
            ids = [row for row in outcomes if isinstance(row, int)]
            part_of.update(dict.fromkeys(ids, ids))
    return [
        (state, action, list(parts.values()))
        for state, actions in actions_of(new, touched).items()
        for action, outcomes in actions.items()
        if len(parts := {part_of[row][0]: part_of[row] for row in outcomes if row in part_of}) > 1
    ]


def _is_complete(draft: Draft, ids: list[int]) -> bool:
    with suppress(ModelError):
        return sum(rows.shares(draft, ids).values()) >= 1 - LARGEST_MISS
    return False
