from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from mdpcore import ModelError, Settings, evaluate, examples, learn, solve
from mdpcore.figures.stage import to_json
from pages.learn import page as learn_page
from pages.paths import page as paths_page
from pages.ui.controls import training
from pages.ui.server import putting_off
from pages.what_if import over_parameter
from pages.what_if import page as what_if_page


@pytest.fixture(autouse=True)
def nothing_is_known_to_be_quick(monkeypatch):
    monkeypatch.setattr(putting_off, "_quick", set())


@pytest.mark.parametrize(("page", "gamma"), [(learn_page, 0.611), (paths_page, 0.612), (what_if_page, 0.613)])
def test_a_partial_picture_is_given_only_where_allowed_and_only_until_the_work_is_done(page, gamma):
    project = examples.project("world-4x3").with_gamma(gamma)
    with putting_off.allowed() as postponed:
        partial = page.main_stage(project)
    final = page.main_stage(project)
    with putting_off.allowed() as later:
        again = page.main_stage(project)
    assert (len(postponed), len(later)) == (1, 0)
    assert to_json(partial) != to_json(final) == to_json(again)


@pytest.mark.parametrize("method", ["reinforce", "dyna-q", "natural-gradient"])
def test_the_short_training_is_the_one_that_its_settings_give(method):
    project = replace(examples.project("world-4x3"), gamma=0.614, method=method)
    with putting_off.allowed():
        run, settings = training.learned(project)
    assert settings != Settings()
    np.testing.assert_array_equal(run.weights, learn(project.mdp, 0.614, method, 0, settings).weights)


@pytest.mark.parametrize("name", ["frozen-lake-4x4", "short-corridor", "recycling-robot"])
def test_the_coarse_curves_are_exact_at_their_values(name):
    project = examples.project(name).with_gamma(0.615)
    with putting_off.allowed():
        coarse = over_parameter.gather(project)[0]
    final = over_parameter.gather(project)[0]
    assert len(coarse.track.points) < 10 < len(final.track.points)
    for at, value in enumerate(coarse.track.points.tolist()):
        there = project.with_parameters(**{coarse.track.axis.dial: value})
        assert coarse.optimum[at] == pytest.approx(solve(there.mdp, 0.615).expected_reward)
        for each in coarse.competitors:
            assert each.rewards[at] == pytest.approx(
                evaluate(there.mdp, there.policy(each.name), 0.615).expected_reward
            )


def test_work_that_was_quick_the_last_time_is_done_at_once(monkeypatch):
    monkeypatch.setattr(putting_off, "QUICK_SECONDS", float("inf"))
    monkeypatch.setattr(putting_off.st, "rerun", lambda: None)
    with putting_off.allowed() as postponed:
        assert putting_off.put_off("less", pow, 2, 61)
    putting_off.catch_up(postponed)
    with putting_off.allowed():
        assert not putting_off.put_off("less", pow, 2, 62)


def test_a_fault_in_the_partial_picture_leads_to_the_final_one(monkeypatch):
    class Rerun(BaseException):
        pass

    monkeypatch.setattr(putting_off.st, "rerun", Mock(side_effect=Rerun))
    with pytest.raises(Rerun), putting_off.allowed():
        putting_off.put_off("less", pow, 2, 63)
        raise ModelError("The short run diverged.")
