"""What opens under the Learn page: one update by hand."""

import streamlit as st

from mdpcore import ModelError
from mdpcore.figures.learn.update import update_stage
from mdpcore.figures.stage import Stage
from mdpcore.learning import Run, one_update
from mdpcore.learning.typed_episodes import episode_text
from mdpcore.planning.arguments import LARGEST_SEED
from mdpcore.project import Project
from mdpcore.sampling.paths import likeliest_path
from pages.ui.controls import widgets
from pages.ui.controls.widgets import bind
from pages.ui.server.compute import compute, remember
from pages.ui.shell import stage
from pages.ui.text import plain

MOVES_BY_HAND = 12


def _typed(project: Project, run: Run) -> str | None:
    episodes = project.views.learn.update_episodes
    return episodes if episodes.strip() and not run.record.exact else None


def show_update(project: Project, run: Run, call: str) -> None:
    """`call` is the Python that gives the run."""
    view, exact = project.views.learn, run.record.exact
    counts = {at: f"{snapshot.count:,}" for at, snapshot in enumerate(run.snapshots)}
    after = widgets.choice(
        f"After this many {'updates' if exact else 'episodes'}", bind(view, "update_snapshot"), counts
    )
    example = f"One a line, such as {episode_text(likeliest_path(run.policy, 2)[0])}"
    own = widgets.lines("Or type episodes", bind(view, "update_episodes"), example)
    another = widgets.button("Another episode", "set_view", update_draws=view.update_draws + 1)
    widgets.show(
        [
            after,
            widgets.number("This step’s size", bind(view, "update_step"), f"{run.tuning.step_size:g}"),
            *[another] * (not exact and not _typed(project, run)),
            *[own] * (not exact),
        ],
        "by-hand",
    )
    with st.container(key="update-room"):
        try:
            stage.inset(stage_of(project, run, call), "update", height=480)
        except ModelError as error:
            st.error("  \n".join(plain(problem.message) for problem in error.problems))


def stage_of(project: Project, run: Run, call: str) -> Stage:
    view = project.views.learn
    snapshot = view.update_snapshot if view.update_snapshot in range(len(run.snapshots)) else 0
    seed = (run.seed + view.update_draws) % LARGEST_SEED
    moves = min(MOVES_BY_HAND, run.tuning.step_limit)
    arguments = (snapshot, seed, view.update_step, moves, _typed(project, run))
    update = compute(one_update, run, *arguments)
    snippet = f"print(mdpcore.learning.one_update(run, {', '.join(map(repr, arguments))}).after.tolist())"
    return remember(update_stage, update, f"{call}\n{snippet}")
