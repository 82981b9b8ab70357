"""The array types used throughout."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Indices = NDArray[np.int32]
Flags = NDArray[np.bool_]
Fractions = NDArray[np.object_]

Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """The same array, made read-only: results are shared among visitors."""
    array.setflags(write=False)
    return array


def unfrozen(array: Array) -> Array:
    """For compiled loops to read, since numba would compile each again for a read-only array."""
    view = array.view()
    try:
        view.setflags(write=True)
    except ValueError:  # its memory is read-only too, as after unpickling
        return array.copy()
    return view
