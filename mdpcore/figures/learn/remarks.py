"""What the Learn page says under a run: the aids in force, and why it is not at the optimum."""

import math
from dataclasses import astuple

from mdpcore import words
from mdpcore.figures.learn.curve import target_name
from mdpcore.figures.stage import Rich, Span
from mdpcore.learning import Review, Run, Settings
from mdpcore.learning.reviewing import ENOUGH
from mdpcore.model.policy import Policy
from mdpcore.planning import Evaluation


def remarks(run: Run, scored: Review, settings: Settings) -> list[Rich]:
    if scored.caution:
        rate = " a step" * scored.per_step
        learned, optimal = (words.is_worth(worth, run.mdp.costs) + rate for worth in astuple(scored.caution))
        cause = f"It counts on making {words.fine_percent(run.tuning.exploration)} of its moves at random."
        return [
            [Span(cause, bold=True), f" So played, its policy {learned}, and the optimum {optimal}."],
            aids_line(run),
        ]
    if scored.fell_short:
        return [_advice(run, scored, settings), aids_line(run)]
    return [aids_line(run)] if scored.target is None else [_price(run, scored), aids_line(run)]


def _price(run: Run, scored: Review) -> str:
    """What the bonus, or not telling states apart, gives up of the plain optimum."""
    solution, costs = scored.solution, run.mdp.costs

    def worth(evaluation: Evaluation) -> str:
        figure, rate = words.or_per_step(evaluation.expected_reward, evaluation.expected_gain)
        return words.is_worth(figure, costs) + rate

    optimum = "an optimum that tells the states apart" if run.mdp.alike else "the optimum"
    text = f"{optimum} {worth(solution)}."
    if scored.earned:
        return f"Bonus aside, it {worth(scored.earned)}; {text}"
    return text[0].upper() + text[1:]


def chances_in_words(policy: Policy, state: int) -> list[str]:
    """The likeliest actions first, down to a chance of 5%."""
    chances = sorted(policy.chances(policy.mdp.states[state]).items(), key=lambda each: -each[1])
    return [
        f"{action} {words.fine_percent(chance)}"
        for action, chance in chances
        if chance >= min(0.05, chances[0][1])
    ]


def aids_line(run: Run) -> Span:
    tuning = run.tuning
    aids = tuning.aids + [f"γ = {words.discount(tuning.gamma)}"] * (tuning.gamma != run.gamma)
    text = f"Aids: {words.listing(aids, len(aids))}." if aids else "No aids: this is the textbook’s method."
    if run.cut_off:
        text += (
            f" Cut off at {words.count(tuning.step_limit, 'move')}: {words.count(run.cut_off, 'episode')}."
        )
    return Span(text, "muted")


def _advice(run: Run, scored: Review, settings: Settings) -> list[str | Span]:
    """How far the run got, and what is likeliest to help."""
    tuning, tips = run.tuning, []
    if run.mdp.alike and run.record.learns_values:
        cause = (
            "A greedy policy cannot mix its actions"
            if run.record.learns == "Q"
            else "Its critic has one value"
        )
        return [Span(f"{cause} in states that look alike.", bold=True), " Try REINFORCE."]
    if scored.per_step and math.isfinite(scored.solution.expected_reward):
        return [Span("At γ = 1 this bonus makes it pay never to end.", bold=True), " Lower the bonus, or γ."]
    for_ever = math.isinf(scored.capped[-1]) or (scored.per_step and run.mdp.ends.any())
    if for_ever and run.record.learns == "θ":
        cause = "A softmax never quite rules an action out, and at γ = 1 a rare slip counts for ever."
        return [Span(cause, bold=True), " Try Q-learning, or a γ below 1."]
    if not tuning.adaptive:
        tips.append("adaptive steps")
    if not tuning.baseline and "baseline" in run.record.options:
        tips.append("a baseline")
    if tuning.random_starts < 0.5:
        tips.append("more random starts")
    if settings.step_size or settings.exploration is not None or settings.step_limit:
        tips.append("the default settings")
    if run.record.exact:
        tips += ["more updates", "a γ further from 1"]
    else:
        tips += ["more episodes", "a new seed", "the natural gradient, which uses the model"]
    if scored.reached < scored.curve[0]:
        closed = "It does worse than the uniform policy."
    elif scored.gap_closed >= ENOUGH:
        closed = (
            f"It is {words.number(scored.optimum - scored.reached, 3)} short of the {target_name(scored)}."
        )
    else:
        end = "optimal" if scored.target is None else "its target"
        closed = f"It closed {words.percent(max(0.0, scored.gap_closed))} of the gap from uniform to {end}."
    return [Span(closed, bold=True), f" Try {', '.join(tips[:3][:-1])}, or {tips[:3][-1]}."]
