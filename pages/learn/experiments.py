"""Learn's Experiments view: the experiment that a project asks for, and its stage."""

from dataclasses import replace
from typing import Any

from mdpcore.figures.learn.experiments.lines import measure_line
from mdpcore.figures.learn.experiments.stage import experiment_stage
from mdpcore.figures.stage import Stage
from mdpcore.learning import Settings, method_named
from mdpcore.learning.tuning import tune
from mdpcore.project import Project
from mdpcore.project.views import ExperimentView, Line
from pages.learn.controls import predicted
from pages.ui.controls import training
from pages.ui.controls.widgets import known
from pages.ui.server.compute import compute, remember

LARGE_MODEL_RUNS = 5


def planned(project: Project) -> ExperimentView:
    """The view with a first experiment if it has none, and defaults for whatever it names that is gone."""
    view, mdp = project.views.experiment, project.mdp
    view = view if view.lines else _first_experiment(project)
    used = [name for line in view.lines for name in method_named(line.method).options]
    watchable = watchable_states(project)
    state = known(view.state, watchable) or next(iter(watchable), None)
    actions = () if state is None else mdp.actions_in(state)
    return replace(
        view,
        against=known(view.against, used),
        measure="moves" if view.measure == "taken" and state is None else view.measure,
        state=state,
        action=known(view.action, actions) or next(iter(actions), None),
    )


def watchable_states(project: Project) -> list[str]:
    return [project.mdp.states[at] for at in project.mdp.choosing.tolist()]


def _first_experiment(project: Project) -> ExperimentView:
    """The page's method beside another, on a budget that suits the model."""
    mdp, method = project.mdp, method_named(training.on_learn(project).method)
    rivals = ("td-prediction", "mc-prediction") if method.predicts else ("q-learning", "sarsa")
    view = ExperimentView(
        lines=(Line(method.name), Line(rivals[method.name == rivals[0]])),
        measure="errors" if method.predicts else "returns",
    )
    if not mdp.absorbing.any():  # every episode runs to the limit
        view = replace(
            view, step_limit=tune(mdp, project.gamma, method_named(rivals[0]), Settings()).step_limit
        )
    return replace(view, runs=LARGE_MODEL_RUNS) if training.is_large(mdp) else view


def main_stage(project: Project) -> Stage:
    """Each line is computed apart, so that a change to one leaves the others in the cache."""
    view, gamma = planned(project), project.on_page("learn").gamma
    options: dict[str, Any] = {"runs": view.runs, "seed": project.seed}
    options |= {"watch": (view.state, view.action)} if view.measure == "taken" else {}
    options |= {"worth": True} if view.measure == "worth" else {}
    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    lines, calls = [], []
    for line in view.lines:
        swept = view if view.against in method_named(line.method).options else replace(view, against=None)
        variants = swept.variants(line.settings)
        policy, code, _ = predicted(replace(project, gamma=gamma), line.method)
        lines.append(
            compute(measure_line, project.mdp, gamma, line.method, variants, policy=policy, **options)
        )
        given = f"{arguments}, policy={code}" if code else arguments
        calls.append(
            f"mdpcore.experiment(project.mdp, {gamma!r}, {line.method!r}, settings{given}, keep_runs=False)"
        )
    return remember(experiment_stage, project.draft, view, lines, calls)
