"""What if: the competing policies along a parameter or the horizon, and a map over a parameter and γ."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from mdpcore import solve, words
from mdpcore.figures.comparison.competing import Comparison
from mdpcore.figures.discount.stages import events_stage
from mdpcore.figures.stage import HORIZON, Stage
from mdpcore.figures.what_if.stages import curves_stage, map_stage
from mdpcore.model import numbers
from mdpcore.project import Project
from mdpcore.project.edits.parameters import declare
from mdpcore.project.edits.rows import is_plain
from mdpcore.whatif import LeftOut
from pages.ui.controls import competing, policy_choice, widgets
from pages.ui.controls.widgets import Control, bind
from pages.ui.server.compute import compute, remember
from pages.ui.shell import navigation, offers, stage
from pages.ui.shell.navigation import Page, Panels
from pages.ui.sync import session
from pages.what_if import over_horizon, over_parameter

SUGGESTED = ("world-4x3", "bridge", "recycling-robot", "forest")
RULES = {"goal_reward": "goal", "step_reward": "step"}  # and the parameter that each may become
FIRST_HORIZON = 10
NO_AXIS = "This model has no parameter to vary yet"


def controls(project: Project) -> list[Control]:
    view, names = project.views.what_if, {name: name for name in project.draft.parameters}
    names |= {} if project.horizon is None else {HORIZON: "The horizon"}
    parameter = [widgets.choice("Parameter", bind(view, "parameter"), names)] * (len(names) > 1)
    if _along_horizon(project):
        return parameter + policy_choice.add_menu(project)
    shape = [widgets.switch("Show", bind(view, "map"), {False: "Curves", True: "Map"})] * _has_map(project)
    return parameter + competing.switches_toggle(project, view) + shape + policy_choice.add_menu(project)


def _along_horizon(project: Project) -> bool:
    wanted = project.views.what_if.parameter == HORIZON or not project.draft.parameters
    return wanted and project.horizon is not None


def _gather(project: Project) -> tuple[Comparison, dict[str, Sequence[LeftOut]], str]:
    return (
        (over_horizon.gather(project), {}, "") if _along_horizon(project) else over_parameter.gather(project)
    )


def _has_map(project: Project) -> bool:
    too_large = competing.is_large(project.mdp)
    return not (too_large or _along_horizon(project)) and over_parameter.changes_model(project)


def _shows_map(project: Project) -> bool:
    return project.views.what_if.map and _has_map(project)


def main_stage(project: Project) -> Stage:
    if not _has_axis(project):
        return Stage(NO_AXIS, [])
    if not _shows_map(project):
        return remember(curves_stage, *_gather(project))
    name = over_parameter.varied(project)
    named = over_parameter.steady_policies(project, name)
    found, best = (
        over_parameter.map_of(project, name),
        compute(solve, project.mdp, project.gamma, project.horizon).policy,
    )
    return remember(map_stage, project.without_views, name, found, named, best)


def _has_axis(project: Project) -> bool:
    return bool(project.draft.parameters) or project.horizon is not None


def show() -> None:
    project = session.project()
    if not _has_axis(project):
        _show_invitation(project)
        return
    stage.Top(controls(project)).show_early(main_stage)
    if (offered := panels(project)) and (more := stage.more(list(offered))):
        stage.inset(offered[more](), "events", height=300)


def panels(project: Project) -> Panels:
    if not _has_axis(project) or _shows_map(project):
        return {}
    return {"Crossings and switches": lambda: remember(events_stage, _gather(project)[0])}


def _show_invitation(project: Project) -> None:
    stage.Top().headline(NO_AXIS)
    rules = [rule for rule in RULES if is_plain(getattr(project.draft.rules, rule) or "blank")]
    noun = words.noun(project.draft.rules.costs)
    vary = [widgets.button(f"Vary the {RULES[rule]} {noun}", "vary_rule", rule=rule) for rule in rules]
    widgets.show([*vary, widgets.button("Vary the horizon", "set_horizon", horizon=FIRST_HORIZON)], "vary")
    st.markdown(
        "Or type a name in place of a probability or a reward, such as `p`, `1-p` or `2*price - 3`, "
        "and accept it as a parameter. A policy’s mix may use one too. "
        "This page then shows where the best policy changes as that number does."
    )
    navigation.link_to(navigation.HOME, "Go to the Model page →")
    offers.tours(dict.fromkeys(SUGGESTED, ""), "Or try")


def vary_rule(project: Project, _: str, rule: str) -> Project:
    """The number of one of the rules becomes a parameter, with the same value."""
    draft, name = project.draft, RULES[rule]
    if name in draft.parameters:
        return project
    draft = declare(draft, name, numbers.parse(getattr(draft.rules, rule)), is_chance=False)
    return replace(project, draft=replace(draft, rules=replace(draft.rules, **{rule: name})))  # type: ignore[arg-type]


def keep_parameter_region(project: Project, _: str, inside: float) -> Project:
    regions = _gather(project)[0].regions if _has_axis(project) else ()
    return competing.with_region(project, regions, inside)


PAGE = Page("What if", show, (keep_parameter_region, vary_rule), main_stage, panels)
