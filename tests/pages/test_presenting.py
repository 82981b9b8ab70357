"""What a slide shows, in the app and in the talk's file."""

from dataclasses import replace
from functools import partial

import pytest

from mdpcore import examples, formats
from mdpcore.figures.stage import to_json
from mdpcore.project.edits import talks
from pages.discount import page as discount
from pages.learn import page as learn
from pages.paths import page as paths
from pages.solve import page as solve
from pages.ui.shell.presenting import Clicker
from pages.ui.sync.choices import turn
from pages.what_if import page as what_if

PAGES = {module.PAGE.path: module.PAGE for module in (learn, paths, discount, solve, what_if)}
CLICKER = Clicker({path: partial(page.in_place_of, page.stage) for path, page in PAGES.items()})
FOREST = examples.project("forest")
PANELS = [(path, label) for path, page in PAGES.items() for label in page.panels(FOREST)]


def shown(project, page):
    return CLICKER.stages[page](project).viewed(project.views.of(page))


def first_slide(project):
    return CLICKER.show_slide(formats.parse_project(formats.project_text(project)), "model", 0).project


@pytest.mark.parametrize(("page", "label"), PANELS)
def test_a_panel_under_more_becomes_a_slide_only_when_asked(page, label):
    project = FOREST.with_view(page, more=label)
    first_screen = to_json(shown(FOREST, page))
    assert to_json(shown(first_slide(CLICKER.add_slide(project, page).project), page)) == first_screen

    on_panel = first_slide(CLICKER.add_slide(project, page, panel=True).project)
    stage = shown(on_panel, page)
    assert stage.headline == PAGES[page].panels(project)[label]().headline
    assert not any(panel.aside for panel in stage.panels())
    assert CLICKER.update_slide(on_panel, page, 0).project.slides[0].panel == label
    for left in (on_panel.with_view(page, more=None), talks.following(on_panel, None)):
        assert to_json(shown(left, page)) == first_screen


def test_a_slide_of_a_panel_that_is_gone_shows_the_first_screen():
    project = first_slide(talks.add_slide(FOREST.with_view("paths", more="Endings"), "paths", panel=True))
    assert to_json(shown(project, "paths")) == to_json(shown(FOREST, "paths"))


def test_a_slide_of_a_panel_at_fault_says_why():
    typed = FOREST.with_view("learn", more=learn.BY_HAND, update_episodes="gone -> away")
    stage = shown(first_slide(talks.add_slide(typed, "learn", panel=True)), "learn")
    assert stage.headline == 'Line 1: the model has no state "gone".' and not stage.columns


def test_a_slide_of_formulas_has_them():
    project = examples.project("hungry-thirsty").with_view("discount", more="Formulas")
    lines = shown(first_slide(talks.add_slide(project, "discount", True)), "discount").panels()[0].content
    assert "1/(1-γ)" in str(lines).replace(" ", "").replace("−", "-")


@pytest.mark.parametrize(("page", "frame"), [("learn", 0), ("solve", 3), ("solve", -1)])
def test_a_slide_keeps_its_frame_when_the_model_is_edited(page, frame):
    project = FOREST.with_view("solve", way="value-iteration")
    frames = shown(project, page).frames
    project = CLICKER.add_slide(turn(project, page, {frames.story: frame % frames.count}), page).project
    edited = first_slide(replace(project, draft=examples.project("hungry-thirsty").draft, policies={}))
    after = shown(edited, page).frames
    assert after.story != frames.story
    assert after.current == frame % after.count
    if frame >= 0:
        assert shown(CLICKER.advance(edited, page, 1).project, page).frames.current == frame + 1
