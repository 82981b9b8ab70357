"""The results that the Discount page asks for, along its axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdpcore import MDP, ModelError, policy_regions, reward_curve, solve, words
from mdpcore.arrays import Floats
from mdpcore.discount import Regions
from mdpcore.discount.comparison import overtakings, rewards_and_rates
from mdpcore.figures.charts.axes import Axis
from mdpcore.figures.charts.curves import Track
from mdpcore.figures.comparison.competing import Comparison, Competitor, make_track
from mdpcore.figures.learn.training import learn_call, settings_code
from mdpcore.learning import Run, Settings, learn_at_each
from mdpcore.model.policy import Policy
from mdpcore.planning.arguments import HIGHEST_BELOW_ONE
from mdpcore.project import Project
from mdpcore.project.views import Scale
from pages.ui.controls import training
from pages.ui.controls.competing import is_large, named_policies
from pages.ui.controls.widgets import known
from pages.ui.server.compute import compute

FEW_SWITCHES = 3
NEAR_ONE = (0.995, 0.998, 0.999, 1.0)
FITTED_STEPS = (0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999)


def scale_of(project: Project) -> Scale | None:
    """None leaves it to the events."""
    return project.views.discount.axis or ("interest" if project.views.interest else None)


def choose_axis(project: Project, crossings: Sequence[float], switches: Sequence[float]) -> Axis:
    """An axis that shows every crossing, and the switches if they are few, unless a range was typed.

    Many switches widen it only so far, and interest runs at least from 1% to 20%.
    """
    view, gamma, scale = project.views.discount, project.gamma, scale_of(project)
    needed = [*crossings, *(switches if len(switches) <= FEW_SWITCHES else ())]
    squeezed = view.low is view.high is None and max([0, *crossings, *switches]) > 0.95
    scale = scale or ("horizon" if squeezed else "discount")
    if scale == "discount":
        usual, (least, most) = (0.0, 1.0), (0.0, 1.0)
    elif scale == "horizon":
        furthest = max([0.95, *needed, *(at for at in switches if at < 0.9995), gamma % 1])
        usual, (least, most) = (1.0, min(1e7, 10 ** np.ceil(np.log10(2 / (1 - furthest))))), (1.0, 1e7)
    else:
        rates = [100 / at - 100 for at in (*needed, *[gamma] * (0.7 <= gamma < 1))]
        usual = (min([1.0, *(rate / 2 for rate in rates)]), max([20.0, *(1.25 * rate for rate in rates)]))
        least, most = min(1e-5, usual[0]), max(1e4, usual[1])
    low, high = (
        auto if typed is None else typed for typed, auto in zip((view.low, view.high), usual, strict=True)
    )
    if not least <= low < high <= most:
        limits = f"between {words.number(least)} and {words.number(most)}"
        raise ModelError(f"View: the axis runs from {low:g} to {high:g}. Give a rising range {limits}.")
    places = np.log10([low, high]) if scale == "horizon" else np.array([low, high])
    return Axis(
        scale,
        *sorted(
            np.minimum(
                Axis(scale, 0, 1).value_at(places), 1 if scale == "discount" else HIGHEST_BELOW_ONE
            ).tolist()
        ),
    )


def regions_of(project: Project) -> Regions | None:
    wanted = project.views.discount.switches or not is_large(project.mdp)
    return compute(policy_regions, project.mdp, horizon=project.horizon) if wanted else None


def gather(project: Project) -> tuple[Comparison, list[Floats]]:
    """The comparison, and its rewards times 1 - γ."""
    mdp, gamma, view, regions = project.mdp, project.gamma, project.views.discount, regions_of(project)
    start = known(view.state, mdp.index)
    policies, unfinished = named_policies(project)
    found = compute(overtakings, mdp, policies, start, project.horizon)
    events = [float(overtaking.point) for overtaking in found]
    axis = choose_axis(project, events, [float(region.low) for region in list(regions or ())[1:]])
    points, stops = make_track(axis, _stops(axis, is_large(mdp)), regions or (), found)
    if not is_large(mdp):
        points = np.union1d(points, np.append(axis.samples(201), 1 - np.geomspace(0.1, 0.001, 40)))
    points = points[(points <= HIGHEST_BELOW_ONE) | (points == 1)]
    with_current, first = np.unique(np.append(points, gamma), return_index=True)
    learner = _learner(project)
    drawn = [None, *policies.values(), *([learner[0].policy] if learner else [])]
    # The current γ is computed apart, so that moving it leaves each curve in the cache.
    curves = [compute(_rows, mdp, [policy], points, start, regions, project.horizon)[0] for policy in drawn]
    now = compute(_rows, mdp, drawn, np.array([gamma]), start, regions, project.horizon)
    rows = list(np.concatenate([curves, now], axis=2)[:, :, first])
    gains = [float(row[1, with_current == 1].sum()) for row in rows]
    # In steps, so that the y axis holds still while γ moves a little.
    fitted = max([next((step for step in FITTED_STEPS if gamma % 1 <= step), gamma), *events])
    competitors = [
        Competitor(*named, rows[at][0], gain=gains[at]) for at, named in enumerate(policies.items(), 1)
    ]
    if learner:
        run, fits = learner[0], with_current <= fitted
        covers = any(
            np.allclose(rows[-1][1, fits], row[1, fits], rtol=0, atol=0.02 * abs(row[1]).max())
            for row in rows[1:-1]
        )
        shown = not covers and axis.scale != "interest" if view.learned_shown is None else view.learned_shown
        name = f"Learned at {(words.interest if axis.scale == 'interest' else words.discount)(run.gamma)}"
        competitors.append(
            Competitor(name, run.policy, rows[-1][0], learn_call(*learner), shown, gain=gains[-1])
        )
    frames = np.flatnonzero(np.isin(with_current, np.append(stops, gamma)))
    fitted = np.inf if axis.scale == "interest" else fitted
    track = Track(axis, with_current, frames, gamma, fitted, passing=gamma not in points)
    best = None if regions else compute(solve, mdp, gamma, project.horizon).policy
    comparison = Comparison(
        project.without_views,
        track,
        rows[0][0],
        competitors,
        found,
        regions or (),
        best,
        unfinished,
        start,
        optimal_gain=gains[0],
    )
    if best and mdp.variables:
        at_stops = compute(_optimal_policies, mdp, stops, project.horizon) | {gamma: best}
        comparison = replace(comparison, bests=[at_stops[stop] for stop in track.stops.tolist()])
    return comparison, [row[1] for row in rows]


def _learner(project: Project) -> tuple[Run, Settings] | None:
    """A large model has none, and neither has one without choices."""
    if is_large(project.mdp) or not len(project.mdp.choosing):
        return None
    at = project.views.discount.learned_at
    return training.learned(
        replace(training.with_control(project), gamma=project.gamma if at is None else at)
    )


def _rows(
    mdp: MDP,
    policies: Sequence[Policy | None],
    gammas: Floats,
    start: str | None,
    regions: Regions | None,
    horizon: int | None,
) -> Floats:
    """[policy, reward or rate, γ]. None is the optimum."""
    return np.array([rewards_and_rates(mdp, policy, gammas, start, regions, horizon) for policy in policies])


def _optimal_policies(mdp: MDP, gammas: Floats, horizon: int | None) -> dict[float, Policy]:
    return {gamma: solve(mdp, gamma, horizon).policy for gamma in gammas.tolist()}


def _stops(axis: Axis, coarse: bool) -> Floats:
    """Round values of γ: the slider's steps, and even steps along the axis."""
    if coarse:
        return np.union1d(np.append(np.arange(20) / 20, [0.97, 0.99]), axis.round_samples(20))
    hundredths = np.append(np.arange(100) / 100, NEAR_ONE)
    along = [axis.round_samples(count) for count in (20, 80)]
    return hundredths if axis == Axis("discount", 0, 1) else np.unique(np.concatenate([hundredths, *along]))


def learner_reaches(project: Project, axis: Axis, start: str | None) -> tuple[Floats, Floats, str]:
    """Some γ along the axis, the expected reward of the policy learned at each, and the call for them."""
    gammas, project = axis.samples(21)[1:-1], training.with_control(project)
    settings = training.settings_in_force(project)
    reached = compute(learn_at_each, project.mdp, gammas.tolist(), project.method, project.seed, settings)
    arguments = f"{gammas.tolist()}, {project.method!r}, {project.seed}{settings_code(settings)}"
    call = f"mdpcore.learning.learn_at_each(mdp, {arguments})"
    return (
        gammas,
        np.array(
            [reward_curve(project.mdp, at.policy, [at.gamma], start, project.horizon)[0] for at in reached]
        ),
        call,
    )
