"""Where one policy overtakes another as γ rises."""

import numpy as np

from mdpcore.discount.difference import Leads
from mdpcore.discount.horizons import crossings_within
from mdpcore.discount.points import Point
from mdpcore.discount.rational import TooLargeError, reward_polynomials
from mdpcore.discount.roots import polynomials
from mdpcore.discount.roots.chebyshev import NEVER, WORKSPACE, first_rise
from mdpcore.discount.roots.windows import HIGHEST, LOWEST, Window
from mdpcore.linear.vectors import LANES
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import takes_mdp
from mdpcore.planning.arguments import check_state, start_weights

MOST_STATES = 64  # that a policy visits while it can still be paid, for exact crossings
MOST_WORK = 2e6


@takes_mdp
def crossings(
    mdp: MDP, policy_a: PolicyLike, policy_b: PolicyLike, start: object = None, horizon: int | None = None
) -> list[Point]:
    """Each γ between 0 and 1, ascending, at which the two policies' expected rewards change order.

    `start` is a state to compare them from. Small models are done exactly. Others are done in floating
    point, within 0.001 ≤ γ ≤ 0.99999. With a horizon, γ is scanned.
    """
    policies, state = (as_policy(mdp, policy_a), as_policy(mdp, policy_b)), check_state(mdp, start)
    if horizon is not None:
        return crossings_within(*policies, start_weights(mdp, start), horizon)
    try:
        (a, below_a), (b, below_b) = (reward_polynomials(p, state, MOST_STATES, MOST_WORK) for p in policies)
    except TooLargeError:
        return float_crossings(*policies, start)
    difference = a * below_b - b * below_a
    if difference.is_zero():
        return []
    reduced = difference // difference.gcd(below_a * below_b)
    return [root.point() for root in polynomials.sign_changes(reduced.numer())]


def float_crossings(first: Policy, second: Policy, start: object = None) -> list[Point]:
    leads = Leads(first, second, start_weights(first.mdp, start))
    window, work = Window(LOWEST, HIGHEST), np.empty((WORKSPACE, LANES))
    found: list[Point] = []
    leader, led_at = 0.0, HIGHEST  # the sign of the last clear lead, and a γ at which it held
    while not window.finished:
        with window.working():
            gammas = window.gammas
            samples = leads(gammas)
        if np.isnan(samples).any():
            break
        if not leader and (decided := np.flatnonzero(abs(samples) > window.noise)).size:
            leader, led_at = np.sign(samples[decided[0]]), gammas[decided[0]]
        # The window moves to where the other policy clearly leads, so that no crossing is met twice.
        work[0] = -leader * samples - window.noise / 2
        clear, _, trusted = first_rise(work, 0.0, NEVER, window.noise)
        if crosses := clear <= 1 and clear < trusted:
            work[0] = -leader * samples
            root = first_rise(work, 0.0, NEVER, window.noise)[0]
            below = window.gamma(clear)
            at = window.gamma(root) if 0 < root <= clear else _bisected(leads, leader, below, led_at)
            found.append(Point(at))
            leader, led_at = -leader, below
        window.move([clear] * crosses, crosses, trusted)
    return [point for point in reversed(found) if point > LOWEST]


def _bisected(leads: Leads, leader: float, low: float, high: float) -> float:
    """A crossing so slow that it lies before the window: the first γ above `low` at which `leader` leads."""
    while high - low > 1e-12:
        gammas = np.linspace(low, high, LANES + 2)
        at = int(np.append(leader * leads(gammas[1:-1]) > 0, True).argmax())
        low, high = gammas[at], gammas[at + 1]
    return float(low + high) / 2
