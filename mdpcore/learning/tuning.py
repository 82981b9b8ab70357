"""The settings that a method is left to choose, and how they change as training goes on."""

import math
from dataclasses import dataclass
from typing import Any

from mdpcore.errors import ModelError
from mdpcore.learning.learner import Rule
from mdpcore.learning.method import Method
from mdpcore.learning.settings import LONGEST_EPISODE, Settings
from mdpcore.model.mdp import MDP

NEARLY_ONE = 1 - 1e-6  # stands in for γ = 1 where an exact method's equations would have no solution
Q_NEARLY_ONE = 0.999  # likewise for adaptive Q, where a free loop would keep an overestimate for ever
EPISODES, MOVES, BATCH = 400_000, 4_000_000, 128  # for a small model; `effort` multiplies them
FEW_PAIRS = 16
RANDOM_LIMIT = 5  # moves after a random start, where learned values stand in for the rest


@dataclass(frozen=True)
class Tuning:
    """Settings with every default filled in. Training stops at `episodes` or `moves`, whichever is first."""

    gamma: float  # the one that is learned at
    moves: float
    random_limit: int  # the step limit after a random start
    alike: bool  # whether some states share a row
    step_size: float
    adaptive: bool
    random_starts: float
    step_limit: int
    episodes: int
    updates: int = 0
    batch: int = 1
    baseline: bool = False
    exploration: float = 0.0
    steps: int = 1
    trace: float = 0.0
    planning: int = 0
    initial_value: float = 0.0
    entropy: float = 0.0

    @property
    def aids(self) -> list[str]:
        """What is in force beyond the textbook's box, in words."""
        aids = {
            "random starts": self.random_starts > 0,
            "scaled steps": self.adaptive,
            "fading exploration": self.adaptive and self.exploration > 0,
            "a baseline": self.baseline,
            f"batches of {self.batch:,} episodes": self.batch > 1,
        }
        return [name for name, in_force in aids.items() if in_force]


def effort(mdp: MDP) -> int:
    """1 below 128 pairs, rising to 8 at 512 pairs, and then slowly to 32."""
    pairs = len(mdp.pair_states)
    return max(1, min(pairs // 64, 8), min(pairs // 400, 32))


def _step_limit(mdp: MDP, gamma: float, method: Method, settings: Settings) -> int:
    """The default for adaptive steps: until γ^t is faint, but no longer than the model's size calls for."""
    faint = 0.001 if settings.entropy and "entropy" in method.options else 0.01  # a cut would shift a mix
    fading = math.log(faint) / math.log(gamma) if 0 < gamma < 1 else gamma * 1000
    # Where nothing ends or fades, each further move only adds noise to a whole return.
    enough = 100 if method.bootstraps or gamma < 1 or mdp.absorbing.any() else 30
    return max(20, min(math.ceil(fading), max(enough, 2 * len(mdp.states)), 1000))


def tune(mdp: MDP, gamma: float, method: Method, settings: Settings) -> Tuning:
    """Fill in the defaults. They depend on γ and on the model's size, and not on its numbers."""
    adaptive, learns_q = settings.adaptive, method.learns == "Q"
    # The largest of many noisy estimates is too high, so Q needs more tries of each of many actions.
    crowded = learns_q and len(mdp.pair_states) > 10 * len(mdp.states)
    noisy = crowded or (method.learns == "θ" and bool(mdp.alike))  # a mix is only as precise as its sample
    episodes = settings.episodes or (EPISODES * effort(mdp) * (4 if noisy else 1) if adaptive else 10_000)
    limit = _step_limit(mdp, gamma, method, settings)
    fitted = {
        "episodes": episodes,
        "step_limit": limit if adaptive else LONGEST_EPISODE,
        "batch": min(BATCH * effort(mdp), max(4, episodes // 125)) if adaptive else 1,
    }
    chosen: dict[str, Any] = {"episodes": episodes, "step_limit": limit}
    for name, option in method.options.items():
        wishes = (
            getattr(settings, name),
            option.adaptive if adaptive else None,
            option.plain,
            fitted.get(name),
        )
        chosen[name] = next(wish for wish in wishes if wish is not None)
        if option.highest is not None and chosen[name] > option.highest:
            raise ModelError(
                f"A {option.label.lower()} above {option.highest:g} makes {method.title} overshoot. "
                f"Use at most {option.highest:g}."
            )
    if method.exact and settings.updates is None and len(mdp.rewards) > 20_000:
        chosen["updates"] //= 2
    steps, trace = chosen.get("steps", 1), chosen.get("trace", 0)
    if steps > 1 and trace > 0:
        raise ModelError(f"{method.title} looks back by n steps or by λ, not both. Set n to 1, or λ to 0.")
    if gamma == 1 and (method.exact or (learns_q and adaptive)):
        gamma = NEARLY_ONE if method.exact else Q_NEARLY_ONE
    short = adaptive and method.bootstraps and steps == 1 and not trace
    # Whole returns are noisy. That matters little to a few weights which are pushed into a corner.
    easy = method.learns == "θ" and len(mdp.pair_states) <= FEW_PAIRS and not (noisy or settings.entropy)
    least_effort = 4 if adaptive and not method.bootstraps and not easy else 1
    moves = MOVES * max(effort(mdp), least_effort)
    return Tuning(
        gamma=gamma,
        moves=math.inf if settings.episodes else moves,
        random_limit=min(chosen["step_limit"], RANDOM_LIMIT if short else LONGEST_EPISODE),
        alike=bool(mdp.alike),
        **chosen,
    )


def rule_at(tuning: Tuning, method: Method, done: float) -> Rule:
    """The settings in force when that share of the training is done. Only adaptive ones change.

    Exploration ends early, since SARSA and a softened softmax learn the worth of an exploring policy.
    Random starts go on finding better actions, and end at 80%. Steps shrink, to average out the noise.

    Random starts shift the optimum of a shared row, so there they end sooner. And a best policy that is
    a mix is no corner to be pushed into: it is found only by steps that get much smaller.
    """

    def fade(begins: float, ends: float) -> float:
        return min(1.0, max(0.0, (ends - done) / (ends - begins))) if tuning.adaptive else 1.0

    softmax = method.learns == "θ"
    settling = tuning.adaptive and (tuning.alike or tuning.entropy > 0)
    shrunk = fade(0.4, 1) ** 4 if settling and not method.exact else fade(0.5, 1)
    roaming = fade(0.3, 0.5) if tuning.alike else 1.0 if method.predicts else fade(0.6, 0.8)
    return Rule(
        gamma=tuning.gamma,
        step_size=tuning.step_size * (shrunk if softmax else 1.0),
        exploration=tuning.exploration * fade(0, 0.4 if softmax else 0.15),
        random_starts=tuning.random_starts * roaming,
        trace=tuning.trace,
        entropy=tuning.entropy,
        horizon=(10 / max(1 - tuning.gamma, 0.1) if method.bootstraps else 10.0) * fade(0, 1) ** 3,
        steps=tuning.steps,
        planning=tuning.planning,
        batch=tuning.batch,
        episodes=tuning.episodes,
        step_limit=tuning.step_limit,
        random_limit=tuning.random_limit,
        baseline=tuning.baseline,
        adaptive=tuning.adaptive,
        settling=settling,
    )
