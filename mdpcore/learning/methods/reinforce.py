"""REINFORCE (13.3), with or without a baseline (13.4). It uses whole returns, and never bootstraps."""

from mdpcore.kernels import inner_kernel
from mdpcore.learning.learner import Learner, Rule, going, moves_made, note_returns
from mdpcore.learning.method import Method, Option
from mdpcore.learning.softmax import (
    CLIMB,
    SAMPLED_GRADIENT,
    SCORE,
    TABLES,
    batch_is_over,
    credit,
    discounted,
    play,
    update,
)
from mdpcore.sampling.simulation import Simulator, position


@inner_kernel
def episode(world: Simulator, learner: Learner, rule: Rule, state: int) -> None:
    while going(world, learner, state):
        _, _, state = play(world, learner, rule, state)
    note_returns(learner, rule)
    discount = 1.0
    for t in range(moves_made(learner)):
        made = learner.trail[t]
        baseline = learner.values[made["state"]] if rule.baseline else 0.0
        credit(learner, position(t), discount, made["target"], baseline)
        discount = discounted(discount, rule)
    if batch_is_over(learner, rule):
        update(world, learner, rule)


METHOD = Method(
    name="reinforce",
    title="REINFORCE",
    learns="θ",
    rule=("G = R + γ × the next row’s G, and credit = γᵗ (G − V). With no baseline, V is 0.", SCORE, CLIMB),
    options={
        **SAMPLED_GRADIENT,
        "batch": Option("Episodes per update", help="1 is the textbook’s way."),
        "baseline": Option("Baseline", help="Subtract the state’s learned value from each return."),
    },
    bootstraps=False,
    tables=TABLES,
    episode=episode,
)
