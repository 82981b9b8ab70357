"""Upload and paste: nothing is replaced before the user has seen how the file was understood."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import go_to, headline, serve, settle, visit
from tests.browser.modelling import Editor
from tests.formats.samples import BODY, FILES, HEADER, ROWS, TABLE, workbook


@pytest.fixture
def panel(page, server):
    return import_panel(page, server)


def import_panel(page, server):
    visit(page, server)
    page.locator(".st-key-more").get_by_text("Import", exact=True).click()
    return page.locator(".st-key-import-panel")


def upload(panel, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    panel.locator("input[type=file]").set_input_files(file)


def paste(panel, text):
    panel.get_by_label("Or paste it").fill(text)
    panel.get_by_role("button", name="Read", exact=True).click()


def answer(panel, topic, option):
    panel.get_by_role("combobox", name=topic, exact=True).click()
    panel.page.get_by_role("option", name=option, exact=True).click()
    expect(panel.get_by_role("combobox", name=topic, exact=True)).to_have_value(option)
    settle(panel.page)


def open_button(panel):
    return panel.locator("[class*=-open-] button")


def state(page, name):
    return page.locator(f'.mdp-node[data-state="{name}"]')


def test_an_upload_is_shown_before_it_is_opened(page, panel):
    upload(panel, "machine.csv", ("Our machine\n" + TABLE.replace(",", ";")).encode("utf-16"))
    expect(panel).to_contain_text("Transition table: 2 states, 4 rows, starting in new")
    expect(panel).to_contain_text("Row 1 of the file: left out")
    expect(state(page, "7")).to_be_visible()
    open_button(panel).click()
    expect(state(page, "worn")).to_be_visible()
    go_to(page, "Solve")
    expect(headline(page)).to_contain_text("65.98")


def test_unknown_columns_are_picked(page, panel):
    paste(panel, "von,action,nach,probability,reward\n" + BODY)
    expect(open_button(panel)).to_be_disabled()
    answer(panel, "State", "von")
    answer(panel, "Next state", "nach")
    open_button(panel).click()
    expect(state(page, "worn")).to_be_visible()


def test_an_ambiguous_number_is_asked_about(panel):
    paste(panel, "from;to;reward\na;b;1,000\n")
    expect(panel).to_contain_text("the comma may mark decimals or thousands")
    expect(open_button(panel)).to_be_disabled()
    answer(panel, "Decimal mark", "point: 1,000 is a thousand")
    expect(panel.get_by_role("gridcell", name="1000", include_hidden=True)).to_be_attached()
    expect(open_button(panel)).to_be_enabled()


def test_a_list_of_answers_stays_open_while_the_page_scrolls(page, panel):
    paste(panel, "Source,Target,Weight\na,b,4\n")
    panel.get_by_role("combobox", name="The numbers are").click()
    panel.evaluate(
        """(node) => new Promise((scrolled) => {
            addEventListener("scroll", scrolled, { capture: true, once: true });
            node.scrollIntoView({ block: "center" });
            node.closest("[data-testid=stMain]").scrollBy(0, -20);
        })"""
    )
    page.get_by_role("option", name="costs", exact=True).click()
    expect(open_button(panel)).to_be_enabled()


def test_all_unknown_names_become_parameters_at_once(page, panel):
    paste(panel, ",a,b,c\na,C,p,q\nb,0.5,0.5,0\n")
    open_button(panel).click()
    page.get_by_role("button", name="Make p and q parameters").click()
    expect(page.get_by_text("3 states, no problems")).to_be_visible()


def test_a_file_from_the_command_line_is_asked_about(page, monkeypatch):
    monkeypatch.setenv("MDP_FILE", str(FILES / "roads.csv"))
    with serve() as address:
        visit(page, address)
        dialog = page.get_by_role("dialog", name="Open a model")
        answer(dialog, "The numbers are", "costs")
        open_button(dialog).click()
        expect(state(page, "c")).to_be_visible()


def test_a_large_file_is_read_as_a_job(page, monkeypatch):
    """No worker starts in so short a time."""
    monkeypatch.setenv("MDP_JOB_SECONDS", "0.01")
    with serve() as address:
        panel = import_panel(page, address)
        upload(panel, "large.csv", b"from,to\n" + b"here,there\n" * 500_000)
        expect(panel).to_contain_text("stopped at the limit of 0.01 seconds")
        expect(state(page, "7")).to_be_visible()


def test_reading_stops_and_starts_again(page, panel):
    upload(panel, "large.txt", b"".join(b"a b {'action': '%d'}\n" % at for at in range(200_000)))
    page.locator(".mdp-job").get_by_role("button", name="Stop").click()
    panel.get_by_role("button", name="Start it again").click()
    expect(panel).to_contain_text("2 states, 200,000 rows", timeout=120_000)


def test_a_sheet_is_picked(panel):
    upload(panel, "models.xlsx", workbook(first=ROWS[:3], second=ROWS))
    answer(panel, "Sheet", "second")
    expect(panel).to_contain_text("2 states, 4 rows")


def test_an_encoding_is_picked(panel):
    upload(panel, "old.csv", "from,to\nда,нет\n".encode("cp1251"))
    answer(panel, "Encoding", "Cyrillic")
    expect(panel).to_contain_text("starting in да")


def test_wrong_numbers_open_as_problems_at_the_tables_rows(page, panel):
    paste(panel, "Title\n\n" + HEADER + BODY.replace("0.3", "0.2").replace("new", "![x](http://127.0.0.1/y)"))
    expect(panel).to_contain_text('Rows 1-2, state "![x](http')
    expect(panel.locator("img")).to_have_count(0)
    panel.get_by_role("button", name="Open and mend 1 problem").click()
    expect(state(page, "worn")).to_be_visible()
    expect(page.get_by_text("the probabilities add up to 0.9").locator("visible=true").first).to_contain_text(
        "Rows 1-2"
    )


def test_a_newer_project_file_leaves_the_open_model(page, panel):
    upload(panel, "newer.json", b'{"format": "mdp-explorer", "version": 9}')
    expect(panel).to_contain_text("format version 9")
    expect(open_button(panel)).to_be_disabled()
    expect(state(page, "7")).to_be_visible()


def test_a_matrix_pasted_into_the_table_opens_and_its_states_are_renamed_there(page, server):
    editor = Editor(page, server, "shortest-path")
    rows = editor.rows()
    editor.cell(1, "State").click()
    editor.paste("     [,1] [,2]\n[1,]  0.5  0.5\n[2,]  0.2  0.8\n")
    dialog = page.get_by_role("dialog", name="Open a model")
    expect(dialog).to_contain_text("Transition matrix: 2 states")
    assert editor.rows() == rows
    open_button(dialog).click()
    expect(state(page, "7")).to_be_hidden()
    editor.cell(0, "State").fill("sun")
    page.keyboard.press("Enter")
    editor.press("Rename 1 to sun everywhere")
    assert editor.rows() == ["sun||sun|0.5", "sun||2|0.5", "2||sun|0.2", "2||2|0.8"]


def test_an_action_is_renamed_in_every_state(page, server):
    editor = Editor(page, server)
    editor.cell(0, "State").click()
    editor.paste("a,1,a,0.5\na,1,b,0.5\nb,1,a,1")
    editor.saved()
    editor.cell(0, "Action").fill("wait")
    page.keyboard.press("Enter")
    editor.press("Rename 1 to wait everywhere")
    assert editor.rows() == ["a|wait|a|0.5", "a|wait|b|0.5", "b|wait|a|1"]


def test_a_map_pasted_on_the_page_or_over_another_text_is_read_at_once(page, server):
    editor = Editor(page, server)
    editor.paste("SFFF\nFHFH\nFFFH\nHFFG")
    expect(page.get_by_role("dialog")).to_contain_text("FrozenLake map: 16 states")
    page.keyboard.press("Escape")
    editor.more("Import")
    panel = page.locator(".st-key-import-panel")
    for text, states in (("SF\nFG", 4), ("SFF\nFFG", 6)):
        panel.get_by_label("Or paste it").select_text()
        editor.paste(text)
        expect(panel).to_contain_text(f"{states} states")
    expect(open_button(panel)).to_be_in_viewport()
