"""The linear equations of one policy, (I - γP)x = b, and the choice of how to solve them."""

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.kernels import TINY
from mdpcore.lazy import lazy
from mdpcore.linear import sweeps
from mdpcore.linear.elimination import Factors, empty_factors, factorise, substitute, substitute_transposed
from mdpcore.linear.krylov import LargeSolver
from mdpcore.linear.ordering import Order, breadth_first
from mdpcore.linear.policy_matrix import PolicyMatrix, gather_moves, policy_matrix
from mdpcore.linear.tables import Rows, tables_of
from mdpcore.model.mdp import MDP

# Work is counted in entries of a sweep, each of about a nanosecond.
WORK_PER_STATE = 3
MULTIPLICATIONS_PER_ENTRY = 3
MOST_ELIMINATION = 5e7
PLANAR = 2  # in a plane the envelope is about √n wide, and the work under this many times n²
SWEEPS_PER_LARGE_SOLVE = 600

_IN_ROWS = np.ones(1)  # the γ for `factorise`, as the rows already hold theirs


def tolerance(gamma: float) -> float:
    """The relative residual at which sweeps stop; 0 where rounding error alone would exceed it.

    The error is at most the residual over 1 - γ. And ties need values a good deal finer than their rule.
    """
    return min(1e-14, 2e-10 * (1 - gamma)) if gamma <= 0.99999 else 0.0


def policy_mean(mdp: MDP, probabilities: Floats, amounts: Floats) -> Floats:
    """Per state: the mean of an amount per pair, under a policy."""
    return np.asarray(np.bincount(mdp.pair_states, probabilities * amounts, len(mdp.states)), np.float64)


class ChainEquations:
    """(I - γP)x = b, with x held at 0 in the `pinned` states. With γ = 1, every state must lead to one.

    The factorisation is made on first use and kept.
    """

    def __init__(self, chain: PolicyMatrix, gamma: float, pinned: Flags) -> None:
        offsets, targets, weights, self.leaks, self.stays = gather_moves(chain, gamma, pinned, True)
        self.gamma = gamma
        self.rows = Rows(offsets, targets, weights)
        self.sweep_work = int(offsets[-1]) + WORK_PER_STATE * len(self.leaks)

    @lazy
    def _arrangement(self) -> tuple[Order, float, int]:
        return breadth_first(self.rows, self.leaks)

    @property
    def order(self) -> Order:
        return self._arrangement[0]

    @property
    def solving_work(self) -> float:
        """About what the first `solve` costs."""
        work = self._arrangement[1] / MULTIPLICATIONS_PER_ENTRY
        return work if work <= MOST_ELIMINATION else min(work, SWEEPS_PER_LARGE_SOLVE * self.sweep_work)

    @property
    def is_tangled(self) -> bool:
        """Whether any factorisation would fill in, so that `solve` takes the longer the nearer γ is to 1."""
        work = self._arrangement[1] / MULTIPLICATIONS_PER_ENTRY
        return work > max(MOST_ELIMINATION, PLANAR * len(self.leaks) ** 2)

    @lazy
    def _solver(self) -> Factors | LargeSolver:
        (order, multiplications, links), count = self._arrangement, len(self.leaks)
        if multiplications / MULTIPLICATIONS_PER_ENTRY > MOST_ELIMINATION:
            return LargeSolver(self.rows, self.leaks, planar=not self.is_tangled)
        while True:
            links = 2 * links + count  # padding may take more room than the envelope
            factors = empty_factors(count, links)
            if factorise(self.rows, self.leaks, _IN_ROWS, order, factors, 2**62) >= 0:
                return factors

    @property
    def underflows(self) -> bool:
        """Whether elimination met a way out that is too unlikely for floats."""
        if isinstance(self._solver, LargeSolver):
            return False
        inverses, leaks, _ = self._solver[3].reshape(3, -1)
        return bool(inverses.max() > 1 / TINY or ((leaks > 0) & (leaks < TINY)).any())

    def solve(self, b: Floats) -> Floats:
        """The discounted sum of `b` along the chain, from each state."""
        if isinstance(self._solver, LargeSolver):
            return self._solver.solve(b * self.stays, transposed=False)
        substitute(self.order, self._solver, x := b * self.stays, x)
        return x

    def visits(self, start: Floats) -> Floats:
        """The discounted number of steps in each state: the x with x(I - γP) = start."""
        if isinstance(self._solver, LargeSolver):
            return self.stays * self._solver.solve(start, transposed=True)
        substitute_transposed(self.order, self._solver, x := start + 0.0)
        return self.stays * x

    def relax(self, b: Floats, x: Floats, most: int, goal: float, may_shift: bool) -> int:
        """Bring x closer to the solution, in place, as `sweeps.relax` does. Returns the work done."""
        return self.sweep_work * sweeps.relax(self.rows, self.leaks, b * self.stays, x, most, goal, may_shift)

    def solve_once(self, b: Floats) -> Floats:
        """As `solve`, but tries sweeps first, for as long as they cost less than solving would."""
        budget, residual = self.solving_work, tolerance(self.gamma)
        if residual and budget > 40 * self.sweep_work:
            x, spent = np.zeros(len(b)), 0
            while spent < budget:
                progress.report(spent / budget / 2)
                spent += self.relax(b, x, 32, residual, may_shift=True)
                if sweeps.backward_error(self.rows, b * self.stays, x) <= residual:
                    return x
        return self.solve(b)


class Equations(ChainEquations):
    """Those of a policy, given as to `policy_matrix`. The endings are pinned unless others are given."""

    def __init__(self, mdp: MDP, policy: Floats | Ints, gamma: float, pinned: Flags | None = None) -> None:
        super().__init__(policy_matrix(mdp, policy), gamma, tables_of(mdp).ends if pinned is None else pinned)
