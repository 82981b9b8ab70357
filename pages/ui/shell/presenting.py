"""Giving a talk: the slide's line above every page, and what a clicker's presses mean.

They are counted here, since the browser does not know the steps of a slide that it has yet to be sent.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mdpcore import ModelError, examples, words
from mdpcore.figures.stage import Frames, Stage
from mdpcore.project import Project
from mdpcore.project.edits import talks
from mdpcore.project.slides import SlidePage
from pages.ui.server.waiting import Stopped
from pages.ui.shell import navigation, sharing
from pages.ui.sync import channel, components, session
from pages.ui.sync.channel import Place
from pages.ui.sync.choices import turn

KEY = "presenter"


@dataclass(frozen=True)
class Clicker:
    """`stages` is as `navigation.stages` gives it."""

    stages: Mapping[str, Callable[[Project], Stage]]

    @property
    def moves(self) -> tuple[channel.Move, ...]:
        return (self.begin, self.advance, self.jump, self.show_slide, self.add_slide, self.update_slide)

    def add_slide(self, project: Project, page: SlidePage, panel: bool = False) -> Place:
        project = talks.add_slide(project, page, panel)
        return Place(self._with_frame_kept(project, len(project.slides) - 1), page)

    def update_slide(self, project: Project, page: SlidePage, at: int) -> Place:
        return Place(self._with_frame_kept(talks.update_slide(project, page, at), at), page)

    def _with_frame_kept(self, project: Project, at: int) -> Project:
        """A view's choice of frame holds for one result. A slide's must outlast an edit of the model."""
        page = project.slides[at].page
        chosen = project.views.of(page).frames
        if not chosen or (frames := self._frames(talks.show_slide(project, at), page)).story not in chosen:
            return project
        return talks.begin_on(project, at, frames.current if frames.current < frames.count - 1 else -1)

    def show_slide(self, project: Project, _: str, at: int) -> Place:
        project, slide = talks.show_slide(project, at), project.slides[at]
        if slide.frame is not None and (frames := self._frames(project, slide.page)).story:
            frame = slide.frame if slide.frame >= 0 else frames.count - 1
            project = turn(project, slide.page, {frames.story: frame})
        return Place(project, slide.page)

    def begin(self, project: Project, page: str) -> Place:
        """Present keeps to the screen, unless the user's own talk is elsewhere."""
        slide = talks.followed(project)
        if slide and slide.page == page:
            return Place(project, page)
        if not talks.is_tour(project):
            return self.show_slide(project, page, project.views.slide or 0 if slide else 0)
        return Place(talks.following(project, None), page if page in self.stages else next(iter(self.stages)))

    def advance(self, project: Project, page: str, by: int, whole: bool = False) -> Place:
        """One press, forward or back: a step within the page, or with `whole` or at its end, the next."""
        slide = talks.followed(project)
        if not slide and not talks.is_tour(project):
            return self.show_slide(project, page, 0)
        if not whole and (not slide or slide.page == page):
            frames = self._frames(project, page)
            ahead = [stop for stop in self._stops(project, page)[::by] if (stop - frames.current) * by > 0]
            if ahead:
                return Place(turn(project, page, {frames.story: ahead[0]}), page)
        pages = list(self.stages)
        at = (project.views.slide or 0 if slide else pages.index(page) if page in pages else len(pages)) + by
        if not 0 <= at < len(project.slides if slide else pages):
            return Place(project, page)
        if not slide:
            return Place(project, pages[at])
        project, page = self.show_slide(project, page, at)
        if by < 0 and not whole and (stops := self._stops(project, page))[1:]:
            project = turn(project, page, {self._frames(project, page).story: stops[-1]})
        return Place(project, page)

    def jump(self, project: Project, page: str, end: bool) -> Place:
        """To the first or last slide or, without slides, to that step of the page."""
        if talks.followed(project) or not talks.is_tour(project):
            return self.show_slide(project, page, (len(project.slides) - 1) * end)
        frames = self._frames(project, page)
        return Place(turn(project, page, {frames.story: (frames.count - 1) * end}), page)

    def _stops(self, project: Project, page: str) -> list[int]:
        """A slide's steps begin at the frame that it was made on."""
        if talks.followed(project):
            return self._frames(
                self.show_slide(project, page, project.views.slide or 0).project, page
            ).stops()
        return self._frames(project, page).stops(0)

    def _frames(self, project: Project, page: str) -> Frames:
        """A page that has no result has no steps."""
        if page not in self.stages:
            return Frames()
        try:
            return self.stages[page](project).viewed(project.views.of(page)).frames
        except (ModelError, Stopped):
            return Frames()


def close_slide(project: Project, _: str) -> Project:
    return talks.following(project, None)


CHOICES: tuple[channel.Choice, ...] = (
    close_slide,
    talks.word_slide,
    talks.move_slide,
    talks.remove_slide,
)


def show(page: str) -> None:
    """`page` is the open page's path within the app."""
    project = session.project().on_page(navigation.path())
    slide = talks.followed(project)
    data: dict[str, Any] = {
        "count": len(project.slides),
        "own": not talks.is_tour(project),
        "slide": slide and {"at": project.views.slide, "text": slide.text, "then": _sequel(slide.then)},
        "away": bool(slide and slide.page != navigation.path()),
        "gamma": project.gamma,
        "gammaText": f"γ = {words.discount(project.gamma)}",
        "code": sharing.code_for_the_room(page) if components.received(KEY) else None,
    }
    channel.mount("ui/shell/web/presenter.js", data, KEY)


def _sequel(name: str) -> dict[str, Any] | None:
    if name not in examples.names():
        return None
    return {"example": name, "page": examples.project(name).slides[0].page, "slide": 0}
