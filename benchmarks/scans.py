"""What the peers do in place of a curve or regions: solve at each γ, starting from the last answer."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP

from benchmarks.peers import (
    MDPSOLVER_SETTINGS,
    QUANTECON_SETTINGS,
    mdpsolver_model,
    mdpsolver_tables,
    quantecon_models,
)
from mdpcore import MDP
from mdpcore.arrays import Floats

GAMMAS = np.linspace(0.005, 0.995, 200)
ACCURACY = 1e-9  # of the largest value at each γ
TRIES = 3  # of the best peer, and so of our side

Scan = Iterator[tuple[Floats, float]]  # per γ: the values, and the seconds that they took


def _quantecon(model: DiscreteDP, options: Mapping[str, Any], tolerances: Floats) -> Scan:
    values, only_policy = None, np.zeros(model.num_states, dtype=int)
    for gamma, tolerance in zip(GAMMAS, tolerances, strict=True):
        model.beta = gamma
        began = time.perf_counter()
        if options["method"] == "pi" and model.num_sa_pairs == model.num_states:
            values = model.evaluate_policy(only_policy)
        else:
            values = model.solve(v_init=values, epsilon=2 * tolerance, **options).v
        yield values, time.perf_counter() - began


def _mdpsolver(mdp: MDP, options: Mapping[str, Any], tolerances: Floats) -> Scan:
    """It must load the model again for each γ. That is not timed."""
    tables, warm = mdpsolver_tables(mdp), {}
    for gamma, tolerance in zip(GAMMAS, tolerances, strict=True):
        model = mdpsolver_model(tables, gamma)
        began = time.perf_counter()
        model.solve(tolerance=tolerance, makeFinalCheck=False, **options, **warm)
        seconds = time.perf_counter() - began
        warm = {"initPolicy": model.getPolicy(), "initValueVector": model.getValueVector()}
        yield np.array(warm["initValueVector"]), seconds


def best_scan(mdp: MDP, reference: Floats) -> tuple[str, float]:
    """The quickest peer method that matches the reference values at `GAMMAS`, and its seconds."""
    tolerances = ACCURACY * abs(reference).max(axis=1).clip(min=1e-300)
    scans: dict[str, Callable[[], Scan]] = {
        f"QuantEcon {name}, {form}": partial(_quantecon, model, options, tolerances)
        for form, model in quantecon_models(mdp, 0.5).items()
        for name, options in QUANTECON_SETTINGS.items()
    }
    for name, options in MDPSOLVER_SETTINGS.items():
        scans[f"mdpsolver {name}"] = partial(_mdpsolver, mdp, options, tolerances)

    def attempt(name: str, to_beat: float) -> float:
        total = 0.0
        for (values, seconds), right, tolerance in zip(scans[name](), reference, tolerances, strict=True):
            total += seconds
            if total > to_beat or abs(values - right).max() > 2 * tolerance:
                return math.inf
        return total

    winner, best = "none", math.inf
    for name, scan in scans.items():
        next(scan())  # compiles
        if (seconds := attempt(name, best)) < best:
            winner, best = name, seconds
    for _ in range(TRIES - 1 if winner in scans else 0):
        best = min(best, attempt(winner, best))
    return winner, best
