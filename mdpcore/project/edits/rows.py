"""Edits of a Draft's rows. Each returns a new Draft, and passes over rows that are gone."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from string import ascii_lowercase

import numpy as np
import pandas as pd

from mdpcore.errors import ModelError, quoted
from mdpcore.model import checker, numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.model.table import COLUMNS, MOST_ROWS, NAMES, text_table
from mdpcore.project.compiling import unused_name, with_rewards
from mdpcore.project.draft import Draft

FIRST_CHOSEN_ID = 2**32  # an editor may choose ids from here up, to refer to rows it has just asked for
NUDGES = {"probability": Fraction(1, 20), "reward": Fraction(1)}


def with_rows(draft: Draft, rows: pd.DataFrame) -> Draft:
    """The Draft with other rows, which a painted grid then no longer generates."""
    if len(rows) > MOST_ROWS:
        raise ModelError(f"The table would have {len(rows):,} rows. The limit is {MOST_ROWS:,}.")
    return replace(draft, rows=rows, grid=None)


def add_rows(
    draft: Draft, rows: Sequence[Sequence[str]], ids: Sequence[int] = (), after: int | None = None
) -> Draft:
    """Add rows at the end, or after the row with that id."""
    old = draft.rows[COLUMNS]
    first = int(old.index.to_numpy(np.int64)[old.index < FIRST_CHOSEN_ID].max(initial=-1)) + 1
    new = text_table(rows).set_axis(pd.Index(ids or range(first, first + len(rows)), dtype="int64"))
    new = new[~new.index.isin(old.index)]
    at = old.index.get_loc(after) + 1 if after in old.index else len(old)
    return with_rows(draft, pd.concat([old.iloc[:at], new, old.iloc[at:]])) if len(new) else draft


def delete_rows(draft: Draft, ids: Collection[int]) -> Draft:
    gone = draft.rows.index.isin(ids)
    return with_rows(draft, draft.rows.loc[~gone, COLUMNS]) if gone.any() else draft


def set_cells(draft: Draft, column: str, texts: Mapping[int, str]) -> Draft:
    """Set one column in the rows with those ids."""
    typed = pd.Series(texts, dtype="str").str.strip()
    typed = typed[typed.index.isin(draft.rows.index)]
    cells = draft.rows[column].copy()
    if (cells.loc[typed.index] == typed).all():
        return draft
    cells.loc[typed.index] = typed
    return with_rows(draft, draft.rows.assign(**{column: cells}))


def fill_cells(draft: Draft, ids: Collection[int], column: str, text: str) -> Draft:
    return set_cells(draft, column, dict.fromkeys(ids, text))


def actions(draft: Draft, states: Collection[str]) -> pd.DataFrame:
    """The rows that leave those states, with unnamed actions named as the MDP names them."""
    rows = draft.rows[draft.rows["state"].isin(states)]
    probabilities, _ = numbers.NumberColumn.of(rows["probability"], draft.parameter_values).floats()
    return rows.assign(action=checker.action_names(rows, probabilities))


def outcomes(draft: Draft, ids: Collection[int]) -> dict[int, list[int]]:
    """For each of those rows, the ids of all rows of its action."""
    asked = draft.rows["state"][draft.rows.index.isin(ids)]
    named = actions(draft, asked.unique())
    together: dict[tuple[str, ...], list[int]] = {}
    found = {}
    for row, *action in zip(named.index.tolist(), *(named[name].tolist() for name in NAMES[:2]), strict=True):
        found[row] = together.setdefault(tuple(action), [])
        found[row].append(row)
    return {row: found[row] for row in asked.index.tolist()}


def add_arrow(draft: Draft, state: str, next_state: str, ids: Sequence[int] = ()) -> Draft:
    """A new choice. It is unnamed, unless that would make it an outcome of an action that exists."""
    taken = set(actions(draft, [state])["action"])
    return add_rows(
        draft, [(state, unused_letter(taken) if next_state in taken else "", next_state, "", "")], ids
    )


def unused_letter(taken: Collection[str], letters: str = ascii_lowercase) -> str:
    return next((letter for letter in letters if letter not in taken), unused_name(letters[0], taken))


def add_outcome(draft: Draft, row: int, next_state: str, ids: Sequence[int] = ()) -> Draft:
    """Give a row's action one more outcome, whose blank probability takes what the others leave."""
    if row not in draft.rows.index:
        return draft
    state, action = draft.rows.loc[row, ["state", "action"]]
    named, siblings = actions(draft, [state])["action"], outcomes(draft, [row])[row]
    if not action and named[row] != checker.CHANCE:
        action = unused_letter(set(named))
        draft = fill_cells(draft, siblings, "action", action)
    if draft.rows.loc[siblings, "probability"].tolist() == ["1"]:
        draft = set_cells(draft, "probability", {row: ""})
    return add_rows(draft, [(state, action, next_state, "", "")], ids, after=siblings[-1])


def shares(draft: Draft, ids: Sequence[int]) -> dict[int, Fraction]:
    """The probabilities of one action's rows, with blanks filled in. They may not add up to 1."""
    texts = draft.rows.loc[ids, "probability"]
    typed = np.array([value_of(draft, text) for text in texts], dtype=object)
    filled, _ = checker.share_out(typed, (texts == "").to_numpy(), np.zeros(1, dtype=np.int64))
    return dict(zip(ids, map(Fraction, filled), strict=True))


def value_of(draft: Draft, text: str) -> Fraction:
    """A cell's value, 0 if it is blank."""
    try:
        return numbers.parse(text or "0", draft.parameter_values)
    except NumberError as error:
        raise ModelError(f"{quoted(text)} {error}.") from None


def is_plain(text: str) -> bool:
    """Whether a cell holds a number that uses no parameter."""
    try:
        numbers.parse(text)
    except NumberError:
        return False
    return True


def _nudged(text: str, change: Fraction) -> str:
    if not is_plain(text):
        raise ModelError(f"{quoted(text)} is not a plain number, so it cannot be nudged. Type a new value.")
    return numbers.write(numbers.parse(text) + change)


def nudge(draft: Draft, ids: Collection[int], column: str, steps: int) -> Draft:
    """Move rewards or probabilities by whole steps, from what they are now even if they are blank."""
    change = steps * NUDGES[column]
    if column == "reward":
        paid = with_rewards(draft.rows[draft.rows.index.isin(ids)], draft.states, draft.rules)["reward"]
        return set_cells(draft, column, {row: _nudged(text or "0", change) for row, text in paid.items()})
    for row in (row for row in ids if row in draft.rows.index):
        draft = _nudge_probability(draft, row, change)
    return draft


def _nudge_probability(draft: Draft, row: int, change: Fraction) -> Draft:
    """The action's other outcomes give way: the blank ones if there are any, else all in proportion."""
    siblings = outcomes(draft, [row])[row]
    texts, others = draft.rows.loc[siblings, "probability"], shares(draft, siblings)
    own = others.pop(row)
    new = min(max(numbers.parse(_nudged(texts[row] or str(own), change)), Fraction(0)), Fraction(1))
    typed = {row: numbers.write(new)}
    if all(is_plain(texts[other]) for other in others):
        total = sum(others.values())
        for other, share in others.items():
            typed[other] = numbers.write((1 - new) * (share / total if total else Fraction(1, len(others))))
    return set_cells(draft, "probability", typed)
