import itertools
import pickle
import time
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.models import MAIN, engine, growth, inventory, seasons
from mdpcore import MDP, ModelError, evaluate, policy_regions, progress, solve
from mdpcore.discount import Point, value_curves
from mdpcore.discount.regions import exact
from mdpcore.discount.regions.region import regions_between
from mdpcore.discount.regions.runs import Runs
from mdpcore.linear import updates
from mdpcore.linear.evaluator import Evaluator
from tests.models import EXPECTED, case, every_policy, random_rows

SOLVED = [name for name, expected in EXPECTED.items() if "switch_points" in expected]


def points(regions):
    return [float(point) for point in regions.switch_points]


def in_floats(mdp, *ends):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exact, "MOST_STATES", 0)
        regions = policy_regions(mdp, *ends)
    assert not regions.exact
    return regions


def with_roots(*roots):
    """A model in which waiting gains on leaving by Π(γ - root)."""
    gains = np.polynomial.polynomial.polyfromroots(np.array([Fraction(root) for root in roots]))
    rows = [(0, "leave", "end", 1, 0), (0, "wait", 1, 1, gains[0])]
    return MDP(rows + [(at, "go", at + 1, 1, gain) for at, gain in enumerate(gains) if at])


@pytest.mark.parametrize("name", SOLVED)
def test_switch_points_of_the_cases(name):
    mdp, expected = case(name), EXPECTED[name]["switch_points"]
    regions = policy_regions(mdp)
    assert regions.exact == (len(mdp.states) <= 32)
    assert points(regions) == pytest.approx(expected, abs=1e-15 if regions.exact else 1e-10)
    assert points(in_floats(mdp)) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("seed", range(60))
def test_regions_agree_with_trying_every_policy(seed):
    mdp = MDP(random_rows(seed, 4, 2 + seed % 2, 1 + seed % 3, ending=seed % 4 > 0))
    regions = policy_regions(mdp)
    gammas = np.concatenate([np.linspace(float(r.low), float(r.high), 9)[1:-1] for r in regions])
    curves = [(policy, value_curves(mdp, policy, gammas)) for policy in every_policy(mdp)]
    optimum = np.max([values for _, values in curves], axis=0)
    for number, region in enumerate(regions):
        inside = slice(7 * number, 7 * number + 7)
        assert region.is_optimal(region.policy)
        for policy, values in curves:
            assert region.is_optimal(policy) == (abs(values - optimum)[inside].max() < 1e-11)


@pytest.mark.parametrize("seed", range(60))
def test_exact_and_floating_point_regions_agree(seed):
    mdp = MDP(random_rows(seed, 4 + seed % 11, 2 + seed % 3, 1 + seed % 4, ending=seed % 2))
    exact, floats = policy_regions(mdp, 0.001, 0.99999), in_floats(mdp)
    assert exact.exact
    assert points(floats) == pytest.approx(points(exact), abs=1e-8)
    for one, other in zip(exact, floats, strict=True):
        assert np.array_equal(one.best, other.best)


@pytest.mark.parametrize(
    ("roots", "switches"),
    [
        (["1/3", "1/3"], []),
        (["1/3", "1/3", "1/3"], ["1/3"]),
        (["0.6", "0.6", "0.8"], ["0.8"]),
        (["0.7", "0.70001"], ["0.7", "0.70001"]),
        (["0", "0.5", "1"], ["0.5"]),
        (["0.25", "0.5", "0.75", "0.875"], ["0.25", "0.5", "0.75", "0.875"]),
    ],
)
def test_repeated_and_close_roots(roots, switches):
    mdp, expected = with_roots(*roots), [Fraction(switch) for switch in switches]
    assert list(policy_regions(mdp).switch_points) == expected
    assert points(in_floats(mdp)) == pytest.approx(list(map(float, expected)), abs=1e-8)


def test_exact_regions_may_be_narrower_than_floats_can_tell():
    ends = [Fraction(1, 3), Fraction(1, 3) + Fraction(1, 3**40)]
    rows = [(0, "leave", "end", 1, 0), (0, "wait", 1, 1, "1/3 * (1/3 + 1/3^40)")]
    rows += [(1, "go", 2, 1, "-2/3 - 1/3^40"), (2, "go", "end", 1, 1)]
    assert list(policy_regions(MDP(rows)).switch_points) == ends


def test_states_that_switch_together_make_one_point():
    rows = [
        row for k in range(1, 4) for row in ((f"s{k}", "now", "end", 1, k), (f"s{k}", "later", f"t{k}", 1, 0))
    ]
    rows += [
        row for k in range(1, 4) for row in ((f"t{k}", "go", f"u{k}", 1, 0), (f"u{k}", "go", "end", 1, 2 * k))
    ]
    for first, second in (policy_regions(MDP(rows)), in_floats(MDP(rows))):
        assert float(first.high) == pytest.approx(0.5**0.5, abs=1e-12)
        assert second.changes_from(first) == [(f"s{k}", "now", "later") for k in range(1, 4)]


def test_a_far_switch_is_not_drowned_by_step_costs():
    rows = [("s", "a", "a0", 1, -1), ("s", "b", "b0", 1, -1)]
    rows += [(f"{way}{at}", "go", f"{way}{at + 1}", 1, -1) for way in "ab" for at in range(40)]
    rows += [("a40", "go", "a41", 1, 0), ("b40", "go", "b41", 1, -1)]
    rows += [("a41", "go", "end", 1, -1), ("b41", "go", "end", 1, 9)]
    assert points(policy_regions(MDP(rows))) == pytest.approx([0.1], abs=1e-10)


def test_taxi_has_no_switch_point():
    (region,) = regions = policy_regions(MAIN["Taxi"]())
    assert (region.low, region.high) == (regions.low, regions.high) == (0.001, 0.99999)


@pytest.mark.parametrize("mdp", [case("gambler"), case("frozen_lake_8x8"), MDP(random_rows(0, 300, 3, 4))])
def test_regions_of_larger_models_agree_with_solve(mdp):
    regions = policy_regions(mdp)
    for region in regions:
        gamma = (float(region.low) + float(region.high)) / 2
        solution = solve(mdp, gamma)
        assert evaluate(mdp, region.policy, gamma).values.array == pytest.approx(
            solution.values.array, rel=1e-9
        )
        assert solution.best[region.best].all()
    for before, after in pairwise(regions):
        changed = after.changes_from(before)
        assert changed
        assert not (after.best & (before.policy.probabilities > after.policy.probabilities)).any()


def test_an_action_that_is_best_on_both_sides_is_kept():
    rows = [("top", "a", "s", 1, 0), ("top", "b", "twin", 1, 0), ("twin", "go", "t", 1, 0)]
    rows += [("s", "now", "end", 1, 1), ("s", "later", "t", 1, 0), ("t", "go", "end", 1, 2)]
    first, second = policy_regions(MDP(rows))
    assert second.changes_from(first) == [("s", "now", "later")]


def test_ranges():
    mdp = case("policy_returns")
    regions = pickle.loads(pickle.dumps(policy_regions(mdp, 0.25, 0.9)))
    assert [(r.low, r.high, r.policy["s"]) for r in regions] == [(0.25, 0.5, "later"), (0.5, 0.9, "now")]
    assert [r.policy["s"] for r in in_floats(mdp, 0.25, 0.5)] == ["later"]
    assert [r.policy["s"] for r in in_floats(mdp, 0.01, np.nextafter(0.01, 1))] == ["now"]
    assert len(policy_regions(mdp, regions[0].low, regions[0].high)) == 1
    for ends in ((0.5, 0.5), (0.9, 0.1), (-1, 1), (0, 2), (0, "1")):
        with pytest.raises(ModelError, match="γ"):
            policy_regions(mdp, *ends)
    with pytest.raises(ModelError, match="too large for exact"):
        policy_regions(case("gambler"), 0, 0.0001)


def test_long_numbers_and_too_much_work_lead_to_floats(monkeypatch):
    random = np.random.default_rng(0)
    rows = [
        (state, action, random.integers(25), chance, random.normal())
        for state in range(25)
        for action in "ab"
        for chance in random.dirichlet(np.ones(3))
    ]
    assert not policy_regions(MDP(rows)).exact
    monkeypatch.setattr(exact, "MOST_BITS", 500)
    regions = policy_regions(case("hungry_thirsty"))
    assert not regions.exact and points(regions) == pytest.approx([0.75])


def test_exactness_does_not_depend_on_the_clock(monkeypatch):
    for clock in ("thread_time", "process_time", "perf_counter", "monotonic"):
        monkeypatch.setattr(time, clock, itertools.count(step=100.0).__next__)
    assert policy_regions(case("hungry_thirsty")).exact


def test_a_listener_can_stop_the_walk():
    def stop(share):
        if 0.5 < share < 1:
            raise KeyboardInterrupt

    with progress.listen(stop), pytest.raises(KeyboardInterrupt):
        policy_regions(case("frozen_lake_8x8"))


@pytest.mark.parametrize(
    "build", [partial(growth, 60), partial(seasons, 12, 8), partial(engine, 80), partial(inventory, 40, 8)]
)
def test_updates_give_the_regions_of_fresh_evaluations(build, monkeypatch):
    mdp, evaluations, evaluated = build(), [], Evaluator.values
    monkeypatch.setattr(Evaluator, "values", lambda *given: evaluations.append(1) or evaluated(*given))
    updated, with_updates = policy_regions(mdp), len(evaluations)
    monkeypatch.setattr(updates, "MOST_UPDATES", 0)
    fresh = policy_regions(mdp)
    assert with_updates < len(evaluations) / 2
    assert points(updated) == pytest.approx(points(fresh), abs=1e-10)
    for one, other in zip(updated, fresh, strict=True):
        assert np.array_equal(one.best, other.best)


@pytest.mark.parametrize("seed", range(20))
def test_a_state_changes_its_action_as_rarely_as_can_be(seed):
    mdp, random = MDP(random_rows(seed, 5, 3, 1, ending=True)), np.random.default_rng(seed)
    best = random.random((12, len(mdp.pair_states))) < 0.6
    best[:, mdp.first_pairs[~mdp.ends]] |= ~np.logical_or.reduceat(best, mdp.first_pairs[~mdp.ends], axis=1)
    regions = regions_between(mdp, list(map(Point, range(13))), Runs.of(np.packbits(best, axis=1)))
    for region in regions:
        assert np.array_equal(region.best, best[int(region.low) : int(region.high)].all(axis=0))
        assert region.is_optimal(region.policy) and region.policy.is_deterministic
    changed = [state for a, b in pairwise(regions) for state, _, _ in b.changes_from(a)]
    for state in np.flatnonzero(~mdp.ends):
        fewest = np.zeros(len(mdp.pairs(state)))  # changes so far, by the latest action
        for allowed in best[:, mdp.pairs(state)]:
            fewest = np.where(allowed, np.minimum(fewest, fewest.min() + 1), np.inf)
        assert changed.count(mdp.states[state]) == fewest.min()
