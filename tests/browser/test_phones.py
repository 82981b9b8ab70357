"""The app on a phone, in a browser that is too old, and inside another page."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mdpcore import examples
from pages.ui.server.assets import styles
from tests.browser.harness import headline, open_model, settle, visit
from tests.browser.keeping import link
from tests.browser.labels import touching, unnamed


@pytest.fixture
def phone(new_page):
    """What Safari leaves of a 390 px screen."""
    return new_page(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)


def test_the_canvas_holds_still_and_the_selections_bar_is_in_sight(phone, server):
    visit(phone, server)
    expect(phone.get_by_test_id("stMainMenu")).to_be_in_viewport(ratio=1)
    open_model(phone, "New blank model")
    expect(phone.get_by_text("Double-tap to add a state", exact=True)).to_be_visible()
    settle(phone)
    canvas = phone.get_by_role("application", name="Canvas")
    before = canvas.bounding_box()
    phone.get_by_role("button", name="+ State").tap()
    expect(phone.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    settle(phone)
    assert canvas.bounding_box() == before
    expect(phone.locator(".mdp-canvas > footer")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Undo").tap()
    expect(phone.get_by_role("button", name="Redo")).to_be_in_viewport(ratio=1)
    settle(phone)
    assert canvas.bounding_box() == before


@pytest.mark.parametrize("example", ["taxicab", "overhaul"])
def test_the_drawer_closes_on_a_page_whose_labels_stand_clear(phone, server, example):
    visit(phone, f"{server}/?example={example}")
    phone.get_by_test_id("stExpandSidebarButton").tap()
    phone.get_by_test_id("stSidebarNavLink").filter(has_text="Discount").tap()
    expect(phone.get_by_test_id("stSidebarNav")).not_to_be_in_viewport()
    expect(headline(phone)).to_contain_text("overtakes")
    settle(phone)
    assert touching(phone) + unnamed(phone) == []


def test_an_old_browser_is_told_so_though_no_script_runs(new_page, server):
    page = new_page(java_script_enabled=False)
    notice = "getComputedStyle(document.documentElement, '::before').content"
    page.goto(f"{server}/learn")
    assert page.evaluate(notice) == "none"
    as_if_old = styles().replace(b"1lh", b"1unknown")
    page.route("**/styles.css", lambda route: route.fulfill(body=as_if_old, content_type="text/css"))
    page.reload()
    assert "too old" in page.evaluate(notice)


def test_a_link_shared_from_a_frame_leads_to_the_app(page, server):
    outer = '<iframe src="/discount?example=hungry-thirsty" width="1240" height="680"></iframe>'
    page.route("**/course/week-3", lambda route: route.fulfill(body=outer, content_type="text/html"))
    page.goto(f"{server}/course/week-3")
    frame = page.frame_locator("iframe")
    settle(frame)
    frame.get_by_role("button", name="Share").click()
    expect(frame.get_by_label("Link", exact=True)).to_have_value(f"{server}/discount?example=hungry-thirsty")


def test_a_table_that_is_a_little_too_wide_cuts_off_no_number(new_page, server):
    page = new_page(viewport={"width": 360, "height": 800}, has_touch=True, is_mobile=True)
    typed = {"more": "One update, by hand", "update_episodes": "H: CE -> TU -> T -> H"}
    project = replace(examples.project("hungry-thirsty"), method="q-learning").with_view("learn", **typed)
    visit(page, link(server, project, "learn"))
    table = page.locator(".mdp-panel-table table", has_text="Target")
    expect(table).to_have_attribute("style", re.compile("zoom"))
    assert table.evaluate("({ parentNode: box }) => box.scrollWidth <= box.clientWidth")
