"""What a picture says: typed numbers as labels, the marks on states, and the rules as a caption."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from mdpcore import words
from mdpcore.figures.scene.frames import Json
from mdpcore.model import numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.project.compiling import alike_groups
from mdpcore.project.draft import Draft

LEAVES_A_GOAL = "a goal ends the episode"  # why a row is never taken
HAS_NO_CHANCE = "its chance is 0"
AVERAGED = "Moves pay their mean, so returns vary less than they would."  # see `MDP.averaged`

_FRACTIONS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}


@lru_cache(maxsize=4096)
def constant(text: str) -> float:
    """The value of a cell; NaN if it is wrong or depends on a parameter."""
    try:
        return float(numbers.parse(text or "0"))
    except NumberError:
        return math.nan


def _formula(text: str) -> str:
    return text.replace("-", "−").replace("*", "·")


def reward_text(text: str, costs: bool) -> str:
    """
    >>> reward_text("5", False), reward_text("5", True), reward_text("0", False), reward_text("-2*c", False)
    ('+5', 'cost 5', '', '−2·c')
    """
    value = constant(text)
    if value == 0:
        return ""
    shown = _formula(text) if math.isnan(value) else words.number(value) if costs else words.signed(value)
    return f"cost {shown}" if costs else shown


def chance_text(text: str) -> str:
    """
    >>> chance_text("0.8"), chance_text("1/3"), chance_text("0.125"), chance_text("1-p")
    ('80%', '1/3', '12.5%', '1−p')
    """
    value = constant(text)
    if math.isnan(value) or re.fullmatch(r"\d\d?/\d\d?", text):
        return _formula(text)
    return words.fine_percent(value)


def pays(value: float, costs: bool) -> str:
    """For a value in the maximising sign."""
    return f"costs {words.amount(value, costs)}" if costs else f"pays {words.signed(value)}"


def goal_reward(draft: Draft, name: str) -> str:
    return draft.state(name).reward or draft.rules.goal_reward


def marked_nodes(draft: Draft, names: Sequence[str]) -> list[Json]:
    """A node for each name, with its start, goal and problem."""
    nodes: dict[str, Json] = {name: {"name": name} for name in names}
    for name, text in _starts(draft, names).items():
        nodes[name]["start"] = text
    for name, node in nodes.items():
        if name in draft.states and draft.states[name].goal:
            node["goal"] = True
    for tag, group in alike_groups(draft.states).items():
        for name in nodes.keys() & group:
            nodes[name]["alike"] = f"≈{tag}"
    for problem in draft.checked.problems:
        if problem.state in nodes and not problem.rows:
            nodes[problem.state].setdefault("problem", problem.message)
    return list(nodes.values())


def _starts(draft: Draft, names: Sequence[str]) -> dict[str, str]:
    """A lone start needs no weight. An invalid Draft shows the weights as typed."""
    if mdp := draft.checked.mdp:
        count = int((mdp.start > 0).sum())
        shares = zip(names, mdp.start[[mdp.index[name] for name in names]].tolist(), strict=True)
        weights = {name: _weight_text(share) for name, share in shares if share}
    else:
        count = sum(bool(state.start) for state in draft.states.values())
        weights = {name: _formula(draft.state(name).start) for name in names if draft.state(name).start}
    return {name: f"start {weight}" if count > 1 else "start" for name, weight in weights.items()}


@lru_cache(maxsize=256)
def _weight_text(share: float) -> str:
    fraction = numbers.exact(share)
    if fraction.denominator >= 10:
        return words.fine_percent(share)
    return _FRACTIONS.get(str(fraction), str(fraction))


def rule_sentences(draft: Draft, goals_pay: bool) -> list[str]:
    """The rules that no arrow shows."""
    rules, sentences = draft.rules, []
    if rules.barrier_reward:
        paid = reward_text(rules.barrier_reward, rules.costs) or "0"
        sentences.append(f"Any other try hits a barrier: {paid}, stays put.")
    if goals_pay:
        sentences.append(f"Goals pay on {'a final exit move' if rules.goals_pay_on_exit else 'entry'}.")
    if tags := [f"≈{tag}" for tag in alike_groups(draft.states)]:
        sentences.append(f"States marked {tags[0] if len(tags) == 1 else '≈ and one letter'} look alike.")
    return sentences


def parameter_sentences(draft: Draft, shown: Iterable[str]) -> list[str]:
    """The values of the parameters that stand in the labels `shown`."""
    named = set(re.findall(r"\w+", " ".join(shown))) if draft.parameters else set()
    values = [f"{name} = {_formula(each.value)}" for name, each in draft.parameters.items() if name in named]
    return [f"{', '.join(values)}."] if values else []
