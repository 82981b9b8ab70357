"""Named policies keep their meaning while the model under them is edited."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import compress

from mdpcore.model import numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.model.table import COLUMNS
from mdpcore.project.draft import Draft
from mdpcore.project.edits import parameters, renaming, talks
from mdpcore.project.edits.actions import Actions, Outcomes, actions_of, touched_states
from mdpcore.project.edits.rows import is_plain
from mdpcore.project.parts import Rules
from mdpcore.project.project import Project

Choice = str | Mapping[str, str]
Heirs = Mapping[str, str | None]  # what became of one state's actions; None for one that was deleted


def blank_project() -> Project:
    """Goals pay 100, so that a graph drawn with the mouse alone has a best path."""
    return Project(Draft(rules=Rules(goal_reward="100")))


def with_draft(project: Project, draft: Draft) -> Project:
    """The Project with an edited Draft. Row ids tell what became of each state and action.

    Marks and views follow a renamed state. A policy follows a renamed state or action, and forgets a deleted
    one. Where a state gains its second action, policies keep to the first.
    """
    old = project.draft
    if draft is old:
        return project
    born, renamed = renaming.born_states(old, draft), renaming.renamed_states(old, draft)
    draft = renaming.with_marks_carried(draft, born, renamed)
    project = talks.with_states_renamed(project, renamed)
    touched = touched_states(old, draft) if project.policies else set()
    if not touched:
        return replace(project, draft=draft)
    had, has = actions_of(old, touched), actions_of(draft, touched | set(renamed.values()))
    now_in = {state: has[renamed.get(state, state)] for state in touched}
    # Painting numbers the rows afresh, and renames no action.
    followed = () if draft.grid and not renamed else touched
    retyped = _retyped_columns(old, draft, followed)
    heirs = {state: _heirs(had[state], now_in[state], retyped, renamed) for state in followed}
    only = {state: min(had[state]) for state in touched if len(had[state]) == 1 < len(now_in[state])}
    gone = _gone(old, draft)

    policies = {}
    for title, policy in project.policies.items():
        choices = {s: _follow(choice, heirs.get(s, {})) for s, choice in {**only, **policy}.items()}
        for name, source in born.items():
            choices[name] = policy.get(source)
        for name, new_name in renamed.items():
            choice = choices.pop(name, None)
            if new_name in born or not taken_actions(choices.get(new_name) or "", has[new_name]):
                choices[new_name] = choice or choices.get(new_name)
        policies[title] = {state: choice for state, choice in choices.items() if choice and state not in gone}
    return replace(project, draft=draft, policies=policies)


def declare_names(project: Project, state: str, mix: Mapping[str, str]) -> Project:
    """Make parameters of the new names in a mix, if it then adds up. What if turns to the first."""
    draft = project.draft
    names = sorted(parameters.names_in_mixes({state: mix}) - draft.parameters.keys())
    if not names or draft.script is not None:
        return project
    shares = dict.fromkeys(names, Fraction(1, len(mix)))
    try:
        if sum(numbers.parse(text, {**draft.parameter_values, **shares}) for text in mix.values()) != 1:
            return project
    except NumberError:
        return project
    return project.with_parameters(**shares).with_view("what-if", parameter=names[0])


def rename_parameter(project: Project, name: str, new_name: str) -> Project:
    """In the model, the mixes, the views and the slides."""
    draft = parameters.rename_parameter(project.draft, name, new_name)
    if draft is project.draft:
        return project
    project = talks.with_parameter_renamed(project, name, new_name.strip())
    return _substitute(with_draft(project, draft), name, new_name.strip())


def remove_parameter(project: Project, name: str) -> Project:
    """Its value takes its place, in the model and in the mixes."""
    draft = parameters.remove_parameter(project.draft, name)
    if draft is project.draft:
        return project
    return _substitute(with_draft(project, draft), name, project.draft.parameters[name].value)


def _substitute(project: Project, name: str, new: str) -> Project:
    def swap(choice: Choice) -> Choice:
        if isinstance(choice, str):
            return choice
        return {action: parameters.substituted(chance, name, new) for action, chance in choice.items()}

    policies = {
        title: {state: swap(choice) for state, choice in policy.items()}
        for title, policy in project.policies.items()
    }
    return replace(project, policies=policies)


def taken_actions(choice: Choice | None, actions: Actions) -> Actions:
    """Those of a state's actions that a policy takes there; none if it is unfinished."""
    if choice is None:
        return actions if len(actions) == 1 else {}
    names = [choice] if isinstance(choice, str) else list(choice)
    return {name: actions[name] for name in names} if all(name in actions for name in names) else {}


def _gone(old: Draft, new: Draft) -> set[str]:
    """The deleted states. One whose cells were only typed over may be typed in again."""
    gone = set(old.state_names) - set(new.state_names)
    return gone if len(new.rows) < len(old.rows) or new.grid else gone & old.origins.keys()


def _retyped_columns(old: Draft, new: Draft, states: Collection[str]) -> dict[int | str, set[str]]:
    """For each row of those states that is still there: which of its other cells have changed."""
    was = old.rows[old.rows["state"].isin(states) & old.rows.index.isin(new.rows.index)][COLUMNS[1:]]
    differ = (was != new.rows.loc[was.index, COLUMNS[1:]]).to_numpy().tolist()
    return {
        row: set(compress(COLUMNS[1:], flags)) for row, flags in zip(was.index.tolist(), differ, strict=True)
    }


def _heirs(
    had: Actions, has: Actions, retyped: Mapping[int | str, set[str]], renamed: Mapping[str, str]
) -> Heirs:
    now = {key: action for action, outcomes in has.items() for key in outcomes}

    def heir(action: str, outcomes: Outcomes) -> str | None:
        keys = [renamed.get(key, key) if isinstance(key, str) else key for key in outcomes]
        names = {now[key] for key in keys if key in now}
        if len(names) == 1 and action not in names:
            differ = {column for key in keys if key in now for column in retyped.get(key, ())}
            # A paste may put another action's cells in these rows, and the name then counts for more.
            if any(isinstance(key, int) for key in has.get(action, ())):
                return action if differ - {"action"} else min(names)
            return None if {"action", "next_state"} <= differ else min(names)
        return action if action in has or any(key in retyped for key in keys) else None

    return {action: heir(action, outcomes) for action, outcomes in had.items()}


def _follow(choice: Choice, heirs: Heirs) -> Choice | None:
    """What is left of a mix keeps its proportions."""
    if isinstance(choice, str):
        return heirs.get(choice, choice)
    chances: dict[str, str] = {}
    for action, chance in choice.items():
        if new := heirs.get(action, action):
            chances[new] = f"{chances[new]} + {chance}" if new in chances else chance
    if len(chances) < len(choice) and all(map(is_plain, chances.values())):
        shares = {action: share for action, text in chances.items() if (share := numbers.parse(text)) > 0}
        chances = {action: numbers.write(share / sum(shares.values())) for action, share in shares.items()}
    elif any(heirs.get(action, action) is None for action in choice):
        total = " + ".join(chances.values())
        chances = {action: f"({text})/({total})" for action, text in chances.items()}
    return next(iter(chances)) if len(chances) == 1 < len(choice) else chances
