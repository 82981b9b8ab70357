"""No edit changes an answer in silence."""

import itertools
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from mdpcore import ModelError, examples
from mdpcore.model.table import COLUMNS
from mdpcore.planning import evaluate, solve
from mdpcore.project import Project
from mdpcore.project.edits.remarks import UNPAINTED, remarks
from mdpcore.project.edits.talks import add_slide
from mdpcore.project.grid import blank_grid
from mdpcore.project.parts import Parameter, Rules, State
from pages.ui.sync.commands import apply
from tests.pages.random_edits import LABELS, random_step
from tests.project.test_drafts import draft_of

HUNGRY = examples.project("hungry-thirsty")
CELLS_OF_H = [(0, "state"), (1, "state"), (2, "next_state")]


def typed(row, column, text, **more):
    return {"kind": "set_cells", "ids": [row], "column": column, "text": text, **more}


def painted(cell, brush):
    return {"kind": "paint", "cells": [cell], "brush": brush}


def heard(project, *steps):
    return remarks(project, apply(project, steps))


def world(**rules):
    draft = replace(blank_grid(), rules=Rules("living", **rules))
    return Project(draft, {"Up": {name: "up" for name, state in draft.states.items() if not state.goal}})


@pytest.mark.parametrize("cells", list(itertools.permutations(CELLS_OF_H)))
def test_a_state_retyped_cell_by_cell_keeps_its_policies_marks_and_place(cells):
    renamed = apply(HUNGRY, [typed(*cell, "Hungry") for cell in cells])
    assert renamed.policies == {"Regular": {"Hungry": "E"}, "Compulsive": {"Hungry": "CE"}}
    assert renamed.draft.state_names == ("Hungry", "T", "TU")
    assert renamed.draft.states["Hungry"] == HUNGRY.draft.states["H"]


def test_a_slip_in_the_new_name_may_be_corrected_on_the_way():
    slipped = apply(HUNGRY, [typed(0, "state", "Hungyr")])
    assert "retype its other cells" in remarks(HUNGRY, slipped)[0]
    renamed = apply(slipped, [typed(*cell, "Hungry") for cell in CELLS_OF_H])
    assert renamed.policies["Compulsive"] == {"Hungry": "CE"}
    assert renamed.draft.states["Hungry"].start == "1/2"


def test_an_arrow_turned_to_another_state_takes_no_marks_along():
    project = Project(draft_of("a||b;b||g", states={"g": State(goal=True)}))
    assert apply(project, [typed(1, "next_state", "a")]).draft.states == project.draft.states


@pytest.mark.parametrize(
    "step",
    [
        {"kind": "rename_state", "name": "t", "new_name": "a"},
        {"kind": "rename_action", "ids": [0], "name": "b"},
        {"kind": "rename_action", "ids": [0], "name": "t"},
        {"kind": "paste", "text": "b\nb", "column": 1, "ids": [0, 1]},
        typed(0, "action", "b"),
        typed(2, "next_state", "a"),
        typed(3, "state", "s"),
    ],
)
def test_a_name_that_would_make_two_actions_one_is_refused(step):
    with pytest.raises(ModelError, match='State "s" would have two actions'):
        apply(Project(draft_of("s|a|u|1;s|b|u;s||t;u|b|s")), [step])


def test_outcomes_are_joined_when_asked_and_never_parted_by_a_renaming():
    joined = apply(Project(draft_of("s|a|t;s|b|u")), [typed(1, "action", "a", join=True)])
    assert joined.mdp.actions_in("s") == ("a",)
    assert apply(Project(draft_of("s|a|t|0.5;s|b|u|0.5")), [typed(1, "action", "a")]).mdp.actions == ("a",)
    with pytest.raises(ModelError, match="would become separate actions"):
        apply(joined, [{"kind": "rename_action", "ids": [0], "name": ""}])


def test_policies_follow_swapped_names_and_stay_with_sorted_rows():
    def pasted(text, column):
        return apply(HUNGRY, [{"kind": "paste", "text": text, "column": column, "ids": [0, 1]}])

    assert pasted("CE\nE", 1).policies == {"Regular": {"H": "CE"}, "Compulsive": {"H": "E"}}
    assert pasted("H\tCE\tTU\t\t-2\nH\tE\tT\t\t1", 0).policies == HUNGRY.policies
    assert remarks(HUNGRY, pasted("CE\nE", 1)) == []


def test_a_try_at_a_barrier_is_followed_when_its_name_changes():
    project = Project(draft_of("s|a|t;t||u", rules=Rules(barrier_reward="-1")), {"P": {"s": "u", "t": "u"}})
    renamed = apply(project, [{"kind": "rename_state", "name": "u", "new_name": "a"}])
    assert renamed.policies == {"P": {"s": "try a", "t": "a"}}


def test_a_parameter_of_1_turns_no_outcome_into_a_choice():
    chain = Project(draft_of("s||a|p;s||b||9", parameters={"p": Parameter("0.5", "0", "1")}))
    certain = apply(chain, [{"kind": "set_parameter", "name": "p", "value": "1"}])
    assert solve(certain.mdp, 0.9).expected_reward == 0


def test_a_start_that_moves_is_remarked_on():
    moved = ['The start is now "r0c0", the first row\'s state, since no state is marked as one.']
    for step in (painted([2, 0], "wall"), painted([2, 0], "goal"), {"kind": "resize", "height": 2}):
        assert heard(world(), step) == moved
    assert heard(HUNGRY, {"kind": "delete_states", "names": ["H"]}) == ['Episodes now start only in "T".']
    assert '"b"' in heard(Project(draft_of("a||b;b||a")), {"kind": "delete_rows", "ids": [0]})[0]
    assert heard(HUNGRY, {"kind": "set_starts", "weights": {"T": "1"}}) == []
    assert heard(world(), painted([1, 1], "start")) == []


def test_a_start_that_is_being_renamed_is_not_remarked_on():
    project, step = Project(draft_of("a||b;b||a")), {"kind": "set_cells", "ids": [0], "column": "state"}
    assert heard(project, step | {"text": "home"}) == []
    assert 'The start is now "b"' in heard(project, step | {"text": "b"})[0]


def test_a_policy_outlasts_an_exit_painted_on_its_way():
    before = world(goals_pay_on_exit=True)
    blocked = apply(before, [painted([1, 0], "goal")])
    assert (blocked.policy("Up")["r1c0"], remarks(before, blocked)) == ("exit", [])
    assert dict(apply(blocked, [painted([1, 0], "open")]).policy("Up")) == dict(before.policy("Up"))
    assert 'is unfinished in "r3c0"' in heard(before, {"kind": "resize", "height": 4})[0]


def test_what_is_left_of_a_mix_keeps_its_proportions_and_is_remarked_on():
    project = Project(draft_of("s|a|t;s|b|t;s|c|t"), {"Mix": {"s": {"a": "0.5", "b": "0.125", "c": "3/8"}}})
    edited = apply(project, [{"kind": "delete_rows", "ids": [0]}])
    assert edited.policy("Mix")["s"] == {"b": 0.25, "c": 0.75}
    assert remarks(project, edited) == ['The policy "Mix" is changed in "s", to "b" and "c".']


# The rule itself, under random edits.

MODELS = [
    HUNGRY,
    world(goals_pay_on_exit=True),
    Project(
        draft_of(
            "0|a|1|p|2;0|a|0||1;0||1||3;0|b|end;1||1||1;1||0||-1;T||0|0.5;T||1||4",
            states={"1": State(start="1"), "0": State(start="2"), "end": State(goal=True, reward="7")},
            parameters={"p": Parameter("0.3", "0", "1")},
        ),
        {"One": {"0": "1", "1": "1"}, "Mix": {"0": {"a": "1/4", "1": "1/4", "b": "1/2"}, "1": "0"}},
    ),
    Project(
        draft_of("a||b||1;b|a|H||2;H||a||5", rules=Rules(barrier_reward="-1")),
        {"Bump": {"a": "H", "b": "a", "H": "H"}, "Walk": {"a": "b", "b": "b", "H": "a"}},
    ),
]


def finished(project):
    policies = {}
    for name in project.policies:
        with suppress(ModelError):
            policies[name] = project.policy(name)
    return policies


def worth(project):
    results = {name: evaluate(project.mdp, policy, 0.9) for name, policy in finished(project).items()}
    return {
        name: result.expected_reward for name, result in (results | {None: solve(project.mdp, 0.9)}).items()
    }


def random_renaming(dice, draft):
    """The steps of one renaming, on the canvas, by typing, by pasting or in the Parameters panel."""
    table, label, state = draft.rows[COLUMNS], dice.choice(LABELS[1:]), dice.choice(draft.state_names)
    row = dice.choice(table.index.tolist())
    ways = [
        [{"kind": "rename_state", "name": state, "new_name": label}],
        [{"kind": "rename_action", "ids": [row], "name": dice.choice(LABELS)}],
        [{"kind": "rename_parameter", "name": dice.choice([*draft.parameters, "p"]), "new_name": label}],
    ]
    if not draft.grid:
        fresh = f"new {dice.random()}"
        cells = [
            (at, end) for end in ("state", "next_state") for at in table.index[table[end] == state].tolist()
        ]
        ways.append([typed(*cell, fresh, join=True) for cell in dice.sample(cells, len(cells))])
        ends = {end: table[end].replace(state, fresh) for end in ("state", "next_state")}
        text = table.assign(**ends).to_csv(sep="\t", header=False, index=False)
        ways.append([{"kind": "paste", "text": text, "column": 0, "ids": table.index.tolist()}])
    return dice.choice(ways)


def habits(project, policy):
    """Per state: the chance of each action that it takes, and all its actions, each known by its rows."""
    mdp, found = project.mdp, {}
    for state in policy:
        chances = {}
        for pair in mdp.pairs(mdp.index[state]):
            ids = frozenset(mdp.outcome_rows[mdp.outcomes(pair)].tolist())
            by_name = project.draft.grid or min(ids) < 0
            chances[mdp.action_of(pair) if by_name else ids] = round(policy.probabilities[pair], 9)
        found[state] = {action: chance for action, chance in chances.items() if chance}, set(chances)
    return found


def check_policies(before, after, said):
    now = finished(after)
    for name, policy in finished(before).items():
        told = any(f'"{name}"' in remark for remark in said)
        if name not in now:
            assert told
            continue
        old, new = habits(before, policy), habits(after, now[name])
        for state in old.keys() & new.keys():
            (took, _), (takes, offered) = old[state], new[state]
            if offered >= set(took):
                assert takes == took, (name, state)


@pytest.mark.parametrize("seed", range(8))
def test_renaming_changes_no_value_and_policies_keep_to_what_they_did(seed):
    dice, new_ids = random.Random(seed), itertools.count(2**40)
    project = MODELS[seed % len(MODELS)]
    for _ in range(20):
        with suppress(ModelError):
            steps = random_renaming(dice, project.draft)
            edited = apply(project, steps)
            assert edited.draft.checked.mdp, steps
            assert worth(edited) == pytest.approx(worth(project)), steps
            said = [UNPAINTED] if project.draft.grid and not edited.draft.grid else []
            assert len(steps) > 1 or remarks(project, edited) == said, steps
            project = edited

        # Edits that leave problems get a few more, and are given up if those do not mend them.
        edited, said = project, []
        for _ in range(3):
            with suppress(ModelError):
                step = random_step(dice, edited.draft, new_ids)
                last, edited = edited, apply(edited, [step])
                said += remarks(last, edited)
            if edited.draft.checked.mdp and len(edited.draft.rows):
                check_policies(project, edited, said)
                project = edited if finished(edited) else project
                break


@pytest.mark.parametrize("cell", CELLS_OF_H)
def test_one_click_finishes_a_renaming(cell):
    finished = apply(HUNGRY, [typed(*cell, "Hungry"), {"kind": "finish_renaming", "new_name": "Hungry"}])
    direct = apply(HUNGRY, [{"kind": "rename_state", "name": "H", "new_name": "Hungry"}])
    assert finished.draft.rows.equals(direct.draft.rows)
    assert (finished.policies, finished.draft.states) == (direct.policies, direct.draft.states)


def test_a_new_name_in_a_painted_grid_renames_the_state():
    painted = apply(HUNGRY, [{"kind": "new_grid"}])
    renamed = apply(painted, [typed(0, "state", "A")]).draft
    assert renamed.grid and renamed.mdp.states == ("A", *painted.mdp.states[1:])
    assert apply(painted, [typed(0, "next_state", "r2c3")]).draft.grid is None


def test_a_renaming_is_finished_in_a_table_without_marks_or_policies():
    steps = [typed(0, "state", "c"), {"kind": "finish_renaming", "new_name": "c"}]
    assert apply(Project(draft_of("a|x|a;a|y|b;b||a")), steps).mdp.states == ("c", "b")


def test_an_edit_that_ends_the_painting_is_remarked_on():
    project = world()
    first, other = project.draft.rows.index[0], project.draft.state_names[1]
    assert UNPAINTED in remarks(project, apply(project, [typed(first, "next_state", other)]))
    assert not remarks(project, apply(project, [typed(first, "next_state", "Kitchen")]))


def test_views_and_slides_follow_a_renamed_state():
    def screen(name):
        project = examples.project("hungry-thirsty").with_view(
            "solve", state=name, start_values=f"TU = 1\n{name}= 5"
        )
        return project.with_view(
            "learn", across=f"{name}\nD", update_episodes=f"{name}: D -> H: CE -> TU\nH -> {name}"
        )

    renamed = apply(
        add_slide(screen("T"), "solve"), [{"kind": "rename_state", "name": "T", "new_name": r"T\1"}]
    )
    assert renamed.views == renamed.slides[0].views == screen(r"T\1").views
