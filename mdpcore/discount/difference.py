"""By how much one policy leads another, in floating point.

Subtracting their values would drown a difference that comes from a rare move. With M the moves
that the policies share, and A and B the rest of each, U = (Va - Vb)/2 obeys

    U = (ra - rb)/2 + γ(MU + A Va/2 + B (-Vb)/2).

That is a chain on three copies of the states, for U, Va and -Vb. What the policies share never enters it.
"""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from scipy import sparse

from mdpcore.arrays import Floats, Ints
from mdpcore.discount.points import ROUNDING
from mdpcore.discount.rewards import by_state, rewards_for_comparing
from mdpcore.discount.roots.chebyshev import TINY
from mdpcore.lazy import lazy
from mdpcore.linear.evaluator import Evaluator
from mdpcore.linear.policy_matrix import policy_matrix, rows_of
from mdpcore.linear.tables import Rows
from mdpcore.model.policy import Policy

SLIGHT = 1e-7  # a smaller lead, relative to the values' sizes, is worked out by the chain for U
CLOSE = 1e-6  # rows that differ by less are subtracted as fractions


class Leads:
    """The first policy's lead at each γ, from the start `weights` and relative to its size."""

    def __init__(self, first: Policy, second: Policy, weights: Floats) -> None:
        mdp, self._policies, self._weights = first.mdp, (first, second), weights
        rewards = rewards_for_comparing(mdp)
        self._chains = [policy_matrix(mdp, one.probabilities) for one in self._policies]
        self._rewards = [by_state(mdp, one.probabilities, rewards) for one in self._policies]
        self._rewards[1][:, 0] *= -1
        self._apart = list(map(Evaluator, self._chains, map(np.ravel, self._rewards)))

    def __call__(self, gammas: Floats) -> Floats:
        """NaN where the size is lost to underflow."""
        leads = self._summed(self._apart, gammas)
        slight = np.count_nonzero(abs(leads) < SLIGHT) > 2  # more than lie beside a plain crossing
        return self._summed([self._together], gammas) if slight else leads

    def _summed(self, evaluators: list[Evaluator], gammas: Floats) -> Floats:
        table = np.sum([one.values(gammas)[: 2 * len(self._weights)] for one in evaluators], axis=0)
        sizes = self._weights @ table[1::2]
        return np.asarray(self._weights @ table[::2] / np.where(sizes < TINY, np.nan, sizes))

    @lazy
    def _together(self) -> Evaluator:
        mdp, count = self._policies[0].mdp, len(self._weights)
        a, b = (rows_of(chain).matrix(count) for chain in self._chains)
        moves = _subtracted(*self._policies, mdp.next_states.astype(np.int64), count) / 2
        blocks = [[a.minimum(b), moves.maximum(0), (-moves).maximum(0)], [None, a, None], [None, None, b]]
        rows = np.arange(3 * count)
        chain = (*Rows.of(sparse.block_array(blocks, format="csr")), rows, rows + 1, np.ones(3 * count))
        amounts, kinds = np.unique(mdp.rewards, return_inverse=True)
        paid = _subtracted(*self._policies, kinds, len(amounts)) / 2
        return Evaluator(
            chain, np.ravel([np.column_stack([paid @ amounts, abs(paid) @ abs(amounts)]), *self._rewards])
        )


def _subtracted(first: Policy, second: Policy, columns: Ints, width: int) -> sparse.csr_array:
    """[state, column]: how much likelier the outcomes in that column are under the first policy."""
    mdp, shifts = first.mdp, first.probabilities - second.probabilities
    states, moved = mdp.pair_states[mdp.outcome_pairs], shifts[mdp.outcome_pairs]
    shape, terms = (len(mdp.states), width), moved * mdp.probabilities
    net, gross = (sparse.csr_array((each, (states, columns)), shape) for each in (terms, abs(terms)))
    net = net.multiply(abs(net) > ROUNDING * gross).tocsr()
    left = abs(net).sum(axis=1)
    close = (left > 0) & (left < CLOSE * gross.sum(axis=1))
    exact: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    if close.any():
        fractions = first.fractions() - second.fractions()
        for outcome in np.flatnonzero(close[states]).tolist():
            term = fractions[mdp.outcome_pairs[outcome]] * mdp.exact.probabilities[outcome]
            exact[states[outcome], columns[outcome]] += term
    cells = np.array(list(exact), np.int64).reshape(-1, 2).T
    redone = sparse.csr_array((np.array(list(exact.values()), float), tuple(cells)), shape)
    return sparse.csr_array(net.multiply(~close[:, None]) + redone)
