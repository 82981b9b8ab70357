"""The Project: everything that is saved and shared."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, SupportsFloat

from mdpcore.errors import ModelError, quoted
from mdpcore.learning.settings import Settings
from mdpcore.model import numbers
from mdpcore.model.arithmetic import NumberError
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, as_policy
from mdpcore.project.draft import Draft
from mdpcore.project.edits import parameters
from mdpcore.project.parts import NamedPolicy
from mdpcore.project.script_policies import ScriptPolicy, with_declared
from mdpcore.project.slides import Slide
from mdpcore.project.views import Views


@dataclass(frozen=True)
class About:
    """What the gallery says of a model."""

    description: str = ""
    try_this: str = ""  # an example has a tour instead
    source: str = ""
    example: str = ""  # in a link, stands for that example's words


@dataclass(frozen=True, eq=False)
class Project:
    """A Draft with its competing policies, settings, views and slides. Never changed in place.

    `policies` always begins with those that the Draft's script declares.
    """

    draft: Draft = Draft()
    policies: Mapping[str, NamedPolicy] = field(default_factory=dict)
    name: str = "Untitled"
    gamma: float = 0.9
    horizon: int | None = None
    method: str = "reinforce"
    settings: Settings = Settings()
    seed: int = 0
    about: About = About()
    views: Views = Views()
    slides: tuple[Slide, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "policies", with_declared(self.policies, self.draft))

    @property
    def mdp(self) -> MDP:
        """Raises ModelError while the Draft has problems."""
        return self.draft.mdp

    def policy(self, name: str) -> Policy:
        """A named policy on today's model."""
        return as_policy(self.mdp, self.choices(name, self.mdp), self.draft.parameter_values)

    def choices(self, name: str, mdp: MDP) -> NamedPolicy:
        """A named policy, less what it says of goals and of states that the model lacks."""
        if name not in self.policies:
            known = ", ".join(self.policies) or "none"
            raise ModelError(f"There is no policy {quoted(str(name))}. The project has: {known}.")
        if isinstance(policy := self.policies[name], ScriptPolicy):
            return policy
        return {s: choice for s, choice in policy.items() if s in mdp.index and not self.draft.state(s).goal}

    def with_parameters(self, /, **values: str | SupportsFloat) -> "Project":
        """A new Project with those parameter values. A new name in the model or in a mix is declared."""
        draft = self.draft
        for name, value in values.items():
            unknown = {} if name in draft.parameters else self._unknown_names()
            if name not in draft.parameters and name not in unknown:
                known = ", ".join([*self.draft.parameters, *unknown]) or "none"
                raise ModelError(f"There is no parameter {quoted(name)}. The project has: {known}.")
            try:
                number = numbers.exact(value)
            except NumberError as error:
                raise ModelError(f"Parameter {quoted(name)}: {quoted(str(value))} {error}.") from None
            if unknown:
                draft = parameters.declare(draft, name, number, is_chance=unknown[name])
            else:
                draft = parameters.set_parameter(draft, name, value=numbers.write(number))
        return replace(self, draft=draft)

    def _unknown_names(self) -> Mapping[str, bool]:
        """As `parameters.unknown_names`, with those in the mixes."""
        mixed = set().union(*map(parameters.names_in_mixes, self.policies.values()))
        chances = dict.fromkeys(sorted(mixed - self.draft.parameters.keys()), True)
        return {**parameters.unknown_names(self.draft), **chances}

    def with_view(self, page: str, /, **changes: Any) -> "Project":
        return replace(self, views=self.views.changed(page, **changes))

    def with_gamma(self, gamma: float) -> "Project":
        """For every page, an experiment that came with its own γ included."""
        return replace(self, gamma=gamma).with_view("experiment", gamma=None)

    def on_page(self, page: str) -> "Project":
        """With the γ that is in force there."""
        own = self.views.experiment.gamma if page == "learn" and self.views.learn.experimenting else None
        return self if own is None else replace(self, gamma=own)

    @property
    def without_views(self) -> "Project":
        """For work that is cached by its arguments."""
        return replace(self, views=Project.views, slides=())

    def __repr__(self) -> str:
        return (
            f"<Project {self.name!r}: {len(self.draft.state_names)} states, policies {list(self.policies)}>"
        )

    def _repr_html_(self) -> str:
        """The diagram, for a notebook."""
        from mdpcore.figures import notebook_picture  # here, since figures are made from projects

        return notebook_picture(self)


def as_named(policy: Policy) -> NamedPolicy:
    """A policy as it is stored under a name. States with one action are left out."""
    named: dict[str, str | dict[str, str]] = {}
    for state in policy:
        chances = policy.chances(state)
        taken = {action: repr(chance) for action, chance in chances.items() if chance > 0}
        if len(set(taken.values())) == 1:
            taken = dict.fromkeys(taken, f"1/{len(taken)}")
        if len(chances) > 1:
            named[state] = taken if len(taken) > 1 else next(iter(taken))
    return named
