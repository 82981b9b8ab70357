"""A talk: building it, giving it with a clicker, and taking it away."""

from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser.harness import go_to, headline, press, settle, type_dial, type_into, visit
from tests.browser.keeping import shared
from tests.browser.stages import download, open_export, panel
from tests.browser.wandering import SLOW_LINE

# Each slide's line, and a part of its headline.
TALK = [
    ("The <b>forest</b>", "from the start at γ = 0.9"),
    ("Patience", "Conserve"),
    ("Three sweeps", "sweep"),
    ("A dry summer", "from the start at γ = 0.5"),
    ("Fire", "fire"),
]


def line(page):
    return page.locator(".mdp-line p")


def slide(page, number):
    return page.get_by_role("group", name=f"Slide {number}")


def add(page, number, text):
    press(page, "Talk")
    press(page, "Add to talk")
    expect(page.get_by_label(f"Line of slide {number}")).to_have_value("")
    type_into(page, f"Line of slide {number}", text)
    settle(page)
    page.keyboard.press("Escape")


def build(page, server):
    visit(page, f"{server}/?example=forest")
    add(page, 1, TALK[0][0])
    go_to(page, "Discount")
    add(page, 2, TALK[1][0])
    go_to(page, "Solve")
    press(page, "Value iteration", "radio")
    press(page, "Settings")
    type_into(page, "Horizon, in steps", "3")
    page.keyboard.press("Escape")
    add(page, 3, TALK[2][0])
    press(page, "Remove the horizon")
    go_to(page, "What if")
    add(page, 4, TALK[4][0])
    go_to(page, "Model")
    type_dial(page, "γ", "0.5")
    type_dial(page, "fire", "0.8")
    add(page, 5, TALK[3][0])
    press(page, "Talk")
    slide(page, 5).get_by_role("button", name="↑").click()
    expect(page.get_by_label("Line of slide 4")).to_have_value(TALK[3][0])
    expect(slide(page, 4)).to_contain_text("4. Model")


def give(page, title):
    """From the first slide, with Page Down alone."""
    for number, (text, told) in enumerate(TALK, 1):
        expect(line(page)).to_have_text(text)
        expect(title).to_contain_text(told, ignore_case=True)
        if number == 3:
            for sweep in (1, 2):
                expect(page.locator(".mdp-stage")).to_have_attribute("data-frame", str(sweep))
                page.keyboard.press("PageDown")
            expect(page.locator(".mdp-stage")).to_have_attribute("data-frame", "3")
        page.keyboard.press("PageDown")


def test_a_talk_is_given_from_its_link_and_from_its_file(page, new_page, server, tmp_path):
    build(page, server)
    (tmp_path / "talk.html").write_bytes(download(page, page.get_by_role("button", name="Talk (.html)")))
    page.keyboard.press("Escape")

    hall = new_page()
    visit(hall, shared(page).input_value())
    expect(line(hall)).to_contain_text("A talk of 5 slides")
    hall.keyboard.press("p")
    give(hall, headline(hall))
    expect(hall.locator(".mdp-presenter")).to_contain_text("5 / 5")
    expect(hall.locator(".st-key-bar")).to_be_hidden()

    reader = new_page(offline=True)
    reader.goto((tmp_path / "talk.html").as_uri())
    give(reader, reader.locator(".mdp-stage > h1"))
    stage = reader.locator(".mdp-stage")
    before = stage.get_attribute("data-frame")
    expect(reader.locator(".mdp-cursor circle").first).to_be_visible()
    reader.locator(".mdp-plot").click()
    expect(stage).not_to_have_attribute("data-frame", before)
    for key in ("PageUp", "PageUp", "PageUp", "PageUp"):
        reader.keyboard.press(key)
    expect(stage).to_have_attribute("data-frame", "1")
    reader.keyboard.press(" ")
    expect(stage).to_have_attribute("data-frame", "3")

    # The talk is kept through a reload, and quick presses on a slow line all count.
    page.add_init_script(SLOW_LINE % 4000)
    page.reload()
    settle(page)
    press(page, "Present")
    for key in [*["PageDown"] * 6, *["PageUp"] * 3]:
        page.keyboard.press(key, delay=60)
    settle(page)
    expect(line(page)).to_have_text(TALK[2][0])
    expect(page.locator(".mdp-stage")).to_have_attribute("data-frame", "2")
    page.keyboard.press("Escape")
    expect(page.get_by_label("fire, typed")).to_have_value("0.1")
    go_to(page, "Discount")
    expect(headline(page)).to_contain_text(TALK[1][1])


def test_without_slides_the_clicker_turns_pages_and_a_key_shows_the_code(page, server):
    visit(page, f"{server}/discount?example=hungry-thirsty")
    page.keyboard.press("Alt+p")
    page.keyboard.press("PageDown")
    page.wait_for_url("**/solve")
    page.keyboard.press("q")
    expect(page.get_by_role("img", name="QR code, full screen")).to_be_visible()
    expect(page.locator(".mdp-code-screen[open]")).to_contain_text("on this computer only")
    page.keyboard.press("PageDown")
    expect(page.get_by_role("img", name="QR code, full screen")).to_be_hidden()
    page.keyboard.press("PageUp")
    expect(panel(page, "chart")).to_contain_text("both worth 4")
    expect(page.locator(".mdp-presenter")).to_be_visible()


def test_the_model_saves_as_a_picture_and_a_view_embeds(page, new_page, server, tmp_path):
    visit(page, f"{server}/?example=hungry-thirsty")
    open_export(page)
    expect(page.locator(".st-key-unseen svg")).to_contain_text("CE: −2")
    svg = ElementTree.fromstring(download(page, page.get_by_role("button", name="SVG")))
    assert "CE: −2" in "".join(svg.itertext())
    page.keyboard.press("Escape")
    go_to(page, "Discount")
    open_export(page)
    view = download(page, page.get_by_role("button", name="This view, to embed"))
    (tmp_path / "hungry-and-thirsty-discount.html").write_bytes(view)
    (tmp_path / "course.html").write_text(page.locator("code", has_text="iframe").text_content())
    reader = new_page(offline=True)
    reader.goto((tmp_path / "course.html").as_uri())
    expect(reader.frame_locator("iframe").locator(".mdp-panel-chart")).to_contain_text("both worth 4")


def test_a_line_is_typed_at_once_and_a_panel_is_presented(page, server):
    visit(page, f"{server}/learn?example=hungry-thirsty")
    add(page, 1, "The policy")
    press(page, "Landscape", "radio")
    press(page, "Talk")
    page.get_by_role("button", name="Add “Landscape”").dblclick()
    expect(page.get_by_label("Line of slide 2")).to_be_focused()
    page.keyboard.type("Up the slope\n")
    settle(page)
    expect(slide(page, 3)).to_have_count(0)
    page.keyboard.press("Escape")
    press(page, "Start")
    expect(headline(page)).to_be_in_viewport(ratio=0.9)
    press(page, "Present")
    page.keyboard.press("End")
    expect(line(page)).to_have_text("Up the slope")
    expect(headline(page)).to_be_in_viewport(ratio=0.9)
    expect(headline(page)).to_contain_text("The gradient leads")
    expect(page.locator(".mdp-stage")).to_have_count(1)
    expect(page.get_by_role("cell", name="Natural gradient")).to_be_in_viewport()


def test_a_line_that_is_being_typed_outlasts_a_reload(page, server):
    visit(page, f"{server}/solve?example=hungry-thirsty")
    press(page, "Talk")
    press(page, "Add to talk")
    expect(page.get_by_label("Line of slide 1")).to_be_focused()
    page.keyboard.type("Half a thought")
    page.reload()
    press(page, "Start")
    expect(line(page)).to_have_text("Half a thought")
    go_to(page, "Discount")
    press(page, "Return to 1 / 1")
    expect(headline(page)).to_contain_text("The optimum")


def test_a_picked_state_stays_picked_through_its_renaming_and_the_undoing_of_that(page, server):
    visit(page, f"{server}/solve?example=hungry-thirsty")
    page.locator('.mdp-node[data-state="TU"]').click()
    go_to(page, "Model")
    page.locator('.mdp-node[data-state="TU"]').dblclick()
    page.keyboard.type("Stuffed\n")
    go_to(page, "Solve")
    expect(page.get_by_text("Backup of Stuffed")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("Backup of TU")).to_be_visible()
