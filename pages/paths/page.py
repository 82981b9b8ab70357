"""Paths: where a policy's episodes go and what they earn, beside the exact figures."""

from mdpcore.figures.paths.traffic import paths_stage, side_by_side_stage
from mdpcore.figures.paths.visits import endings_stage, steps_stage, visits_stage
from mdpcore.figures.stage import Stage
from mdpcore.project import Project
from pages.paths import trials
from pages.ui.controls import horizon, policy_choice, training, widgets
from pages.ui.controls.widgets import Control, bind, known
from pages.ui.server.compute import remember
from pages.ui.shell import stage
from pages.ui.shell.navigation import Page, Panels
from pages.ui.sync import session


def controls(project: Project) -> list[Control]:
    view, chosen = project.views.paths, trials.chosen(project)
    boxes = policy_choice.box(project, "Policy", view, "policy", trials.usual(project))
    other = policy_choice.box(project, "Compare with", view, "other", {None: "Nothing"})
    learned = policy_choice.LEARNED in chosen or policy_choice.EARLY in chosen
    limit = "A path is cut off after this many moves. A horizon replaces it."
    settings = [
        *policy_choice.settings(project, chosen),
        widgets.number("Paths", bind(view, "count"), whole=True),
        widgets.number("Step limit", bind(view, "step_limit"), help=limit, whole=True),
        horizon.control(project),
        training.seed_box(project),
        widgets.state_choice("Find a state", view, project.mdp.states, "None"),
    ]
    return [
        *boxes,
        *(box | {"placeholder": "Compare with"} for box in other),
        widgets.menu("Settings", settings),
        widgets.button("New seed", "new_seed"),
        *training.in_full_button(project) * learned,
    ]


def main_stage(project: Project) -> Stage:
    view, sampled = project.views.paths, trials.sampled(project)
    focus = known(view.state, project.mdp.index)
    if sampled[1:]:
        return remember(side_by_side_stage, project.draft, sampled, focus)
    return remember(paths_stage, project.draft, sampled[0], view.route, focus)


def show() -> None:
    project = session.project()
    stage.Top(controls(project)).show_early(main_stage)
    offered = panels(project)
    more = stage.more(list(offered))
    if more == "Step by step":
        for side, policy in enumerate(trials.sampled(project)):
            stage.inset(remember(steps_stage, policy), f"steps-{side}", height=380)
    elif more:
        stage.inset(offered[more](), more.lower(), height=380 if more == "Visits" else 260)


def panels(project: Project) -> Panels:
    focus = known(project.views.paths.state, project.mdp.index)
    offered = {
        "Visits": lambda: remember(visits_stage, trials.sampled(project), focus),
        "Step by step": lambda: remember(steps_stage, trials.sampled(project)[0]),
    }
    if project.mdp.absorbing.any():
        offered["Endings"] = lambda: remember(endings_stage, trials.sampled(project))
    return offered


PAGE = Page("Paths", show, stage=main_stage, panels=panels)
