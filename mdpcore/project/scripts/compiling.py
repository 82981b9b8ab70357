"""From a script to its parameters, its MDP and its policies."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from mdpcore.errors import ModelError, quoted
from mdpcore.model import numbers
from mdpcore.model.checker import Layout
from mdpcore.model.mdp import MDP
from mdpcore.model.numbers import ArrayColumn
from mdpcore.model.table import MOST_STATES
from mdpcore.model.variables import Variable
from mdpcore.project.compiling import Checked, read_parameters, unused_name
from mdpcore.project.parts import NamedPolicy, Parameter
from mdpcore.project.scripts import values
from mdpcore.project.scripts.cases import Column, Pool
from mdpcore.project.scripts.limits import LONGEST_LABEL, PER_VALUE, ScriptError, at_line
from mdpcore.project.scripts.outcomes import multiply_out
from mdpcore.project.scripts.running import END, GOAL, Run
from mdpcore.project.scripts.syntax import parse
from mdpcore.project.scripts.tree import GO, SPARE, Assign, Declaration, Script, Statement
from mdpcore.project.scripts.values import Value

_ONE = np.zeros(1, np.int32)


@dataclass(frozen=True)
class Compiled:
    mdp: MDP
    policies: Mapping[str, NamedPolicy]


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except ScriptError as error:
        raise at_line(line, error) from None


def _constant(pool: Pool, declaration: Declaration, key: str) -> Value:
    run = Run(pool, 1, {}, lambda _: "")
    block = [*declaration.preludes[key], Assign(declaration.line, SPARE, declaration.arguments[key])]
    return pool.values[run.block(block, run.begin(_ONE, {}), frozenset([SPARE])).array(SPARE)[0]]


def declared_parameters(script: Script) -> dict[str, Parameter]:
    """Raises ModelError."""
    pool, parameters = Pool(), {}
    for name, declaration in script.parameters.items():
        with _at(declaration.line):
            given = {
                key: Fraction(values.number(_constant(pool, declaration, key)))
                for key in declaration.arguments
            }
            if given["low"] >= given["high"]:
                raise ScriptError(f"the low end of {quoted(name)} must be below its high end.")
            if not 0 < given.get("step", given["high"] - given["low"]) <= given["high"] - given["low"]:
                raise ScriptError(f"the step of {quoted(name)} must be above 0, and fit between its ends.")
        texts = {key: numbers.write(value) for key, value in given.items()}
        parameters[name] = Parameter(**texts, declared=texts["value"])
    return parameters


def check_script(text: str, parameters: Mapping[str, Parameter]) -> Checked:
    """With the sliders where `parameters` has them."""
    try:
        script = parse(text)
        given, problems = read_parameters({**declared_parameters(script), **parameters})
        if problems:
            raise ModelError(problems)
        compiled = compile_script(script, given)
    except ModelError as error:
        return Checked(None, error.problems)
    return Checked(compiled.mdp, policies=compiled.policies)


def compile_script(
    script: Script, parameters: Mapping[str, Fraction], reached: Sequence[str] = (), exactly: bool = True
) -> Compiled:
    """Raises ModelError. The states `end` and `goal` exist if a move leads there, or if `reached`."""
    compiler = _Compiler(script, parameters)
    with _at(script.move[-1].line if script.move else 1):
        mdp = compiler.mdp(reached, exactly)
    return Compiled(mdp, {name: compiler.policy(mdp, each) for name, each in script.policies.items()})


def _labels(listed: Sequence[Value], what: str) -> tuple[str, ...]:
    labels = tuple(map(values.label, listed))
    if not all(0 < len(label) <= LONGEST_LABEL for label in labels):
        raise ScriptError(f"each of {what} needs a name of 1 to {LONGEST_LABEL} characters.")
    if len(set(labels)) < len(labels) or len(set(listed)) < len(listed):
        raise ScriptError(f"two of {what} are the same, or read the same.")
    return labels


class _Compiler:
    def __init__(self, script: Script, parameters: Mapping[str, Fraction]) -> None:
        self.script, self.pool = script, Pool()
        self.parameters = {name: self.pool.code(value) for name, value in parameters.items()}
        self.ranges: dict[str, dict[Value, int]] = {}
        self.variables: list[Variable] = []
        codes = []
        for name, declaration in script.states.items():
            with _at(declaration.line):
                codes.append(self._declare(name, declaration))
        self.columns = dict(zip(self.ranges, map(np.ravel, np.meshgrid(*codes, indexing="ij")), strict=True))
        combinations = product(*(variable.labels for variable in self.variables))
        self.states = [each[0] if len(each) == 1 else f"({', '.join(each)})" for each in combinations]
        if len(set(self.states)) < len(self.states):
            raise at_line(declaration.line, "two states read the same. Take the commas out of their values.")
        self.actions: dict[Value, str] = {}

    def _declare(self, name: str, declaration: Declaration) -> np.ndarray:
        listed = values.options(_constant(self.pool, declaration, "values"))
        count = len(listed) * math.prod(map(len, self.ranges.values()))
        if not 0 < count <= MOST_STATES:
            raise ScriptError(f"this makes {count:,} states. A model has from 1 to {MOST_STATES:,}.")
        self.pool.budget.spend(PER_VALUE * len(listed))
        labels = _labels(listed, f"the values of {quoted(name)}")
        self.variables.append(Variable(name, labels))
        self.ranges[name] = {value: position for position, value in enumerate(listed)}
        return np.array([self.pool.code(value) for value in listed], np.int32)

    def _place(self, state: int) -> str:
        return f", state {quoted(self.states[state])}"

    def mdp(self, reached: Sequence[str], exactly: bool) -> MDP:
        count, costs = len(self.states), self.script.costs
        run = Run(self.pool, count, self.ranges, self._place)
        cases = run.begin(np.arange(count, dtype=np.int32), {**self.parameters, **self.columns})
        run.finish(run.block(self.script.move, cases, frozenset(self.ranges)))
        roots, pair_states, pair_actions = self._pairs(run)
        found = multiply_out(run.flow, roots, exactly)
        start, exact_start = self._start()
        if not exact_start:
            found = found._replace(chances=found.chances.astype(float))

        states, next_states = list(self.states), found.results.astype(np.int64)
        goals = [states[state] for ended, goal in run.endings if goal for state in ended.tolist()]
        for result, name in ((END, "end"), (GOAL, "goal")):
            name, leads = unused_name(name, self.states), found.results == result
            if leads.any() or name in reached:
                next_states[leads] = len(states)
                states.append(name)
                goals += [name] if result == GOAL else []
        rewards = 0 - found.rewards if costs else found.rewards
        layout = Layout(
            states=tuple(states),
            actions=tuple(self.actions.values()),
            pair_states=pair_states,
            pair_actions=pair_actions,
            outcome_pairs=np.repeat(np.arange(len(roots)), found.counts),
            outcome_rows=np.arange(len(next_states)),
            next_states=next_states,
            probabilities=found.chances.astype(float, copy=False),
            rewards=rewards.astype(float, copy=False),
            typed_probabilities=ArrayColumn(found.chances),
            typed_rewards=ArrayColumn(rewards),
            start=start,
            variables=tuple(self.variables),
            averaged=found.averaged,
        )
        return MDP.from_layout(layout, costs, goals)

    def _pairs(self, run: Run) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair's node, state and action. Actions that are numbers go by size, and others as met."""
        going = np.ones(len(self.states), bool)
        for states in (*(states for _, states, _ in run.choices), *(states for states, _ in run.endings)):
            going[states] = False
        choices, met = list(run.choices), dict(run.actions)
        if (plain := np.flatnonzero(going)).size:
            choices.append((plain, plain, np.full(len(plain), met.setdefault(GO, len(met)))))
        if not choices:
            raise ScriptError("every state ends the episode, so the model has no moves.")
        ordered = [*sorted(filter(values.is_number, met)), *(a for a in met if not values.is_number(a))]
        self.actions = dict(zip(ordered, _labels(ordered, "the actions"), strict=True))
        nodes, states, actions = (np.concatenate(part) for part in zip(*choices, strict=True))
        actions = np.argsort([met[action] for action in ordered])[actions]
        order = np.argsort(states.astype(np.int64) * len(ordered) + actions, kind="stable")
        return nodes[order], states[order], actions[order]

    def _start(self) -> tuple[dict[int, Fraction], bool]:
        """The weights by position, and whether they are exact."""
        block: list[Statement] = []
        firsts: dict[str, Column] = {name: int(column[0]) for name, column in self.columns.items()}
        for name, declaration in self.script.states.items():
            if "start" in declaration.arguments:
                start = Assign(declaration.line, name, declaration.arguments["start"])
                block += [*declaration.preludes["start"], start]
        run = Run(self.pool, 1, self.ranges, lambda _: ", at the start")
        run.finish(run.block(block, run.begin(_ONE, {**self.parameters, **firsts}), frozenset(self.ranges)))
        found = multiply_out(run.flow, _ONE)
        weights = dict(zip(found.results.tolist(), map(Fraction, found.chances.tolist()), strict=True))
        return weights, found.chances.dtype == object

    def policy(self, mdp: MDP, declaration: Declaration) -> NamedPolicy:
        acting = np.flatnonzero(~mdp.ends).astype(np.int32)
        run = Run(self.pool, len(self.states), {}, self._place)
        cases = run.begin(acting, {**self.parameters, **{n: c[acting] for n, c in self.columns.items()}})
        action = Assign(declaration.line, SPARE, declaration.arguments["action"])
        cases = run.block([*declaration.preludes["action"], action], cases, frozenset([SPARE]))
        with _at(declaration.line):
            labels, which = self.pool.each(self._action, [cases.columns[SPARE]], cases.count)
            run.flow.finish(cases, which, declaration.line)
            found = multiply_out(run.flow, acting)
            self.pool.budget.spend(PER_VALUE * (len(acting) // 2 + 8 * (len(found.results) - len(acting))))
        taken, chances, policy = found.results.tolist(), found.chances, dict[str, str | Mapping[str, str]]()
        for state, end, count in zip(
            *(a.tolist() for a in (acting, found.counts.cumsum(), found.counts)), strict=True
        ):
            mix: dict[str, Fraction] = {}
            for at in range(end - count, end) if count > 1 else ():
                mix[labels[taken[at]]] = mix.get(labels[taken[at]], 0) + Fraction(chances[at])
            written = {label: numbers.write(chance) for label, chance in mix.items()}
            policy[self.states[state]] = written if len(written) > 1 else labels[taken[end - 1]]
        return policy

    def _action(self, value: Value) -> str:
        return self.actions.get(value) or values.label(value)[:LONGEST_LABEL]
