"""Solve: values and best actions at the current γ, and the sweeps that lead to them."""

from collections.abc import Callable

import numpy as np

from mdpcore import MDP
from mdpcore.figures.policy_words import FEW_STATES
from mdpcore.figures.solve import steps
from mdpcore.figures.solve.stages import q_stage, solve_stage, steps_stage
from mdpcore.figures.stage import Stage
from mdpcore.planning import Evaluation, evaluate, policy_evaluation, policy_iteration, solve, value_iteration
from mdpcore.planning.traces import MOST_SWEEPS
from mdpcore.project import Project
from pages.ui.controls import horizon, policy_choice, widgets
from pages.ui.controls.policy_choice import OPTIMAL
from pages.ui.controls.widgets import Control, bind, known
from pages.ui.server.compute import compute, remember
from pages.ui.shell import stage
from pages.ui.shell.navigation import Page, Panels
from pages.ui.sync import session

WAYS = {"answer": "Answer", "value-iteration": "Value iteration", "policy-iteration": "Policy iteration"}


def controls(project: Project) -> list[Control]:
    mdp, view = project.mdp, project.views.solve
    if view.way == "policy-iteration":
        boxes = policy_choice.box(
            project, "Start from", view, "first_policy", {None: "Each state’s first action"}
        )
    else:
        boxes = [*policy_choice.box(project, "Policy", view, "policy", OPTIMAL), horizon.control(project)]
    boxes += policy_choice.settings(project, [_key(project, view.way)])
    if view.way == "value-iteration":
        how = f"0 everywhere. Type one number for all states, or lines such as\n{mdp.states[0]} = 5"
        boxes.append(widgets.lines("Start values", bind(view, "start_values"), how))
    sweeping = {"value-iteration": "Evaluation"} if _key(project, "value-iteration") else {}
    way = widgets.switch("Show", bind(view, "way"), WAYS | sweeping)
    if len(mdp.states) > FEW_STATES:
        return [
            way,
            widgets.state_choice("Find a state", view, mdp.states, "Find a state"),
            widgets.menu("Settings", boxes),
        ]
    return [
        way,
        widgets.menu("Settings", [*boxes, widgets.state_choice("Backup of", view, mdp.states, "The start")]),
    ]


def _key(project: Project, way: str) -> str | None:
    """That of the policy to start from or to evaluate. The optimum is solved for instead."""
    view, offered = project.views.solve, policy_choice.offered(project)
    if way == "policy-iteration":
        return known(view.first_policy, offered)
    return None if view.policy == OPTIMAL else known(view.policy, offered)


def _start_values(mdp: MDP, text: str) -> dict[str, str]:
    """Lines of `state = value`. A bare value is for every state that does not end the episode."""
    lines = [line.rpartition("=") for line in text.splitlines() if line.strip()]
    acting = [state for state, ends in zip(mdp.states, mdp.ends, strict=True) if not ends]
    everywhere = {state: value for _, equals, value in lines if not equals for state in acting}
    return everywhere | {state.strip(): value for state, equals, value in lines if equals}


def _steps(project: Project) -> steps.SolveSteps:
    mdp, gamma, view = project.mdp, project.gamma, project.views.solve
    key = _key(project, view.way)
    named = policy_choice.picked(project, key) if key else None
    policy = named.policy if named else None
    if view.way == "policy-iteration":
        return remember(
            steps.of_policy_iteration, mdp, gamma, compute(policy_iteration, mdp, gamma, policy), named
        )
    if policy is None:
        result: Evaluation = compute(solve, mdp, gamma, project.horizon)
    else:
        result = compute(evaluate, mdp, policy, gamma, project.horizon)
    if view.way == "answer":
        return remember(steps.of_answer, result, named)
    start = _start_values(mdp, view.start_values)
    limit = {"most_sweeps": min(project.horizon, MOST_SWEEPS)} if project.horizon else {}
    if policy is None:
        trace = compute(value_iteration, mdp, gamma, start, **limit)
    else:
        trace = compute(policy_evaluation, mdp, policy, gamma, start, **limit)
    return remember(steps.of_sweeps, trace, start, project.horizon, result.expected_gain, named)


def _state(project: Project) -> tuple[int, bool]:
    """The one whose backup is written out, and whether the user picked it."""
    picked = known(project.views.solve.state, project.mdp.index)
    return (project.mdp.index[picked], True) if picked else (int(np.argmax(project.mdp.start)), False)


def main_stage(project: Project) -> Stage:
    return remember(solve_stage, project.without_views, _steps(project), *_state(project))


def show() -> None:
    project = session.project()
    note = horizon.ignored(project) if project.views.solve.way == "policy-iteration" else ""
    stage.Top(controls(project)).show(main_stage(project), note)
    offered = panels(project)
    if more := stage.more(list(offered)):
        stage.inset(offered[more](), "q" if more == "Q table" else "steps")


def panels(project: Project) -> Panels:
    def of(make: Callable[..., Stage]) -> Callable[[], Stage]:
        return lambda: remember(make, project.mdp, _steps(project), _state(project)[0])

    answer = project.views.solve.way == "answer"
    stepwise = ["By steps left"] * bool(project.horizon) if answer else ["Step by step"]
    return {"Q table": of(q_stage), **dict.fromkeys(stepwise, of(steps_stage))}


PAGE = Page("Solve", show, stage=main_stage, panels=panels)
