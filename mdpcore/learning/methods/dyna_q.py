"""Dyna-Q (8.2): Q-learning that also replays remembered moves."""

from mdpcore.arrays import Floats
from mdpcore.kernels import inner_kernel
from mdpcore.learning.estimates import CONTROL, NUDGE, epsilon_greedy, largest, nudge
from mdpcore.learning.learner import Learner, Rule, going, moves_made, seen, take
from mdpcore.learning.method import Method, Option
from mdpcore.sampling.simulation import Simulator, position, uniform

(
    LAST_OUTCOME,  # per pair, from 1
    SEEN_STATES,
    SEEN_PAIRS,  # each state lists its own, from its first pair's place
    PAIR_COUNTS,  # per state
    STATE_COUNT,
    TABLES,
) = range(6)


@inner_kernel
def episode(world: Simulator, learner: Learner, rule: Rule, state: int) -> None:
    q = learner.weights
    while going(world, learner, state):
        pair = epsilon_greedy(world, learner, rule, state)
        t, reward, next_state = take(world, learner, rule, pair)
        nudge(learner, rule, q, pair, reward + rule.gamma * largest(world, q, next_state), t)
        _remember(world, learner.memory, state, pair, learner.trail[t]["outcome"])
        for _ in range(rule.planning):
            pair, outcome = _recall(world, learner.memory)
            later = largest(world, q, seen(world, world.next_states[outcome]))
            target = world.rewards[outcome] + rule.gamma * later
            nudge(learner, rule, q, pair, target, moves_made(learner))  # noted where no move stands yet
        state = next_state


@inner_kernel
def _remember(world: Simulator, model: Floats, state: int, pair: int, outcome: int) -> None:
    if model[PAIR_COUNTS, state] == 0:
        model[SEEN_STATES, int(model[STATE_COUNT, 0])] = state
        model[STATE_COUNT, 0] += 1
    if model[LAST_OUTCOME, pair] == 0:
        model[SEEN_PAIRS, world.state_offsets[state] + int(model[PAIR_COUNTS, state])] = pair
        model[PAIR_COUNTS, state] += 1
    model[LAST_OUTCOME, pair] = outcome + 1


@inner_kernel
def _recall(world: Simulator, model: Floats) -> tuple[int, int]:
    """A random seen state's random seen pair, and what came of it last."""
    state = position(model[SEEN_STATES, position(uniform(world.stream) * model[STATE_COUNT, 0])])
    which = position(uniform(world.stream) * model[PAIR_COUNTS, state])
    pair = position(model[SEEN_PAIRS, world.state_offsets[state] + which])
    return pair, position(model[LAST_OUTCOME, pair] - 1)


METHOD = Method(
    name="dyna-q",
    title="Dyna-Q",
    learns="Q",
    rule=(
        "Target = R + γ × the largest Q of the next state.",
        NUDGE.format("Q"),
        "Then each planning step does the same for a random state seen so far and a random action tried "
        "there, with the reward and the next state that it last gave.",
    ),
    options=CONTROL | {"planning": Option("Planning steps", 5, help="The replays after each real move.")},
    tables=TABLES,
    episode=episode,
)
