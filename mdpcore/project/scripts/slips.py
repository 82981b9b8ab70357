"""Slips of the pen that would run, and quietly make another model than the one that was meant."""

import ast
import difflib
from collections.abc import Collection, Iterator

from mdpcore.errors import ModelError, quoted
from mdpcore.project.scripts.expressions import arguments, called, nearest
from mdpcore.project.scripts.limits import at_line
from mdpcore.project.scripts.tree import GO

CLOSE = 0.8  # of two names, by difflib's ratio


def slips(module: ast.Module, states: Collection[str], parameters: Collection[str]) -> Iterator[ModelError]:
    """For a script that has no other problems."""
    nodes = list(ast.walk(module))
    yield from _unknown_texts(nodes)
    yield from _texts_beside_numbers(nodes)
    yield from _swapped_signs(nodes)
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in functions]
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    unused = {node.id: node.lineno for node in names if node.id not in used}
    for name, line in unused.items():
        if name in states or name in parameters:
            continue
        if name in ("reward", "cost"):
            yield at_line(line, f"{quoted(name)} is set, but never paid. Write {name}(…).")
        elif meant := difflib.get_close_matches(name[:40], [state[:40] for state in states], 1, CLOSE):
            yield at_line(line, f"{quoted(name)} is set, but never used. Did you mean {quoted(meant[0])}?")


def _unknown_texts(nodes: list[ast.AST]) -> Iterator[ModelError]:
    """No script can build a text, so one that is only looked for is never found."""
    sought, titles = set[ast.expr](), set[ast.expr]()
    for node in nodes:
        if isinstance(node, ast.Compare):
            for sign, operand in zip(node.ops, node.comparators, strict=True):
                if isinstance(sign, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                    sought.update(_alternatives(operand))
        elif isinstance(node, ast.Call) and called(node) == "policy":
            sought.update(_alternatives(arguments(node)["action"]))
            titles.add(arguments(node)["name"])
    texts = {n: n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    held = {text for node, text in texts.items() if node not in sought and node not in titles}
    for node, text in texts.items():
        if text not in held and text != GO and node in sought:
            remedy = nearest(text, held) or "Use one that is, or add it."
            yield at_line(node.lineno, f"{quoted(text)} is no action, and no variable's value. {remedy}")


def _texts_beside_numbers(nodes: list[ast.AST]) -> Iterator[ModelError]:
    """A state's or an action's values are all texts, and so never equal a number."""
    worded = set[str]()
    for node in nodes:  # those nearer the top level come first
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("state" | "choose"), [ast.List(values), *_])):
                if all(isinstance(value, ast.Constant) and type(value.value) is str for value in values):
                    worded.add(name)
            case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [ast.Constant(int() | float() as n)]):
                if name in worded:
                    yield at_line(
                        node.lineno, f"{quoted(name)} is a text, and never {n}. Compare it with one."
                    )


def _swapped_signs(nodes: list[ast.AST]) -> Iterator[ModelError]:
    """`x =- 1`, with the sign nearer to the = than to the number."""
    for node in nodes:
        match node:
            case ast.Assign(
                [ast.Name(name) as target], ast.UnaryOp(ast.UAdd() | ast.USub() as op, rest) as value
            ):
                if value.col_offset - (target.end_col_offset or 0) <= 2 <= rest.col_offset - value.col_offset:
                    sign = "+" if isinstance(op, ast.UAdd) else "-"
                    yield at_line(node.lineno, f"={sign} sets {quoted(name)}. To change it, write {sign}=.")


def _alternatives(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.List(parts) | ast.Tuple(parts):
            return [each for part in parts for each in _alternatives(part)]
        case ast.IfExp(_, yes, no):
            return _alternatives(yes) + _alternatives(no)
    return [node]
