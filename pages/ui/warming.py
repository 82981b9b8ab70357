"""Runs every compiled loop once, so that no visitor waits for numba.

The first time compiles them; later times load them from numba's cache. `python -m pages.ui.warming` fills
that cache ahead of time.
"""

import numpy as np

import mdpcore
from mdpcore import MDP, examples
from mdpcore.planning.variance import return_deviation


def warm_up() -> None:
    """In the order in which a visitor is likely to need them."""
    small, lake = examples.load("shortest-path"), examples.load("frozen-lake-8x8")
    # The first page compiles `solve` from its beginning, so this takes what that needs next.
    mdpcore.evaluate(small, mdpcore.policy.Policy.uniform(small), 0.9)
    policy = mdpcore.solve(small, 0.9).policy
    mdpcore.learn(small, 0.9)
    mdpcore.sample_paths(small, policy, 1).returns(0.9)
    mdpcore.reward_curve(lake, mdpcore.solve(lake, 0.9).policy, np.linspace(0, 1, 20))
    mdpcore.policy_regions(lake)
    mdpcore.value_iteration(small, 0.9)
    mdpcore.chain(small, policy)
    return_deviation(policy, mdpcore.evaluate(small, policy, 0.9))
    mdpcore.solve(lake, 1)
    mdpcore.solve(small, 0.9, horizon=2)
    mdpcore.evaluate(small, policy, 0.9, horizon=2)
    mdpcore.path_search(small)
    for method in mdpcore.learning.METHODS:
        mdpcore.learn(
            examples.load("hungry-thirsty"), 0.5, method, settings=mdpcore.Settings(episodes=1, updates=1)
        )
    mdpcore.experiment(small, 0.9, "sarsa", runs=1)
    mdpcore.parameter_regions(examples.project("world-4x3"), "living", -0.1, 0, 0.9)
    tangled = _tangled(1500)
    policy = mdpcore.solve(tangled, 0.9).policy
    mdpcore.evaluate(tangled, policy, 0.9)
    mdpcore.reward_curve(tangled, policy, np.linspace(0, 0.9, 20))
    mdpcore.solve(MDP([(s, a, to, "", s * a) for s, a, to in np.ndindex(40, 2, 40)]), 0.9)  # shared rows
    mdpcore.solve(mdpcore.read(((np.eye(8)[None] + 1) / 9, np.arange(8))), 0.9)  # long rows, from arrays
    for name in examples.names():
        if (
            examples.project(name).draft.script is None
        ):  # a script's model may be large, and waits to be opened
            examples.load(name)


def _tangled(size: int) -> MDP:
    """A model that is solved by sweeps, since its factors would fill in."""
    random = np.random.default_rng(0)
    reached, rewards = random.integers(size, size=(size, 2, 3)), random.integers(-9, 9, size=(size, 2))
    return MDP([(s, a, reached[s, a, at], "1/3", rewards[s, a]) for s, a, at in np.ndindex(reached.shape)])


if __name__ == "__main__":
    warm_up()
