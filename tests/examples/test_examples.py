"""The gallery: its models against the tables in cases/, and the worth of their policies."""

from importlib.resources import files

import numpy as np
import pytest
from pytest import approx

from mdpcore import ModelError, evaluate, examples, learn, policy_iteration, policy_regions, solve
from mdpcore.learning import TEXTBOOK
from tests.models import EXPECTED, case

# Each example's case, and the case's name for each state where that differs.
SAME_AS = {
    "shortest-path": ("shortest_path", {}),
    "paid-edges": ("shortest_path_paid_edges", {}),
    "hungry-thirsty": ("hungry_thirsty", {}),
    "world-4x3": ("world_4x3", {}),
    "cliff-walk": ("cliff_walk", {}),
    "frozen-lake-8x8": ("frozen_lake_8x8", {f"r{at // 8}c{at % 8}": str(at) for at in range(64)}),
    "grid-5x5": ("grid_5x5", {"A": "r0c1", "B": "r0c3", "A'": "r4c1", "B'": "r2c3"}),
    "left-or-right": ("left_or_right", {}),
    "policy-returns": ("policy_returns", {}),
    "two-states": ("puterman_two_state", {}),
    "student": (
        "student",
        {"Class 1": "C1", "Class 2": "C2", "Class 3": "C3", "Phone": "FB", "Asleep": "Sleep"},
    ),
    "forest": ("forest", {"young": "0", "grown": "1", "old": "2"}),
    "overhaul": ("overhaul", {}),
    "taxicab": ("taxicab", {}),
    "gambler": ("gambler", {}),
}


def worth(name, policy, gamma, **parameters):
    project = examples.project(name).with_parameters(**parameters)
    return evaluate(project.mdp, project.policy(policy), gamma).expected_reward


def best(name, state, gamma=0.9, **parameters):
    return list(solve(examples.project(name).with_parameters(**parameters).mdp, gamma).best_actions[state])


def switch_points(name):
    return [float(region.low) for region in policy_regions(examples.load(name))][1:]


def test_every_file_is_listed():
    stored = {
        path.name.removesuffix(".json") for path in files(examples).iterdir() if path.name.endswith(".json")
    }
    assert stored == set(examples.names())


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ModelError, match="hungry-thirsty"):
        examples.project("../project")


@pytest.mark.parametrize("name", examples.names())
def test_an_example_is_complete(name):
    project = examples.project(name)
    assert project.about.description and project.about.source
    assert not project.draft.checked.notes
    policies = {project.policy(policy).probabilities.tobytes() for policy in project.policies}
    has_choices = len(project.mdp.pair_states) > (~project.mdp.ends).sum()
    assert len(policies) == len(project.policies) >= 2 * has_choices


@pytest.mark.parametrize("name", SAME_AS)
def test_an_example_has_the_action_values_of_its_case(name):
    mdp, (table, renamed) = examples.load(name), SAME_AS[name]
    other = case(table)
    assert {renamed.get(state, state) for state in mdp.states} == set(other.states)
    ours, theirs = solve(mdp, 0.9).q, solve(other, 0.9).q
    for at, state in enumerate(mdp.states):
        pairs = other.pairs(other.index[renamed.get(state, state)])
        assert sorted(ours[mdp.pairs(at)]) == approx(sorted(theirs[pairs]), abs=1e-7)


@pytest.mark.parametrize(
    ("name", "policy", "gamma", "value", "within"),
    [
        ("shortest-path", "Direct", 0.9, 81, 1e-7),
        ("hungry-thirsty", "Compulsive", 0.75, 4, 1e-7),
        ("world-4x3", "Long way round", 1, 0.705, 5e-4),
        ("frozen-lake-4x4", "Careful", 0.99, 0.542026, 1e-6),
        ("frozen-lake-4x4", "Careful", 1, 0.82, 5e-3),
        ("frozen-lake-4x4", "As if dry", 1, 0.04, 5e-3),
        ("frozen-lake-8x8", "Careful", 0.99, 0.414640, 1e-6),
        ("student", "Study", 1, 6, 1e-7),
        ("student", "Coin toss", 1, -1.3, 0.05),
        ("riverswim", "Swim", 0.9, 1530.964, 1e-3),
        ("riverswim", "Drift", 0.9, 50, 1e-7),
        ("gambler", "Bold", 1, 0.4, 1e-7),
        ("gambler", "Timid", 1, 0, 1e-7),
    ],
)
def test_policies_are_worth_what_the_gallery_says(name, policy, gamma, value, within):
    assert worth(name, policy, gamma) == approx(value, abs=within)


@pytest.mark.parametrize(
    ("name", "state", "parameter", "below", "above", "actions"),
    [
        ("recycling-robot", "low", "beta", "0.863", "0.864", ["recharge", "search"]),
        ("forest", "grown", "fire", "0.765", "0.77", ["wait", "cut"]),
        ("bridge", "r1c1", "slip", "0.01694", "0.01696", ["right", "left"]),
    ],
)
def test_thresholds_lie_where_the_gallery_says(name, state, parameter, below, above, actions):
    assert best(name, state, **{parameter: below}) + best(name, state, **{parameter: above}) == actions


def test_exploring_makes_the_inland_route_better():
    assert worth("cliff-walk", "Edge", 0.9) > worth("cliff-walk", "Inland", 0.9)
    assert worth("cliff-walk", "Edge, exploring", 0.9) < worth("cliff-walk", "Inland, exploring", 0.9)


def test_timid_play_wins_with_a_favourable_coin():
    assert worth("gambler", "Timid", 1, p="0.49") < worth("gambler", "Bold", 1, p="0.49")
    assert worth("gambler", "Timid", 1, p="0.51") > worth("gambler", "Bold", 1, p="0.51")


def test_the_large_lake_has_25_switch_points():
    found = switch_points("frozen-lake-8x8")
    assert len(found) == 25
    assert found == approx(EXPECTED["frozen_lake_8x8"]["switch_points"], abs=1e-7)


def test_on_the_small_grid_every_move_costs_1_and_one_improvement_is_enough():
    project = examples.project("grid-4x4")
    assert set(project.mdp.expected_rewards[~project.mdp.ends[project.mdp.pair_states]]) == {-1}
    assert worth("grid-4x4", "Nearer corner", 1) == approx(-3)
    random = evaluate(project.mdp, project.policy("Random"), 1)
    assert [random.values[f"r1c{column}"] for column in range(4)] == approx([-14, -18, -20, -20])
    assert len(policy_iteration(project.mdp, 1, project.policy("Random")).sweeps) == 2


def test_play_from_the_start_meets_every_hand_of_blackjack():
    project = examples.project("blackjack")
    run = learn(project.mdp, 1, "mc-prediction", settings=TEXTBOOK, policy=project.policy("Stick on 20"))
    assert np.count_nonzero(sum(snapshot.visits for snapshot in run.snapshots)) == 200
