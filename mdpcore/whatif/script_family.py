"""A script's models along a parameter. Each is compiled, unless the parameter only sets rewards, linearly."""

import math
from contextlib import suppress
from typing import SupportsFloat

from cachetools import LRUCache

from mdpcore.errors import ModelError, quoted
from mdpcore.model import numbers
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, same_pairs
from mdpcore.model.table import MOST_ROWS
from mdpcore.project import Project
from mdpcore.project.parts import NamedPolicy, Parameter
from mdpcore.project.script_policies import ScriptPolicy
from mdpcore.project.scripts.compiling import Compiled, compile_script
from mdpcore.project.scripts.syntax import parse
from mdpcore.whatif.family import UNREMARKABLE, Family, InvalidError
from mdpcore.whatif.linear_scripts import RewardLine, only_pays_linearly, reads

MOST_STEPS = 1000  # a finer step counts as none
QUICK = 50_000  # outcomes; a larger model is not scanned for stretches in which it is invalid


class UnsteadyError(ModelError):
    """The parameter changes which actions the states allow."""


def steps_of(parameter: Parameter, low: float, high: float) -> list[float]:
    """The values of its slider within that range, if it has a step."""
    if not (step := numbers.parse(parameter.step or "0")):
        return []
    origin = numbers.parse(parameter.low)
    first, last = ((numbers.exact(end) - origin) / step for end in (low, high))
    counts = range(math.ceil(first), math.floor(last) + 1) if last - first <= MOST_STEPS else ()
    return [float(origin + step * count) for count in counts]


def family_of(project: Project, name: str, low: str | SupportsFloat, high: str | SupportsFloat) -> Family:
    return (Family if project.draft.script is None else ScriptFamily)(project, name, low, high)


class ScriptFamily(Family):
    """A parameter with a step takes the nearest of its `steps`."""

    def _prepare(self) -> None:
        draft = self.project.draft
        self._script = parse(draft.script or "")
        self._models = LRUCache[float, Compiled](MOST_ROWS, lambda model: len(model.mdp.rewards))
        self._reached: tuple[str, ...] = ()
        self.steps = steps_of(draft.parameters[self.name], self.low, self.high)
        self._line: RewardLine | None = None
        self._fixed: dict[str, NamedPolicy] = {}  # the policies that need no compiling at each value
        if only_pays_linearly(self._script, self.name):
            with suppress(ModelError):
                self._prepare_line()
        self.template = self._line.template if self._line else self._compile()
        self._reached = self.template.states[-2:]
        if self._line:
            return
        if len(self.template.rewards) > QUICK:
            self.scanned = 2
        others = filter(None, map(self._valid, self.spaced(min(self.scanned, 9))))
        self.steady = all(same_pairs(self.template, other) for other in others)

    def _prepare_line(self) -> None:
        far = max(-self.low, self.high) * (1 + UNREMARKABLE / 1000)
        self._line = RewardLine.through(lambda value: self._compiled(value).mdp, far * 1e-9, far)
        for name, declaration in self._script.policies.items():
            if self._line and not reads(declaration, self.name):
                self._fixed[name] = self._compiled(far).policies[name]

    @property
    def is_linear(self) -> bool:
        return self._line is not None and not self.steps

    def _compiled(self, value: float) -> Compiled:
        """Raises ModelError."""
        if value not in self._models:
            parameters = {**self.project.draft.parameter_values, self.name: numbers.exact(value)}
            self._models[value] = compile_script(self._script, parameters, self._reached, exactly=False)
        return self._models[value]

    def _valid(self, value: float) -> MDP | None:
        value = self.nearest(value)
        try:
            return self._line.at(value) if self._line else self._compiled(value).mdp
        except ModelError:
            return None

    def at(self, value: float) -> MDP:
        mdp = self._valid(value)
        if mdp is None or (self.steady and not same_pairs(mdp, self.template)):
            raise InvalidError(value)
        return mdp

    def is_valid(self, value: float) -> bool:
        try:
            return bool(self._line or self.at(value))
        except InvalidError:
            return False

    def check_steady(self) -> None:
        if not self.steady:
            raise UnsteadyError(
                f"{quoted(self.name)} changes which actions the states allow, "
                "so no one policy is best over a stretch of it. Its curves can still be drawn."
            )

    def competitor(self, policy: PolicyLike) -> PolicyLike:
        return policy if isinstance(policy, ScriptPolicy) or not self.steady else super().competitor(policy)

    def policy_at(self, policy: PolicyLike, mdp: MDP, value: float) -> Policy:
        if isinstance(policy, ScriptPolicy):
            known = (
                self._fixed if policy.name in self._fixed else self._compiled(self.nearest(value)).policies
            )
            policy = known.get(policy.name, policy)
        return super().policy_at(policy, mdp, self.nearest(value))

    def reason(self, value: float) -> str:
        return super().reason(self.nearest(value))
