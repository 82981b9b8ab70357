"""`solve` beside the fastest accurate method of QuantEcon and mdpsolver: python -m benchmarks.solving

A peer's method counts if its values are within 1e-9 of the largest value. No result is kept between tries.
"""

import statistics
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from quantecon.markov import DiscreteDP

from benchmarks import peers
from benchmarks.models import DENSE, HELD_OUT, MAIN, unused_copy
from benchmarks.timing import Trial, duration, print_table, take_turns, times
from mdpcore import MDP, read, solve, to_arrays

GAMMAS = (0.9, 0.99, 0.999)
SHOWN = 0.99
ACCURACY = 1e-9
SHORT = 0.02  # seconds
CLOSE = 1.5  # a method that is further behind the best peer's in the heats leaves the race
HOPELESS = 10  # and this far behind, it is not tried at a higher γ


class Result(NamedTuple):
    ours: float
    theirs: float
    method: str


def quantecon_trials(build: Callable[[], DiscreteDP], error: float, form: str) -> dict[str, Trial]:
    """Each of its settings, on the model that `build` returns. That call is timed too."""

    def run(options: Mapping[str, Any]) -> Any:
        return build().solve(epsilon=2 * error, **options)

    return {
        f"QuantEcon {name}, {form}": Trial(
            run, options.copy, lambda result: result.v, partial(run, options | {"max_iter": 1})
        )
        for name, options in peers.QUANTECON_SETTINGS.items()
    }


def mdpsolver_trials(mdp: MDP, gamma: float, error: float, tables: peers.Tables) -> dict[str, Trial]:
    def run(options: Mapping[str, Any], model: Any) -> Any:
        model.solve(tolerance=error, makeFinalCheck=False, **options)
        return model

    prepare = partial(peers.mdpsolver_model, tables, gamma)
    # With no ending, Gauss-Seidel needs over 1/(1 - γ) sweeps, which would take seconds.
    hopeless = not mdp.ends.any() and len(mdp.next_states) / (1 - gamma) > 5e6
    return {
        f"mdpsolver {name}": Trial(partial(run, options), prepare, lambda model: model.getValueVector())
        for name, options in peers.MDPSOLVER_SETTINGS.items()
        if not (hopeless and options.get("update") == "gs")
    }


def _heat(trial: Trial) -> tuple[float, Any]:
    """A short run gets three tries, so that one interruption does not put the best method out."""
    seconds, result = trial.time()
    return min(seconds, *(trial.time()[0] for _ in range(2))) if seconds < SHORT else seconds, result


def heats(trials: Mapping[str, Trial], values: np.ndarray, error: float) -> dict[str, float]:
    """The seconds of each method that is accurate, and that has a chance after its first step."""
    seconds: dict[str, float] = {}
    for name, trial in trials.items():
        if seconds and trial.first_step and _heat(Trial(trial.first_step))[0] > CLOSE * min(seconds.values()):
            continue
        taken, result = _heat(trial)
        if abs(np.asarray(trial.values(result)) - values).max() <= error:
            seconds[name] = taken
    if not seconds:
        raise SystemExit(f"None of {', '.join(trials)} agrees with our values.")
    return seconds


def race(mdp: MDP, gamma: float, tables: peers.Tables, out: set[tuple[str, str]]) -> dict[str, Result]:
    """By column of the tables. `out` gathers the hopeless methods, each with its column."""
    values, results = solve(mdp, gamma).values.array, {}
    error = ACCURACY * abs(values).max()

    def final(ours: Mapping[str, Trial], theirs: Mapping[str, Trial]) -> None:
        column = next(iter(ours))
        seconds = heats({name: theirs[name] for name in theirs if (column, name) not in out}, values, error)
        # Policy iteration alone is not slowed by a higher γ.
        slow = [name for name in seconds if seconds[name] > HOPELESS * min(seconds.values())]
        out.update((column, name) for name in slow if " pi," not in name)
        close = {name: theirs[name] for name in seconds if seconds[name] <= CLOSE * min(seconds.values())}
        best = take_turns({**ours, **close})
        winner = min(close, key=best.__getitem__)
        for name, trial in ours.items():
            if abs(trial.time()[1].values.array - values).max() > error:
                raise SystemExit(f"{name}: our values differ on {mdp} at γ = {gamma}.")
            results[name] = Result(best[name], best[winner], winner)

    built: dict[str, Trial] = {}
    for form, model in peers.quantecon_models(mdp, gamma).items():
        built |= quantecon_trials(partial(lambda same: same, model), error, form)
    solving = partial(solve, gamma=gamma)
    ours = {"Repeated": Trial(solving, lambda: mdp), "First": Trial(solving, partial(unused_copy, mdp))}
    final(ours, built | mdpsolver_trials(mdp, gamma, error, tables))

    rewards, transitions, states, actions = peers.state_action_form(mdp)
    program = partial(DiscreteDP, rewards, transitions, gamma, states, actions)
    final({"Sparse": Trial(lambda: solving(read(program())))}, quantecon_trials(program, error, "sparse"))

    if len(mdp.states) ** 2 * len(mdp.actions) <= peers.MOST_DENSE_CELLS:
        chances, paid = to_arrays(mdp, "quantecon")
        product = partial(DiscreteDP, paid, chances, gamma)
        theirs = quantecon_trials(product, error, "dense")
        theirs |= quantecon_trials(lambda: product().to_sa_pair_form(), error, "made sparse")
        final({"Dense": Trial(lambda: solving(read((chances, paid), library="quantecon")))}, theirs)
    return results


def rows(
    races: Mapping[str, Mapping[float, Mapping[str, Result]]], columns: list[str]
) -> Iterator[list[str]]:
    ratios: dict[str, list[float]] = {column: [] for column in columns}
    for name, by_gamma in races.items():
        row = [name]
        for column in columns:
            if column not in by_gamma[SHOWN]:
                row += ["", ""]
                continue
            own = [each[column].theirs / each[column].ours for each in by_gamma.values()]
            row += [duration(by_gamma[SHOWN][column].ours), f"{min(own):.1f}–{times(max(own))}"]
            ratios[column] += own
        yield [*row, by_gamma[SHOWN][columns[0]].method]
    for name, measure in (("Geometric mean", statistics.geometric_mean), ("Least", min)):
        cells = (("", times(measure(own)) if own else "") for own in ratios.values())
        yield [name, *(cell for pair in cells for cell in pair), ""]


def compare(title: str, models: Mapping[str, Callable[[], MDP]]) -> None:
    races = {}
    for name, build in models.items():
        mdp = build()
        tables, out = peers.mdpsolver_tables(mdp), set[tuple[str, str]]()
        races[name] = {gamma: race(mdp, gamma, tables, out) for gamma in GAMMAS}
    for start, columns in (("a built model", ["Repeated", "First"]), ("arrays", ["Sparse", "Dense"])):
        header = ["Model", *(cell for column in columns for cell in (column, "Speed-up")), "Best peer"]
        print_table(f"Solving from {start}: {title}", header, rows(races, columns))


def main() -> None:
    for build in (MAIN["FrozenLake 8×8"], partial(DENSE["Dense 300"], 20)):  # compiles each side's loops
        race(mdp := build(), 0.9, peers.mdpsolver_tables(mdp), set())
    compare("the benchmark models", MAIN)
    compare("further models", HELD_OUT | DENSE)


if __name__ == "__main__":
    main()
