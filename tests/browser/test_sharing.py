"""Share links, opened in a browser that has never seen the model."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mdpcore import examples
from mdpcore.formats import from_token
from tests.browser.harness import headline, type_dial, visit
from tests.browser.keeping import earlier_models, gamma, kept, link, shared, shows


def test_a_link_opens_the_same_page_with_the_same_numbers(new_page, server):
    page, other = new_page(permissions=["clipboard-read"]), new_page()
    visit(page, f"{server}/solve?example=forest&seed=5")
    type_dial(page, "fire", "0.35")
    type_dial(page, "γ", "4/5")
    expect(gamma(page)).to_have_value("0.80")
    address = shared(page).input_value()
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == address
    assert address.startswith(f"{server}/solve#model=")
    assert from_token(address.partition("=")[2]).seed == 5
    assert not from_token(address.partition("=")[2]).about.description

    visit(other, address)
    shows(other, "Forest")
    expect(other.get_by_label("fire, typed")).to_have_value("0.35")
    expect(other.locator(".st-key-stage")).to_have_text(page.locator(".st-key-stage").text_content())
    kept(other)
    other.reload()
    shows(other, "Forest")
    expect(earlier_models(other)).to_have_count(0)  # the same link twice is one entry

    type_dial(other, "fire", "0.5")
    expect(other).to_have_url(f"{server}/solve")
    kept(other)
    other.reload()
    expect(other.get_by_label("fire, typed")).to_have_value("0.5")


def test_an_unedited_example_shares_by_name_with_a_code_for_a_hall(page, server):
    visit(page, f"{server}/discount?example=hungry-thirsty&gamma=0.5&seed=3")
    expect(gamma(page)).to_have_value("0.50")
    box, query = shared(page), "/discount?example=hungry-thirsty&gamma=0.5&seed=3"
    expect(box).to_have_value(server + query)
    expect(page.locator(".mdp-share > p").get_by_text("on this computer only")).to_be_visible()

    public = page.get_by_label("Public address")
    public.fill("example.org")
    public.press("Enter")
    expect(page.get_by_text("is not of the form")).to_be_visible()
    public.fill("https://example.org/mdp/")
    public.press("Enter")
    expect(box).to_have_value(f"https://example.org/mdp{query}")
    page.get_by_role("button", name="Show it full screen").click()
    assert page.get_by_role("img", name="QR code, full screen").bounding_box()["height"] > 600


def test_the_share_menu_follows_the_dark_theme(new_page, server):
    page = new_page(color_scheme="dark")
    visit(page, server)
    expect(shared(page)).to_have_css("background-color", "rgb(18, 22, 28)")


def test_a_long_link_has_no_code(page, server):
    policies = {"Long": {f"state {at * 7919}": f"action {at**3}" for at in range(1000)}}
    visit(page, link(server, replace(examples.project("forest"), policies=policies)))
    shows(page, "Forest")
    shared(page)
    expect(page.get_by_text("too large for a QR code")).to_be_visible()
    expect(page.get_by_role("img", name="QR code")).to_be_hidden()


def test_a_bad_link_names_its_fault_and_the_open_model_stays(page, server):
    good = link(server, replace(examples.project("student"), name="<b>Mine</b> ![x](y)"))
    visit(page, good)
    shows(page, "<b>Mine</b> ![x](y)")
    kept(page)
    for address, cause in {
        good[:-20]: "damaged or cut short",
        good.replace("=2-", "=3-"): "newer MDP Explorer",
        good + "A" * 1_000_000: "longer than the limit",
    }.items():
        page.evaluate("address => location.assign(address)", address)
        expect(page.locator(".mdp-messages p").filter(has_text=cause)).to_be_visible()
        expect(page).to_have_url(f"{server}/")
        shows(page, "<b>Mine</b> ![x](y)")


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("#model=1-abc", "damaged"),
        ("?example=nothing", "There is no example"),
        ("?example=forest&gamma=7", "from 0 to 1"),
        ("?example=forest&seed=x", "not a whole number"),
    ],
)
def test_a_bad_link_in_a_new_tab_brings_back_the_kept_work(page, server, ending, cause):
    visit(page, link(server, examples.project("student")))
    shows(page, "Student")
    kept(page)
    other = page.context.new_page()
    other.goto(f"{server}/solve{ending}")
    expect(other.locator(".mdp-messages p")).to_contain_text(cause)
    shows(other, "Student")
    expect(headline(other)).to_be_visible()
    expect(other).to_have_url(f"{server}/solve")
