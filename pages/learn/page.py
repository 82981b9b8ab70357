"""Learn: a policy being learned, snapshot by snapshot, beside the optimum."""

from mdpcore import path_search, words
from mdpcore.figures.learn.comparisons import differences_stage
from mdpcore.figures.learn.path_search import search_stage
from mdpcore.figures.learn.training import learn_call, learning_stage
from mdpcore.figures.stage import Stage
from mdpcore.learning import METHOD_NAMES, Run, method_named, review
from mdpcore.project import Project
from pages.learn import by_hand, controls, experiment_controls, experiments, landscape
from pages.ui.controls import competing, horizon, training
from pages.ui.controls.widgets import button, known
from pages.ui.server.compute import compute, remember
from pages.ui.shell import stage
from pages.ui.shell.messages import tell
from pages.ui.shell.navigation import Page, Panels
from pages.ui.sync import session

BY_HAND = "One update, by hand"
EXPERIMENTS = button("Experiments", "set_view", "Compare methods over many runs.", experimenting=True)


def main_stage(project: Project) -> Stage:
    if project.views.learn.experimenting:
        return experiments.main_stage(project)
    project, mdp, view = training.on_learn(project), project.mdp, project.views.learn
    focus = known(view.state, mdp.index)
    if view.searching:
        return remember(
            search_stage, project.draft, compute(path_search, mdp, project.seed), project.seed, focus
        )
    policy, code, name = controls.predicted(project, project.method)
    run, settings = training.learned(project, policy)
    return remember(
        learning_stage,
        project.draft,
        run,
        compute(review, run),
        settings,
        focus,
        view.temperature,
        code,
        name,
    )


def show() -> None:
    project = training.on_learn(session.project())
    if project.views.learn.experimenting:
        stage.Top(experiment_controls.controls(project)).show(main_stage(project), horizon.ignored(project))
        stage.more(())
        return
    searching = project.views.learn.searching
    stage.Top(controls.controls(project)).show_early(
        main_stage, "" if searching else horizon.ignored(project)
    )
    more = stage.more(list(panels(project)), [EXPERIMENTS])
    if more == BY_HAND:
        by_hand.show_update(project, *_run(project))
    elif more == landscape.TITLE:
        landscape.show(project)
    elif more:
        differences = _differences(project)
        stage.inset(differences, "differences", height=380 if differences.columns else 1)


def panels(project: Project) -> Panels:
    if project.views.learn.experimenting or project.views.learn.searching:
        return {}
    project = training.on_learn(project)
    offered = {BY_HAND: lambda: by_hand.stage_of(project, *_run(project))}
    if not method_named(project.method).predicts:
        offered["Where it differs from the optimum"] = lambda: _differences(project)
        offered[landscape.TITLE] = lambda: landscape.stage_of(project)
    return offered


def _run(project: Project) -> tuple[Run, str]:
    """With the Python that gives it."""
    policy, code, _ = controls.predicted(project, project.method)
    run, settings = training.learned(project, policy)
    return run, learn_call(run, settings, code)


def _differences(project: Project) -> Stage:
    run, call = _run(project)
    return remember(differences_stage, project.draft, run, compute(review, run), call)


def keep_learned(project: Project, _: str) -> Project:
    """The policy of the frame in sight joins the competing ones."""
    run, frames = training.learned(project)[0], main_stage(project).viewed(project.views.learn).frames
    name = f"{METHOD_NAMES[run.method]} at {words.discount(run.gamma)}"
    name += f", {frames.names[frames.current]}" if frames.current < frames.count - 1 else ""
    kept = competing.with_policy(project, name, run.policy_at(frames.current))
    tell(f"Kept as “{list(kept.policies)[-1]}”. It now competes on Discount.")
    return kept


PAGE = Page(
    "Learn",
    show,
    (
        *training.CHOICES,
        *experiment_controls.CHOICES,
        controls.set_method,
        controls.set_settings,
        keep_learned,
    ),
    main_stage,
    panels,
)
