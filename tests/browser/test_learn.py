import re

from playwright.sync_api import expect

from mdpcore.model.table import text_table
from mdpcore.project import Project
from mdpcore.project.draft import Draft
from tests.browser.harness import choose, go_to, headline, press, settle, type_dial, visit
from tests.browser.stages import download, open_export, open_project, panel, run_snippet


def cell(page, state, action):
    """A cell of the heatmap, whose tooltip gives its number."""
    return page.locator(".mdp-heatmap title").filter(has_text=re.compile(f"^{state}, {action}:"))


def choose_method(page, name):
    choose(page, "Method", name)
    expect(headline(page)).to_contain_text(name)


def open_more(page, label):
    page.locator(".st-key-more").get_by_text(label).click()


def test_training_plays_in_the_heatmap_the_graph_and_the_curve(page, server):
    visit(page, f"{server}/learn?example=shortest-path")
    expect(headline(page)).to_have_text("REINFORCE learned 0 → 1 → 2 → 7, worth 81.0 of a possible 81")
    expect(cell(page, 0, 1)).to_have_text("0, 1: >99")
    expect(panel(page, "heatmap")).to_contain_text("rarely visited now")
    expect(panel(page, "scene")).to_contain_text(">99%")

    page.get_by_role("slider", name="Frame").fill("0")
    expect(cell(page, 0, 1)).to_have_text("0, 1: 12")
    expect(panel(page, "scene")).not_to_contain_text(">99%")
    expect(panel(page, "chart")).to_contain_text("−1.06 after 0 episodes")
    page.get_by_role("button", name="Play").click()
    expect(panel(page, "chart")).to_contain_text("81.0 after 400,000 episodes")

    page.get_by_role("tab", name="Rewards").click()
    expect(cell(page, 2, 7)).to_have_text("2, 7: 100")
    page.get_by_role("tab", name="Weights θ").click()
    expect(cell(page, 2, 7)).to_contain_text("−")
    open_export(page)
    assert b"tries to go to" in download(page, page.locator('[data-mdp-panel="Policy"][data-mdp-save="svg"]'))
    assert [round(float(line), 1) for line in run_snippet(page).split()[:2]] == [81, 81]


def test_the_lesson_follows_the_discount_and_can_be_kept(page, server):
    visit(page, f"{server}/learn?example=hungry-thirsty")
    expect(headline(page)).to_contain_text("learned CE in H, worth 12.1")
    type_dial(page, "γ", "0.5")
    expect(headline(page)).to_contain_text("learned E in H, worth 2.00")
    page.get_by_role("button", name="Keep policy").click()
    expect(page.locator(".mdp-messages p")).to_contain_text("REINFORCE at 0.50")
    go_to(page, "Discount")
    expect(panel(page, "table")).to_contain_text("REINFORCE at 0.50")


def test_textbook_settings_fall_short_and_the_page_says_where(page, server):
    visit(page, f"{server}/learn?example=cliff-walk")
    press(page, "Training")
    expect(headline(page)).to_contain_text("REINFORCE")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Textbook").click()
    expect(headline(page)).to_contain_text("fell short")
    expect(panel(page, "text")).to_contain_text("Try adaptive steps")
    episodes = page.get_by_role("spinbutton", name="Episodes", exact=True)
    episodes.fill("77")
    episodes.press("Enter")
    expect(panel(page, "chart")).to_contain_text("after 77 episodes")
    page.keyboard.press("Escape")
    open_more(page, "Where it differs")
    expect(page.locator(".mdp-subhead")).to_contain_text("It differs from the optimum in")

    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Defaults").click()
    expect(headline(page)).to_contain_text("worth −7.46; the best is −7.46")
    expect(episodes).to_have_value("")


def test_other_methods_and_one_update(page, server):
    visit(page, f"{server}/learn?example=shortest-path")
    choose_method(page, "Path search")
    expect(headline(page)).to_have_text(re.compile(r"Path search found 0 → 1 → 2 → 7 after \d+ runs"))
    choose_method(page, "Q-learning")
    expect(cell(page, 0, 1)).to_have_text("0, 1: 100")
    page.get_by_role("tab", name="Softmax").click()
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("textbox", name="Softmax temperature").fill("1000000")
    page.keyboard.press("Enter")
    expect(cell(page, 0, 1)).to_have_text("0, 1: 13")
    page.keyboard.press("Escape")

    choose_method(page, "REINFORCE")
    open_more(page, "One update")
    expect(page.locator('[data-name="Episode"]')).to_contain_text("Return G")
    expect(page.locator('[data-name="Weights"] tbody tr').first).to_contain_text("0.125")
    first = page.locator('[data-name="Episode"]').text_content()
    page.get_by_role("button", name="Another episode").click()
    expect(page.locator('[data-name="Episode"]')).not_to_have_text(first)


def test_a_large_model_shows_a_part_and_finds_any_state(page, server):
    rows = [(f"s{at}", step, f"s{min(at + step, 9999)}", 1, -1) for at in range(9999) for step in (1, 2)]
    open_project(page, f"{server}/learn", Project(Draft(text_table(rows)), name="Long", horizon=5))
    expect(headline(page)).to_contain_text("ignoring the horizon of 5 steps")
    expect(panel(page, "heatmap")).to_contain_text("Of 10,000 states, the 36 most visited")
    expect(page.get_by_role("button", name="Train in full")).to_be_visible()
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("combobox", name="Find a state").fill("s7777")
    page.keyboard.press("Enter")
    expect(cell(page, "s7777", 2)).to_be_attached()
    settle(page)
    go_to(page, "Paths")
    expect(headline(page)).to_contain_text("in 5 steps")


def test_a_chain_opens_on_prediction_and_any_policy_can_be_predicted(page, server):
    visit(page, f"{server}/learn?example=weather")
    expect(headline(page)).to_contain_text("TD prediction values the start at")
    visit(page, f"{server}/learn?example=student")
    choose_method(page, "Monte Carlo prediction")
    choose(page, "Policy to predict", "Study")
    expect(headline(page)).to_have_text("Monte Carlo prediction values Study at 6; exactly, it is 6")
    open_more(page, "One update")
    expect(page.locator('[data-name="Weights"]')).to_contain_text("V after")


def test_one_update_on_typed_episodes(page, server):
    visit(page, f"{server}/learn?example=maximisation-bias")
    press(page, "Training")
    open_more(page, "One update")
    box = page.get_by_label("Or type episodes")
    box.fill("A: left -> B: bet 30 -> played")
    box.blur()
    expect(page.get_by_text('Line 1: "B" has no action "bet 30"')).to_be_visible()
    box.fill("A: left -> B: bet 3, 0.9 -> played\nA -> B: bet 3, -1.1 -> played")
    box.blur()
    expect(page.locator('[data-name="Episode"]')).to_contain_text("2 episodes: 4 moves")
    # 0.1 × 0.9, and then a tenth of the way to −1.1
    expect(page.locator('[data-name="Weights"] tr', has_text="bet 3")).to_contain_text("−0.029")


def test_a_crowded_heatmap_still_tells_and_picks_the_cell_under_the_pointer(page, server):
    visit(page, f"{server}/learn?example=gambler")
    label = page.locator(".mdp-heatmap .mdp-row").nth(3)
    box, state = label.bounding_box(), label.text_content()
    page.mouse.move(box["x"] + box["width"] + 9, box["y"] + box["height"] / 2)
    expect(cell(page, state, r"stake \d+")).to_have_count(1)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".mdp-heatmap .mdp-chosen")).to_have_text(state)
