"""Presenter mode, exports, every page on every example, and labels that try to be markup."""

import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from mdpcore import examples, read
from mdpcore.model.table import text_table
from mdpcore.project import Project
from mdpcore.project.draft import Draft
from mdpcore.project.parts import Parameter
from tests.browser.harness import go_to, headline, settle, visit
from tests.browser.stages import download, open_export, open_project, panel, run_snippet

RESULT_PAGES = ["Learn", "Paths", "Discount", "Solve", "What if"]
LABELS = ["<b>x</b>", "![x](y)", "$a$", "=1+1", "01", "1", "NA", "状态"]


def test_presenting_shows_the_picture_alone_and_follows_keys(page, server):
    visit(page, f"{server}/discount?example=hungry-thirsty")
    expect(panel(page, "table")).to_be_visible()
    page.get_by_role("button", name="Present").click()
    expect(panel(page, "table")).to_be_hidden()
    box = page.locator(".st-key-stage .mdp-stage").bounding_box()
    assert box["width"] > 1200 and 580 < box["height"] < 720 - box["y"]
    page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator(".mdp-presenter")).to_contain_text("γ = 0.89")
    page.keyboard.press("ArrowUp")
    expect(panel(page, "scene")).to_contain_text("γ = 0.90")
    page.keyboard.press("Escape")
    expect(panel(page, "table")).to_be_visible()


def test_charts_save_as_pictures_and_data(page, server):
    visit(page, f"{server}/discount?example=hungry-thirsty")
    expect(panel(page, "chart")).to_contain_text("both worth 4")
    open_export(page)
    for position, text in ((0, "both worth 4"), (2, "2.103"), (3, "CE: −2")):
        svg = download(page, page.get_by_role("button", name="SVG").nth(position))
        assert text in "".join(ElementTree.fromstring(svg).itertext())
    picture = Image.open(io.BytesIO(download(page, page.get_by_role("button", name="PNG").first)))
    title = np.array(picture.convert("L"))[:100, :600]
    assert picture.width > 2000
    assert (title < 100).sum() > 1000
    data = pd.read_csv(
        io.BytesIO(download(page, page.get_by_role("button", name="CSV").first)), index_col="γ"
    )
    assert data.loc[0.5, "Compulsive"] == pytest.approx(8 / 7)


def test_the_report_works_alone_with_no_network(page, new_page, server, tmp_path):
    visit(page, f"{server}/discount?example=overhaul")
    open_export(page)
    (tmp_path / "report.html").write_bytes(download(page, page.get_by_role("button", name="Report (.html)")))
    reader = new_page(offline=True)
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.locator(".mdp-panel-chart")).to_contain_text("γ ≈ 0.9509")
    expect(reader.locator("main > table").last).to_contain_text("overhaul")
    attached = download(reader, reader.get_by_role("link", name="overhaul.json"))
    assert read(attached).fingerprint == examples.load("overhaul").fingerprint
    reader.get_by_role("tab", name="Shortfall").click()
    expect(reader.locator(".mdp-cursor")).to_contain_text("18.6")


def test_a_project_draws_itself_in_a_notebook(page):
    page.set_content(examples.project("hungry-thirsty")._repr_html_())
    expect(page.frame_locator("iframe").locator("svg")).to_contain_text("CE: −2")


@pytest.mark.parametrize(
    ("path", "printed"),
    [
        ("discount?example=hungry-thirsty", "Compulsive 12.1033"),
        ("solve?example=world-4x3", "0.7053"),
        ("what-if?example=bridge", "0.01695"),
    ],
)
def test_the_snippet_prints_the_numbers_of_the_page(page, server, path, printed):
    visit(page, f"{server}/{path}")
    open_export(page)
    assert printed in run_snippet(page)


@pytest.mark.parametrize("example", examples.names())
def test_every_page_shows_every_example(page, server, example):
    visit(page, f"{server}/?example={example}")
    for title in RESULT_PAGES:
        go_to(page, title)
        expect(headline(page)).to_be_visible()
        if title != "What if" or examples.project(example).draft.parameters:
            expect(page.locator(".st-key-stage svg").first).to_be_visible()
        settle(page)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_labels_show_as_typed_on_every_page_and_in_exports(page, server):
    rows = [(state, LABELS[0], LABELS[at - 1], "1", "p") for at, state in enumerate(LABELS)]
    rows += [(state, LABELS[1], LABELS[at - 2], "1", str(at % 3)) for at, state in enumerate(LABELS)]
    draft = Draft(text_table(rows), parameters={"p": Parameter("1", "0", "3")})
    policies = {action: dict.fromkeys(LABELS, action) for action in LABELS[:2]}
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    open_project(page, f"{server}/", Project(draft, policies, name=LABELS[1]))
    for title in RESULT_PAGES:
        go_to(page, title)
        for label in LABELS:
            expect(panel(page, "scene").get_by_text(label, exact=True).first).to_be_attached()
        for pill in page.locator(".st-key-more [role=radio]").all():
            pill.click()
            expect(pill).to_have_attribute("aria-checked", "true")
            settle(page)
            expect(
                page.locator("b", has_text="x").filter(has_not_text="<b>").filter(has_not_text="![")
            ).to_have_count(0)
    go_to(page, "Discount")
    expect(panel(page, "chart")).to_contain_text(LABELS[0])
    open_export(page)
    svg = ElementTree.fromstring(download(page, page.get_by_role("button", name="SVG").nth(3)))
    assert set(LABELS) <= set(svg.itertext())
    assert b"<b>x</b>" not in download(page, page.get_by_role("button", name="Report (.html)"))
    assert not [address for address in asked if address.endswith("/y")]
