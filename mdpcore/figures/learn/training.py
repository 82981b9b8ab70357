"""The Learn page's stage: heatmap, policy on the model and learning curve, snapshot by snapshot."""

import math
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.figures.charts.heatmap import Sheet, make_sheet, number_heatmap, policy_heatmap
from mdpcore.figures.learn.curve import curve_panel, frames_of, target_name
from mdpcore.figures.learn.prediction import picture_share, prediction_stage
from mdpcore.figures.learn.remarks import chances_in_words, remarks
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.figures.scene.grid import has_grid
from mdpcore.figures.stage import (
    ByFrame,
    Column,
    Panel,
    Span,
    Stage,
    scene_panel,
    scrubber_panel,
    slider_panel,
    tabs_panel,
    text_panel,
)
from mdpcore.learning import Review, Run, Settings
from mdpcore.learning.settings import LIMITS
from mdpcore.project.draft import Draft
from mdpcore.sampling.paths import likeliest_path

LONGEST_LESSON = 32  # characters of a path or a choice in the headline


def learning_stage(
    draft: Draft,
    run: Run,
    scored: Review,
    settings: Settings,
    focus: str | None = None,
    temperature: float | None = None,
    policy: str | None = None,
    policy_name: str = "Uniform",
) -> Stage:
    """`settings` are those that the run was given. `temperature` is for the softmax of Q.

    `policy` is the Python for the policy whose values were predicted, unless that was the uniform one.
    """
    if scored.predicts:
        return prediction_stage(draft, run, scored, learn_call(run, settings, policy), policy_name, focus)
    heatmaps = _heatmaps(run, scored, focus, temperature)
    mdp, frames = run.mdp, range(len(run.snapshots))
    marked = [mdp.index[focus]] if focus is not None else None
    overlays = [
        Overlay(_arrows(run, at), "learned", True, faded=run.rarely_visited(at), marked=marked)
        for at in frames
    ]
    picture = scene_panel(
        build_scene(draft, overlays, focus=focus),
        ByFrame(list(frames)),
        title="Learned policy"
        if mdp.variables
        else f"Policy on the {'grid' if has_grid(draft) else 'graph'}",
        grow=picture_share(draft),
    )
    left = [heatmaps, text_panel(remarks(run, scored, settings), aside=True)]
    if "entropy" in run.record.options:
        left.insert(1, _bonus_slider(run))
    right = [picture, curve_panel(run, scored), scrubber_panel(seconds=0.15)]
    snippets = [
        f"{learn_call(run, settings)}\n"
        + _target_code(scored, at)
        + f"print(mdpcore.evaluate(project.mdp, run.policy_at({at}), {run.gamma!r}).{_measure(scored)})\n"
        f"print(mdpcore.solve(project.mdp, {run.gamma!r}).{_measure(scored)})\n"
        "print(mdpcore.learning.review(run).curve.tolist())\n"
        f"print(run.policy_at({at}))\nprint(run.snapshots[{at}].weights.tolist())"
        for at in frames
    ]
    return Stage(
        _headline(run, scored),
        [Column(46, left), Column(54, right)],
        frames_of(run),
        ByFrame(snippets),
    )


def _chances(run: Run, at: int) -> Floats:
    """The policy at that snapshot, with an even tie in each choice that `_arrows` leaves blank."""
    mdp, arrows = run.mdp, _arrows(run, at)
    return np.where(mdp.per_state(np.add, arrows)[mdp.pair_states] > 0, arrows, run.first.probabilities)


def _arrows(run: Run, at: int) -> Floats:
    """The policy at that snapshot, less each choice whose Q are all still as they began."""
    mdp, chances = run.mdp, run.policy_at(at).probabilities
    if run.record.learns != "Q":
        return chances
    changes = mdp.per_state(np.add, np.abs(run.snapshots[at].weights - run.snapshots[0].weights))
    return np.where(((changes > 0) | (mdp.action_counts == 1))[mdp.pair_states], chances, 0.0)


def _target_code(scored: Review, at: int) -> str:
    shown = f"print(scored.curve[{at}], scored.optimum, scored.target, sep='\\n')"
    return "" if scored.target is None else f"scored = mdpcore.learning.review(run)\n{shown}\n"


def _bonus_slider(run: Run) -> Panel:
    """Its stops run from a thousandth of the largest reward's power of ten to ten times that power."""
    option, now = run.record.options["entropy"], run.tuning.entropy
    power = math.floor(math.log10(np.abs(run.mdp.rewards).max() or 1))
    round_ones = {float(f"{digit}e{power + more}") for more in range(-3, 1) for digit in (1, 2, 3, 5, 10)}
    warm = sorted(value for value in {*round_ones, now} if 0 < value <= LIMITS["entropy"][1])
    stops = {None: "none"} | {value: f"T = {words.number(value)}" for value in warm}
    return slider_panel("Entropy bonus", stops, now or None, ("set_settings", "entropy"), option.help)


def _measure(scored: Review) -> str:
    return "expected_gain" if scored.per_step else "expected_reward"


def settings_code(settings: Settings) -> str:
    """The argument that gives those settings, with its comma; nothing for the defaults."""
    usual = asdict(Settings())
    changed = ", ".join(
        f"{name}={value!r}" for name, value in asdict(settings).items() if value != usual[name]
    )
    return f", settings=mdpcore.Settings({changed})" if changed else ""


def learn_call(run: Run, settings: Settings, policy: str | None = None) -> str:
    arguments = f"{run.gamma!r}, {run.method!r}, seed={run.seed}{settings_code(settings)}"
    arguments += "" if policy is None else f", policy={policy}"
    return f"run = mdpcore.learn(project.mdp, {arguments})"


def _headline(run: Run, scored: Review) -> list[str | Span]:
    mdp, name = run.mdp, run.record.title
    rate = " a step" if scored.per_step else ""
    digits = 3 if scored.target is None else 4
    reached = words.amount(scored.capped[-1], mdp.costs, digits, padded=True) + rate
    if not mdp.choosing.size:
        return [
            f"With no choices there is nothing to learn: {words.worth(scored.capped[-1], mdp.costs)}{rate}"
        ]
    best = words.amount(words.capped(scored.optimum, endless=False), mdp.costs, digits)
    if scored.target is not None:
        verdict = f"{'costing' if mdp.costs else 'worth'} {reached}" + " with bonus" * bool(
            run.tuning.entropy
        )
        verdict += f"; the {target_name(scored)} is {best}" * scored.fell_short
    elif mdp.costs:
        verdict = f"costing {reached}; the least is {best}"
    elif scored.optimum > 0 and scored.reached >= 0:
        verdict = f"worth {reached} of a possible {best}"
    else:
        verdict = f"worth {reached}; the best is {best}"
    if scored.fell_short:
        return [f"{name} fell short: ", Span("its policy", "learned"), f" is {verdict}"]
    lesson = "a cautious policy" if scored.caution else _lesson(run, scored.target is not None)
    return [f"{name} learned ", Span(lesson or "a policy", "learned"), f"{',' if lesson else ''} {verdict}"]


def _lesson(run: Run, may_mix: bool) -> str:
    """The one path that the policy all but always takes, or its one choice, if that is short to say."""
    mdp, chances, pairs = run.mdp, run.policy.probabilities, run.policy.likeliest_pairs
    path, chance = likeliest_path(run.policy, 8)
    choosing = np.unique(mdp.looks[mdp.choosing])
    text = ""
    if len(choosing) == 1 and (may_mix or chances[pairs[choosing[0]]] > 0.9):
        choice = (
            chances_in_words(run.policy, choosing[0])[0] if may_mix else mdp.action_of(pairs[choosing[0]])
        )
        text = choice if mdp.alike else f"{choice} in {mdp.states[choosing[0]]}"
    elif path.ended and chance > 0.9 and path.outcomes.size:
        text = " → ".join(path.states)
    return text if len(text) <= LONGEST_LESSON else ""


def usual_temperature(run: Run) -> float:
    """A round temperature at which the softmax of Q is neither flat nor greedy."""
    mdp, q = run.mdp, run.weights
    gaps = q[run.policy.likeliest_pairs[mdp.pair_states]] - q
    return float(f"{np.median(gaps[gaps > 0]) / 2:.0e}") if (gaps > 0).any() else 1.0


def _heatmaps(run: Run, scored: Review, focus: str | None, temperature: float | None) -> Panel:
    mdp, frames = run.mdp, range(len(run.snapshots))
    sheet = make_sheet(mdp, run.snapshots[-1].visits, scored.best, focus, shared=True)
    apart = make_sheet(mdp, run.snapshots[-1].visits, scored.best, focus) if mdp.alike else sheet
    last = _target_tab(sheet, scored) | rewards_tab(apart)
    rare = [run.rarely_visited(at) for at in frames]
    weights = [snapshot.weights for snapshot in run.snapshots]
    policies = [_chances(run, at) for at in frames]
    if run.record.learns != "Q":
        return tabs_panel(softmax_tabs(sheet, policies, weights, rare) | last)
    temperature = temperature or usual_temperature(run)
    soft = [run.policy_at(at, temperature).probabilities for at in frames]
    learned_at = run.tuning.gamma
    q_title = f"Q at γ = {words.discount(learned_at)}" if run.gamma - learned_at > 1e-4 else "Learned Q"
    softened = f"Softmax of Q/{words.number(temperature)}, %"
    tabs = {
        "Greedy": policy_heatmap(sheet, policies, rare, title="Greedy policy, %", name="Policy"),
        "Softmax": policy_heatmap(sheet, soft, rare, title=softened, name="Softmax of Q"),
        "Q": number_heatmap(sheet, weights, "Q", words.sign(mdp.costs), 1, rare, title=q_title, name="Q"),
    }
    return tabs_panel(tabs | last)


def softmax_tabs(
    sheet: Sheet, policies: Sequence[Floats], weights: Sequence[Floats], rare: Sequence[np.ndarray] = ()
) -> dict[str, Panel]:
    return {
        "Policy π": policy_heatmap(sheet, policies, rare, title="Softmax policy, %", name="Policy"),
        "Weights θ": number_heatmap(
            sheet, weights, "θ", 1, -1, rare, title="Low θ is likely", name="Weights"
        ),
    }


def _target_tab(sheet: Sheet, scored: Review) -> dict[str, Panel]:
    if scored.target is None:
        return {}
    title = f"{target_name(scored).capitalize()}, %"
    return {"Target": policy_heatmap(sheet, [scored.target.probabilities], title=title, name="Target")}


def rewards_tab(sheet: Sheet) -> dict[str, Panel]:
    mdp = sheet.mdp
    noun = words.noun(mdp.costs)
    label = f"{noun.capitalize()}s"
    options = {"title": f"Mean {noun} of a move", "name": label}
    return {
        label: number_heatmap(sheet, [mdp.expected_rewards], noun, words.sign(mdp.costs), 1, (), **options)
    }
