"""From a script's text to its declarations and its move, or to the problems that show without a run."""

import ast
import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from mdpcore.errors import ModelError, Problem, quoted
from mdpcore.project.parts import MOST_POLICIES
from mdpcore.project.scripts import tree
from mdpcore.project.scripts.draws import DRAWS
from mdpcore.project.scripts.expressions import arguments, called, expression, refusal
from mdpcore.project.scripts.limits import MOST_CHARACTERS, MOST_DEPTH, MOST_VARIABLES, at_line
from mdpcore.project.scripts.slips import slips
from mdpcore.project.scripts.tree import (
    Assign,
    Call,
    Constant,
    Declaration,
    End,
    If,
    Name,
    Pay,
    Statement,
    While,
)

MOST_PARAMETERS = 24
MOST_PROBLEMS = 20
_MOST = {"state": MOST_VARIABLES, "parameter": MOST_PARAMETERS, "policy": MOST_POLICIES}
_TOO_DEEP = f"this nests more than {MOST_DEPTH} deep. Split it into steps."
# What people write from habit, and what to say in place of the parser's own words.
_HABITS = {
    r"^\s*//": "a comment starts with #.",
    r"\blambda\b": '"lambda" cannot be a name. Use another, such as λ.',
    r"\belse\s*if\b": 'write "else if" as elif.',
    r"&&|\|\||!(?!=)": "write &&, || and ! as and, or and not.",
    r"\w(\+\+|--)\s*$": "write ++ as += 1, and -- as -= 1.",
    r"=<|=>|[≤≥≠]|<>": "comparisons are written <=, >= and !=.",
    r"\b(if|elif|while)\b[^:(]*[^=<>!:(]=(?!=)": "compare with ==. A single = assigns.",
    r"[“”‘’]": 'a text stands in straight quotes, as in "up".',
}


@lru_cache(maxsize=32)
def parse(text: str) -> tree.Script:
    """Raises ModelError."""
    module = _python_tree(text)
    reader = _Reader(module)
    move = reader.block([node for node in module.body if reader.has_room and not reader.declare(node)])
    declared = reader.declared if reader.problems else reader.with_preludes(move)
    if not reader.problems and not declared["state"]:
        raise at_line(1, "the script has no state. Declare one, as in x = state(range(5), start=0).")
    if not reader.problems:
        found = islice(slips(module, declared["state"], declared["parameter"]), MOST_PROBLEMS)
        reader.problems += [problem for slip in found for problem in slip.problems]
    if reader.problems:
        raise ModelError(sorted(reader.problems, key=lambda problem: problem.line or 0))
    paying = {called(node) for node in ast.walk(module)} & {"reward", "cost"}
    return tree.Script(declared["state"], declared["parameter"], declared["policy"], move, paying == {"cost"})


def _python_tree(text: str) -> ast.Module:
    if len(text) > MOST_CHARACTERS:
        line = text.count("\n", 0, MOST_CHARACTERS) + 1
        raise at_line(line, f"the script passes the limit of {MOST_CHARACTERS:,} characters.")
    lines = text.split("\n")
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError) as error:
        unreadable = (n for n, line in enumerate(lines, 1) if not line.replace("\t", "").isprintable())
        line = getattr(error, "lineno", None) or next(unreadable, 1)
        code = re.sub(r"\".*?\"|'.*?'|#.*", "", "".join(lines[line - 1 : line])[:200])
        if advice := next((said for habit, said in _HABITS.items() if re.search(habit, code)), None):
            raise at_line(line, advice) from None
        finding = error.msg if isinstance(error, SyntaxError) else "a character cannot be read"
        raise at_line(line, finding.partition("; ")[0].rstrip(".") + "." * (finding[-1] != "?")) from None
    except (RecursionError, MemoryError):  # the parser's own limits, which name no line
        raise at_line(lines.index(max(lines, key=len)) + 1, _TOO_DEEP) from None
    level: list[ast.AST] = [module]
    for _ in range(MOST_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if deep := [node.lineno for node in level if isinstance(node, ast.expr | ast.stmt)]:
        raise at_line(deep[0], _TOO_DEEP)
    return module


class _Reader:
    def __init__(self, module: ast.Module) -> None:
        stored = (n for n in ast.walk(module) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        self.assigned = Counter(node.id for node in stored)
        self.declared: dict[str, dict[str, Declaration]] = {kind: {} for kind in _MOST}
        self.problems: list[Problem] = []

    @property
    def has_room(self) -> bool:
        return len(self.problems) < MOST_PROBLEMS

    def _read(self, node: ast.expr) -> tree.Expression:
        return expression(node, self.assigned)

    def declare(self, node: ast.stmt) -> bool:
        """Whether it is a declaration, which is then noted."""
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("state" | "parameter" as kind)) as call):
                taken = {*self.declared["state"], *self.declared["parameter"]}
            case ast.Expr(ast.Call(ast.Name("policy" as kind)) as call):
                name, taken = "", set(self.declared[kind])
            case _:
                return False
        try:
            given = {key: self._read(value) for key, value in arguments(call).items()}
            if kind == "policy":
                title = given.pop("name")
                name = title.value.strip() if isinstance(title, Constant) and type(title.value) is str else ""
            if not name:
                raise at_line(node.lineno, 'give the policy a name in quotes, as in policy("Wait", 0).')
            if name in taken:
                raise at_line(node.lineno, f"{quoted(name)} is declared twice.")
            if (kind, name) == ("parameter", "γ"):
                raise at_line(node.lineno, '"γ" is the discount, and cannot name a parameter.')
            if len(self.declared[kind]) == _MOST[kind]:
                raise at_line(node.lineno, f"a script can declare {kind}(…) at most {_MOST[kind]} times.")
            rule = ast.unparse(arguments(call)["action"]) if kind == "policy" else ""
            self.declared[kind][name] = Declaration(node.lineno, given, {}, rule)
        except ModelError as error:
            self.problems += error.problems
        return True

    def block(self, nodes: list[ast.stmt]) -> list[Statement]:
        statements = []
        for node in nodes:
            try:
                statements += self._statements(node) if self.has_room else []
            except ModelError as error:
                self.problems += error.problems
        return statements

    def _statements(self, node: ast.stmt) -> list[Statement]:
        line = node.lineno
        match node:
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                return []
            case ast.Assign([target], value):
                return self._assignments(target, self._read(value))
            case ast.Assign(targets, value):
                each = (made for target in targets for made in self._assignments(target, Name(tree.SPARE)))
                return [Assign(line, tree.SPARE, self._read(value)), *each]
            case ast.AugAssign(ast.Name() as target, sign, value):
                return self._assignments(target, self._read(ast.BinOp(target, sign, value, lineno=line)))
            case ast.If(test, body, others):
                yes, no = self.block(body), self.block(others)
                return [If(line, self._read(test), yes, no)]
            case ast.While(test, body, []):
                inside = self.block(body)
                return [While(line, self._read(test), inside)]
            case ast.Expr(ast.Call(ast.Name("reward" | "cost" as function)) as call):
                amount = self._read(arguments(call)["x"])
                return [Pay(line, Call("USub" if function == "cost" else "UAdd", (amount,)))]
            case ast.Expr(ast.Call(ast.Name("end")) as call):
                if goal := arguments(call).get("goal"):
                    return [If(line, self._read(goal), [End(line, True)], [End(line, False)])]
                return [End(line, False)]
            case ast.Expr(value):
                read = self._read(value)
                if called(value) != "choose":
                    raise at_line(line, "this value is not used. Assign it with =, or pay it with reward(…).")
                return [Assign(line, tree.SPARE, read)]
        raise refusal(node)

    def _assignments(self, target: ast.expr, value: tree.Expression) -> list[Statement]:
        line = target.lineno
        if isinstance(target, ast.Tuple | ast.List):
            whole, parts = f"{line}:{target.col_offset}", target.elts
            if isinstance(value, Call) and value.function == "List" and len(value.arguments) == len(parts):
                held = [Assign(line, f"{whole}:{at}", item) for at, item in enumerate(value.arguments)]
                given = zip(parts, held, strict=True)  # which spares making a list for each case
                return [*held, *(s for part, one in given for s in self._assignments(part, Name(one.name)))]
            made: list[Statement] = [Assign(line, whole, Call("Unpack", (value, Constant(len(parts)))))]
            for at, part in enumerate(parts):
                made += self._assignments(part, Call("Subscript", (Name(whole), Constant(at))))
            return made
        if not isinstance(target, ast.Name):
            raise at_line(line, "only a name can stand before =.")
        if target.id in self.declared["parameter"]:
            raise at_line(line, f"{quoted(target.id)} is a parameter, which only its slider changes.")
        return [Assign(line, target.id, value)]

    def with_preludes(self, move: tree.Block) -> dict[str, dict[str, Declaration]]:
        """A declaration may use what is assigned once, unindented, and follows from what it may use."""
        once = [s for s in move if isinstance(s, Assign) and self.assigned[s.name] == 1]
        plain = {s.name: s for s in once if not _calls(s.value) & {"choose", *DRAWS}}
        reads = {name: tree.names(statement.value) for name, statement in plain.items()}
        states, parameters = list(self.declared["state"]), set(self.declared["parameter"])

        def completed(kind: str, name: str, declaration: Declaration) -> Declaration:
            preludes = {}
            for key, value in declaration.arguments.items():
                random = key in ("start", "action")
                earlier = states[: states.index(name)] if kind == "state" else states
                known, wanted = {*parameters, *earlier} if random else set(), tree.names(value)
                for constant in reversed(plain):
                    wanted |= reads[constant] if constant in wanted else set()
                barred = {"choose"} if random else {"choose", *DRAWS}
                if wrong := (wanted - known - plain.keys()) | (_calls(value) & barred):
                    finding = f"the {key} of {quoted(name)} cannot depend on {quoted(min(wrong))}."
                    self.problems += at_line(declaration.line, finding).problems
                preludes[key] = [plain[constant] for constant in plain if constant in wanted]
            return declaration._replace(preludes=preludes)

        return {
            kind: {name: completed(kind, name, declaration) for name, declaration in declarations.items()}
            for kind, declarations in self.declared.items()
        }


def _calls(value: tree.Expression) -> set[str]:
    return {part.function for part in tree.parts(value) if isinstance(part, Call)}
