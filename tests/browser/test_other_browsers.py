"""The main job in Firefox and WebKit: draw a model, learn it, compare policies and save the chart."""

import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.harness import AT_REST
from tests.browser.other_browsers import firefox, webkit

WATCH = """
window.faults = [];
addEventListener("error", ({ message }) => faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
const address = URL.createObjectURL;
URL.createObjectURL = (file) => (window.lastFile = file, address(file));
HTMLAnchorElement.prototype.click = () => lastFile.text().then((text) => (window.saved = text));
"""


class Visitor:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script
        driver.set_window_size(1300, 900)

    def until(self, condition, wanted):
        wait = WebDriverWait(self.driver, 60, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), f"No {wanted}")

    def find(self, selector, text=""):
        """The first element in sight that holds the text, once the page is at rest."""
        script = f"""const [selector, text] = arguments;
            const atRest = "body.mdp-arrived[aria-busy=false] {AT_REST}";
            return document.querySelector(atRest) &&
                [...document.querySelectorAll(selector)].find((node) =>
                    node.textContent.includes(text) && node.getBoundingClientRect().width)"""
        return self.until(lambda: self.run(script, selector, text), f"{selector} {text}")

    def visit(self, address):
        self.driver.get(address)
        self.run(WATCH)

    def press(self, selector, text=""):
        self.find(selector, text).click()

    def at(self, element, x=0, y=0):
        return ActionChains(self.driver, duration=50).move_to_element_with_offset(element, x, y)

    def state(self, name):
        return self.find(f'.mdp-surface [data-part="ring"][data-state="{name}"]')


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request):
    with request.param() as driver:
        yield Visitor(driver)


def test_a_model_is_drawn_and_learned(visitor, server):
    visitor.visit(server)
    visitor.press("[role=combobox][aria-label=Model]")
    visitor.press("[role=option]", "New blank model")
    visitor.find(".mdp-welcome b")
    for name, place in enumerate([(-200, 60), (0, -80), (200, 60)]):
        visitor.at(visitor.find(".mdp-surface"), *place).double_click().perform()
        visitor.state(name)
    visitor.press(".mdp-inspector button", "Goal")
    visitor.find(".mdp-inspector [aria-pressed=true]", "Goal")
    for source, target, best in ((0, 1, ""), (1, 2, "0 → 1 → 2"), (0, 2, "0 → 2")):
        rim = visitor.at(visitor.state(source), 0, int(0.43 * visitor.state(source).rect["height"]))
        rim.click_and_hold().move_to_element(visitor.state(target)).release().perform()
        visitor.find("h1.mdp-headline", best)
    assert visitor.find(".mdp-body").value_of_css_property("fill") == "rgb(255, 255, 255)"

    visitor.press("[data-testid=stTopNavLink]", "Learn")
    visitor.find("h1.mdp-headline", "worth 100 of a possible 100")
    visitor.find(".mdp-heatmap text", ">99")
    visitor.find(".mdp-chart-label", "Learned")
    assert visitor.run("return faults") == []


def test_policies_are_compared_and_the_chart_is_saved_with_its_fonts(visitor, server):
    visitor.visit(f"{server}/discount?example=hungry-thirsty")
    visitor.find(".mdp-chart-label", "both worth 4")
    strokes = "return [...document.querySelectorAll('.js-line')].map((line) => line.style.stroke)"
    assert {"rgb(0, 114, 178)", "rgb(213, 94, 0)"} <= set(visitor.run(strokes))
    assert visitor.run("return getComputedStyle(document.documentElement, '::before').content") == "none"

    visitor.at(visitor.find(".mdp-plot")).click_and_hold().move_by_offset(-40, 0).release().perform()
    visitor.find(".mdp-panel-scene h2", "γ = 0.4")

    visitor.press("button", "Export")
    visitor.find("[data-testid=stPopoverBody] code", "import mdpcore")  # the menu has its full size
    visitor.press("button", "SVG")
    saved = visitor.until(lambda: visitor.run("return window.saved"), "file")
    assert "both worth 4" in saved
    assert saved.count("@font-face") == saved.count('url("data:') == 2
    assert visitor.run("return faults") == []
