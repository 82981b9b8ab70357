"""The same MDP, handed to QuantEcon and to mdpsolver. Neither has endings, so those become free loops."""

from typing import Any

import mdpsolver
import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse

from mdpcore import MDP
from mdpcore.arrays import Floats, Ints

MOST_DENSE_CELLS = 2_000_000

QUANTECON_SETTINGS: dict[str, dict[str, Any]] = {
    **{f"mpi k={k}": {"method": "mpi", "k": k, "max_iter": 100_000} for k in (20, 5, 80)},
    "pi": {"method": "pi", "max_iter": 100},  # it may cycle on ties; its values are checked anyway
}
# Only the standard update can use threads.
MDPSOLVER_SETTINGS: dict[str, dict[str, Any]] = {
    "mpi": {"parallel": False},
    "mpi, threads": {"parallel": True},
    "mpi, 20 sweeps": {"parallel": False, "parIterLim": 20},
    "mpi, 20 sweeps, threads": {"parallel": True, "parIterLim": 20},
    "mpi, Gauss-Seidel": {"parallel": False, "update": "gs"},
    "vi, Gauss-Seidel": {"parallel": False, "update": "gs", "algorithm": "vi"},
}

Tables = dict[str, list[list[object]]]


def state_action_form(mdp: MDP) -> tuple[Floats, sparse.csr_matrix, Ints, Ints]:
    """Per pair, in the order of the states: reward, transitions, state, and action within the state."""
    ends = np.flatnonzero(mdp.ends)
    loops = sparse.eye_array(len(mdp.states), format="csr")[ends]
    states = np.concatenate([mdp.pair_states, ends])
    order = np.argsort(states, kind="stable")
    states = states[order]
    rewards = np.concatenate([mdp.expected_rewards, np.zeros(len(ends))])[order]
    transitions = sparse.csr_matrix(sparse.vstack([mdp.transitions, loops]))[order]
    return rewards, transitions, states, np.arange(len(states)) - np.searchsorted(states, states)


def quantecon_model(mdp: MDP, gamma: float, dense: bool = False) -> DiscreteDP:
    """In state-action form. Set `.beta` to change γ. Action a of state s is our pair state_offsets[s] + a."""
    rewards, transitions, states, actions = state_action_form(mdp)
    return DiscreteDP(rewards, transitions.toarray() if dense else transitions, gamma, states, actions)


def quantecon_models(mdp: MDP, gamma: float) -> dict[str, DiscreteDP]:
    """The sparse form and, where it is small enough to compete, the dense one."""
    forms = {"sparse": quantecon_model(mdp, gamma)}
    if len(mdp.pair_states) * len(mdp.states) <= MOST_DENSE_CELLS:
        forms["dense"] = quantecon_model(mdp, gamma, dense=True)
    return forms


def mdpsolver_tables(mdp: MDP) -> Tables:
    """The keyword arguments of mdpsolver's `model.mdp`, but for the discount."""
    rewards, transitions, states, _ = state_action_form(mdp)
    tables: Tables = {
        name: [[] for _ in mdp.states] for name in ("rewards", "tranMatProbs", "tranMatColumns")
    }
    for pair, state in enumerate(states.tolist()):
        row = slice(*transitions.indptr[pair : pair + 2])
        tables["rewards"][state].append(float(rewards[pair]))
        tables["tranMatProbs"][state].append(transitions.data[row].tolist())
        tables["tranMatColumns"][state].append(transitions.indices[row].tolist())
    return tables


def mdpsolver_model(tables: Tables, gamma: float) -> mdpsolver.model:
    """A model starts from its last solution when solved again, so time a new one each time."""
    model = mdpsolver.model()
    model.mdp(discount=gamma, **tables)
    return model
