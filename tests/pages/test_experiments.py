"""Learn's Experiments view: its figures, its commands and its exports."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from mdpcore import ModelError, Settings, examples, formats
from mdpcore.figures.learn.experiments.lines import line_names
from mdpcore.figures.stage import spans, to_json
from mdpcore.learning import METHODS, TEXTBOOK
from mdpcore.project.views import MOST_LINES, Line
from pages.learn import experiment_controls as controls
from pages.learn.experiments import planned
from pages.ui.sync import choices
from tests.figures.test_learning_figures import check, headline
from tests.pages.test_stages import printed, shown
from tests.pages.test_stages import table as saved

MEASURES = ["returns", "moves", "errors", "worth", "taken"]


def small(name, **changes):
    project = examples.project(name).with_view("learn", experimenting=True)
    project = controls.set_experiment(project, "learn", runs=3, episodes=10, step_limit=30)
    return controls.set_experiment(project, "learn", **changes)


def table(stage, name):
    """Without the apostrophes that keep a spreadsheet from reading a name as a number."""
    return saved(stage, name).rename(columns=lambda title: title.lstrip("'")).replace("^'", "", regex=True)


def remarks(stage):
    (line,) = next(panel for panel in stage.panels() if panel.kind == "text").content["lines"]
    return spans(line)[0].text


@pytest.mark.parametrize(
    ("name", "figures", "tolerance"),
    [
        ("cliff-walk", {"SARSA": -27, "Q-learning": -50}, 0.04),
        ("random-walk", {"TD prediction": 0.035, "Monte Carlo prediction": 0.097}, 0.04),
        ("random-walk-19", {"n = 1": 0.345, "n = 4": 0.26}, 0.03),
        ("maximisation-bias", {"Q-learning": 95, "Double Q-learning": 51}, 0.02),
        ("dyna-maze", {"0 planning steps": 24, "5 planning steps": 6, "50 planning steps": 3}, 0.1),
    ],
)
def test_the_gallery_opens_on_the_textbooks_figures(name, figures, tolerance):
    project = examples.project(name)
    found = table(shown(project, "learn"), "Figures").set_index("line").iloc[:, 0]
    assert found[list(figures)].to_dict() == approx(figures, rel=tolerance)
    assert project.views.experiment.runs >= 100


def test_a_baseline_steadies_reinforce_in_the_corridor_where_a_mix_has_no_route():
    stage = shown(examples.project("short-corridor").with_view("learn", experimenting=True), "learn")
    assert headline(stage).startswith("REINFORCE, baseline has the highest worth: −11.9 against")
    assert [panel.title for panel in stage.panels() if panel.kind == "scene"] == ["The model"]


def test_sarsa_ends_at_about_two_dozen_moves_in_the_wind():
    stage = shown(examples.project("windy").with_view("learn", experimenting=True), "learn")
    assert table(stage, "Figures").iloc[0, 1] == approx(23, abs=1)


def test_the_cliff_shows_both_routes_and_an_axis_without_the_first_falls():
    stage = shown(examples.project("cliff-walk"), "learn")
    panels = {panel.kind: panel.content for panel in stage.panels()}
    assert [len(route["nodes"]) for route in panels["scene"]["scene"]["frames"][0]["routes"]] == [18, 14]
    low, high = panels["chart"]["layout"]["yaxis"]["range"]
    assert table(stage, "Experiment").SARSA.min() < -500 < -120 < low < -60 < -25 < high


def test_the_cliffs_own_gamma_holds_only_in_its_experiment_and_until_one_is_set():
    project = examples.project("cliff-walk")
    assert (project.gamma, project.method, project.settings) == (0.9, "reinforce", Settings())
    assert [project.on_page(page).gamma for page in ("learn", "solve")] == [1, 0.9]
    assert project.with_view("learn", experimenting=False).on_page("learn").gamma == 0.9
    assert (
        "project.mdp, 0.9," in shown(choices.turn(small("cliff-walk"), "learn", {"γ": 0.9}), "learn").snippet
    )


@pytest.mark.parametrize("against", [None, "exploration"])
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *(("overhaul", {"measure": measure}) for measure in MEASURES),
        ("overhaul", {"mark": 20_000}),
        ("cliff-walk", {"measure": "worth", "summary": "last"}),
        ("maximisation-bias", {"mark": 40}),
        ("dyna-maze", {"mark": None, "summary": "peak"}),
    ],
)
def test_the_snippet_and_the_files_give_what_is_shown(name, changes, against):
    project = small(name, against=against, **changes)
    stage = shown(project, "learn")
    check(stage)
    lines, chart, figures = (
        printed(stage, project).splitlines(),
        table(stage, "Experiment"),
        table(stage, "Figures"),
    )
    drawn = {trace.get("name"): trace["y"] for trace in stage.panels()[0].content["data"]}
    for line, figure in zip(figures.line, figures.iloc[:, 1], strict=True):
        own = [text.removeprefix(line).split() for text in lines if text.startswith(f"{line} ")]
        if against:
            numbers = [float(words[1]) for words in own]
        else:
            assert float(own[0][0]) == approx(figure, nan_ok=True)
            listed = lines[lines.index(f"{line} {' '.join(own[0])}") + 1]
            numbers = list(map(float, listed[1:-1].split(",")))
        assert numbers == approx(chart[line].tolist(), nan_ok=True)
        finite = np.isfinite(numbers)
        assert np.array(numbers)[finite] == approx(drawn[line][finite])


@pytest.mark.parametrize(("position", "name"), list(enumerate(examples.names())))
def test_every_example_has_an_experiment(position, name):
    project = small(name, runs=1 + position % 2, episodes=1 + position % 3, measure=MEASURES[position % 5])
    project = controls.set_line_method(project, "learn", METHODS[position % len(METHODS)])
    check(shown(project, "learn"))
    assert json.loads(to_json(controls.controls(project)))


def test_a_new_line_is_a_copy_and_is_named_by_what_sets_it_apart():
    project = controls.add_line(small("cliff-walk", chosen=1), "learn")
    assert line_names(planned(project).lines, None) == ["SARSA", "Q-learning", "Q-learning (3)"]
    project = controls.set_line(project, "learn", step_size=0.1)
    stage = shown(project, "learn")
    assert table(stage, "Figures").line.tolist() == ["SARSA", "Q-learning, α = 0.5", "Q-learning, α = 0.1"]
    assert "Every line: ε = 0.1, no aids" in remarks(stage) and "SARSA: α = 0.5" in remarks(stage)
    assert formats.from_token(formats.to_token(project)).views == project.views
    for _ in range(3):
        project = controls.remove_line(project, "learn")
    assert [line.method for line in planned(project).lines] == ["sarsa"]


def test_aids_cut_offs_and_medians_are_told():
    lines = (Line("sarsa"), Line("sarsa", replace(TEXTBOOK, adaptive=True)))
    stage = shown(small("cliff-walk", lines=lines, measure="worth", step_limit=5), "learn")
    assert "aided by scaled steps and fading exploration" in remarks(stage)
    assert "100% of episodes cut off at 5 moves" in remarks(stage)
    assert "medians" in remarks(shown(small("cliff-walk", measure="worth", runs=30, episodes=200), "learn"))


def test_prediction_lines_follow_the_picked_policy():
    project = small("student", lines=(Line("mc-prediction"),), measure="returns")
    project = project.with_view("learn", policy="=Study")
    stage = shown(project, "learn")
    assert table(stage, "Figures").iloc[0, 1] == float(printed(stage, project).split()[3]) == 6


def test_a_lead_within_the_noise_does_not_count():
    assert "cannot be told apart" in headline(shown(small("cliff-walk", lines=(Line("sarsa"),) * 2), "learn"))


def test_a_line_without_the_swept_setting_is_level():
    project = small("dyna-maze", lines=(Line("dyna-q"), Line("sarsa")), against="planning", mark=None)
    data = table(shown(controls.set_values(project, "learn", "5, 0 5"), "learn"), "Experiment")
    assert data["Planning steps"].tolist() == [0, 5] and np.ptp(data.SARSA) == 0


def test_a_setting_or_an_action_that_is_gone_gives_the_default():
    view = planned(
        small("maximisation-bias").with_view("experiment", against="planning", state="x", action="y")
    )
    assert (view.against, view.state) == (None, "A") and view.action in ("left", "right")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"runs": 10_001}, "number of runs is 10001"),
        ({"runs": 10_000, "episodes": 10_000}, "200,000,000 episodes in all"),
        ({"lines": [{"method": "sarsa"}] * (MOST_LINES + 1)}, "number of lines"),
        ({"lines": [{"method": "guessing"}]}, "no method"),
        ({"chosen": 2}, "chosen line"),
        ({"against": "episodes"}, "no setting"),
        ({"against": "steps", "values": [0.5]}, "whole number"),
        ({"against": "steps", "values": list(range(1, 99))}, "number of values"),
    ],
)
def test_a_file_or_a_link_cannot_ask_for_too_much(changes, message):
    document = json.loads(formats.project_text(examples.project("cliff-walk")))
    document["views"]["experiment"] |= changes
    with pytest.raises(ModelError, match=message):
        formats.parse_project(json.dumps(document))
