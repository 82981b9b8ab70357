import pickle

import numpy as np
import pytest

from mdpcore import MDP, ModelError, evaluate, examples, path_search, sample_paths, solve
from mdpcore.learning import try_policy
from mdpcore.model.policy import Policy
from mdpcore.model.table import text_table
from mdpcore.project.draft import Draft
from mdpcore.project.parts import State
from mdpcore.sampling import summarise
from tests.models import case, random_rows

BEST = {"0": "1", "1": "2", "2": "7", "3": "2", "4": "5", "5": "1", "6": "5"}


def test_a_path_has_states_actions_and_rewards():
    paths = pickle.loads(pickle.dumps(sample_paths(case("shortest_path"), BEST, 3)))
    assert len(paths) == len(list(paths)) == 3 and len(paths[1:]) == 2
    path = paths[-1]
    assert (path.states, path.actions, path.rewards) == (list("0127"), list("127"), [0, 0, 100])
    assert path.ended and path.running_returns(0.9) == pytest.approx([0, 0, 0, 81])


@pytest.mark.parametrize("seed", range(12))
def test_sampled_returns_agree_with_evaluate(seed):
    mdp = MDP(random_rows(seed, states=5, actions=3, outcomes=4), start={"s0": 1, "s3": 3})
    summary = summarise(sample_paths(mdp, Policy.uniform(mdp), 4000, seed, step_limit=80), 0.8)
    assert abs(summary.mean - evaluate(mdp, Policy.uniform(mdp), 0.8).expected_reward) < 1.8 * summary.margin
    assert summary.visits.sum() == summary.traffic.sum() + 4000


def test_the_interval_covers_the_exact_value_95_times_in_100():
    mdp = case("dead_end")
    exact = evaluate(mdp, {}, 0.9).expected_reward
    summaries = [summarise(sample_paths(mdp, {}, 100, seed), 0.9) for seed in range(400)]
    assert 0.92 < np.mean([abs(summary.mean - exact) < summary.margin for summary in summaries]) < 0.98


@pytest.mark.parametrize("seed", range(6))
def test_paths_follow_a_plan_with_a_horizon(seed):
    mdp = MDP(random_rows(seed, states=5, actions=3, outcomes=3))
    plan = solve(mdp, 1, horizon=4)
    paths = sample_paths(mdp, plan, 4000, seed)
    summary = summarise(paths, 1)
    assert summary.lengths.max() <= 4 and not summary.cut_off.any()
    assert abs(summary.mean - plan.expected_reward) <= 1.8 * summary.margin + 1e-12


def test_a_plan_picks_by_the_steps_left():
    mdp = case("left_or_right")
    assert sample_paths(mdp, solve(mdp, 1, horizon=3), 1)[0].actions == ["right", "back", "left"]
    with pytest.raises(ModelError, match="another model"):
        sample_paths(case("student"), solve(mdp, 1, horizon=4), 1)


def test_a_step_limit_cuts_paths_off():
    mdp = case("shortest_path")
    paths = sample_paths(mdp, Policy.uniform(mdp), 2000, step_limit=15)
    summary = summarise(paths, 0.9)
    assert summary.cut_off.tolist() == [path.states[-1] != "7" for path in paths]
    assert 0 < summary.cut_off.sum() < 2000 and set(summary.lengths[summary.cut_off]) == {15}
    assert summary.shortest.path.states == list("0127")
    assert summary.returns == pytest.approx([path.running_returns(0.9)[-1] for path in paths])


@pytest.mark.parametrize("copies", [1, 300])
def test_draws_follow_the_probabilities_in_small_and_large_models(copies):
    weights = np.arange(80) % 4
    rows = [
        (f"s{s}", "go", f"to {at}", w / weights.sum(), at)
        for s in range(copies)
        for at, w in enumerate(weights)
    ]
    rows += [(f"t{s}", "go", "s0", 1, 0) for s in range(10 * (copies - 1))]
    paid = sample_paths(MDP(rows), {}, 40_000).returns(1).astype(int)
    assert np.bincount(paid) / len(paid) == pytest.approx(weights / weights.sum(), rel=0.2)


def test_routes_are_counted():
    summary = summarise(sample_paths(case("dead_end"), {}, 4000), 1)
    assert ["".join(route.path.states) for route in summary.routes[:2]] == ["abc", "ababc"]
    assert [route.count / 4000 for route in summary.routes[:2]] == pytest.approx([0.5, 0.25], abs=0.03)
    assert [route.mean_return for route in summary.routes[:2]] == [5, 6]


def test_a_start_that_is_an_ending_gives_paths_with_no_moves():
    paths = sample_paths(MDP([("a", "x", "b", 1, 1)], start="b"), {}, 5)
    assert [(path.states, path.rewards) for path in paths] == [(["b"], [])] * 5
    assert (summarise(paths, 0.9).mean, summarise(paths, 0.9).margin) == (0, 0)


def test_a_seed_gives_the_same_paths_whatever_their_number():
    mdp = examples.load("weather")
    few, many, other = (sample_paths(mdp, {}, count, seed) for count, seed in ((3, 1), (9000, 1), (3, 2)))
    assert few[2].states == many[2].states != other[2].states


def test_bad_arguments_are_named():
    with pytest.raises(ModelError, match="number of paths"):
        sample_paths(case("dead_end"), {}, -1)
    with pytest.raises(ModelError, match="no action is chosen"):
        sample_paths(case("hungry_thirsty"), {}, 1)


@pytest.mark.parametrize("horizon", [None, 5])
@pytest.mark.parametrize("seed", range(5))
def test_the_exact_figures_agree_with_the_sampled_ones(seed, horizon):
    mdp = MDP(
        [*random_rows(seed, states=5, actions=2, outcomes=3), ("s0", "out", "end", 1, 9)], goals=["end"]
    )
    for policy in (Policy.uniform(mdp), None):
        trial = try_policy(mdp, policy, 0.9, 10_000, seed, step_limit=300, horizon=horizon)
        finite = np.isfinite(trial.visits)
        assert trial.shares == pytest.approx(trial.chances, abs=0.025)
        assert trial.sampled.reached.mean() == pytest.approx(trial.goal_chance, abs=0.02)
        assert trial.sampled.visits[finite] / 10_000 == pytest.approx(
            trial.visits[finite], rel=0.06, abs=0.03
        )
        if finite.all():
            assert trial.sampled.lengths.mean() == pytest.approx(trial.expected_steps, rel=0.05)


@pytest.mark.parametrize(
    ("name", "goal"), [("world-4x3", "r0c3"), ("frozen-lake-4x4", "r3c3"), ("gambler", "100")]
)
def test_pits_and_holes_are_no_goals(name, goal):
    mdp = examples.load(name)
    trial = try_policy(mdp, Policy.uniform(mdp), 0.9, 2000)
    assert 0 < trial.goal_chance == trial.visits[mdp.index[goal]] < 0.6
    assert goal in trial.sampled.shortest.path.states


def test_path_search_takes_its_goals_as_labels():
    mdp = examples.load("shortest-path")
    assert path_search(mdp, goals=[7]).path.states[-1] == "7"
    with pytest.raises(ModelError, match="no state"):
        path_search(mdp, goals=[8])


FORK = [("start", "", "hall", 0.5, 0), ("start", "", "dead end", 0.5, 0), ("hall", "", "exit", 1, 0)]


def test_only_a_marked_goal_is_a_goal():
    mdp = Draft(text_table(FORK), {"start": State(start="1"), "exit": State(goal=True)}).mdp
    trial = try_policy(mdp, None, 0.9, 2000)
    assert trial.goal_chance == 0.5 == pytest.approx(trial.sampled.reached.mean(), abs=0.04)
    assert path_search(mdp).path.states == ["start", "hall", "exit"]
    assert MDP(FORK, goals=["exit"]).fingerprint != MDP(FORK).fingerprint


def test_a_marked_goal_counts_though_another_may_pay():
    mdp = examples.load("maximisation-bias")
    assert np.array(mdp.states)[mdp.goals].tolist() == ["safe", "played"]


def test_with_no_marks_no_ending_is_called_a_goal():
    trial = try_policy(MDP(FORK), None, 0.9, 100)
    assert trial.goal_chance == 0 and not trial.sampled.reached.any()
    assert path_search(MDP(FORK)).target == "an ending"


@pytest.mark.parametrize("horizon", [None, 50])
def test_a_state_that_stays_put_for_nothing_ends_a_path(horizon):
    mdp = MDP([("a", "", "a", 0.5, 1), ("a", "", "home", 0.5, 1), ("home", "", "home", 1, 0)])
    trial = try_policy(mdp, None, 1, 4000, horizon=horizon)
    assert trial.expected_steps == pytest.approx(2) == trial.visits[0] and trial.visits[1] == pytest.approx(1)
    assert trial.sampled.lengths.mean() == pytest.approx(2, abs=0.1) and not trial.sampled.cut_off.any()


@pytest.mark.parametrize(("gamma", "step_limit"), [(0.999, None), (0.99999, None), (0.9, 3)])
def test_the_step_limit_does_not_bias_the_mean(gamma, step_limit):
    trial = try_policy(examples.load("weather"), None, gamma, 300, step_limit=step_limit)
    assert trial.completed and abs(trial.sampled.mean - trial.expected_reward) < 1.8 * trial.sampled.margin
