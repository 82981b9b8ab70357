"""Adjacency, rewards, chains, and one matrix per action."""

import numpy as np
import pandas as pd
import pytest

from mdpcore.formats import understand
from tests.formats.samples import (
    MOVES,
    assumed,
    edges,
    moves,
    opened,
    refusal,
    workbook,
)


@pytest.mark.parametrize(
    "content",
    [
        ",a,b,c\na,0,1,1\nb,0,0,1\nc,0,0,0\n",
        ";a;b;c\ra;0;1;1\rb;;;1\rc;;;\r",
        "Links\n\nfrom/to,a,b,c,Total\nc,0,0,0,0\n\na,0,1,1,2\nb,0,0,1,1\nTotal,0,1,2,3\n",
        "  a b c\na 0 1 1\nb 0 0 1\nc 0 0 0\n",
        ",a,b,c,Remarks\na,0,1,1,ok\nb,0,0,1,ok\nc,0,0,0,ok\n",
        ",A,B,C\na,0,1,1\nb,0,0,1\nc,0,0,0\n",
        "a,b,c\n0,1,1\n0,0,1\n0,0,0\n",
        "a,0,1,1\nb,0,0,1\nc,0,0,0\n",
        pd.DataFrame(np.triu(np.ones((3, 3)), 1), list("abc"), list("abc")),
    ],
    ids=range(9),
)
def test_adjacency_matrices(content):
    assert edges(assumed(content, "adjacency")) == [("a", "b", 0), ("a", "c", 0), ("b", "c", 0)]


@pytest.mark.parametrize(
    "text",
    [
        "0 1 1\n0 0 1\n0 0 0\n",
        ". 1 1\n. . 1\n. . .\n",
        "[[0, 1, 1], [0, 0, 1], [0, 0, 0]]",
        "[[0. 1. 1.]\n [0. 0. 1.]\n [0. 0. 0.]]",
        ",0,1,2\n0,0,1,1\n1,0,0,1\n2,0,0,0\n",
        "0,1,2\n0,1,1\n0,0,1\n0,0,0\n",
    ],
)
def test_numbered_matrices(text):
    assert edges(opened(text, meaning="ignore")) == [("0", "1", 0), ("0", "2", 0), ("1", "2", 0)]


def test_whether_zero_is_an_edge_is_asked():
    text = "-1,0,-1\n0,-1,100\n-1,-1,-1\n"
    assert "0 or -1 may stand on an edge" in refusal(text)
    answers = {"meaning": "reward", "layout": "matrix"}
    assert edges(opened(text, no_edge=-1, **answers)) == [("0", "1", 0), ("1", "0", 0), ("1", "2", 100)]
    assert len(edges(opened(text, no_edge=0, **answers))) == 7
    assert ("0", "0", -1) in edges(opened(text, no_edge="barrier", **answers))


def test_a_chain_by_rows_or_by_columns():
    chain = [("a", "chance", "a", 0.9, 0), ("a", "chance", "b", 0.1, 0), ("b", "a", "a", 1, 0)]
    assert moves(opened(",a,b\na,0.9,1/10\nb,1,0\n")) == chain
    assert "The columns add up to 1" in refusal(",a,b\na,0.9,1\nb,0.1,0\n")
    assert moves(opened(",a,b\na,0.9,1\nb,0.1,0\n", sources="columns")) == chain


def test_a_matrix_of_percentages_or_symbols():
    assert "as percentages do" in refusal(",a,b\na,70,30\nb,0,100\n")
    assert list(opened(",a,b\na,70,30\nb,0,100\n", meaning="probability").probabilities) == [0.7, 0.3, 1]
    assert '"p", which is not a parameter' in refusal(",a,b\na,1-p,p\nb,0,1\n", meaning="probability")
    assert "meaning=" in refusal(",a,b\na,1-p,p\nb,0,1\n")


def test_faults_in_a_matrix_name_their_row():
    assert 'Row 3, state "b"' in refusal(",a,b,c\na,0.5,0.5,0\nb,0.2,0.7,0\nc,0,0,1\n")
    assert 'Row 3: "b 0.3 0.7 0" is no part' in refusal(",a,b,c\nb,0.5,0.5,0\nb,0.3,0.7,0\n")
    assert "Row 2: there are more values" in refusal(",a,b\na,0,5,0,5\nb,0,1\n")


RUN, FIX = ",new,worn\nnew,0.7,0.3\nworn,0,1\n", ",new,worn\nworn,1,0\n"
PER_ACTION = {
    "a reward column": "run,new,worn,reward\nnew,0.7,0.3,10\nworn,0,1,2.5\n\n"
    "fix,new,worn,reward\nnew,-,-,\nworn,1,0,-6\n",
    "rewards by action": f"Action: run\n{RUN}\nAction: fix\n{FIX}\nRewards\n,run,fix\nnew,10,\nworn,2.5,-6\n",
    "reward matrices": f"P(run)\n{RUN}R(run)\n,new,worn\nnew,10,10\nworn,0,2.5\n"
    f"P(fix)\n{FIX}R(fix)\n,new,worn\nworn,-6,0\n",
    "titles like a script's calls": f"P(run)\n{RUN}reward(run)\n,new,worn\nnew,10,10\nworn,0,2.5\n"
    f"P(fix)\n{FIX}reward(fix)\n,new,worn\nworn,-6,0\n",
    "labels only once": f"run\n{RUN}fix\n0,0\n1,0\nRewards for run\n10,10\n0,2.5\n"
    "Rewards for fix\n0,0\n-6,0\n",
    "one table": "state,action,new,worn,reward\nnew,run,0.7,0.3,10\nworn,run,0,1,2.5\n,fix,1,0,-6\n",
}


@pytest.mark.parametrize("way", PER_ACTION)
def test_one_matrix_per_action(way):
    mdp = opened(PER_ACTION[way])
    assert moves(mdp) == MOVES
    assert mdp.states == ("new", "worn")


def test_a_later_matrix_with_a_misspelt_label():
    text = PER_ACTION["a reward column"]
    assert (
        moves(opened(text.replace("fix,new,worn", "fix,new,WORN").replace("worn,1,0", "WORN,1,0"))) == MOVES
    )
    misspelt = text.replace("fix,new,worn", "fix,newe,worn").replace("new,-,-,\n", "")
    assert '"newe" and "new"' in refusal(misspelt)
    assert moves(opened(misspelt, merge_alike=True)) == MOVES


def test_one_matrix_per_sheet():
    top = [None, "new", "worn", "reward"]
    book = workbook(run=[top, ["new", 0.7, 0.3, 10], ["worn", 0, 1, 2.5]], fix=[top, ["worn", 1, 0, -6]])
    assert "2 sheets" in refusal(book)
    assert moves(opened(book, sheet="*")) == MOVES


@pytest.mark.parametrize(
    "text", ["0.5 0.5\n0 1\n\n1 0\n0.25 0.75\n", "Action 1\n0.5 0.5\n0 1\nAction 2\n1 0\n0.25 0.75\n"]
)
def test_matrices_without_labels(text):
    assert list(opened(text).probabilities) == [0.5, 0.5, 1, 1, 0.25, 0.75]


CHAIN = [
    ("a", "chance", "a", 0.9, 0),
    ("a", "chance", "b", 0.1, 0),
    ("b", "chance", "a", 0.5, 0),
    ("b", "chance", "b", 0.5, 0),
]


@pytest.mark.parametrize(
    "text",
    [
        ",a (t+1),b (t+1)\na (t),0.9,0.1\nb (t),0.5,0.5\n",
        ",next_b,next_a\na,0.1,0.9\nb,0.5,0.5\n",
        ",a,b\n0,0.9,0.1\n1,0.5,0.5\n",
        "     [,1] [,2]\na  0.9  0.1\nb  0.5  0.5\n",
        "col_0    a    b\nrow_0\na      0.9  0.1\nb      0.5  0.5\n",
        "from,a,b\n,(%),(%)\na,90%,10%\nb,50%,50%\n",
        ",V1,V2\na,0.9,0.1\nb,0.5,0.5\n",
        "from,a,b\na,#,0.1\nb,0.5,C\n",
        "from,a,b,All\na,0.9,0.1,1\nb,0.5,0.5,1\nAll,0.7,0.3,1\n",
    ],
)
def test_labels_of_a_chain(text):
    assert moves(opened(text)) == CHAIN


def test_crosstabs_go_by_their_labels():
    table = pd.crosstab(pd.Series([0, 0, 1, 1], name="now"), pd.Series([1, 2, 2, 2]), normalize="index")
    for source in (table, table.to_csv()):
        assert edges(opened(source)) == [("0", "1", 0), ("0", "2", 0), ("1", "2", 0)]


@pytest.mark.parametrize(("row", "column"), [("ab", "ac"), ("stage 1", "stage 4")])
def test_short_and_numbered_labels_are_not_taken_for_typos(row, column):
    assert len(opened(f",mid,{column}\n{row},0.5,0.5\nmid,0.1,0.9\n").states) == 3


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (",a,b\na,0.9,0.1\nb,0.5,0.5\nRewards\na,10\nb,2\n", "Rows 5-6"),
        (",a,b\na,0.9,0.1\nb,0.5,0.5\nreward,10,2\n", "Row 4"),
        ("town,up,down\na,0.9,0.1\nb,0.5,0.5\n", "Row 1"),
    ],
)
def test_rows_that_fit_nowhere_go_only_on_request(text, line):
    assert refusal(text).startswith(line)
    assert moves(opened(text, leave_out=True)) == CHAIN


def test_a_title_about_costs_does_not_make_probabilities_costs():
    assert "add up to 1" in refusal("Cost-effectiveness model\n,a,b\na,0.9,0.1\nb,0.5,0.5\n")


def test_what_is_left_out_is_listed():
    notes = understand("Our chain\n,a,b,Notes\na,0.9,0.1,ok\nb,0.5,0.5,\nTotal,1.4,0.6,\n").notes
    assert [note.split(":")[0] for note in notes] == ["Rows 1, 5 of the file", "Columns left out"]
