"""What a file leaves open, and the record of how it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mdpcore.errors import ModelError, name_rows, quoted
from mdpcore.model.table import COLUMNS, label

Answer = str | bool
Choice = TypeVar("Choice", str, bool)

TOPICS = {
    "encoding": "Encoding",
    "sheet": "Sheet",
    "hidden_rows": "Hidden rows",
    "zero_formulas": "Formulas that are all 0",
    "separator": "Separator",
    "layout": "Layout",
    "header": "First row",
    "leave_out": "Rows that fit nowhere",
    **{name: name.replace("_", " ").capitalize() for name in COLUMNS},
    "meaning": "The numbers are",
    "decimal": "Decimal mark",
    "model": "Model",
    "no_edge": "No edge is written as",
    "sources": "Moves start from",
    "two_way": "Edges",
    "fill_down": "A blank state",
    "merge_alike": "Labels that look alike",
    "numbered": "The first column",
    "slippery": "A move",
    "library": "Order of the axes",
}
MEANINGS = {
    "reward": "rewards",
    "cost": "costs",
    "probability": "probabilities",
    "counts": "counts of moves",
    "ignore": "left out",
}
WAYS = {False: "lead one way", True: "lead both ways"}


@dataclass(frozen=True)
class Question:
    """One choice in reading a file. `key` is its keyword argument, and `answer` is None while it is open.

    `options` maps each answer to its wording. `cause` says what is unclear, unless the file settles it
    or the user did.
    """

    key: str
    options: Mapping[Answer, str]
    answer: Answer | None
    cause: str = ""

    @property
    def topic(self) -> str:
        return TOPICS[self.key]

    def __str__(self) -> str:
        *answers, last = [repr(answer) if answer != "" else "None" for answer in self.options]
        listed = f"{', '.join(answers[:8])} or {'another' if answers[8:] else last}" if answers else last
        return f"{self.cause} Pass {self.key}={listed}."


class Unanswered(Exception):
    """Reading cannot go on until the open questions are answered."""


class NoFormat(Exception):
    """No format explains the file. The argument says what stands in the way of the likeliest."""


@dataclass
class Inquiry:
    """Hands a reader the user's answers, and keeps what it asked, noted and assumed."""

    answers: Mapping[str, object]
    file_name: str = ""
    kind: str = ""
    questions: dict[str, Question] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    first_rows: list[list[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        for key in self.answers.keys() - TOPICS.keys():
            raise ModelError(f"There is no option {quoted(key)}. The options are {', '.join(TOPICS)}.")

    def ask(
        self, key: str, options: Mapping[Choice, str], default: Choice | None = None, cause: str = ""
    ) -> Choice | None:
        """The user's answer, else the default. A default that comes with a cause is an assumption."""
        answer = default
        if key in self.answers:
            given = label(self.answers[key]) if self.answers[key] != "\t" else "tab"
            answer = next((option for option in options if label(option) == given), None)
            cause = "" if answer is not None else f"{TOPICS[key]}: {quoted(given)} does not fit this file."
        self.questions[key] = Question(key, dict(options.items()), answer, cause)
        return answer

    def require(
        self, key: str, options: Mapping[Choice, str], default: Choice | None = None, cause: str = ""
    ) -> Choice:
        """Like `ask`, but stops the reading while there is no answer."""
        answer = self.ask(key, options, default, cause)
        if answer is None:
            raise Unanswered
        return answer

    def note_left_out(self, lines: Sequence[int], what: str) -> None:
        if lines:
            self.notes.append(f"{name_rows(lines)} of the file: left out, as {what}.")

    def ask_to_leave_out(self, lines: Sequence[int], first: str, what: str) -> None:
        """Rows that look like part of the model go only on the user's word. `first` is the first row."""
        cause = f"{name_rows(lines)}: {quoted(first)} is no part of the {what}. Mend that, or leave it out."
        self.require("leave_out", {True: "are left out"}, None, cause)
        self.note_left_out(lines, f"no part of the {what}")

    def answer(self, key: str) -> Answer | None:
        """How a question was settled, if it came up."""
        return self.questions[key].answer if key in self.questions else None

    @property
    def is_open(self) -> bool:
        return any(question.answer is None for question in self.questions.values())
