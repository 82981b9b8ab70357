"""`read` takes arrays straight to an MDP, which must be the one that their table of text gives."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from quantecon.markov import DiscreteDP
from scipy import sparse

from mdpcore import ModelError, closed_form, read, read_project, solve
from mdpcore.model.numbered import NumberedMDP

ARRAYS = (
    *("start", "state_offsets", "pair_states", "pair_actions", "pair_offsets", "next_states", "outcome_rows"),
    *("probabilities", "rewards", "expected_rewards", "gross_rewards", "goals"),
)


def arrays(seed, states=7, actions=3):
    random = np.random.default_rng(seed)
    chances = random.integers(4, size=(states, actions, states)) * (
        random.random((states, actions, states)) < 0.5
    )
    chances[:, :, seed] += 1
    return chances / chances.sum(axis=2, keepdims=True), random.normal(size=(states, actions)).round(2)


def forms(seed):
    chances, paid = arrays(seed)
    forbidding = np.where(np.arange(3) == np.arange(7)[:, None] % 4, -np.inf, paid)
    ending = np.arange(7)[:, None] != seed
    per_move, by_action = np.random.default_rng(seed).normal(size=chances.shape), chances.transpose(1, 0, 2)
    return {
        "by state": (chances, paid),
        "by action": (by_action, paid),
        "rescaled": (chances.astype(np.float32), paid[:, 0]),
        "forbidden": (chances, forbidding),
        "an action that no state has": (chances, paid - [0, np.inf, 0]),
        "an ending": (chances * ending[..., None], paid * ending),
        "per move": (chances * ending[..., None], per_move),
        "per next state": (by_action, sparse.csr_array(per_move[:, 0])),
        "sparse": ([sparse.coo_array(matrix) for matrix in by_action], paid),
        "product form": DiscreteDP(forbidding, chances, 0.9),
        "pair form": DiscreteDP(forbidding, chances, 0.9).to_sa_pair_form(),
        "dense pair form": DiscreteDP(forbidding, chances, 0.9).to_sa_pair_form(sparse=False),
    }


@pytest.mark.parametrize("form", forms(0))
@pytest.mark.parametrize("seed", range(3))
def test_the_same_model_as_through_text(seed, form):
    source = forms(seed)[form]
    direct, typed = read(source), read_project(source).mdp
    assert isinstance(direct, NumberedMDP)
    for mdp in (direct, pickle.loads(pickle.dumps(direct, protocol=5))):
        assert mdp.fingerprint == typed.fingerprint
        for name in ARRAYS:
            assert getattr(mdp, name) == pytest.approx(getattr(typed, name), rel=1e-13, abs=1e-15), name
        assert solve(mdp, 0.9).values.array == pytest.approx(solve(typed, 0.9).values.array, rel=1e-12)


def test_floats_mean_their_fractions():
    mdp = read((np.array([[[1 / 3, 2 / 3], [0.1, 0.9]]]), np.array([0.3, 0])))
    assert list(mdp.exact.probabilities) == [Fraction(*each) for each in ((1, 3), (2, 3), (1, 10), (9, 10))]
    assert closed_form(mdp, {})(Fraction(0)) == Fraction(3, 10)


def test_the_arrays_stay_their_owners():
    program = DiscreteDP(*arrays(0)[::-1], 0.9).to_sa_pair_form()
    mdp, expected = read(program), solve(read(program), 0.9).values
    program.Q.data[:], program.Q.indices[:], program.R[:], program.s_indices[:] = 0, 0, 0, 0
    assert solve(mdp, 0.9).values == expected
    assert not mdp.probabilities.flags.writeable


def test_repeated_unsorted_and_zero_entries():
    matrix = sparse.csr_array(([0.5, 0.25, 0.25, 1], [1, 0, 1, 1], [0, 3, 4]))
    with_zero = sparse.csr_array(([0.25, 0.75, 0, 1], [0, 1, 0, 1], [0, 2, 4]))
    for source in (matrix, with_zero):
        assert dict(solve(read(([source], [7, 0])), 0.5).values) == pytest.approx({"0": 8, "1": 0})


@pytest.mark.parametrize(
    ("chances", "reward", "message"),
    [
        ([1.5, -0.5], 0, "Row 2: the probability -0.5 is negative"),
        ([0.5, 0.502], 0, "Take away the extra 0.002"),
        ([0.5, np.nan], 0, "not a finite number"),
        ([0.5, np.inf], 0, "not a finite number"),
        ([0.5, 0.5], np.inf, "not a finite number"),
        ([0.5, 0.5], 2e100, "too large"),
        ([0, 0], 1, 'State "0", action "0": the probabilities add up to 0'),
    ],
)
def test_wrong_numbers(chances, reward, message):
    with pytest.raises(ModelError, match=message):
        read((np.array([[chances, [0, 1]]]), np.array([reward, 0])))
