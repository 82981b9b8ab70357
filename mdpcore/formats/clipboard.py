"""Cells pasted from a spreadsheet into the table."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mdpcore import words
from mdpcore.errors import ModelError, quoted
from mdpcore.formats.column_names import is_header, role_of
from mdpcore.formats.reading import understand
from mdpcore.formats.sheets.sheet import looks_numeric
from mdpcore.formats.sheets.text_guards import unguarded
from mdpcore.model.table import COLUMNS, NAMES
from mdpcore.project.draft import Draft
from mdpcore.project.edits import actions, rows

_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)|\[[^][]*\]')
LONGEST_TRIED = 100_000  # characters; a longer text is not tried as a matrix or a map


class NoCells(ModelError):
    """The text has no place in the table, but may open as a model of its own."""


def paste(
    draft: Draft, text: str, column: int, ids: Sequence[int], onward: bool = False, join: bool = False
) -> Draft:
    """Write tab-separated lines from `column` on: over the rows `ids`, then into new rows.

    With `onward`, the rows that follow `ids` in the table are overwritten before any is added.
    A header line says where each cell goes. Whole rows may have commas or semicolons for tabs.
    A column of names makes two actions one only with `join`. Raises NoCells for a matrix or a map.
    """
    first = text.partition("\n")[0]
    separator = next((each for each in "\t,;" if is_header(first.replace('"', "").split(each))), None)
    delimiter = separator or (_delimiter_of_rows(text) if column == 0 else "\t")
    try:
        lines = list(
            csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
        )
    except csv.Error as error:
        raise ModelError(f"The pasted text cannot be split into cells: {error}.") from None
    names = COLUMNS[column:]
    if separator:
        draft, names = _follow_header(draft, lines.pop(0))
    while lines and not lines[-1]:  # an empty line further up is a blank cell
        lines.pop()
    width = max(map(len, lines), default=0)
    fit_as_numbers = column >= len(NAMES) and 1 < width <= len(names)
    if not separator and not fit_as_numbers and _is_model(text, is_parted=width > 1):
        raise NoCells("The pasted text is a whole model, and no part of a table.")
    if width > len(names):
        refusal = NoCells if separator or column == 0 else ModelError
        raise refusal(f"The pasted cells are {width} columns wide, and {len(names)} fit there.")

    pasted = pd.DataFrame([dict(zip(names, cells, strict=False)) for cells in lines], columns=COLUMNS)
    pasted = pasted.astype("str").fillna("").apply(unguarded)
    ids = [row for row in ids if row in draft.rows.index]
    if onward and ids:
        following = draft.rows.index.get_loc(ids[-1]) + 1
        ids += draft.rows.index[following : following + len(lines)].tolist()
    edited = draft
    for name in names[:width]:
        edited = rows.set_cells(edited, name, dict(zip(ids, pasted[name], strict=False)))
    if width == 1 and names[0] in NAMES and not join:
        actions.kept_apart(draft, edited)
    return rows.add_rows(edited, pasted[len(ids) :].to_numpy().tolist())


def _is_model(text: str, is_parted: bool) -> bool:
    """Names such as "New York" pass for edges, and rows of whole numbers for a matrix. Those are cells."""
    if len(text) > LONGEST_TRIED:
        return False
    reading = understand(text)
    if is_parted:
        labelled = "matri" in reading.kind and text[0] in "\t,;"
        return labelled or bool(reading.project and re.search("transition matri|map", reading.kind))
    if reading.kind in ("transition table", "edge list"):
        last = reading.first_rows[-1] if reading.first_rows else []
        return bool(reading.project) and len(last) > 2 and looks_numeric(last[-1])
    return bool(re.search("matri|map|script|file|graph|nested|Gymnasium", reading.kind))


def _delimiter_of_rows(text: str) -> str:
    """What parts every line into three cells or more. "Paris, France" and "(13, 2, 1)" are names."""
    lines = [_ENCLOSED.sub("", line) for line in text.splitlines() if line.strip()]
    fitting = (each for each in ";," if all(line.count(each) >= 2 for line in lines))
    return "\t" if "\t" in text else next(fitting, "\t")


def _follow_header(draft: Draft, header: list[str]) -> tuple[Draft, list[str]]:
    """The column that each title names. An empty table takes on costs or rewards; another must match."""
    roles = [role_of(title) or "" for title in header]
    if draft.rows.empty and {"cost", "reward"} & set(roles) and ("cost" in roles) != draft.rules.costs:
        # The goal reward was a number in the other sense.
        draft = replace(draft, rules=replace(draft.rules, costs="cost" in roles, goal_reward=""))
    noun = words.noun(draft.rules.costs)
    columns = {name: name for name in COLUMNS[:-1]} | {noun: "reward"}
    for at, (title, role) in enumerate(zip(header, roles, strict=True)):
        if role not in columns or role in roles[:at]:
            raise NoCells(f"The pasted column {quoted(title)} has no place in this table of {noun}s.")
    return draft, [columns[role] for role in roles]
