"""Links: making them in the Share menu, and following `?example=`. The browser reads `#model=` itself."""

import os
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from mdpcore import ModelError, examples, formats
from mdpcore.addresses import check_address
from mdpcore.errors import quoted
from mdpcore.planning.arguments import check_seed
from mdpcore.project import About, Project
from mdpcore.project.draft import Draft
from mdpcore.project.edits import talks
from pages.ui.server.compute import compute
from pages.ui.shell.messages import tell
from pages.ui.sync import components, session
from pages.ui.sync.choices import read_gamma
from pages.ui.text import plain

PUBLIC_ADDRESS = os.environ.get("MDP_PUBLIC_ADDRESS", "")
DENSE = 77  # modules across; past it, a code that fills a projector is hard to scan from the back rows
LOCAL = "It works on this computer only. For others, give a public address under Share."


_NO_CONTENT: dict[str, Any] = {"draft": Draft(), "policies": {}, "about": About(), "slides": ()}


def head(project: Project) -> Project:
    """Its name, settings and views alone, which are small."""
    return replace(project, **_NO_CONTENT)


def with_head(project: Project, given: Project) -> Project:
    return replace(given, **{name: getattr(project, name) for name in _NO_CONTENT})


def example_query(workspace: session.Workspace) -> str | None:
    """The query that opens this very project, if it is an unedited example."""
    if not (name := workspace.unedited_example):
        return None
    project, original = workspace.project, examples.project(name)
    changed = [key for key, value in vars(project).items() if value != getattr(original, key)]
    query = {"example": name} | {key: getattr(project, key) for key in ("gamma", "seed") if key in changed}
    if set(changed) - set(query):
        query["view"] = formats.to_token(replace(head(project), name=Project.name))
    return urlencode(query)


def follow_address() -> None:
    """Open the example that the address names, once."""
    name = st.query_params.get("example")
    if name and name != st.session_state.get("followed-example"):
        try:
            session.open_project(_requested(name), name)
        except ModelError as error:
            tell(error)
        pass_over_address()


def pass_over_address() -> None:
    st.session_state["followed-example"] = st.query_params.get("example")


def _requested(name: str) -> Project:
    project = examples.project(name)
    if token := st.query_params.get("view"):
        project = replace(with_head(project, formats.from_token(token)), name=project.name)
    if slide := st.query_params.get("slide"):
        if slide not in map(str, range(1, len(project.slides) + 1)):
            raise ModelError(f"The example has no slide {quoted(slide)}.")
        project = talks.show_slide(project, int(slide) - 1)
    if gamma := st.query_params.get("gamma"):
        project = project.with_gamma(read_gamma(gamma))
    if seed := st.query_params.get("seed"):
        if not (seed.isdecimal() and len(seed) < 30):
            raise ModelError(f"The link's seed {quoted(seed)} is not a whole number.")
        project = replace(project, seed=check_seed(int(seed)))
    return project


def menu(page: str) -> None:
    """`page` is the open page's path within the app."""
    components.mount("ui/shell/web/frame.js", None, "frame")
    popover = st.popover("Share", key="share", on_change="rerun")
    if not popover.open:
        return
    with popover:
        result = st.container(width=440)
        public = st.text_input(
            "Public address",
            PUBLIC_ADDRESS,
            placeholder="Where others reach MDP Explorer, if not here",
            key="public-address",
            persist_state="session",
        )
    with result:
        try:
            code = _code(public, page)
        except ModelError as error:
            st.error(plain(str(error)))
        else:
            components.mount("ui/shell/web/share.js", code, "link")


def code_for_the_room(page: str) -> dict[str, Any]:
    """What the Share menu would show, with any fault as a note."""
    try:
        return _code(st.session_state.get("public-address", PUBLIC_ADDRESS), page)
    except ModelError as error:
        return {"notes": [str(error)]}


def _code(public: str, page: str) -> dict[str, Any]:
    link = f"{_home(public.strip(), page)}/{page}{_ending(session.workspace())}"
    picture, modules = compute(qr_code, link)
    local = [LOCAL] * (urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"))
    caption = local or [link.removeprefix("https://")] * ("#" not in link)
    return {
        "link": link,
        "code": picture,
        "notes": _notes(link, modules) + local,
        "caption": "".join(caption),
    }


def _home(public: str, page: str) -> str:
    if not public:
        here = str(components.received("frame") or st.context.url or "")
        return here.rstrip("/").removesuffix(page).rstrip("/")
    return check_address(public)


def _ending(workspace: session.Workspace) -> str:
    if query := example_query(workspace):
        return f"?{query}"
    # The prose and the tour of the example that it came from would be most of a small model's QR code.
    shared = workspace.project
    if workspace.example:
        shared = replace(shared, about=About(example=workspace.example))
    if talks.is_tour(shared) and not talks.followed(shared):
        shared = replace(shared, slides=())
    return f"#model={compute(formats.to_token, shared)}"


def _notes(link: str, modules: int) -> list[str]:
    notes = ["The link holds the whole model; the server stores nothing."] if "#" in link else []
    if not modules:
        notes.append("The model is too large for a QR code.")
    elif modules > DENSE:
        notes.append("This code is dense: try it from the back row first.")
    return notes


def qr_code(link: str) -> tuple[str | None, int]:
    """The code as a data address, and how many modules wide it is. (None, 0) where the link does not fit."""
    try:
        code = segno.make_qr(link, error="L")
    except segno.DataOverflowError:
        return None, 0
    return code.svg_data_uri(light="#fff", omitsize=True), len(code.matrix)
