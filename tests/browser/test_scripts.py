"""Writing a script on the Model page, and its maps on the others."""

from playwright.sync_api import expect

from mdpcore import examples
from tests.browser.harness import choose, go_to, headline, open_model, press, settle, type_dial, visit
from tests.browser.stages import chart_point, download, open_export, open_project, panel
from tests.project.scripts.test_scripts import scripted


def script(page):
    return page.get_by_role("textbox", name="Script")


def findings(page):
    return page.locator(".mdp-script .mdp-problems")


def test_a_script_is_typed_mended_kept_and_turned_into_rows(page, server):
    visit(page, server)
    open_model(page, "New blank model")
    press(page, "Or write a script")
    expect(script(page)).to_have_value(examples.starters()["Queue"])
    script(page).fill("")
    page.keyboard.type("x = state(range(3))\nif choose([0, 1]):\nx += 1\n")
    expect(findings(page)).to_have_text(
        'Line 3, state "2", action "1": "x" becomes 3, which is not among its values.'
    )
    expect(page.locator(".mdp-script-text .mdp-wrong")).to_have_text("x += 1")
    expect(headline(page)).to_have_text("The model has 1 problem to mend")

    page.keyboard.press("Backspace")
    page.keyboard.type("x %= 3\nreward(x)")
    typed = "x = state(range(3))\nif choose([0, 1]):\n    x += 1\nx %= 3\nreward(x)"
    expect(findings(page)).to_contain_text("3 states, 6 rows, exact fractions")
    expect(page.locator(".mdp-script [data-part=node]")).to_have_count(3)
    page.keyboard.type("  # last")
    page.reload()
    expect(script(page)).to_have_value(f"{typed}  # last")

    press(page, "Turn into rows")
    expect(page.locator(".mdp-rows footer")).to_contain_text("6 rows")
    press(page, "Undo")
    expect(script(page)).to_have_value(f"{typed}  # last")


def test_a_starter_can_be_undone_and_a_slider_leaves_the_text_alone(page, server):
    text = examples.starters()["Machine"]
    open_project(page, f"{server}/", scripted(text))
    type_dial(page, "price", "30")
    expect(page.locator(".mdp-script .mdp-panel-table tbody tr").last).to_contain_text("−30")
    page.get_by_label("Starters").select_option("Gambler")
    expect(findings(page)).to_contain_text("101 states")
    press(page, "Reference")
    expect(page.locator(".mdp-reference")).to_be_visible()
    press(page, "Undo")
    expect(script(page)).to_have_value(text)
    expect(page.get_by_label("price, typed")).to_have_value("30")


def test_blackjack_has_a_map_for_each_ace_until_one_is_fixed(page, server):
    visit(page, f"{server}/solve?example=blackjack")
    maps = panel(page, "scene").locator("[data-layer=actions]")
    expect(maps).to_have_count(2)
    floor = maps.last.locator(".mdp-floor").first
    floor.click(position={"x": 3, "y": 3}, force=True)
    expect(panel(page, "text")).to_contain_text("Backup of (21, 1, 1)")
    press(page, "Map")
    choose(page, "usable_ace", "1")
    expect(maps).to_have_count(1)
    choose(page, "Vertical axis", "shown")
    expect(page.get_by_role("combobox", name="Horizontal axis")).to_have_value("total")
    settle(page)
    go_to(page, "Discount")
    page.reload()
    expect(panel(page, "scene")).to_contain_text("Where usable_ace = 1")
    open_export(page)
    assert b"usable_ace = 1" in download(page, page.locator('[data-mdp-panel="Diagram"][data-mdp-save=svg]'))


def test_a_large_scripts_policy_follows_the_drag_of_gamma(page, server):
    visit(page, f"{server}/discount?example=inventory")
    expect(panel(page, "scene")).to_contain_text("36 while stock is 5 or less")
    page.mouse.move(*chart_point(page, 0.9))
    page.mouse.down()
    page.mouse.move(*chart_point(page, 0.5), steps=4)
    expect(panel(page, "scene")).to_contain_text("γ = 0.50")
    expect(panel(page, "scene")).not_to_contain_text("36 while")
    page.mouse.up()


def test_a_parameter_keeps_to_its_step(page, server):
    open_project(
        page, f"{server}/", scripted("x = state([0])\nn = parameter(1, 1, 9, step=2)\nchoose(range(n))")
    )
    type_dial(page, "n", "4.4")
    expect(findings(page)).to_contain_text("5 rows")


def test_labels_in_a_map_stay_text(page, server):
    text = (
        'x = state(["<b>a</b>", "b"])\ny = state(range(20))\nreward(choose(["<i>c</i>", "d"]) == "d" and y)'
    )
    open_project(page, f"{server}/solve", scripted(text))
    expect(panel(page, "scene")).to_contain_text("<b>a</b>")
    expect(panel(page, "scene")).to_contain_text("<i>c</i>")


def test_a_narrow_map_has_a_key_for_each_action_and_tells_where_they_tie(page, server):
    text = (
        'x = state(range(9))\ny = state(range(2))\nreward(choose(["admit", "reject"]) == "admit" and x < 8)'
    )
    open_project(page, f"{server}/solve", scripted(text))
    actions = panel(page, "scene").locator("[data-layer=actions]")
    expect(actions.locator(".mdp-tick", has_text="reject")).to_be_visible()
    expect(actions.locator(".mdp-name", has_text="any")).to_be_visible()
