"""Rewards that cancel give 0, and a value that is merely small stays."""

import pytest

from mdpcore import MDP, evaluate, examples, policy_evaluation, policy_iteration, reward_curve, solve
from mdpcore.discount import value_curves


@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.99, 0.9999, 1])
def test_the_middle_of_a_walk(gamma):
    walk = examples.load("random-walk-19")
    middle = walk.pairs(walk.position(10))[0]
    for result in (solve(walk, gamma), evaluate(walk, {}, gamma), policy_iteration(walk, gamma).sweeps[-1]):
        assert (result.values[10], result.q[middle]) == (0, 0)
    assert solve(walk, gamma).expected_reward == reward_curve(walk, {}, [gamma])[0] == 0
    assert value_curves(walk, {}, [gamma])[0, walk.position(10)] == 0


@pytest.mark.parametrize("horizon", [None, 5])
def test_decimals_that_cancel(horizon):
    mdp = MDP([("a", "", "b", 1, -0.3), ("b", "", "c", 1, 0.1), ("c", "", "d", 1, 0.2)])
    assert solve(mdp, 1, horizon).values["a"] == evaluate(mdp, {}, 1, horizon).values["a"] == 0
    assert policy_evaluation(mdp, {}, 1).sweeps[-1].values["a"] == 0


def test_starts_that_cancel():
    mdp = MDP([("a", "", "z", 1, 0.3), ("b", "", "z", 1, -0.1)], start={"a": 1, "b": 3})
    assert solve(mdp, 0.9).expected_reward == solve(mdp, 1).expected_reward == 0


@pytest.mark.parametrize(("gamma", "horizon"), [(0.5, None), (1, None), (1, 3)])
def test_a_small_value_stays(gamma, horizon):
    mdp = MDP([("a", "", "z", 1, 1e-30), ("b", "", "z", 1, -1)])
    assert solve(mdp, gamma, horizon).values["a"] == evaluate(mdp, {}, gamma, horizon).values["a"] == 1e-30
    assert reward_curve(mdp, {}, [gamma]) == pytest.approx([1e-30], abs=0)
