from playwright.sync_api import expect

from tests.browser.harness import headline, serve, settle, type_dial, visit
from tests.browser.stages import chart_point, panel

HUNGRY = "/discount?example=hungry-thirsty"


def row(page, name):
    return panel(page, "table").locator("tr", has_text=name)


def test_a_cold_server_shows_the_crossing_on_its_first_request(page):
    with serve() as address:
        visit(page, address + HUNGRY)
        expect(headline(page)).to_have_text("Compulsive overtakes Regular at γ = 3/4")
        expect(panel(page, "chart")).to_contain_text("both worth 4")
        expect(row(page, "Compulsive")).to_contain_text("12.10")
        expect(panel(page, "scene")).to_contain_text("At γ = 3/4, H switches from E to CE.")


def test_dragging_gamma_needs_no_server_until_it_is_released(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, server + HUNGRY)
    page.mouse.move(*chart_point(page, 0.9))
    page.mouse.down()
    page.mouse.move(*chart_point(page, 0.5), steps=5)
    expect(row(page, "Compulsive")).to_contain_text("1.143")
    expect(panel(page, "scene")).to_contain_text("Optimal policy at γ = 0.50")
    assert not any(b"0.5" in frame for frame in sent)
    page.mouse.up()
    expect(page.get_by_label("γ, typed")).to_have_value("0.50")


def test_a_region_shows_its_policy_and_joins_the_contest(page, server):
    visit(page, server + HUNGRY)
    row(page, "Regular").click()
    page.get_by_role("button", name="Remove").click()
    expect(headline(page)).to_have_text("The optimal policy switches at γ = 3/4")
    expect(panel(page, "chart")).to_contain_text("Pick to add")
    page.mouse.move(*chart_point(page, 0.3, below=52))
    expect(panel(page, "scene")).to_contain_text("Optimal policy at γ = 0.74")
    page.mouse.click(*chart_point(page, 0.3, below=52))
    expect(headline(page)).to_have_text("Compulsive overtakes E at γ = 3/4")


def test_gamma_as_an_interest_rate(page, server):
    visit(page, f"{server}/discount?example=overhaul")
    page.get_by_label("Show γ as").select_option("Interest")
    expect(headline(page)).to_have_text("Overhaul early beats Run until broken below 5.158% interest")
    type_dial(page, "γ", "25")
    expect(panel(page, "scene")).to_contain_text("Optimal policy at 25% interest")
    page.get_by_label("Show γ as").select_option("Discount γ")
    expect(page.get_by_label("γ, typed")).to_have_value("0.80")


def test_a_wrong_gamma_is_refused_and_the_old_one_stays(page, server):
    visit(page, server + HUNGRY)
    type_dial(page, "γ", "1.5")
    expect(page.locator(".mdp-messages p")).to_contain_text("from 0 to 1")
    expect(page.get_by_label("γ, typed")).to_have_value("0.90")


def test_views_formulas_advantages_and_learning_at_each_gamma(page, server):
    visit(page, server + HUNGRY)
    page.get_by_role("tab", name="× (1 − γ)").click()
    expect(panel(page, "chart")).to_contain_text("1.210")
    page.get_by_role("tab", name="Shortfall").click()
    expect(panel(page, "chart")).to_contain_text("2.103")
    page.get_by_text("Learn at each γ").click()
    expect(panel(page, "chart").locator(".trace:has(.point:nth-child(19))").first).to_be_attached()
    page.get_by_text("Formulas").click()
    expect(page.locator("code", has_text=r"\frac{1}{1 - \gamma}")).to_be_in_viewport()
    page.get_by_text("Each action’s advantage").click()
    expect(page.locator(".st-key-advantages")).to_contain_text("−0.4207")
    page.get_by_role("button", name="View").click()
    page.get_by_role("combobox", name="From").click()
    page.get_by_role("option", name="TU").click()
    expect(row(page, "Compulsive")).to_contain_text("15.79")
    settle(page)


def test_a_click_on_a_state_counts_from_it(page, server):
    visit(page, server + HUNGRY)
    panel(page, "scene").locator('[data-part="node"][data-state="TU"]').click()
    expect(row(page, "Compulsive")).to_contain_text("15.79")
