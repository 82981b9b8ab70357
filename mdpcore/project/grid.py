"""Painted grids: the cells generate the rows."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import product
from typing import Literal

import pandas as pd

from mdpcore.errors import ModelError
from mdpcore.model.table import text_table
from mdpcore.project.compiling import unused_name
from mdpcore.project.draft import Draft
from mdpcore.project.parts import Cell, Grid, Parameter, Rules, State

SLIP = "slip"
LIVING = "living"
LONGEST_SIDE = 100
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

Brush = Literal["open", "wall", "start", "goal"]


def cell_name(cell: Cell) -> str:
    return f"r{cell[0]}c{cell[1]}"


def grid_draft(grid: Grid, cells: Mapping[Cell, State], slip: str = "0", living: str = "0") -> Draft:
    """A painted grid with the given open cells, and its slip and living reward as parameters."""
    states = {cell_name(cell): replace(state, cell=cell) for cell, state in sorted(cells.items())}
    parameters = {SLIP: Parameter(slip, "0", "1"), LIVING: Parameter(living, "-2", "1")}
    return with_grid_rows(Draft(states=states, rules=Rules(LIVING), parameters=parameters, grid=grid))


def with_grid_rows(draft: Draft) -> Draft:
    """Generate the rows: a move slips sideways, half each way, and a wall or the rim stops it."""
    slip = _grid_of(draft).slip
    slip = slip if slip.isidentifier() else f"({slip})"
    names = {state.cell: name for name, state in draft.states.items() if state.cell}
    moving = {cell: name for cell, name in names.items() if not draft.states[name].goal}
    steps = [step for y, x in MOVES.values() for step in ((y, x), (x, y), (-x, -y))]
    columns = {
        "state": [name for name in moving.values() for _ in steps],
        "action": [action for action in MOVES for _ in range(3)] * len(moving),
        "next_state": [
            names.get((row + down, column + across), name)
            for (row, column), name in moving.items()
            for down, across in steps
        ],
        "probability": [f"1-{slip}", f"{slip}/2", f"{slip}/2"] * len(MOVES) * len(moving),
    }
    return replace(draft, rows=text_table(pd.DataFrame(columns, dtype="str")))


def blank_grid() -> Draft:
    """Three rows of four cells, with a start and a goal in opposite corners."""
    cells = {(row, column): State() for row, column in product(range(3), range(4))}
    cells |= {(2, 0): State(start="1"), (0, 3): State(goal=True, reward="1")}
    return grid_draft(Grid(3, 4), cells, slip="0.2")


def paint(draft: Draft, cells: Collection[Cell], brush: Brush, reward: str = "") -> Draft:
    """Paint cells. A pit is a goal with a bad reward, and painting the start moves it.

    An open cell with a `reward` pays that, in place of the living reward, for leaving it.
    """
    grid = _grid_of(draft)
    states = dict(draft.states)
    if brush == "start":
        states = {name: replace(state, start="") for name, state in states.items()}
    names = {state.cell: name for name, state in states.items()}
    for cell in filter(grid.holds, cells):
        name = names.get(cell) or _new_name(cell, states)
        old = states.pop(name, State(cell=cell))
        if brush == "start":
            states[name] = replace(old, start="1", goal=False, reward="" if old.goal else old.reward)
        elif brush != "wall":
            goal = brush == "goal"
            states[name] = replace(old, start="" if goal else old.start, goal=goal, reward=reward.strip())
    return _with_cells(draft, states)


def set_slip(draft: Draft, text: str) -> Draft:
    """Set the slip itself, for a grid whose slip is no parameter."""
    return with_grid_rows(replace(draft, grid=replace(_grid_of(draft), slip=text.strip() or "0")))


def resize(draft: Draft, height: int | None = None, width: int | None = None) -> Draft:
    """Cut cells off at the bottom and the right, or add open ones there."""
    old = _grid_of(draft)
    height, width = old.height if height is None else height, old.width if width is None else width
    if not (1 <= height <= LONGEST_SIDE and 1 <= width <= LONGEST_SIDE):
        raise ModelError(f"A painted grid has 1 to {LONGEST_SIDE} rows, and 1 to {LONGEST_SIDE} columns.")
    grid = replace(old, height=height, width=width)
    states = {name: state for name, state in draft.states.items() if state.cell and grid.holds(state.cell)}
    for cell in product(range(height), range(width)):
        if not old.holds(cell):
            states[_new_name(cell, states)] = State(cell=cell)
    signs = {cell: sign for cell, sign in draft.signs.items() if grid.holds(cell)}
    return _with_cells(replace(draft, grid=grid, signs=signs), states)


def _grid_of(draft: Draft) -> Grid:
    if draft.grid is None:
        raise ModelError(
            "The rows were edited by hand, so the grid no longer makes them. Undo that to paint."
        )
    return draft.grid


def _new_name(cell: Cell, taken: Mapping[str, State]) -> str:
    name = cell_name(cell)
    return unused_name(name, taken) if name in taken else name


def _with_cells(draft: Draft, states: Mapping[str, State]) -> Draft:
    in_reading_order = dict(sorted(states.items(), key=lambda item: item[1].cell or (0, 0)))
    return with_grid_rows(replace(draft, states=in_reading_order))
