"""The table, its problems and mends, and the panels under it."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import go_to, headline, press
from tests.browser.modelling import Editor


@pytest.fixture
def editor(page, server):
    return Editor(page, server)


def test_typing_with_tab_enter_arrows_and_escape(editor):
    editor.type_rows("a|go|b|1|0,5", "b||01", "01||1", "NA||状态")
    keys = editor.page.keyboard
    for key in (
        "ArrowUp",
        "ArrowRight",
        "x",
        "ArrowUp",
        "y",
        "Escape",
        "ArrowUp",
        "ControlOrMeta+Shift+Delete",
    ):
        keys.press(key)
    assert editor.rows() == ["a|go|b|1|0,5", "01||1", "NA|x|状态"]
    editor.table.first.get_by_role("button", name="Delete the row").click()
    assert editor.names() == ["01", "1", "NA", "状态"]
    editor.page.get_by_role("button", name="Undo").click()
    expect(editor.cell(0, "Reward")).to_have_value("0,5")


def test_problems_show_at_their_rows_and_arrows_and_are_mended_in_one_click(editor):
    editor.type_rows("s|run|s|0.6", "s|run|t|0.2", "t|Go|s|50%", "t|go|t|50%")
    expect(headline(editor.page)).to_have_text("The model has 2 problems to mend")
    expect(editor.problems).to_contain_text("add up to 0.8")
    expect(editor.page.locator("tr.mdp-wrong")).to_have_count(4)
    expect(editor.canvas.locator(".mdp-link.mdp-wrong").first).to_be_attached()
    editor.press("Next problem")
    editor.press('Spell it "Go"')
    editor.press("Scale to 1")
    assert editor.rows() == ["s|run|s|0.75", "s|run|t|0.25", "t|Go|s|50%", "t|Go|t|50%"]
    editor.type_rows("t||typo")
    expect(editor.problems).to_contain_text('The episode ends in "typo"')
    editor.cell(4, "State").fill("oops")
    editor.cell(4, "Next state").fill("s")
    editor.page.keyboard.press("Enter")
    expect(editor.problems).to_contain_text('No path from the start reaches "oops".')


def test_a_mend_clicked_while_a_cell_is_being_typed_mends_what_was_typed(editor):
    editor.type_rows("s|a|t|0.6", "s|a|u|0.2", "t|a|s|0.5")
    editor.saved()
    editor.cell(1, "Probability").fill("0.6")
    editor.root.get_by_role("button", name="Scale to 1").dblclick()
    assert editor.rows() == ["s|a|t|0.5", "s|a|u|0.5", "t|a|s|0.5"]


def test_present_shows_a_problem_until_it_is_mended(editor):
    editor.type_rows("s|run|t|0.5")
    editor.saved()
    press(editor.page, "Present")
    expect(editor.table.first).to_be_hidden()
    expect(editor.problems.get_by_text("add up to 0.5")).to_be_visible()
    editor.press("Scale to 1")
    expect(editor.problems).to_be_hidden()


def test_a_double_click_deletes_one_row(editor):
    editor.type_rows("a||b", "b||c", "c||d")
    editor.table.first.get_by_role("button", name="Delete the row").dblclick()
    assert editor.rows() == ["b||c", "c||d"]
    expect(editor.page.get_by_text('The start is now "b"')).to_be_visible()


def test_two_actions_become_one_only_when_the_name_is_entered_again(editor):
    editor.type_rows("s|a|t", "s|b|u")
    for expected in ("s|b|u", "s|a|u"):
        editor.cell(1, "Action").fill("a")
        editor.page.keyboard.press("Enter")
        assert editor.rows() == ["s|a|t", expected]
    for row in (0, 1):
        editor.cell(row, "Action").fill("go")
    editor.page.keyboard.press("Enter")
    assert editor.rows() == ["s|go|t", "s|go|u"]


def test_a_range_is_selected_filled_copied_and_cleared(editor):
    page, keys = editor.page, editor.page.keyboard
    editor.cell(0, "State").click()
    editor.paste("a,go,b,,5\nb,go,=c\n=c,go,a")
    assert editor.rows() == ["a|go|b||5", "b|go|=c", "=c|go|a"]
    editor.cell(0, "Reward").click()
    for key in ("Shift+ArrowDown", "Shift+ArrowDown", "ControlOrMeta+d"):
        keys.press(key)
    editor.root.get_by_role("columnheader", name="Action").click()
    keys.type("run")
    keys.press("ControlOrMeta+Enter")
    assert editor.rows() == ["a|run|b||5", "b|run|=c||5", "=c|run|a||5"]

    editor.cell(1, "State").drag_to(editor.cell(2, "Next state"))
    editor.press("Copy")
    assert page.evaluate("navigator.clipboard.readText()") == "b\trun\t'=c\n'=c\trun\ta\n"
    editor.cell(0, "Reward").click()
    editor.cell(1, "Reward").click(modifiers=["Shift"])
    keys.press("Delete")
    assert editor.rows() == ["a|run|b", "b|run|=c", "=c|run|a||5"]
    editor.paste("2")
    editor.table.nth(2).get_by_role("rowheader").click()
    keys.press("ControlOrMeta+x")
    assert editor.rows() == ["a|run|b||2", "b|run|=c||2"]
    keys.press("ControlOrMeta+v")
    assert editor.rows()[2] == "=c|run|a||5"


def test_long_names_can_be_told_apart(editor):
    names = [f"Machine in a state of {kind} wear and tear" for kind in ("light", "heavy")]
    editor.cell(0, "State").click()
    editor.paste(f"{names[0]}\t\t{names[1]}")
    expect(editor.canvas.locator(".mdp-name")).to_have_text(["…light wear and tear", "…heavy wear and tear"])
    cell = editor.table.first.locator("td").first
    assert cell.evaluate("cell => getComputedStyle(cell, '::before').content") == f'"{names[0]}"'
    editor.page.mouse.dblclick(*editor.centre(names[0]))
    fits = "box => box.scrollWidth <= box.clientWidth"
    assert editor.field("State name").evaluate(fits)
    editor.page.keyboard.type("Machine working normally\n")
    expect(editor.field("Name")).to_have_value("Machine working normally")
    assert editor.field("Name").evaluate(fits)


def test_a_long_paste_arrives_whole_and_can_be_searched(editor):
    editor.cell(0, "State").click()
    lines = [f"s{n}\tgo\ts{n + 1}\t1\t0,5" for n in range(3000)]
    editor.paste("\r\n".join(["State\tAction\tNext state\tProbability\tReward", *lines, ""]))
    expect(editor.root).to_contain_text("1–100 of 3,000 rows")
    expect(editor.canvas).to_contain_text("of 3,001 states")
    editor.press("Previous rows")
    expect(editor.cell(99, "Next state")).to_have_value("s3000")

    editor.page.get_by_role("searchbox", name="Find").fill("s1500")
    expect(editor.canvas).to_contain_text('around "s1500"')
    assert editor.rows() == ["s1500|go|s1501|1|0,5", "s1499|go|s1500|1|0,5"]
    editor.click(editor.between("s1502", "s1503"))
    expect(editor.page.locator("tr.mdp-selected").get_by_label("State", exact=True)).to_have_value("s1502")
    expect(editor.page.locator("tr.mdp-selected")).to_be_in_viewport()
    editor.click(editor.centre("s1504"))
    editor.press("Centre")
    expect(editor.canvas).to_contain_text('around "s1504"')


def test_in_a_model_too_large_to_draw_the_canvas_shows_the_arrow_at_hand(page, server):
    editor = Editor(page, server, "gambler")
    editor.link("50", "75")
    editor.saved()
    editor.type("Action", "cheat")
    expect(editor.label("cheat")).to_be_visible()
    editor.press("Next rows")
    expect(editor.root).to_contain_text("1–100 of 5,001 rows")
    editor.cell(23, "Action").click()
    expect(editor.field("Action")).to_have_value(editor.cell(23, "Action").input_value())


def test_the_selection_is_shared_with_the_canvas(page, server):
    editor = Editor(page, server, "hungry-thirsty")
    editor.cell(1, "Action").click()
    expect(editor.field("Action")).to_have_value("CE")
    editor.label("D: +5").click()
    expect(page.locator("tr.mdp-selected").get_by_label("State", exact=True)).to_have_value("TU")


def test_twenty_rapid_edits_of_each_kind_arrive_once_and_survive_a_page_switch(editor):
    page = editor.page
    editor.add(*((70 + 130 * (n % 5), 50 + 90 * (n // 5)) for n in range(20)))
    go_to(page, "Examples")
    go_to(page, "Model")
    expect(editor.states).to_have_count(20)
    assert editor.names() == sorted(map(str, range(20)))

    typed = [f"{n}||{(n + 1) % 20}" for n in range(20)]
    editor.type_rows(*typed)
    editor.cell(0, "Reward").fill("5")  # still being typed at the switch
    go_to(page, "Examples")
    go_to(page, "Model")
    assert editor.rows() == ["0||1||5", *typed[1:]]

    # Each nudge would show if it came twice or not at all.
    editor.label("+5").click()
    for _ in range(20):
        page.keyboard.press("ArrowUp")
    go_to(page, "Examples")
    go_to(page, "Model")
    assert editor.rows()[0] == "0||1||25"


def test_rules(page, server):
    editor = Editor(page, server, "shortest-path")
    rules = editor.more("Rules")
    rules.get_by_label("Step reward").fill("-10")
    page.keyboard.press("Tab")
    page.keyboard.type("200\n")
    expect(headline(page)).to_contain_text("worth 143")
    rules.get_by_role("button", name="On an exit move").click()
    expect(headline(page)).to_contain_text("worth 118.7")
    rules.get_by_label("Also start in").fill("7")
    page.keyboard.press("Enter")
    rules.get_by_label("Start weight of 7").fill("3")
    page.keyboard.press("Enter")
    expect(headline(page)).to_contain_text("worth 179.7")
    rules.get_by_role("button", name="Costs").click()
    expect(rules.get_by_label("Barrier cost")).to_have_value("-1")
    rules.get_by_label("Model name").fill("Maze")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-bar").get_by_role("combobox", name="Model")).to_have_value("Maze")


def test_parameters(editor):
    page = editor.page
    editor.type_rows("a||b||20")
    editor.cell(0, "Reward").fill("fee")
    page.keyboard.press("Enter")
    editor.press("Make fee a parameter")
    panel = editor.more("Parameters")
    expect(panel.get_by_label("Value")).to_have_value("20")
    panel.get_by_label("Name").fill("price")
    page.keyboard.press("Tab")
    page.keyboard.type("30\n")
    expect(page.get_by_label("price, typed")).to_have_value("30")
    assert editor.rows() == ["a||b||price"]
    panel.get_by_role("button", name="Remove").click()
    expect(editor.cell(0, "Reward")).to_have_value("30")
    panel.get_by_role("button", name="+ Parameter").click()
    expect(page.get_by_label("p, typed")).to_have_value("0.5")
