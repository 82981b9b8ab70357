"""A policy's values at many discounts at once.

Elimination suits chains with local moves, and the power series Σ γᵏPᵏr those that soon mix or end.
The two take turns, with growing allowances of work, until one succeeds. A large chain that suits
neither is solved one γ at a time.
"""

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Floats
from mdpcore.linear.elimination import Factors, empty_factors, factorise, substitute
from mdpcore.linear.equations import ChainEquations
from mdpcore.linear.ordering import Order, breadth_first, minimum_degree
from mdpcore.linear.policy_matrix import PolicyMatrix, rows_of
from mdpcore.linear.series import STEPS_AT_ONCE, Series
from mdpcore.linear.vectors import LANES, lane_table

MOST_LINKS = 4_000_000  # 512 MB
SLIGHT_WORK = 5_000  # in entries of a step, as all work here
FIRST_STEPS = 384  # about the cost of finding a good order of elimination
STEPS_PER_SOLVE = 2_000  # about the cost of solving a large chain at one γ
WIDEST_ENVELOPE = 800  # a chain with a wider one would fill in, whatever the order


class Evaluator:
    """Evaluates one chain after another, and remembers what suited the last.

    `rewards` and results have two rows per state: 2s for its value, and 2s + 1 for its *size*, the value
    with every reward made positive. Results have a column per γ < 1. With `weights`, their one row is the
    weighted sum of the values. They last until the next call.
    """

    def __init__(self, chain: PolicyMatrix, rewards: Floats, weights: Floats | None = None) -> None:
        self._chain, self._rows, self._rewards, self._weights = chain, rows_of(chain), rewards, weights
        self._count = len(rewards) // 2
        self._entries = self._count + int(self._rows.offsets[-1])
        self._leaks = np.zeros(self._count)
        self._order = breadth_first(self._rows, self._leaks)[0]
        self._work = 2 * self._entries + SLIGHT_WORK  # what the last chain took
        self._least = np.inf  # the least that elimination has taken in this order
        self._calls, self._next_review, self._served, self._eliminating = 0, 8, 1, True
        self._factors = empty_factors(0, 0, lane_table)
        self._table = lane_table(self._count * (2 if weights is None else 1))
        self.eliminated = False  # whether `elimination` is that of all the last values

    @property
    def elimination(self) -> tuple[Order, Factors]:
        return self._order, self._factors

    def follow(self, chain: PolicyMatrix, rewards: Floats, served: int) -> None:
        """Go on to a similar chain. The order is kept, but its blocks may no longer hold.

        The last values have `served` for that many chains, by updates, which a series does not allow.
        """
        self._served = served
        self._chain, self._rows, self._rewards = chain, rows_of(chain), rewards
        states, places, blocks = self._order
        if len(blocks) > 2:
            self._order = states, places, blocks[[0, -1]]

    def values(self, gammas: Floats) -> Floats:
        self._calls, self.eliminated = self._calls + 1, False
        if self._eliminating and self._work > 2 * self._least + SLIGHT_WORK:
            self._reorder()
        if review := self._calls == self._next_review:  # now and then, the other method gets its chance
            self._next_review += 32 if self._eliminating else 3 * self._calls
        if review and self._work > 2 * STEPS_AT_ONCE * self._entries:
            self._reorder()
            if self._eliminating:
                series = Series(self._rows, self._rewards, gammas, self._weights)
                if series.advance(self._work // self._entries // (2 * self._served)):
                    return self._adopt(series)
            elif (results := self._eliminate(gammas, self._work)) is not None:
                return results
        if self._eliminating and (results := self._eliminate(gammas, 2 * self._work)) is not None:
            return results
        return self._take_turns(gammas)

    def _take_turns(self, gammas: Floats) -> Floats:
        series, steps = Series(self._rows, self._rewards, gammas, self._weights), FIRST_STEPS
        narrow = None
        while not series.advance(steps):
            narrow = self._reorder() if narrow is None else narrow
            left = gammas[series.unsettled]
            allowance = steps * self._entries // -(-len(left) // LANES)
            results = self._eliminate(left, allowance) if narrow else None
            if results is None and 3 * steps > STEPS_PER_SOLVE * len(left):
                results = self._one_by_one(left)
            if results is not None:
                series.results[:, series.unsettled] = results
                return series.results
            steps *= 3
        return self._adopt(series)

    def _reorder(self) -> bool:
        """Find a good order of elimination, unless there is no hope of one."""
        narrow = breadth_first(self._rows, self._leaks)[-1] <= WIDEST_ENVELOPE * self._count
        self._order, self._least = minimum_degree(self._rows) if narrow else self._order, np.inf
        return narrow

    def _one_by_one(self, gammas: Floats) -> Floats:
        results = np.empty((len(self._rewards), len(gammas)))
        for column, gamma in enumerate(gammas.tolist()):
            with progress.part(column, len(gammas)):
                equations = ChainEquations(self._chain, gamma, self._leaks > 0)
                for side in range(2 if self._weights is None else 1):
                    results[side::2, column] = equations.solve(self._rewards[side::2])
        return results if self._weights is None else self._weights[None] @ results[::2]

    def _adopt(self, series: Series) -> Floats:
        self._eliminating, self._work = False, (series.steps + 2 * STEPS_AT_ONCE) * self._entries
        return series.results

    def _eliminate(self, gammas: Floats, allowance: int) -> Floats | None:
        count = self._count
        room = min(allowance + self._entries, count * count, MOST_LINKS) + count
        if len(self._factors[1]) < room:
            self._factors = empty_factors(count, room, lane_table)
        rewards = self._rewards if self._weights is None else self._rewards[::2].copy()
        results, batches, missing = self._table, [], -len(gammas) % LANES
        padded = np.append(gammas, np.zeros(missing)) if missing else gammas
        for batch in padded.reshape(-1, 1, LANES):
            work = factorise(self._rows, self._leaks, batch, self._order, self._factors, allowance)
            if work < 0:
                return None
            substitute(self._order, self._factors, rewards, results)
            self._eliminating, self._work = True, work + 4 * self._entries
            self._least = min(self._least, self._work)
            if self._weights is None and len(gammas) == LANES:
                self.eliminated = True
                return results
            batches.append(results.copy() if self._weights is None else self._weights[None] @ results)
            progress.report(len(batches) * LANES / len(padded))
        return np.hstack(batches)[:, : len(gammas)]
