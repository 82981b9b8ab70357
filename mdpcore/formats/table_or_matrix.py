"""Which sheet holds the model, and whether it is a table of moves or matrices."""

import re

import pandas as pd

from mdpcore import progress
from mdpcore.errors import ModelError, quoted
from mdpcore.formats.column_names import is_header, roles_of
from mdpcore.formats.limits import check_size
from mdpcore.formats.matrix import entries
from mdpcore.formats.matrix.block import is_entry
from mdpcore.formats.matrix.outline import Outline, find_matrices
from mdpcore.formats.questions import Inquiry, NoFormat, Unanswered
from mdpcore.formats.sheets.delimited import split_text
from mdpcore.formats.sheets.sheet import HEAD, Sheet
from mdpcore.formats.sheets.xlsx import read_tabs
from mdpcore.formats.table.column_roles import pick_columns
from mdpcore.formats.table.header import find_header, find_table
from mdpcore.formats.table.transitions import read_table
from mdpcore.model.table import MOST_ROWS, MOST_STATES
from mdpcore.project.draft import Draft

ALL_SHEETS = "*"  # no sheet can have this name
_LAYOUTS = {"matrix": "a matrix", "rows": "one move per row"}


def read_workbook(data: bytes, inquiry: Inquiry) -> Draft:
    tabs = read_tabs(data, inquiry)
    if not tabs:
        raise ModelError("The workbook is empty.")
    chosen = next(iter(tabs))
    if len(tabs) > 1 or "sheet" in inquiry.answers:
        tables = [name for name, tab in tabs.items() if _is_table(tab.sheet)]
        squares = [name for name, tab in tabs.items() if name not in tables and _has_matrix(tab.sheet)]
        options = {name: name for name in tabs}
        if len(squares) > 1:
            options[ALL_SHEETS] = "all, as one matrix per action"
        likely = tables or squares
        cause = f"The workbook has {len(tabs)} sheets: {', '.join(map(quoted, list(tabs)[:8]))}."
        chosen = inquiry.require("sheet", options, *((likely[0], "") if len(likely) == 1 else (None, cause)))
        used = squares if chosen == ALL_SHEETS else [chosen]
        if others := [quoted(name) for name in tabs if name not in used]:
            inquiry.notes.append(f"Sheets left out: {', '.join(others[:8])}.")
        if chosen == ALL_SHEETS:
            outlines = [find_matrices(tabs[name].settled(inquiry), name) for name in used]
            return entries.read_matrices(
                [block for each in outlines for block in each.settled(inquiry)], inquiry
            )
    return read_sheet(tabs[chosen].settled(inquiry), inquiry)


def read_delimited(text: str, inquiry: Inquiry) -> Draft:
    # Fewer lines are as soon split, and more are refused by their count.
    if 2 * MOST_STATES < (lines := text.count("\n")) < 2 * MOST_ROWS:
        check_size(states=_least_states(text, lines // MOST_STATES, Inquiry(inquiry.answers)))
    progress.report(0.1)
    return read_sheet(split_text(text, inquiry), inquiry)


def _least_states(text: str, stride: int, inquiry: Inquiry) -> int:
    """Those in a table's head and every so many lines, which show an excess before it fills the memory."""
    *head, rest = text.split("\n", 10 * HEAD)
    lines = head + re.findall(rf"(?m)^(.*)\n(?:.*\n){{0,{stride - 1}}}", rest)
    if '"' in text and any(line.count('"') % 2 for line in lines):  # a line may be part of a cell
        return 0
    try:
        table = find_table(split_text("\n".join(lines), inquiry), inquiry)
        picked = pick_columns(table, inquiry)
    except (ModelError, NoFormat, Unanswered):  # the whole file is the judge of that
        return 0
    moves = table.body.take(table.body.filled > 1)
    labels = pd.concat([moves.column(picked[role]) for role in ("state", "next_state")])
    return int(labels.nunique()) - HEAD  # some may be totals or notes


def read_sheet(sheet: Sheet, inquiry: Inquiry) -> Draft:
    if not len(sheet):
        raise ModelError("The file is empty.")
    if sheet.filled.max() == 1 and is_header(re.split("[,;\t]", sheet.row(0)[0])):
        sheet = split_text("\n".join(sheet.column(0)), inquiry)  # a spreadsheet took each line for one cell
    progress.report(0.4)
    inquiry.first_rows = [row[:30] for row in sheet.head(8)]
    if _is_table(sheet) or not _holds_matrices(outline := find_matrices(sheet)):
        return read_table(sheet, inquiry)
    blocks = outline.blocks
    default: str | None = "matrix"
    if entries.could_be_rows(blocks):
        as_rows = inquiry.file_name.lower().endswith((".edgelist", ".edges")) or len(blocks) > 1
        default = "rows" if as_rows and not all(map(entries.holds_probabilities, blocks)) else None
    elif len(blocks) > 1 and not any(b.labelled or b.title or entries.holds_probabilities(b) for b in blocks):
        default = "rows"
    cause = "" if default else "The numbers may be a matrix, or a list of edges."
    if inquiry.require("layout", _LAYOUTS, default, cause) == "rows":
        return read_table(sheet, inquiry)
    return entries.read_matrices(outline.settled(inquiry), inquiry)


def _is_table(sheet: Sheet) -> bool:
    """Above a matrix, a state such as "new" or "next" only looks like the name of a column."""
    top, rows = find_header(sheet), sheet.head()
    if top is None:
        return False
    header = rows[top]
    below = [row for row in rows[top + 1 :] if row != header]
    if not any(set(header[1:]).intersection(filter(None, row[:2])) for row in below):
        return True
    at = roles_of(header).index("next_state")
    cells = [row[at + (len(row) > len(header))] for row in below[: len(header) - 1] if len(row) > at]
    return at == 0 or 2 * sum(map(is_entry, cells)) < len(cells)


def _holds_matrices(outline: Outline) -> bool:
    """Any run of numbers holds a square, so one among other rows counts only if it looks like a matrix."""
    if not outline.strays:
        return bool(outline.blocks)
    return any(
        b.labelled or (entries.holds_fractions(b) and not entries.could_be_rows([b])) for b in outline.blocks
    )


def _has_matrix(sheet: Sheet) -> bool:
    try:
        return _holds_matrices(find_matrices(sheet))
    except ModelError:
        return True
