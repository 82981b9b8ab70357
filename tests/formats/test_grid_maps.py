"""Maps, and states that are named after cells."""

import numpy as np
import pytest

from mdpcore import read_project, solve
from tests.formats.samples import edges, opened, refusal


@pytest.mark.parametrize(
    "text", ["SFF\nFHF\nFFG\n", '["SFF", "FHF", "FFG"]', "s f f\r\nf h f\r\nf f g", "S,F,F\nF,H,F\nF,F,G"]
)
def test_lakes(text):
    assert solve(opened(text, slippery=False), 0.5).expected_reward == pytest.approx(0.5**3)


def test_damaged_lakes():
    assert 'Row 2: "X" is no tile' in refusal("SFF\nFXF\nFFG\n")
    assert "Row 3 has 4 tiles" in refusal("SFF\nFHF\nFFFG\n")
    assert "no start" in refusal("FFF\nFFG\n")


@pytest.mark.parametrize(
    "text",
    [
        "S..\n##.\nG..\n",
        "S  \n## \nG  \n",
        "My maze\n\nS . .\n# # .\nG . .\n\nS is the start\n",
        "S,,\n#,#,\nG,,\n",
        "S\t\t\nX\tX\t\nG\t\t\n",
        "+---+---+---+\n| S | . | . |\n+---+---+---+\n| # | # | . |\n| G | . | . |\n+---+---+---+\n",
        'maze = [\n  "S..",\n  "##.",\n  "G..",\n]',
        "[['S',' ',' '],\n ['#','#',' '],\n ['G',' ',' ']]",
        "S00\n110\nG00\n",
    ],
)
def test_mazes(text):
    project = read_project(text.encode())
    assert (project.draft.grid.height, project.draft.grid.width) == (3, 3)
    assert solve(project.mdp, 0.5).expected_reward == pytest.approx(0.5**5)


def test_a_maze_is_never_dropped_as_a_title():
    assert '"?" is no tile' in refusal("#####\n#S.?#\n#..G#\n#####\nS start\nG goal\n")
    assert "Row 3" in refusal("S..\n.#G\nG is worth 10\n")
    assert "formats that open" in refusal("@~~@\n@ab@\n@~~@\n@cd@\nfirst second\n")


def cells(text):
    return {name: state.cell for name, state in read_project(text.encode()).draft.states.items()}


def test_states_named_after_cells_get_them():
    assert cells("from,to\nr0c0,r0c1\nr0c1,end\n") == {"r0c0": (0, 0), "r0c1": (0, 1), "end": None}
    as_x_and_y = "state,action,next_state\n(1, 1),up,(1, 2)\n(1, 1),right,(2, 1)\n"
    assert cells(as_x_and_y) == {"(1, 1)": (1, 0), "(1, 2)": (0, 0), "(2, 1)": (1, 1)}
    assert not cells("from,to\nr0c0,r90c90\n")
    assert not cells("from,to\nr0c0,home\nhome,r0c1\n")


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_edges_with_a_node_named_like_the_floor_are_not_taken_for_a_map(separator):
    text, listed = "S . 0\n. G 1\n".replace(" ", separator), [(".", "G", 1), ("S", ".", 0)]
    assert "layout='map' or 'rows'" in refusal(text)
    assert edges(opened(text, layout="rows", meaning="reward")) == listed
    assert "r1c0" in opened(text, layout="map").states
    assert edges(opened("from to reward\n".replace(" ", separator) + text)) == listed


def test_an_entry_of_gymnasiums_maps_opens():
    assert len(opened('"4x4": ["SFFF", "FHFH", "FFFH", "HFFG"],').states) == 16


WORLD = [". . . +1", ". # . -1", "S . . ."]


def numbered(labels, above=""):
    rows = [f"{label} {row}" for label, row in zip(labels, WORLD, strict=True)]
    return "\n".join([above, *rows])


@pytest.mark.parametrize(
    "text",
    [
        numbered(["[1,]", "[2,]", "[3,]"], "     [,1] [,2] [,3] [,4]"),
        numbered(["[1,]", "[2,]", "[3,]"], "     [,1] [,2] [,3] [,4]").replace(" .", ' "."'),
        numbered("123", "  V1 V2 V3 V4"),
        numbered(["1.0", "2.0", "3.0"], "  A B C D"),
        numbered("012", "  0 1 2 3"),
        "0 0 0 +1\n0 X 0 -1\nS 0 0 0",
        "\t\t\t1\n\tX\t\t-1\nS\t\t\t",
    ],
)
def test_the_numbers_of_rows_and_columns_are_no_exits(text):
    assert opened(text).fingerprint == opened("\n".join(WORLD)).fingerprint


@pytest.mark.parametrize("labels", ["123", "321"])
def test_a_first_column_that_counts_is_asked_about(labels):
    text = numbered(labels)
    assert "Pass numbered=True or False" in refusal(text)
    assert [len(opened(text, numbered=answer).states) for answer in (True, False)] == [12, 15]


def test_a_lake_as_numpy_prints_it():
    desc = np.asarray(["SFF", "FHF", "FFG"], dtype="c")
    assert opened(repr(desc)).fingerprint == opened("SFF\nFHF\nFFG").fingerprint
