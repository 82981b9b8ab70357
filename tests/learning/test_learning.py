import pickle
from dataclasses import asdict, replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from mdpcore import MDP, ModelError, Settings, evaluate, examples, learn, path_search, progress, sample_paths
from mdpcore.learning import METHODS, TEXTBOOK, learn_at_each, one_update, review
from mdpcore.learning.policies import softmax_policy
from mdpcore.learning.training import MOST_SNAPSHOTS, SNAPSHOT_NUMBERS
from mdpcore.sampling import summarise
from tests.models import CASES, EXPECTED, case, random_rows

SHORT = Settings(episodes=4000, updates=30, step_limit=44)
FIRST_SIX = METHODS[:6]  # their defaults promise a result
SMALL_CASES = [name for name in EXPECTED if len(case(name).states) <= 20]


def test_reinforce_learns_the_shortest_path_with_every_seed():
    mdp = examples.load("shortest-path")
    for seed in range(20):
        policy = learn(mdp, 0.9, seed=seed).policy
        assert evaluate(mdp, policy, 0.9).expected_reward >= 0.99 * 81
        assert summarise(sample_paths(mdp, policy, 50, seed), 0.9).routes[0].path.states == list("0127")


@pytest.mark.parametrize(("gamma", "best", "action"), [(0.5, 2, "E"), (0.9, 3280 / 271, "CE")])
def test_reinforce_follows_the_discount_with_every_seed(gamma, best, action):
    mdp = examples.load("hungry-thirsty")
    for seed in range(20):
        policy = learn(mdp, gamma, seed=seed).policy
        assert evaluate(mdp, policy, gamma).expected_reward >= 0.99 * best
        assert policy.chances("H")[action] > 0.99


@pytest.mark.parametrize("method", FIRST_SIX)
def test_each_method_closes_the_gap_on_the_small_cases(method):
    def median_is_enough(mdp):
        """Stops at a majority of five seeds."""
        verdicts = []
        while max(verdicts.count(True), verdicts.count(False)) < 3:
            verdicts.append(review(learn(mdp, 0.9, method, len(verdicts))).gap_closed >= 0.95)
        return verdicts[-1]

    choosing = [name for name in SMALL_CASES if np.diff(case(name).state_offsets).max() > 1]
    assert [name for name in choosing if not median_is_enough(case(name))] == []


@pytest.mark.parametrize("method", FIRST_SIX)
def test_each_method_reaches_the_goal_on_the_cliff(method):
    mdp = examples.load("cliff-walk")
    paths = sample_paths(mdp, learn(mdp, 0.9, method).policy, 200, step_limit=20)
    assert np.mean([path.ended for path in paths]) > 0.95


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["world_4x3", "grid_4x4", "taxicab"])
def test_scaling_the_rewards_changes_nothing(name, method):
    table = pd.read_csv(CASES / f"{name}.csv", dtype=str)
    run = learn(case(name), 0.9, method, settings=SHORT)
    for factor in (1e6, 1e-6):
        scaled = MDP(table.assign(reward=[float(Fraction(text)) * factor for text in table["reward"]]))
        other = learn(scaled, 0.9, method, settings=SHORT)
        assert other.steps == run.steps
        assert np.array_equal(other.policy.probabilities, run.policy.probabilities)


AWKWARD = {
    "huge rewards": case("huge_rewards"),
    "no rewards": case("no_rewards"),
    "never ends": case("never_ends"),
    "a trap": case("avoidable_trap"),
    "no choices": MDP([("a", "go", "a", 0.5, 1), ("a", "go", "b", 0.5, 0)]),
    "starts at its end": MDP([("a", "x", "b", 1, 1), ("a", "y", "b", 1, 0)], start="b"),
    "costs": examples.load("overhaul"),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_models_give_no_nan(name, method):
    mdp = AWKWARD[name]
    for gamma in (0, 0.9, 1):
        for settings in (Settings(episodes=200, updates=5), replace(TEXTBOOK, episodes=5, updates=5)):
            run = learn(mdp, gamma, method, settings=settings)
            scored = review(run)
            assert all(np.isfinite(snapshot.weights).all() for snapshot in run.snapshots)
            assert run.policy.probabilities.sum() == pytest.approx(len(run.policy))
            assert not np.isnan([*scored.curve, *scored.losses, scored.gap_closed]).any()
            assert np.isfinite(one_update(run, -1).after).all()


@pytest.mark.parametrize("method", FIRST_SIX)
def test_the_ends_of_the_range_of_discounts(method):
    mdp = case("shortest_path")  # at γ = 1, pacing for free ties with walking on
    assert review(learn(mdp, 1, method)).reached > 99
    assert review(learn(case("hungry_thirsty"), 0, method)).gap_closed > 0.99
    endless = review(learn(case("hungry_thirsty"), 1, method))
    assert endless.per_step and endless.optimum == pytest.approx(4 / 3)
    assert endless.gap_closed > 0.95


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_gives_one_run(method):
    first, again, other = (learn(case("taxicab"), 0.9, method, seed, SHORT) for seed in (1, 1, 2))
    assert np.array_equal(first.weights, pickle.loads(pickle.dumps(again)).weights)
    same = np.array_equal(first.weights, other.weights) and first.values == other.values
    assert same == (first.steps == 0)


@pytest.mark.parametrize("name", ["frozen-lake-4x4", "gambler"])
def test_free_loops_keep_no_overestimate_of_q_without_a_discount(name):
    scored = review(learn(examples.load(name), 1, "q-learning"))
    assert scored.reached > 0.9 * scored.optimum


def test_snapshots_are_spaced_logarithmically_in_bounded_memory():
    counts = [snapshot.count for snapshot in learn(case("student"), 0.9).snapshots]
    assert counts[0] == 0 and counts[-1] == 400_000 and 30 <= len(counts) <= MOST_SNAPSHOTS
    ratios = np.diff(np.log(counts[10:]))
    assert ratios.min() > 0 and ratios.max() < 3 * ratios.min()
    large = MDP([(state, action, state + 1, 1, action) for state in range(40_000) for action in (0, 1)])
    kept = learn(large, 0.9, settings=Settings(episodes=5000)).snapshots
    assert len(kept) >= 3 and sum(s.weights.size + 2 * s.values.size for s in kept) <= SNAPSHOT_NUMBERS


def finite_differences(mdp, weights, gamma):
    def worth(change):
        return evaluate(mdp, softmax_policy(mdp, weights + change), gamma).expected_reward

    return np.array([(worth(step) - worth(-step)) / 2e-5 for step in 1e-5 * np.eye(len(weights))])


@pytest.mark.parametrize("baseline", [False, True])
def test_the_sampled_gradient_agrees_with_finite_differences(baseline):
    mdp = MDP(random_rows(5, states=3))
    run = learn(mdp, 0.7, settings=Settings(episodes=40, baseline=baseline, step_limit=60))
    samples = np.array([one_update(run, -1, seed).gradient for seed in range(4000)])
    errors = samples.std(0) / np.sqrt(len(samples))
    exact = finite_differences(mdp, run.weights, 0.7)
    assert np.all(np.abs(samples.mean(0) - exact) <= 3.5 * errors)
    assert np.abs(exact / errors).max() > 10


def test_the_exact_gradient_agrees_with_finite_differences():
    mdp = MDP(random_rows(5, states=3))
    run = learn(mdp, 0.7, "exact-gradient", settings=Settings(updates=2))
    assert one_update(run, -1).gradient == pytest.approx(finite_differences(mdp, run.weights, 0.7), abs=1e-7)


def test_the_natural_gradient_is_the_advantage():
    mdp = case("taxicab")
    update = one_update(learn(mdp, 0.9, "natural-gradient", settings=Settings(updates=1)), -1)
    before = evaluate(mdp, update.policy_before, 0.9)
    assert update.gradient == pytest.approx(before.values.array[mdp.pair_states] - before.q)


def test_a_textbook_update_by_hand():
    mdp = case("shortest_path")
    run = learn(mdp, 0.9, seed=3, settings=replace(TEXTBOOK, episodes=1))
    update = one_update(run, seed=3)
    rewards, gradient = update.path.rewards, np.zeros(len(mdp.pair_states))
    for t, pair in enumerate(update.path.pairs):
        later = sum(0.9**k * reward for k, reward in enumerate(rewards[t:]))
        assert update.targets[t] == pytest.approx(later)
        gradient[mdp.pairs(mdp.pair_states[pair])] += 0.9**t * later / 8
        gradient[pair] -= 0.9**t * later
    assert update.gradient == pytest.approx(gradient)
    assert update.after == pytest.approx(0.01 * gradient)
    assert np.array_equal(run.weights, update.after)


@pytest.mark.parametrize("method", ["q-learning", "sarsa"])
def test_a_temporal_difference_update_by_hand(method):
    mdp = case("taxicab")
    update = one_update(learn(mdp, 0.9, method, settings=SHORT), 5, seed=1, step_limit=60)
    q, path = update.before.copy(), update.path
    for t, pair in enumerate(path.pairs[:-1]):
        later = q[path.pairs[t + 1]] if method == "sarsa" else q[mdp.pairs(path.positions[t + 1])].max()
        assert (update.estimates[t], update.targets[t]) == pytest.approx(
            (q[pair], path.rewards[t] + 0.9 * later)
        )
        q[pair] += update.step_size * (update.targets[t] - q[pair])


def test_with_a_fixed_epsilon_sarsa_keeps_off_the_cliff_edge():
    mdp, settings = examples.load("cliff-walk"), replace(TEXTBOOK, episodes=3000, step_limit=500)
    bold, careful = (review(learn(mdp, 1, method, settings=settings)) for method in ("q-learning", "sarsa"))
    assert bold.reached == -13 and careful.reached in (-15, -17)
    assert careful.caution.learned > careful.caution.optimal and not careful.fell_short
    assert review(learn(mdp, 0.9, "sarsa", settings=replace(settings, episodes=2))).fell_short


@pytest.mark.parametrize("method", ["td-prediction", "mc-prediction"])
@pytest.mark.parametrize("name", ["weather", "random-walk-19", "student", "overhaul"])
def test_prediction_ends_near_the_exact_values(name, method):
    project = examples.project(name)
    scored = review(learn(project.mdp, project.gamma, method))
    assert scored.errors[-1] < 0.03 * scored.errors[0] and not scored.fell_short


def test_the_softmax_of_q_sharpens_to_the_greedy_policy():
    run = learn(case("huge_rewards"), 0.9, "q-learning", settings=SHORT)
    assert run.policy["s"] == "bigger"
    assert run.policy_at(-1, temperature=1).chances("s")["bigger"] == pytest.approx(1 / (1 + np.exp(-1)))


def test_the_losses_add_up_to_the_shortfall():
    scored = review(learn(case("world_4x3"), 0.9, settings=Settings(episodes=20)))
    assert scored.fell_short and len(scored.differing) > 3
    assert scored.losses.sum() == pytest.approx(scored.optimum - scored.reached)


@pytest.mark.parametrize("prize", [100, 0])
def test_an_awful_action_does_not_flatter_a_poor_policy(prize):
    rows = [(at, "go", at + 1, 1, prize * (at == 9)) for at in range(10)]
    rows += [
        (at, *way)
        for at in range(10)
        for way in [("quit", "out", 1, prize / 5 - 10), ("crash", "out", 1, -1e6)]
    ]
    run = learn(MDP(rows), 0.9, "natural-gradient")
    scored = review(run)
    assert not scored.fell_short
    poor = replace(scored, curve=np.array([scored.curve[0], scored.optimum - 5]))
    assert poor.gap_closed > 0.9999 and poor.fell_short


def test_one_update_takes_the_step_size_of_its_run():
    run = learn(case("student"), 0.9, settings=replace(TEXTBOOK, step_size=0.3, episodes=1))
    assert one_update(run).step_size == 0.3 and np.array_equal(one_update(run).after, run.weights)


def test_states_off_the_path_are_rarely_visited():
    run = learn(case("shortest_path"), 0.9)
    assert sorted(np.array(run.mdp.states)[run.rarely_visited()]) == list("3456")
    assert not run.rarely_visited(0).any()
    assert run.snapshots[-1].mean_return == pytest.approx(81, abs=0.2)


def test_learners_change_curve_at_the_crossing():
    reached = learn_at_each(examples.load("hungry-thirsty"), [0.6, 0.72, 0.78, 0.9])
    assert [at.policy.chances("H")["CE"] > 0.5 for at in reached] == [False, False, True, True]
    assert reached[-1].expected_reward == pytest.approx(3280 / 271, rel=1e-3)


def test_path_search_finds_the_path_and_does_not_learn():
    mdp = examples.load("shortest-path")
    searches = [path_search(mdp, seed) for seed in range(30)]
    assert {tuple(search.path.states) for search in searches} == {tuple("0127")}
    assert 2 <= np.median([search.best for search in searches]) <= 9
    reached = np.array([search.reached for search in searches])
    assert [reached[:, :50].mean(), reached[:, 50:].mean()] == pytest.approx([0.5, 0.5], abs=0.1)
    assert all(-1 not in path.rewards and len(path.rewards) <= 10 for path in searches[0].paths)
    assert str(searches[0]) == f"found 0 → 1 → 2 → 7 after {searches[0].best} runs"
    last_row = searches[0].weights[mdp.pairs(mdp.index["2"])]
    assert sorted(last_row) == pytest.approx([-87.5, 0, 0, *[0.875] * 5])


def test_path_search_without_a_goal_says_so():
    assert str(path_search(case("hungry_thirsty"))) == "found no path to a goal in 100 runs"


@pytest.mark.parametrize(
    "wrong",
    [
        {"episodes": 0},
        {"episodes": 2.5},
        {"batch": True},
        {"step_size": np.nan},
        {"exploration": "1"},
        {"baseline": 1},
    ],
)
def test_bad_settings_are_named(wrong):
    with pytest.raises(ModelError, match=next(iter(wrong))):
        Settings(**wrong)


def test_settings_hold_plain_numbers():
    stored = asdict(Settings(episodes=np.int64(5), step_size=Fraction(1, 2), batch=1e2))
    assert [(type(stored[name]), stored[name]) for name in ("episodes", "step_size", "batch")] == [
        (int, 5),
        (float, 0.5),
        (int, 100),
    ]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"method": "dqn"}, "Pick one of reinforce"),
        ({"seed": -1}, "seed"),
        ({"gamma": 1.5}, "discount"),
        ({"method": "sarsa", "settings": Settings(step_size=2)}, "at most 1"),
    ],
)
def test_bad_arguments_are_named(wrong, message):
    with pytest.raises(ModelError, match=message):
        learn(case("student"), **{"gamma": 0.9} | wrong)


@pytest.mark.parametrize("method", METHODS)
def test_a_listener_stops_training(method):
    def stop(share):
        if share > 0:
            raise TimeoutError

    with progress.listen(stop), pytest.raises(TimeoutError):
        learn(case("taxicab"), 0.9, method, settings=Settings(episodes=10_000_000))


def test_a_snapshot_is_worth_the_same_whether_or_not_it_is_the_last():
    maze = examples.load("dyna-maze")
    short, longer = (
        learn(
            maze,
            0.95,
            "dyna-q",
            settings=Settings(episodes=count, planning=50, adaptive=False, random_starts=0),
        )
        for count in (2, 3)
    )
    assert (short.weights == longer.snapshots[2].weights).all()
    assert review(short).reached == review(longer).curve[2] > 0
