"""Edits of rows, states and parameters, their mends, and what they do to named policies."""

from dataclasses import replace
from fractions import Fraction

import pytest

from mdpcore import ModelError
from mdpcore.formats import parse_project, project_text
from mdpcore.formats.clipboard import NoCells, paste
from mdpcore.planning import solve
from mdpcore.project import Project
from mdpcore.project.edits import actions, parameters, rows, states
from mdpcore.project.edits.mends import mend, mends
from mdpcore.project.edits.policies import blank_project, with_draft
from mdpcore.project.grid import blank_grid, paint, resize
from mdpcore.project.parts import Parameter, Rules, State
from tests.project.test_drafts import draft_of, messages, moves

HUNGRY = "H|E|T||1;H|CE|TU||-2;T|D|H||1;TU|D|T||5"


def cells(draft):
    return ";".join("|".join(row).rstrip("|") for row in draft.rows.to_numpy().tolist())


def mended(draft, choice, replaced=""):
    return mend(draft, draft.checked.problems[0].rows[0], choice, replaced)


def test_a_graph_drawn_on_a_blank_project_has_a_best_path():
    draft = blank_project().draft
    for name in "abc":
        draft = states.add_state(draft, name, (0, 0))
    draft = rows.add_rows(draft, [("b", "", "c", "", ""), ("a", "", "b", "", "")])
    assert solve(states.mark_states(draft, ["c"], goal=True).mdp, 0.9).expected_reward == pytest.approx(90)


def test_ids_stay_with_their_rows_and_never_collide_with_chosen_ones():
    chosen = rows.FIRST_CHOSEN_ID
    draft = rows.add_rows(draft_of("a||b;b||c"), [("x", "", "y", "", "")], [chosen], after=0)
    draft = rows.add_rows(rows.delete_rows(draft, [0]), [("c", "", "d", "", "")])
    assert draft.rows["state"].to_dict() == {chosen: "x", 1: "b", 2: "c"}


def test_edits_leave_the_old_draft_alone_and_pass_over_rows_that_are_gone():
    draft = draft_of("a||b")
    assert cells(rows.set_cells(draft, "reward", {0: " 5 ", 9: "1"})) == "a||b||5"
    assert cells(draft) == "a||b"
    assert rows.set_cells(draft, "reward", {9: "1"}) is rows.delete_rows(draft, [9]) is draft


def test_problems_name_rows_by_their_place_once_a_files_lines_no_longer_hold():
    draft = draft_of("a||b;b||c||oops!")
    draft = replace(draft, rows=draft.rows.assign(line=[7, 8]))
    assert messages(rows.set_cells(draft, "reward", {0: "1"}))[0].startswith("Row 8:")
    assert messages(rows.delete_rows(draft, [0]))[0].startswith("Row 1:")


def test_a_paste_overwrites_then_adds_and_is_never_cut():
    draft = draft_of("a||b;b||c;c||d")
    text = 'x\t1\r\n"y\ty"\r\nz\t0,5\t4\r\n'
    assert cells(paste(draft, text, 2, [1])) == "a||b;b||x|1;c||d;||y\ty;||z|0,5|4"
    assert cells(paste(draft, text, 2, [1], onward=True)) == "a||b;b||x|1;c||y\ty;||z|0,5|4"
    with pytest.raises(ModelError, match="3 columns wide, and 2 fit"):
        paste(draft, text, 3, [0])


def test_a_pasted_header_places_the_columns():
    assert cells(paste(draft_of(""), "Reward\tState\tNext state\n5\ta\tb", 1, [])) == "a||b||5"
    costed = paste(draft_of(""), "From,To,Cost ($)\na,b,5", 0, [])
    assert moves(costed) == {("a", "b"): [("b", 1, -5)]}
    for title in ("reward", "age", "state"):
        with pytest.raises(ModelError, match=f'"{title}" has no place'):
            paste(costed, f"state\tnext_state\t{title}\na\tb\t5", 0, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,go,b,1,5\nb, go, a", "a|go|b|1|5;b|go|a"),
        ("a;go;b;0,5;1,5", "a|go|b|0,5|1,5"),
        ('"x, y",,(1),,2', "x, y||(1)||2"),
        ("(13, 2, 1)\n(14, 2, 1)", "(13, 2, 1);(14, 2, 1)"),
        ("Paris, France\nRome, Italy", "Paris, France;Rome, Italy"),
        ("'=a\t\t'01\t'1/3", "=a||01|1/3"),
        ("\n", ""),
    ],
)
def test_rows_without_a_header_are_parted_and_names_stay_whole(text, expected):
    assert cells(paste(draft_of(""), text, 0, [])) == expected


def test_blank_cells_of_a_pasted_column_keep_their_place():
    pasted = paste(draft_of("a||b||1;b||c||2;c||d||3"), "7\r\n\r\n0,5\r\n", 4, [0], onward=True)
    assert cells(pasted) == "a||b||7;b||c;c||d||0,5"


def test_a_second_arrow_between_two_states_is_a_second_choice():
    assert cells(rows.add_arrow(rows.add_arrow(draft_of(""), "s", "t"), "s", "t")) == "s||t;s|a|t"


def test_a_second_outcome_names_the_action_and_takes_an_equal_share():
    draft = rows.add_outcome(draft_of("s||t|1;s||u"), 0, "v")
    assert cells(draft) == "s|a|t;s|a|v;s||u"
    assert moves(draft)["s", "a"] == [("t", 0.5, 0), ("v", 0.5, 0)]
    assert cells(rows.add_outcome(draft_of("s||t|0.3"), 0, "v")) == "s||t|0.3;s||v"


def test_renaming_an_action_renames_all_its_outcomes_in_that_state():
    assert cells(actions.rename_action(draft_of("s|a|t;s|a|u;t|a|u"), [1], "b")) == "s|b|t;s|b|u;t|a|u"


def test_a_nudged_reward_starts_from_what_the_rules_pay():
    assert cells(rows.nudge(draft_of("a||b", rules=Rules("-0.5")), [0], "reward", 2)) == "a||b||1.5"
    with pytest.raises(ModelError, match="cannot be nudged"):
        rows.nudge(draft_of("a||b||2*p"), [0], "reward", 1)


@pytest.mark.parametrize(
    ("before", "steps", "after"),
    [
        ("s|a|t;s|a|u", 1, "s|a|t|0.55;s|a|u"),
        ("s|a|t|0.6;s|a|u|0.3;s|a|v|0.1", 4, "s|a|t|0.8;s|a|u|0.15;s|a|v|0.05"),
        ("s|a|t|1;s|a|u|0", -1, "s|a|t|0.95;s|a|u|0.05"),
        ("s|a|t|0.98;s|a|u|0.02", 1, "s|a|t|1;s|a|u|0"),
    ],
)
def test_a_nudged_probability_keeps_the_sum_at_1(before, steps, after):
    assert cells(rows.nudge(draft_of(before), [0], "probability", steps)) == after


def test_deleting_a_state_takes_its_arrows_and_leaves_its_neighbours():
    draft = states.delete_states(draft_of("a||b;b||c;c||d"), ["b"])
    assert (cells(draft), draft.state_names) == ("c||d", ("a", "c", "d"))


@pytest.mark.parametrize("name", ["b", " b ", " "])
def test_a_state_cannot_take_a_used_or_blank_name(name):
    with pytest.raises(ModelError):
        states.rename_state(draft_of("a||b"), "a", name)


def test_editing_a_row_stops_the_painter_but_marking_a_state_does_not():
    marked = states.mark_states(blank_grid(), ["r0c3"], goal=False)
    assert marked.grid
    assert len(marked.mdp.actions_in("r0c3")) == 4
    with pytest.raises(ModelError, match="edited by hand"):
        paint(rows.set_cells(marked, "reward", {0: "1"}), [(0, 0)], "wall")


def test_renaming_or_removing_a_parameter_changes_no_number():
    draft = draft_of(
        "a|go|b|1-e|1e2*e;a|go|a|e|ee;b||a",
        states={"b": State(start="e", reward="2/e")},
        rules=Rules("e"),
        parameters={"e": Parameter("1/4", "0", "1"), "ee": Parameter("3", "0", "9")},
    )
    renamed, removed = parameters.rename_parameter(draft, "e", "q"), parameters.remove_parameter(draft, "e")
    assert cells(renamed) == "a|go|b|1-q|1e2*q;a|go|a|q|ee;b||a"
    assert moves(renamed) == moves(removed) == moves(draft)
    assert (list(renamed.parameters), list(removed.parameters)) == (["q", "ee"], ["ee"])


@pytest.mark.parametrize(
    "edit",
    [lambda d: parameters.rename_parameter(d, "slip", "q"), lambda d: parameters.remove_parameter(d, "slip")],
)
def test_the_painter_follows_its_slip(edit):
    assert moves(paint(edit(blank_grid()), [(1, 1)], "wall")) == moves(paint(blank_grid(), [(1, 1)], "wall"))


@pytest.mark.parametrize("name", ["2p", "a b", "slip", "", "nan", "γ"])
def test_bad_parameter_names_are_refused(name):
    with pytest.raises(ModelError):
        parameters.add_parameter(blank_grid(), name)


def test_a_wrong_sum_is_mended_by_scaling_or_by_staying_put():
    draft = draft_of("s|a|t|0.6;s|a|u|0.2;t||s")
    assert cells(mended(draft, "Scale to 1")) == "s|a|t|0.75;s|a|u|0.25;t||s"
    assert moves(mended(draft, "Stay put otherwise"))["s", "a"][2] == ("s", Fraction(1, 5), 0)


def test_a_sum_with_a_parameter_is_mended_for_every_value():
    draft = draft_of("s|a|t|p;s|a|u|0.9", parameters={"p": Parameter("0.5", "0", "1")})
    assert list(mends(draft, draft.checked.problems[0])) == ["Share out the rest"]
    assert cells(mended(draft, "Share out the rest")) == "s|a|t|p;s|a|u"


def test_a_grid_that_is_cut_past_a_sign_opens_again():
    signed = replace(paint(blank_grid(), [(0, 0), (2, 3)], "wall"), signs={(0, 0): "Hill", (2, 3): "Pond"})
    assert parse_project(project_text(Project(resize(signed, height=2)))).draft.signs == {(0, 0): "Hill"}


def test_two_spellings_become_one():
    assert cells(mended(draft_of("s|Run|t|0.5;s|run|u|0.5"), 'Spell it "Run"')) == "s|Run|t|0.5;s|Run|u|0.5"


def test_an_unknown_probability_becomes_a_parameter_that_its_fellows_give_way_to():
    draft = mended(draft_of("s|a|t|p;s|a|u|0.1;s|a|v|0.3"), "Make p a parameter")
    assert cells(draft) == "s|a|t|p;s|a|u|0.25*(1-p);s|a|v|0.75*(1-p)"
    assert draft.parameters == {"p": Parameter("0.6", "0", "1")}


@pytest.mark.parametrize(
    ("table", "choice", "outcomes"),
    [
        ("s|a|t|p|fee;s|a|u|q;s|a|v|1-p-q", "Make p, q and fee parameters", 3),
        ("s|a|t|p;s|a|u|q;s|a|v|0.2;t|a|s|3*r;t|a|u|1-3*r", "Make p, q and r parameters", 5),
        ("s|a|t|20*p;s|a|u|1-20*p", "Make p a parameter", 2),
    ],
)
def test_unknown_names_become_parameters_with_valid_values(table, choice, outcomes):
    assert len(mended(draft_of(table), choice).mdp.rewards) == outcomes


def test_an_unknown_reward_becomes_a_parameter_at_the_number_it_replaced():
    draft = mended(draft_of("s||t||fee"), "Make fee a parameter", replaced="-20")
    assert draft.parameters == {"fee": Parameter("-20", "-100", "100")}


def test_a_mend_finds_its_problem_after_an_edit_that_reworded_it():
    draft = rows.set_cells(draft_of("s|a|t|0.6;s|a|u|0.2"), "probability", {1: "0.6"})
    assert cells(mend(draft, 0, "Scale to 1")) == "s|a|t|0.5;s|a|u|0.5"


def test_a_mend_of_a_problem_that_is_gone_changes_nothing():
    with pytest.raises(ModelError, match="nothing was mended"):
        mend(draft_of("s||t"), 0, "Scale to 1")


@pytest.fixture
def hungry():
    return Project(draft_of(HUNGRY), {"Regular": {"H": "E"}, "Mixed": {"H": {"E": "1/4", "CE": "3/4"}}})


def test_policies_follow_a_renamed_state_and_the_actions_named_after_it():
    project = Project(draft_of("a||b;a||c;b|b|a;b||c"), {"P": {"a": "b", "b": "b"}})
    renamed = with_draft(project, states.rename_state(project.draft, "b", "x"))
    assert renamed.policies == {"P": {"a": "x", "x": "b"}}
    assert dict(renamed.policy("P")) == {"a": "x", "x": "b"}


def test_policies_follow_a_renamed_action(hungry):
    edited = with_draft(hungry, actions.rename_action(hungry.draft, [0], "eat"))
    assert edited.policies == {"Regular": {"H": "eat"}, "Mixed": {"H": {"eat": "1/4", "CE": "3/4"}}}


def test_policies_follow_an_action_that_is_retyped_row_by_row():
    project = Project(draft_of("s|a|t|0.5;s|a|u|0.5;s|b|t"), {"P": {"s": "a"}})
    for row in (0, 1):
        project = with_draft(project, rows.set_cells(project.draft, "action", {row: "z"}))
    assert project.policies == {"P": {"s": "z"}}


def test_policies_forget_deleted_actions_and_states(hungry):
    assert with_draft(hungry, rows.delete_rows(hungry.draft, [0])).policies == {
        "Regular": {},
        "Mixed": {"H": "CE"},
    }
    assert with_draft(hungry, states.delete_states(hungry.draft, ["H"])).policies["Regular"] == {}


def test_policies_survive_a_cell_being_blank_for_a_moment(hungry):
    project = hungry
    for text in ("", "H"):
        project = with_draft(project, rows.set_cells(project.draft, "state", {0: text}))
    assert project.policies == hungry.policies


def test_policies_keep_to_a_states_only_action_when_it_gains_another(hungry):
    edited = with_draft(hungry, rows.add_rows(hungry.draft, [("T", "wait", "T", "", "")]))
    assert edited.policy("Regular")["T"] == "D"


@pytest.mark.parametrize("column", [0, 3])
@pytest.mark.parametrize(
    "text",
    [
        "     [,1] [,2]\n[1,]  0.5  0.5\n[2,]  0.2  0.8\n",
        "    sun rain\nsun 0.5 0.5\nrain 0.2 0.8",
        "\tsun\train\nsun\t0.5\t0.5\nrain\t0.2\t0.8",
        "SFFF\nFHFH\nFFFH\nHFFG",
        "[[' ',' ',+1],\n [' ','#',-1],\n ['S',' ',' ']]",
        "s a s' p r\ncool slow cool 1 1\ncool fast warm 1 2",
    ],
)
def test_a_whole_model_is_not_pasted_as_cells(text, column):
    with pytest.raises(NoCells):
        paste(draft_of("a||b"), text, column, [0])


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("New York\nLos Angeles", 0),
        ("bet 1\nbet 2", 1),
        ("S\nF\nG", 0),
        ("0\t\t1\n1\t\t2\n2\t\t0", 0),
        ("0\t0\t1\n1\t0\t0\n0\t1\t0", 0),
        ("0\t0\t0\t1\t0\n0\t1\t1\t1\t5\n1\t0\t0\t1\t0\n1\t1\t2\t1\t0\n2\t0\t0\t1\t1", 0),
        ("a\tgo\tb\t1\t2\nb\tgo\ta\t1\t0", 0),
        ("0.5\t0.5\n0.5\t0.5", 3),
        ("1 - p - 0.1\n1 - q - 0.2", 3),
        ("(0, 1)\n(1, 1)", 2),
    ],
)
def test_cells_that_only_look_like_a_model_are_pasted(text, column):
    assert len(paste(draft_of(""), text, column, []).rows) == text.count("\n") + 1
