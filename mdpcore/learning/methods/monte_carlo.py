"""On-policy first-visit Monte Carlo control (5.4), with a step size."""

import math

from mdpcore.kernels import inner_kernel
from mdpcore.learning.estimates import CONTROL, epsilon_greedy, nudge
from mdpcore.learning.learner import Learner, Rule, going, moves_made, note_returns, take
from mdpcore.learning.method import Method
from mdpcore.sampling.simulation import Simulator, position


@inner_kernel
def episode(world: Simulator, learner: Learner, rule: Rule, state: int) -> None:
    q, visits_left = learner.weights, learner.memory[0]
    while going(world, learner, state):
        pair = epsilon_greedy(world, learner, rule, state)
        _, _, state = take(world, learner, rule, pair)
        visits_left[pair] += 1
    note_returns(learner, rule)
    for t in range(moves_made(learner) - 1, -1, -1):
        made = learner.trail[t]
        pair, made["estimate"] = made["pair"], math.nan
        visits_left[pair] -= 1
        if visits_left[pair] == 0:
            nudge(learner, rule, q, pair, made["target"], position(t))


METHOD = Method(
    name="monte-carlo",
    title="Monte Carlo control",
    learns="Q",
    rule=(
        "G = R + γ × the next row’s G.",
        "After the episode, the first move with each state and action sets Q ← Q + step size × (G − Q).",
    ),
    options=CONTROL,
    bootstraps=False,
    on_policy=True,
    tables=1,
    episode=episode,
)
