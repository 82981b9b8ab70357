"""The partial picture along a parameter: exact at a few values, with no crossings, peaks or switches."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from mdpcore import MDP, ModelError, evaluate, solve
from mdpcore.arrays import Floats
from mdpcore.figures.charts.axes import Axis
from mdpcore.figures.charts.curves import Track
from mdpcore.figures.comparison.competing import Comparison, Competitor
from mdpcore.model.policy import Policy, PolicyLike
from mdpcore.project import Project
from mdpcore.project.edits.parameters import names_in_mixes
from mdpcore.whatif.family import InvalidError
from mdpcore.whatif.script_family import family_of
from pages.ui.controls.competing import named_policies
from pages.ui.server.compute import compute

COUNT = 6

Model = tuple[MDP, dict[str, Policy]] | None  # with its policies; None where it or a policy is invalid


def _models(bare: Project, axis: Axis, typed: Mapping[str, PolicyLike]) -> dict[float, Model]:
    """They do not depend on γ, and so stay in the cache."""
    family = family_of(bare, axis.dial, axis.low, axis.high)
    models: dict[float, Model] = {}
    for value in map(family.nearest, family.spaced(COUNT)):
        models[value] = None
        with suppress(InvalidError, ModelError):
            mdp = family.at(value)
            models[value] = mdp, {label: family.policy_at(own, mdp, value) for label, own in typed.items()}
    return models


def _worths(
    models: list[Model], labels: list[str], gamma: float, horizon: int | None, per_step: bool
) -> Floats:
    """A row for the optimum and one for each of those policies, with a column per model."""
    table = np.full((1 + len(labels), len(models)), np.nan)
    for at, model in enumerate(models):
        if model:
            mdp, policies = model
            results = [
                solve(mdp, gamma, horizon),
                *(evaluate(mdp, policies[each], gamma, horizon) for each in labels),
            ]
            table[:, at] = [
                result.expected_gain if per_step else result.expected_reward for result in results
            ]
    return table


def gather(
    project: Project, bare: Project, axis: Axis, typed: Mapping[str, PolicyLike], per_step: bool
) -> Comparison:
    (policies, unfinished), gamma, horizon = named_policies(project), project.gamma, project.horizon
    current = float(project.draft.parameter_values[axis.dial])
    models = dict(sorted({**compute(_models, bare, axis, typed), current: (project.mdp, policies)}.items()))
    optimum, *rows = compute(_worths, list(models.values()), list(policies), gamma, horizon, per_step)
    competitors = [
        Competitor(label, policy, row, varies=axis.dial in names_in_mixes(project.policies[label]))
        for (label, policy), row in zip(policies.items(), rows, strict=True)
    ]
    track = Track(axis, np.array(list(models)), np.arange(len(models)), current)
    best = compute(solve, project.mdp, gamma, horizon).policy
    return Comparison(
        project.without_views, track, optimum, competitors, (), (), best, unfinished, per_step=per_step
    )
