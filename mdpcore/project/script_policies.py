"""The policies that a script declares, among those of a Project."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from mdpcore.errors import ModelError
from mdpcore.project.compiling import unused_name
from mdpcore.project.draft import Draft
from mdpcore.project.parts import NamedPolicy
from mdpcore.project.scripts.syntax import parse


@dataclass(frozen=True)
class ScriptPolicy(NamedPolicy):
    """Worked out with the Draft's model, at its parameters. It is empty while the script has problems."""

    draft: Draft
    name: str

    @property
    def _choices(self) -> NamedPolicy:
        return self.draft.checked.policies.get(self.name, {})

    @property
    def rule(self) -> str:
        """As the script has it, which holds at any value of the parameters."""
        return parse(self.draft.script or "").policies[self.name].rule

    def __getitem__(self, state: str) -> str | Mapping[str, str]:
        return self._choices[state]

    def __iter__(self) -> Iterator[str]:
        return iter(self._choices)

    def __len__(self) -> int:
        return len(self._choices)

    def __repr__(self) -> str:
        return repr(self._choices)


def typed_policies(policies: Mapping[str, NamedPolicy]) -> dict[str, NamedPolicy]:
    """Those that no script declares."""
    return {name: policy for name, policy in policies.items() if not isinstance(policy, ScriptPolicy)}


def with_declared(policies: Mapping[str, NamedPolicy], draft: Draft) -> Mapping[str, NamedPolicy]:
    """The script's, and then the typed ones, of which one is renamed if the script has taken its name."""
    declared: dict[str, NamedPolicy] = {}
    if draft.script is not None:
        with suppress(ModelError):
            declared = {name: ScriptPolicy(draft, name) for name in parse(draft.script).policies}
    typed = typed_policies(policies)
    every = declared | {
        unused_name(name, [*declared, *typed]) if name in declared else name: policy
        for name, policy in typed.items()
    }
    unchanged = list(every) == list(policies) and all(policies[name] == declared[name] for name in declared)
    return policies if unchanged else every
