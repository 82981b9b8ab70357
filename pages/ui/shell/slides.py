"""The Talk menu: adding what is on the screen, and the list of slides."""

import streamlit as st

from mdpcore.project import Project
from mdpcore.project.edits import talks
from pages.ui.controls import widgets
from pages.ui.controls.widgets import Binding, Control, button
from pages.ui.shell import exporting, navigation
from pages.ui.sync import session


def menu() -> None:
    popover = st.popover("Talk", key="talk", on_change="rerun")
    if not popover.open:
        return
    project, fits = session.project(), navigation.path() in navigation.stages()
    rows = [_row(project, at, fits) for at in range(len(project.slides))]
    with popover, st.container(width=720):
        widgets.show([_adder(project), *rows] if fits else rows, "slides")
        if project.slides:
            exporting.talk_button()
        st.caption(
            "These slides are the example’s tour. Your first slide takes their place."
            if project.slides and talks.is_tour(project)
            else "A slide keeps the page, its view, γ and the parameters. Links and files carry the talk."
        )


def _adder(project: Project) -> Control:
    """For the panel that is open, or else the first screen. The new slide's line is typed next."""
    page, own = navigation.page(), 0 if talks.is_tour(project) else len(project.slides)
    below = project.views.of(page.path).more
    panel = bool(below and below in page.panels(project))
    adder = button(f"Add “{below}”" if panel else "Add to talk", "add_slide", panel=panel)
    return adder | {"then": _line_label(own)}


def _line_label(at: int) -> str:
    return f"Line of slide {at + 1}"


def _row(project: Project, at: int, fits: bool) -> Control:
    slide, last = project.slides[at], len(project.slides) - 1
    line = Binding("word_slide", "text", slide.text, {"at": at})
    controls = [
        widgets.text(_line_label(at), line, f"{at + 1}. {slide.panel or navigation.title(slide.page)}")
        | {"placeholder": "A line of your own"},
        button("Show", "show_slide", at=at),
        *[button("Update", "update_slide", "Replace it with what is on the screen", at=at)] * fits,
        button("↑", "move_slide", "Move up", at == 0, at=at, to=at - 1),
        button("↓", "move_slide", "Move down", at == last, at=at, to=at + 1),
        button("×", "remove_slide", "Remove", at=at),
    ]
    return widgets.group(f"Slide {at + 1}", controls)
