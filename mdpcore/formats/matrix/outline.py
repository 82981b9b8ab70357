"""Accounting for every row of a sheet: it is part of a matrix, a title, a note, or a stray."""

import re
from dataclasses import dataclass, field

import numpy as np

from mdpcore.formats.column_names import UNIT
from mdpcore.formats.matrix.block import FILLER, PAID, Block
from mdpcore.formats.matrix.shapes import SUMMARY, Shapes, is_distribution
from mdpcore.formats.questions import Inquiry
from mdpcore.formats.sheets.sheet import HEAD, MOST_CELLS, Sheet, looks_like_data, looks_numeric

MOST_ACTIONS = 200


@dataclass
class Outline:
    """The matrices of a sheet, and its other rows by line: `strays` look like part of a model."""

    blocks: list[Block] = field(default_factory=list)
    strays: dict[int, str] = field(default_factory=dict)
    remarks: list[int] = field(default_factory=list)

    def settled(self, inquiry: Inquiry) -> list[Block]:
        """The matrices, once the user knows of all else."""
        if self.strays:
            inquiry.ask_to_leave_out(list(self.strays), next(iter(self.strays.values())), "matrix")
        inquiry.note_left_out(self.remarks, "a title, a note or a total")
        inquiry.notes += dict.fromkeys(note for block in self.blocks for note in block.notes)
        return self.blocks


def find_matrices(sheet: Sheet, title: str = "") -> Outline:
    width = int(sheet.widths.max(initial=0))
    if not width or len(sheet) > MOST_ACTIONS * (width + 2) or len(sheet) * width > MOST_CELLS:
        return Outline()
    skipped = _under_header(sheet)
    sheet = sheet.take(~np.isin(sheet.lines, skipped))
    rows, titles = Shapes(sheet), set()
    blocks, loose = rows.stacked()
    at = len(sheet) if blocks else 0
    while at < len(sheet) and (blocks or at < HEAD):
        known, targets = (blocks[0].states, blocks[0].targets) if blocks else ([], [])
        if found := rows.labelled(at, title, known) or rows.bare(at, title, targets):
            if title and found[0].title.startswith(title):
                titles.add(at - 1)
            blocks.append(found[0])
            title, at = "", found[1]
        else:
            loose.append(at)
            title, at = " ".join(filter(None, rows.row(at))), at + 1
    outline, states = Outline(blocks, remarks=skipped), {name for block in blocks for name in block.states}
    for at in loose if blocks else ():
        filled, line = list(filter(None, rows.row(at))), int(sheet.lines[at])
        if not blocks[0].labelled and rows.continues(at, blocks[0]):
            return Outline()
        if _is_stray(filled, states, blocks[0], at in titles, sheet.separator == " "):
            outline.strays[line] = " ".join(filled)
        elif at not in titles or len(blocks) == 1:
            outline.remarks.append(line)
    return outline


def _under_header(sheet: Sheet) -> list[int]:
    """The line below the labels of the columns, if it holds units, or the rows' name as pandas prints it."""
    head = sheet.head()
    if (
        len(head) < 3
        or head[1][0] in filter(None, head[0])
        or not any(row[0] in head[0][1:] for row in head[2:])
    ):
        return []
    is_name = sheet.filled[1] == 1 and sheet.filled[0] == sheet.filled[2] > 2
    are_units = all(re.fullmatch(UNIT, cell) for cell in head[1])
    return [int(sheet.lines[1])] if is_name or are_units else []


def _is_stray(filled: list[str], states: set[str], first: Block, is_title: bool, is_spaced: bool) -> bool:
    """Data, a lone number below a matrix, or as many cells as its rows or its labels have."""
    text = " ".join(filled)
    if SUMMARY.fullmatch(filled[0]):
        return is_distribution(filled[1:])  # then it may be a state of that name
    if len(filled) == 1:
        return not is_title and bool(re.fullmatch(r"[-+]?[0-9.]+", text))
    extra = len(filled) - len(first.targets)
    as_wide = extra == 1 and any(map(looks_numeric, filled)) if first.labelled else extra in (0, 1)
    if is_spaced and (FILLER.search(text) or PAID.search(text)):
        as_wide = False
    return as_wide or looks_like_data(filled, states)
