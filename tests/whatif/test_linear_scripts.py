import numpy as np
import pytest
from pytest import approx

from mdpcore import evaluate, parameter_curves, parameter_regions, solve
from mdpcore.project.scripts.compiling import compile_script
from mdpcore.project.scripts.syntax import parse
from mdpcore.whatif import script_family
from mdpcore.whatif.linear_scripts import only_pays_linearly
from tests.project.scripts.test_scripts import scripted

HEAD = "p = parameter(1, 0, 4)\nx = state(range(3))\n"
SHOP = """price = parameter(3, 0, 8)
stock = state(range(6))
bought = choose(range(6 - stock))
cost(2 * bought + (1 if bought else 0))
sold = min(binomial(4, 0.4), stock + bought)
reward((price - 0.5) * sold)
stock = stock + bought - sold
policy("Fill", 5 - stock)
policy("When dear", 5 - stock if price > 4 else 0)
"""


@pytest.mark.parametrize(
    ("move", "linear"),
    [
        ("reward(1)", True),
        ("cost(-p * x / 3 + 1)", True),
        ("y = 2 * p\nif bernoulli(0.5):\n    reward(y if x else 1 - y)", True),
        ('reward(p * choose([0, 1]))\npolicy("A", p > 1)', True),
        ("reward(p * p)", False),
        ("reward(1 / p)", False),
        ("reward(max(p, 1))", False),
        ("reward(1 if p else 0)", False),
        ("reward(p or 1)", False),
        ("reward(bernoulli(p / 4))", False),
        ("if p - 1:\n    reward(1)", False),
        ("x = p - p", False),
        ("y = 1\nwhile bernoulli(0.01):\n    y = y * p\nreward(y)", False),
        ("y = 0\nz = 0\nwhile bernoulli(0.01):\n    reward(abs(z))\n    z = y\n    y = p", False),
        ("z = state([0, 1], start=bernoulli(p / 4))", False),
    ],
)
def test_which_scripts_are_linear(move, linear):
    assert only_pays_linearly(parse(HEAD + move), "p") == linear


def test_two_compilations_give_every_switch_of_a_price(monkeypatch):
    project, calls = scripted(SHOP), []
    monkeypatch.setattr(
        script_family, "compile_script", lambda *a, **k: calls.append(1) or compile_script(*a, **k)
    )
    regions = parameter_regions(project, "price", 0, 8, 0.9)
    assert regions.complete and len(regions) > 3 and len(calls) == 2
    for region in regions:
        for price in (region.low + 1e-8, region.high - 1e-8):
            assert region.is_optimal(solve(project.with_parameters(price=price), 0.9).policy)


@pytest.mark.parametrize("high", [8, 1e9])
def test_curves_are_those_of_the_script_at_each_price(high):
    project = scripted(SHOP)
    curves = parameter_curves(project, "price", 0, high, 0.9, count=3, also=[0.5, 3, 5])
    for at, price in enumerate(curves.values):
        there = project.with_parameters(price=price)
        assert curves.optimum[at] == approx(solve(there, 0.9).expected_reward, rel=1e-10)
        for name, rewards in curves.policies.items():
            assert rewards[at] == approx(
                evaluate(there, there.policy(name), 0.9).expected_reward, abs=1e-9, rel=1e-10
            )


def test_a_reward_that_cancels_is_not_endless():
    curves = parameter_curves(scripted(HEAD + "reward(0.7 * p - 2.1)"), "p", 0, 4, 1, count=5)
    assert curves.optimum.tolist() == [-np.inf, -np.inf, -np.inf, 0, np.inf]
