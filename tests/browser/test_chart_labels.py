"""No label touches a curve or another label, on any chart of the gallery."""

from playwright.sync_api import expect

from mdpcore import examples
from tests.browser.harness import go_to, open_model, settle, visit
from tests.browser.keeping import shows
from tests.browser.labels import charts, touching, unnamed


def faults_in_both_sizes(page, place):
    faults = []
    for mode in ("normal", "presenting"):
        faults += [f"{place}, {mode}: {fault}" for fault in touching(page) + unnamed(page)]
        page.evaluate("document.documentElement.classList.toggle('mdp-presenting')")
    return faults


def test_labels_stand_clear_on_every_slide(page, server):
    visit(page, server)
    faults = []
    for example in examples.names():
        go_to(page, "Examples")
        page.locator(f"[data-example={example}]").click()
        for at, slide in enumerate(examples.project(example).slides):
            if at:
                page.locator(".mdp-line .mdp-onward").click()
            expect(page.locator(".mdp-line p")).to_have_text(slide.text)
            link = page.get_by_test_id("stTopNavLink").filter(has_text=slide.page.replace("-", " "))
            expect(link).to_have_attribute("aria-current", "page")
            settle(page)
            expect(page.locator("[data-stale=true]")).to_have_count(0)
            if slide.page in ("discount", "what-if"):
                expect(page.locator(".mdp-plot").first).to_be_visible()
            faults += faults_in_both_sizes(page, f"{example}, slide {at + 1}")
    assert faults == []


def test_labels_stand_clear_on_every_examples_pages(page, server):
    visit(page, server)
    faults = []
    for example in examples.names():
        open_model(page, examples.project(example).name)
        shows(page, examples.project(example).name)
        for title in ("Learn", "Discount", "What if"):
            go_to(page, title)
            if title != "What if":  # which may have nothing to vary
                expect(page.locator(".mdp-plot").first).to_be_visible()
            faults += faults_in_both_sizes(page, f"{example}, {title}")
    assert faults == []


def test_a_label_on_a_curve_or_on_another_would_be_noticed(page, server):
    visit(page, f"{server}/discount?example=hungry-thirsty")
    (chart,) = charts(page)
    chart.evaluate("""(chart) => {
        const dot = chart.querySelector(".mdp-cursor circle");
        for (const text of chart.querySelectorAll(".mdp-chart-label text"))
            for (const axis of "xy") text.setAttribute(axis, dot.getAttribute(`c${axis}`));
    }""")
    assert {'"Compulsive" touches a curve', '"Compulsive" touches "Regular"'} <= set(touching(page))


def test_a_name_stands_much_nearer_to_its_own_curve_than_to_another(page, server):
    distances = """(name) => {
        const box = name.getBoundingClientRect();
        const outside = (at, low, high) => Math.max(0, low - at, at - high);
        return [...document.querySelectorAll(".scatterlayer .js-line")].map((curve) => {
            const gaps = Array.from({ length: curve.getTotalLength() }, (_, along) => {
                const { x, y } = curve.getPointAtLength(along).matrixTransform(curve.getScreenCTM());
                return Math.hypot(outside(x, box.left, box.right), outside(y, box.top, box.bottom));
            });
            return Math.min(...gaps) - parseFloat(curve.style.strokeWidth) / 2;
        });
    }"""
    visit(page, f"{server}/what-if?example=short-corridor")
    (chart,) = charts(page)
    for at, name in enumerate(["Optimum", "Right with chance p", "Mostly right"]):
        gaps = chart.locator(".mdp-chart-label").get_by_text(name).evaluate(distances)
        assert 1.5 * gaps.pop(at) < min(gaps), name
