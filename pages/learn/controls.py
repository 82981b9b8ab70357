"""The Learn page's controls, and their commands."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from mdpcore.learning import METHOD_NAMES, TEXTBOOK, Settings, method_named, methods_for
from mdpcore.learning.method import Option
from mdpcore.learning.settings import LIMITS
from mdpcore.learning.tuning import tune
from mdpcore.model.policy import Policy
from mdpcore.project import Project
from pages.ui.controls import policy_choice, training, widgets
from pages.ui.controls.policy_choice import UNIFORM
from pages.ui.controls.widgets import Binding, Control, bind, button

SEARCH = "path-search"  # no learner, and so no method of the project


def controls(project: Project) -> list[Control]:
    view, record = project.views.learn, method_named(project.method)
    method = Binding("set_method", "method", SEARCH if view.searching else project.method)
    boxes = [
        training.seed_box(project),
        widgets.state_choice("Find a state", view, project.mdp.states, "None"),
    ]
    if not view.searching:
        warmth = [widgets.number("Softmax temperature", bind(view, "temperature"))]
        boxes += policy_choice.settings(project, [view.policy] * record.predicts)
        boxes += warmth * (record.learns == "Q") + settings_boxes(project, "set_settings", record.options)
    keep = button("Keep policy", "keep_learned", "Add it to the competing policies, on Paths and Discount.")
    last = (
        policy_choice.box(project, "Policy to predict", view, "policy", UNIFORM)
        if record.predicts
        else [keep]
    )
    offered = {name: METHOD_NAMES[name] for name in methods_for(project.mdp)}
    return [
        widgets.choice("Method", method, offered | {SEARCH: "Path search"}),
        widgets.menu("Settings", boxes),
        button("New seed", "new_seed"),
        *([] if view.searching else [*training.in_full_button(project), *last]),
    ]


def predicted(project: Project, method: str) -> tuple[Policy | None, str | None, str]:
    """The policy that a prediction method is given, its Python and its name. None is the uniform one."""
    key = widgets.known(project.views.learn.policy, policy_choice.offered(project))
    if key is None or not method_named(method).predicts:
        return None, None, "Uniform"
    picked = policy_choice.picked(project, key)
    return picked.policy, picked.code, picked.name


def settings_boxes(project: Project, kind: str, names: Iterable[str]) -> list[Control]:
    """For those settings, sending that kind of step. An empty box shows what the method chose."""
    method, settings = method_named(project.method), project.settings
    usual = tune(
        project.mdp, project.gamma, method, replace(settings, step_size=None, steps=None, trace=None)
    )

    def box(name: str, option: Option) -> Control:
        bound, label, help = Binding(kind, name, getattr(settings, name)), option.label, option.help
        if name not in LIMITS:
            return widgets.toggle(label, bound, help)
        placeholder = f"Auto: {'up to ' * (name == 'episodes')}{getattr(usual, name):,}"
        return widgets.number(label, bound, placeholder, help, isinstance(LIMITS[name][0], int))

    textbook = "A fixed step, no baseline, one episode at a time, always from the start."
    return [
        *(box(name, method.options[name]) for name in sorted(names, key=lambda name: name not in LIMITS)),
        button("Defaults", kind, **asdict(Settings())),
        button("Textbook", kind, textbook, **asdict(TEXTBOOK)),
    ]


def set_method(project: Project, page: str, method: str) -> Project:
    if method == SEARCH:
        return project.with_view(page, searching=True)
    if method_named(method).learns != method_named(project.method).learns:
        project = project.with_view(page, update_step=None)
    settings = carried_over(project.settings, project.method, method)
    return replace(project, method=method, settings=settings).with_view(page, searching=False)


def carried_over(settings: Settings, old: str, new: str) -> Settings:
    """From one method to another. A step size and exploration mean something else to each family."""
    alike = method_named(old).learns == method_named(new).learns
    return settings if alike else replace(settings, step_size=None, exploration=None)


def set_settings(project: Project, _: str, **changes: Any) -> Project:
    return replace(project, settings=replace(project.settings, **changes))
