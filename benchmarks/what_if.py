"""The analyses along a parameter, the horizon and γ. Run `python -m benchmarks.what_if`."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.models import forest, grid, inventory, random_model
from benchmarks.timing import best_time, duration, print_table
from mdpcore import (
    MDP,
    ModelError,
    closed_form,
    crossings,
    examples,
    parameter_curves,
    parameter_regions,
    policy_map,
    policy_regions,
    solve,
)
from mdpcore.whatif import horizon_curves

GAMMA, HORIZON = 0.9, 200
MOST_MAPPED = 100_000  # outcomes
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
    "Inventory 100": inventory,
    "Random 500": random_model,
    "Forest 1,000": forest,
    "Grid 30×30": partial(grid, 30),
}


def _timed(work: Callable[[], object]) -> str:
    try:
        return duration(best_time(work, budget=0.1))
    except ModelError:
        return "refused"


def parameter_rows(parameters: list[tuple[str, str]]) -> Iterator[list[object]]:
    for name, parameter in parameters:
        project = examples.project(name)
        setting, outcomes = project.draft.parameters[parameter], len(project.mdp.rewards)
        along = project, parameter, setting.low, setting.high
        yield [
            f"`{name}`, {parameter}",
            f"{outcomes:,}",
            _timed(partial(parameter_regions, *along, GAMMA)) if outcomes < 10 * MOST_MAPPED else "",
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
    list(parameter_rows(PARAMETERS[3:4])), list(model_rows({"": partial(random_model, 150)}))  # compiles
    header = [
        "Example and parameter",
        "Outcomes",
        "`parameter_regions`",
        "`parameter_curves`",
        "`policy_map`",
    ]
    print_table("Along a parameter", header, parameter_rows(PARAMETERS))
    header = ["Model", "`closed_form`", "`crossings`", "With a horizon", "`policy_regions` with one"]
    print_table("Along γ and the horizon", [*header, "`horizon_curves`"], model_rows(MODELS))


if __name__ == "__main__":
    main()
