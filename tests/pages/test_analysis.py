"""A threshold policy against the optimum: over its threshold, over γ and per step."""

import html
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from mdpcore import evaluate, examples, parameter_curves, parameter_regions, policy_map, read_project, solve
from mdpcore.figures import report
from mdpcore.figures.charts.axes import Axis
from mdpcore.figures.charts.curves import Curve, Stretch, Track, curve_chart
from mdpcore.figures.stage import spans, to_json
from pages.what_if import page as what_if
from tests.pages.test_stages import printed, shown
from tests.project.scripts.test_scripts import scripted

# Admitting pays 5 and adds a job. Half the time one is then served, and each that is left costs 3.
# So limit 1 earns 5/2 - 3/2 a step, and limit 2 earns 5/2 - 9/2.
QUEUE = replace(
    scripted("""
limit = parameter(2, 0, 2, step=1)
queue = state(range(3))
server = state(["up"])
if choose(["admit", "reject"]) == "admit" and queue < 2:
    queue += 1
    reward(5)
queue -= queue > 0 and bernoulli(0.5)
cost(3 * queue)
policy("Threshold", "admit" if queue < limit else "reject")
"""),
    gamma=1.0,
)
RULE = "admit while queue is 1 or less, otherwise reject"


def test_a_report_along_the_threshold_has_every_step_and_the_rule():
    stage = shown(QUEUE, "what-if")
    assert stage.summary().to_numpy().tolist() == [
        ["limit = 0", "1", "0", "1"],
        ["limit = 1", "1", "1", "0"],
        ["limit = 2", "1", "−2", "3"],
    ]
    assert f"</b>: {RULE}" in report(stage, QUEUE)
    listed = next(panel for panel in stage.panels() if panel.kind == "table").content["rows"][0]
    assert listed.cells[1] == "'admit' if queue < limit else 'reject'"
    assert "-2.0" in printed(stage, QUEUE).partition("limit")[2]


def test_discount_compares_endless_totals_per_step():
    stage = shown(QUEUE.with_parameters(limit=0), "discount")
    assert stage.summary().iloc[-1].tolist() == ["γ = 1, per step", "1", "0", "1"]
    said = "".join(span.text for span in spans(stage.headline))
    assert said == "Threshold earns 100% less per step than the optimum"
    within = shown(replace(QUEUE.with_parameters(limit=0), horizon=5), "discount")
    assert "per step" not in f"{within.headline} {within.summary().iloc[-1, 0]}"


def test_nothing_is_tried_or_hides_between_steps():
    assert policy_map(QUEUE, "limit", 0, 2).values.tolist() == [0, 1, 2]
    assert parameter_regions(QUEUE, "limit", 0, 2, 0.9).complete


@pytest.mark.parametrize(
    ("project", "name", "mapped"),
    [
        (QUEUE, "limit", False),
        (scripted(QUEUE.draft.script + "cost(limit)"), "limit", True),
        (examples.project("short-corridor"), "p", False),
        (examples.project("bridge"), "slip", True),
    ],
)
def test_only_a_parameter_that_changes_the_model_has_a_map(project, name, mapped):
    project = project.with_view("what-if", parameter=name, map=True)
    assert ("Map" in [panel.name for panel in shown(project, "what-if").panels()]) == mapped
    assert ("Curves" in str(what_if.controls(project))) == mapped


def test_a_limit_is_written_only_where_it_is_true_of_every_curve_that_leaves_there():
    def limits(*ends):
        track = Track(Axis("discount", 0, 1), np.array([0, 0.5, 0.99, 1]), np.arange(4), 0.5, 0.5)
        chart = curve_chart(track, [Curve("P", np.array([0, 1, *end]), "learned") for end in ends])
        return [(label.lines[0], label.point[1] > 0) for label in chart["labels"] if label.point]

    rises, falls, turns = (100, np.inf), (-100, -np.inf), (50, -np.inf)
    assert limits(rises, falls) == [("to ∞", True), ("to −∞", False)]
    assert limits(rises, turns) == []


def test_the_gamblers_stakes_are_ticked_at_round_numbers():
    plot = next(
        panel for panel in shown(examples.project("gambler"), "solve").panels() if panel.kind == "chart"
    )
    assert '"ticktext":["stake 10","stake 20","stake 30","stake 40","stake 50"]' in to_json(plot).decode()


def test_a_notebook_shows_the_best_policy_and_no_map_of_endless_values():
    assert "Action: admit while queue is 0 or less" in QUEUE._repr_html_()
    drawn = [html.unescape(replace(QUEUE, gamma=gamma)._repr_html_()) for gamma in (0.9, 1.0)]
    assert ['"shades":' in page for page in drawn] == [True, False]


def test_the_curves_are_a_frame():
    frame = parameter_curves(QUEUE, "limit", 0, 2, 1, per_step=True).to_frame()
    assert frame["Threshold"].to_dict() == approx({0: 0, 1: 1, 2: -2}) and frame.index.name == "limit"


def test_a_state_may_be_given_by_its_values():
    result = evaluate(QUEUE, {(queue, "up"): "reject" for queue in range(3)}, 0)
    assert result.values[2, "up"] == -4.5 and solve(QUEUE, 1).policy[0, "up"] == "admit"


def test_a_scripts_policy_keeps_its_curve_while_it_is_invalid_at_the_current_value():
    text = QUEUE.draft.script.replace(
        '["admit", "reject"]', '["admit", "reject"] if queue < 2 else ["reject"]'
    )
    project = replace(scripted(text.replace("(2, 0, 2,", "(3, 0, 3,")), gamma=1.0)
    assert what_if.main_stage(project).summary()["Threshold"].tolist() == ["0", "1", "−2", "–"]


def test_an_added_optimum_is_named_where_it_differs_from_its_rival():
    kept = what_if.keep_parameter_region(QUEUE, "what-if", 1)
    assert list(kept.policies)[-1] == "reject in (1, up)"


def test_a_hump_beyond_the_fitted_part_stays_in_the_chart():
    points, heights = np.linspace(0, 1, 6), np.array([0, 5, 10, 18, 12, 500.0])
    track = Track(Axis("discount", 0, 1), points, np.arange(6), 0.2, fit_up_to=0.5)
    assert 18 < curve_chart(track, [Curve("Gap", heights, "text")])["layout"]["yaxis"]["range"][1] < 30


def test_a_notebook_takes_the_script_as_text_and_tells_its_discount_and_rates():
    project = read_project(QUEUE.draft.script)
    assert "at γ = 0.9" in project._repr_html_()
    assert solve(project, 1).to_frame()["per step"].tolist() == pytest.approx([1, 1, 1])
    assert list(solve(project, 0.9).to_frame()) == ["value", "action"]


def test_many_narrow_regions_push_no_wide_one_from_its_place():
    edges = [0, *np.linspace(0.4, 0.41, 44), 0.7, 1]
    band = [Stretch(low, high, at) for at, (low, high) in enumerate(pairwise(edges))]
    track = Track(Axis("discount", 0, 1), np.array([0, 1.0]), np.arange(2), 0)
    boxes = curve_chart(track, [Curve("Gap", np.array([0, 1.0]), "text")], band=band)["layout"]["shapes"]
    assert [box["x0"] for box in boxes] == approx(edges[:-1], abs=0.015)
