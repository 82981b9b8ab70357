import json
import pickle
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest

import mdpcore
from mdpcore import Settings, examples, learn, path_search
from mdpcore.figures.charts.heatmap import CHOSEN_STATES, make_sheet, policy_heatmap
from mdpcore.figures.learn.comparisons import differences_stage
from mdpcore.figures.learn.path_search import search_stage
from mdpcore.figures.learn.training import learn_call, learning_stage
from mdpcore.figures.learn.update import update_stage
from mdpcore.figures.paths.traffic import SampledPolicy, paths_stage, route_text, side_by_side_stage
from mdpcore.figures.paths.visits import endings_stage, steps_stage, visits_stage
from mdpcore.figures.stage import at_frame, spans, to_json
from mdpcore.learning import METHODS, TEXTBOOK, one_update, review, try_policy
from mdpcore.model.policy import Policy
from mdpcore.model.table import text_table
from mdpcore.project.draft import Draft
from mdpcore.project.parts import State

SHORT = Settings(episodes=24, updates=4)
DRAFTS = {name: examples.project(name).draft for name in examples.names()} | {
    "starts at its end": Draft(
        text_table([("a", "x", "b", 1, 1), ("a", "y", "b", 1, 0)]), {"b": State(start="1")}
    ),
    "a trap": Draft(
        text_table([("a", "safe", "end", 1, -5), ("a", "risky", "pit", 1, 0), ("pit", "", "pit", 1, -1)])
    ),
}


def headline(stage):
    return "".join(span.text for span in spans(stage.headline))


def check(stage):
    """It crosses to a worker and to the browser, and every panel's data is a table."""
    text = to_json(pickle.loads(pickle.dumps(stage))).decode()
    assert json.loads(text)["headline"] and "nan" not in text.replace("natural", "").split('"')
    assert "nan" not in headline(stage).split()
    assert all(len(at_frame(panel.data, -1)().columns) for panel in stage.panels() if panel.data)


@pytest.mark.parametrize(("position", "name"), list(enumerate(DRAFTS)))
def test_every_stage_on_every_example(position, name):
    draft = DRAFTS[name]
    mdp = draft.mdp
    check(search_stage(draft, path_search(mdp, runs=3), 0))
    for shift, (gamma, horizon) in enumerate([(0.9, 3), (1, None)]):
        method = METHODS[(position + 3 * shift) % len(METHODS)]
        run = learn(mdp, gamma, method, settings=SHORT)
        scored = review(run)
        check(learning_stage(draft, run, scored, SHORT, mdp.states[-1]))
        check(differences_stage(draft, run, scored, ""))
        check(update_stage(one_update(run, step_limit=5), ""))
        policies = {"learned": Policy.uniform(mdp), "text": None}
        walkers = [
            SampledPolicy(token, token, try_policy(mdp, policy, gamma, 1 + 19 * shift, 0, 20, horizon), "")
            for token, policy in policies.items()
        ]
        for stage in (
            paths_stage(draft, walkers[0], 1),
            side_by_side_stage(draft, walkers),
            steps_stage(walkers[1]),
        ):
            check(stage)
        check(visits_stage(walkers))
        check(endings_stage(walkers))


def learned(name, settings=Settings(), method="reinforce"):  # noqa: B008
    project = examples.project(name)
    run = learn(project.mdp, project.gamma, method, settings=settings)
    return learning_stage(project.draft, run, review(run), settings)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("shortest-path", "REINFORCE learned 0 → 1 → 2 → 7, worth 81.0 of a possible 81"),
        ("hungry-thirsty", "REINFORCE learned CE in H, worth 12.1 of a possible 12.1"),
        ("cliff-walk", "REINFORCE learned a policy worth −7.46; the best is −7.46"),
    ],
)
def test_the_headline_gives_the_finding(name, expected):
    assert headline(learned(name)) == expected


def test_a_run_that_falls_short_says_so_and_what_to_try():
    stage = learned("cliff-walk", replace(TEXTBOOK, episodes=200))
    assert "fell short" in headline(stage)
    assert "Try adaptive steps, a baseline, or more random starts." in to_json(stage).decode()


@pytest.mark.parametrize("initial_value", [0, 0.01])
def test_where_nothing_was_learned_no_action_is_drawn(initial_value):
    project = examples.project("dyna-maze")
    settings = replace(TEXTBOOK, episodes=1, initial_value=initial_value)
    run = learn(project.mdp, 1, "q-learning", settings=settings)
    panels = list(learning_stage(project.draft, run, review(run), settings).panels())
    scene = next(panel for panel in panels if panel.kind == "scene")
    assert [sum(b64decode(frame["policy"])) for frame in scene.content["scene"]["frames"]] == [0, 100]
    greedy = next(panel for panel in panels if panel.name == "Policy").content
    shown = [greedy["wording"][level] for level in b64decode(at_frame(greedy["frames"], -1)["levels"])]
    assert set(shown) == {"25", "100", "·"} and shown.count("100") == 1


@pytest.mark.parametrize("changes", [{}, {"steps": 3}, {"trace": 0.5}])
def test_prediction_names_its_policy_and_looks_back_only_when_set_to(changes):
    project, settings = examples.project("student"), replace(SHORT, **changes)
    run = learn(project.mdp, 0.9, "td-prediction", settings=settings)
    assert " values Uniform at " in headline(learning_stage(project.draft, run, review(run), settings))
    assert ("With n steps" in to_json(update_stage(one_update(run), "")).decode()) == bool(changes)


def test_a_sure_action_is_100_percent_beside_a_mix_and_a_nearly_sure_one_is_not():
    mdp = mdpcore.MDP([(state, action, "end", 1, 0) for state in "abc" for action in "xy"])
    panel = policy_heatmap(make_sheet(mdp, np.ones(4)), [np.array([1, 0, 0.5, 0.5, 1, 1e-30])])
    shown = [panel.content["wording"][level] for level in b64decode(panel.content["frames"]["levels"])]
    assert shown == ["100", "·", "50", "50", ">99", "·"]


def test_the_snippet_reproduces_the_numbers(capsys):
    settings = Settings(episodes=300, baseline=False)
    project = examples.project("shortest-path")
    exec(at_frame(learned("shortest-path", settings).snippet, -1), {"mdpcore": mdpcore, "project": project})
    run = learn(project.mdp, 0.9, settings=settings)
    assert [float(line) for line in capsys.readouterr().out.split()[:2]] == pytest.approx(
        [review(run).reached, 81]
    )
    assert "Settings" not in learn_call(run, Settings())


def test_a_large_heatmap_shows_a_part_and_says_so():
    mdp = mdpcore.MDP([(state, step, state + step, 1, 0) for state in range(500) for step in (1, 2)])
    around = make_sheet(mdp, mdp.start, focus="300").content
    assert around["rows"] == [str(300 + step) for step in range(CHOSEN_STATES)]
    assert around["remarks"] == [f"Of 502 states, the {CHOSEN_STATES} nearest to the chosen one"]


def test_a_long_route_keeps_its_ends():
    assert route_text(list("abcdefghij"), 20) == "a → b → c → … → j"


def test_the_exports_of_paths_are_whole_and_hold_numbers(capsys):
    names = [f"Machine in the state of wear number {at}" for at in range(901)]
    draft = Draft(text_table([(names[at], "", names[at + 1], 1, 1) for at in range(900)]))
    code = "trial = mdpcore.learning.try_policy(project.mdp, None, 1, 3)"
    stage = paths_stage(draft, SampledPolicy("One", "text", try_policy(draft.mdp, None, 1, 3), code))
    tables = {panel.name: panel.data() for panel in stage.panels() if panel.data}
    assert tables["Paths"]["path"].tolist() == [" → ".join(names)]
    assert tables["Diagram"]["next state"].tolist() == names[1:]
    assert tables["Figures"].drop(columns="figure").sum().tolist() == [1800, 0, 0, 900, 900, 900, 1800, 0]
    exec(stage.snippet, {"mdpcore": mdpcore, "project": draft})
    assert str(names) in capsys.readouterr().out


def test_a_cautious_policy_is_explained_and_the_aids_are_named():
    stage = learned("cliff-walk", replace(TEXTBOOK, episodes=5000, exploration=0.2), "expected-sarsa")
    assert headline(stage).startswith("Expected SARSA learned a cautious policy")
    assert "20% of its moves at random" in to_json(stage).decode() and "No aids" in to_json(stage).decode()
    assert "Aids: random starts, scaled steps" in to_json(learned("student")).decode()


def test_a_policy_that_never_reaches_the_goal_is_not_called_cautious():
    stage = learned("cliff-walk", replace(TEXTBOOK, episodes=500, step_size=0.5), "sarsa")
    assert headline(stage) == "SARSA fell short: its policy is worth −10.0; the best is −7.46"


def test_a_total_that_overflows_is_not_called_infinite():
    """Right is one move of twenty, so a policy near the uniform one takes about 19³⁰⁰ moves to the end."""
    rows = [(at, go, max(0, at - 1) if go else at + 1, 1, -1) for at in range(300) for go in range(20)]
    draft, settings = Draft(text_table(rows)), Settings(episodes=1, step_size=1e-9)
    run = learn(draft.mdp, 1, settings=settings)
    scored = review(run)
    stage = learning_stage(draft, run, scored, settings)
    assert scored.reached == -float("inf") and "worth too large; the best is −300" in headline(stage)
    assert "∞" not in to_json([stage, differences_stage(draft, run, scored, "")]).decode()


def test_prediction_shows_the_learned_values_beside_the_exact_ones():
    stage = learned("random-walk", method="td-prediction")
    assert headline(stage).endswith("exactly, it is 0.5")
    table = at_frame(next(panel.data for panel in stage.panels() if panel.name == "Values"), -1)()
    assert table["learned"].tolist() == pytest.approx([0, *(at / 6 for at in range(1, 6)), 0], abs=0.01)
