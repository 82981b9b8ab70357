"""What is shown while slow work goes on."""

from dataclasses import replace

from playwright.sync_api import expect

from mdpcore import Settings, examples
from mdpcore.project.edits import talks
from tests.browser.harness import headline, settle, type_dial, visit
from tests.browser.keeping import link
from tests.browser.stages import panel


def minutes_of_learning():
    settings = Settings(episodes=10_000_000, step_limit=10_000)
    return replace(examples.project("grid-5x5"), settings=settings, gamma=0.999)


def test_a_partial_picture_is_marked_is_not_exported_and_goes_when_the_work_is_stopped(page, server):
    page.goto(link(server, minutes_of_learning(), "learn"))
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(headline(page)).to_contain_text("Partial: a short training")
    expect(page.locator(".mdp-partial .xtick text").first).to_be_visible()
    page.get_by_role("button", name="Export").click()
    page.locator(".mdp-job").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The calculation was stopped")).to_be_visible()
    settle(page)
    expect(page.get_by_role("button", name="Report (.html)")).to_have_count(0)


def test_a_slide_waits_for_its_final_picture(page, server):
    talk = talks.add_slide(minutes_of_learning(), "learn")
    page.goto(link(server, talks.show_slide(talk, 0), "learn"))
    expect(page.get_by_role("region", name="Slide")).to_contain_text("1 / 1")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator(".mdp-partial")).to_have_count(0)


def test_a_settled_page_shows_the_final_picture(page, server):
    visit(page, f"{server}/what-if?example=frozen-lake-8x8")
    type_dial(page, "γ", "0.871")
    settle(page)
    assert headline(page).text_content().startswith("Careful overtakes Hasty")
    assert "at γ = 0.871" in panel(page, "chart").text_content()
