"""The Paths page's stages: traffic and one path's walk, the commonest routes, and the spread of returns."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.figures.paths.returns import (
    QUANTILES,
    SampledPolicy,
    bin_edges,
    figures_panel,
    mean_words,
    returns_panel,
    total_name,
)
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.stage import (
    ByFrame,
    Column,
    Frames,
    Panel,
    Rich,
    Row,
    Span,
    Stage,
    scene_panel,
    scrubber_panel,
    table_panel,
)
from mdpcore.learning import Trial
from mdpcore.project.draft import Draft
from mdpcore.sampling import Path, Route

MOST_WALKED = 200  # moves
MOST_LISTED = 16  # states of a route in the list


def route_text(states: Sequence[str], most: int | None) -> str:
    """In about `most` characters: the middle of a long route is left out."""
    text = " → ".join(states)
    if most is None or len(text) <= most or len(states) < 4:
        return text
    kept = max(
        1, int(np.searchsorted(np.cumsum([len(state) + 3 for state in states]), most - 4 - len(states[-1])))
    )
    return " → ".join([*states[:kept], "…", states[-1]])


def _route_words(route: Route, most: int | None = None) -> str:
    """Whole, unless `most` characters are given."""
    states = route.path.states
    if route.moves < len(states) - 1:
        return f"{route_text(states[: route.moves + 1], most)} → …"
    return route_text(states, most)


def listed_routes(trial: Trial) -> list[Route]:
    """The commonest routes. The shortest found comes second, unless it is among the first three."""
    routes, shortest = list(trial.sampled.routes), trial.sampled.shortest
    if shortest is None or any(_same(route, shortest) for route in routes[:3]):
        return routes
    return [routes[0], shortest, *(route for route in routes[1:] if not _same(route, shortest))]


def _same(one: Route, other: Route | None) -> bool:
    return other is not None and one.path.positions == other.path.positions


def paths_stage(
    draft: Draft, policy: SampledPolicy, asked: int | None = None, focus: str | None = None
) -> Stage:
    """Frame 0 shows the traffic. The later ones walk along the route at `asked` in the list, or the first.

    A route that was asked for is shown whole at once.
    """
    trial, mdp = policy.trial, policy.trial.mdp
    routes = listed_routes(trial)
    chosen = asked if asked is not None and 0 <= asked < len(routes) else 0
    path = routes[chosen].path
    whole = len(path.outcomes)
    walked = sorted({*range(min(whole, MOST_WALKED) + 1), whole})  # a long walk jumps to its end
    positions, states, actions, rewards = path.positions, path.states, path.actions, path.rewards
    totals, noun = path.running_returns(trial.gamma), words.noun(mdp.costs)
    overlays = [_traffic(policy, focus)]
    overlays += [Overlay(trail=path.outcomes[:t], agent=positions[t], colour=policy.colour) for t in walked]
    titles = [f"Traffic of {words.count(len(trial.sampled.returns), 'path')}", f"Start in {states[0]}"]
    notes: list[Rich] = ["Play to follow the chosen path", ""]
    for t in (made - 1 for made in walked[1:]):
        by = "" if actions[t] == states[t + 1] else f" by {actions[t]}"
        titles.append(f"{states[t]} → {states[t + 1]}{by}")
        paid, total = (Span(words.amount(x, mdp.costs), "text", True) for x in (rewards[t], totals[t + 1]))
        notes.append([f"{noun} ", paid, f", {'total' if mdp.costs else 'return'} so far ", total])
    labels = [words.count(whole, "move"), *(f"Move {t:,} of {whole:,}" for t in walked)]
    frames = list(range(len(overlays)))
    picture = scene_panel(
        build_scene(draft, overlays, focus=focus),
        ByFrame(frames),
        title=ByFrame(titles),
        note=ByFrame(notes),
        data=partial(_moves_table, path, trial.gamma),
    )
    scrubber = scrubber_panel(ByFrame(labels), seconds=0.6 if whole <= 20 else 0.25)
    left = [picture, scrubber, figures_panel(policy)]
    right = [routes_panel(policy, chosen), returns_panel(policy, bin_edges([trial]))]
    story = f"{mdp.fingerprint} {policy.code} {asked}"
    return Stage(
        _headline(policy),
        [Column(54, left), Column(46, right)],
        Frames(len(frames), 0 if asked is None else frames[-1], story=story),
        f"{_snippet(policy)}\n"
        "for route in filter(None, [*trial.sampled.routes, trial.sampled.shortest]):\n"
        f"    print(route.count, {'-' * mdp.costs}route.mean_return, route.path.states, route.path.actions)",
    )


def _moves_table(path: Path, gamma: float) -> pd.DataFrame:
    costs, states = path.mdp.costs, path.states
    return pd.DataFrame(
        {
            "move": np.arange(1, len(states)),
            "state": states[:-1],
            "action": path.actions,
            "next state": states[1:],
            words.noun(costs): words.sign(costs) * np.array(path.rewards),
            f"{'total' if costs else 'return'} so far": words.sign(costs) * path.running_returns(gamma)[1:],
        }
    )


def side_by_side_stage(draft: Draft, policies: Sequence[SampledPolicy], focus: str | None = None) -> Stage:
    edges = bin_edges([policy.trial for policy in policies])
    columns = []
    for side, policy in zip(("left", "right"), policies, strict=True):
        scene = build_scene(draft, [_traffic(policy, focus)], focus=focus)
        commonest = f"Commonest: {_route_words(policy.trial.sampled.routes[0], 36)}"
        picture = scene_panel(
            scene, title=Span(policy.name, policy.colour), note=commonest, grow=1.5, name=f"Diagram, {side}"
        )
        columns.append(
            Column(
                1,
                [
                    picture,
                    returns_panel(policy, edges, f"Returns, {side}"),
                    figures_panel(policy, f"Figures, {side}"),
                ],
            )
        )
    one, other = policies
    costs = one.trial.mdp.costs
    (first, unit), (second, other_unit) = (
        words.or_per_step(policy.trial.expected_reward, policy.trial.expected_gain) for policy in policies
    )
    headline: Rich = [
        Span(one.name, one.colour),
        f" {words.is_worth(first, costs)}{unit}, ",
        Span(other.name, other.colour),
        f" {words.amount(second, costs)}{other_unit}{_within(one.trial)}",
    ]
    commonest = "print(trial.sampled.routes[0].path.states)"
    return Stage(headline, columns, snippet="\n".join(f"{_snippet(one)}\n{commonest}" for one in policies))


def _snippet(policy: SampledPolicy) -> str:
    """The figures, then every path's return."""
    minus = "-" * policy.trial.mdp.costs
    return (
        f"{policy.code}\n"
        f"print({minus}trial.sampled.mean, trial.sampled.margin, {minus}trial.expected_reward)\n"
        + f"print({minus}trial.sampled.mean / trial.step_limit, {minus}trial.expected_gain)\n"
        * bool(policy.trial.expected_gain)
        + "print(trial.sampled.deviation, trial.deviation)\n"
        f"print(sorted({minus}trial.sampled.quantile(share) for share in {QUANTILES}))\n"
        "print(trial.sampled.reached.mean(), trial.goal_chance)\n"
        "print(trial.sampled.lengths.mean(), trial.expected_steps, trial.sampled.cut_off.sum())\n"
        f"print(({minus}trial.sampled.returns).tolist())"
    )


def _traffic(policy: SampledPolicy, focus: str | None) -> Overlay:
    sampled = policy.trial.sampled
    marked = None if focus is None else [policy.trial.mdp.index[focus]]
    return Overlay(traffic=sampled.traffic, colour=policy.colour, faded=sampled.visits == 0, marked=marked)


def _within(trial: Trial) -> str:
    return "" if trial.horizon is None else f" in {words.count(trial.horizon, 'step')}"


def _headline(policy: SampledPolicy) -> list[str | Span]:
    trial, name = policy.trial, Span(policy.name, policy.colour)
    sampled, commonest = trial.sampled, trial.sampled.routes[0]
    share, text = commonest.count / len(sampled.returns), " → ".join(commonest.path.states)
    if commonest.path.ended and share >= 0.5 and len(text) <= 30:
        return [name, f": {words.percent(share)} of paths go {text}"]
    if 0 < sampled.reached.mean() < 1:
        limit = f" within {trial.step_limit:,} moves" if sampled.cut_off.any() else _within(trial)
        return [name, f": {words.percent(sampled.reached.mean())} of paths reach the goal{limit}"]
    mean = mean_words(trial)
    if trial.expected_gain:
        mean = f"{words.amount(sampled.mean / trial.step_limit, trial.mdp.costs)} a step"
    endless = sampled.cut_off.any() and not trial.completed
    limit = f" in {trial.step_limit:,} moves" if endless else _within(trial)
    return [name, f": paths {'cost' if trial.mdp.costs else 'earn'} {mean} on average{limit}"]


def routes_panel(policy: SampledPolicy, chosen: int) -> Panel:
    trial, routes = policy.trial, listed_routes(policy.trial)
    mdp, sampled = trial.mdp, trial.sampled
    room = MOST_LISTED * (3 + max(len(state) for state in routes[0].path.states))
    rows = []
    for at, route in enumerate(routes):
        tag = "shortest" if _same(route, sampled.shortest) else ""
        tag = "cut off" if mdp.absorbing.any() and not route.path.ended and trial.horizon is None else tag
        text: Rich = [f"{tag}: " if tag else "", Span(_route_words(route, room), "text")]
        cells: list[Rich] = [
            text,
            f"{len(route.path.outcomes):,}",
            f"{route.count:,}",
            words.amount(route.mean_return, mdp.costs, 3),
        ]
        rows.append(Row(cells, chosen=at == chosen, message={"route": at}))
    table = {
        "path": [_route_words(route) for route in routes],
        "moves": [len(route.path.outcomes) for route in routes],
        "count": [route.count for route in routes],
        f"mean {total_name(trial)}": [words.sign(mdp.costs) * route.mean_return for route in routes],
    }
    return table_panel(
        rows,
        "wrrr",
        ["", "Moves", "Count", total_name(trial).capitalize()],
        title="Commonest paths" if mdp.absorbing.any() else "Commonest beginnings",
        note=f"{len(routes)} of {sampled.route_count:,} different"
        if len(routes) < sampled.route_count
        else "",
        name="Paths",
        data=partial(pd.DataFrame, table),
    )
