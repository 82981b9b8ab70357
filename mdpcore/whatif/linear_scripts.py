"""Scripts in which a parameter only sets rewards, linearly, as a price does. Two models then give all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mdpcore.arrays import Floats
from mdpcore.model.mdp import MDP
from mdpcore.model.numbers import ArrayColumn
from mdpcore.planning.backups import NOISE
from mdpcore.project.scripts import tree

CURVED = 2  # stands for any degree above 1, and for none


def reads(declaration: tree.Declaration, name: str) -> bool:
    """Whether any of its arguments depends on that parameter."""
    blocks = (
        [*declaration.preludes[key], tree.Pay(declaration.line, value)]
        for key, value in declaration.arguments.items()
    )
    return any(name in tree.needed(block, frozenset())[0] for block in blocks)


def only_pays_linearly(script: tree.Script, name: str) -> bool:
    """A variable counts with the highest degree that any line gives it."""
    degrees, before = {name: 1}, dict[str, int]()

    def degree(expression: tree.Expression | None) -> int:
        match expression:
            case tree.Name(variable):
                return degrees.get(variable, 0)
            case tree.Named(variable, value):
                degrees[variable] = max(degree(value), degrees.get(variable, 0))
                return degrees[variable]
            case tree.Either(test, yes, no):
                return CURVED if degree(test) else max(degree(yes), degree(no))
            case tree.Call("Add" | "Sub" | "USub" | "UAdd", terms):
                return max(map(degree, terms))
            case tree.Call("Mult", factors):
                return min(sum(map(degree, factors)), CURVED)
            case tree.Call("Div", (above, below)):
                return CURVED if degree(below) else degree(above)
            case tree.Call(_, arguments):
                return CURVED if any(map(degree, arguments)) else 0
        return 0

    while degrees != before:
        before = dict(degrees)
        for statement in _statements(script.move):
            if isinstance(statement, tree.End):
                continue
            value = statement.value
            found = degree(tree.Named(statement.name, value) if isinstance(statement, tree.Assign) else value)
            if found > isinstance(statement, tree.Assign | tree.Pay):
                return False
    return not any(degrees.get(state) or reads(each, name) for state, each in script.states.items())


def _statements(block: tree.Block) -> Iterator[tree.Statement]:
    for statement in block:
        yield statement
        match statement:
            case tree.If():
                yield from _statements([*statement.yes, *statement.no])
            case tree.While():
                yield from _statements(statement.body)


@dataclass(frozen=True)
class RewardLine:
    """The outcomes of `template`, which pay `base` and `slope` times the parameter."""

    template: MDP
    base: Floats
    slope: Floats

    @classmethod
    def through(cls, compiled: Callable[[float], MDP], near: float, far: float) -> "RewardLine | None":
        """From the models at two values, one of them near 0. None if their outcomes are not the same."""
        one, other = compiled(near), compiled(far)
        layouts = ((mdp.pair_offsets, mdp.next_states, mdp.probabilities) for mdp in (one, other))
        if not all(map(np.array_equal, *layouts)):
            return None
        slope = _sum(other.rewards, -one.rewards) / (far - near)
        return cls(other, _sum(one.rewards, -near * slope), slope)

    def at(self, value: float) -> MDP:
        mdp, rewards = self.template, _sum(self.base, value * self.slope)
        probabilities, _, start = mdp.typed
        typed = probabilities, ArrayColumn(0.0 - rewards if mdp.costs else rewards), start
        return mdp.with_numbers(mdp.probabilities, rewards, typed)


def _sum(one: Floats, other: Floats) -> Floats:
    """What cancels but for rounding is 0, since at γ = 1 any reward in a loop is endless."""
    total = one + other
    total[abs(total) <= NOISE * abs(one)] = 0
    return total
