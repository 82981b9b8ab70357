"""The Discount page's stages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.discount import Point
from mdpcore.discount.comparison import shortfall
from mdpcore.discount.horizons import discounted_sums
from mdpcore.figures.charts import plots
from mdpcore.figures.charts.curves import Curve, Track, curve_chart, curve_table
from mdpcore.figures.comparison import competing, findings
from mdpcore.figures.comparison.competing import Comparison
from mdpcore.figures.comparison.policy_list import side_column
from mdpcore.figures.comparison.summary import at_round_values
from mdpcore.figures.stage import (
    GAMMA,
    Column,
    Panel,
    Rich,
    Row,
    Span,
    Stage,
    chart_panel,
    spans,
    table_panel,
    tabs_panel,
)

MOST_ACTIONS = 8
MOST_LISTED = 300


def discount_stage(
    shown: Comparison, rates: Sequence[Floats], reached: tuple[Floats, Floats, str] | None = None
) -> Stage:
    """`rates` are the rewards times 1 - γ, the optimum's first.

    `reached` is some γ, a learner's reward at each, and the call that trains it.
    """
    costs = shown.project.draft.rules.costs
    sign, noun = words.sign(costs), words.noun(costs)
    rewards = [shown.optimum, *(competitor.rewards for competitor in shown.competitors)]
    origin = "the start" if shown.start is None else shown.start
    origin, horizon = origin + words.over(shown.project.horizon), shown.project.horizon
    gammas, learned, call = reached or (np.empty(0), np.empty(0), "")
    best = np.interp(gammas, shown.track.points, shown.optimum)

    def view(name: str, title: str, rows: Sequence[Floats], dots: Floats, bounded: bool = False) -> Panel:
        drawn = competing.curves(shown, rows)
        track = replace(shown.track, fit_up_to=np.inf) if bounded else shown.track
        rings = findings.rings(shown, drawn, detailed=name == noun)
        figure = curve_chart(track, drawn, rings, band, _dots(track.axis.place(gammas), dots))
        note = "dots: learned at each γ" if reached else ""
        data = partial(_with_dots, track, drawn, gammas, dots)
        return chart_panel(
            figure, title=f"{title} from {origin}", note=note, name=f"Expected {name}", data=data
        )

    band = competing.band(shown)
    scaled = [sign * row for row in rates]
    gaps = [shortfall(row, shown.optimum) for row in rewards]
    scaling, weights = "× (1 − γ)", 1 / (1 - gammas)
    if horizon:
        scaling, weights = "÷ Σγᵗ", discounted_sums(np.ones(horizon), gammas)
    tabs = {
        noun.title(): view(noun, f"Expected {noun}", [sign * row for row in rewards], sign * learned),
        scaling: view(
            f"{noun} per step", f"{noun.title()} {scaling}", scaled, sign * learned / weights, True
        ),
        "Shortfall": view("shortfall", "Worse than the optimum", gaps, shortfall(learned, best)),
    }
    columns = [Column(66, [tabs_panel(tabs)]), side_column(shown, 34)]
    summary = partial(at_round_values, shown)
    return Stage(findings.headline(shown), columns, competing.frames(shown), _snippet(shown, call), summary)


def _with_dots(track: Track, drawn: Sequence[Curve], gammas: Floats, dots: Floats) -> pd.DataFrame:
    """The curves, and under them the dots, which have values of γ of their own."""
    table = curve_table(track, drawn)
    return (
        pd.concat([table, pd.DataFrame({GAMMA: gammas, "Learned at each γ": dots})]) if len(dots) else table
    )


def _dots(places: Floats, values: Floats) -> list[plots.Json]:
    marker = {
        "size": 12,
        "color": plots.colour("learned"),
        "line": {"width": 1.5, "color": plots.colour("page")},
    }
    return [
        {"type": "scatter", "mode": "markers", "x": places, "y": values, "marker": marker, "hoverinfo": "y"}
    ]


def _snippet(shown: Comparison, learned_at_each: str) -> str:
    start, minus = shown.start, "-" * shown.project.mdp.costs
    reward, origin = (
        (".expected_reward", "") if start is None else (f".values[{start!r}]", f", start={start!r}")
    )
    names = [competitor.name for competitor in shown.competitors if not competitor.learned]
    within = competing.horizon_argument(shown.project)
    remark = "  # a cost is minus a reward" * len(minus)
    snippet = f"""mdp, gamma = project.mdp, {shown.track.current!r}{remark}
policies = {{name: project.policy(name) for name in {names!r}}}
print({shown.optimum_name!r}, {minus}mdpcore.solve(mdp, gamma{within}){reward})
for name, policy in policies.items():
    print(name, {minus}mdpcore.evaluate(mdp, policy, gamma{within}){reward})
"""
    if names[1:]:
        snippet += f"""for at, one in enumerate(policies, 1):
    for other in list(policies)[at:]:
        print(one, other, mdpcore.crossings(mdp, policies[one], policies[other]{origin}{within}))
"""
    for learned in (competitor for competitor in shown.competitors if competitor.learned):
        snippet += f"{learned.learned}\n"
        snippet += (
            f"print({learned.name!r}, {minus}mdpcore.evaluate(mdp, run.policy, gamma{within}){reward})\n"
        )
    if shown.track.current == 1 and shown.project.horizon is None:
        gain = ".expected_gain" if start is None else f".gains[{start!r}]"
        snippet += f"print('Per step', {minus}mdpcore.solve(mdp, 1){gain})\n"
        snippet += "for name, policy in policies.items():\n"
        snippet += f"    print(name, 'per step', {minus}mdpcore.evaluate(mdp, policy, 1){gain})\n"
    if learned_at_each:
        snippet += f"for dot in {learned_at_each}:\n"
        snippet += (
            f"    print(dot.gamma, {minus}mdpcore.evaluate(mdp, dot.policy, dot.gamma{within}){reward})\n"
        )
    regions = (
        f"for region in mdpcore.policy_regions(mdp{within}):\n"
        "    print(region.low, region.high, dict(region.policy))"
    )
    return snippet + regions * bool(shown.regions)


def advantage_stage(shown: Comparison, state: str, advantages: Floats) -> Stage:
    """`advantages` has a row per action of the state, at the track's points."""
    actions = shown.project.mdp.actions_in(state)
    costs = shown.project.mdp.costs
    closest = np.sort(np.argsort(-np.nanmax(advantages, axis=1), kind="stable")[:MOST_ACTIONS])
    drawn = [
        Curve(
            actions[action],
            words.sign(costs) * advantages[action],
            plots.policy_colour(at),
            plots.policy_dash(at),
        )
        for at, action in enumerate(closest.tolist())
    ]
    note = f"the {MOST_ACTIONS} of {len(actions)} actions that come closest" if actions[MOST_ACTIONS:] else ""
    data = partial(curve_table, shown.track, drawn)
    panel = chart_panel(curve_chart(shown.track, drawn), note=note, name="Advantages", data=data)
    verb = "costs more in {} than" if costs else "loses in {} against"
    headline = f"What each action {verb.format(state)} the best one, acting optimally afterwards"
    return Stage(headline, [Column(1, [panel])], competing.frames(shown))


def events_stage(shown: Comparison) -> Stage:
    """Every crossing and every switch, in words, from left to right."""
    axis = shown.track.axis
    unit = "interest, %" if axis.scale == "interest" else axis.dial
    rows = [Row([words.number(at, 9), text, how]) for at, text, how in _events(shown, MOST_LISTED)]

    def data() -> pd.DataFrame:
        events = _events(shown, len(shown.regions))
        table = [(at, "".join(span.text for span in spans(text)), how) for at, text, how in events]
        return pd.DataFrame(table, columns=[unit, "event", "exactly"])

    note = f"the first {MOST_LISTED} switches; the CSV has all" if shown.switches[MOST_LISTED:] else ""
    header = [unit, "What happens", "Exactly"]
    panel = table_panel(rows, "rtm", header, grow=1, name="Crossings and switches", note=note, data=data)
    crossings, changes = (
        words.count(len(shown.overtakings), "crossing"),
        words.count(len(shown.switches), "change"),
    )
    rest = f" and {changes}" if shown.regions else ". Turn on “Find the switches” for changes"
    return Stage(f"{crossings}{rest} of the {shown.optimal}", [Column(1, [panel])])


def _events(shown: Comparison, most_switches: int) -> list[tuple[float, Rich, str]]:
    axis, regions, costs = shown.track.axis, shown.regions, shown.project.draft.rules.costs
    events: list[tuple[Point, Rich]] = []
    for found in shown.overtakings:
        level = [] if found.jumps else [f", both {words.worth(found.value, costs)}"]
        events.append((found.point, [*findings.say_overtaking(shown, found), *level]))
    events += [(e.peak.point, findings.say_peak(shown, e.name, e.peak)) for e in shown.competitors if e.peak]
    events += [
        (regions[at].low, [Span("Optimum: ", bold=True), shown.switch_before(at)])
        for at in shown.switches[:most_switches]
    ]

    def exactly(point: Point) -> str:
        if axis.scale == "steps":
            return axis.say(point)
        if point.polynomial:
            return f"a root of {point.polynomial_text}"
        return f"{axis.dial} = {point}" if point.exact else "found numerically"

    return sorted(((axis.shown(at), text, exactly(at)) for at, text in events), key=lambda event: event[0])
