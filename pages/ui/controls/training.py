"""The run that a project asks for, and the controls of it that several pages show."""

import math
from dataclasses import replace

import numpy as np

from mdpcore import MDP, learn
from mdpcore.learning import Run, Settings, method_named, methods_for
from mdpcore.learning.tuning import Tuning, tune
from mdpcore.model.policy import Policy
from mdpcore.planning.arguments import LARGEST_SEED, check_seed
from mdpcore.project import Project
from pages.ui.controls.widgets import Binding, Control, button, number
from pages.ui.server.compute import compute
from pages.ui.server.putting_off import put_off

LARGE = 3200  # pairs; past this, a page starts with a short run
SHORT_MOVES, SHORT_UPDATES = 8_000_000, 25
FIRST_MOVES, FIRST_UPDATES, FIRST_SNAPSHOTS = 100_000, 5, 6  # of the run that a partial picture shows


def is_large(mdp: MDP) -> bool:
    return len(mdp.pair_states) > LARGE


def settings_in_force(project: Project) -> Settings:
    """A large model gets a short run, until a length is set or the full one is asked for."""
    method, settings = method_named(project.method), project.settings
    if not is_large(project.mdp) or project.views.train_in_full:
        return settings
    if method.exact:
        return replace(settings, updates=settings.updates or SHORT_UPDATES)
    tuning = tune(project.mdp, project.gamma, method, settings)
    episodes = round(SHORT_MOVES / _usual_moves(tuning), -3)
    return replace(settings, episodes=settings.episodes or min(tuning.episodes, int(episodes)))


def _usual_moves(tuning: Tuning) -> float:
    return tuning.random_limit + tuning.step_limit / 3


def _for_a_first_run(project: Project, settings: Settings) -> Settings:
    method = method_named(project.method)
    tuning = tune(project.mdp, project.gamma, method, settings)
    if method.exact:
        return replace(settings, updates=min(tuning.updates, FIRST_UPDATES))
    episodes = math.ceil(FIRST_MOVES / _usual_moves(tuning) / (1 + tuning.planning))
    return replace(settings, episodes=min(tuning.episodes, episodes))


def on_learn(project: Project) -> Project:
    """With the method that Learn shows: a model with no choices gets prediction."""
    offered = methods_for(project.mdp)
    return project if project.method in offered else replace(project, method=offered[0])


def with_control(project: Project) -> Project:
    """For the pages that show a learned policy. A prediction method has none, so the default stands in."""
    predicts = method_named(project.method).predicts
    return replace(project, method=Project.method, settings=Project.settings) if predicts else project


def learned(project: Project, policy: Policy | None = None) -> tuple[Run, Settings]:
    """The project's run, and the settings that it was given. `policy` is for a prediction method."""
    settings = settings_in_force(project)
    arguments = (project.mdp, project.gamma, project.method, project.seed)
    meanwhile = "a short training, until the whole one is done"
    # On a large model even a few episodes are slow.
    if not is_large(project.mdp) and put_off(meanwhile, learn, *arguments, settings, policy):
        short = _for_a_first_run(project, settings)
        return _with_few_snapshots(compute(learn, *arguments, short, policy)), short
    return compute(learn, *arguments, settings, policy), settings


def _with_few_snapshots(run: Run) -> Run:
    """Scoring and drawing them all would take longer than a short training."""
    kept = np.unique(np.linspace(0, len(run.snapshots) - 1, FIRST_SNAPSHOTS).astype(int))
    return replace(run, snapshots=tuple(run.snapshots[at] for at in kept))


def seed_box(project: Project) -> Control:
    return number("Seed", Binding("set_seed", "seed", project.seed), "0", whole=True)


def in_full_button(project: Project) -> list[Control]:
    why = "The model is large, so this was a short run. The full one may take ten seconds or more."
    return [button("Train in full", "train_in_full", why)] * (settings_in_force(project) != project.settings)


def set_seed(project: Project, _: str, seed: float | None) -> Project:
    return replace(project, seed=check_seed(seed or 0))


def new_seed(project: Project, _: str) -> Project:
    return replace(project, seed=(project.seed + 1) % LARGEST_SEED)


def train_in_full(project: Project, _: str) -> Project:
    return replace(project, views=replace(project.views, train_in_full=True))


CHOICES = (set_seed, new_seed, train_in_full)
