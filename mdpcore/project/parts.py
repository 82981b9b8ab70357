"""What a Draft holds beside its rows. Numbers are text, as typed, and blank means not set."""

from collections.abc import Mapping
from dataclasses import dataclass

from mdpcore.model import numbers

Position = tuple[float, float]  # canvas pixels at zoom 1, with y downwards
Cell = tuple[int, int]  # row and column, from the top left

MOST_POLICIES = 12  # as many as a chart can tell apart

NamedPolicy = Mapping[str, str | Mapping[str, str]]
"""As typed: state to action, or to {action: probability as text}."""


@dataclass(frozen=True)
class State:
    position: Position | None = None
    cell: Cell | None = None
    start: str = ""  # its weight among the starts
    goal: bool = False
    reward: str = ""  # a goal pays it for arriving, any other state for leaving
    alike: str = ""  # states with the same tag look alike to a learner


@dataclass(frozen=True)
class Rules:
    """What a blank reward means, and which moves exist without a row."""

    step_reward: str = ""
    goal_reward: str = ""  # for goals with no reward of their own
    goals_pay_on_exit: bool = False  # on a final exit move, not on entry
    barrier_reward: str = ""  # if set, a state may also try every state it has no arrow to
    costs: bool = False  # every reward is typed as a cost


@dataclass(frozen=True)
class Parameter:
    """A named number, and the range of its slider."""

    value: str
    low: str
    high: str
    step: str = ""
    declared: str = ""  # the value that a script gives it

    def stepped(self, value: str) -> str:
        """The value that the slider's step makes of it."""
        if not self.step:
            return value
        typed, low, step = map(numbers.parse, (value, self.low, self.step))
        return numbers.write(low + step * round((typed - low) / step))


@dataclass(frozen=True)
class Grid:
    """A painted grid. A cell that holds no state is a wall."""

    height: int
    width: int
    slip: str = "slip"  # the chance of going sideways

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width
