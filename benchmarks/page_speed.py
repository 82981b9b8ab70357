"""From a widget change to the repainted chart, in Chromium, beside a plain `st.plotly_chart` page.

Each change types a γ that the server has not seen, and presses Enter. The clock runs from that key to the
frame after the last drawing and the end of the run. A drag of the slider is timed apart: the browser answers
it alone. A page's first result is timed from the request for its address.
"""

import argparse
import statistics
import sys
from collections.abc import Sequence
from typing import NamedTuple

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks import plain_page
from benchmarks.timing import duration, print_table
from mdpcore.examples import project
from tests.browser.cluster import running
from tests.browser.harness import AT_REST, free_port, launch_chromium, serve, wait_until_up

EXAMPLES = ("hungry-thirsty", "shortest-path", "world-4x3", "frozen-lake-8x8", "gambler")
WARM_UP = "forest"  # fills the browser's cache, and loads what each server loads late
PLAIN = "Plain page"
PAGES = {"Discount": "discount", "Solve": "solve", "Paths": "paths", "Learn": "learn", "What if": "what-if"}
QUIET_MILLISECONDS = 150

# A diagram alone sends no event, and neither does the plain page, so changes of the drawings count too.
# So does the end of the run, which the last drawing follows.
CLOCK = """
window.clock = { begin: 0, due: 0 };
const drawn = ({ type }) => {
  const now = clock;
  const partial = type === "mdp-drawn" && document.querySelector(".mdp-partial");
  now.due++;
  requestAnimationFrame(() => setTimeout(() => {
    [now.end, now.due] = [performance.now(), now.due - 1];
    if (partial) now.partial ??= now.end;
  }));
};
const begin = ({ timeStamp }) => (window.clock = { begin: timeStamp, due: 0 });
addEventListener("keydown", (event) => event.key === "Enter" && begin(event), true);
addEventListener("input", (event) => event.target.type === "range" && begin(event), true);
addEventListener("mdp-drawn", drawn);
const inDrawing = ({ target, attributeName }) =>
  attributeName === "data-test-script-state" || target.closest?.(".js-plotly-plot, .mdp-stage");
new MutationObserver((changes) => changes.some(inDrawing) && drawn({}))
  .observe(document, { subtree: true, childList: true, attributes: true });
"""
FINISHED = f"""() => clock.end && !clock.due && performance.now() - clock.end > {QUIET_MILLISECONDS}
  && document.body.ariaBusy !== "true" && document.querySelector("{AT_REST}")
  && document.querySelector(".js-plotly-plot, .mdp-stage") && !document.querySelector(".mdp-plot:empty")"""


class Wait(NamedTuple):
    """Seconds to the first new picture, which may be partial, and to the final one."""

    first: float
    final: float


def elapsed(page: Page) -> Wait:
    page.wait_for_function(FINISHED, polling=50)
    expect(page.get_by_test_id("stException")).to_have_count(0)
    return Wait(
        *page.evaluate("[clock.partial ?? clock.end, clock.end].map((at) => (at - clock.begin) / 1000)")
    )


def loaded(page: Page, address: str) -> Wait:
    """From the request for the page, so with Streamlit's own start in the browser."""
    page.goto(address)
    return elapsed(page)


def median(waits: Sequence[Wait]) -> Wait:
    return Wait(*map(statistics.median, zip(*waits, strict=True)))


def typed(page: Page, gamma: float) -> Wait:
    box = page.get_by_label("γ, typed")
    box.fill(f"{gamma:.3f}")
    page.wait_for_timeout(QUIET_MILLISECONDS)  # or what the typing itself causes would count
    box.press("Enter")
    return elapsed(page)


def dragged(page: Page, gamma: float) -> Wait:
    move = "(slider, at) => { slider.value = at; slider.dispatchEvent(new Event('input')); }"
    page.get_by_role("slider", name="Discount γ").evaluate(move, gamma)
    return elapsed(page)


def cells(waits: dict[str, Wait]) -> list[str]:
    def cell(wait: Wait) -> str:
        yardstick = waits[PLAIN].final
        return " → ".join(f"{duration(each)} ({each / yardstick:.2f})" for each in dict.fromkeys(wait))

    return [duration(waits[PLAIN].final), *(cell(waits[title]) if title in waits else "" for title in PAGES)]


def measure(page: Page, addresses: dict[str, str], example: str, changes: int) -> tuple[list[str], list[str]]:
    """The example's row of first results, and its row of changes."""
    opened, changed = {}, {}
    for number, (title, address) in enumerate(addresses.items()):
        if title == "What if" and not project(example).draft.parameters:
            continue
        own = number / 1000  # or a page would find another page's results in the cache
        opened[title] = loaded(page, f"{address}?example={example}&gamma={0.78 + own:.3f}")
        changed[title] = median([typed(page, 0.8 + own + 0.021 * at) for at in range(changes)])
        if title == "Discount":
            drag = median([dragged(page, 0.5 + at / 20) for at in range(changes)])
    return [example, *cells(opened)], [example, *cells(changed), duration(drag.final)]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", default=list(EXAMPLES))
    parser.add_argument("--changes", type=int, default=5, choices=range(1, 10))
    options = parser.parse_args(arguments or [])
    port = free_port()
    plain = f"http://127.0.0.1:{port}"
    with (
        running(plain_page.start(port)),
        serve("--logger.hideWelcomeMessage=true") as app,
        sync_playwright() as playwright,
    ):
        wait_until_up(f"{plain}/_stcore/health")
        addresses = {PLAIN: plain} | {title: f"{app}/{path}" for title, path in PAGES.items()}
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(CLOCK)
        for address in addresses.values():
            loaded(page, f"{address}?example={WARM_UP}")
        rows = [measure(page, addresses, example, options.changes) for example in options.examples]
    header, shares = ["Example", *addresses], "partial → final (and the share of the plain page's time)"
    print_table(f"From the address to the first result: {shares}", header, [first for first, _ in rows])
    print_table(f"A new γ, median: {shares}", [*header, "Drag on Discount"], [later for _, later in rows])


if __name__ == "__main__":
    main(sys.argv[1:])
