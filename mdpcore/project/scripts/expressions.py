"""From Python's tree of an expression to a script's. Whatever is not listed here is refused."""

import ast
import difflib
import math
from collections.abc import Collection
from fractions import Fraction

from mdpcore.errors import ModelError, quoted
from mdpcore.project.scripts.limits import LONGEST_LABEL, ScriptError, at_line
from mdpcore.project.scripts.tree import Call, Constant, Either, Expression, Name, Named
from mdpcore.project.scripts.values import OPERATIONS, bounded

# The names of each function's arguments. Those after a "/" may be left out.
SIGNATURES = {
    "state": "values / start",
    "parameter": "value low high / step",
    "policy": "name action",
    "reward": "x",
    "cost": "x",
    "end": "/ goal",
    "choose": "values",
    "bernoulli": "p",
    "uniform": "values",
    "draw": "chances",
    "binomial": "n p",
    "poisson": "mean",
    "abs": "x",
    "clip": "x low high",
    "range": "start / stop step",
    "exp": "x",
    "log": "x",
}
FUNCTIONS = [*SIGNATURES, "min", "max"]

_MISPLACED = {
    "state": "state(…) stands alone and unindented, as in x = state(range(5), start=0).",
    "parameter": "parameter(…) stands alone and unindented, as in p = parameter(0.5, 0, 1).",
    "policy": 'policy(…) stands alone and unindented, as in policy("Wait", 0).',
    **{name: f"{name}(…) has no value. Give it a line of its own." for name in ("reward", "cost", "end")},
}
_REMEDIES: dict[type, str] = {
    ast.For: "Use while.",
    ast.Break: "Put the condition after while.",
    ast.Continue: "Use if.",
    ast.Return: "Use end() to end the episode.",
    ast.Dict: "Braces stand only in draw({value: chance}).",
    ast.BitXor: "A power is written **.",
    ast.BitAnd: "Use and.",
    ast.BitOr: "Use or.",
    ast.Is: "Use ==.",
    ast.IsNot: "Use !=.",
}


def refusal(node: ast.stmt | ast.expr, part: ast.AST | None = None) -> ModelError:
    try:
        text = quoted(ast.unparse(node).partition("\n")[0])
    except ValueError:  # such as a number too long to write
        text = "this"
    return at_line(
        node.lineno, f"a script cannot have {text}. {_REMEDIES.get(type(part or node), '')}".strip()
    )


def called(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def arguments(node: ast.Call) -> dict[str, ast.expr]:
    """By name, in the order of the signature."""
    function = str(called(node))
    required, _, optional = (part.split() for part in SIGNATURES[function].partition("/"))
    known = required + optional
    given = dict(zip(known, node.args, strict=False)) | {str(word.arg): word.value for word in node.keywords}
    if len(given) < len(node.args) + len(node.keywords) or not {*required} <= given.keys() <= {*known}:
        usage = ", ".join([*required, *(f"{name}=…" for name in optional)])
        raise at_line(node.lineno, f"write it as {function}({usage}).")
    return {name: given[name] for name in known if name in given}


def expression(node: ast.expr, variables: Collection[str]) -> Expression:
    def read(inner: ast.expr) -> Expression:
        return expression(inner, variables)

    match node:
        case ast.Constant(value=int() | float() | str() as value):
            return Constant(_constant(value, node.lineno))
        case ast.Name(id=name):
            if name not in variables:
                remedy = f"{nearest(name, [*variables, 'True', 'False'])} If it is a text, put it in quotes."
                raise at_line(node.lineno, f"{quoted(name)} is never given a value. {remedy.strip()}")
            return Name(name)
        case ast.List(elts=listed) | ast.Tuple(elts=listed):
            return _list([read(item) for item in listed])
        case ast.UnaryOp():
            return Call(_operator(node, node.op), (read(node.operand),))
        case ast.BinOp():
            return Call(_operator(node, node.op), (read(node.left), read(node.right)))
        case ast.Subscript():
            return Call("Subscript", (read(node.value), read(node.slice)))
        case ast.IfExp():
            return Either(read(node.test), read(node.body), read(node.orelse))
        case ast.BoolOp():
            return _chain([read(value) for value in node.values], isinstance(node.op, ast.And))
        case ast.Compare():
            left, tests = read(node.left), list[Expression]()
            for sign, operand in zip(node.ops, node.comparators, strict=True):
                name, right = f"{operand.lineno}:{operand.col_offset}", read(operand)
                kept = right if operand is node.comparators[-1] else Named(name, right)
                tests.append(Call(_operator(node, sign), (left, kept)))
                left = Name(name)
            return _chain(tests, every=True)
        case ast.Call(func=ast.Name(id=function)):
            if function in _MISPLACED:
                raise at_line(node.lineno, _MISPLACED[function])
            if function not in FUNCTIONS:
                remedy = nearest(function, FUNCTIONS) or f"There are {', '.join(FUNCTIONS)}."
                raise at_line(node.lineno, f"there is no function {quoted(function)}. {remedy}")
            if function not in SIGNATURES:
                if node.keywords or not node.args:
                    raise at_line(node.lineno, f"write it as {function}(a, b).")
                return Call(function, tuple(map(read, node.args)))
            given = list(arguments(node).values())
            if function != "draw":
                return Call(function, tuple(map(read, given)))
            if not isinstance(chances := given[0], ast.Dict) or None in chances.keys:
                raise at_line(node.lineno, "write it as draw({value: chance, …}).")
            sides = (filter(None, chances.keys), chances.values)
            return Call(function, tuple(_list([read(item) for item in side]) for side in sides))
    raise refusal(node)


def _constant(value: float | str, line: int) -> object:
    try:
        if isinstance(value, str):
            value.encode()
            if len(value) > LONGEST_LABEL:
                raise ScriptError(f"a text has more than {LONGEST_LABEL} characters.")
        return bounded(Fraction(repr(value)) if isinstance(value, float) and math.isfinite(value) else value)
    except ScriptError as error:
        raise at_line(line, error) from None
    except UnicodeEncodeError:
        raise at_line(line, "a text holds half of a character.") from None


def _list(listed: list[Expression]) -> Expression:
    constants = tuple(item.value for item in listed if isinstance(item, Constant))
    return Constant(constants) if len(constants) == len(listed) else Call("List", tuple(listed))


def _operator(node: ast.expr, sign: ast.AST) -> str:
    if type(sign).__name__ not in OPERATIONS:
        raise refusal(node, sign)
    return type(sign).__name__


def _chain(tests: list[Expression], every: bool) -> Expression:
    """Joined by `and` or by `or`, in halves, so that a long chain is not a deep one."""
    if len(tests) == 1:
        return tests[0]
    first, second = _chain(tests[: len(tests) // 2], every), _chain(tests[len(tests) // 2 :], every)
    return Either(first, second, None) if every else Either(first, None, second)


def nearest(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name[:40], sorted(other for other in known if len(other) < 40)[:100], 1)
    return f"Did you mean {quoted(close[0])}?" if close else ""
