"""The row of pages, and the ways from one to another. A page is known by its path in the address."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from mdpcore import ModelError
from mdpcore.figures.stage import Stage
from mdpcore.project import Project
from mdpcore.project.edits import talks

HOME = "model"

Panels = Mapping[str, Callable[[], Stage]]


@dataclass(frozen=True)
class Page:
    """`choices` are the commands that only this page gives; see `sync.channel.Choice`.

    With a `stage`, which is its first screen for any project, it can be presented and put on a slide.
    So can each of the `panels` that it has under More, by its label.
    """

    title: str
    show: Callable[[], None]
    choices: Sequence[Callable[..., Project]] = ()
    stage: Callable[[Project], Stage] | None = None
    panels: Callable[[Project], Panels] = lambda _: {}

    @property
    def path(self) -> str:
        return self.title.lower().replace(" ", "-")

    def lifted(self, project: Project) -> Stage | None:
        """The panel that the followed slide shows, unless it is gone. One that is at fault says why."""
        label = talks.lifted(project, self.path)
        make = self.panels(project).get(label) if label else None
        try:
            return make() if make else None
        except ModelError as error:
            return Stage(error.problems[0].message, [])

    def in_place_of(self, first_screen: Callable[[Project], Stage], project: Project) -> Stage:
        """A slide's panel comes whole, since its tables may be all that it has."""
        if not (stage := self.lifted(project)):
            return first_screen(project)
        columns = [
            replace(column, panels=[replace(panel, aside=False) for panel in column.panels])
            for column in stage.columns
        ]
        return replace(stage, columns=columns)


def choose(pages: Sequence[Page]) -> st.Page:
    """Show the row of pages, and return the open one."""
    st.session_state.pages = {
        page.path: st.Page(page.show, title=page.title, url_path=page.path, default=page.path == HOME)
        for page in pages
    }
    st.session_state.described = {page.path: page for page in pages}
    chosen = st.navigation(list(st.session_state.pages.values()), position="top")
    st.session_state.path = chosen.url_path or HOME
    return chosen


def path() -> str:
    """That of the open page."""
    return str(st.session_state.path)


def page() -> Page:
    """The open one."""
    described: Page = st.session_state.described[path()]
    return described


def stages() -> dict[str, Callable[[Project], Stage]]:
    """What each page that can be presented shows, in their order."""
    pages = st.session_state.described.values()
    return {page.path: partial(page.in_place_of, page.stage) for page in pages if page.stage}


def title(path: str) -> str:
    return str(st.session_state.pages[path].title)


def go_to(path: str) -> None:
    st.switch_page(st.session_state.pages[path])


def link_to(path: str, label: str) -> None:
    st.page_link(st.session_state.pages[path], label=label)
