"""Scripts against known results and a plain interpreter, and what they refuse."""

import math
from fractions import Fraction

import pytest
from pytest import approx

from mdpcore import ModelError, crossings, evaluate, examples, policy_regions, read_project, solve
from mdpcore.project import Project
from mdpcore.project.draft import Draft
from mdpcore.project.edits.scripts import with_script
from tests.project.scripts.interpreter import interpret
from tests.project.scripts.random_scripts import damaged, random_script

X = "x = state(range(4), start=0)\n"


def scripted(text):
    return Project(with_script(Draft(), text))


def outcomes(mdp):
    exact = zip(mdp.outcome_pairs, mdp.next_states, mdp.exact.rewards, mdp.exact.probabilities, strict=True)
    return {
        (mdp.states[mdp.pair_states[pair]], mdp.action_of(pair), mdp.states[reached], paid): chance
        for pair, reached, paid, chance in exact
    }


def test_the_gambler():
    project = read_project(examples.starters()["Gambler"].encode())
    values = solve(project.mdp, 1).values
    assert (values[50], values[1]) == approx((0.4, 0.002065625))
    assert solve(project.with_parameters(p=0.25).mdp, 1).values[75] == approx(0.4375)
    assert project.mdp.goals.nonzero()[0].tolist() == [100] and len(project.mdp.states) == 101


def test_the_windy_grid():
    project = examples.project("windy")
    assert solve(project.mdp, 1).expected_reward == approx(-15)
    assert evaluate(project.mdp, project.policy("Far side"), 1).expected_reward == approx(-15)


def test_blackjack():
    project = examples.project("blackjack")
    best = solve(project.mdp, 1)
    assert best.values[13, 2, 1] == approx(0.046636, abs=1e-6)
    assert evaluate(project.mdp, project.policy("Stick on 20"), 1).values[13, 2, 1] == approx(
        -0.277204, abs=1e-6
    )
    assert outcomes(project.mdp)["(20, 5, 0)", "hit", "end", -1] == Fraction(12, 13)
    sticks = [min(t for t in range(13, 22) if best.policy[t, shown, 0] == "stick") for shown in range(1, 11)]
    assert sticks == [17, 13, 13, 13, 13, 13, 17, 17, 17, 17]


def test_the_inventory():
    project = examples.project("inventory")
    assert project.mdp.costs and solve(project.mdp, 0.9).expected_reward == approx(-382.76147)
    assert solve(project.mdp, 1).expected_gain == approx(-35.021555)
    for level, cost in ((6, 35.021555), (10, 36.705706)):
        moved = project.with_parameters(reorder_at=level)
        assert evaluate(moved.mdp, moved.policy("Fill to 40"), 1).expected_gain == approx(-cost)


def test_the_car_rental():
    project = examples.project("car-rental")
    values = solve(project.mdp, 0.9).values
    assert (values[0, 0], values[20, 20]) == approx((421.414063, 636.989607), abs=1e-6)
    assert evaluate(project.mdp, project.policy("Never move"), 0.9).expected_reward == approx(407.178963)
    assert project.mdp.averaged and project.mdp.actions == tuple(map(str, range(-5, 6)))


@pytest.mark.parametrize("seeds", [range(first, first + 50) for first in range(0, 200, 50)])
def test_random_scripts_agree_with_the_plain_interpreter(seeds):
    for text in map(random_script, seeds):
        expected, endings = interpret(text)
        if not expected:
            continue
        mdp = scripted(text).mdp
        assert outcomes(mdp) == expected, text
        assert {mdp.states[at]: mdp.goals[at] for at in mdp.ends[:6].nonzero()[0]} == endings, text


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_damaged_scripts_have_a_model_or_problems_by_line():
    texts = [examples.starters()[name] for name in ("Queue", "Machine", "Windy grid")]
    valid = 0
    for seed in range(900):
        text = damaged(texts[seed % 4] if seed % 4 < 3 else random_script(seed), seed)
        checked = scripted(text).draft.checked
        valid += checked.mdp is not None
        assert checked.mdp or all(1 <= each.line <= text.count("\n") + 1 for each in checked.problems), text
    assert 20 < valid < 800


def test_a_small_script_has_exact_switch_points():
    text = 'x = state(range(2))\nif x:\n    reward(1 / 3)\nelif choose(["now", "later"]) == "now":\n'
    text += '    reward(0.1)\nelse:\n    x = 1\npolicy("Now", "go" if x else "now")\n'
    project = scripted(text + 'policy("Later", "go" if x else "later")')
    [point] = crossings(project.mdp, project.policy("Now"), project.policy("Later"))
    assert str(point) == "3/10" and policy_regions(project.mdp).exact
    assert not policy_regions(scripted(text.replace("0.1", "exp(-2)")).mdp).exact


def test_labels_are_the_declared_values():
    mdp = scripted('x = state([0.5, 1])\nway = state(["up", True])\nx = 2 / 2\nway = 1').mdp
    assert mdp.states == ("(0.5, up)", "(0.5, True)", "(1, up)", "(1, True)")
    assert mdp.actions == ("go",) and set(mdp.next_states) == {3}


def test_declarations_may_use_constants_and_stand_anywhere():
    mdp = scripted("size = 3\ntop = size - 1\nx = min(x + 1, top)\nx = state(range(size), start=1)").mdp
    assert mdp.next_states.tolist() == [1, 2, 2] and mdp.start.tolist() == [0, 1, 0]


def test_the_start_may_be_drawn():
    mdp = scripted(
        "p = parameter(0.25, 0, 1)\nx = state(range(2), start=bernoulli(p))\ny = state([0, 1], x)"
    ).mdp
    assert mdp.start.tolist() == [0.75, 0, 0, 0.25]


def test_a_loop_is_cut_where_going_on_is_negligible():
    mdp = scripted("x = state(range(41))\nx = 0\nwhile bernoulli(0.5):\n    x += 1\nreward(x)").mdp
    assert mdp.expected_rewards == approx(1, abs=1e-10) and mdp.next_states.max() == 39
    many = scripted("x = state(range(500))\nwhile bernoulli(0.972):\n    pass").mdp  # over after 973 rounds
    assert many.probabilities == approx(1)


def test_poissons_tail_joins_its_last_value():
    mdp = scripted(X + "reward(poisson(2))").mdp
    last = max(mdp.rewards)
    tails = [sum(math.exp(-2) * 2**k / math.factorial(k) for k in range(int(last) + d, 60)) for d in (0, 1)]
    assert tails[1] < 1e-12 < tails[0] == approx(mdp.probabilities[mdp.rewards.argmax()], rel=1e-9, abs=0)


def test_averaged_rewards_keep_their_mean():
    text = "x = state(range(300))\nn = uniform(range(100))\nreward(n * x)\nx = uniform(range(80))\nreward(x)"
    mdp = scripted(text).mdp
    assert mdp.averaged and len(mdp.rewards) == 300 * 80
    assert mdp.rewards == approx(49.5 * mdp.pair_states[mdp.outcome_pairs] + mdp.next_states)
    assert not scripted(text.replace("range(300)", "range(200)")).mdp.averaged


def test_a_long_binomial_is_rounded():
    assert scripted(X + "reward(binomial(3000, 0.37))").mdp.expected_rewards == approx(1110)


def test_policies_may_mix_and_may_be_unfinished():
    text = X + 'if x == 0:\n    end()\nx -= choose(range(1, x + 1))\npolicy("Two", 2)\n'
    project = scripted(text + 'policy("Mix", uniform([1, x, 3 / 3]) * x / x)')
    assert project.policy("Mix").chances(3) == approx({"1": 2 / 3, "2": 0, "3": 1 / 3})
    with pytest.raises(ModelError, match='state "1": there is no action "2"'):
        project.policy("Two")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            "a = choose([1, 2])\nx += a\nreward(1)",
            'Line 3, state "2", action "2": "x" becomes 4, which is not',
        ),
        ("if x > 1:\n    y = 1\nreward(y)", r'Line 4, state "0": "y" has no value yet'),
        ("reward(1 / (x - 2))", 'Line 2, state "2": this divides by zero'),
        ("choose(range(x))", 'Line 2, state "0": choose has no action'),
        ("x = uniform([])", "Line 2.*uniform has no values"),
        ("y = bernoulli(0.5)\nchoose([1])", "Line 3.*before any draw"),
        ("choose([1])\nchoose([1])", "Line 3.*at most one choose"),
        ("x = draw({0: 0.5, 1: 0.4})", "Line 2.*add up to 0.9"),
        ("reward('a')", 'Line 2.*"a" is not a number'),
        ("reward(xx)", 'Line 2: "xx" is never given a value. Did you mean "x"'),
        ("x = posson(1)", 'Line 2: there is no function "posson". Did you mean "poisson"'),
        ("x == 1", "Line 2: this value is not used"),
        ("if x\n    end()", "Line 2: expected ':'"),
        ("lambda = 0.5", 'Line 2: "lambda" cannot be a name'),
        ("if x = 1:  # && more\n    end()", "Line 2: compare with =="),
        ("if x && 1:\n    end()", "Line 2: write &&"),
        ("if x:\n    end()\nelse if x:\n    end()", "Line 4: .* as elif"),
        ("x++", r"Line 2: write \+\+ as \+= 1"),
        ("reward(choose(['admit']) == 'Admit')", 'Line 2: "Admit" is no action.*Did you mean "admit"'),
        ("y = state(['up', 'down'])\nreward(y in ['up', 'off'])", 'Line 3: "off" is no action'),
        ("choose(['a', 'b'])\npolicy('c', 'a' if x else 'c')", 'Line 3: "c" is no action'),
        ("queue = state(range(3))\nqueu = queue - 1", 'Line 3: "queu" is set, but never used.*"queue"'),
        ("reward(1)\nreward = 10", 'Line 3: "reward" is set, but never paid'),
        ("y = state(['up', 'down'])\nreward(y == 1)", 'Line 3: "y" is a text, and never 1'),
        ("x =- 1", 'Line 2: =- sets "x". To change it, write -='),
        ("end()", "Line 2: every state ends"),
        ("p = parameter(1, 0, 2)\ny = state(range(p))", 'Line 3: the values of "y" cannot depend on "p"'),
        ("p = parameter(1, 0, 2)\np = 2", "Line 3.*only its slider"),
        ("if x:\n    y = state([1])", "Line 3: state.* stands alone"),
        ("y = state([1, 2], start=3)", 'Line 2, at the start: "y" becomes 3'),
        ("import os", "Line 2: a script cannot have"),
        ("y = x.real", "Line 2: a script cannot have"),
        ("y = eval('1')", "Line 2: there is no function"),
        ("y = [i for i in [1]]", "Line 2: a script cannot have"),
        ("while True:\n    pass", "Line 2.*not over after 1,000 rounds"),
        ("y = 9 ** 9 ** 9", "Line 2.*too large"),
        ("y = 2\nwhile True:\n    y *= y", "Line 4.*too large"),
        ("y = [1]\nwhile True:\n    y = [y, y]", "Line 4.*lists nest"),
        ("choose([2 ** 70])", "Line 2.*too many digits"),
        ("y = [0] * 10 ** 12", "Line 2.*more than 10,000 items"),
        ("y = " + "-" * 5000 + "1", "Line 2: this nests"),
        ("y = 1" + " + 1" * 3000, "Line 2: this nests"),
        ("y = " + "(" * 300 + ")" * 300, "Line 2: too many nested"),
        ("y = state(range(10 ** 12))", "Line 2: the range has too many values"),
        ("y = state(range(30000))", "Line 2: this makes 120,000 states"),
        ("reward(uniform(range(2000)) * uniform(range(2000)))", "Line 2: this makes 16,000,000 cases"),
        ("y = state(range(500))\ny = uniform(range(500))\nx = uniform(range(4))", "too many outcomes"),
        ("#" * 20_000, "Line 2: the script passes the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_problem_names_its_line(lines, message):
    with pytest.raises(ModelError, match=message):
        _ = scripted(X + lines).mdp


def test_what_only_looks_like_a_slip_runs():
    text = "spare =-1\ncost = 2\ncost(cost)\nxs = state([0])\nreward(draw({'a': 0.5, 'b': 0.5}) == 'a')"
    assert scripted(X + text + "\npolicy('P', 'go')").mdp.expected_rewards == approx(-1.5)


def test_a_faulty_parameter_is_not_blamed_on_the_policy_that_uses_it():
    problems = scripted(X + "top = parameter(3)\npolicy('P', x < top)").draft.checked.problems
    assert [problem.line for problem in problems] == [2]


def test_every_problem_of_the_text_is_listed():
    problems = scripted(X + "x = a\nif x:\n    for y in x: pass\nreward()").draft.checked.problems
    assert [problem.line for problem in problems] == [2, 4, 5]
