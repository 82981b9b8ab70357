from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from mdpcore import MDP, ModelError, evaluate, read
from mdpcore.model import numbers
from mdpcore.model.table import COLUMNS, text_table
from mdpcore.project.draft import Draft
from tests.models import CASES, case


def one_action(*probabilities):
    return [("a", "x", f"to {at}", probability, 0) for at, probability in enumerate(probabilities)]


def problems(rows, start=None):
    with pytest.raises(ModelError) as caught:
        MDP(rows, start)
    return [problem.message for problem in caught.value.problems]


def test_an_action_spelt_twice_is_refused():
    with pytest.raises(ModelError, match=r'"treat" \(0.6\) and "Treat" \(0.4\)'):
        read(CASES / "refused" / "action_spelt_twice.csv")


def test_a_state_is_the_same_whatever_type_its_numbers_have():
    cell = tuple(np.array([0, 0]))
    assert MDP([(cell, "up", (0, 1), 1, 0), ((0, 1), "down", (0, 0), 1, 0)]).states == ("(0, 0)", "(0, 1)")
    frame = pd.DataFrame({"state": [12345678901.0, 1e-5], "next_state": [1e-5, 12345678901]})
    assert MDP(frame, start=1e-5).states == ("12345678901", "1e-05")


def test_the_rows_of_a_frame_keep_its_blank_labels():
    frame = pd.DataFrame([("a", None, "b", 1, 0), ("a", "x", "c", 1, 0)], columns=COLUMNS)
    assert MDP(frame.itertuples(index=False)).actions == MDP(frame).actions == ("b", "x")


@pytest.mark.parametrize("rows", [None, "model.csv", [dict.fromkeys(COLUMNS, 1)]])
def test_what_holds_no_rows_is_refused_once(rows):
    assert len(problems(rows)) == 1


def test_a_list_is_neither_a_start_nor_an_action():
    assert "is not a state" in problems(one_action(1), start=["a"])[0]
    with pytest.raises(ModelError, match="there is no action"):
        evaluate(MDP(one_action(1)), {"a": ["x"]}, 0.5)


def test_blank_probabilities_share_what_is_left():
    mdp = MDP(one_action("1/3", "", None))
    assert list(mdp.exact.probabilities) == [Fraction(1, 3)] * 3
    assert mdp.probabilities == pytest.approx([1 / 3] * 3)


def test_unnamed_rows_are_choices_until_one_is_uncertain():
    mdp = MDP([("a", "", "b", "", 0), ("a", "", "c", 1, 0), ("b", "", "a", 0.5, 0), ("b", "", "c", "", 0)])
    assert [mdp.actions_in(state) for state in "abc"] == [("b", "c"), ("chance",), ()]


def test_repeated_outcomes_add_up_and_keep_their_rewards():
    mdp = MDP([("a", "x", "a", 0.5, 1), ("a", "x", "a", 0.5, 3), ("a", "x", "b", 0, 9)])
    assert mdp.transitions.toarray().tolist() == [[1, 0]]
    assert (list(mdp.rewards), list(mdp.expected_rewards)) == ([1, 3], [2])


@pytest.mark.parametrize(
    ("typed", "noted"), [(["0.333"] * 3, True), (["0.5", "0.501"], True), ([0.1] * 10, False)]
)
def test_a_small_miss_is_rescaled(typed, noted):
    checked = Draft(text_table(one_action(*typed))).checked
    assert checked.mdp.probabilities.sum() == pytest.approx(1, abs=1e-15)
    assert sum(checked.mdp.exact.probabilities) == 1
    assert any("rescaled" in note.message for note in checked.notes) == noted


def test_rounded_thirds_become_thirds():
    assert set(case("rounded_thirds").exact.probabilities) == {Fraction(1, 3)}


def test_a_larger_miss_is_refused():
    assert problems(one_action("0.5", "0.4")) == [
        'Rows 1-2, state "a", action "x": the probabilities add up to 0.9. Add the missing 0.1.'
    ]
    assert "extra 0.0011" in problems(one_action("0.5", "0.5011"))[0]


def test_every_problem_is_listed_in_order():
    rows = [("a", "x", "", 1, 0), ("",) * 5, ("a", "y", "b", -1, 0), ("a", "y", "c", 2, float("nan"))]
    found = problems(rows, start="z")
    causes = ['start "z"', "Row 1: the next state", "Row 3: the probability -1", 'Row 4: the reward "nan"']
    assert all(cause in message for cause, message in zip(causes, found, strict=True))


def test_a_column_of_words_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(numbers, "MOST_WRONG", 2)
    found = problems([("a", at, "a", 1, f"word {at}") for at in range(5)])
    assert [message.split(":")[0] for message in found] == ["Row 1", "Row 2", "Rows 3-5"]


def test_starts():
    rows = [(7, "x", 8, 1, 0), (8, "x", 7, 1, 0)]
    assert [list(MDP(rows, start).start) for start in (None, 8, {7: 1, "8": 3})] == [
        [1, 0],
        [0, 1],
        [0.25, 0.75],
    ]
    assert "all 0" in problems(rows, {7: 0})[0]
    assert "negative" in problems(rows, {7: -1, 8: 2})[0]


def test_a_wrong_start_weight_names_its_state():
    with pytest.raises(ModelError) as caught:
        MDP([("a", "x", "b", 1, 0)], {"a": "half"})
    assert [problem.state for problem in caught.value.problems] == ["a"]


def test_any_cell_becomes_text():
    rows = [(7, None, " b ", Fraction(1, 2), np.float32(0.1)), (7.0, None, "01", 0.5, -2.0)]
    expected = [["7", "", "b", "1/2", "0.1"], ["7", "", "01", "0.5", "-2"]]
    frame = pd.DataFrame(rows, columns=COLUMNS, index=[5, 5]).astype({"reward": "float32"})
    for source in (rows, frame, frame.astype({"next_state": "category", "state": "Int64"})):
        assert text_table(source).to_numpy().tolist() == expected


def test_tables_of_the_wrong_shape():
    assert problems([("a", "b")]) == [
        "Row 1: expected 5 values (state, action, next_state, probability, reward)."
    ]
    assert "no column" in problems(pd.DataFrame({"state": ["a"], "next_state": ["b"], "Reward": [1]}))[0]
    assert "no moves" in problems([])[0]


def test_one_goal_as_text_is_not_split_into_letters():
    mdp = MDP([(1, "", 2, 1, 0), (2, "", 12, 1, 0)], goals="12")
    assert mdp.goals.tolist() == [False, False, True]
