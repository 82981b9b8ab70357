"""Policies in words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mdpcore import words
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.errors import ModelError
from mdpcore.figures.thresholds import threshold_rule
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, as_policy
from mdpcore.project import NamedPolicy

FEW_STATES = 20  # past this, a graph is too crowded to read a policy from
_NUMBERED = re.compile(r"(\D*?)(-?\d+(?:\.\d+)?)(\D*)")


class PickedPolicy(NamedTuple):
    """A policy as a page shows it. `code` is a Python expression that gives it, from `project`."""

    name: str
    policy: Policy
    colour: str
    code: str


class StateRange(NamedTuple):
    """States in a row, from `first` to `last`, that all take the same."""

    takes: str
    first: str
    last: str
    length: int

    def __str__(self) -> str:
        return self.first + f" {'and' if self.length == 2 else 'to'} {self.last}" * (self.length > 1)


def numbering(mdp: MDP) -> tuple[str, Floats] | None:
    """Where the states with a choice are named like "age 7": the word, and each state's number or NaN."""
    found = [_NUMBERED.fullmatch(state) for state in mdp.states]
    forms = [match and (match[1], match[3]) for match in found]
    shared = {forms[state] for state in (mdp.choosing if len(mdp.choosing) else np.flatnonzero(~mdp.ends))}
    if len(shared) != 1 or not (form := shared.pop()):
        return None
    numbers = [float(match[2]) if match and (match[1], match[3]) == form else np.nan for match in found]
    return " ".join(form).strip(" _-="), np.array(numbers)


def choosing_in_order(mdp: MDP) -> Ints:
    """The states with a choice: by their numbers if they have them, or else as the model lists them."""
    numbered = numbering(mdp)
    return mdp.choosing[np.argsort(numbered[1][mdp.choosing], kind="stable")] if numbered else mdp.choosing


def runs(policy: NamedPolicy) -> list[StateRange]:
    """A policy in runs of states, in the order in which it lists them."""

    def takes(state: str) -> str:
        typed = policy[state]
        return typed if isinstance(typed, str) else " or ".join(f"{a} ({p})" for a, p in typed.items())

    groups = ((taken, list(states)) for taken, states in groupby(policy, takes))
    return [StateRange(taken, states[0], states[-1], len(states)) for taken, states in groups]


def runs_of(mdp: MDP, taken: Floats | Flags, order: Ints) -> list[StateRange]:
    """The runs of a policy given as a weight per pair. Ties are told together."""
    offsets, actions = mdp.state_offsets.tolist(), np.where(taken > 0, mdp.pair_actions, -1).tolist()
    return runs(
        {
            mdp.states[at]: " or ".join(
                mdp.actions[a] for a in actions[offsets[at] : offsets[at + 1]] if a >= 0
            )
            for at in order.tolist()
        }
    )


def by_action(found: Sequence[StateRange], most: int) -> dict[str, str]:
    """Where each action is taken, naming at most so many runs for each."""
    grouped: dict[str, list[StateRange]] = {}
    for run in found:
        grouped.setdefault(run.takes, []).append(run)

    def where(its: list[StateRange]) -> str:
        rest = sum(run.length for run in its[most:])
        noun = "state " * its[0].first.lstrip("-")[:1].isdigit()
        return noun + ", ".join(map(str, its[:most])) + f" and {words.count(rest, 'more state')}" * (rest > 0)

    return {takes: where(its) for takes, its in grouped.items()}


def as_rule(found: Sequence[StateRange]) -> str:
    """Such as "replace from age 5", for a policy that changes its action at most once; or else nothing."""
    if len(found) == 1:
        return f"always {found[0].takes}"
    return f"{found[1].takes} from {found[1].first}" if len(found) == 2 else ""


def describe(policy: Policy, most: int = 3, rivals: Sequence[Policy] = ()) -> str:
    """The likeliest action wherever there is a choice, such as "H: CE >99%", or a rule for many states.

    Where `rivals` disagree among themselves, only those states are told.
    """
    mdp = policy.mdp
    if rule := threshold_rule(mdp, policy.probabilities):
        return rule
    ruled = len(mdp.choosing) > FEW_STATES and policy.is_deterministic
    if ruled and (rule := as_rule(runs_of(mdp, policy.probabilities, choosing_in_order(mdp)))):
        return rule
    disputed = sorted({state for rival in rivals[1:] for state in changed_states(rivals[0], rival)})
    choosing = np.array(disputed) if disputed else mdp.choosing
    parts = []
    for state in choosing[:most].tolist():
        pair = int(policy.likeliest_pairs[state])
        chance = float(policy.probabilities[pair])
        shown = "" if chance == 1 else f" {words.percent(min(chance, 0.999))}"
        parts.append(f"{mdp.states[state]}: {mdp.action_of(pair)}{shown}")
    return ", ".join(parts + ["…"] * (len(choosing) > most)) or "no choices"


def describe_named(mdp: MDP, policy: NamedPolicy, most: int = 50) -> str:
    """A named policy as it was typed, such as "keep in age 0 to age 4; replace in age 5 to age 9"."""
    with suppress(ModelError):  # it is unfinished, or its mix uses a parameter
        if mdp.variables and (rule := threshold_rule(mdp, as_policy(mdp, policy).probabilities)):
            return rule
    typed = {mdp.states[at]: policy.get(mdp.states[at], "nothing chosen") for at in choosing_in_order(mdp)}
    few = len(typed) <= FEW_STATES  # among a few names, "A to C" would only puzzle
    found = [runs({state: typed[state]})[0] for state in typed] if few else runs(typed)
    parts = [f"{takes} in {where}" for takes, where in by_action(found, most).items()]
    return "; ".join(parts[:most] + ["…"] * (len(parts) > most)) or "no choices"


def changed_states(before: Policy, after: Policy) -> list[int]:
    return list(np.flatnonzero(before.likeliest_pairs != after.likeliest_pairs).tolist())


def describe_switch(before: Policy, after: Policy) -> str:
    """Such as "H switches from E to CE"."""
    mdp, changed = before.mdp, changed_states(before, after)
    if len(changed) > 4:
        return f"{len(changed):,} states switch actions"
    if len(changed) > 2:
        return f"states {words.listing([mdp.states[state] for state in changed], 4)} switch actions"

    def switch(state: int) -> str:
        old, new = (mdp.action_of(policy.likeliest_pairs[state]) for policy in (before, after))
        name = mdp.states[state]
        return f"{'state ' * name[0].isdigit()}{name} switches from {old} to {new}"

    return words.listing([switch(state) for state in changed])
