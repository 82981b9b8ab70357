"""Scenes as JSON. The browser tests check how they are drawn."""

import json
from base64 import b64decode
from dataclasses import replace
from itertools import combinations, product
from math import dist

import numpy as np
import pytest

from mdpcore import examples, solve
from mdpcore.figures.scene import Overlay, build_scene, tidy_positions
from mdpcore.model.table import text_table
from mdpcore.project.draft import Draft
from mdpcore.project.grid import grid_draft
from mdpcore.project.parts import Grid, State
from tests.models import random_rows


def example(name):
    return examples.project(name).draft


def draft_of(rows, **states):
    return Draft(text_table(rows), states)


def arrow(scene, source, target):
    (found,) = (each for each in scene["arrows"] if (each["from"], each["to"]) == (source, target))
    return found


def positions(scene):
    return {node["name"]: (node["x"], node["y"]) for node in scene["nodes"]}


def outcome(mdp, state, action):
    return mdp.outcomes(mdp.pairs(mdp.index[state])[mdp.actions_in(state).index(action)])[0]


@pytest.mark.parametrize("name", examples.names())
@pytest.mark.parametrize("as_graph", [False, True])
def test_every_overlay_is_plain_json(name, as_graph):
    mdp = examples.load(name)
    values = np.resize([1, np.inf, -np.inf, np.nan], len(mdp.states))
    everything = Overlay(
        np.ones(len(mdp.pair_states)), "learned", True, values, mdp.probabilities, [0], 0, mdp.ends, [0]
    )
    scene = build_scene(example(name), [everything, Overlay()], as_graph=as_graph)
    assert json.loads(json.dumps(scene, allow_nan=False)) == scene
    assert len(scene["frames"]) == 2


def test_rules_are_said_and_not_drawn():
    scene = build_scene(example("shortest-path"))
    assert len(scene["arrows"]) == 14
    assert scene["caption"] == ["Any other try hits a barrier: −1, stays put.", "Goals pay on entry."]
    assert arrow(scene, "2", "7")["pays"] == "+100"
    assert arrow(scene, "7", "2")["unused"]


def test_starts_parameters_and_costs_read_as_typed():
    starts = [node.get("start") for node in build_scene(example("hungry-thirsty"))["nodes"]]
    assert starts == ["start ½", "start ½", None]
    forest = build_scene(example("forest"))
    assert (arrow(forest, "grown", "old")["chance"], forest["caption"]) == ("1−fire", ["fire = 0.1."])
    overhaul = build_scene(example("overhaul"), [Overlay(values=[-300, -412, -470])])
    assert arrow(overhaul, "broken", "good")["pays"] == "cost 200"
    assert overhaul["frames"][0]["values"] == "300|412|470"
    assert max(b64decode(overhaul["frames"][0]["shades"])) < 20


def test_an_invalid_draft_is_drawn_with_its_problems():
    scene = build_scene(
        draft_of([("a", "go", "b", "0.6", ""), ("b", "", "a", "", "1"), ("c", "", "", "", "")]), [Overlay()]
    )
    assert [node["name"] for node in scene["nodes"]] == ["a", "b", "c"]
    assert "add up to 0.6" in arrow(scene, "a", "b")["problem"]
    assert "problem" not in arrow(scene, "b", "a")
    assert build_scene(Draft())["nodes"] == []


@pytest.mark.parametrize("seed", range(5))
def test_a_frame_follows_the_rows_in_any_order(seed):
    rows, random = random_rows(seed), np.random.default_rng(seed)
    draft = draft_of([rows[at] for at in random.permutation(len(rows))])
    mdp = draft.mdp
    policy = random.integers(0, 101, len(mdp.pair_states))
    scene = build_scene(draft, [Overlay(policy=policy / 100)])
    by_name = {
        (mdp.states[state], mdp.action_of(pair)): policy[pair] for pair, state in enumerate(mdp.pair_states)
    }
    assert list(b64decode(scene["frames"][0]["policy"])) == [
        by_name[a["from"], a["name"]] for a in scene["arrows"]
    ]


def test_frames_share_a_trail_and_a_barrier_has_no_arrow():
    draft = example("shortest-path")
    path = [outcome(draft.mdp, *move) for move in ("01", "17", "12")]
    scene = build_scene(draft, [Overlay(trail=path[:length]) for length in range(4)])
    assert [frame.get("trail") for frame in scene["frames"]] == [None, [0, 1], [0, 2], [0, 3]]
    first, last = (scene["arrows"].index(arrow(scene, *ends)) for ends in ("01", "12"))
    assert scene["trails"] == [{"nodes": [0, 1, 1, 2], "arrows": [first, -1, last]}]


def test_a_grid_has_its_moves_signs_and_jumps():
    world = build_scene(example("world-4x3"))
    assert world["grid"]["moves"].split("|")[2:4] == ["2846", "5"]
    assert world["caption"] == [
        "A move pays −0.04.",
        "Moves slip sideways 20% of the time.",
        "Goals pay on a final exit move.",
    ]
    cliff = build_scene(example("cliff-walk"))
    assert cliff["grid"]["signs"] == [{"cell": [3, 1], "width": 10, "text": "The cliff"}]
    assert cliff["caption"] == ["A move pays −1.", '"The cliff" pays −100 and leads to the start.']
    jumps = build_scene(example("grid-5x5"))["grid"]["jumps"]
    assert jumps == [{"from": 1, "to": 21, "pays": "+10"}, {"from": 3, "to": 13, "pays": "+5"}]


def test_a_grid_says_when_a_goals_reward_takes_the_place_of_a_moves():
    draft = example("grid-4x4")
    assert build_scene(draft)["caption"] == ["A move pays −1."]
    free = replace(draft, states=draft.states | {"r0c0": replace(draft.states["r0c0"], reward="0")})
    assert build_scene(free)["caption"] == ["A move pays −1, except into a goal."]


def test_a_grid_finds_the_heading_of_actions_with_any_name():
    draft = example("frozen-lake-4x4")
    renamed = draft.rows.assign(
        action=draft.rows["action"].map({"up": "3", "down": "1", "left": "0", "right": "2"})
    )
    assert (
        build_scene(replace(draft, rows=renamed, grid=None))["grid"]["moves"]
        == build_scene(draft)["grid"]["moves"]
    )


def test_a_large_grid_takes_a_few_bytes_a_cell_in_each_frame():
    draft = grid_draft(Grid(50, 50), dict.fromkeys(product(range(50), range(50)), State()))
    right = draft.mdp.pair_actions == draft.mdp.actions.index("right")
    frames = build_scene(draft, [Overlay(policy=right, values=np.arange(2500))] * 100)["frames"]
    assert len(json.dumps(frames[0])) < 2.1 * 2500
    assert np.unpackbits(np.frombuffer(b64decode(frames[0]["taken"]), np.uint8)).tolist() == right.tolist()
    assert frames[-1]["values"].endswith("|2,499")


def test_a_dense_model_shows_the_policy_around_the_focus():
    project = examples.project("gambler")
    scene = build_scene(project.draft, [Overlay(policy=project.policy("Bold").probabilities)], focus="37")
    assert scene["partial"] and len(scene["nodes"]) < 10
    assert scene["caption"][0] == 'Part of 101 states and 5,000 arrows, around "37".'
    assert arrow(scene, "37", "74")["name"] == "stake 37"
    assert "more" in scene["nodes"][0]
    assert build_scene(project.draft, focus="no such state")["focus"] == "50"


def test_a_huge_draft_shows_its_first_problem():
    rows = [(state, "go", state + 1, "0.5" if state == 7000 else "1", "") for state in range(12_000)]
    assert "problem" in arrow(build_scene(draft_of(rows)), "7000", "7001")


def test_every_tied_action_is_shown():
    draft = example("grid-5x5")
    frame = build_scene(draft, [Overlay(policy=solve(draft.mdp, 0.9).best)])["frames"][0]
    assert list(b64decode(frame["policy"])[4:8]) == [100] * 4


@pytest.mark.parametrize("states", [1, 2, 3, 8, 30])
def test_a_layout_keeps_states_apart(states):
    draft = draft_of(random_rows(states, states))
    assert min((dist(*pair) for pair in combinations(tidy_positions(draft).values(), 2)), default=999) > 100
    assert tidy_positions(draft).keys() == set(draft.state_names)


def test_new_states_move_no_other():
    rows = [("a", "", "b", "", ""), ("b", "", "c", "", ""), ("c", "", "d", "", "")]
    before = positions(build_scene(draft_of(rows[:2], a=State((5, 7)))))
    after = positions(build_scene(draft_of(rows, a=State((5, 7)))))
    assert before["a"] == (5, 7)
    assert before.items() <= after.items()
    assert min(dist(*pair) for pair in combinations(after.values(), 2)) > 100
