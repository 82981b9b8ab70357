"""One matrix of a file, and what its title and its marks say."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdpcore.arrays import Floats, Ints
from mdpcore.formats.sheets.sheet import looks_numeric, values_of
from mdpcore.lazy import lazy

ENDLESS = ("inf", "Inf", "-inf", "-Inf", "∞", "-∞")
NOTHING = frozenset(("", "-", "–", "—", "·", ".", "x", "X", *ENDLESS))
REST = ("C", "#")  # what the other probabilities of the row leave, as health economists write it

PAID = re.compile(r"(?i)\b(?:(costs?)|rewards?|payoffs?|profits?)\b|^(?:(C)|R)(?=$|[_(\[^\d])")
FILLER = re.compile(
    r"(?i)\b(?:transitions?|probabilit(?:y|ies)|matrix|(?:for|of|under) action|for|under|action|decision)\b"
    r"|^[PT](?=$|[_(\[^\d])|\ba ?=|\bfrom ?[/\\] ?to\b|^(?:from|state)$"
)


@dataclass(frozen=True)
class Block:
    """A matrix as it stands in a file. `texts[i, j]` is the cell from `sources[i]` to `targets[j]`."""

    title: str
    sources: list[str]
    targets: list[str]
    texts: np.ndarray
    lines: Ints
    labelled: bool
    margin: tuple[str, list[str]] | None = None  # a column of rewards or costs beside it: name and cells
    name: str = ""  # the action, where a column gives it
    notes: tuple[str, ...] = ()

    @lazy
    def values(self) -> Floats:
        """Each cell's number: 0 where it holds nothing, and NaN where it is wrong."""
        codes, distinct = pd.factorize(self.texts.ravel())
        numbers = np.where([text in NOTHING for text in distinct], 0, values_of(distinct.tolist()))
        return np.reshape(numbers[codes], self.texts.shape)

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys([*self.targets, *self.sources]))

    @property
    def pays(self) -> str | None:
        """Whether the title says that the matrix holds a "reward" or a "cost"."""
        found = PAID.search(self.title)
        return None if not found else "cost" if found[1] or found[2] else "reward"

    @property
    def action(self) -> str:
        """What the title says beside words such as "Action" and "P"."""
        return self.name or FILLER.sub("", PAID.sub("", self.title)).strip(" :=_^()[]{}\"'")


def numerals(count: int) -> list[str]:
    """The states of a matrix without labels."""
    return list(map(str, range(count)))


def is_entry(text: str) -> bool:
    """Whether a cell looks like the inside of a matrix."""
    return looks_numeric(text) or text in NOTHING or text in REST
