"""What can be said of a solved model in one line."""

from mdpcore import words
from mdpcore.planning import Solution
from mdpcore.project import Project
from mdpcore.sampling.paths import Path, likeliest_path

MOST_NAMED = 6  # moves of a path
LONGEST_PATH = 48  # characters


def best_path(solution: Solution) -> Path | None:
    """Where it is certain, and short."""
    path, chance = likeliest_path(solution.policy, MOST_NAMED)
    return path if chance == 1 and path.ended and path.outcomes.size else None


def model_headline(project: Project, solution: Solution) -> str:
    """The best path where there is a certain one, else what the start is worth."""
    worth = words.worth(solution.expected_reward, project.mdp.costs)
    figure, unit = words.or_per_step(solution.expected_reward, solution.expected_gain)
    outcome = words.is_worth(figure, project.mdp.costs) + unit
    when = f"at γ = {words.discount(project.gamma)}"
    if project.horizon is not None:
        return f"The best plan over {words.count(project.horizon, 'step')} {outcome} {when}"
    if not project.mdp.rewards.any():
        return "No move pays anything yet: mark a goal, or give an arrow a reward"
    if path := best_path(solution):
        named = " → ".join(path.states)
        told = (
            f"is {named}"
            if len(named) <= LONGEST_PATH
            else f"takes {words.count(len(path.outcomes), 'move')}"
        )
        return f"The best path {told}, {worth} {when}"
    subject = "The best policy" if project.mdp.choosing.size else "The chain"
    return f"{subject} {outcome} from the start {when}"
