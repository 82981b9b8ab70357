"""The parts from which the policy-gradient methods are built. π is the softmax of −θ."""

import math

from mdpcore.kernels import TINY, inline_kernel, inner_kernel
from mdpcore.learning.learner import Learner, Rule, chosen, take
from mdpcore.learning.method import SAMPLING, Option
from mdpcore.sampling.simulation import Simulator, locate, position, uniform

GRADIENT_MEMORY = 0.9  # the share of a state's mean square gradient that outlasts an update
VALUE_MEMORY = 0.8  # likewise for the targets behind a state's value

(
    GRADIENT,  # per pair
    CREDITS,  # per pair: Σ γ^t δ over this batch
    ERRORS,  # per state: Σ (target − V) over this batch
    BATCH_VISITS,
    SQUARES,  # per state: the running mean of the squared gradient
    AGES,  # per state: the total weight in that mean
    LISTED,  # the states that this batch has visited
    COUNT,  # how many they are
    TABLES,
) = range(9)
LAST_GRADIENT, BRAKES = CREDITS, ERRORS  # an exact method has no other use for those tables

PULL = "How hard θ is pulled back to 0, towards equal chances."
BONUS = {
    "entropy": Option(
        "Temperature of the bonus", 0.0, help="Each choice also earns the temperature T times its entropy."
    )
}
SAMPLED_GRADIENT = {
    "step_size": Option("Step size", 0.01, 0.2),
    "exploration": Option("Exploration", 0.0, 0.2, PULL),
    **BONUS,
    **SAMPLING,
}
SCORE = "Gradient[s, a] = Σ over the moves from s of credit × (π(a|s) − [1 if the move took a])."
CLIMB = (
    "θ after = θ before + step size × gradient. Here π is the softmax of −θ: "
    "if your book has the softmax of θ, flip the signs of θ and the gradient."
)


@inner_kernel
def play(world: Simulator, learner: Learner, rule: Rule, state: int) -> tuple[int, float, int]:
    """As `take`, by π. The reward includes the bonus −T log π(A|S), whose mean is T times the entropy."""
    first, stop = world.state_offsets[state], world.state_offsets[state + 1]
    pair = chosen(learner, rule, locate(learner.chance_sums, first, stop, uniform(world.stream)))
    t, reward, state = take(world, learner, rule, pair)
    if rule.entropy > 0:
        reward = learner.trail[t]["reward"] = reward - rule.entropy * math.log(learner.chances[pair] + TINY)
    return t, reward, state


@inner_kernel
def discounted(discount: float, rule: Rule) -> float:
    """The next γ^t. It stops short of the subnormal numbers, which are slow."""
    return discount * rule.gamma if discount > 1e-100 else 0.0


@inner_kernel
def credit(learner: Learner, t: int, discount: float, target: float, estimate: float) -> None:
    """Add γ^t (target − estimate) to the credit of move t's pair, for the next update."""
    made, memory = learner.trail[t], learner.memory
    state, made["target"], made["estimate"] = made["state"], target, estimate
    if memory[BATCH_VISITS, state] == 0:
        memory[LISTED, position(memory[COUNT, 0])] = state
        memory[COUNT, 0] += 1
    memory[BATCH_VISITS, state] += 1
    memory[CREDITS, made["pair"]] += discount * (target - estimate)
    memory[ERRORS, state] += target - learner.values[state]


@inner_kernel
def batch_is_over(learner: Learner, rule: Rule) -> bool:
    played = learner.episode[0]["number"] + 1
    return bool(played % rule.batch == 0 or played == rule.episodes)


@inner_kernel
def update(world: Simulator, learner: Learner, rule: Rule) -> None:
    """Spend the credits. g[s,b] is the batch's mean of Σ_t credit_t ∂log π(A_t|s)/∂θ[s,b], and that
    derivative is π(b|s) − 1 where b = A_t, else π(b|s).

    V(s) moves towards its targets by the same α, though never past their mean. Adaptive, it is their
    mean, in which old batches fade.
    """
    memory, episodes = learner.memory, learner.episode[0]["number"] % rule.batch + 1
    for at in range(int(memory[COUNT, 0])):
        state = position(memory[LISTED, at])
        first, stop = world.state_offsets[state], world.state_offsets[state + 1]
        total = 0.0
        for pair in range(first, stop):
            total += memory[CREDITS, pair]
        for pair in range(first, stop):
            memory[GRADIENT, pair] = (learner.chances[pair] * total - memory[CREDITS, pair]) / episodes
            memory[CREDITS, pair] = 0.0
        climb(world, learner, rule, state, rule.step_size)
        visits = memory[BATCH_VISITS, state]
        learner.tries[state] = VALUE_MEMORY * learner.tries[state] + visits
        share = 1 / learner.tries[state] if rule.adaptive else min(rule.step_size / episodes, 1 / visits)
        learner.values[state] += share * memory[ERRORS, state]
        memory[ERRORS, state] = memory[BATCH_VISITS, state] = 0.0
    memory[COUNT, 0] = 0


@inner_kernel
def climb(world: Simulator, learner: Learner, rule: Rule, state: int, step_size: float) -> None:
    """θ[s] ← θ[s] + α (g[s] / size − exploration · θ[s]).

    The size is 1 for a plain step. Adaptive, it is the running root mean square of |g[s]|, as in
    RMSProp but per state, so that neither the rewards' scale nor a state's rarity matters.
    """
    first, stop = world.state_offsets[state], world.state_offsets[state + 1]
    memory, size = learner.memory, 1.0
    if rule.adaptive:
        square = 0.0
        for pair in range(first, stop):
            square += memory[GRADIENT, pair] ** 2
        memory[SQUARES, state] = GRADIENT_MEMORY * memory[SQUARES, state] + square
        memory[AGES, state] = GRADIENT_MEMORY * memory[AGES, state] + 1
        size = math.sqrt(memory[SQUARES, state] / memory[AGES, state])
    if size > 0:
        kept, step = max(0.0, 1 - step_size * rule.exploration), step_size / size
        for pair in range(first, stop):
            learner.weights[pair] = kept * learner.weights[pair] + step * memory[GRADIENT, pair]
        _softmax(learner, first, stop)


@inline_kernel
def climb_everywhere(world: Simulator, learner: Learner, rule: Rule) -> None:
    """Scaled steps would hop about a mix. So a step that turns back is halved, and recovers slowly."""
    memory = learner.memory
    for state in world.acting:
        step_size = rule.step_size
        if rule.settling:
            onward = 0.0
            for pair in range(world.state_offsets[state], world.state_offsets[state + 1]):
                onward += memory[GRADIENT, pair] * memory[LAST_GRADIENT, pair]
                memory[LAST_GRADIENT, pair] = memory[GRADIENT, pair]
            memory[BRAKES, state] = max(0.0, memory[BRAKES, state] + (1.0 if onward < 0 else -0.25))
            step_size *= 0.5 ** memory[BRAKES, state]
        climb(world, learner, rule, state, step_size)


@inner_kernel
def _softmax(learner: Learner, first: int, stop: int) -> None:
    """π(a|s) = exp(−θ[s,a]) / Σ_b exp(−θ[s,b]), for one state's pairs."""
    lowest, total = math.inf, 0.0
    for pair in range(first, stop):
        lowest = min(lowest, learner.weights[pair])
    for pair in range(first, stop):
        learner.chances[pair] = math.exp(lowest - learner.weights[pair])
        total += learner.chances[pair]
        learner.chance_sums[pair] = total
    for pair in range(first, stop):
        learner.chances[pair] /= total
        learner.chance_sums[pair] /= total
