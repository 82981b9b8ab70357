"""What an edit did besides, in words: to a painted grid, to the start, and to the named policies."""

from collections.abc import Mapping, Sequence

from mdpcore import words
from mdpcore.errors import quoted
from mdpcore.project.draft import Draft
from mdpcore.project.edits.actions import Actions, actions_of, touched_states
from mdpcore.project.edits.policies import taken_actions
from mdpcore.project.edits.renaming import born_states, renamed_states
from mdpcore.project.edits.states import starts
from mdpcore.project.project import Project

UNPAINTED = "That edit changed a row of the grid, which can then no longer be painted. Undo takes it back."


def remarks(before: Project, after: Project) -> list[str]:
    """A sentence for each side effect of an edit that the user should hear of."""
    if before.draft is after.draft or (before.draft.script, after.draft.script) != (None, None):
        return []
    renamed = renamed_states(before.draft, after.draft)
    said = [UNPAINTED] if before.draft.grid and not after.draft.grid else []
    return [*said, *_on_start(before.draft, after.draft, renamed), *_on_policies(before, after, renamed)]


def _on_start(old: Draft, new: Draft, renamed: Mapping[str, str]) -> list[str]:
    was, now = {renamed.get(name, name) for name in starts(old)}, starts(new)
    if not was or not now or was == set(now):
        return []
    if not new.state(now[0]).start:
        if born_states(old, new).get(now[0]) in was and not old.state(min(was)).start:
            return []  # the first row's state is being renamed, a cell at a time
        return [f"The start is now {quoted(now[0])}, the first row's state, since no state is marked as one."]
    # The user chose it, if a state was marked or a mark was merely taken off.
    lost = [name for name in was - set(now) if name not in new.states or new.states[name].goal]
    return [f"Episodes now start only in {_listed(now)}."] if lost and was.issuperset(now) else []


def _on_policies(before: Project, after: Project, renamed: Mapping[str, str]) -> list[str]:
    old, new = before.draft, after.draft
    kept = {title: policy for title, policy in after.policies.items() if title in before.policies}
    touched = touched_states(old, new) if kept else set()
    if not touched:
        return []
    had, has = actions_of(old, touched), actions_of(new, touched)
    earlier = {new_name: name for name, new_name in renamed.items()}
    first_name = {**new.origins, **earlier}
    unfinished, changed, choices = [], [], set()
    for state in sorted(state for state in touched if has[state] and not new.state(state).goal):
        name = earlier.get(state, state)
        options = {} if old.state(name).goal else had.get(name, {})
        for title, policy in kept.items():
            was = taken_actions(before.policies[title].get(name), options)
            now = taken_actions(policy.get(state), has[state])
            if not now and (was or not options):
                unfinished.append((title, state))
            elif was and now and not _are_alike(was, now, first_name):
                changed.append((title, state))
                choices.add(tuple(now))
    said = []
    if changed:
        ending = f", to {_listed(min(choices))}." if len(choices) == 1 else "."
        said.append(_finding("changed", changed) + ending)
    if unfinished:
        said.append(
            f"{_finding('unfinished', unfinished)}. {_remedy({state for _, state in unfinished}, new)}"
        )
    return said


def _finding(what: str, places: list[tuple[str, str]]) -> str:
    titles, states = (list(dict.fromkeys(names)) for names in zip(*places, strict=True))
    subject = f"policy {_listed(titles)} is" if len(titles) == 1 else f"policies {_listed(titles)} are"
    return f"The {subject} {what} in {_listed(states)}"


def _are_alike(was: Actions, now: Actions, first_name: Mapping[str, str]) -> bool:
    """The same names, or other names for the same arrows."""
    if was.keys() == now.keys():
        return True
    old, new = (
        {
            (key if isinstance(key, int) else None, first_name.get(target, target))
            for outcomes in actions.values()
            for key, target in outcomes.items()
        }
        for actions in (was, now)
    )
    return len(was) == len(now) and old <= new


def _remedy(states: set[str], draft: Draft) -> str:
    for new_name, name in draft.origins.items():
        if states <= {name, new_name} and new_name in draft.state_names:
            return f"To rename {quoted(name)}, retype its other cells too, or press Rename."
    return "Choose the actions on the Discount page."


def _listed(names: Sequence[str]) -> str:
    return words.listing([quoted(name) for name in names])
