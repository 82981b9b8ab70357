"""Edits of a Draft that a script states: its text, and turning it into rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.errors import ModelError
from mdpcore.model import numbers
from mdpcore.model.mdp import MDP
from mdpcore.model.table import text_table
from mdpcore.project.draft import Draft
from mdpcore.project.parts import MOST_POLICIES, Rules, State
from mdpcore.project.project import Project
from mdpcore.project.scripts.compiling import declared_parameters
from mdpcore.project.scripts.syntax import parse

MOST_TURNED = 20_000  # rows


def with_script(draft: Draft, text: str) -> Draft:
    """The model that the text states. A slider stays where it was, until the text gives it another value."""
    if text == draft.script:
        return draft
    try:
        script = parse(text)
        declared = declared_parameters(script)
    except ModelError:
        return Draft(parameters={n: p for n, p in draft.parameters.items() if p.declared}, script=text)
    parameters = {
        name: replace(new, value=old.value) if old.declared == new.declared else new
        for name, new in declared.items()
        for old in [draft.parameters.get(name, new)]
    }
    return Draft(rules=Rules(costs=script.costs), parameters=parameters, script=text)


def outcome_table(mdp: MDP, outcomes: slice = slice(None)) -> pd.DataFrame:
    """A script's outcomes as a text table, with fractions where they are exact."""
    pairs, states = mdp.outcome_pairs[outcomes], pd.array(mdp.states, dtype="str")
    chances, paid = mdp.probabilities[outcomes], words.sign(mdp.costs) * mdp.rewards[outcomes] + 0.0
    if not any(column.rounded for column in mdp.typed[:2]):
        written = np.vectorize(numbers.write, otypes=[object])
        chances, paid = (written(column.fractions()[outcomes]) for column in mdp.typed[:2])
    table = {
        "state": states.take(mdp.pair_states[pairs]),
        "action": pd.array(mdp.actions, dtype="str").take(mdp.pair_actions[pairs]),
        "next_state": states.take(mdp.next_states[outcomes]),
    }
    return text_table(pd.DataFrame({**table, "probability": chances, "reward": paid}))


def as_rows(draft: Draft) -> Draft:
    """The same model as a table, at today's parameters. Raises ModelError while a script has problems."""
    if draft.script is None:
        return draft
    mdp, starts = draft.mdp, {at: numbers.write(weight) for at, weight in draft.mdp.typed[2].items()}
    states = {
        name: State(start=starts.get(at, ""), goal=bool(mdp.goals[at])) for name, at in mdp.index.items()
    }
    return Draft(outcome_table(mdp), states, draft.rules)


def set_script(project: Project, text: str) -> Project:
    return replace(project, draft=with_script(project.draft, text))


def turn_into_rows(project: Project) -> Project:
    """The script's policies become typed ones."""
    if (count := len(project.mdp.rewards)) > MOST_TURNED:
        raise ModelError(
            f"The script makes {count:,} rows, and up to {MOST_TURNED:,} can be turned into a table."
        )
    if len(project.policies) > MOST_POLICIES:  # a project file holds no more typed ones
        raise ModelError(f"A table has up to {MOST_POLICIES} policies. Remove some first.")
    policies = {name: dict(policy) for name, policy in project.policies.items()}
    return replace(project, draft=as_rows(project.draft), policies=policies)
