"""Edits of a Draft's named parameters."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import pandas as pd

from mdpcore.errors import ModelError, quoted
from mdpcore.model import arithmetic, numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.project.draft import Draft
from mdpcore.project.edits.rows import is_plain
from mdpcore.project.parts import Parameter

_WORDS = re.compile(f"{arithmetic.NUMERAL}|{arithmetic.NAME.pattern}")  # so the e of 1e3 is no name


def add_parameter(draft: Draft, name: str, value: str = "0.5", low: str = "0", high: str = "1") -> Draft:
    return replace(draft, parameters={**draft.parameters, _free(draft, name): Parameter(value, low, high)})


def declare(draft: Draft, name: str, value: Fraction, is_chance: bool) -> Draft:
    """Add a parameter with a range that suits its value."""
    if is_chance and 0 <= value <= 1:
        return add_parameter(draft, name, numbers.write(value))
    size = numbers.write(Fraction(10) ** math.ceil(math.log10(2 * abs(value) or 10)))
    return add_parameter(draft, name, numbers.write(value), f"-{size}", size)


@lru_cache(maxsize=1)  # each problem of a draft asks
def unknown_names(draft: Draft) -> Mapping[str, bool]:
    """The names that the numbers use and no parameter has, and whether each stands in a probability."""
    found: dict[str, bool] = {}
    for cells, is_chance in _number_cells(draft):
        for text in cells[cells.str.contains(r"[^-+.,/%0-9]")].unique()[: numbers.MOST_WRONG]:
            for name in names_in(text):
                if name not in draft.parameters:
                    found.setdefault(name, is_chance)
    return found


def _number_cells(draft: Draft) -> list[tuple["pd.Series[str]", bool]]:
    """Each group of them, and whether it holds probabilities."""
    rules = draft.rules
    marks = [text for state in draft.states.values() for text in (state.start, state.reward)]
    others = pd.Series([*marks, rules.step_reward, rules.goal_reward, rules.barrier_reward], dtype="str")
    return [(draft.rows["probability"], True), (draft.rows["reward"], False), (others, False)]


def in_numbers(draft: Draft, name: str) -> bool:
    """Whether any number of a table's model uses that parameter."""
    return any(
        name in text and uses(text, name) for cells, _ in _number_cells(draft) for text in cells.unique()
    )


def names_in(text: str) -> list[str]:
    """The names in a number. Text that is none has none."""
    try:
        tree = numbers.expression(text)
    except NumberError:
        return []
    return [name for name in _WORDS.findall(text) if name != "γ" and arithmetic.degree(tree, name)]


def names_in_mixes(policy: Mapping[Any, Any]) -> set[str]:
    """The names that a policy's chances use."""
    texts = {
        chance for choice in policy.values() if isinstance(choice, Mapping) for chance in choice.values()
    }
    return {name for text in texts if isinstance(text, str) for name in names_in(text)}


def set_parameter(draft: Draft, name: str, **texts: str) -> Draft:
    """Set its `value`, `low` or `high`."""
    parameters = {other: replace(p, **texts) if other == name else p for other, p in draft.parameters.items()}
    return replace(draft, parameters=parameters)


def rename_parameter(draft: Draft, name: str, new_name: str) -> Draft:
    """Rename it wherever it is used."""
    if new_name.strip() == name or name not in draft.parameters:
        return draft
    new_name = _free(draft, new_name)
    parameters = {new_name if old == name else old: value for old, value in draft.parameters.items()}
    return replace(_substitute(draft, name, new_name), parameters=parameters)


def remove_parameter(draft: Draft, name: str) -> Draft:
    """Put its value in its place, so that the model stays the same."""
    if name not in draft.parameters:
        return draft
    value = draft.parameters[name].value
    if not is_plain(value):
        raise ModelError(f"Give {quoted(name)} a value first, to stand in its place.")
    parameters = {other: parameter for other, parameter in draft.parameters.items() if other != name}
    return replace(_substitute(draft, name, value), parameters=parameters)


def uses(text: str, name: str) -> bool:
    return name in _WORDS.findall(text)


def substituted(text: str, name: str, new: str) -> str:
    inside = new if _WORDS.fullmatch(new) else f"({new})"
    return new if text == name else _WORDS.sub(lambda word: inside if word[0] == name else word[0], text)


def _substitute(draft: Draft, name: str, new: str) -> Draft:
    swap = partial(substituted, name=name, new=new)

    def swap_column(column: str) -> object:
        cells = draft.rows[column]
        using = cells[cells.str.contains(name, regex=False)]
        return cells.mask(cells.index.isin(using.index), using.map({t: swap(t) for t in using.unique()}))

    rules = draft.rules
    return replace(
        draft,
        rows=draft.rows.assign(probability=swap_column("probability"), reward=swap_column("reward")),
        states={
            label: replace(state, start=swap(state.start), reward=swap(state.reward))
            for label, state in draft.states.items()
        },
        rules=replace(
            rules,
            step_reward=swap(rules.step_reward),
            goal_reward=swap(rules.goal_reward),
            barrier_reward=swap(rules.barrier_reward),
        ),
        grid=draft.grid and replace(draft.grid, slip=swap(draft.grid.slip)),
    )


def _reads_as_name(text: str) -> bool:
    try:
        return numbers.expression(text) == text
    except NumberError:
        return False


def _free(draft: Draft, name: str) -> str:
    name = name.strip()
    if name == "γ":
        raise ModelError('"γ" is the discount, and cannot name a parameter.')
    if not _reads_as_name(name):
        raise ModelError(f"{quoted(name)} cannot name a parameter. Pick a name such as p, price or rate_2.")
    if name in draft.parameters:
        raise ModelError(f"There is a parameter {quoted(name)} already. Pick another name.")
    return name
