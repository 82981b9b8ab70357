"""The browser keeps the visitor's work; the server stores nothing.

Each run tells web/keeper.js which model is open. A model travels as two project files: its *text*, sent
once per edit, and its *head* (name, settings and views), which is small. The browser answers only when it has
something to open, so saving causes no rerun.
"""

import hashlib
import uuid
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from mdpcore import ModelError, examples, formats
from mdpcore.project import Project
from mdpcore.project.edits import talks
from mdpcore.project.edits.policies import blank_project
from pages.model import importing
from pages.ui.server import waiting
from pages.ui.server.compute import compute
from pages.ui.shell import navigation, sharing
from pages.ui.shell.messages import tell
from pages.ui.sync import components, session
from pages.ui.sync.session import Workspace

MOST_ROWS = 20_000
MOST_BYTES = 8_000_000  # a text must fit in one message from the browser
MOST_EARLIER = 3  # of those that the browser keeps: held here in case it missed their last edit

KEY = "keeper"


@dataclass
class _Copy:
    """The text of a project's content. It is None past the limits."""

    project: Project
    text: str | None
    revision: str | None
    sent: bool = False


@dataclass
class _Visit:
    """What this session has told its browser. A session that takes over from a lost one takes its `name`."""

    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    told: int = 0
    handled: object = None
    resumed: bool = False
    copies: dict[str, _Copy] = field(default_factory=dict)
    shown: Workspace | None = None


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = _Visit()
    visit: _Visit = st.session_state.visit
    return visit


def _message() -> dict[str, Any]:
    """The browser's message, unless it was handled or is meant for a session that is gone."""
    message, visit = components.received(KEY) or {}, _visit()
    return message if message.get("visit") == visit.name and message["nonce"] != visit.handled else {}


@cache
def _gallery() -> dict[str, str]:
    return {name: examples.project(name).name for name in examples.names()}


def arrive(file: Path | None) -> None:
    """Open the channel, and take over from a lost session. Call it before anything reads the project."""
    components.mount("ui/sync/web/keeper.js", {"examples": _gallery(), "fromFile": bool(file)}, KEY)
    message, visit = components.received(KEY) or {}, _visit()
    if "resume" in message and message["visit"] != visit.name:
        sharing.pass_over_address()
        _open(message["resume"])
        visit.name, visit.resumed = message["visit"], True
    if pressed := _message().get("pressed"):
        waiting.press(pressed)
    if file and not visit.resumed:
        importing.open_file(file)
    sharing.follow_address()


def apply_changes() -> None:
    """Do what the browser asks. Call it once the commands for the open model have been obeyed."""
    message, visit = _message(), _visit()
    if "open" in message:
        _open(message["open"])
    if "forget" in message:
        session.forget(message["forget"])
    if "resend" in message:
        visit.copies.clear()
    # Last, and all of the above can be repeated: a newer run may cut this one short at any point.
    visit.handled = message.get("nonce", visit.handled)
    if page := message.get("open", {}).get("page"):
        navigation.go_to(page)


def _open(wanted: dict[str, Any]) -> None:
    current, identity = session.workspace(), uuid.UUID(wanted["identity"]).hex
    if identity == current.identity:
        return
    try:
        opened = next((other for other in current.earlier if other.identity == identity), None) or Workspace(
            _project(wanted), wanted.get("example"), identity, acknowledged=wanted.get("acknowledged") or 0
        )
    except ModelError as error:
        tell(error.problems[0].message)
    except waiting.Stopped as stopped:
        tell(stopped)
    else:
        session.switch_to(opened)


def _project(wanted: dict[str, Any]) -> Project:
    if "link" in wanted:
        return compute(importing.checked_link, wanted["link"])
    if wanted.get("blank"):
        return blank_project()
    if wanted.get("example"):
        content = examples.project(wanted["example"])
        content = talks.show_slide(content, wanted["slide"]) if "slide" in wanted else content
    elif wanted.get("text"):
        content = formats.parse_project(wanted["text"], "The browser's copy")
    else:
        raise ModelError(
            "The model that was open was too large for the browser to keep. Open its file again."
        )
    draft = replace(content.draft, origins=wanted["origins"]) if wanted.get("origins") else content.draft
    if wanted.get("ids") and len(wanted["ids"]) == len(draft.rows):
        # Edits that were on their way when the session was lost name rows by these ids.
        draft = replace(draft, rows=draft.rows.set_axis(pd.Index(wanted["ids"], dtype="int64")))
    head = formats.parse_project(wanted["head"], "The browser's copy") if "head" in wanted else content
    return sharing.with_head(replace(content, draft=draft), head)


def finish() -> None:
    """Call it at the end of each run that was not cut short."""
    visit, current = _visit(), session.workspace()
    if current is not visit.shown:
        components.mount("ui/sync/web/keeper.js", news(), "keeper-late")
    for other in [other for other in current.earlier if _copy(other).text][:-MOST_EARLIER]:
        session.forget(other.identity)
        visit.copies.pop(other.identity, None)
    for copy in list(visit.copies.values()):
        copy.sent = True


def news() -> dict[str, Any]:
    visit, current = _visit(), session.workspace()
    visit.told, visit.shown = visit.told + 1, current
    held = {other.identity: other for other in (*current.earlier, current)}
    visit.copies = {identity: copy for identity, copy in visit.copies.copy().items() if identity in held}
    return {
        "visit": visit.name,
        "number": visit.told,
        "handled": visit.handled,
        "query": sharing.example_query(current),
        "mostRows": MOST_ROWS,
        "models": [_described(other) for other in held.values()],
    }


def _described(held: Workspace) -> dict[str, Any]:
    project, draft = held.project, held.project.draft
    model: dict[str, Any] = {
        "identity": held.identity,
        "acknowledged": held.acknowledged,
        "name": project.name,
        "example": held.unedited_example,
        "head": formats.project_text(sharing.head(project)),
    }
    if model["example"]:
        return model
    copy = _copy(held)
    model |= {"settings": formats.project_text(sharing.head(project).without_views)}
    model |= {"revision": copy.revision, "states": len(draft.state_names), "edited": bool(held.past)}
    if copy.text and not copy.sent:
        # With what a file leaves out, and an edit that is under way needs.
        model["content"] = {"text": copy.text, "ids": draft.rows.index.tolist(), "origins": draft.origins}
    return model


def _copy(held: Workspace) -> _Copy:
    project, copies = held.project, _visit().copies
    copy = copies.get(held.identity)
    if copy and all(
        getattr(copy.project, name) is getattr(project, name) for name in ("draft", "policies", "slides")
    ):
        return copy
    copy = _Copy(project, None, None)
    if max(len(project.draft.rows), len(project.draft.states) // 2) <= MOST_ROWS:
        text = formats.project_text(
            Project(project.draft, project.policies, about=project.about, slides=project.slides)
        )
        if len(encoded := text.encode()) <= MOST_BYTES:
            copy = _Copy(project, text, hashlib.sha256(encoded).hexdigest())
    copies[held.identity] = copy
    return copy
