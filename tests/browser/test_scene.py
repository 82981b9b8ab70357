"""How scenes are drawn, on a bare page with the app's styles and fonts."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mdpcore import examples, solve
from mdpcore.figures.scene import Overlay, build_scene
from mdpcore.model.policy import as_policy
from mdpcore.model.table import text_table
from mdpcore.project.draft import Draft
from mdpcore.project.grid import blank_grid, resize
from pages.ui.server import assets

GRAPHS = [name for name in examples.names() if build_scene(examples.project(name).draft)["kind"] == "graph"]

MOUNT = """async ([scene, options, width, height]) => {
  await document.fonts.load('16px "Source Sans"');
  const { mountScene } = await import("/scene/mount.js");
  const box = document.querySelector("div");
  Object.assign(box.style, { width: `${width}px`, height: `${height}px` });
  window.picture?.destroy();
  window.picture = mountScene(box, { ...options, onPick: (state) => (window.picked = state) });
  picture.update((window.scene = JSON.parse(scene)));
}"""

# Measured on the drawn elements, so that it owes nothing to the code that placed them.
OVERLAPS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const points = (path) => {
    const length = path.getTotalLength();
    const steps = Array.from({ length: Math.ceil(length / 2) }, (_, at) => path.getPointAtLength(2 * at));
    return steps.map(({ x, y }) => ({ x, y }));
  };
  const links = all(".mdp-link").map((link) => ({
    name: link.textContent, data: link.dataset, points: points(link.querySelector(".mdp-hit")),
  }));
  const labels = all(".mdp-label").filter((label) => label.textContent).map((label) => {
    const { x, y, width, height } = label.getBBox();
    const capitals = 0.8 * parseFloat(getComputedStyle(label).fontSize);
    const [top, bottom] = [y + (height - capitals) / 2, y + (height + capitals) / 2];
    return { name: label.textContent, data: label.dataset, left: x, right: x + width, top, bottom };
  });
  const nodes = all(".mdp-body");
  const rims = nodes.flatMap(points);
  const covers = (box, { x, y }) => x > box.left && x < box.right && y > box.top && y < box.bottom;
  const found = [];
  labels.forEach((a, at) => {
    for (const b of labels.slice(0, at)) {
      const meet = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (meet) found.push([a.name, b.name]);
    }
    for (const link of links) {
      const inItsGap = "inline" in a.data && a.data.rows === link.data.rows;
      if (!inItsGap && link.points.some((point) => covers(a, point))) found.push([a.name, link.name]);
    }
    if (rims.some((point) => covers(a, point))) found.push([a.name, "a node"]);
  });
  links.forEach((a, at) => {
    const inner = a.points.slice(2, -2);
    if (nodes.some((node) => inner.some((each) => node.isPointInFill(each)))) found.push([a.name, "a node"]);
    for (const b of links.slice(0, at)) {
      const shared = inner.filter((p) => b.points.some((q) => Math.hypot(p.x - q.x, p.y - q.y) < 2));
      if (shared.length > 12) found.push([a.name, b.name]);
    }
  });
  return found;
}"""


@pytest.fixture
def draw(page):
    folder = assets.FIGURES
    html = f"<meta charset=utf-8><style>{assets.fonts()}{assets.styles().decode()}</style><div></div>"
    page.route("http://localhost/", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.route("**/*.js", lambda route: route.fulfill(path=folder / urlsplit(route.request.url).path[1:]))
    page.goto("http://localhost/")

    def draw(draft, overlays=(), size=(640, 400), **options):
        page.evaluate(MOUNT, [json.dumps(build_scene(draft, overlays)), options, *size])

    return draw


def solved(draft):
    solution = solve(draft.mdp, 0.9)
    return [Overlay(policy=solution.best, colour="policy-0", values=solution.values.array)]


def labels(page):
    return sorted(filter(None, page.locator("[data-part=label]").all_text_contents()))


def test_nothing_overlaps_in_the_editor(page, draw):
    for name in GRAPHS:
        draw(examples.project(name).draft, autoFit=False)
        assert page.evaluate(OVERLAPS) == [], name


@pytest.mark.parametrize("size", [(400, 260), (1200, 560)])
def test_every_example_fits_a_panel_legibly(page, draw, size):
    for name in GRAPHS:
        draft = examples.project(name).draft
        if len(draft.state_names) > size[0] / 20:  # too many for that width, so it asks to be zoomed
            continue
        draw(draft, solved(draft), size)
        assert page.evaluate(OVERLAPS) == [], name
        assert page.evaluate("picture.view.get().zoom") > 0.6, name
        assert "unlabelled" not in page.locator(".mdp-caption").text_content(), name
        box = page.evaluate("document.querySelector('.mdp-picture').getBoundingClientRect().toJSON()")
        assert box["width"] < size[0] * 1.08 and box["height"] < size[1] * 1.08, name


def test_the_check_sees_an_overlap(page, draw):
    rows = [("a", "one", "b", "", ""), ("c", "other", "d", "", "")]
    stacked = Draft(text_table(rows)).placed({"a": (0, 0), "b": (60, 0), "c": (30, 0), "d": (90, 0)})
    draw(stacked, autoFit=False)
    assert page.evaluate(OVERLAPS)


def test_plain_opposite_arrows_are_one_line(page, draw):
    draw(examples.project("shortest-path").draft)
    expect(page.locator("[data-part=arrow]")).to_have_count(7)
    expect(page.locator("[data-part=arrow] .mdp-head")).to_have_count(0)
    assert labels(page) == ["+100"]


def test_several_outcomes_have_a_stem_and_branches(page, draw):
    draw(examples.project("two-states").draft)
    expect(page.locator("[data-part=stem]")).to_have_attribute("data-rows", "0 1")
    assert labels(page) == ["50%: +5", "50%: +5", "leave: +10", "stay", "wait: −1"]


def test_many_actions_that_differ_only_in_name_are_drawn_as_one(page, draw):
    draft = examples.project("maximisation-bias").draft
    policy = as_policy(draft.mdp, {"A": "left", "B": "bet 7"})
    draw(draft, [Overlay(policy=policy.probabilities)])
    assert labels(page) == ["1/2: +0.9", "1/2: −1.1", "bet 1 and 9 more", "left", "right"]
    expect(page.locator(".mdp-strong").filter(has_text="bet")).to_have_count(1)
    assert len(page.locator("[data-part=stem]").get_attribute("data-rows").split()) == 20


def test_a_few_such_actions_and_one_that_differs_keep_their_arrows(page, draw):
    rows = [("a", name, "b", "", "1") for name in "wxyz"]
    draw(Draft(text_table(rows[:3])))
    assert labels(page) == ["w: +1", "x: +1", "y: +1"]
    draw(Draft(text_table([*rows, ("a", "v", "b", "", "2")])))
    assert labels(page) == ["v: +2", "w and 3 more: +1"]


def test_labels_show_as_typed(page, draw):
    names = ["<b>x</b>", "![x](y)", "$a$", "=1+1", "01", "1", "状态"]
    draw(Draft(text_table([(name, name, "NA", "", "") for name in names])), autoFit=False)
    assert page.locator(".mdp-name").all_text_contents() == [*names, "NA"]
    assert labels(page) == sorted(names)


def test_frames_change_the_picture_and_a_click_picks(page, draw):
    project = examples.project("hungry-thirsty")
    policies = [project.policy(name).probabilities for name in ("Regular", "Compulsive")]
    draw(project.draft, [Overlay(policy=policy) for policy in policies])
    expect(page.locator(".mdp-strong").filter(has_text="E")).to_have_text("E: +1")
    page.evaluate("picture.showFrame(1)")
    expect(page.locator(".mdp-strong").filter(has_text="E")).to_have_text("CE: −2")
    page.locator("[data-part=node][data-state=TU]").click()
    assert page.evaluate("picked") == "TU"


def test_the_agent_walks_to_the_next_cell(page, draw):
    draft = examples.project("cliff-walk").draft
    mdp = draft.mdp
    up = mdp.outcomes(mdp.pairs(mdp.index["r3c0"])[0])[0]
    draw(draft, [Overlay(agent=mdp.index["r3c0"]), Overlay(agent=mdp.index["r2c0"], trail=[int(up)])])
    height = "Number(document.querySelector('.mdp-agent circle').getAttribute('cy')) / 72"
    assert page.evaluate(f"picture.showFrame(1), {height}") > 3
    page.wait_for_function(f"{height} === 2.5")


def test_a_drag_ends_in_the_picture_that_a_fresh_start_gives(page, draw):
    draft = examples.project("taxicab").draft
    curves = "[...document.querySelectorAll('.mdp-hit')].map((path) => path.getAttribute('d')).join()"
    draw(draft.placed({"A": (100, 50)}), autoFit=False)
    fresh = page.evaluate(curves)
    draw(draft, autoFit=False)
    view = page.evaluate("picture.view.get()")
    page.evaluate("Object.assign(scene.nodes[0], { x: 100, y: 50 }), picture.update(scene)")
    page.wait_for_function(f"(fresh) => {curves} === fresh", arg=fresh)
    assert page.evaluate("picture.view.get()") == view


def test_a_large_grid_shows_its_numbers_when_zoomed(page, draw):
    draft = resize(blank_grid(), 100, 100)
    draw(draft, [Overlay(values=range(10_000))])
    expect(page.locator(".mdp-caption")).to_contain_text("zoom in")
    expect(page.locator(".mdp-cell-text")).to_have_count(0)
    point = page.evaluate("picture.view.toClient(72 * 50.5, 72 * 40.5)")
    page.mouse.move(**point)
    page.mouse.wheel(0, -1200)
    expect(page.locator(".mdp-cell-text").filter(has_text="4,050")).to_be_visible()
    page.mouse.click(**point)
    assert page.evaluate("picked") == "r40c50"
