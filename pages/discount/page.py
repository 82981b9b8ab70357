"""Discount: the competing policies' expected rewards over γ, and where the best one changes."""

import streamlit as st

from mdpcore.arrays import Floats
from mdpcore.discount.comparison import advantages
from mdpcore.figures.comparison.competing import Comparison
from mdpcore.figures.discount.stages import advantage_stage, discount_stage, events_stage
from mdpcore.figures.stage import Stage
from mdpcore.project import Project
from pages.discount import formulas, over_gamma
from pages.ui.controls import competing, horizon, policy_choice, widgets
from pages.ui.controls.widgets import Control, bind, known
from pages.ui.server.compute import compute, remember
from pages.ui.shell import stage
from pages.ui.shell.navigation import Page, Panels
from pages.ui.sync import session

FORMULAS, EVENTS, ADVANTAGES = "Formulas", "Crossings and switches", "Each action’s advantage"
AXES = {None: "Auto", "discount": "γ", "horizon": "1/(1 − γ)", "interest": "Interest"}
UNITS = {"horizon": "horizon 1/(1 − γ)", "interest": "interest, %"}


def controls(project: Project) -> list[Control]:
    view, unit = project.views.discount, UNITS.get(over_gamma.scale_of(project) or "", "γ")
    boxes = [
        widgets.state_choice("From", view, project.mdp.states, "The start"),
        horizon.control(project),
        widgets.number("Learned at γ", bind(view, "learned_at"), "The current one"),
        widgets.switch("Axis", bind(view, "axis", low=None, high=None), AXES),
        widgets.number(f"Lowest {unit}", bind(view, "low")),
        widgets.number(f"Highest {unit}", bind(view, "high")),
    ]
    at_each = widgets.toggle("Learn at each γ", bind(view, "learn_at_each"))
    return [
        *competing.switches_toggle(project, view),
        widgets.menu("View", boxes),
        at_each,
        *policy_choice.add_menu(project),
    ]


def main_stage(project: Project) -> Stage:
    return _stage(project, *over_gamma.gather(project))


def _stage(project: Project, shown: Comparison, rates: list[Floats]) -> Stage:
    wanted = project.views.discount.learn_at_each
    reached = over_gamma.learner_reaches(project, shown.track.axis, shown.start) if wanted else None
    return remember(discount_stage, shown, rates, reached)


def show() -> None:
    project = session.project()
    top = stage.Top(controls(project))
    shown, rates = over_gamma.gather(project)
    top.show(_stage(project, shown, rates))
    if len(shown.regions) == 1 and not shown.overtakings:
        top.offer("hungry-thirsty", "See a crossing")
    more = stage.more([FORMULAS, EVENTS, ADVANTAGES])
    if more == FORMULAS:
        formulas.show(shown, project.views.discount)
    elif more == EVENTS:
        stage.inset(remember(events_stage, shown), "events", height=300)
    elif more:
        _show_advantages(project)


def panels(project: Project) -> Panels:
    offered = {EVENTS: lambda: remember(events_stage, over_gamma.gather(project)[0])}
    if project.horizon is None:
        offered[FORMULAS] = lambda: formulas.stage_of(over_gamma.gather(project)[0], project.views.discount)
    if _choosing(project):
        offered[ADVANTAGES] = lambda: _advantages(project)
    return offered


def _choosing(project: Project) -> list[str]:
    return [project.mdp.states[at] for at in project.mdp.choosing]


def _show_advantages(project: Project) -> None:
    if not (choosing := _choosing(project)):
        st.caption("No state has more than one action.")
        return
    view, first = project.views.discount, f"{choosing[0]}, the first with a choice"
    widgets.show([widgets.state_choice("State", view, choosing, first, "detail_state")], "advantage-state")
    stage.inset(_advantages(project), "advantages")


def _advantages(project: Project) -> Stage:
    choosing, shown = _choosing(project), over_gamma.gather(project)[0]
    state = known(project.views.discount.detail_state, choosing) or choosing[0]
    gaps = compute(
        advantages, project.mdp, state, shown.track.points, over_gamma.regions_of(project), project.horizon
    )
    return remember(advantage_stage, shown, state, gaps)


def keep_gamma_region(project: Project, _: str, inside: float) -> Project:
    return competing.with_region(project, over_gamma.regions_of(project) or (), inside)


PAGE = Page("Discount", show, (keep_gamma_region,), main_stage, panels)
