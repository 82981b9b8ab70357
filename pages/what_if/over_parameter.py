"""The results that the What-if page asks for when a parameter is its axis."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mdpcore import progress, solve
from mdpcore.arrays import Floats
from mdpcore.discount import Region
from mdpcore.discount.comparison import rewards_and_rates
from mdpcore.figures.charts.axes import Axis
from mdpcore.figures.charts.curves import Track
from mdpcore.figures.comparison.competing import Comparison, Competitor, make_track
from mdpcore.model import numbers
from mdpcore.model.policy import Policy, PolicyLike
from mdpcore.project import Project, as_named
from mdpcore.project.draft import Draft
from mdpcore.project.edits.parameters import in_numbers, names_in_mixes
from mdpcore.project.script_policies import typed_policies
from mdpcore.project.scripts.syntax import parse
from mdpcore.project.scripts.tree import needed
from mdpcore.whatif import (
    LeftOut,
    ParameterCurves,
    ParameterRegions,
    PolicyMap,
    parameter_curves,
    parameter_regions,
    policy_map,
)
from mdpcore.whatif.linear_scripts import reads
from mdpcore.whatif.script_family import UnsteadyError, steps_of
from pages.ui.controls.competing import LARGE, is_large, named_policies
from pages.ui.controls.widgets import known
from pages.ui.server.compute import compute, remember
from pages.ui.server.putting_off import put_off
from pages.what_if import few_values


def family(draft: Draft, name: str) -> tuple[Project, Axis]:
    """The parameter's axis, and a project without what that result cannot depend on, for the cache."""
    parameter = draft.parameters[name]
    low, high = (float(numbers.parse(end)) for end in (parameter.low, parameter.high))
    value = float(draft.parameter_values[name])
    states = {label: replace(state, position=None) for label, state in draft.states.items()}
    inside = replace(parameter, value=parameter.low) if low <= value <= high else parameter
    bare = replace(draft, states=states, parameters={**draft.parameters, name: inside})
    return Project(bare), Axis("parameter", min(low, value), max(high, value), name)


def _along(
    project: Project,
    axis: Axis,
    samples: Floats,
    gamma: float,
    horizon: int | None,
    policies: Mapping[str, PolicyLike],
    switches: bool,
    per_step: bool,
) -> tuple[ParameterRegions | None, ParameterCurves]:
    regions = None
    with progress.part(0, 2), suppress(UnsteadyError):
        regions = (
            parameter_regions(project, axis.dial, axis.low, axis.high, gamma, horizon) if switches else None
        )
    points, _ = make_track(axis, samples, regions or (), ())
    with progress.part(1, 2):
        return regions, parameter_curves(
            project,
            axis.dial,
            axis.low,
            axis.high,
            gamma,
            policies,
            count=2,
            also=points.tolist(),
            per_step=per_step,
            horizon=horizon,
        )


def _samples(project: Project, axis: Axis) -> Floats:
    if project.draft.script and (steps := steps_of(project.draft.parameters[axis.dial], axis.low, axis.high)):
        return np.array(steps[:: -(-len(steps) // (50 if project.draft.size > LARGE else 150))])
    rows = project.draft.size
    return axis.round_samples(20 if rows > LARGE else 50 if rows > 500 else 150)


def varied(project: Project) -> str:
    return known(project.views.what_if.parameter, project.draft.parameters) or next(
        iter(project.draft.parameters)
    )


def changes_model(project: Project) -> bool:
    """Whether the varied parameter does. One that only moves policies has no map."""
    draft, name = project.draft, varied(project)
    if draft.script is None:
        return in_numbers(draft, name)
    script = parse(draft.script)
    in_states = any(reads(state, name) for state in script.states.values())
    return in_states or name in needed(script.move, frozenset())[0]


def _uses(project: Project, label: str, name: str) -> bool:
    return name in names_in_mixes(project.policies[label])


def _typed(project: Project, bare: Project, name: str) -> dict[str, PolicyLike]:
    """The policies with a curve. One that may follow the parameter has it even if it is invalid just now."""
    fitting, typed = named_policies(project)[0], dict[str, PolicyLike](bare.policies)
    for label in typed_policies(project.policies):
        if _uses(project, label, name):
            typed[label] = project.choices(label, project.mdp)
        elif label in fitting:
            typed[label] = as_named(fitting[label])
    return typed


def gather(project: Project) -> tuple[Comparison, dict[str, Sequence[LeftOut]], str]:
    """The comparison, the stretches where the model or a policy is invalid, and what else may be missing."""
    name, switches = varied(project), project.views.what_if.switches or not is_large(project.mdp)
    (policies, unfinished), (bare, axis) = named_policies(project), remember(family, project.draft, name)
    mdp, gamma, horizon, samples = project.mdp, project.gamma, project.horizon, _samples(project, axis)
    per_step = gamma == 1 and horizon is None and compute(solve, mdp, 1.0).expected_gain != 0
    typed = _typed(project, bare, name)
    arguments = (bare, axis, samples, gamma, horizon, typed, switches, per_step)
    if not is_large(mdp) and put_off("a few values, until the rest are found", _along, *arguments):
        return few_values.gather(project, bare, axis, typed, per_step), {}, ""
    found, curves = compute(_along, *arguments)
    regions: Sequence[Region] = found or ()
    value = float(project.draft.parameter_values[name])
    points, first = np.unique(np.append(value, curves.values), return_index=True)

    def with_current(policy: Policy | None, row: Floats) -> Floats:
        now = compute(rewards_and_rates, mdp, policy, np.array([gamma]), horizon=horizon)[int(per_step)]
        return np.append(now, row)[first]

    competitors = []
    for label, row in curves.policies.items():
        if label in policies:
            policy, rewards = policies[label], with_current(policies[label], row)
        elif len(valid := curves.values[~np.isnan(row)]):
            policy = project.with_parameters(**{name: valid[len(valid) // 2]}).policy(label)
            rewards = np.append(np.nan, row)[first]
            del unfinished[label]
        else:
            continue
        varies, peak = label in curves.varying, curves.peaks.get(label)
        competitors.append(Competitor(label, policy, rewards, varies=varies, peak=peak))
    peaks = [peak.point.value for peak in curves.peaks.values()]
    _, stops = make_track(axis, np.union1d(samples, peaks), regions, curves.crossings)
    events = [*(region.low for region in regions), *(found.point for found in curves.crossings)]
    fitted = max(axis.high - (axis.high - axis.low) / 5, value, *peaks, *map(float, events))
    frames = np.flatnonzero(np.isin(points, np.append(stops, value)))
    track = Track(axis, points, frames, value, fitted, passing=value not in curves.values)
    best = None if found else compute(solve, mdp, gamma, horizon).policy
    shown = Comparison(
        project.without_views,
        track,
        with_current(None, curves.optimum),
        competitors,
        curves.crossings,
        regions,
        best,
        unfinished,
        per_step=per_step,
    )
    gaps = {"": (found or curves).left_out, **curves.policies_left_out}
    left_out: dict[str, Sequence[LeftOut]] = {label: gaps[label] for label in gaps if label not in unfinished}
    if found is None:
        why = f"{name} changes the actions, so there is" if switches else "a model this large has"
        return shown, left_out, f"at {len(points)} values; {why} no map"
    return shown, left_out, "" if found.complete else "scanned: narrower regions may hide"


def steady_policies(project: Project, name: str) -> dict[str, Policy]:
    """Those whose mixes do not use the parameter."""
    return {label: p for label, p in named_policies(project)[0].items() if not _uses(project, label, name)}


def map_of(project: Project, name: str) -> PolicyMap:
    bare, axis = remember(family, project.draft, name)
    preferred = tuple(as_named(policy) for policy in steady_policies(project, name).values())
    return compute(policy_map, bare, name, axis.low, axis.high, preferred=preferred, horizon=project.horizon)
