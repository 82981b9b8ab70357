"""The browser keeps work, and nothing overwrites it."""

import json

import pytest
from playwright.sync_api import expect

from mdpcore import examples
from mdpcore.formats import from_token, project_text
from tests.browser.harness import (
    ROOT,
    free_port,
    go_to,
    headline,
    open_model,
    serve,
    settle,
    type_dial,
    visit,
)
from tests.browser.keeping import (
    count_reruns,
    earlier_models,
    gamma,
    kept,
    link,
    menu,
    shared,
    shows,
    taken_over,
    upload,
)
from tests.browser.modelling import Editor

ROWS = ["a|go|b|1|2", "b|back|a|1|3"]
# Notes each headline that a frame could paint.
WATCH_HEADLINES = """
window.seen = new Set();
(function look() {
  const shown = document.querySelector("h1.mdp-headline");
  if (shown?.checkVisibility({ opacityProperty: true })) seen.add(shown.textContent);
  requestAnimationFrame(look);
})();
"""


@pytest.fixture
def editor(page, server):
    """With two typed rows, kept."""
    editor = Editor(page, server)
    editor.type_rows(*ROWS)
    editor.saved()
    kept(page)
    return editor


def ring(rows):
    return "state,action,next_state,probability,reward\n" + "".join(
        f"s{at},go,s{(at + 1) % rows},1,{at % 7}\n" for at in range(rows)
    )


def reward(page):
    """The first row's."""
    return page.locator(".mdp-rows tbody tr").first.get_by_role("textbox").last


def set_reward(page, text):
    reward(page).fill(text)
    reward(page).press("Enter")
    expect(page.locator(".mdp-editor")).to_have_attribute("aria-busy", "false")
    kept(page)


def test_work_survives_a_reload_and_a_closed_tab_with_no_flash_of_another_model(editor, server):
    page = editor.page
    type_dial(page, "γ", "0.5")
    expect(headline(page)).to_contain_text("4.667")
    kept(page)
    page.add_init_script(WATCH_HEADLINES)
    page.reload()
    shows(page, "Untitled")
    assert editor.rows() == ROWS
    assert page.evaluate("[...seen]") == [headline(page).text_content()]
    set_reward(page, "7")
    expect(earlier_models(page)).to_have_count(0)  # a reload makes no second entry

    later = page.context.new_page()
    page.close()
    visit(later, server)
    shows(later, "Untitled")
    expect(reward(later)).to_have_value("7")
    expect(gamma(later)).to_have_value("0.50")


def test_an_example_a_link_and_a_file_leave_the_work_in_the_menu(editor, server):
    page = editor.page
    visit(page, f"{server}/?example=forest")
    shows(page, "Forest")
    page.goto(link(server, examples.project("student")))
    shows(page, "Student")
    upload(page, "ring.csv", ring(3))
    shows(page, "ring")
    rows = earlier_models(page)
    expect(rows.locator("span")).to_have_text(["Student", "Untitled"])
    rows.last.click()
    shows(page, "Untitled")
    assert editor.rows() == ROWS

    remove = earlier_models(page).first.get_by_role("button")
    remove.click()
    expect(rows).to_have_count(2)  # it asks first
    remove.click()
    expect(rows.locator("span")).to_have_text(["Student"])


def test_an_edit_made_just_before_another_model_opens_is_kept(editor):
    page = editor.page
    reward(page).fill("41")
    open_model(page, "Forest")
    shows(page, "Forest")
    kept(page)
    page.reload()
    shows(page, "Forest")
    earlier_models(page).click()
    expect(reward(page)).to_have_value("41")


def test_a_second_tab_overwrites_nothing(editor, server):
    first, second = editor.page, editor.page.context.new_page()
    visit(second, server)
    shows(second, "Untitled")
    set_reward(second, "20")
    first.reload()
    expect(reward(first)).to_have_value("2")
    set_reward(first, "10")
    for page, own, other in ((first, "10", "20"), (second, "20", "10")):
        page.reload()
        expect(reward(page)).to_have_value(own)
        earlier_models(page).click()
        expect(reward(page)).to_have_value(other)


def test_the_address_follows_an_example_until_it_is_edited(page, server):
    Editor(page, server, "hungry-thirsty")
    type_dial(page, "γ", "0.5")
    expect(page).to_have_url(f"{server}/?example=hungry-thirsty&gamma=0.5")
    set_reward(page, "9")
    expect(page).to_have_url(f"{server}/")
    page.reload()
    expect(reward(page)).to_have_value("9")
    expect(gamma(page)).to_have_value("0.50")


def test_going_back_to_an_example_s_address_keeps_the_edits(page, server):
    visit(page, f"{server}/solve?example=hungry-thirsty")
    go_to(page, "Model")
    set_reward(page, "9")
    page.go_back()
    expect(page).to_have_url(f"{server}/solve")
    go_to(page, "Model")
    expect(reward(page)).to_have_value("9")


@pytest.mark.parametrize("path", ["/", "/discount?example=hungry-thirsty"])
def test_a_first_visit_takes_one_run_and_moving_gamma_one_more(page, server, path):
    sent = count_reruns(page)
    page.add_init_script(WATCH_HEADLINES)
    visit(page, server + path)
    kept(page)
    assert len(sent) == 1
    assert page.evaluate("[...seen]") == [headline(page).text_content()]
    type_dial(page, "γ", "1/2")
    expect(gamma(page)).to_have_value("0.50")
    kept(page)
    assert len(sent) == 2


def test_the_largest_kept_model_returns_and_does_not_travel_with_gamma(page, server):
    sent, received = count_reruns(page), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    visit(page, server)
    upload(page, "ring.csv", ring(20_000))
    shows(page, "ring")
    kept(page)
    page.reload()
    shows(page, "ring")
    expect(page.get_by_role("button", name="Not kept")).to_be_hidden()
    kept(page)
    received.clear()
    type_dial(page, "γ", "1/2")
    expect(gamma(page)).to_have_value("0.50")
    settle(page)
    assert sent[-1] < 5_000
    assert not any(b"s12345" in frame and b"mdp-explorer" in frame for frame in received)


def test_a_larger_model_says_so_and_stays_in_the_menu(page, server):
    visit(page, server)
    upload(page, "ring.csv", ring(20_001))
    expect(page.get_by_role("alert").filter(has_text="too large for the browser to keep")).to_be_visible()
    open_model(page, "Forest")
    shows(page, "Forest")
    expect(page.get_by_role("button", name="Not kept")).to_be_hidden()
    earlier_models(page).filter(has_text="20,001 states, in this tab only").click()
    shows(page, "ring")
    kept(page)
    page.reload()
    expect(page.locator(".mdp-messages p")).to_contain_text("Open its file again")


@pytest.mark.parametrize("broken", ["IDBFactory.prototype.open", "IDBObjectStore.prototype.put"])
def test_a_browser_that_cannot_store_says_so_and_loses_nothing_meanwhile(page, server, broken):
    page.add_init_script(f"{broken} = () => {{ throw new DOMException('Refused', 'QuotaExceededError'); }}")
    Editor(page, server, "hungry-thirsty")
    set_reward(page, "9")
    expect(page.get_by_role("alert").filter(has_text="cannot store your work")).to_be_visible()
    open_model(page, "Forest")
    shows(page, "Forest")
    earlier_models(page).filter(has_text="in this tab only").click()
    expect(reward(page)).to_have_value("9")


def test_a_live_tab_carries_on_through_a_restart(page):
    port = free_port()
    with serve(port=port) as server:
        editor = Editor(page, server, "forest")
        type_dial(page, "γ", "0.3")
        expect(gamma(page)).to_have_value("0.30")
        open_model(page, "New blank model")
        shows(page, "Untitled")
        editor.type_rows(*ROWS)
        editor.saved()
        kept(page)
    page.evaluate(WATCH_HEADLINES)
    with serve(port=port):
        taken_over(page)
        assert editor.rows() == ROWS
        assert len(page.evaluate("[...seen]")) == 1
        expect(gamma(page)).to_have_value("0.90")
        set_reward(page, "8")
        assert editor.rows() == ["a|go|b|1|8", ROWS[1]]
        page.reload()
        expect(reward(page)).to_have_value("8")


def test_the_menu_works_by_keyboard(page, server):
    visit(page, server)
    menu(page).press_sequentially("frozen")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    menu(page).press("ArrowDown")
    menu(page).press("Enter")
    shows(page, "Frozen lake 8×8")


def test_a_model_removed_in_another_tab_survives_a_reload_of_its_own(editor, server):
    other = editor.page.context.new_page()
    visit(other, f"{server}/?example=forest")
    remove = earlier_models(other).get_by_role("button")
    remove.click()
    remove.click()
    expect(other.get_by_role("group", name="Your earlier models")).to_have_count(0)
    editor.page.reload()
    shows(editor.page, "Untitled")
    assert editor.rows() == ROWS


def test_no_two_entries_read_alike(editor):
    open_model(editor.page, "New blank model")
    expect(headline(editor.page)).to_have_text("Draw a model, or type its table")
    editor.type_rows("a|go|b|1|5", ROWS[1])
    open_model(editor.page, "Forest")
    shows(editor.page, "Forest")
    expect(earlier_models(editor.page).locator("span")).to_have_text(["Untitled", "Untitled (2)"])


@pytest.mark.parametrize("example", [None, "hungry-thirsty"])
def test_an_edit_that_never_reached_the_server_survives_a_reload(page, server, example):
    editor = Editor(page, server, example)
    if not example:
        editor.type_rows(*ROWS)
    kept(page)
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    reward(page).fill("41")
    reward(page).press("Enter")
    page.reload()
    expect(reward(page)).to_have_value("41")
    kept(page)
    page.reload()
    expect(reward(page)).to_have_value("41")
    expect(earlier_models(page)).to_have_count(0)


def test_a_reload_in_the_middle_of_retyping_a_state_lets_its_marks_follow(page, server):
    editor = Editor(page, server, "hungry-thirsty")
    for row, column in [(0, "State"), (1, "State"), (2, "Next state")]:
        editor.cell(row, column).fill("Hungry")
        editor.cell(row, column).press("Enter")
        editor.saved()
        if row == 0:
            kept(page)
            page.reload()
            expect(editor.cell(0, "State")).to_have_value("Hungry")
            settle(page)
    assert editor.names() == ["Hungry", "T", "TU"]


NOTE_WRITES = """() => {
  const write = Storage.prototype.setItem;
  window.texts = 0;
  Storage.prototype.setItem = function (key, value) {
    window.texts += value.includes("back") && value.includes("ids");
    write.call(this, key, value);
  };
}"""


def test_the_tab_s_copy_is_written_once_for_an_edit_and_never_for_gamma(editor):
    editor.page.evaluate(NOTE_WRITES)
    editor.cell(0, "Reward").fill("7")
    editor.cell(0, "Reward").press("Enter")
    editor.saved()
    type_dial(editor.page, "γ", "0.5")
    kept(editor.page)
    assert editor.page.evaluate("texts") == 1


def test_undo_takes_back_a_new_name_first(editor):
    name = editor.more("Rules").get_by_label("Model name")
    name.fill("Mine")
    name.press("Enter")
    shows(editor.page, "Mine")
    editor.page.get_by_role("button", name="Undo").click()
    shows(editor.page, "Untitled")
    assert editor.rows() == ROWS


FILL_STORE = """async ({ entries, texts, open }) => {
  const opening = indexedDB.open("mdp-explorer", 1);
  opening.onupgradeneeded = () => {
    const listed = opening.result.createObjectStore("entries", { keyPath: "id" });
    const written = opening.result.createObjectStore("texts");
    for (const entry of entries) listed.put(entry), written.put(texts[entry.id], entry.id);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  localStorage.setItem("mdp-open", open);
}"""


def test_the_store_that_release_1_left_opens_whole(page, server):
    """It was copied from a browser in which that release had edited a table and a grid, and moved γ."""
    store = json.loads((ROOT / "tests" / "formats" / "version_1" / "browser_store.json").read_text("utf-8"))

    def is_open(entry):
        shows(page, entry["name"])
        opened = json.loads(project_text(from_token(shared(page).input_value().partition("=")[2])))
        page.keyboard.press("Escape")
        changes = {"version": opened["version"], "name": entry["name"], "gamma": 0.65}
        return opened == json.loads(store["texts"][entry["id"]]) | changes

    last, earlier = store["entries"]
    page.goto(f"{server}/_stcore/health")
    page.evaluate(FILL_STORE, store)
    visit(page, server)
    assert is_open(last)
    expect(earlier_models(page)).to_have_count(1)
    page.get_by_role("option", name="11 states").click()
    assert is_open(earlier)
