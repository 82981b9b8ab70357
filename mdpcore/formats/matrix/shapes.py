"""The shapes in which a matrix stands among cells: labelled, bare, or stacked by action."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.arrays import Floats, Ints
from mdpcore.errors import ModelError, name_rows, quoted
from mdpcore.formats.column_names import TOTAL, role_of
from mdpcore.formats.matrix.block import FILLER, NOTHING, PAID, REST, Block, numerals
from mdpcore.formats.matrix.labels import indexes, match_labels
from mdpcore.formats.sheets.sheet import HEAD, Sheet, looks_numeric, values_of
from mdpcore.formats.sheets.text_guards import unguarded
from mdpcore.model.checker import LARGEST_MISS
from mdpcore.model.table import likeness

_MARKS = NOTHING - {"x", "X"}  # no labels
SUMMARY = re.compile(rf"{TOTAL}|All|(?i:average|mean|(?:row|column)[ _]?(?:sum|total)s?)")


class Shapes:
    """The cells as a rectangle. Equal texts share one string, which keeps a large matrix small."""

    def __init__(self, cells: Sheet) -> None:
        encoded = cells.texts.dictionary_encode()
        distinct = np.array(
            [*unguarded(pd.Series(encoded.dictionary, dtype="str")).tolist(), ""], dtype=object
        )
        codes = np.full((len(cells), cells.widths.max()), -1, dtype=np.int32)
        indices = encoded.indices.to_numpy()
        for row, first, width in zip(codes, cells.firsts, cells.widths, strict=True):
            row[:width] = indices[first : first + width]
        filled = (distinct != "")[codes]
        codes, filled = (array[:, filled.any(axis=0).argmax() :] for array in (codes, filled))
        self.texts, self.lines = distinct[codes], cells.lines
        self.lengths = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
        self.numeric = np.array([looks_numeric(text) or text in NOTHING for text in distinct])[codes]
        self.entries = self.numeric | np.isin(distinct, REST)[codes]

    def row(self, at: int) -> list[str]:
        return list(self.texts[at, : self.lengths[at]])

    def continues(self, at: int, block: Block) -> bool:
        """Whether a row has as many numbers as the block is wide, so that the block is no square."""
        row = self.row(at)
        return sum(map(looks_numeric, row)) == len(block.targets) and not SUMMARY.fullmatch(row[0])

    def labelled(self, at: int, title: str, known: list[str]) -> tuple[Block, int] | None:
        """Labels along the top and down the side, some of them the same. Returns the row after it too.

        After a first matrix of the `known` states, one of rewards may have the actions along the top.
        """
        if not (header := self._header(at)):
            return None
        corner, *names = header
        plain_corner = role_of(corner) == "state" or not FILLER.sub("", corner).strip()
        heading = title if plain_corner else f"{title} {corner}" if known and PAID.search(title) else corner
        by_action = bool(known and PAID.search(heading)) and corner not in known
        sides = self._side_labels(at, names, known)
        columns = self._state_columns(at, names, sides)
        tops = [header[column] for column in columns]
        while sides and sides[-1] not in tops and _is_margin(sides[-1]):
            sides.pop()
        if not sides or len(tops) < 2 - by_action or not _MARKS.isdisjoint(tops):
            return None
        if not (matched := match_labels(sides, tops, known, indexed=not corner)):
            return None
        (sources, targets), body = matched, slice(at + 1, at + 1 + len(sides))
        texts, entries = self.texts[body, columns], self.entries[body, columns]
        sure = (plain_corner and header == self.row(at)) or known or set(sources) == set(targets)
        if entries.mean() < (0.25 if sure else 0.75) or not {*sides, *tops}.isdisjoint(texts[~entries]):
            return None
        # `a, b, 3` may as well be an edge, and three columns beside an index a list of edges.
        as_edge = (
            len(header) == 3 and looks_numeric(header[2]) and corner and not (plain_corner and corner[1:])
        )
        as_list = len(targets) <= 3 and sides in indexes(len(sides)) and sources != sides
        mixed = corner and len(set(map(looks_numeric, tops))) > 1
        if not known and mixed and 2 * len(set(sources) & set(targets)) <= len(targets):
            return None
        if as_edge and header[1] == header[2]:
            return None
        self._check_labels(at, header, targets, body)
        notes = _columns_left_out(header, columns, 1)
        if (sources, targets) != (sides, tops):
            notes += (f"The states are {words.listing(list(map(quoted, targets)))}.",)
        labelled, margin = bool(known) or not (as_edge or as_list), self._margin(header, columns, body)
        block = Block(heading, sources, targets, texts, self.lines[body], labelled, margin, notes=notes)
        return block, body.stop

    def _header(self, at: int) -> list[str]:
        """The row as a corner and the labels above the columns, or nothing. R prints no corner."""
        row, below = self.row(at), slice(at + 1, at + 1 + self.lengths[at])
        firsts = self.texts[below, 0].tolist()
        if not firsts or len(row) < 2:
            return []
        longer = row[0] and self.lengths[below].max() == len(row) + 1
        if longer and (self.lengths[at + 1] > len(row) or row[0] in firsts):
            return [] if looks_numeric(row[0]) and row != firsts else ["", *row]
        return [] if looks_numeric(row[0]) else row

    def _side_labels(self, at: int, names: list[str], known: list[str]) -> list[str]:
        """The labels of the rows below a header, as long as each is new and has entries beside it."""
        states, labels, gaps = set(map(likeness, (*names, *known))), dict[str, None](), True
        for row in range(at + 1, len(self.texts)):
            label, cells = self.texts[row, 0], self.texts[row, 1 : len(names) + 1].tolist()
            numbers = np.count_nonzero(self.entries[row, 1 : len(names) + 1]) - cells.count("")
            has_column = likeness(label) in states
            if not label or label in labels or (cells == names and not (numbers and has_column)):
                break
            # A single number may be a note, such as "discount, 0.9".
            enough = numbers > 1 or (numbers and (gaps or "" not in cells or is_distribution(cells)))
            if not has_column and not enough:
                break
            gaps = (gaps and bool(labels)) or "" in cells
            labels[label] = None
        return list(labels)

    def _state_columns(self, at: int, names: list[str], sides: list[str]) -> list[int]:
        """All but totals, rewards and remarks. A state may have such a name too, which the sums then show."""
        others = {c for c, name in enumerate(names) if _is_margin(name)}
        if others and sides:
            rows = [r for r, side in enumerate(sides, at + 1) if not SUMMARY.fullmatch(side)] or [at + 1]
            cells = self.texts[rows, 1 : len(names) + 1]
            values = np.nan_to_num(values_of(cells.ravel().tolist())).reshape(cells.shape)
            sums = np.flatnonzero(np.isclose(values.cumsum(axis=1), 2 * values, rtol=0.01).all(axis=0))
            totals = {c for c in others if c > 1 and c in sums and SUMMARY.fullmatch(names[c])}
            if _is_whole(values.sum(axis=1)):
                totals = set()
            if _is_whole(np.delete(values, list(totals), axis=1).sum(axis=1)):
                others = {c for c in others if c in totals or not values[:, c].any()}
            others = {c for c in others if c in totals or names[c] not in sides}
        return [c + 1 for c in range(len(names)) if c not in others]

    def _check_labels(self, at: int, header: list[str], targets: list[str], body: slice) -> None:
        if len(set(targets)) < len(targets):
            raise ModelError(f"Row {self.lines[at]}: a label stands twice above the matrix.")
        if (long := self.lengths[body] > len(header)).any():
            place = name_rows(self.lines[body][long].tolist())
            raise ModelError(f"{place}: there are more values than labels above the matrix.")

    def _margin(
        self, header: list[str], columns: list[int], rows: slice | Ints
    ) -> tuple[str, list[str]] | None:
        paid = [
            c for c, name in enumerate(header) if c not in columns and role_of(name) in ("reward", "cost")
        ]
        if paid[1:]:
            raise ModelError(
                f"The matrix has both {quoted(header[paid[0]])} and {quoted(header[paid[1]])}. Keep one."
            )
        return (header[paid[0]], self.texts[rows, paid[0]].tolist()) if paid else None

    def bare(self, at: int, title: str, known: list[str]) -> tuple[Block, int] | None:
        """A square of numbers, with labels on one side at most. Without any, states count from 0."""
        row = self.row(at)
        # As pandas saves it without an index.
        numbered = len(row) == len(self.texts) - at - 1 > 2 and row == numerals(len(row))
        on_top = numbered or (
            not any(map(looks_numeric, row)) and _MARKS.isdisjoint(row) and not NOTHING.issuperset(row)
        )
        beside = not on_top and not self.numeric[at, 0]
        size, top = len(row) - beside, at + on_top
        square = (slice(top, top + size), slice(int(beside), len(row)))
        if known and size != len(known):
            return None
        if size < 2 or top + size > len(self.texts) or (self.lengths[square[0]] != len(row)).any():
            return None
        if not self.numeric[square][0].all() or self.numeric[square].mean() < 0.85:
            return None
        names = row if on_top else self.texts[square[0], 0].tolist() if beside else numerals(size)
        if len(set(names)) < size or (on_top and FILLER.search(" ".join(row)) and len(row[0]) > 1):
            return None
        if known and (on_top or beside) and set(names) != set(known) and not numbered:
            return None
        return Block(title, names, names, self.texts[square], self.lines[square[0]], False), top + size

    def stacked(self) -> tuple[list[Block], list[int]]:
        """One table for all actions: a state and an action, then a column for each next state.

        Returns the rows above it too.
        """
        for at in range(min(len(self.texts) - 1, HEAD)):
            header = self.row(at)
            roles = [role_of(name) for name in header[:2]]
            if set(roles) != {"state", "action"}:
                continue
            if (
                header[1] in self.texts[at + 1 :, 0]
                or (values_of(self.texts[at + 1 :, 1].tolist()) % 1 > 0).any()
            ):
                break  # "a" is a state
            body = pd.DataFrame(self.texts[at + 1 :, :2], columns=roles).replace("", None).ffill().fillna("")
            states = set(body["state"])
            columns = [
                c for c, name in enumerate(header) if c > 1 and (name in states or not _is_margin(name))
            ]
            targets = [header[column] for column in columns]
            if len(targets) < 2 or 2 * len(states & set(targets)) <= len(states):
                break
            if unknown := states - set(targets):
                raise ModelError(f"The state {quoted(min(unknown))} has rows, but no column.")
            blocks, notes = [], _columns_left_out(header, columns, 2)
            for action, part in body.groupby("action", sort=False):
                rows = at + 1 + part.index.to_numpy()
                margin = self._margin(header, columns, rows)
                sources, texts = part["state"].tolist(), self.texts[np.ix_(rows, columns)]
                lines = self.lines[rows]
                blocks.append(Block("", sources, targets, texts, lines, True, margin, action, notes))
            return blocks, list(range(at))
        return [], []


def _is_margin(name: str) -> bool:
    """Whether a label names totals, rewards, costs or remarks."""
    named = len(name) > 2 and role_of(name) in ("reward", "cost", "remark")
    return named or name in ("R", "r") or bool(SUMMARY.fullmatch(name))


def _is_whole(sums: Floats) -> bool:
    """Whether all are 1, or all are 100."""
    return any(np.allclose(sums, whole, rtol=LARGEST_MISS) for whole in (1, 100))


def is_distribution(cells: Sequence[str]) -> bool:
    return _is_whole(np.nansum(values_of(cells), keepdims=True))


def _columns_left_out(header: list[str], used: list[int], first: int) -> tuple[str, ...]:
    others = [header[at] for at in sorted(set(range(first, len(header))).difference(used))]
    names = [quoted(name) for name in others if role_of(name) not in ("reward", "cost")]
    return (f"Columns left out: {words.listing(names, 6)}.",) if names else ()
