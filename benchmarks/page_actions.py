"""What the server does for each page's actions, without a browser: from the project to the stage as sent.

Each action has a γ of its own, so it finds in the cache only what does not depend on γ.
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmarks.timing import duration, print_table
from mdpcore import ModelError, examples
from mdpcore.figures.stage import HORIZON, to_json
from mdpcore.project import Project
from mdpcore.project.edits import talks
from pages.discount import page as discount
from pages.learn import landscape
from pages.learn import page as learn
from pages.paths import page as paths
from pages.solve import page as solve
from pages.ui.controls import policy_choice, policy_editor
from pages.ui.shell.exporting import talk_file
from pages.ui.warming import warm_up
from pages.what_if import page as what_if

EXAMPLES = ("world-4x3", "frozen-lake-8x8", "blackjack", "inventory", "car-rental")
STEPS = 100


def within_horizon(project: Project) -> Project:
    return replace(project, horizon=STEPS).with_view("what-if", parameter=HORIZON)


def talk(project: Project) -> str:
    """Of three slides."""
    stages = {"solve": solve.main_stage, "discount": discount.main_stage, "learn": learn.main_stage}
    for page in ("solve", "discount", "learn"):
        project = talks.add_slide(project, page)
    return talk_file(project, stages)


ACTIONS: dict[str, Callable[[Project], object]] = {
    "Solve": solve.main_stage,
    "Value iteration": lambda project: solve.main_stage(project.with_view("solve", way="value-iteration")),
    "Solve, with a horizon": lambda project: solve.main_stage(within_horizon(project)),
    "Discount, first": discount.main_stage,
    "Discount, with a horizon": lambda project: discount.main_stage(within_horizon(project)),
    "What if": what_if.main_stage,
    "What if, along the horizon": lambda project: what_if.main_stage(within_horizon(project)),
    "Paths": paths.main_stage,
    "Learn": learn.main_stage,
    "Prediction": lambda project: learn.main_stage(replace(project, method="td-prediction")),
    "Learn and its landscape": landscape.stage_of,
    "A first experiment": lambda project: learn.main_stage(project.with_view("learn", experimenting=True)),
    "A new policy's editor": lambda project: policy_editor.main_stage(
        policy_choice.add_policy(project, "solve", policy_choice.NEW)
    ),
    "A talk's file": talk,
}


def timed(action: Callable[[Project], object], project: Project) -> str:
    began = time.perf_counter()
    try:
        to_json(action(project))
    except ModelError:
        return "refused"
    return duration(time.perf_counter() - began)


def rows(projects: list[Project]) -> Iterator[list[str]]:
    for number, (title, action) in enumerate(ACTIONS.items()):
        yield [title, *(timed(action, project.with_gamma(0.901 + number / 1000)) for project in projects)]


def main(names: list[str]) -> None:
    warm_up()
    projects = [examples.project(name) for name in names]
    header = [f"`{name}`, {len(each.mdp.rewards):,} rows" for name, each in zip(names, projects, strict=True)]
    print_table("From the project to the stage", ["Action", *header], rows(projects))


if __name__ == "__main__":
    main(sys.argv[1:] or list(EXAMPLES))
