from dataclasses import replace

from playwright.sync_api import expect

from mdpcore import examples
from tests.browser.harness import headline, visit
from tests.browser.stages import open_project, panel


def test_value_iteration_reads_as_courses_teach_it(page, server):
    world = examples.project("world-4x3").with_parameters(living=0)
    open_project(page, f"{server}/solve", replace(world, gamma=0.9))
    page.get_by_role("radio", name="Value iteration").click()
    expect(panel(page, "scrubber")).to_contain_text("Sweep 1")
    panel(page, "scene").locator('[data-state="r0c2"]').first.click()
    expect(panel(page, "text")).to_contain_text("V₁(r0c2) = max(0, 0, 0, 0) = 0")
    page.get_by_label("Step forward").click()
    expect(panel(page, "text")).to_contain_text("0.8×(0 + 0.9×1) + 0.1×(0 + 0.9×0) + 0.1×(0 + 0.9×0) = 0.72")
    page.get_by_label("Step forward").click()
    expect(panel(page, "text")).to_contain_text("= 0.7848")


def test_policy_iteration_plays_to_the_optimum(page, server):
    visit(page, f"{server}/solve?example=hungry-thirsty")
    page.get_by_role("radio", name="Policy iteration").click()
    expect(panel(page, "text")).to_contain_text("The next policy switches to CE.")
    page.get_by_label("Play").click()
    expect(panel(page, "scrubber")).to_contain_text("Policy 1, optimal")


def test_a_horizon_is_tabulated_by_steps_left(page, server):
    visit(page, f"{server}/solve?example=hungry-thirsty")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Horizon, in steps").fill("3")
    page.keyboard.press("Enter")
    expect(headline(page)).to_have_text("The optimum is worth 3.28 from the start over 3 steps")
    page.keyboard.press("Escape")
    page.get_by_text("By steps left").click()
    expect(page.locator(".st-key-steps tbody tr").first).to_have_text("HE: 1CE: 2.5CE: 3.31")


def test_endless_rewards_are_shown_with_their_rate(page, server):
    open_project(page, f"{server}/solve", replace(examples.project("hungry-thirsty"), gamma=1))
    expect(headline(page)).to_have_text("The optimum is worth 1.333 a step from the start")


def test_a_clicked_state_stays_chosen_after_settings_were_opened(page, server):
    visit(page, f"{server}/solve?example=world-4x3")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("combobox", name="Backup of").click()
    page.get_by_role("option", name="r0c2").click()
    expect(panel(page, "text")).to_contain_text("Backup of r0c2")
    headline(page).click()
    expect(page.get_by_role("combobox", name="Backup of")).to_be_hidden()
    panel(page, "scene").locator('[data-state="r0c1"]').first.click()
    expect(panel(page, "text")).to_contain_text("Backup of r0c1")
    expect(panel(page, "scene").get_by_text("r0c1", exact=True)).to_be_visible()
    page.get_by_text("Q table").click()
    expect(page.locator('.st-key-q tr[aria-selected="true"] td').first).to_have_text("r0c1")
