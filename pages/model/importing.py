"""Upload and paste: show how a file was understood, ask what it leaves open, and only then open it."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from mdpcore import ModelError, formats, progress, words
from mdpcore.formats.clipboard import NoCells
from mdpcore.formats.limits import MOST_BYTES, file_bytes
from mdpcore.formats.questions import TOPICS, Answer, Question
from mdpcore.lazy import lazy
from mdpcore.model.table import COLUMNS
from mdpcore.project import Project
from mdpcore.project.edits.scripts import outcome_table
from pages.ui.controls import widgets
from pages.ui.server import waiting
from pages.ui.server.compute import compute
from pages.ui.shell.messages import tell
from pages.ui.sync import commands, session
from pages.ui.text import plain

PASTED = "Pasted model"
SHOWN_ROWS = 6
SHOWN_PROBLEMS = 3
# These outdate the later answers.
_RESHAPING = ("encoding", "sheet", "hidden_rows", "separator", "layout", "header")


@dataclass(frozen=True)
class _Source:
    """A file with the answers given so far."""

    identity: Hashable
    content: bytes | str
    name: str
    answers: dict[str, Answer] = field(default_factory=dict)

    @lazy
    def reading(self) -> formats.Reading:
        """Raises ModelError past a job's budget, and Stopped."""
        return compute(checked_reading, self.content, self.name, self.answers)

    def answered(self, key: str, answer: Answer) -> "_Source":
        kept = list(TOPICS)[: list(TOPICS).index(key)] if key in _RESHAPING else TOPICS
        return replace(self, answers={k: v for k, v in self.answers.items() if k in kept} | {key: answer})


def checked_reading(content: bytes | str, name: str, answers: dict[str, Answer]) -> formats.Reading:
    """With the model checked. Problems name rows as the table will show them, not by their lines."""
    with progress.part(0, 2):
        reading = formats.understand(content, name, **answers)
    if reading.project is None:
        return reading
    draft = replace(reading.project.draft, rows=reading.project.draft.rows[COLUMNS])
    return replace(reading, project=_checked(replace(reading.project, draft=draft)))


def checked_link(token: str) -> Project:
    with progress.part(0, 2):
        project = formats.from_token(token)
    return _checked(project)


def _checked(project: Project) -> Project:
    """The second half of a job that reads. The Draft keeps the result."""
    with progress.part(1, 2):
        _ = project.draft.checked
    return project


def import_panel() -> None:
    """Draws in the current container."""
    place = st.container(key="import-panel")
    upload = place.file_uploader(
        "A table, edge list, matrix, workbook, GraphML, grid map, script or project file",
        key=session.key("import-upload"),
        max_upload_size=MOST_BYTES // 2**20,
    )
    pasted = upload is None and place.text_area(
        "Or paste it",
        key=session.key("import-paste"),
        placeholder="state, action, next_state, probability, reward\nnew, run, worn, 0.3, 10",
    )
    if upload is not None:
        identity, name = upload.file_id, upload.name
    elif pasted:
        identity, name = pasted, PASTED
    else:
        st.session_state.pop("import-source", None)
        place.button("Read", key="import-read")  # a click takes the focus from the box, which sends its text
        return
    if "import-source" not in st.session_state or st.session_state["import-source"].identity != identity:
        st.session_state["import-source"] = _Source(identity, upload.getvalue() if upload else identity, name)
    with place:
        _review("import-source")


def paste_text(project: Project, page: str, text: str, **place: Any) -> Project:
    """Cells go to their `place` in the table. Other text is offered as a model of its own."""
    if place:
        with suppress(NoCells):
            return commands.apply(project, [{"kind": "paste", "text": text, **place}])
    st.session_state["import-file"] = _Source(text, text, PASTED)
    return project


def open_file(path: Path) -> None:
    """Open the file named on the command line, or keep it to be asked about."""
    if st.session_state.get("import-path") == path:
        return
    try:
        source = _Source(path, file_bytes(path), path.name)
        reading = source.reading
    except (ModelError, waiting.Stopped) as error:
        tell(error)
    else:
        if reading.project and not reading.doubts and not any(asked.cause for asked in reading.questions):
            session.open_project(reading.project)
        else:
            st.session_state["import-file"] = source
    st.session_state["import-path"] = path  # last, since a newer run may cut the wait short


def ask_about_file() -> None:
    """Call this on every run, once the answers have arrived."""
    if "import-file" in st.session_state:
        _file_dialog()


@st.dialog("Open a model", width="large", on_dismiss=lambda: st.session_state.pop("import-file", None))
def _file_dialog() -> None:
    if "import-file" in st.session_state:
        _review("import-file")


def _review(slot: str) -> None:
    """Show the source in that slot of the session state."""
    try:
        reading: formats.Reading = st.session_state[slot].reading
    except ModelError as error:
        st.error(plain(str(error)))
        return
    except waiting.Stopped:
        waiting.show_stopped()
        return
    project = reading.project
    problems = project.draft.checked.problems if project else ()
    top = st.container(horizontal=True, vertical_alignment="center")
    action = f"Open and mend {words.count(len(problems), 'problem')}" if problems else "Open this model"
    ready = project is not None and not reading.open_questions
    key = f"{slot}-open-{_mark(slot)}"  # a click counts for the text that was shown
    pressed = top.button(action, type="primary" if ready else "secondary", disabled=not ready, key=key)
    if project and ready and pressed:
        session.open_project(project)
        del st.session_state[slot]
        st.rerun()
    if project:
        top.markdown(f"**{_summary(reading.kind, project)}**")
    for refusal in reading.refusals[:SHOWN_PROBLEMS]:
        st.error(plain(refusal.message))
    causes = dict.fromkeys(question.cause for question in reading.questions if question.cause)
    if causes or reading.doubts:
        st.info("  \n".join(map(plain, [*causes, *reading.doubts])))
    widgets.show([_ask(question, slot) for question in reading.questions], f"{slot}-questions")
    _first_rows(reading)
    notes = [*reading.notes, *map(str, project.draft.checked.notes if project else ())]
    if notes:
        st.caption("  \n".join(map(plain, notes)))
    if problems:
        more = [f"… and {len(problems) - SHOWN_PROBLEMS:,} more."] if problems[SHOWN_PROBLEMS:] else []
        st.warning("  \n".join(map(plain, [*map(str, problems[:SHOWN_PROBLEMS]), *more])))


def _summary(kind: str, project: Project) -> str:
    draft = project.draft
    counts = [words.count(len(draft.state_names), "state"), words.count(draft.size, "row")]
    if draft.checked.mdp is not None:
        mdp = draft.checked.mdp
        counts.append(f"starting in {words.listing([mdp.states[at] for at in mdp.start.nonzero()[0]])}")
    return plain(f"{kind[:1].upper()}{kind[1:]}: {', '.join(counts)}")


def _ask(question: Question, slot: str) -> widgets.Control:
    about = {"slot": slot, "shown": _mark(slot)}
    bound = widgets.Binding(answer_question.__name__, question.key, question.answer, about)
    options: dict[Answer | None, str] = {None: "Not chosen"} if question.answer is None else {}
    return widgets.choice(question.topic, bound, options | dict(question.options.items()), "Choose")


def answer_question(project: Project, page: str, slot: str, shown: str, **given: Answer | None) -> Project:
    """An answer counts for the source that was shown, and leaves the open model alone."""
    ((key, answer),) = given.items()
    if slot in st.session_state and shown == _mark(slot) and answer is not None:
        st.session_state[slot] = st.session_state[slot].answered(key, answer)
    return project


def _mark(slot: str) -> str:
    return str(hash(st.session_state[slot].identity))


def _first_rows(reading: formats.Reading) -> None:
    """The first rows of the model, or of the file while there is no model yet."""
    if reading.project:
        draft = reading.project.draft
        mdp = draft.checked.mdp if draft.script else None
        rows = outcome_table(mdp, slice(SHOWN_ROWS)) if mdp else draft.rows.head(SHOWN_ROWS)
        rows = rows.rename(columns={"next_state": "next state", "reward": words.noun(draft.rules.costs)})
    else:
        rows = (
            pd.DataFrame(reading.first_rows[:SHOWN_ROWS])
            .fillna("")
            .rename(columns=lambda at: f"column {at + 1}")
        )
    if len(rows):
        st.dataframe(rows.set_axis(range(1, len(rows) + 1)), hide_index=not reading.project, row_height=28)
