"""What R prints, as it is copied from the console or from a handout."""

import numpy as np
import pytest

from mdpcore import ModelError, read, solve
from mdpcore.formats import to_arrays

WAIT = np.array([[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]])
CUT = np.array([[1, 0, 0]] * 3)
PAID = np.array([[0, 0], [0, 1], [4, 2]])
AGES = ["young", "grown", "old"]


def printed(matrix, sides=None, tops=None, first=1):
    sides = sides or [f"[{at + 1},]" for at in range(len(matrix))]
    tops = tops or [f"[,{at + first}]" for at in range(matrix.shape[1])]
    rows = [["", *tops], *([side, *(f"{x:g}" for x in row)] for side, row in zip(sides, matrix, strict=True))]
    return "".join(f"{row[0]:<6}" + "".join(f"{cell:>7}" for cell in row[1:]) + "\n" for row in rows)


def array(*matrices, names="12", **labels):
    return "".join(f", , {name}\n\n{printed(m, **labels)}\n" for name, m in zip(names, matrices, strict=True))


FOREST = f"> mdp_example_forest()\n$P\n{array(WAIT, CUT)}\n$R\n{printed(PAID, tops=['R1', 'R2'])}\n"
BY_NEXT = [np.repeat(PAID[:, [action]], 3, axis=1) for action in (0, 1)]
NUMBERED = (("1", "2", "3"), ("action 1", "action 2"))
NAMED = (tuple(AGES), ("wait", "cut"))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (FOREST, NUMBERED),
        ("".join(f"## {line}\n" for line in FOREST.splitlines()[1:]), NUMBERED),
        (f"P\n{array(WAIT, CUT)}Reward matrix:\n{printed(PAID)}", NUMBERED),
        (f"> R\n{printed(PAID)}> P\n{array(WAIT, CUT)}> ", NUMBERED),
        (f"$P\n{array(WAIT, CUT)}$R\n{array(*BY_NEXT)}", NUMBERED),
        (f"$P\n$P[[1]]\n{printed(WAIT)}\n$P[[2]]\n{printed(CUT)}\n$R\n{printed(PAID)}", NUMBERED),
        (f"> P[,,1]\n{printed(WAIT)}> P[, , 2]\n{printed(CUT)}> print(mdp$R)\n{printed(PAID)}", NUMBERED),
        (f"{array(WAIT, CUT, names=NAMED[1], sides=AGES, tops=AGES)}> R\n{printed(PAID)}", NAMED),
        (
            array(WAIT, CUT, names=["action = wait", "action = cut"], sides=AGES, tops=AGES).replace(
                "\n\n      ", "\n\n      to\nfrom  "
            )
            + f"> rewards\n{printed(PAID[:, ::-1], AGES, ['cut', 'wait'])}",
            NAMED,
        ),
    ],
)
def test_an_array_opens_with_its_rewards(text, labels):
    mdp = read(text.encode())
    assert (mdp.states, mdp.actions) == labels
    chances, rewards = to_arrays(mdp, "pymdptoolbox")
    assert np.allclose(chances, [WAIT, CUT]) and np.allclose(rewards, PAID)


def test_square_rewards_go_by_action():
    text = f"$P\n{array(np.eye(2), np.eye(2)[::-1])}$R\n{printed(np.array([[5, 10], [-1, 2]]))}"
    assert to_arrays(read(text.encode()), "pymdptoolbox")[1].tolist() == [[5, 10], [-1, 2]]


def test_an_action_may_be_named_r():
    assert read(f"$L\n{printed(WAIT)}\n$R\n{printed(CUT)}".encode()).actions == ("L", "R")


@pytest.mark.parametrize("names", [None, AGES])
def test_a_wrapped_matrix_is_joined(names):
    left = printed(WAIT[:, :2], names, names and names[:2])
    mdp = read((left + printed(WAIT[:, 2:], names, names and names[2:], first=3)).encode())
    assert np.allclose(to_arrays(mdp, "pymdptoolbox")[0], [WAIT])


def test_a_vector_pays_by_state():
    mdp = read(f"> P\n{printed(WAIT, AGES, AGES)}> R\n[1] 1 2\n[3] 4\n".encode())
    assert solve(mdp, 0.5).values["young"] == pytest.approx(
        np.linalg.solve(np.eye(3) - WAIT / 2, [1, 2, 4])[0]
    )


def test_other_numbers_are_left_out_only_on_request():
    text = f"{FOREST}$discount\n[1] 0.9\n".encode()
    with pytest.raises(ModelError, match=r'Row 25: "0\.9" is no part of the matrix'):
        read(text)
    assert read(text, leave_out=True).states == NUMBERED[0]


SPACED = """
           Very wet Day 2 Light snow
Very wet        0.5  0.25       0.25
Day 2           0.5  0.00       0.50
Light snow      0.0  0.00       1.00
"""


@pytest.mark.parametrize("text", [SPACED, f"> P{SPACED}", f", , go on\n{SPACED}\n, , stay\n{SPACED}"])
def test_labels_may_hold_spaces(text):
    mdp = read(text)
    assert mdp.states == ("Very wet", "Day 2", "Light snow")
    assert to_arrays(mdp)[0][0].tolist() == [[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0, 0, 1]]


def test_a_vector_without_a_name_is_no_row_of_the_matrix():
    with pytest.raises(ModelError, match='"3 7 1" is no part of the matrix'):
        read(f"{printed(WAIT)}[1] 3 7 1\n")
