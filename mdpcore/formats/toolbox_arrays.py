"""The arrays of pymdptoolbox, P[action, state, next], and of QuantEcon, P[state, action, next]."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mdpcore.arrays import Floats, Ints
from mdpcore.errors import ModelError, quoted
from mdpcore.formats.data_frames import read_frame, read_rows
from mdpcore.formats.limits import check_size
from mdpcore.formats.questions import Inquiry
from mdpcore.formats.sheets.sheet import MOST_CELLS
from mdpcore.model.checker import LARGEST_MISS
from mdpcore.model.mdp import MDP
from mdpcore.model.numbered import Moves, numbered_mdp, row_entries, row_offsets
from mdpcore.model.signatures import takes_mdp
from mdpcore.model.table import COLUMNS, label, text_table
from mdpcore.project import Project
from mdpcore.project.draft import Draft
from mdpcore.project.parts import State

LIBRARIES = {"pymdptoolbox": "P[action, state, next]", "quantecon": "P[state, action, next]"}
MOST_DENSE = 10**8
UNNAMED = -1  # the action of a chain, which the checker names


def is_array(source: Any) -> bool:
    return isinstance(source, np.ndarray | list | tuple) or sparse.issparse(source)


def is_program(source: Any) -> bool:
    return hasattr(source, "s_indices")


def is_chain(source: Any) -> bool:
    return hasattr(source, "state_values") and hasattr(source, "P")


def read_arrays(source: Any, inquiry: Inquiry) -> Draft:
    """P alone or the pair (P, R). A single matrix of anything but probabilities is read as a file's is."""
    inquiry.kind = "arrays"
    if isinstance(source, tuple) and len(source) == 2:
        return _as_draft(_pair_moves(*source, inquiry))
    chances, shape = _stacked(source, "P")
    if len(shape) != 2 or (shape[0] == shape[1] and _is_stochastic(sparse.csr_array(chances))):
        return _as_draft(_pair_moves(source, np.zeros(shape[-1]), inquiry))
    if sparse.issparse(source):
        entries = chances.tocoo()
        edges = pd.DataFrame({"source": entries.row, "target": entries.col, "weight": entries.data})
        return replace(read_frame(edges, inquiry), states=_numbered(max(shape)))
    if shape[0] * shape[1] > MOST_CELLS:
        raise ModelError(f"The array has more than the limit of {MOST_CELLS:,} cells.")
    return read_rows(source, inquiry)


def read_program(program: Any, inquiry: Inquiry) -> Project:
    """QuantEcon's DiscreteDP, in either of its forms. Its β is the Project's γ."""
    return Project(_as_draft(_program_moves(program, inquiry)), gamma=float(program.beta))


def arrays_as_mdp(source: Any, inquiry: Inquiry) -> MDP | None:
    is_pair = isinstance(source, tuple) and len(source) == 2
    return numbered_mdp(_pair_moves(source[0], source[1], inquiry)) if is_pair else None


def program_as_mdp(program: Any, inquiry: Inquiry) -> MDP | None:
    return numbered_mdp(_program_moves(program, inquiry))


def _is_stochastic(chances: sparse.csr_array) -> bool:
    sums = chances.sum(axis=1)
    return bool((chances.data > 0).all() and (abs(sums[sums > 0] - 1) <= LARGEST_MISS).all())


def _pair_moves(transitions: Any, rewards: Any, inquiry: Inquiry) -> Moves:
    """Rewards are per state, R[state, action], R[state, next], or shaped like P. -inf forbids an action."""
    chances, shape = _stacked(transitions, "P")
    paid, paid_shape = _stacked(rewards, "R")
    if one_action := len(shape) == 2 and shape[0] == shape[1]:
        shape = (1, *shape)
    if len(shape) != 3 or shape[2] not in shape[:2]:
        raise ModelError(f"P has the shape {shape}. It must be square, {' or '.join(LIBRARIES.values())}.")
    default = "pymdptoolbox" if shape[1] == shape[2] else "quantecon"
    unclear = shape[0] == shape[1] > 1 and not sparse.issparse(transitions[0])
    cause = "P has as many actions as states, so its first axis may be either." if unclear else ""
    fitting = {name: order for name, order in LIBRARIES.items() if shape[name == "pymdptoolbox"] == shape[2]}
    by_state = inquiry.require("library", fitting, None if unclear else default, cause) == "quantecon"
    size, count = shape[2], shape[1] if by_state else shape[0]
    check_size(states=size)
    states, actions = np.indices((size, count)).reshape(2, -1)
    rows = states * count + actions if by_state else actions * size + states
    if paid_shape in ((size, count), (size,)):
        paid = (paid.toarray() if sparse.issparse(paid) else paid).ravel()
        paid = paid if len(paid_shape) == 2 else paid[states]
    elif paid_shape in ((size, size), shape):
        paid = paid, states if len(paid_shape) == 2 else rows
    else:
        shapes = f"{(size, count)}, {shape[2:]}, {shape[2:] * 2} or {shape}"
        raise ModelError(f"R has the shape {paid_shape}. It must be {shapes}.")
    return _moves(chances, rows, states, np.full(size, UNNAMED) if one_action else actions, paid)


def _program_moves(program: Any, inquiry: Inquiry) -> Moves:
    if program.s_indices is None:
        return _pair_moves(program.Q, program.R, Inquiry({**inquiry.answers, "library": "quantecon"}))
    chances, (pairs, size) = _stacked(program.Q, "Q")
    check_size(states=size)
    states, actions = (np.asarray(indices, np.int64) for indices in (program.s_indices, program.a_indices))
    return _moves(chances, np.arange(pairs), states, actions, np.asarray(program.R, float))


def read_chain(chain: Any, inquiry: Inquiry) -> Draft:
    """QuantEcon's MarkovChain, whose states are named by their values."""
    draft = _as_draft(_pair_moves(chain.P, np.zeros(chain.P.shape[0]), inquiry))
    if chain.state_values is None:
        return draft
    values = [label(tuple(value) if np.ndim(value) else value) for value in chain.state_values]
    if len(set(values) - {""}) < len(values):
        raise ModelError("The chain's state_values cannot name its states: one is blank, or stands twice.")
    names = dict(zip(draft.states, values, strict=True))
    rows = draft.rows.assign(
        **{end: draft.rows[end].map(names).astype("str") for end in ("state", "next_state")}
    )
    return Draft(rows, dict.fromkeys(values, State()))


def _stacked(array: Any, name: str) -> tuple[Any, tuple[int, ...]]:
    """The array with all axes but the last joined, as a dense or CSR matrix of floats, and its shape."""
    try:
        if sparse.issparse(array):
            return array.reshape(-1, array.shape[-1]).tocsr().astype(float, copy=False), array.shape
        if not isinstance(array, np.ndarray) or array.dtype == object:
            array = list(array)
            if sparse.issparse(array[0]) and len({part.shape for part in array}) == 1:
                return sparse.vstack(array, "csr", float), (len(array), *array[0].shape)
        dense = np.asarray(array, dtype=float, order="C")
        return dense.reshape(-1, dense.shape[-1]), dense.shape
    except (TypeError, ValueError, IndexError, AttributeError):
        raise ModelError(f"{name} must be an array of numbers, or matrices of one size.") from None


def _moves(chances: Any, rows: Ints, states: Ints, actions: Ints, paid: Floats | tuple[Any, Ints]) -> Moves:
    """Pair i is action `actions[i]` in state `states[i]`, with the chances in row `rows[i]`.

    `paid` has a reward per pair, or is a matrix with a reward per next state, and each pair's row of that.
    """
    if not isinstance(paid, tuple) and not (allowed := paid != -np.inf).all():
        rows, states, actions, paid = (each[allowed] for each in (rows, states, actions, paid))
    offsets = row_offsets(chances, rows)
    check_size(rows=offsets[-1])
    targets, probabilities = row_entries(chances, rows, offsets)
    lengths = offsets[1:] - offsets[:-1]
    if not (leads := lengths > 0).all():
        if not isinstance(paid, tuple) and (lost := np.flatnonzero(~leads & (paid != 0))).size:
            # An action that pays and leads nowhere would vanish unseen.
            raise _wrong_pair(states[lost[0]], actions[lost[0]], "the probabilities add up to 0")
        states, actions, offsets = states[leads], actions[leads], np.append(0, offsets[1:][leads])
        paid = paid if isinstance(paid, tuple) else paid[leads]
    if not len(states):
        raise ModelError("P: there are no moves.")
    if isinstance(paid, tuple):
        paid = np.asarray(paid[0][paid[1].repeat(lengths), targets]).ravel()
    return Moves(chances.shape[1], states, actions, offsets, targets, probabilities, paid + 0.0)


def _wrong_pair(state: int, action: int, finding: str) -> ModelError:
    return ModelError(f'State "{state}", action "{max(action, 0)}": {finding}.')


def _as_draft(moves: Moves) -> Draft:
    pairs = np.arange(len(moves.pair_states)).repeat(np.diff(moves.pair_offsets))
    states, actions = moves.pair_states[pairs], moves.pair_actions[pairs]
    rewards = moves.rewards if len(moves.rewards) == len(pairs) else moves.rewards[pairs]
    for at in np.flatnonzero(~(np.isfinite(moves.probabilities) & np.isfinite(rewards))):
        raise _wrong_pair(states[at], actions[at], "a probability or a reward is not a finite number")
    names = "" if actions[0] == UNNAMED else actions
    columns = (states, names, moves.next_states, moves.probabilities, rewards)
    rows = text_table(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))))
    return Draft(rows, _numbered(moves.state_count))


def _numbered(count: int) -> dict[str, State]:
    check_size(states=count)
    return dict.fromkeys(map(str, range(count)), State())


@takes_mdp
def to_arrays(mdp: MDP, library: str = "pymdptoolbox", dense: bool = True) -> tuple[Any, Floats]:
    """P and R[state, action], in the order of `mdp.states` and `mdp.actions`. Costs become negative rewards.

    An ending stays put and pays 0. An action that a state lacks pays -inf for QuantEcon; pymdptoolbox has
    no such mark, so there it repeats the state's first action. With `dense=False`, pymdptoolbox's P is a
    list of sparse matrices.
    """
    if library not in LIBRARIES or (library == "quantecon" and not dense):
        raise ModelError(
            f'The library is "pymdptoolbox" or, if dense, "quantecon", not {quoted(str(library))}.'
        )
    states, actions, count = len(mdp.states), len(mdp.actions), len(mdp.pair_states)
    if states * actions * (states if dense else 1) > MOST_DENSE:
        remedy = "Pass dense=False" if dense else "Use mdp.transitions"
        raise ModelError(f"The arrays would hold more than {MOST_DENSE:,} numbers. {remedy}.")
    firsts = np.where(mdp.ends, count + np.arange(states), mdp.state_offsets[:-1])
    pairs = firsts.repeat(actions).reshape(states, actions)
    pairs[mdp.pair_states, mdp.pair_actions] = np.arange(count)
    chances = sparse.vstack([mdp.transitions, sparse.eye_array(states)], format="csr")
    rewards = np.append(mdp.expected_rewards, np.zeros(states))[pairs]
    if library == "quantecon":
        allowed = mdp.ends[:, None] & (np.arange(actions) == 0)
        allowed[mdp.pair_states, mdp.pair_actions] = True
        return chances[pairs.ravel()].toarray().reshape(states, actions, states), np.where(
            allowed, rewards, -np.inf
        )
    matrices = [sparse.csr_matrix(chances[pairs[:, action]]) for action in range(actions)]
    return np.stack([matrix.toarray() for matrix in matrices]) if dense else matrices, rewards
