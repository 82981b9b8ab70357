"""A place on an axis where two curves cross or the optimal policy switches."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import total_ordering
from numbers import Real
from typing import Any

import numpy as np

from mdpcore.discount import notation

ROUNDING = 1e-15  # a smaller difference, relative to what was subtracted, is rounding error alone


def _on_float(operation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda point, *others: operation(point.value, *others)


def _both_ways(operation: Callable[[Any, Any], Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _on_float(operation), lambda point, other: operation(other, point.value)


@total_ordering
@dataclass(frozen=True, eq=False)
class Point:
    """A number that compares exactly where it can. Arithmetic, `round` and formats use its float.

    An exact point has its `fraction` or, if it is irrational, its minimal `polynomial`: whole
    coefficients, the constant first. A point found numerically has neither.
    """

    value: float
    fraction: Fraction | None = None
    polynomial: tuple[int, ...] | None = None

    @classmethod
    def rational(cls, fraction: Fraction) -> "Point":
        return cls(float(fraction), fraction)

    @property
    def exact(self) -> bool:
        return self.fraction is not None or self.polynomial is not None

    @property
    def polynomial_text(self) -> str | None:
        return None if self.polynomial is None else notation.polynomial(self.polynomial, latex=False)

    @property
    def polynomial_latex(self) -> str | None:
        return None if self.polynomial is None else notation.polynomial(self.polynomial, latex=True)

    def __float__(self) -> float:
        return self.value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.value, dtype)

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)
    __neg__, __pos__, __abs__ = _on_float(operator.neg), _on_float(operator.pos), _on_float(abs)
    __round__, __int__ = _on_float(round), _on_float(int)

    def _beside(self, other: "Point | Real") -> tuple[float | Fraction, float | Fraction]:
        """Both numbers, as fractions where both are, else as floats."""
        theirs = other.fraction if isinstance(other, Point) else other
        if self.fraction is not None and isinstance(theirs, int | Fraction):
            return self.fraction, theirs
        return self.value, float(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point | Real):
            return NotImplemented
        mine, theirs = self._beside(other)
        return mine == theirs

    def __lt__(self, other: object) -> bool:
        if not isinstance(other, Point | Real):
            return NotImplemented
        mine, theirs = self._beside(other)
        return mine < theirs

    def __hash__(self) -> int:
        return hash(self.value)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification) if specification else str(self)

    def __str__(self) -> str:
        return f"{self.value:.10g}" if self.fraction is None else str(self.fraction)

    def __repr__(self) -> str:
        short = self.polynomial and len(self.polynomial) <= 7 and max(map(abs, self.polynomial)) < 10**9
        return f"<{self}, a root of {self.polynomial_text}>" if short else f"<{self}>"


def shortest_decimal(value: float, tolerance: float) -> float:
    roundings = (0.0, *(float(f"{value:.{digits}e}") for digits in range(17)))
    return next(rounded for rounded in roundings if abs(rounded - value) <= tolerance)
