"""A script in a Project: edited, saved, shared, varied and turned into rows."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from mdpcore import ModelError, evaluate, examples, formats, parameter_curves, parameter_regions, read, solve
from mdpcore.project.edits.scripts import set_script, turn_into_rows
from tests.project.scripts.test_scripts import X, outcomes, scripted

QUEUE, MACHINE = (examples.starters()[name] for name in ("Queue", "Machine"))
STEPPED = X + "top = parameter(1, 0, 3, step=1)\n"


@pytest.mark.parametrize("text", [QUEUE, "  as typed\t\n\n\nx = state(", ""])
def test_the_text_is_saved_and_shared_as_typed(text):
    project = scripted(text)
    for copy in (
        formats.parse_project(formats.project_text(project)),
        formats.from_token(formats.to_token(project)),
    ):
        assert copy.draft.script == text and list(copy.policies) == list(project.policies)


def test_a_file_holds_the_sliders_and_typed_policies_but_no_rows():
    project = scripted(MACHINE).with_parameters(price=30)
    project = replace(project, policies={"Mine": dict.fromkeys(project.mdp.states, "run")})
    text = formats.project_text(project)
    copy = pickle.loads(pickle.dumps(formats.parse_project(text)))
    assert '"rows"' not in text and text.count("Run until broken") == 1
    assert copy.mdp.fingerprint == project.mdp.fingerprint != scripted(MACHINE).mdp.fingerprint
    assert list(copy.policies) == ["Replace when worn", "Run until broken", "Mine"]


def test_no_table_is_made_with_more_policies_than_its_file_could_hold():
    project = replace(scripted(MACHINE), policies={f"Mine {number}": {} for number in range(11)})
    with pytest.raises(ModelError, match="up to 12 policies"):
        turn_into_rows(project)


def test_a_scripts_file_is_read(tmp_path):
    (tmp_path / "queue.mdp").write_text(QUEUE)
    assert read(tmp_path / "queue.mdp").fingerprint == scripted(QUEUE).mdp.fingerprint
    with pytest.raises(ModelError, match="Line 2"):
        read((X + "x += 1").encode())


def test_a_slider_stays_until_the_text_changes_its_value():
    project = set_script(scripted(MACHINE).with_parameters(price=30), MACHINE + "(")
    project = set_script(project, MACHINE.replace("0, 40", "0, 50"))
    assert project.draft.parameter_values == {"price": 30}
    assert set_script(project, MACHINE.replace("(12,", "(13,")).draft.parameter_values == {"price": 13}


def test_a_typed_policy_survives_the_script_taking_its_name():
    project = replace(scripted(X), policies={"Mine": {"0": "go"}})
    assert set_script(project, X + 'policy("Mine", "go")').policies["Mine 2"] == {"0": "go"}


@pytest.mark.parametrize("name", ["Queue", "Gambler", "Windy grid"])
def test_turning_into_rows_keeps_the_model_and_its_policies(name):
    project = scripted(examples.starters()[name])
    turned = turn_into_rows(project)
    assert turned.draft.script is None and outcomes(turned.mdp) == outcomes(project.mdp)
    for part in ("states", "start", "goals", "costs"):
        assert np.array_equal(getattr(turned.mdp, part), getattr(project.mdp, part))
    assert all(dict(turned.policy(each)) == dict(project.policy(each)) for each in project.policies)


def test_a_large_script_is_not_turned_into_rows():
    with pytest.raises(ModelError, match="up to 20,000"):
        turn_into_rows(examples.project("inventory"))


def test_what_if_finds_the_same_switches_as_solving():
    project = scripted(MACHINE)
    regions = parameter_regions(project, "price", 0, 40, 0.9)
    assert len(regions) > 1
    for point in map(float, regions.switch_points):
        sides = [dict(solve(project.with_parameters(price=point + d).mdp, 0.9).policy) for d in (-1e-6, 1e-6)]
        assert sides[0] != sides[1]


def test_a_policy_follows_the_parameter_that_it_uses():
    project = scripted(STEPPED + 'reward(-abs(choose(range(4)) - 2))\npolicy("Top", top)')
    curves = parameter_curves(project, "top", 0, 3, 0.5, count=4)
    assert curves.policies["Top"] == approx([-4, -2, 0, -2])
    moved = project.with_parameters(top=3)
    assert evaluate(moved.mdp, moved.policy("Top"), 0.5).expected_reward == approx(-2)


@pytest.mark.parametrize(("other", "expected"), [(4, (2, 6, True)), (5.9, (2, 6, True)), (3, (1, 3, False))])
def test_curves_and_their_crossings_keep_to_the_steps(other, expected):
    rivals = f'reward(3 * top if choose([0, 1]) else {other})\npolicy("A", 0)\npolicy("B", 1)'
    curves = parameter_curves(scripted(STEPPED + rivals), "top", 0, 3, 0)
    [crossing] = curves.crossings
    assert curves.values.tolist() == [0, 1, 2, 3]
    assert (crossing.point, crossing.value, crossing.jumps) == expected


def test_a_threshold_without_a_step_jumps_past_its_rival_and_peaks_at_a_whole_number():
    rivals = 'policy("Flat", 1)\npolicy("Up to", 3 if top > 3 else 2 if top > 2 else 0)'
    project = scripted(X + "top = parameter(1, 0, 4)\nreward([0, 1, 5, 2][choose(range(4))])\n" + rivals)
    curves = parameter_curves(project, "top", 0, 4, 0, count=30)
    [crossing] = curves.crossings
    assert (crossing.point, crossing.jumps) == (2, True)
    assert (curves.peaks["Up to"].point, curves.peaks["Up to"].value) == (3, 5)


def test_a_parameter_with_a_step_switches_between_steps():
    regions = parameter_regions(scripted(STEPPED + "reward(choose(range(4)) == top)"), "top", 0, 3, 0.5)
    assert list(map(float, regions.switch_points)) == [0.5, 1.5, 2.5]


def test_a_parameter_that_changes_the_actions_has_curves_but_no_regions():
    project = scripted(STEPPED + 'reward(choose(range(top + 1)))\npolicy("Two", 2)')
    curves = parameter_curves(project, "top", 0, 3, 0.5, count=4)
    assert curves.optimum == approx([0, 2, 4, 6])
    assert curves.policies["Two"] == approx([np.nan, np.nan, 4, 4], nan_ok=True)
    with pytest.raises(ModelError, match="changes which actions"):
        parameter_regions(project, "top", 0, 3, 0.5)


def test_an_ending_that_vanishes_at_one_value_keeps_the_curve_whole():
    project = scripted(X + "p = parameter(0.5, 0, 1)\nreward(1)\nif bernoulli(p):\n    end()")
    curves = parameter_curves(project, "p", 0, 1, 0.5, count=3)
    assert curves.optimum == approx([2, 4 / 3, 1]) and not curves.left_out
