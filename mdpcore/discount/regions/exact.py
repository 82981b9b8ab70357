"""Policy regions in exact arithmetic, from the low end of the range upward (Smallwood, 1966).

Under a policy with values N/D, pair (s, a) has the advantage (rD + γPN - N[s])/D, and D is positive.
The policy is optimal until one of these numerators turns positive. There, policy iteration on
their signs just above the point finds the next policy.
"""

from bisect import bisect_right
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_poly

from mdpcore import progress
from mdpcore.discount import rational
from mdpcore.discount.points import Point
from mdpcore.discount.regions.runs import Runs
from mdpcore.discount.roots.polynomials import Root, as_fmpq, sign_changes, starts_positive
from mdpcore.model.mdp import MDP

MOST_STATES = 32  # with actions
MOST_WORK = 1e6
MOST_BITS = 7e7  # in all the numerators that are searched for roots: about a second's work
BITS_PER_COEFFICIENT = 100  # what handling one costs, beside its own bits


def exact_walk(mdp: MDP, low: Fraction, high: Fraction) -> tuple[list[Point], Runs]:
    """The regions' bounds and best pairs. Raises TooLargeError where this would be slow."""
    advantages = _Advantages(mdp)
    here, top = Root.rational(as_fmpq(low)), Root.rational(as_fmpq(high))
    bounds, best = [Point.rational(low)], []
    pairs = {state: mdp.pairs(state)[0] for state in advantages.states.tolist()}
    advantages.follow(pairs)
    while True:
        while better := advantages.better_just_above(here):
            pairs |= better
            advantages.follow(pairs)
        best.append(np.packbits([numerator.is_zero() for numerator in advantages.numerators]))
        here = min(advantages.next_changes(here), default=top)
        if not here < top:
            return [*bounds, Point.rational(high)], Runs.of(best)
        bounds.append(here.point())
        progress.report((bounds[-1].value - low) / float(high - low))


class _Advantages:
    """Each pair's advantage under one policy after another: its numerator and where that changes sign."""

    numerators: list[fmpz_poly]
    changes: list[list[Root]]

    def __init__(self, mdp: MDP) -> None:
        self.bits = 0
        self.states = np.flatnonzero(~mdp.ends)
        rational.check_size(mdp, len(self.states), MOST_STATES)
        rational.check_digits(
            len(self.states), mdp.exact.probabilities, mdp.exact.expected_rewards, MOST_WORK
        )
        self.pair_states = mdp.pair_states.tolist()
        self.rows = rational.pair_rows(mdp, range(len(mdp.pair_states)), self.states)
        self.rewards = [[as_fmpq(reward)] for reward in mdp.exact.expected_rewards]
        self.transitions = fmpq_mat(self.rows)
        self.owners = fmpq_mat((mdp.pair_states[:, None] == self.states).astype(int).tolist())

    def follow(self, pairs: dict[int, int]) -> None:
        values, determinant = rational.value_polynomials(
            fmpq_mat([self.rows[pair] for pair in pairs.values()]),
            fmpq_mat([self.rewards[pair] for pair in pairs.values()]),
        )
        plain = fmpq_mat([[*row, 0] for row in values.tolist()])
        times_gamma = fmpq_mat([[0, *row] for row in values.tolist()])
        table = (
            fmpq_mat(self.rewards) * fmpq_mat([determinant])
            + self.transitions * times_gamma
            - self.owners * plain
        )
        self.numerators = [fmpz_poly(row) for row in table.numer_denom()[0].tolist()]
        self.bits += sum(len(each) * (BITS_PER_COEFFICIENT + each.height_bits()) for each in self.numerators)
        if self.bits > MOST_BITS:
            raise rational.TooLargeError("it takes too much work")
        self.changes = [sign_changes(numerator) if numerator else [] for numerator in self.numerators]

    def better_just_above(self, here: Root) -> dict[int, int]:
        """For each state that has pairs with a positive advantage, a promising one."""
        gaining = [
            pair
            for pair, (numerator, changes) in enumerate(zip(self.numerators, self.changes, strict=True))
            if starts_positive(numerator) != bisect_right(changes, here) % 2
        ]
        probe = here.high + (1 - here.high) * fmpq(1, 1024)
        gaining.sort(key=lambda pair: self.numerators[pair](probe))
        return {self.pair_states[pair]: pair for pair in gaining}

    def next_changes(self, here: Root) -> list[Root]:
        return [root for changes in self.changes for root in changes if here < root]
