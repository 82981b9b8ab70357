"""Showing a stage: the headline row with its controls, the stage itself, and the "More" pills."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from mdpcore import examples
from mdpcore.figures.stage import Rich, Span, Stage, spans
from mdpcore.project import Project
from mdpcore.project.edits import talks
from mdpcore.project.views import View
from pages.ui.controls import sections, widgets
from pages.ui.controls.widgets import Control
from pages.ui.server import putting_off
from pages.ui.shell import exporting, navigation, offers
from pages.ui.sync import channel, session
from pages.ui.text import as_html, plain

MAIN = "stage"
UNSEEN = "unseen"
ABOUT = "About this example"


class Top:
    """The headline row. Make it before computing, so that its controls stay in reach if that fails."""

    def __init__(self, controls: Sequence[Control] = ()) -> None:
        row = st.container(key="top", horizontal=True, vertical_alignment="center", gap="xsmall")
        self._headline = row.container()
        self._right = row.container(
            horizontal=True, width="content", vertical_alignment="center", gap="xsmall"
        )
        with self._right:
            widgets.show([*controls, *sections.menu(session.project())], "controls")

    def headline(self, text: Rich, partial: bool = False) -> None:
        self._headline.html(
            f'<h1 class="mdp-headline" aria-busy="{str(partial).lower()}">{as_html(text)}</h1>'
        )

    def show(self, stage: Stage, note: str = "") -> None:
        """The main stage, which fills the first screen and can be presented. `note` ends its headline."""
        shown = navigation.page().in_place_of(lambda _: stage, session.project())
        shown = viewed(replace(shown, headline=[*spans(shown.headline), Span(note, "muted")]))
        self._show(shown, partial=False)

    def show_early(self, make: Callable[[Project], Stage], note: str = "") -> None:
        """As `show`, with a partial picture first if `make` puts work off. Slides and exports get none."""
        project = session.project()
        if talks.followed(project) or exporting.is_open(MAIN):
            return self.show(make(project), note)
        with putting_off.allowed() as postponed:
            stage = make(project)
        if not postponed:
            return self.show(stage, note)
        headline: Rich = ["Partial: ", Span(next(iter(postponed.values())).meanwhile, "muted")]
        self._show(viewed(replace(stage, headline=headline)), partial=True)
        putting_off.catch_up(postponed)

    def _show(self, stage: Stage, partial: bool) -> None:
        self.headline(stage.headline, partial)
        with self._right:
            exporting.menu(lambda: stage, MAIN)
        _mount(stage, MAIN, partial=partial)

    def offer(self, example: str, label: str) -> None:
        """An example that has what this model lacks."""
        with self._right:
            offers.tours({example: label})

    def export(self, make: Callable[[], Stage]) -> None:
        """For a page that shows no stage. One is drawn out of sight while the menu is open."""
        with self._right:
            stage = exporting.menu(lambda: viewed(make()), UNSEEN)
        if stage:
            _mount(stage, UNSEEN, height=600)


def inset(stage: Stage, key: str, height: int = 420) -> None:
    """A further stage, under one of the "More" pills. A slide may have it in the main one's place."""
    if stage is navigation.page().lifted(session.project()):
        return
    stage = viewed(stage)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h2 class="mdp-subhead">{as_html(stage.headline)}</h2>')
        exporting.menu(lambda: stage, key)
    _mount(stage, key, height)


def viewed(stage: Stage) -> Stage:
    """As the project's views show it on this page."""
    return exporting.viewed(stage, session.project(), navigation.path())


def _view() -> View:
    return session.project().views.of(navigation.path())


def more(labels: Sequence[str], beside: Sequence[Control] = ()) -> str | None:
    """The row of pills under the first screen, and which of `labels` is open."""
    about = session.project().about
    about = examples.project(about.example).about if about.example in examples.names() else about
    labels = [*labels, ABOUT] if about.description else labels
    pills = [widgets.pills("More", widgets.bind(_view(), "more"), labels)] * bool(labels)
    widgets.show([*beside, *pills], "more")
    chosen = widgets.known(_view().more, labels)
    if chosen != ABOUT:
        return chosen
    st.markdown(plain(about.description), width=800)
    if about.try_this:
        st.markdown(f"**Try this.** {plain(about.try_this)}", width=800)
    if session.project().slides and talks.is_tour(session.project()):
        widgets.show([widgets.button("Take the tour", "show_slide", at=0)], "tour")
    st.caption(plain(about.source))
    return None


def _mount(stage: Stage, key: str, height: int | None = None, partial: bool = False) -> None:
    data = {"key": key, "stage": replace(stage, snippet=""), "height": height, "partial": partial}
    channel.mount("ui/shell/web/stage.js", data, key)
