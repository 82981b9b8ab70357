"""What Discount and What-if do alike: gather the named policies, and add a region's."""

from collections.abc import Sequence
from dataclasses import replace

from mdpcore import MDP, ModelError
from mdpcore.discount import Region
from mdpcore.figures.comparison.competing import OPTIMUM
from mdpcore.figures.policy_words import changed_states
from mdpcore.model.policy import Policy, as_policy, same_pairs
from mdpcore.project import MOST_POLICIES, Project, as_named
from mdpcore.project.compiling import unused_name
from mdpcore.project.views import View
from pages.ui.controls.widgets import Control, bind, toggle
from pages.ui.server.compute import remember

LARGE = 50_000  # outcomes; past this, regions and learning wait to be asked for


def named_policies(project: Project) -> tuple[dict[str, Policy], dict[str, str]]:
    """The named policies that fit the model as it is now, and why the others do not."""
    fitting, unfinished = remember(_read_policies, Project(project.draft, project.policies))
    # They may be on another visitor's copy of the model, which a worker would then be sent as well.
    return {name: as_policy(project.mdp, policy) for name, policy in fitting.items()}, dict(unfinished)


def _read_policies(project: Project) -> tuple[dict[str, Policy], dict[str, str]]:
    fitting, unfinished = {}, {}
    for name in project.policies:
        try:
            fitting[name] = project.policy(name)
        except ModelError as error:
            unfinished[name] = error.problems[0].message.removeprefix("Policy, ")
    return fitting, unfinished


def is_large(mdp: MDP) -> bool:
    return len(mdp.rewards) > LARGE or len(mdp.states) > 2000


def switches_toggle(project: Project, view: View) -> list[Control]:
    """A large model's switches wait to be asked for."""
    warning = "On a model this large, that may take minutes."
    return [toggle("Find the switches", bind(view, "switches"), warning)] * is_large(project.mdp)


def with_policy(project: Project, name: str, policy: Policy) -> Project:
    """With one more competing policy, under that name or the next free one."""
    if len(project.policies) >= MOST_POLICIES:
        raise ModelError(f"Up to {MOST_POLICIES} policies can compete. Remove one first.")
    named = {unused_name(name, [*project.policies, OPTIMUM]): as_named(policy)}
    # An editor whose policy was undone away must not reopen on a namesake.
    return replace(project, policies={**project.policies, **named}).with_view("policies", names=None)


def with_region(project: Project, regions: Sequence[Region], inside: float) -> Project:
    """With the policy of the region around that point among the competing ones."""
    at = next((at for at, region in enumerate(regions) if region.low <= inside <= region.high), None)
    if at is None:
        return project
    neighbour = regions[at - 1 if at else min(1, len(regions) - 1)]
    rivals = [neighbour.policy, *named_policies(project)[0].values()]
    return with_policy(project, _name(regions[at].policy, rivals), regions[at].policy)


def _name(policy: Policy, rivals: Sequence[Policy]) -> str:
    """What sets the policy apart, such as "west in d". Where it is best would not stay true after an edit."""
    mdp = policy.mdp
    differences = (changed_states(rival, policy) for rival in rivals if same_pairs(rival.mdp, mdp))
    telling = next(filter(None, differences), mdp.choosing.tolist())
    if not telling:
        return "The only policy"
    action, state = mdp.action_of(policy.likeliest_pairs[telling[0]]), mdp.states[telling[0]]
    if len(mdp.choosing) == 1 and not action[0].isdigit():
        return action
    return f"{action} in {'state ' * state[0].isdigit()}{state}"
