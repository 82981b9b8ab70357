"""The project file: a whole Project as versioned JSON, one row per line, with defaults left out."""

import json
import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from functools import cache
from itertools import chain
from typing import Annotated, Any

import pandas as pd
from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from mdpcore import progress
from mdpcore.errors import ModelError, Problem, quoted
from mdpcore.formats.limits import check_bytes, check_size, decode
from mdpcore.learning.methods import check_method
from mdpcore.learning.settings import Settings
from mdpcore.model.table import COLUMNS, MOST_STATES, text_table
from mdpcore.planning.arguments import check_seed
from mdpcore.project import MOST_POLICIES, About, Project
from mdpcore.project.draft import Draft
from mdpcore.project.edits.scripts import with_script
from mdpcore.project.grid import with_grid_rows
from mdpcore.project.parts import Cell, Grid, Parameter, Rules, State
from mdpcore.project.script_policies import typed_policies
from mdpcore.project.slides import MOST_SLIDES, Slide
from mdpcore.project.views import LONGEST_TEXT, Views

FORMAT = "mdp-explorer"
VERSION = 2  # version 1 is the same without "views", "slides" and "script"

_Row = tuple[str | None, str | None, str | None, str | None, str | None]
# These are written one entry per line.
_LISTED = ("script", "parameters", "states", "signs", "rows", "policies", "about", "views", "slides")


@dataclass(frozen=True)
class _Document:
    """The fields, in the order in which it is written."""

    __pydantic_config__ = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, str_max_length=LONGEST_TEXT
    )

    format: str
    version: int
    name: str = "Untitled"
    about: About = field(default_factory=About)
    gamma: Annotated[float, Field(ge=0, le=1)] = 0.9
    horizon: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    method: Annotated[str, AfterValidator(check_method)] = "reinforce"
    settings: Settings = field(default_factory=Settings)
    seed: Annotated[int, AfterValidator(check_seed)] = 0
    script: list[str] | None = None  # its lines
    rules: Rules = field(default_factory=Rules)
    parameters: dict[str, Parameter] = field(default_factory=dict)
    grid: Grid | None = None
    states: dict[str, State] = field(default_factory=dict)
    signs: list[tuple[Cell, str]] = field(default_factory=list)
    rows: Annotated[list[_Row], Field(fail_fast=True)] | None = None  # None: the grid generates them
    policies: dict[str, dict[str, str | dict[str, str]]] = field(default_factory=dict)
    views: Views = field(default_factory=Views)
    slides: Annotated[tuple[Slide, ...], Field(max_length=MOST_SLIDES)] = ()


_OF_THE_PROJECT = [part.name for part in fields(Project) if part.name != "draft"]


def to_document(project: Project) -> dict[str, Any]:
    """The Project as plain JSON values."""
    draft = project.draft
    generated = draft.grid and draft.rows[COLUMNS].reset_index(drop=True).equals(with_grid_rows(draft).rows)
    scripted = draft.script is not None
    kept = {name: getattr(project, name) for name in _OF_THE_PROJECT}
    kept["policies"] = typed_policies(project.policies)
    document = _Document(
        FORMAT,
        VERSION,
        script=None if draft.script is None else draft.script.split("\n"),
        rules=Rules() if scripted else draft.rules,
        parameters={name: p for name, p in draft.parameters.items() if not scripted or p.value != p.declared},
        grid=draft.grid,
        states=dict(draft.states),
        signs=list(draft.signs.items()),
        **kept,
    )
    plain = _plain(document) | ({} if generated or scripted else {"rows": _listed_rows(draft)})
    return {part.name: plain[part.name] for part in fields(document) if part.name in plain}


def _listed_rows(draft: Draft) -> list[tuple[str, ...]]:
    return list(zip(*(draft.rows[name].tolist() for name in COLUMNS if len(draft.rows)), strict=True))


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    return {
        part.name: part.default if part.default_factory is MISSING else part.default_factory()
        for part in fields(kind)
    }


def _plain(value: Any) -> Any:
    if isinstance(value, str | None):
        return value
    kind: Any = type(value)
    if is_dataclass(value):
        given = ((name, getattr(value, name), default) for name, default in _defaults(kind).items())
        return {name: _plain(own) for name, own, default in given if own != default}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    number = value.item() if hasattr(value, "item") else value
    return int(number) if isinstance(number, float) and number.is_integer() and abs(number) < 1e15 else number


def project_text(project: Project) -> str:
    """The content of the project file. Save it as UTF-8.

    Raises ModelError rather than write a file that is too large to be opened again.
    """
    write = json.JSONEncoder(ensure_ascii=False).encode

    def spread(value: Any) -> str:
        if isinstance(value, dict):
            return "{\n    " + ",\n    ".join(f"{write(k)}: {write(v)}" for k, v in value.items()) + "\n  }"
        return "[\n    " + ",\n    ".join(map(write, value)) + "\n  ]"

    parts = [
        f"  {write(key)}: {spread(value) if value and key in _LISTED else write(value)}"
        for key, value in to_document(project).items()
    ]
    text = "{\n" + ",\n".join(parts) + "\n}\n"
    check_bytes(len(text.encode()), "The project file")
    return text


def parse_project(text: str | bytes, what: str = "The project file") -> Project:
    """The Project in a project file's content. Its Draft may have problems."""
    check_bytes(len(text), what)
    if isinstance(text, bytes):
        text = decode(text) or ""
    _check_rows(text)
    try:
        content = from_json(text)
    except (ValueError, TypeError) as error:
        raise ModelError(f"{what} is damaged or cut short: {error}.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ModelError(f'This JSON is not an MDP Explorer project: it lacks "format": "{FORMAT}".')
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ModelError(
            f"{what} has format version {version}, and this MDP Explorer reads up to version {VERSION}. "
            "Open it in a newer release."
        )
    if version not in range(1, VERSION + 1):
        raise ModelError(f'{what} is damaged: "version" must be a whole number from 1 to {VERSION}.')
    check_size(**{k: len(content[k]) for k in ("rows", "states") if isinstance(content.get(k), list | dict)})
    progress.report(0.3)
    try:
        document = _adapter().validate_python(content)
    except ValidationError as error:
        raise ModelError(_damage(what, finding) for finding in error.errors()[:20]) from None
    if len(document.policies) > MOST_POLICIES:
        raise ModelError(f"{what} has {len(document.policies):,} policies. The limit is {MOST_POLICIES}.")
    progress.report(0.6)
    return Project(_draft(document, what), **{name: getattr(document, name) for name in _OF_THE_PROJECT})


def _check_rows(text: str) -> None:
    """Refuse too many rows, or too many states in a sample of them, before they fill the memory."""
    check_size(rows=(rows := text.count('"]')))
    if rows > 2 * MOST_STATES:
        ends = rf'\["([^"]*)", ?"[^"]*", ?"([^"]*)"(?s:.{{0,{len(text) // MOST_STATES}}})'
        check_size(states=len(set(chain.from_iterable(re.findall(ends, text))) - {""}))


@cache
def _adapter() -> TypeAdapter[_Document]:
    return TypeAdapter(_Document)


def _damage(what: str, finding: Mapping[str, Any]) -> Problem:
    steps = (f"entry {step + 1}" if isinstance(step, int) else quoted(step) for step in finding["loc"])
    unknown = finding["type"] == "unexpected_keyword_argument"
    cause = "there is no such field" if unknown else finding["msg"].removeprefix("Value error, ").rstrip(".")
    return Problem(f"{what} is damaged at {', '.join(steps)}: {cause[:1].lower()}{cause[1:]}.")


def _draft(document: _Document, what: str) -> Draft:
    if document.script is not None:
        if document.rows or document.states or document.grid:
            raise ModelError(f"{what} is damaged: it has both a script and a table.")
        return with_script(Draft(parameters=document.parameters), "\n".join(document.script))
    grid, states = document.grid, {name.strip(): state for name, state in document.states.items()}
    if "" in states or len(states) < len(document.states):
        raise ModelError(f'{what} is damaged at "states": a name is blank, or stands twice.')
    if grid and not (grid.height > 0 and 0 < grid.height * grid.width <= MOST_STATES):
        size = f"{grid.height}×{grid.width}"
        raise ModelError(f"{what} has a grid of {size}. Grids hold 1 to {MOST_STATES:,} cells.")
    bounds = grid or Grid(MOST_STATES, MOST_STATES)
    for row, column in [state.cell for state in states.values() if state.cell] + list(dict(document.signs)):
        if not bounds.holds((row, column)):
            raise ModelError(f"{what} is damaged: the cell [{row}, {column}] is outside the grid.")
    draft = Draft(
        states=states,
        rules=document.rules,
        parameters=document.parameters,
        grid=grid,
        signs=dict(document.signs),
    )
    if grid and document.rows is None:
        return with_grid_rows(draft)
    return replace(draft, rows=text_table(pd.DataFrame(document.rows, columns=COLUMNS, dtype="str")))
