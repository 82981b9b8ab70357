"""The analyses along a parameter, the horizon and γ. Run `python -m benchmarks.what_if`."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.models import forest, grid, random_model
from benchmarks.timing import best_time, duration, print_table
from mdpcore import (
    MDP,
    ModelError,
    Project,
    closed_form,
    crossings,
    examples,
    horizon_curves,
    parameter_curves,
    parameter_regions,
    policy_map,
    policy_regions,
    read_project,
    solve,
)
from mdpcore.model.table import COLUMNS

GAMMA, HORIZON = 0.9, 200
MOST_MAPPED, MOST_BANDED = 6_000, 1_000_000  # outcomes; more would take up the whole run
PARAMETERS = [
    ("short-corridor", "p"),
    ("world-4x3", "living"),
    ("world-4x3", "slip"),
    ("frozen-lake-8x8", "slip"),
    ("gambler", "p"),
    ("inventory", "fixed"),
    ("inventory", "demand"),
    ("car-rental", "price"),
]
MODELS: dict[str, Callable[[], MDP]] = {
    "`world-4x3`": partial(examples.load, "world-4x3"),
    "`frozen-lake-8x8`": partial(examples.load, "frozen-lake-8x8"),
    "Random 500": random_model,
    "Forest 1,000": forest,
    "Grid 30×30": partial(grid, 30),
}


def _timed(work: Callable[[], object]) -> str:
    try:
        return duration(best_time(work, budget=0.1))
    except ModelError:
        return "refused"


def _slippery_grid(side: int) -> Project:
    mdp = grid(side)
    pairs, chances = mdp.outcome_pairs, np.where(mdp.probabilities > 0.5, "1 - slip", "slip / 2")
    columns = mdp.pair_states[pairs], mdp.pair_actions[pairs], mdp.next_states, chances, mdp.rewards
    return read_project(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))).with_parameters(slip=0.2)


def _axes() -> Iterator[tuple[str, Project, str, str, str]]:
    for name, parameter in PARAMETERS:
        project = examples.project(name)
        setting = project.draft.parameters[parameter]
        yield f"`{name}`", project, parameter, setting.low, setting.high
    yield "Grid 26×26", _slippery_grid(26), "slip", "0", "0.5"


def parameter_rows() -> Iterator[list[object]]:
    for name, project, parameter, low, high in _axes():
        along, outcomes = (project, parameter, low, high), len(project.mdp.rewards)
        yield [
            f"{name}, {parameter}",
            f"{outcomes:,}",
            _timed(partial(parameter_regions, *along, GAMMA)) if outcomes < MOST_BANDED else "",
            _timed(partial(parameter_curves, *along, GAMMA, count=21)),
            _timed(partial(policy_map, *along)) if outcomes < MOST_MAPPED else "",
        ]


def model_rows(models: dict[str, Callable[[], MDP]]) -> Iterator[list[object]]:
    for name, build in models.items():
        mdp = build()
        hasty, patient = (solve(mdp, gamma).policy for gamma in (0.3, 0.99))
        works = (
            partial(closed_form, mdp, patient),
            partial(crossings, mdp, hasty, patient),
            partial(crossings, mdp, hasty, patient, horizon=HORIZON),
            partial(policy_regions, mdp, horizon=HORIZON),
            partial(horizon_curves, mdp, GAMMA, 1, HORIZON, {"hasty": hasty, "patient": patient}),
        )
        yield [name, *map(_timed, works)]


def main() -> None:
    next(parameter_rows()), next(model_rows({"": partial(random_model, 150)}))  # compiles
    header = [
        "Example and parameter",
        "Outcomes",
        "`parameter_regions`",
        "`parameter_curves`",
        "`policy_map`",
    ]
    print_table("Along a parameter", header, parameter_rows())
    header = ["Model", "`closed_form`", "`crossings`", "With a horizon", "`policy_regions` with one"]
    print_table("Along γ and the horizon", [*header, "`horizon_curves`"], model_rows(MODELS))


if __name__ == "__main__":
    main()
