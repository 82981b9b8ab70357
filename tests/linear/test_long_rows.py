"""Models whose moves have many outcomes, against dense linear algebra."""

import numpy as np
import pytest

from mdpcore import MDP, evaluate, read, solve
from mdpcore.linear.tables import tables_of
from mdpcore.model.policy import Policy

STATES = 240


def chances_of(kind, random):
    chances = random.random((3, STATES, STATES))
    distance = abs(np.arange(STATES) - np.arange(STATES)[:, None])
    if kind == "scattered":
        chances *= random.random(chances.shape) < 0.1
    elif kind == "banded":
        chances *= distance < 10
    elif kind == "absorbed":
        chances[:, 0] = distance[0] == 0
    elif kind == "shared":
        chances = chances[0][random.integers(20, size=(3, STATES))]
    return chances / chances.sum(axis=2, keepdims=True)


@pytest.mark.parametrize("gamma", [0, 0.9, 0.9999, 0.9999999])
@pytest.mark.parametrize("kind", ["dense", "scattered", "banded", "absorbed", "shared"])
def test_values(kind, gamma):
    random = np.random.default_rng(0)
    chances, paid = chances_of(kind, random), random.normal(size=(STATES, 3))
    mdp = read((chances, paid))
    best = solve(mdp, gamma)
    states, taken = np.arange(STATES), mdp.pair_actions[best.pairs]
    exact = np.linalg.solve(np.eye(STATES) - gamma * chances[taken, states], paid[states, taken])
    error = 1e-14 / (1 - gamma) * abs(exact).max()
    assert best.values.array == pytest.approx(exact, abs=10 * error)
    assert (paid + gamma * (chances @ exact).T).max(axis=1) == pytest.approx(exact, abs=10 * error)
    mixed = np.linalg.solve(np.eye(STATES) - gamma * chances.mean(axis=0), paid.mean(axis=1))
    assert evaluate(mdp, Policy.uniform(mdp), gamma).values.array == pytest.approx(mixed, abs=10 * error)
    assert (len(tables_of(mdp).choices.targets) < len(mdp.next_states)) == (kind == "shared")


@pytest.mark.parametrize("outcomes", [1, 4, 30])
def test_outcomes_are_sorted_and_merged(outcomes):
    reached = np.random.default_rng(0).integers(60, size=(60, outcomes))
    mdp = MDP([(state, "go", to, "", 0) for state in range(60) for to in reached[state]])
    rows = tables_of(mdp).transitions
    assert rows.offsets.tolist() == mdp.transitions.indptr.tolist()
    assert rows.targets.tolist() == mdp.transitions.indices.tolist()
    assert rows.weights == pytest.approx(mdp.transitions.data)
