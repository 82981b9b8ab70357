"""A first start, which compiles behind the page, and a first visit, which fetches little."""

import gzip
import urllib.request

import pytest
from playwright.sync_api import expect

from pages.ui.server import internals
from tests.browser.harness import headline, serve, visit
from tests.browser.stages import panel


def test_a_first_start_shows_the_editor_while_it_compiles(page, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with serve() as server:
        page.goto(server)
        expect(page.locator(".mdp-job")).to_contain_text("Compiling", timeout=120_000)
        page.wait_for_selector("body:has(.mdp-job) .mdp-node")
        expect(headline(page)).to_contain_text("0 → 1 → 2 → 7", timeout=120_000)
        expect(page.locator(".mdp-job")).to_have_count(0)


def test_headline_and_diagram_show_while_plotly_is_held_back(page, server):
    held = []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.goto(f"{server}/discount?example=hungry-thirsty", wait_until="commit")
    expect(headline(page)).to_have_text("Compulsive overtakes Regular at γ = 3/4")
    expect(headline(page)).to_be_visible()
    expect(panel(page, "scene").get_by_text("CE: −2")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(0)
    held[0].continue_()
    expect(panel(page, "chart")).to_contain_text("both worth 4")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_first_visit_gets_scripts_and_styles_compressed_and_no_icon_font(new_page, server, width):
    page, replies = new_page(viewport={"width": width, "height": 720}), []
    page.on("response", lambda reply: replies.append(reply))
    visit(page, f"{server}/discount")
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    texts = [reply for reply in replies if reply.url.endswith((".js", ".css"))]
    assert {reply.headers.get("content-encoding") for reply in texts} == {"br"}
    assert not [reply.url for reply in replies if "MaterialSymbols" in reply.url]


@pytest.mark.parametrize(("accepted", "encoding"), [("gzip, deflate", "gzip"), ("identity", None)])
def test_a_browser_gets_only_an_encoding_that_it_accepts(server, accepted, encoding):
    name, read = next(iter(internals.STATIC_READERS.items()))
    asked = urllib.request.Request(f"{server}/{name}", headers={"Accept-Encoding": accepted})
    with urllib.request.urlopen(asked) as reply:
        assert reply.headers["Content-Encoding"] == encoding
        assert (gzip.decompress if encoding else bytes)(reply.read()) == read()
