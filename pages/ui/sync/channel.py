"""The one way in which a gesture changes the project: as a command that arrives once, and in its order.

The browser numbers its commands and sends all that are not yet acknowledged (see web/outbox.js).
The channel is open on every page, so a command given just before a page switch still arrives.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from mdpcore import ModelError
from mdpcore.project import Project
from mdpcore.project.edits.remarks import remarks
from pages.ui.server.waiting import Stopped
from pages.ui.shell import navigation
from pages.ui.shell.messages import tell
from pages.ui.sync import commands, components, session
from pages.ui.sync.choices import typed_numbers

KEY = "outbox"

Choice = Callable[..., Project]
"""Takes the project, the page and a step's arguments. Its name is the step's kind; other kinds are edits.

A step may name another view as its `page`.
"""


class Place(NamedTuple):
    project: Project
    page: str


Move = Callable[..., Place]
"""As a Choice, but it also says which page is shown. It is given the page that earlier moves have led to."""


def receive(choices: Collection[Choice], moves: Collection[Move]) -> None:
    """Call it before anything that shows the project."""
    message = components.received(KEY) or {}
    if (bound_for := session.workspace().bound_for) and message.get("heard", 0) >= bound_for[1]:
        session.note_arrival()
    for command in message.get("commands", ()):
        current = session.workspace()
        if command["identity"] == current.identity and command["number"] > current.acknowledged:
            _obey(current.project, command, _by_name(choices), _by_name(moves))


def follow_moves() -> None:
    """Until the browser has heard of a move, its messages still ask for the page that it left."""
    if (page := _page_ahead()) != navigation.path():
        navigation.go_to(page)


def _page_ahead() -> str:
    bound_for = session.workspace().bound_for
    return bound_for[0] if bound_for else navigation.path()


def _by_name(functions: Collection[Any]) -> dict[str, Any]:
    return {function.__name__: function for function in functions}


def mount(script: str, data: Mapping[str, Any], key: str) -> None:
    """A component that sends commands. It is told the last one that its data includes."""
    current = session.workspace()
    heard = {"identity": current.identity, "acknowledged": current.acknowledged, "page": navigation.path()}
    components.mount(script, {**data, "channel": heard | {"view": data.get("view")}}, key)


def keep_open() -> None:
    mount("ui/sync/web/outbox.js", {"moved": bool(session.workspace().bound_for)}, KEY)


def rows_in_sight() -> dict[str, Any]:
    """The rows that the editor has asked to see, since they are being edited."""
    asked = dict((components.received(KEY) or {}).get("sight", {}))
    return asked if asked.pop("identity", None) == session.workspace().identity else {}


def _obey(
    before: Project, command: dict[str, Any], choices: Mapping[str, Choice], moves: Mapping[str, Move]
) -> None:
    number, steps = command["number"], command["steps"]
    if travel := {"undo": session.undo, "redo": session.redo}.get(kind := steps[0]["kind"]):
        travel(number)
        return
    arguments, bound_for = {name: value for name, value in steps[0].items() if name != "kind"}, None
    try:
        if kind in moves:
            after, page = moves[kind](before, _page_ahead(), **arguments)
            bound_for = None if page == _page_ahead() else page
        elif kind in choices:
            page = arguments.pop("page", command["page"])
            after = choices[kind](before, page, **typed_numbers(arguments))
        else:
            after = commands.apply(before, steps)
    except Exception as error:
        # A failed command is acknowledged too, or it would be tried again on every run.
        session.edit(before, number)
        if not isinstance(error, ModelError | Stopped):
            raise
        tell(error)
    else:
        session.edit(after, number, bound_for)
        for remark in remarks(before, after):
            tell(remark)
