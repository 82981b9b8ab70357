"""The Draft: a model as typed and drawn, valid or not."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

import pandas as pd

from mdpcore.errors import ModelError
from mdpcore.lazy import lazy
from mdpcore.model.checker import state_names
from mdpcore.model.mdp import MDP
from mdpcore.model.table import text_table
from mdpcore.project.compiling import Checked, compile_draft, read_parameters
from mdpcore.project.parts import Cell, Grid, Parameter, Position, Rules, State
from mdpcore.project.scripts.compiling import check_script


@dataclass(frozen=True, eq=False)
class Draft:
    """Never changed in place: every edit returns a new Draft.

    `rows` is a text table (see `model.table`) whose index holds the row ids. An arrow on the canvas
    is a row. A reader may add a column `line`, by which problems then name the rows.
    `states` holds the states that were drawn or have marks; others exist by standing in a row.
    `grid` is set while a painted grid generates the rows. `signs` caption cells that are no state.
    `origins` has each name that was typed over another, with that other, until the renaming is complete.
    A `script` states the model in place of rows and states; `edits.scripts.with_script` sets it.
    """

    rows: pd.DataFrame = field(default_factory=text_table)
    states: Mapping[str, State] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    grid: Grid | None = None
    signs: Mapping[Cell, str] = field(default_factory=dict)
    origins: Mapping[str, str] = field(default_factory=dict)
    script: str | None = None

    @lazy
    def state_names(self) -> tuple[str, ...]:
        """Every state, in the model's order."""
        if self.script is not None:
            return self.checked.mdp.states if self.checked.mdp else ()
        return tuple(state_names(self.rows, list(self.states)).tolist())

    @property
    def size(self) -> int:
        """How many rows it has, or its script makes."""
        if self.script is None:
            return len(self.rows)
        return len(self.checked.mdp.rewards) if self.checked.mdp else 0

    def state(self, name: str) -> State:
        return self.states.get(name) or State()

    @property
    def all_states(self) -> dict[str, State]:
        """`states` with the ones that only stand in rows. Edits start from it, to keep the order."""
        unmarked = State()
        return {name: self.states.get(name, unmarked) for name in self.state_names}

    @lazy
    def parameter_values(self) -> Mapping[str, Fraction]:
        """Those that can be read."""
        return read_parameters(self.parameters)[0]

    @lazy
    def checked(self) -> Checked:
        """The MDP or the problems, and any notes."""
        if self.script is not None:
            return check_script(self.script, self.parameters)
        return compile_draft(self.rows, self.states, self.rules, self.parameters)

    @property
    def mdp(self) -> MDP:
        """Raises ModelError while the Draft has problems."""
        if self.checked.mdp is None:
            raise ModelError(self.checked.problems)
        return self.checked.mdp

    def placed(self, positions: Mapping[str, Position]) -> "Draft":
        """Move states. That changes no result, so the check carries over."""
        states = self.all_states
        states |= {
            name: replace(states[name], position=at) for name, at in positions.items() if name in states
        }
        moved = replace(self, states=states)
        vars(moved).update({key: vars(self)[key] for key in ("checked", "state_names") if key in vars(self)})
        return moved
