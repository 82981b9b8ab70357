"""Learn's Experiments view."""

import re

from playwright.sync_api import expect

from tests.browser.harness import choose, headline, open_model, press, settle, type_dial, type_into, visit
from tests.browser.stages import open_export, panel, run_snippet


def test_the_cliff_opens_on_its_experiment_with_training_one_click_away(page, server):
    visit(page, f"{server}/learn?example=cliff-walk")
    expect(headline(page)).to_have_text(
        re.compile(r"SARSA has the highest return: −2[67].* against −(49|50)")
    )
    expect(page.get_by_label("γ, typed")).to_have_value("1")
    expect(panel(page, "scene").locator(".mdp-trail path")).to_have_count(2)
    open_export(page)
    figure = float(run_snippet(page).split()[1])
    expect(panel(page, "table")).to_contain_text(f"−{-figure:.3g}")
    page.keyboard.press("Escape")

    press(page, "Training")
    expect(headline(page)).to_contain_text("REINFORCE learned")
    expect(page.get_by_label("γ, typed")).to_have_value("0.90")
    press(page, "Experiments")
    expect(page.get_by_label("γ, typed")).to_have_value("1")
    type_dial(page, "γ", "0")
    expect(headline(page)).to_contain_text("told apart: −3.")


def test_lines_are_copied_changed_and_plotted_against_a_setting(page, server):
    visit(page, f"{server}/learn?example=shortest-path")
    press(page, "Experiments")
    rows = panel(page, "table").locator("tbody tr")
    expect(rows).to_contain_text(["REINFORCE", "Q-learning"])
    press(page, "Budget")
    type_into(page, "Runs", "20000")
    expect(page.locator(".mdp-messages p")).to_contain_text("from 1 to 10,000")
    type_into(page, "Runs", "20")
    expect(panel(page, "chart")).to_contain_text("mean of 20 runs")
    page.keyboard.press("Escape")

    rows.nth(1).click()
    press(page, "Lines")
    press(page, "Copy to a new line")
    type_into(page, "Step size", "2")
    expect(page.get_by_text("makes Q-learning overshoot")).to_be_visible()
    type_into(page, "Step size", "0.5")
    expect(rows).to_contain_text(["REINFORCE", "Q-learning, default step size", "Q-learning, α = 0.5"])
    choose(page, "Method", "SARSA")
    expect(rows).to_contain_text(["REINFORCE", "Q-learning", "SARSA"])

    press(page, "Measure")
    choose(page, "Measure", "Share taking an action")
    choose(page, "In state", "1")
    choose(page, "Action", "2")
    expect(panel(page, "chart")).to_contain_text('Episodes that take "2" in "1"')
    choose(page, "Against", "Steps n")
    page.get_by_label("Its values").fill("1 3")
    page.keyboard.press("Enter")
    expect(panel(page, "chart").locator(".xtick text")).to_have_text(["1", "3"])
    settle(page)
    before = rows.all_text_contents()
    page.reload()
    expect(rows).to_have_text(before)


def test_an_added_line_outlasts_another_example_and_comes_back_after_the_tour(page, server):
    visit(page, f"{server}/learn?example=random-walk&slide=1")
    rows = panel(page, "table").locator("tbody tr")
    press(page, "Lines")
    press(page, "Copy to a new line")
    expect(rows).to_have_count(3)
    page.keyboard.press("Escape")
    press(page, "1 / 3")
    expect(rows).to_have_count(2)
    press(page, "Undo")
    expect(rows).to_have_count(3)
    open_model(page, "Cliff walk")
    open_model(page, "Random walk")
    expect(rows).to_have_count(3)
