"""Matrices as R prints them: wrapped, as the slices of an array or in a list, and with their rewards."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from mdpcore.errors import ModelError, name_rows
from mdpcore.formats.matrix import entries
from mdpcore.formats.matrix.block import PAID, Block, is_entry
from mdpcore.formats.matrix.labels import indexes, match_labels
from mdpcore.formats.questions import Inquiry
from mdpcore.project.draft import Draft

_KNITTED = re.compile(r"(?m)^(?:##|#>)")  # how R Markdown and reprex mark what is printed
_COMMAND = re.compile(r'[>+](?: (?:(?:print\(|round\()?([\w.$]+)(?:\[, *, *"?(\w+)"?\])?(?:[,)].*)?|.*))?')
_ELEMENT = re.compile(r"\$`([^`]+)`|\$([\w.]+)|\[\[(\d+)\]\]")
_SLICE = re.compile(r", , (?:\S* ?= )?([^,]+)")
_MARKED = re.compile(r"(?m)^(?:> \w|\$[\w`]|\[\[\d|, , |\[1\] |(?:##|#>) .*\d *\n#| +\[,(?!1\]))")
_DELIMITED = re.compile(r"[;|]|,(?![^(\[]*[)\]])")  # but [1,] and (0,1) are labels
_INDEX = re.compile(r"\[\d+,\]|\[,\d+\]")


@dataclass
class _Printed:
    """A matrix, or a vector as one row. `names` lead to it: a variable, a list's elements, a slice."""

    names: list[str]
    slice_name: str
    tops: list[str]
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    wrapped: bool = False


def is_printed(text: str) -> bool:
    """Matrices without any of R's marks around them are left to the reader of delimited text."""
    start = text[:5000]
    matrices = [each for each in _parse(start)[0] if len(each.tops) > 1]
    spaced = (" " in "".join(each.tops) and each.tops == [row[0] for row in each.rows] for each in matrices)
    return any(spaced) or any(each.wrapped for each in matrices) or bool(matrices and _MARKED.search(start))


def read_printed(text: str, inquiry: Inquiry) -> Draft:
    printed, others = _parse(text)
    listed = bool(re.search(r"\$[PT]\b", text))
    blocks = [_block(each, listed) for each in printed if each.tops]
    moving = [block for block in blocks if not block.pays] or blocks
    states = moving[0].sources
    for vector in (each for each in printed if not each.tops):
        paid, title = vector.rows[0], next(filter(PAID.search, vector.names), "")
        if title and len(paid) == len(states):
            texts = np.array([paid] * len(states), dtype=object).T
            blocks.append(Block(title, states, states, texts, np.repeat(vector.lines[0], len(paid)), True))
        else:
            others[vector.lines[0]] = " ".join(paid)
    if strays := sorted(line for line, said in others.items() if re.search(r"\d", said)):
        inquiry.ask_to_leave_out(strays, others[strays[0]], "matrix")
    inquiry.note_left_out(sorted(others.keys() - strays), "a title or a note")
    blocks = [_relabelled(block, moving, len(blocks) - len(moving)) for block in blocks]
    return entries.read_matrices(sorted(blocks, key=lambda block: bool(block.pays)), inquiry)


def _parse(text: str) -> tuple[list[_Printed], dict[int, str]]:
    """What was printed, and the other lines by their numbers."""
    raw = _KNITTED.sub("", text).split("\n")
    lines = _cells(raw)
    printed: list[_Printed] = []
    others: dict[int, str] = {}
    variable, elements, slice_name = list[str](), list[str](), ""
    current: _Printed | None = None
    for number, (cells, below) in enumerate(zip(lines, [*lines[1:], []], strict=True), 1):
        line, before, current = " ".join(cells), current, None
        if command := _COMMAND.fullmatch(line):
            variable, elements, slice_name = re.findall(r"[\w.]+", command[1] or ""), [], command[2] or ""
        elif line and not _ELEMENT.sub("", line):
            elements, slice_name = ["$" + "".join(found) for found in _ELEMENT.findall(line)], ""
        elif found := _SLICE.fullmatch(line):
            slice_name = found[1]
        elif cells[1:] and re.fullmatch(r"\[\d+\]", cells[0]):
            if not (before and not before.tops):
                printed.append(_Printed(variable + elements, slice_name, [], [[]], [number]))
            current = printed[-1]
            current.rows[0] += cells[1:]
        elif before and before.tops and _is_row(cells, len(before.tops)):
            current = before
            current.rows.append(cells)
            current.lines.append(number)
        elif _is_row(below, len(cells)):
            printed.append(current := _Printed(variable + elements, slice_name, cells))
        elif others.get(number - 1, "").isidentifier() and _is_row(below, len(cells) - 1):
            del others[number - 1]  # the axes have names: that of the columns, then one in the corner
            printed.append(current := _Printed(variable + elements, slice_name, cells[1:]))
        elif re.fullmatch(
            r"[^\W\d]\w*(?: [^\W\d]+)*:?", raw[number - 1].rstrip()
        ):  # a title, or a command's echo
            variable, elements, slice_name = [line], [], ""
        elif cells:
            others[number] = line
    return _unwrapped(printed), others


def _cells(raw: list[str]) -> list[list[str]]:
    """Labels may hold spaces. A column's then ends just where the entries under it do."""
    lines, cuts = [line.split() for line in raw], list[int]()
    ends = [[word.end() for word in re.finditer(r"\S+", line)] for line in raw]

    def is_under(at: int, cuts: list[int]) -> bool:
        count = len(cuts)
        return (
            1 < count < len(ends[at]) and ends[at][-count:] == cuts and all(map(is_entry, lines[at][-count:]))
        )

    for at, line in enumerate(raw):
        if is_under(at, cuts):
            lines[at][: -len(cuts)] = [" ".join(lines[at][: -len(cuts)])]
            continue
        cuts = [end for below in ends[at + 1 : at + 2] for end in below if end in ends[at]]
        if (
            cuts[-1:] == ends[at][-1:] != []
            and is_under(at + 1, cuts)
            and not line[: ends[at + 1][-len(cuts) - 1]].strip()
        ):
            lines[at] = [line[first:last].strip() for first, last in pairwise([0, *cuts])]
        else:
            cuts = []
    return lines


def _is_row(cells: list[str], width: int) -> bool:
    return len(cells) == width + 1 > 1 and not _DELIMITED.search(cells[0]) and all(map(is_entry, cells[1:]))


def _unwrapped(parts: list[_Printed]) -> list[_Printed]:
    """Columns that did not fit in the console's width follow beside the same labels."""
    whole = parts[:1]
    for part in parts[1:]:
        last = whole[-1]
        if (
            last.tops
            and part.tops
            and (part.names, part.slice_name) == (last.names, last.slice_name)
            and [row[0] for row in part.rows] == [row[0] for row in last.rows]
            and len(last.tops) + len(part.tops) <= len(last.rows)
            and set(part.tops).isdisjoint(last.tops)
        ):
            rows = [left + right[1:] for left, right in zip(last.rows, part.rows, strict=True)]
            whole[-1] = replace(last, tops=last.tops + part.tops, rows=rows, wrapped=True)
        else:
            whole.append(part)
    return whole


def _block(printed: _Printed, listed: bool) -> Block:
    """In a list without a `$P`, probabilities under `$R` are an action's, such as "right"."""
    cells = np.array(printed.rows, dtype=object)
    sides, tops = (
        [label.strip("[,]") if _INDEX.fullmatch(label) else label for label in labels]
        for labels in (cells[:, 0].tolist(), printed.tops)
    )
    if len(set(sides)) < len(sides) or len(set(tops)) < len(tops):
        raise ModelError(f"{name_rows(printed.lines)}: a label stands twice at the matrix.")
    block = Block("", sides, tops, cells[:, 1:], np.array(printed.lines), True)
    *outer, last = [name.lstrip("$") for name in printed.names] or [""]
    is_element = bool(printed.names) and printed.names[-1].startswith("$") and last not in ("P", "T")
    is_action = is_element and (not PAID.search(last) or (not listed and entries.holds_probabilities(block)))
    name = printed.slice_name or last * is_action
    title = next(filter(PAID.search, outer), "" if is_action else last)
    return replace(block, title=title, name=f"action {name}" if name.isdecimal() else name)


def _relabelled(block: Block, moving: list[Block], paying: int) -> Block:
    """Numbered labels go by their place. As in MDPtoolbox, a lone matrix of rewards is `R[state, action]`."""
    first, actions = moving[0], entries.action_names(moving)
    named = match_labels(first.sources, first.targets, [], indexed=True) or (first.sources, first.targets)
    sources, targets = (
        names if _is_numbered(labels) and len(labels) == len(names) else labels
        for labels, names in zip((block.sources, block.targets), named, strict=True)
    )
    if block.pays and paying == 1 and not block.name and len(block.targets) == len(actions):
        unknown = set(targets).isdisjoint([*actions, *named[1]]) and actions[0] == "action 1"
        targets = actions if unknown or _is_numbered(block.targets) else targets
    elif (block.sources, block.targets) == (first.sources, first.targets):
        sources, targets = named
    return replace(block, sources=sources, targets=targets)


def _is_numbered(labels: list[str]) -> bool:
    return labels == indexes(len(labels))[1]
