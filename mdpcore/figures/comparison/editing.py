"""A policy that is being edited: what it is worth, and a picture whose arrows set its actions."""

from dataclasses import replace

from mdpcore import words
from mdpcore.errors import ModelError
from mdpcore.figures.charts.plots import policy_colour
from mdpcore.figures.policy_words import FEW_STATES, describe_named
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.stage import Column, Span, Stage, scene_panel, text_panel
from mdpcore.planning import Evaluation
from mdpcore.project import Project

HOW = {
    "graph": "Pick an arrow to take it",
    "grid": "Pick a cell’s side to move that way",
    "map": "Pick a state to list it",
}


def unfinished(project: Project, name: str) -> dict[str, str]:
    """The states in which a named policy does not fit the model, and why."""
    try:
        project.policy(name)
    except ModelError as error:
        return {each.state: each.message.removeprefix("Policy, ") for each in error.problems if each.state}
    return {}


def editing_stage(
    project: Project, name: str, results: tuple[Evaluation, Evaluation] | None, focus: str | None
) -> Stage:
    """`results` are the policy's and the optimum's, unless the policy is unfinished."""
    mdp, gaps, colour = (
        project.mdp,
        unfinished(project, name),
        policy_colour(list(project.policies).index(name)),
    )
    filled = {**project.policies[name], **{state: mdp.actions_in(state)[0] for state in gaps}}
    blank = mdp.flags(gaps)
    chances = replace(project, policies={name: filled}).policy(name).probabilities * ~blank[mdp.pair_states]
    overlay = Overlay(
        chances, colour, show_probabilities=bool((chances % 1).any()), marked=blank.nonzero()[0]
    )
    scene = build_scene(project.draft, [overlay], focus=focus)
    lines = [Span(f"In {why}", "problem") for why in list(gaps.values())[:2]]
    if len(mdp.choosing) > FEW_STATES and scene["kind"] == "graph":
        lines.append(Span(describe_named(mdp, project.policies[name], 4)))
    columns = [Column(1, [scene_panel(scene, click="take", note=HOW[scene["kind"]]), text_panel(lines)])]
    if results is None:
        return Stage([Span(name, colour), f" is unfinished in {words.count(len(gaps), 'state')}"], columns)
    (own, unit), (best, best_unit) = (words.or_per_step(r.expected_reward, r.expected_gain) for r in results)
    verdict = (
        f" {words.is_worth(own, mdp.costs)}{unit}, the optimum {words.amount(best, mdp.costs)}{best_unit}"
    )
    calls = f"evaluate(project.mdp, project.policy({name!r})", "solve(project.mdp"
    snippet = "\n".join(
        f"print({'-' * mdp.costs}mdpcore.{call}, {project.gamma!r}, {project.horizon}).expected_{figure})"
        for call, figure in zip(
            calls, ("gain" if rate else "reward" for rate in (unit, best_unit)), strict=True
        )
    )
    return Stage([Span(name, colour), verdict], columns, snippet=snippet)
