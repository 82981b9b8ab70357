"""What operators and functions make of single values: numbers, texts and lists."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from mdpcore.errors import quoted
from mdpcore.model import numbers
from mdpcore.model.table import MOST_STATES
from mdpcore.project.scripts.limits import MOST_BITS, MOST_ITEMS, ScriptError

Number = int | Fraction | float  # a float is inexact
Value = Any  # a Number, a text, or a list, which is a tuple or a range

MOST_LIST_DEPTH = 8
_TOO_LARGE = "a number grows too large. Sizes go up to 1e100."
_TOO_LONG = f"a list has more than {MOST_ITEMS:,} items, or lists nest more than {MOST_LIST_DEPTH} deep."


def label(value: Value) -> str:
    """
    >>> label((3, "up")), label(Fraction(1, 4)), label(True)
    ('(3, up)', '0.25', 'True')
    """
    if isinstance(value, tuple):
        return f"({', '.join(map(label, value))})"
    return numbers.write(value) if isinstance(value, Fraction) else str(value).strip()


def shown(value: Value) -> str:
    """For a message."""
    return quoted(label(value)) if isinstance(value, str | tuple) else label(value)


def is_number(value: Value) -> bool:
    return type(value) in (int, Fraction, float, bool)


def number(value: Value) -> Number:
    if not is_number(value):
        raise ScriptError(f"{shown(value)} is not a number.")
    return value  # type: ignore[no-any-return]


def whole(value: Value) -> int:
    if number(value) != int(value):
        raise ScriptError(f"{shown(value)} is not a whole number.")
    return int(value)


def items(value: Value) -> Sequence[Value]:
    if not isinstance(value, tuple | range):
        raise ScriptError(f"{shown(value)} is not a list, such as [1, 2], or a range, such as range(9).")
    return value


def options(value: Value) -> Sequence[Value]:
    """The values of a state variable, or actions. Long numbers make no labels, and are slow to look up."""
    for item in (*value[:1], *value[-1:]) if isinstance(value, range) else items(value):
        if isinstance(item, tuple | range):
            options(item)
        elif isinstance(item, int | Fraction) and bits(item) > (50 if isinstance(item, int) else 30):
            raise ScriptError(f"{shown(item)} has too many digits to name a state or an action.")
    return items(value)


def size(value: Value, depth: int = 0) -> int:
    """How many values it holds, with itself. Raises ScriptError past the limits."""
    if not isinstance(value, tuple):
        return 1
    total = 1
    for item in value:
        total += size(item, depth + 1)
        if total > MOST_ITEMS + 1 or depth == MOST_LIST_DEPTH:
            raise ScriptError(_TOO_LONG)
    return total


def bits(value: Fraction | int) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def bounded(value: Value) -> Value:
    """The value in its simplest type, so that equal ones merge."""
    if type(value) is Fraction:
        if value.denominator == 1:
            value = value.numerator
        elif bits(value) < 300:
            return value
        elif value.denominator.bit_length() > MOST_BITS and abs(value) <= numbers.LARGEST:
            return float(value)
    if is_number(value) and not abs(value) <= numbers.LARGEST:
        raise ScriptError(_TOO_LARGE)
    return value


def _numeric(function: Callable[..., Value]) -> Callable[..., Value]:
    def checked(*arguments: Value) -> Value:
        try:
            return function(*map(number, arguments))
        except ZeroDivisionError:
            raise ScriptError("this divides by zero.") from None
        except OverflowError:
            raise ScriptError(_TOO_LARGE) from None

    return checked


def _add(one: Value, other: Value) -> Value:
    return one + other if type(one) is type(other) is tuple else number(one) + number(other)


def _multiply(one: Value, other: Value) -> Value:
    if isinstance(other, tuple):
        one, other = other, one
    if not isinstance(one, tuple):
        return number(one) * number(other)
    if max(1, len(one)) * whole(other) > MOST_ITEMS:
        raise ScriptError(_TOO_LONG)
    return one * max(0, whole(other))


def _divide(above: Number, below: Number) -> Number:
    return above / below if float in (type(above), type(below)) else Fraction(above, below)  # type: ignore[arg-type]


def _power(base: Number, exponent: Number) -> Number:
    if exponent != int(exponent) and base < 0:
        raise ScriptError(f"{shown(base)} is negative, and has no power {shown(exponent)}.")
    if exponent < 0 and not base:
        raise ZeroDivisionError
    times = int(exponent)
    if isinstance(base, float) or exponent != times or (bits(base) - 1) * abs(times) > MOST_BITS:
        return math.pow(base, exponent)
    return Fraction(base) ** times


def _log(value: Number) -> float:
    if not float(value) > 0:
        raise ScriptError(f"{shown(value)} has no logarithm.")
    return math.log(value)


def _ordering(compare: Callable[[Value, Value], bool]) -> Callable[[Value, Value], bool]:
    def checked(one: Value, other: Value) -> bool:
        try:
            return compare(one, other)
        except TypeError:
            raise ScriptError(f"{shown(one)} and {shown(other)} have no order.") from None

    return checked


def _extreme(pick: Callable[..., Value]) -> Callable[..., Value]:
    def among(*values: Value) -> Value:
        listed = items(values[0]) if len(values) == 1 else values
        if not listed:
            raise ScriptError(f"{pick.__name__} has an empty list.")
        return pick(map(number, (listed[0], listed[-1]) if isinstance(listed, range) else listed))

    return among


def _range(*ends: Value) -> range:
    if len(ends) == 3 and ends[2] == 0:
        raise ScriptError("the step of a range cannot be 0.")
    made = range(*map(whole, ends))
    if made[MOST_STATES:]:
        raise ScriptError(f"the range has too many values. The limit is {MOST_STATES:,}.")
    return made


def _contains(item: Value, listed: Value) -> bool:
    if isinstance(listed, range):  # which would search itself for all but an int
        return is_number(item) and item == int(item) and int(item) in listed
    return item in items(listed)


def _item(listed: Value, position: Value) -> Value:
    if not -len(items(listed)) <= whole(position) < len(listed):
        raise ScriptError(f"a list of {len(listed):,} has no item {shown(position)}. The first is item 0.")
    return listed[whole(position)]


def _unpacked(listed: Value, count: int) -> Value:
    if len(items(listed)) != count:
        raise ScriptError(f"{count} names are given {len(listed):,} values.")
    return listed


OPERATIONS: dict[str, Callable[..., Value]] = {
    "Add": _add,
    "Sub": _numeric(operator.sub),
    "Mult": _multiply,
    "Div": _numeric(_divide),
    "FloorDiv": _numeric(operator.floordiv),
    "Mod": _numeric(operator.mod),
    "Pow": _numeric(_power),
    "USub": _numeric(operator.neg),
    "UAdd": _numeric(operator.pos),
    "Not": operator.not_,
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": _ordering(operator.lt),
    "LtE": _ordering(operator.le),
    "Gt": _ordering(operator.gt),
    "GtE": _ordering(operator.ge),
    "In": _contains,
    "NotIn": lambda item, listed: not _contains(item, listed),
    "List": lambda *values: values,
    "Subscript": _item,
    "Unpack": _unpacked,
    "min": _extreme(min),
    "max": _extreme(max),
    "abs": _numeric(abs),
    "clip": _numeric(lambda value, low, high: min(max(value, low), high)),
    "range": _range,
    "exp": _numeric(math.exp),
    "log": _numeric(_log),
}
"""By the name of the function, or of Python's node for the operator."""
