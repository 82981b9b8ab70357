"""One visitor's open project and its undo history."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from mdpcore import examples
from mdpcore.project import Project
from mdpcore.project.edits import talks
from mdpcore.project.edits.renaming import renamed_states
from pages.ui.shell.messages import tell

FIRST_EXAMPLE = "shortest-path"
UNDO_BYTES = 50_000_000
UNDO_STEPS = 200
MOST_EARLIER_ROWS = 4_000_000  # two models of the largest size


@dataclass(frozen=True)
class Workspace:
    """Replaced in one assignment, so that a run cut short never leaves half an edit."""

    project: Project
    example: str | None = None  # the example that was opened
    identity: str = field(default_factory=lambda: uuid.uuid4().hex)  # new for each opened project
    past: tuple[Project, ...] = ()
    future: tuple[Project, ...] = ()
    acknowledged: int = 0  # the last command from the browser that `project` includes
    bound_for: tuple[str, int] | None = None  # the page that a command leads to, and that command's number
    earlier: tuple["Workspace", ...] = ()  # models that were open before; see keeping.py

    @property
    def unedited_example(self) -> str | None:
        if self.example is None:
            return None
        return self.example if _content(self.project) == _content(examples.project(self.example)) else None


def _content(project: Project) -> dict[str, Any]:
    """What an edit changes. Undo covers that and an experiment's lines, but no settings or other views."""
    return {name: getattr(project, name) for name in ("draft", "policies", "name", "slides")}


def _lines(project: Project) -> object:
    return project.views.experiment.lines


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        welcome = talks.show_slide(examples.project(FIRST_EXAMPLE), 0)
        st.session_state.workspace = Workspace(welcome, FIRST_EXAMPLE)
    current: Workspace = st.session_state.workspace
    return current


def project() -> Project:
    return workspace().project


def unedited_example() -> str | None:
    return workspace().unedited_example


def key(name: str) -> str:
    """A widget key that starts afresh with each opened project."""
    return f"{name}-{workspace().identity}"


def open_project(opened: Project, example: str | None = None) -> None:
    switch_to(Workspace(opened, example))


def switch_to(opened: Workspace) -> None:
    """Open another workspace. The one that was open joins the earlier ones, without its undo history."""
    current = workspace()
    left = (
        ()
        if current.unedited_example
        else (replace(current, project=_set_aside(current), past=(), future=(), earlier=(), bound_for=None),)
    )
    earlier = tuple(other for other in (*current.earlier, *left) if other.identity != opened.identity)
    if sum(len(other.project.draft.rows) for other in earlier) > MOST_EARLIER_ROWS:
        advice = "Save one as a file and remove it from the model menu, then try again."
        tell(f"This tab holds too many large models to open another. {advice}")
        return
    st.session_state.workspace = replace(opened, earlier=earlier)


def forget(identity: str) -> None:
    """Drop one of the earlier models."""
    current = workspace()
    earlier = tuple(other for other in current.earlier if other.identity != identity)
    st.session_state.workspace = replace(current, earlier=earlier)


def edit(edited: Project, acknowledged: int = 0, page: str | None = None) -> None:
    """`page` is the one that the command leads to."""
    current = replace(workspace(), bound_for=(page, acknowledged)) if page else workspace()
    if _content(edited) != _content(current.project) or _lines(edited) != _lines(current.project):
        current = replace(current, past=_bounded((*current.past, _set_aside(current))), future=())
    st.session_state.workspace = replace(
        current, project=edited, acknowledged=acknowledged or current.acknowledged
    )


def note_arrival() -> None:
    st.session_state.workspace = replace(workspace(), bound_for=None)


def undo(acknowledged: int) -> None:
    current = workspace()
    if current.past:
        current = _travel(
            current, current.past[-1], current.past[:-1], (_set_aside(current), *current.future)
        )
    st.session_state.workspace = replace(current, acknowledged=acknowledged)


def redo(acknowledged: int) -> None:
    current = workspace()
    if current.future:
        current = _travel(
            current, current.future[0], (*current.past, _set_aside(current)), current.future[1:]
        )
    st.session_state.workspace = replace(current, acknowledged=acknowledged)


def _set_aside(current: Workspace) -> Project:
    """Its project without the model that a script made, which may be large and is quickly made again."""
    kept = current.project
    shared = kept.draft.script is None or (
        current.example and kept.draft is examples.project(current.example).draft
    )
    return kept if shared else replace(kept, draft=replace(kept.draft))


def _travel(now: Workspace, to: Project, past: tuple[Project, ...], future: tuple[Project, ...]) -> Workspace:
    draft = now.project.draft
    unborn = {name: old for name, old in draft.origins.items() if name not in to.draft.state_names}
    restored = talks.with_states_renamed(now.project, unborn | renamed_states(draft, to.draft))
    if _lines(to) != _lines(restored):
        restored = replace(restored, views=replace(restored.views, experiment=to.views.experiment))
    return replace(now, project=replace(restored, **_content(to)), past=past, future=future)


def _bounded(past: tuple[Project, ...]) -> tuple[Project, ...]:
    """The newest steps that fit in UNDO_BYTES, and always the last one."""
    size = 0
    for kept, step in enumerate(reversed(past)):
        size += 200 * (len(step.draft.rows) + len(step.draft.states))  # text and compiled arrays
        if kept and (size > UNDO_BYTES or kept == UNDO_STEPS):
            return past[-kept:]
    return past
