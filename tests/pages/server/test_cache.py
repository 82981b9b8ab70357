"""Calls that could differ in their results never share one, and the store stays within its limit."""

import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from mdpcore import MDP, Settings, examples, parameter_regions, solve
from mdpcore.figures import build_scene
from mdpcore.formats import parse_project, project_text
from mdpcore.model.policy import Policy
from mdpcore.project.parts import State
from pages.ui.server.cache import Call, Measure, Store
from pages.ui.server.compute import compute, remember
from pages.what_if.over_parameter import family
from tests.pages.server.work import echo


def key(function, *args):
    return Call(function, args, {}).key


def test_arguments_that_merely_compare_equal_have_keys_of_their_own():
    numbers = [1, 1.0, True, "1", Fraction(1), 0.0, -0.0, None, (1,), [1], {1: 1}, ((1, 1),)]
    orders = [{"a": 1, "b": 2}, {"b": 2, "a": 1}, ("ab", "c"), ("a", "bc")]
    arrays = [np.zeros(2), np.zeros((2, 1)), np.zeros(2, int), np.array([Fraction(0), Fraction(0)])]
    others = [
        np.arange(4).reshape(2, 2),
        np.arange(4).reshape(2, 2).T,
        Settings(),
        Settings(batch=1),
        State(),
    ]
    values = [*numbers, *orders, *arrays, *others]
    assert len({key(echo, value) for value in values}) == len(values)
    assert key(echo, 1) != key(solve, 1) != Call(echo, (), {"x": 1}).key


def test_every_part_of_a_model_is_in_its_key():
    rows = [("a", "go", "b", "1/3", 1), ("a", "go", "a", "2/3", 2), ("b", "go", "a", 1, 0)]
    variants = [MDP(rows), MDP(rows, start="b"), MDP([rows[0], rows[1], ("b", "run", "a", 1, 0)])]
    variants += [MDP([(*rows[0][:4], 2), (*rows[1][:4], 1), rows[2]]), MDP([rows[1], rows[0], rows[2]])]
    variants += [MDP([(*rows[0][:3], "2/3", 1), (*rows[1][:3], "1/3", 2), rows[2]])]
    assert len({key(solve, mdp) for mdp in variants}) == len(variants)
    assert len({key(solve, Policy.uniform(mdp)) for mdp in variants}) == len(variants)
    assert key(solve, MDP(rows)) == key(solve, variants[0])


def test_drafts_that_agree_only_at_today_s_parameter_differ():
    project = examples.project("forest").with_parameters(fire=0)
    rows = project.draft.rows
    other = rows.assign(next_state=rows["next_state"].mask(rows["probability"] == "fire", "old"))
    changed = replace(project, draft=replace(project.draft, rows=other))
    assert key(parameter_regions, project) != key(parameter_regions, changed)


def test_moving_a_state_changes_a_picture_but_no_number():
    draft = examples.project("forest").draft
    moved = draft.placed({"old": (1.0, 2.0)})
    assert key(echo, family(moved, "fire")) == key(echo, family(draft, "fire"))
    assert key(build_scene, moved) != key(build_scene, draft)


@pytest.mark.parametrize("name", ["forest", "world-4x3"])
def test_visitors_who_open_the_same_link_share_results(name):
    one, other = (parse_project(project_text(examples.project(name))) for _ in range(2))
    assert key(parameter_regions, one) == key(parameter_regions, other)
    assert compute(solve, one.mdp, 0.5) is compute(solve, other.mdp, 0.5)


def test_a_closure_is_refused_since_its_name_does_not_say_what_it_does():
    with pytest.raises((AttributeError, pickle.PicklingError)):
        compute(lambda: 1)


def test_the_store_drops_the_least_recently_used():
    store = Store(3_000_000)
    for name in (b"a", b"b", b"c"):
        store.add(name, np.zeros(120_000))
    store.get(b"a")
    store.add(b"d", {"nested": [np.zeros(120_000)]})
    assert [name for name in (b"a", b"b", b"c", b"d") if store.get(name)] == [b"a", b"c", b"d"]
    assert store.size <= store.limit


def test_a_model_counts_once_and_leaves_with_its_last_result():
    mdp, store = examples.load("gambler"), Store(10**7)
    solutions = [solve(mdp, gamma) for gamma in (0.1, 0.2)]
    store.add(b"a", solutions[0])
    with_model = store.size
    store.add(b"b", solutions[1])
    assert store.size - with_model == Measure(solutions[1]).size < with_model / 2
    store.add(b"large", large := np.zeros(2_000_000))
    assert store.size == Measure(large).size


def figure_with_data(size):
    rewards = np.zeros(size)
    return {"data": lambda: rewards}


def test_a_remembered_figure_is_shared_and_what_its_closures_hold_counts():
    assert remember(figure_with_data, 3) is remember(figure_with_data, 3)
    assert Measure(figure_with_data(100_000)).size > 800_000


def test_a_shared_result_can_be_pickled_while_another_visitor_first_uses_it():
    solution = solve(examples.load("hungry-thirsty"), 0.9)

    class Meanwhile:
        def __reduce__(self):
            return dict, (dict(solution.policy),)

    solution = replace(solution, q=Meanwhile())
    assert pickle.loads(pickle.dumps(solution)).q["H"] == "CE"
