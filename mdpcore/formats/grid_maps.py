"""Maps of grid worlds: FrozenLake's, and the mazes and worlds of courses."""

import re
from collections import Counter
from dataclasses import replace

from mdpcore.errors import ModelError, quoted
from mdpcore.formats.column_names import is_header
from mdpcore.formats.limits import check_size
from mdpcore.formats.questions import Inquiry
from mdpcore.formats.sheets.delimited import split_text
from mdpcore.formats.table.transitions import read_table
from mdpcore.project.draft import Draft
from mdpcore.project.grid import grid_draft
from mdpcore.project.parts import Grid, State

Rows = dict[int, list[str]]
"""The tiles of a map, by line."""

LONGEST_TILE = 20  # characters, with all that stands around it

_LAKE = {
    "S": State(start="1"),
    "F": State(),
    "H": State(goal=True, reward="0"),
    "G": State(goal=True, reward="1"),
}
_FLOORS = {".", "_", "-", "·", "0", ""}
_WALLS = {"#", "X", "W", "█", "■"}
_TILES = {*_LAKE, *_FLOORS, *_WALLS}
_EXIT = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_NO_ROW = re.compile(r"(?:[A-EI-RT-VYZ][SFHGXW]?){2}|^[+=|: ]*[-=]{3}[-+=|: ]*$")  # a word, or a rule
_APART = re.compile(r"[^\s,;|]+")
_LAYOUTS = {"map": "a map", "rows": "one move per row"}
_QUOTED = r"""["']([^"'\n,]{2,})["']"""


def is_map(text: str) -> bool:
    """Whether the first lines are tiles. Edges such as "S F" and matrices with a state S are not."""
    lines = _lines(text[:5000])
    rows, count = _rows(lines), sum(1 for line in lines if line.strip())
    tiles = Counter(tile for row in rows.values() for tile in row)
    packed = all(len(row) >= len(lines[line - 1].strip(" ,;")) for line, row in rows.items())
    width, legend = max(map(len, rows.values()), default=0), _legend(tiles)
    strays = sum(number for tile, number in tiles.items() if tile not in legend)
    if not rows or 3 * len(rows) < count or (width < 3 and not packed) or strays > 1 + tiles.total() / 10:
        return False
    if any(is_header(re.split(r"\s*[,;|\t]\s*| +", line.strip())) for line in lines[: min(rows) - 1]):
        return False
    if _is_lake(tiles):
        return 2 * len(rows) >= count and ("F" in tiles or "S" in tiles) and (packed or not strays)
    one_way = tiles["S"] == tiles["G"] == 1
    if (len(rows) < 2 and not (one_way and count == 1)) or (tiles["S"] > 1 and not packed):
        return False
    if _is_binary(tiles):
        return one_way and (packed or width > 3)
    # Matrices use "." and "-" for nothing too, so a start, a goal or walls must bear the floor out.
    drawn = 2 * sum(tiles[tile] for tile in _FLOORS | _WALLS) >= tiles.total()
    blank_floor = "" in tiles and one_way and (len(rows) == count or tiles.keys() <= _TILES)
    crossed = "X" in tiles and ("" in tiles or any(tile.startswith("+") for tile in tiles))
    marked = blank_floor or crossed or any(tiles[tile] for tile in "._#█■·")
    walled = "#" in tiles and ("." in tiles or packed)
    return (
        drawn
        and marked
        and ("S" in tiles or (len(rows) == count and ("_" in tiles or "G" in tiles or walled)))
    )


def read_map(text: str, inquiry: Inquiry) -> Draft:
    check_size(states=len(text) // LONGEST_TILE)
    lines = _lines(text)
    rows = _rows(lines)
    cause = "The rows may be a map, or a list of edges with their weights."
    if _could_be_edges(lines, rows) and inquiry.require("layout", _LAYOUTS, None, cause) == "rows":
        return read_table(split_text(text, inquiry), inquiry)
    drawn, rows = rows, _without_numbering(lines, rows, inquiry)
    tiles = Counter(tile for row in rows.values() for tile in row)
    check_size(states=tiles.total())
    lake, width = _is_lake(tiles), len(next(iter(rows.values())))
    legend = _legend(tiles)
    for line, row in rows.items():
        if stray := [tile for tile in row if tile not in legend]:
            known = (
                "S, F, H and G" if lake else "S, G, H, . or _ for floor, # for a wall, and numbers for exits"
            )
            raise ModelError(f"Row {line}: {quoted(stray[0])} is no tile. A map holds {known}.")
        if len(row) != width:
            raise ModelError(f"Row {line} has {len(row)} tiles, and the first has {width}.")
    if lake and not tiles["S"]:
        raise ModelError("The map has no start. Put an S on it.")
    _leave_out_the_rest(lines, drawn, inquiry)
    inquiry.kind = "FrozenLake map" if lake else "grid map"
    slip, aside = ("2/3", "1/3") if lake else ("0.2", "10%")
    options = {True: f"slips to either side {aside} of the time", False: "does not slip"}
    cells = {
        (y, x): state
        for y, row in enumerate(rows.values())
        for x, tile in enumerate(row)
        if (state := legend[tile])
    }
    draft = grid_draft(
        Grid(len(rows), width), cells, slip if inquiry.require("slippery", options, lake) else "0"
    )
    exits = any(_EXIT.fullmatch(tile) and state and state.goal for tile, state in legend.items())
    return replace(draft, rules=replace(draft.rules, goals_pay_on_exit=exits))


def _could_be_edges(lines: list[str], rows: Rows) -> bool:
    """Whether each row is two labels and a number, set apart, as in "S . 1"."""
    return all(
        len(row) == 3 and all(row) and _EXIT.fullmatch(row[2]) and len(_APART.findall(lines[line - 1])) == 3
        for line, row in rows.items()
    )


def _without_numbering(lines: list[str], rows: Rows, inquiry: Inquiry) -> Rows:
    """Data frames and courses' figures number their rows, and may label their columns."""
    body = {line: row for line, row in rows.items() if not _counts(row)}
    if not _counts([row[0] for row in body.values()]):
        return rows
    above = _APART.findall(["", *lines][min(body) - 1])
    labelled = len(body) < len(rows) or len(above) == len(body[min(body)]) - 1
    cause = "" if labelled else "The first column may number the rows, or hold exits."
    if not inquiry.require(
        "numbered", {True: "numbers the rows", False: "is tiles"}, labelled or None, cause
    ):
        return rows
    return {line: row[1:] for line, row in body.items()}


def _counts(tiles: list[str]) -> bool:
    """Up from 0 or 1, or down to one of them."""
    found = [float(tile) if _EXIT.fullmatch(tile) else None for tile in tiles]
    counts = [list(range(first, first + len(tiles))) for first in (0, 1)]
    return len(tiles) > 1 and (found in counts or found[::-1] in counts)


def _is_lake(tiles: Counter[str]) -> bool:
    return "F" in tiles or tiles.keys() <= _LAKE.keys()


def _is_binary(tiles: Counter[str]) -> bool:
    """A maze of 0 for floor and 1 for a wall."""
    return tiles.keys() == {"0", "1", "S", "G"}


def _legend(tiles: Counter[str]) -> dict[str, State | None]:
    """None is a wall."""
    if _is_lake(tiles):
        return dict(_LAKE)
    legend: dict[str, State | None] = {
        tile: State(goal=True, reward=tile.lstrip("+")) for tile in tiles if _EXIT.fullmatch(tile)
    }
    walls = ["1"] if _is_binary(tiles) else _WALLS
    return legend | _LAKE | dict.fromkeys(_FLOORS, State()) | dict.fromkeys(walls)


def _leave_out_the_rest(lines: list[str], rows: Rows, inquiry: Inquiry) -> None:
    """A line inside the map may be a row of it, and a number below it may be a reward."""
    others = [at for at, line in enumerate(lines, 1) if at not in rows and re.search(r"[^\s+=|\[\]-]", line)]
    first, last = min(rows), max(rows)
    if strays := [at for at in others if at > first and (at < last or re.search(r"\d", lines[at - 1]))]:
        inquiry.ask_to_leave_out(strays, lines[strays[0] - 1].strip(), "map")
    inquiry.note_left_out(sorted(set(others).difference(strays)), "a title or a note")


def _lines(text: str) -> list[str]:
    """A row to a line, also where the map is a Python list of strings or of lists."""
    text = re.sub(r"""\A\s*(?:\w+ *=|["']\w+["']:) *(?=\[)""", "", text)
    text = re.sub(r"(?m)^ *\[\d+,\]|\[,\d+\]", "", text)  # R's indexes
    text = re.sub(r"\A\s*array\(|\bb(?=')|,\s*dtype=.*", "", text)  # as NumPy prints a lake's `desc`
    if re.fullmatch(r"[\s,\[\]]*", re.sub(_QUOTED, "", text)):
        return re.findall(_QUOTED, text)
    text = re.sub(r"\] *,? *\[|(?<=[SFHG]{2})[ ,;]+(?=[SFHG]{2})", "\n", text)
    return re.sub(r"""(?m)\],? *$|["'\[\]]""", "", text).split("\n")


def _rows(lines: list[str]) -> Rows:
    """The lines that are mostly tiles, split in the way that gives the most whole rows of one width."""
    upper = [line.upper().replace("−", "-") for line in lines]
    packed = [
        "" if re.search(r"[,;\t].*[^,;\t]|\d\.\d", line.strip()) else line.rstrip(",;\t") for line in upper
    ]
    ways = [
        [_APART.findall(line) for line in upper],
        [[tile.strip() for tile in line.strip()] for line in packed],
        [[tile.strip() for tile in line] for line in packed],
    ]
    if not any(_FLOORS.union("F").intersection(row) for row in ways[0]):  # then a blank cell is floor
        unframed = (line.strip().strip("|") if "|" in line else line for line in upper)
        ways.insert(0, [[cell.strip() for cell in re.split(r"[,;\t|]", line)] for line in unframed])
    drawn = [not _NO_ROW.search(line) for line in upper]
    found = (
        {
            at + 1: row
            for at, row in enumerate(way)
            if drawn[at] and len(row) > 1 and 5 * sum(map(_is_tile, row)) >= 3 * len(row)
        }
        for way in ways
    )
    return max(found, key=_whole_rows)


def _is_tile(text: str) -> bool:
    return text in _TILES or bool(_EXIT.fullmatch(text))


def _whole_rows(rows: Rows) -> int:
    return max(Counter(len(row) for row in rows.values() if all(map(_is_tile, row))).values(), default=0)
