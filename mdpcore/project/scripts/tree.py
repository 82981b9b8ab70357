"""A script as it is run: a few kinds of expression and statement, and the variables that each needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

SPARE = "0"  # a variable that no script can name
GO = "go"  # the action of a move that chooses none


class Constant(NamedTuple):
    value: Any


class Name(NamedTuple):
    name: str


class Call(NamedTuple):
    """Of an operator, a function, a draw or `choose`."""

    function: str
    arguments: tuple["Expression", ...]


class Either(NamedTuple):
    """Only one side is worked out. None stands for the value of the test, as in `and` and `or`."""

    test: "Expression"
    yes: "Expression | None"
    no: "Expression | None"


class Named(NamedTuple):
    """Also kept under a name, as the middle of `a < b < c` is."""

    name: str
    value: "Expression"


Expression = Constant | Name | Call | Either | Named


class Assign(NamedTuple):
    line: int
    name: str
    value: Expression


class Pay(NamedTuple):
    line: int
    value: Expression  # a cost is negative


class End(NamedTuple):
    line: int
    goal: bool


class If(NamedTuple):
    line: int
    value: Expression
    yes: "Block"
    no: "Block"


class While(NamedTuple):
    line: int
    value: Expression
    body: "Block"


Statement = Assign | Pay | End | If | While
Block = Sequence[Statement]


class Declaration(NamedTuple):
    """`preludes` assign the constants that each argument uses."""

    line: int
    arguments: Mapping[str, Expression]
    preludes: Mapping[str, Block]
    rule: str  # a policy's action, as it was written


@dataclass(frozen=True)
class Script:
    states: Mapping[str, Declaration]
    parameters: Mapping[str, Declaration]
    policies: Mapping[str, Declaration]
    move: Block
    costs: bool


def parts(expression: Expression | None) -> Iterator[Expression]:
    """The expression and all within it."""
    waiting = [expression]
    while waiting:
        if (part := waiting.pop()) is not None:
            yield part
        match part:
            case Call():
                waiting += part.arguments
            case Either():
                waiting += part
            case Named():
                waiting.append(part.value)


def names(expression: Expression) -> set[str]:
    """The variables that it reads."""
    read = {part.name for part in parts(expression) if isinstance(part, Name)}
    return read - {part.name for part in parts(expression) if isinstance(part, Named)}


def needed(block: Block, after: frozenset[str]) -> list[frozenset[str]]:
    """Before each statement, and after the last: the variables that may yet be read."""
    found = [after]
    for statement in reversed(block):
        match statement:
            case End():
                after = frozenset()
            case Assign():
                after -= {statement.name}
            case If():
                after = needed(statement.yes, after)[0] | needed(statement.no, after)[0]
            case While():
                after |= needed(statement.body, frozenset())[0]
        if not isinstance(statement, End):
            after |= names(statement.value)
        found.append(after)
    return found[::-1]
