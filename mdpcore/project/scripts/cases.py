"""Many cases at once. A variable is a column of codes, and each distinct value is worked out once."""

import math
import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mdpcore.arrays import Flags, Ints
from mdpcore.project.scripts import values
from mdpcore.project.scripts.limits import PER_CALL, PER_VALUE, Budget, ScriptError
from mdpcore.project.scripts.values import Value

Column = int | np.ndarray  # an int is the same for every case
Result = TypeVar("Result")

ZERO = 0  # the code of the number
UNSET = -1
FEW_SUMS = 1_000


@dataclass(frozen=True)
class Cases:
    count: int
    columns: Mapping[str, Column]

    def array(self, name: str) -> np.ndarray:
        return spread(self.columns[name], self.count)

    def set(self, changes: Mapping[str, Column]) -> "Cases":
        return replace(self, columns={**self.columns, **changes})

    def only(self, names: Collection[str]) -> "Cases":
        return replace(self, columns={name: c for name, c in self.columns.items() if name in names})

    def take(self, rows: Ints) -> "Cases":
        return Cases(len(rows), {n: c if isinstance(c, int) else c[rows] for n, c in self.columns.items()})

    def split(self, flags: Flags) -> tuple["Cases", "Cases"]:
        """Those with the flag, and the rest."""
        if flags.all() or not flags.any():
            return (self, NONE) if flags.all() else (NONE, self)
        return self.take(np.flatnonzero(flags)), self.take(np.flatnonzero(~flags))

    @property
    def work(self) -> int:
        """Of one pass over them."""
        return sum(150 if isinstance(c, int) else 400 + self.count for c in self.columns.values()) + PER_CALL


NONE = Cases(0, {})


def spread(column: Column, count: int) -> np.ndarray:
    return np.full(count, column, np.int32) if isinstance(column, int) else column


def joined(parts: Sequence[Cases]) -> Cases:
    parts = [part for part in parts if part.count]
    if len(parts) < 2:
        return parts[0] if parts else NONE
    columns: dict[str, Column] = {}
    for name in dict.fromkeys(name for part in parts for name in part.columns):
        each = [part.columns.get(name, UNSET) for part in parts]
        same = all(isinstance(column, int) and column == each[0] for column in each)
        counts = (part.count for part in parts)
        columns[name] = each[0] if same else np.concatenate(list(map(spread, each, counts)))
    return Cases(sum(part.count for part in parts), columns)


def runs(starts: np.ndarray, counts: np.ndarray) -> Ints:
    """
    >>> runs(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    positions = np.repeat(starts - np.cumsum(counts) + counts, counts)
    positions += np.arange(len(positions))
    return positions


def groups(columns: Sequence[Column], count: int, budget: Budget) -> tuple[Ints, Ints]:
    """A row of each distinct combination, in ascending order, and for every row which of those it has."""
    keys, span = np.zeros(count, np.int64), 1
    for column in columns:
        if not isinstance(column, int):
            budget.spend(PER_CALL + count)
            low = int(column.min())
            width = int(column.max()) - low + 1
            if span * width > 2**62:
                keys, span = _ranks(keys, span, budget)
            keys *= width
            keys += column
            keys -= low
            span *= width
    keys, span = _ranks(keys, span, budget)
    rows = np.empty(span, np.int64)
    rows[keys] = np.arange(count)
    return rows, keys


def _ranks(keys: Ints, span: int, budget: Budget) -> tuple[Ints, int]:
    if span > 4 * len(keys) + 4096:
        budget.spend(5 * PER_CALL + 6 * len(keys))
        ranks, distinct = pd.factorize(keys, sort=True)
        budget.spend(30 * len(distinct))
        return ranks, len(distinct)
    budget.spend(PER_CALL + 2 * len(keys))
    seen = np.zeros(span, bool)
    seen[keys] = True
    present = np.flatnonzero(seen)
    ranks = np.empty(span, np.int64)
    ranks[present] = np.arange(len(present))
    return ranks[keys], len(present)


class Pool:
    """The values that have arisen, each under one code."""

    def __init__(self) -> None:
        self.budget = Budget()
        self.values: list[Value] = []
        self.rounded = False  # whether one is inexact
        self._codes: dict[object, int] = {}
        self._work: list[int] = []  # of an operation on each
        self.code(0)

    def code(self, value: Value) -> int:
        value, work = values.bounded(value), 0
        key: object = value
        if type(value) is Fraction:
            key, work = f"{value.numerator:x}/{value.denominator:x}", PER_VALUE + 4 * values.bits(value)
        elif type(value) is not int or abs(value) >= 2**60:
            # As text, which tells True from 1 and hashes evenly.
            work = PER_VALUE * (values.size(value) - 1) // 4
            key = text = repr(value)
            work += 8 * len(text)
            self.budget.spend(work)
        if (code := self._codes.setdefault(key, len(self.values))) == len(self.values):
            self.values.append(value)
            self._work.append(work)
            self.rounded |= type(value) is float
            self.budget.spend(PER_VALUE // 2 + work)
        return code

    def each(
        self, function: Callable[..., Result], columns: Sequence[Column], count: int
    ) -> tuple[list[Result], Column]:
        """The result for each distinct combination of values, and for every case which one it has."""
        which: Column = 0
        rows = np.zeros(1, np.int64)
        if not all(isinstance(column, int) for column in columns):
            rows, which = groups(columns, count, self.budget)
        self.budget.spend(PER_CALL + len(rows) * PER_VALUE * (2 + len(columns)) // 4)
        codes = [
            [column] * len(rows) if isinstance(column, int) else column[rows].tolist() for column in columns
        ]
        self.budget.spend(sum(sum(map(self._work.__getitem__, column)) for column in codes))
        arguments: Iterator[Any] = zip(*(map(self.values.__getitem__, c) for c in codes), strict=True)
        results = []
        try:
            for given in arguments:
                results.append(function(*given))
        except ScriptError as error:
            error.case = int(rows[len(results)])
            raise
        return results, which

    def mapped(self, function: Callable[..., int], columns: Sequence[Column], count: int) -> Column:
        """For each case, the whole number that the function makes of its values."""
        results, which = self.each(function, columns, count)
        return int(results[0]) if len(set(results)) == 1 else np.array(results, np.int32)[which]

    def apply(self, function: Callable[..., Value], columns: Sequence[Column], count: int) -> Column:
        return self.mapped(lambda *given: self.code(function(*given)), columns, count)

    def add(self, one: Column, other: Column, count: int) -> Column:
        if isinstance(one, int) and one == ZERO:
            return other
        quick = self._short_sums(one, other, count) if count > FEW_SUMS else None
        return self.apply(operator.add, [one, other], count) if quick is None else quick

    def _short_sums(self, one: Column, other: Column, count: int) -> Column | None:
        """As whole numbers over one denominator, where those are short. Rewards make very many pairs."""
        sides = [self.each(lambda value: value, [column], count) for column in (one, other)]
        common = 1
        for term in (term for distinct, _ in sides for term in distinct):
            if (
                isinstance(term, float)
                or abs(term) > 2**30
                or (common := math.lcm(common, term.denominator)) > 2**30
            ):
                return None
        first, second = (np.array([int(term * common) for term in each])[which] for each, which in sides)
        sums = np.broadcast_to(first + second, count)
        rows, which = groups([sums], count, self.budget)
        self.budget.spend(PER_VALUE * (len(rows) + sum(len(distinct) for distinct, _ in sides)))
        codes = [self.code(Fraction(n, common) if common > 1 else n) for n in sums[rows].tolist()]
        return np.array(codes, np.int32)[which]

    def floats(self, codes: np.ndarray) -> np.ndarray:
        results, which = self.each(float, [codes], len(codes))
        return np.array(results)[which]
