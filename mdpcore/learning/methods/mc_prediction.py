"""Every-visit Monte Carlo with a step size (6.1): the values of a given policy."""

from dataclasses import replace

from mdpcore.kernels import inner_kernel
from mdpcore.learning.estimates import PREDICTION, follow, nudge
from mdpcore.learning.learner import Learner, Rule, going, moves_made, note_returns, take
from mdpcore.learning.method import Method
from mdpcore.learning.settings import LONGEST_EPISODE
from mdpcore.sampling.simulation import Simulator, position


@inner_kernel
def episode(world: Simulator, learner: Learner, rule: Rule, state: int) -> None:
    while going(world, learner, state):
        _, _, state = take(world, learner, rule, follow(world, learner, rule, state))
    note_returns(learner, rule)
    for t in range(moves_made(learner)):
        made = learner.trail[t]
        nudge(learner, rule, learner.values, made["state"], made["target"], position(t))


METHOD = Method(
    name="mc-prediction",
    title="Monte Carlo prediction",
    learns="V",
    rule=(
        "G = R + γ × the next row’s G.",
        "After the episode, each move in turn sets V ← V + step size × (G − V).",
    ),
    # Every return near a cut is too short, so cuts must be rare.
    options=PREDICTION | {"step_limit": replace(PREDICTION["step_limit"], plain=LONGEST_EPISODE)},
    bootstraps=False,
    episode=episode,
)
