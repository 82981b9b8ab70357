"""Each gesture on the canvas, by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import headline, open_model
from tests.browser.modelling import Editor

TRIANGLE = [(120, 100), (400, 100), (260, 290)]


@pytest.fixture
def editor(page, server):
    return Editor(page, server)


def test_linking_and_looping_by_mouse(editor):
    editor.add(*TRIANGLE[:2])
    editor.link("0", "1")
    editor.link("1", "1")
    editor.drag(editor.rim("0"), editor.at(*TRIANGLE[2]))
    editor.page.keyboard.down("Shift")
    editor.drag(editor.centre("2"), editor.centre("1"))
    editor.page.keyboard.up("Shift")
    assert editor.rows() == ["0||1", "1||1", "0||2", "2||1"]
    assert editor.centre("2") == pytest.approx(editor.at(*TRIANGLE[2]), abs=1)

    editor.click(editor.between("0", "1"))
    editor.press("Both ways")
    editor.click(editor.centre("2"))
    editor.press("+ Arrow")
    editor.click(editor.centre("2"))
    assert editor.rows()[4:] == ["1||0", "2||2"]


def test_marking_and_renaming_states_by_mouse(editor):
    editor.add(*TRIANGLE)
    editor.link("0", "1")
    editor.link("1", "2")
    editor.click(editor.centre("2"))
    editor.press("Goal")
    expect(headline(editor.page)).to_contain_text("0 → 1 → 2, worth 90")
    editor.type("Reward", "10")
    editor.click(editor.centre("0"))
    editor.type("Reward", "-2")
    expect(headline(editor.page)).to_contain_text("worth 7")

    editor.page.mouse.dblclick(*editor.centre("1"))
    editor.page.keyboard.type("<b>x</b>\n")
    editor.press("Start")
    expect(headline(editor.page)).to_contain_text("is <b>x</b> → 2, worth 10")
    editor.type("Name", "2")
    expect(editor.page.get_by_text('There is a state "2" already')).to_be_visible()
    editor.press("Delete")
    assert (editor.names(), editor.rows()) == (["0", "2"], [])


def test_an_action_with_several_outcomes_by_mouse(editor):
    editor.add(*TRIANGLE)
    editor.link("0", "1")
    editor.drag(editor.between("0", "1"), editor.centre("2"))
    editor.saved()
    editor.press("Raise Probability")
    editor.press("Lower Reward")
    editor.type("Action", "go")
    assert editor.rows() == ["0|go|1", "0|go|2|0.55|-1"]
    editor.press("+ Outcome")
    editor.click(editor.at(600, 250))
    editor.type("Probability", "1/4")
    assert editor.rows() == ["0|go|1", "0|go|2|0.55|-1", "0|go|3|1/4"]
    expect(editor.cell(0, "Probability")).to_have_attribute("placeholder", "0.2")


def test_what_is_typed_stays_with_the_arrow_it_was_typed_for(editor):
    editor.add(*TRIANGLE)
    editor.link("0", "1")
    editor.link("1", "2")
    editor.page.mouse.dblclick(*editor.between("0", "1"))
    editor.page.keyboard.type("7")
    editor.click(editor.between("1", "2"))
    assert editor.rows() == ["0||1||7", "1||2"]
    expect(editor.field("Reward")).to_have_value("")


def test_moving_box_selecting_and_tidying(editor):
    editor.add(*TRIANGLE)
    editor.link("0", "1")
    editor.press("Select")
    editor.drag(editor.at(40, 30), editor.at(500, 160))
    editor.drag(editor.centre("0"), editor.at(180, 60))
    editor.saved()
    for name, point in zip("012", [(180, 60), (460, 60), TRIANGLE[2]], strict=True):
        assert editor.centre(name) == pytest.approx(editor.at(*point), abs=1)

    editor.press("Tidy up")
    editor.saved()
    assert editor.centre("1")[0] - editor.centre("0")[0] < 250
    editor.page.keyboard.press("ControlOrMeta+z")
    editor.page.keyboard.press("Delete")
    assert editor.names() == ["2"]


def test_panning_zooming_and_fitting_change_nothing(page, server):
    editor = Editor(page, server, "shortest-path")
    (x, y), span = editor.centre("0"), editor.centre("7")[0] - editor.centre("0")[0]
    editor.drag(editor.at(30, 30), editor.at(70, 60))
    assert editor.centre("0") == pytest.approx((x + 40, y + 30), abs=1)
    editor.press("Zoom out")
    assert editor.centre("7")[0] - editor.centre("0")[0] == pytest.approx(span / 1.25, abs=1)
    page.keyboard.down("Control")
    page.mouse.move(*editor.at(300, 200))
    with page.expect_console_message(lambda message: message.text == "turned"):
        page.evaluate("addEventListener('wheel', () => console.log('turned'))")
        page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    assert editor.centre("7")[0] - editor.centre("0")[0] > span / 1.2
    editor.press("Fit")
    assert editor.centre("0") == pytest.approx((x, y), abs=1)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_states_that_were_typed_stay_put_once_the_canvas_is_used(editor):
    editor.type_rows("a||b", "b||c", "c||d")
    editor.saved()
    before = [editor.centre(name) for name in "abcd"]
    editor.link("d", "a")
    editor.type_rows("d||e")
    assert editor.names() == list("abcde")
    after = [editor.centre(name) for name in "abcd"]
    # The view may widen to take in the new state.
    spans = [(b[0] - a[0]) / (d[0] - a[0]) for a, b, _, d in (before, after)]
    assert spans[1] == pytest.approx(spans[0], abs=0.01)
    assert len({round(y) for _, y in after}) == len({round(y) for _, y in before})


def test_drawing_by_keyboard_alone(editor):
    keys = editor.page.keyboard
    editor.canvas.focus()
    keys.press("Enter")
    keys.type("car\n")
    keys.press("Alt+n")
    keys.type("home\n")
    keys.press("Alt+g")
    x, y = editor.centre("home")
    keys.press("ArrowRight")
    keys.press("Shift+ArrowUp")
    assert editor.centre("home") == pytest.approx((x + 10, y - 50), abs=1)

    for key in ("Shift+Tab", "Alt+a", "Tab", "Enter"):
        keys.press(key)
    keys.type("drive\n")
    keys.type("-3\n")
    for key in ("ArrowUp", "Alt+o", "Tab", "Enter"):
        keys.press(key)
    editor.saved()
    keys.type("0.3\n")
    keys.press("Shift+ArrowDown")
    assert editor.rows() == ["car|drive|home||-2", "car|drive|car|0.25"]

    keys.press("Backspace")
    assert len(editor.rows()) == 1
    for key, count in [("z", 2), ("Shift+z", 1), ("z", 2), ("y", 1)]:
        keys.press(f"ControlOrMeta+{key}")
        assert len(editor.rows()) == count
    keys.press("ControlOrMeta+a")
    keys.press("Delete")
    assert editor.names() == []


def test_opening_another_model_ends_the_wait_for_a_target(page, editor):
    page.get_by_role("button", name="+ State").click()
    page.get_by_role("button", name="+ Arrow").click()
    expect(page.locator(".mdp-aiming")).to_have_count(1)
    open_model(page, "Maximisation bias")
    expect(page.locator("[data-part=node][data-state=played]").first).to_be_visible()
    expect(page.locator(".mdp-aiming")).to_have_count(0)


def test_undo_in_a_text_box_undoes_only_the_typing(editor):
    editor.add(*TRIANGLE[:2])
    editor.page.keyboard.type("abc")
    editor.page.keyboard.press("ControlOrMeta+z")
    editor.page.keyboard.press("Escape")
    assert editor.names() == ["0", "1"]


class Fingers:
    """Real touch events. They carry their own clock, so a busy machine cannot slow a double tap."""

    def __init__(self, page):
        self.device = page.context.new_cdp_session(page)
        self.time = page.evaluate("Date.now() / 1000")

    def send(self, kind, *points):
        self.time += 0.03
        touches = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.device.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, "timestamp": self.time}
        )

    def tap(self, point, times=1):
        self.time += 1
        for _ in range(times):
            self.send("touchStart", point)
            self.send("touchEnd")

    def drag(self, *ways):
        """Each finger's way is its first and its last point."""
        self.time += 1
        self.send("touchStart", *(start for start, _ in ways))
        for share in (0.3, 0.6, 1):
            self.send("touchMove", *((x + share * (u - x), y + share * (v - y)) for (x, y), (u, v) in ways))
        self.time += 0.5  # at rest, or the next tap would only stop a fling
        self.send("touchEnd")


def test_drawing_by_touch(new_page, server):
    editor = Editor(new_page(has_touch=True), server)
    fingers = Fingers(editor.page)
    for point in TRIANGLE:
        fingers.tap(editor.at(*point), times=2)
    fingers.drag((editor.rim("0"), editor.centre("1")))
    fingers.drag((editor.between("0", "1"), editor.centre("2")))
    fingers.drag((editor.centre("2"), editor.at(330, 250)))
    assert editor.rows() == ["0|a|1", "0|a|2"]
    assert editor.centre("2") == pytest.approx(editor.at(330, 250), abs=1)

    fingers.tap(editor.centre("1"), times=2)
    editor.page.keyboard.type("won\n")
    editor.bar.get_by_role("button", name="Goal").tap()
    expect(headline(editor.page)).to_contain_text("worth 50")

    fingers.drag((editor.at(600, 300), editor.at(620, 330)))
    assert editor.centre("2") == pytest.approx(editor.at(350, 280), abs=1)
    fingers.drag((editor.at(500, 30), editor.at(550, 30)), (editor.at(700, 30), editor.at(650, 30)))
    assert editor.centre("won")[0] - editor.centre("0")[0] == pytest.approx(140, abs=2)


def test_presenting_leaves_the_canvas_alone_and_editable(page, server):
    editor = Editor(page, server, "shortest-path")
    page.get_by_role("button", name="Present").click()
    expect(editor.problems).to_be_hidden()
    editor.press("Fit")
    editor.link("1", "7")
    expect(headline(page)).to_contain_text("0 → 1 → 7, worth 90")
    page.get_by_role("button", name="Leave").click()
    expect(editor.problems).to_be_visible()
    assert editor.rows()[-2:] == ["1||7", "7||1"]


def test_painting_the_4x3_world(editor):
    editor.press("Or paint a grid")
    editor.drag(editor.grid_cell(1, 0), editor.grid_cell(1, 2))
    editor.saved()
    editor.click(editor.grid_cell(1, 0))
    editor.press("Open")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Space"):
        editor.page.keyboard.press(key)
    editor.press("Pit")
    editor.click(editor.grid_cell(1, 3))
    editor.type("Living reward", "-0.04")
    editor.page.get_by_label("γ, typed").fill("1")
    editor.page.keyboard.press("Enter")
    expect(headline(editor.page)).to_contain_text("worth 0.7453")
    editor.press("Pay on exit")
    expect(headline(editor.page)).to_contain_text("worth 0.7053")

    editor.press("Raise Rows")
    editor.type("Columns", "6")
    expect(editor.problems).to_contain_text("23 states")
