"""Solving x = b + Wx where the envelope is too wide to eliminate, by refining an approximate solver.

A chain that lies in a plane is factorised by SuperLU, which releases the GIL. Any other would fill in
nearly completely, and goes to Krylov methods: BiCGSTAB, or the slower GCROT where that breaks down. If
both stall, an incomplete factorisation of bounded size preconditions them. An answer is returned only
once its residual proves it.
"""

from typing import Any

import numpy as np
import scipy

from mdpcore import progress
from mdpcore.arrays import Floats
from mdpcore.errors import ModelError
from mdpcore.kernels import TINY
from mdpcore.linear.tables import Rows

MOST_REFINEMENTS = 40
MOST_RESTARTS = 20
WITHOUT_PIVOTING = {"permc_spec": "MMD_AT_PLUS_A", "diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}


class LargeSolver:
    def __init__(self, rows: Rows, leaks: Floats, planar: bool) -> None:
        self._moves = rows.matrix(len(leaks))
        self._leaks = leaks
        self._matrix = scipy.sparse.eye_array(len(leaks), format="csr") - self._moves
        self._planar = planar
        self._factors: Any = self._factorise() if planar else None

    def solve(self, b: Floats, transposed: bool) -> Floats:
        moves = self._moves.T if transposed else self._moves
        noise = 2e-15 * np.sqrt(4 + moves.count_nonzero(axis=1))
        x, settled = np.zeros(len(b)), transposed
        for _ in range(MOST_REFINEMENTS):
            residual = b + moves @ x - x if transposed else self._residual(b, x)
            wrong = ~(abs(residual) <= noise * (abs(b) + moves @ abs(x) + TINY))
            if not residual.any() or (settled and not wrong.any()):
                return x
            # Once the large values are right, their rounding error must not drown the small ones.
            correction = self._approximate(residual * wrong if settled else residual, transposed)
            x += correction
            settled = settled or bool(abs(correction).max() <= 1e-10 * abs(x).max())
        raise _too_hard()

    def _residual(self, b: Floats, x: Floats) -> Floats:
        """b + Wx - x, from differences between neighbours, so that a tiny leak is not rounded away."""
        moves = self._moves
        sources = np.repeat(np.arange(len(x)), np.diff(moves.indptr))
        rises = np.bincount(sources, moves.data * (x[moves.indices] - x[sources]), len(x))
        return np.asarray(b - self._leaks * x + rises)

    def _factorise(self) -> Any:
        try:
            if self._planar:
                return scipy.sparse.linalg.splu(self._matrix.tocsc(), **WITHOUT_PIVOTING)
            return scipy.sparse.linalg.spilu(
                self._matrix.tocsc(), drop_tol=1e-3, fill_factor=5, diag_pivot_thresh=0
            )
        except RuntimeError:  # singular to working precision
            raise _too_hard() from None

    def _approximate(self, b: Floats, transposed: bool) -> Floats:
        def substitute(side: Floats) -> Floats:
            return (
                np.asarray(self._factors.solve(side, "T" if transposed else "N")) if self._factors else side
            )

        if self._planar:
            return substitute(b)
        matrix, scale = self._matrix.T if transposed else self._matrix, abs(b).max()
        options = {
            "rtol": 1e-7,
            "M": scipy.sparse.linalg.LinearOperator(matrix.shape, substitute, dtype=float),
            "callback": lambda _: progress.report(0.5),
        }
        with np.errstate(all="ignore"):
            x, failed = scipy.sparse.linalg.bicgstab(matrix, b / scale, maxiter=20 * MOST_RESTARTS, **options)
        if failed:
            x, failed = scipy.sparse.linalg.gcrotmk(
                matrix, b / scale, maxiter=MOST_RESTARTS, m=50, k=10, **options
            )
        if not failed:
            return np.asarray(x * scale)
        if self._factors:
            raise _too_hard()
        self._factors = self._factorise()
        return self._approximate(b, transposed)


def _too_hard() -> ModelError:
    return ModelError(
        "The model is too large, and moves among its states too slowly, to compute accurate values. "
        "Use a lower γ, or a horizon."
    )
