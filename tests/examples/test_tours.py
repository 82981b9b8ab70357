"""The examples' tours: each slide can be shown, and each number in its line is worked out again."""

import re
from fractions import Fraction

import pytest

from app import PAGES
from mdpcore import (
    chain,
    crossings,
    evaluate,
    examples,
    parameter_curves,
    parameter_regions,
    policy_regions,
    solve,
)
from mdpcore.model.policy import Policy
from mdpcore.project.edits import talks

STAGES = {page.path: page.stage for page in PAGES}
NUMBER = re.compile(r"−?\d+(?:[./]\d+)?")


def worth(slide, policy=None, gamma=None):
    return outcome(slide, policy, gamma).expected_reward


def outcome(slide, policy=None, gamma=None):
    gamma = gamma or slide.gamma
    return evaluate(slide.mdp, slide.policy(policy), gamma) if policy else solve(slide.mdp, gamma)


def crossing(slide, *names):
    return list(map(float, crossings(slide.mdp, *map(slide.policy, names or slide.policies))))


def switches(slide):
    return [float(region.low) for region in policy_regions(slide.mdp)][1:]


def thresholds(slide, name):
    low, high = (float(end) for end in (slide.draft.parameters[name].low, slide.draft.parameters[name].high))
    return list(map(float, parameter_regions(slide, name, low, high, slide.gamma).switch_points))


def corridor(slide):
    peak = parameter_curves(slide, "p", 0.05, 0.95, 1).peaks["Right with chance p"]
    return [peak.point, peak.value]


def gambler(slide):
    curves = parameter_curves(slide, "p", 0.1, 0.9, 1)
    even = [each.point for each in curves.crossings if (each.ahead, each.behind) == ("Timid", "Bold")]
    return [100 * worth(slide, "Bold"), *even]


def blackjack(slide):
    best = outcome(slide).best_actions
    sticks = {
        card: min(total for total in range(12, 22) if "stick" in best[f"({total}, {card}, 0)"])
        for card in range(1, 11)
    }
    weak = [card for card, total in sticks.items() if total < 17]
    assert weak == list(range(min(weak), max(weak) + 1))
    return [
        max(sticks[card] for card in weak),
        min(weak),
        max(weak),
        *{sticks[c] for c in sticks if c not in weak},
    ]


def inventory(slide):
    best = outcome(slide)
    last = max(stock for stock in range(71) if str(stock) not in best.best_actions[str(stock)])
    return [*map(int, best.best_actions[str(last)]), last, -best.expected_gain]


# By example and slide, counted from 1: the numbers of its line, in their order.
FIGURES = {
    ("hungry-thirsty", 1): lambda slide: [*crossing(slide), worth(slide, "Regular", *crossing(slide))],
    ("paid-edges", 2): crossing,
    ("world-4x3", 1): lambda slide: [worth(slide)],
    ("world-4x3", 2): lambda slide: [len(thresholds(slide, "living"))],
    ("random-walk", 3): lambda slide: [worth(slide)],
    ("maximisation-bias", 2): lambda slide: [worth(slide, "Left"), worth(slide, "Right")],
    ("short-corridor", 1): corridor,
    ("frozen-lake-4x4", 1): lambda slide: [100 * worth(slide, name, 1) for name in ("Careful", "As if dry")],
    ("frozen-lake-8x8", 1): lambda slide: [len(switches(slide))],
    ("grid-5x5", 1): lambda slide: [outcome(slide, "Random").values["A"]],
    ("grid-5x5", 2): lambda slide: [outcome(slide).values["A"]],
    ("grid-4x4", 1): lambda slide: [worth(slide, "Random")],
    ("left-or-right", 2): crossing,
    ("policy-returns", 1): crossing,
    ("two-states", 1): crossing,
    ("student", 1): lambda slide: [worth(slide, "Coin toss")],
    ("student", 2): lambda slide: [worth(slide, "Study")],
    ("student", 3): lambda slide: crossing(slide, "Study", "Give up"),
    ("recycling-robot", 1): lambda slide: thresholds(slide, "beta"),
    ("forest", 1): lambda slide: thresholds(slide, "fire")[:1],
    ("overhaul", 1): lambda slide: [100 / gamma - 100 for gamma in crossing(slide)],
    ("taxicab", 1): switches,
    ("riverswim", 1): crossing,
    ("riverswim", 2): lambda slide: [worth(slide, "Swim"), worth(slide, "Drift")],
    ("gambler", 1): gambler,
    ("windy", 1): lambda slide: [abs(worth(slide))],
    ("blackjack", 1): blackjack,
    ("inventory", 1): inventory,
    ("car-rental", 1): lambda slide: [worth(slide, "Never move"), worth(slide)],
    ("bridge", 2): lambda slide: [
        each.point for each in parameter_curves(slide, "slip", 0, 1, 0.9).crossings
    ],
    ("weather", 2): lambda slide: [
        100 * chain(slide.mdp, Policy.uniform(slide.mdp)).long_run[day] for day in ("rain", "nice", "snow")
    ],
}


@pytest.mark.parametrize("name", examples.names())
def test_a_tour_states_true_numbers(name):
    project = examples.project(name)
    assert 2 <= len(project.slides) <= 5 and talks.is_tour(project)
    assert talks.show_slide(project, 0).draft is project.draft  # so a card opens the unedited example
    for at, slide in enumerate(project.slides):
        found = FIGURES.get((name, at + 1), lambda _: [])(talks.show_slide(project, at))
        for text, figure in zip(NUMBER.findall(slide.text), found, strict=True):
            within = 1e-9 if "/" in text else 0.5 * 10 ** -len(text.partition(".")[2])
            assert float(figure) == pytest.approx(float(Fraction(text.replace("−", "-"))), abs=within)


@pytest.mark.parametrize("name", examples.names())
def test_a_slide_names_only_what_its_example_has(name):
    project = examples.project(name)
    for at, slide in enumerate(project.slides):
        view = vars(slide.views.of(slide.page))
        policies = {view.get(field) for field in ("policy", "other", "first_policy")}
        assert policies <= {None, "optimal", *(f"={policy}" for policy in project.policies)}
        assert view["state"] in (None, *project.mdp.states)
        assert slide.then in ("", *examples.names())
        assert STAGES[slide.page](talks.show_slide(project, at)).columns
