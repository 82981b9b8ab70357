"""What our scripts rely on inside Streamlit and Plotly."""

import pytest
from playwright.sync_api import expect

from pages.ui.server.assets import FOLDER, SCRIPTS
from tests.browser.harness import visit
from tests.browser.stages import chart_point

READ = """async (address) => {
    const { streamlit, plotAxes } = await import(address);
    const plot = document.querySelector(".mdp-plot"), { x } = plotAxes(plot);
    const tick = [...plot.querySelectorAll(".xtick text")].find((each) => each.textContent === "0.75");
    const { left, width } = tick.getBoundingClientRect();
    return {
        app: [streamlit.isConnected(), streamlit.isRunning(), streamlit.page().contains(plot)],
        scheme: document.body.style.colorScheme,
        underTick: x.toValue(left + width / 2 - plot.getBoundingClientRect().left - x.offset),
        share: x.toPixel(0.5) / x.length,
    };
}"""


def test_the_state_of_the_app_and_the_axes_of_a_chart_can_be_read(new_page, server):
    page = new_page(color_scheme="dark")
    visit(page, f"{server}/discount?example=hungry-thirsty")
    chart_point(page, 0.5)
    found = page.evaluate(READ, f"{server}/{FOLDER}figures/internals.js")
    assert (found["app"], found["scheme"]) == ([True, False, True], "dark")
    assert (found["underTick"], found["share"]) == pytest.approx((0.75, 0.5), abs=0.01)


CLEAN_UP_TWICE = """async (source) => {
    const file = new Blob([source], { type: "text/javascript" });
    const { default: load } = await import(URL.createObjectURL(file));
    const parent = document.body.appendChild(document.createElement("div"));
    let destroyed = 0;
    parent.mdpMounted = Promise.resolve({ update() {}, destroy: () => destroyed++ });
    const cleanUp = load({ parentElement: parent, data: new TextEncoder().encode("{}") });
    await cleanUp();
    const inUse = destroyed;
    parent.remove();
    await cleanUp();
    return [inUse, destroyed];
}"""


def test_a_component_is_destroyed_only_once_it_has_left_the_page(page):
    assert page.evaluate(CLEAN_UP_TWICE, SCRIPTS["ui/sync/web/loader.js"].read_text(encoding="utf-8")) == [
        0,
        1,
    ]


def test_data_that_is_out_of_date_is_not_shown_even_if_it_comes_last(page, server):
    visit(page, server)
    calls = """async (folder) => {
      const { default: load } = await import(`./${folder}ui/sync/web/loader.js`);
      const parentElement = document.body.appendChild(document.createElement("div"));
      const call = (text) => {
        const message = { script: "ui/shell/web/messages.js", folder, data: [[text, text]] };
        return load({ parentElement, data: new TextEncoder().encode(JSON.stringify(message)) });
      };
      call("Newer");
      (await call("Older"))();
      call("Last");
    }"""
    page.evaluate(calls, FOLDER)
    expect(page.locator(".mdp-messages p")).to_have_text(["Newer", "Last"])
