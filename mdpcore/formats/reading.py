"""The one reader, behind upload, paste, `read` and the command line. It goes by content, not by name."""

import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

from mdpcore.errors import ModelError, Problem
from mdpcore.formats import (
    data_frames,
    grid_maps,
    gymnasium_tables,
    nested_dicts,
    networkx_graphs,
    other_files,
    python_literals,
    script_files,
    toolbox_arrays,
)
from mdpcore.formats.conventions.coordinates import with_cells
from mdpcore.formats.limits import check_bytes, decode, file_bytes, tidy
from mdpcore.formats.matrix import r_console
from mdpcore.formats.project_file import parse_project
from mdpcore.formats.questions import Inquiry, NoFormat, Question, Unanswered
from mdpcore.formats.table_or_matrix import read_delimited, read_workbook
from mdpcore.model.mdp import MDP
from mdpcore.project import Project
from mdpcore.project.draft import Draft


class Format(NamedTuple):
    """`fits` tells a source of this format by a quick look, and `read` takes it or raises.

    `as_mdp` is a short cut past the Draft's text, for a source of numbers. It may give up and return None.
    """

    name: str
    fits: Callable[[Any], object]
    read: Callable[[Any, Inquiry], Project | Draft]
    as_mdp: Callable[[Any, Inquiry], MDP | None] = lambda source, inquiry: None


def _is_project(text: str) -> bool:
    return bool(re.match(r"(?:\s|//.*\n)*\{", text[:5000]) and re.search(r"""["'“]format["'”]\s*:""", text))


def _read_literal(text: str, inquiry: Inquiry) -> Project | Draft:
    other_files.refuse_text(text)  # JANI is JSON
    return _read_object(python_literals.parse_literal(text), inquiry)


# The first that fits reads the source. Text that none takes is split into cells, as a table or matrices.
TEXT_FORMATS = (
    Format("project file", _is_project, lambda text, _: parse_project(text)),
    Format("script", script_files.is_script, script_files.read_script),
    Format("GraphML graph", networkx_graphs.is_graphml, networkx_graphs.read_graphml),
    Format("R's printed matrices", r_console.is_printed, r_console.read_printed),
    Format("grid map", grid_maps.is_map, grid_maps.read_map),
    Format("printed dict or list", python_literals.is_literal, _read_literal),
    Format("networkx edge list", networkx_graphs.is_edge_list, networkx_graphs.read_edge_list),
)
OBJECT_FORMATS = (
    Format("DataFrame", data_frames.is_frame, data_frames.read_frame),
    Format("networkx graph", networkx_graphs.is_graph, networkx_graphs.read_graph),
    Format(
        "DiscreteDP", toolbox_arrays.is_program, toolbox_arrays.read_program, toolbox_arrays.program_as_mdp
    ),
    Format("MarkovChain", toolbox_arrays.is_chain, toolbox_arrays.read_chain),
    Format("Gymnasium environment", gymnasium_tables.is_environment, gymnasium_tables.read_environment),
    Format("Gymnasium table", gymnasium_tables.is_table, gymnasium_tables.read_table),
    Format("nested dict", nested_dicts.is_nested, nested_dicts.read_nested),
    Format("list of rows", data_frames.is_rows, data_frames.read_rows),
    Format(
        "array, or pair (P, R)",
        toolbox_arrays.is_array,
        toolbox_arrays.read_arrays,
        toolbox_arrays.arrays_as_mdp,
    ),
)
ENCODINGS = {
    "auto": "UTF-8, UTF-16 or Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac_roman": "Old Mac",
    "cp850": "DOS",
}


@dataclass(frozen=True)
class Reading:
    """How a file was understood.

    `project` is None where `refusals` or an open question stopped the reading; its Draft may have problems.
    `notes` tell what was left out, and `doubts` what may be wrong. `first_rows` are cells of the file.
    """

    kind: str
    project: Project | None
    questions: tuple[Question, ...]
    refusals: tuple[Problem, ...]
    notes: tuple[str, ...]
    doubts: tuple[str, ...]
    first_rows: list[list[str]]

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.answer is None]


def understand(source: Any, name: str = "", /, **answers: object) -> Reading:
    """Read a file's bytes, pasted text or an object as far as it goes. `name` is the file's name."""
    inquiry = Inquiry(answers, name)
    project, refusals = None, tuple[Problem, ...]()
    try:
        found = _read_source(source, inquiry)
        title = PurePath(name).stem or "Untitled"
        project = Project(with_cells(found), name=title) if isinstance(found, Draft) else found
    except NoFormat as obstacle:
        refusals = (Problem(f"{obstacle} {_what_opens(source)}"),)
    except Unanswered:
        pass
    except ModelError as error:
        refusals = error.problems
    asked, notes, doubts = tuple(inquiry.questions.values()), tuple(inquiry.notes), tuple(inquiry.doubts)
    return Reading(inquiry.kind, project, asked, refusals, notes, doubts, inquiry.first_rows)


def read_project(source: Any, /, **answers: object) -> Project:
    """The Project in a file of any format. Its Draft may have problems, which `.mdp` then raises.

    `source` may also be an open file, text of several lines, or an object of one of the `OBJECT_FORMATS`.
    Where it is ambiguous, the ModelError names the keyword that settles it; where a convention was assumed,
    a warning does.
    """
    name = ""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source):
        source, name = file_bytes(source), os.fspath(source)
    elif hasattr(source, "read"):
        source = source.read()
    reading = understand(source, name, **answers)
    if reading.project is None or reading.open_questions:
        found = reading.project.draft.checked.problems if reading.project else reading.refusals
        raise ModelError([*found, *(Problem(str(question)) for question in reading.open_questions)])
    doubts = [*(str(question) for question in reading.questions if question.cause), *reading.doubts]
    if doubts and not reading.project.draft.checked.problems:
        warnings.warn("\n".join(doubts), stacklevel=2)
    return reading.project


def read(source: Any, /, **answers: object) -> MDP:
    """The MDP in anything that `read_project` opens. Raises ModelError with every problem, by row."""
    inquiry = Inquiry(answers)
    with suppress(Unanswered):  # the long way words the question
        if (found := _first_fit(OBJECT_FORMATS, source, inquiry)) and (mdp := found.as_mdp(source, inquiry)):
            return mdp
    return read_project(source, **answers).mdp


def _what_opens(source: Any) -> str:
    if isinstance(source, bytes | str):
        names = ["transition table", "edge list", "matrix", *(each.name for each in TEXT_FORMATS)]
    else:
        names = ["path", *(each.name for each in OBJECT_FORMATS)]
    return f"It fits none of the formats that open: {'; '.join(names)}."


def _read_source(source: Any, inquiry: Inquiry) -> Project | Draft:
    if not isinstance(source, bytes | str):
        return _read_object(source, inquiry)
    check_bytes(len(source))
    if isinstance(source, bytes) and source.startswith(b"PK\x03\x04"):
        return read_workbook(source, inquiry)
    text = tidy(source if isinstance(source, str) else _decoded(source, inquiry))
    if "```" in text:  # copied from a chat or a README
        text = re.sub(r"(?m)^```\w* *$", "", text)
    if found := _first_fit(TEXT_FORMATS, text, inquiry):
        return found.read(text, inquiry)
    other_files.refuse_text(text)
    return read_delimited(text, inquiry)


def _read_object(source: Any, inquiry: Inquiry) -> Project | Draft:
    if found := _first_fit(OBJECT_FORMATS, source, inquiry):
        return found.read(source, inquiry)
    raise NoFormat(f"This {type(source).__name__} cannot be read.")


def _first_fit(formats: tuple[Format, ...], source: Any, inquiry: Inquiry) -> Format | None:
    found = next((each for each in formats if each.fits(source)), None)
    inquiry.kind = found.name if found else ""
    return found


def _decoded(data: bytes, inquiry: Inquiry) -> str:
    other_files.refuse_binary(data)
    named = str(inquiry.answers.get("encoding") or "auto")
    if not data.isascii() or named != "auto":
        inquiry.ask("encoding", {named: named} | ENCODINGS, "auto")
    if (text := decode(data, None if named == "auto" else named)) is None:
        other_files.check_is_text(data[:5000].decode("latin-1"))
        cause = "The file is not in UTF-8, UTF-16 or Windows-1252."
        inquiry.ask("encoding", {key: name for key, name in ENCODINGS.items() if key != "auto"}, None, cause)
        raise Unanswered
    return text
