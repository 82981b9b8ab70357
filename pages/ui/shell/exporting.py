"""Taking things away: the Save menu for the model, the talk's file, and each stage's Export menu."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

import pandas as pd
import streamlit as st

from mdpcore import ModelError, formats
from mdpcore.figures.documents import report, talk
from mdpcore.figures.stage import Panel, Stage, at_frame
from mdpcore.formats.limits import MOST_BYTES
from mdpcore.project import Project
from mdpcore.project.draft import Draft
from pages.ui.controls import sections
from pages.ui.server import assets
from pages.ui.server.compute import compute
from pages.ui.server.jobs import LARGE_ROWS
from pages.ui.shell import navigation
from pages.ui.shell.presenting import Clicker
from pages.ui.sync import session
from pages.ui.text import plain

QUICK_ROWS = 100_000

Content = TypeVar("Content")


def file_name(*parts: str) -> str:
    """A name that every system accepts, without an ending."""
    return re.sub(r"[\W_]+", "-", " ".join(parts).lower()).strip("-")[:80] or "model"


def _download(label: str, data: str | bytes | Callable[[], str | bytes], name: str, key: str) -> None:
    st.download_button(label, data, name, key=key, on_click="ignore")


def save_menu() -> None:
    project = session.project()
    menu = st.popover("Save", key="save", on_change="rerun")
    if not menu.open:
        return
    with menu:
        _save("Project", "json", formats.project_text, project)
        st.caption("The whole project: the drawing, rules, parameters, policies and settings.")
        if project.draft.script is not None:
            _download("Script (.mdp)", project.draft.script, f"{file_name(project.name)}.mdp", "save-mdp")
            if project.draft.checked.problems:
                return
        large = project.draft.size > QUICK_ROWS
        with st.container(horizontal=True):
            as_job = project.draft.size > LARGE_ROWS and project.draft.script is not None
            _save("Table", "csv", _script_csv if as_job else formats.table_csv, project.draft)
            if not large:
                _save("Table", "xlsx", formats.table_xlsx, project.draft)
        limit = f" Past {MOST_BYTES // 2**20} MB they open in other programs, but not here." if large else ""
        st.caption(f"The moves alone, with the rules written out.{limit}")


def _script_csv(draft: Draft) -> bytes:
    """Written only after the click, since few want it, but within a job's budgets."""
    return compute(formats.table_csv, draft)


def _save(what: str, ending: str, write: Callable[[Content], str | bytes], content: Content) -> None:
    """A large model is written before the click, since a download has no way to say that it is too large."""
    project, make = session.project(), partial(write, content)
    try:
        data = make if len(project.draft.rows) <= QUICK_ROWS else compute(write, content)
    except ModelError as error:
        st.warning(plain(str(error)))
    else:
        _download(f"{what} (.{ending})", data, f"{file_name(project.name)}.{ending}", f"save-{ending}")


def viewed(stage: Stage, project: Project, page: str) -> Stage:
    """As the project's views show it on that page."""
    section = sections.section_of(project)
    return replace(stage.viewed(project.views.of(page)), section=section._asdict() if section else None)


def talk_button() -> None:
    project = session.project()
    make = partial(talk_file, project, navigation.stages())
    _download("Talk (.html)", make, f"{file_name(project.name, 'talk')}.html", "save-talk")


def talk_file(project: Project, stages: Mapping[str, Callable[[Project], Stage]]) -> str:
    """A slide with no result says why, as its page does."""
    slides = []
    for at, slide in enumerate(project.slides):
        shown = project
        try:
            shown = Clicker(stages).show_slide(project, slide.page, at).project
            stage = viewed(stages[slide.page](shown), shown, slide.page)
        except ModelError as error:
            stage = Stage(error.problems[0].message, [])
        slides.append((slide.text, shown.on_page(slide.page), stage))
    return talk(project.name, slides, assets.fonts())


def is_open(key: str) -> bool:
    """Whether the Export menu with that key is. It can be asked before the menu is shown."""
    return bool(st.session_state.get(f"export-{key}"))


def menu(make: Callable[[], Stage], key: str) -> Stage | None:
    """`make` gives the stage as viewed, so that every file holds what is on the screen. None while shut."""
    popover = st.popover("Export", key=f"export-{key}", on_change="rerun")
    if not popover.open:
        return None
    project, stage = session.project().on_page(navigation.path()), make()
    snippet = full_snippet(str(stage.snippet), project, session.unedited_example())
    with popover:
        for panel in stage.panels():
            if panel.name:
                _panel_row(panel, stage.frames.current, key, file_name(project.name, panel.name))
        name = f"{file_name(project.name, navigation.path(), 'report')}.html"
        _download("Report (.html)", partial(report_file, stage, project, snippet), name, f"report-{key}")
        name = f"{file_name(project.name, navigation.path())}.html"
        make_view = partial(talk, project.name, [("", project, stage)], assets.fonts())
        _download("This view, to embed (.html)", make_view, name, f"view-{key}")
        frame = f'<iframe src="{name}" style="width: 100%; height: 600px; border: 0"></iframe>'
        st.caption("Put that file beside a course page or web slides, and add")
        st.code(frame, None, width=560)
        if snippet:
            st.caption("The same numbers in Python")
            st.code(snippet, width=560)
    return stage


def report_file(stage: Stage, project: Project, snippet: str) -> str:
    """With the file that the snippet opens, unless that is large. A talk is not passed on."""
    attached = None
    if len(project.draft.rows) <= QUICK_ROWS:
        attached = f"{file_name(project.name)}.json", formats.project_text(replace(project, slides=()))
    return report(stage, project, snippet, assets.fonts(), attached)


def full_snippet(body: str, project: Project, example: str | None) -> str:
    """A stage's snippet, after the lines that open its project."""
    if not body:
        return ""
    if example:
        opening = f"project = mdpcore.examples.project({example!r})"
    else:
        opening = f"project = mdpcore.read_project('{file_name(project.name)}.json')  # from Save, Project"
    return f"import mdpcore\n\n{opening}\n{body.strip()}\n"


def _panel_row(panel: Panel, frame: int, key: str, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.text(panel.name, width=220)
        if panel.kind not in ("table", "text"):
            # The browser draws the pictures, so it also saves them: see web/stage.js.
            target = (
                f'data-mdp-stage="{key}" data-mdp-panel="{html.escape(panel.name)}" data-mdp-file="{name}"'
            )
            for kind in ("svg", "png"):
                button = f'<button class="mdp-button" data-mdp-save="{kind}" {target}>{kind.upper()}</button>'
                st.html(button, width="content")
        if panel.data:
            _download(
                "CSV", partial(_as_csv, at_frame(panel.data, frame)), f"{name}.csv", f"csv-{key}-{panel.name}"
            )


def _as_csv(data: Callable[[], pd.DataFrame]) -> bytes:
    return formats.csv_bytes(data())
