"""Results shared among visitors: their keys, their sizes, and the store that bounds them."""

import dataclasses
import hashlib
import io
import pickle
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from mdpcore import MDP
from mdpcore.model.table import MOST_ROWS
from mdpcore.project.draft import Draft

CACHE_BYTES = 256_000_000
_ROW_BYTES = 20  # of a table in a file
_PYTHON_OVERHEAD = 5  # Python's own objects take about this many times their pickled size

_digests: WeakKeyDictionary[MDP | Draft, bytes] = WeakKeyDictionary()


@dataclasses.dataclass(frozen=True)
class Entry:
    """A result, or the ModelError that its call raised. `models` are those it keeps alive."""

    key: bytes
    result: Any
    size: int
    models: tuple[MDP, ...]


class Store:
    """The most recently used results that fit in `limit` bytes, and always the last one.

    A model counts once, however many results refer to it.
    """

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._entries: OrderedDict[bytes, Entry] = OrderedDict()
        self._keys: dict[int, Entry] = {}
        self._uses: Counter[MDP] = Counter()
        self._lock = threading.Lock()

    def get(self, key: bytes) -> Entry | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def key_of(self, result: object) -> bytes | None:
        entry = self._keys.get(id(result))
        return entry.key if entry and entry.result is result else None

    def add(self, key: bytes, result: Any) -> Entry:
        measure = Measure(result)
        entry = Entry(key, result, measure.size, tuple(measure.models))
        with self._lock:
            if key in self._entries:
                return self._entries[key]
            self._entries[key] = self._keys[id(result)] = entry
            self.size += entry.size + sum(_model_size(mdp) for mdp in entry.models if mdp not in self._uses)
            self._uses.update(entry.models)
            while self.size > self.limit and len(self._entries) > 1:
                self._drop_oldest()
        return entry

    def _drop_oldest(self) -> None:
        _, entry = self._entries.popitem(last=False)
        self._keys.pop(id(entry.result), None)
        self.size -= entry.size
        self._uses.subtract(entry.models)
        for mdp in entry.models:
            if not self._uses[mdp]:
                self.size -= _model_size(mdp)
                del self._uses[mdp]


store = Store(CACHE_BYTES)


def _model_size(mdp: MDP) -> int:
    """With its labels, its matrix and the solver's tables."""
    return 80 * len(mdp.rewards) + 250 * len(mdp.states)


class Measure(pickle.Pickler):
    """The approximate `size` of a value in bytes, apart from its `models`. Arrays are not copied."""

    def __init__(self, value: object) -> None:
        self.size, self.models = 500, set[MDP]()
        super().__init__(self, protocol=5, buffer_callback=self._count)
        self.dump(value)

    def write(self, data: bytes) -> None:
        self.size += _PYTHON_OVERHEAD * len(data)

    def _count(self, buffer: pickle.PickleBuffer) -> None:
        self.size += memoryview(buffer).nbytes

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, MDP):
            self.models.add(value)
            return tuple, ()
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self.size += value.nbytes + 150
            return tuple, ()
        if isinstance(value, FunctionType) and "<" in value.__qualname__:  # a lambda or a closure
            return tuple, ([cell.cell_contents for cell in value.__closure__ or ()],)
        return NotImplemented


class Call(pickle.Pickler):
    """A call's `key`, and the number of `rows` in its largest model.

    The key is a hash of the pickled function and arguments, so calls that differ in any type or value differ
    in their keys.
    """

    def __init__(self, function: Callable[..., Any], args: object, kwargs: object) -> None:
        stream = io.BytesIO()
        super().__init__(stream, protocol=5)
        self.fast = True  # no back references, which would depend on which objects are shared
        self.rows = 0
        self.dump((function, args, kwargs))
        self.rows = max(self.rows, stream.tell() // _ROW_BYTES)  # for a file that is yet to be read
        self.key = hashlib.sha256(stream.getbuffer()).digest()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Draft) and value.script is not None:
            self.rows = MOST_ROWS  # for all that is known without running it
            return Draft, (value.script, value.parameters)
        if isinstance(value, MDP | Draft):
            self.rows = max(self.rows, len(value.rewards if isinstance(value, MDP) else value.rows))
            return type(value), (_digest(value),)
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return np.ndarray, (value.shape, repr(value.dtype), hashlib.sha256(value.tobytes()).digest())
        if key := store.key_of(value):
            return type(value), (key,)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            # Without its cached properties, which come and go.
            return type(value), tuple(getattr(value, part.name) for part in dataclasses.fields(value))
        return NotImplemented


def _digest(model: MDP | Draft) -> bytes:
    if model not in _digests:
        parts = (model.fingerprint, model.outcome_rows) if isinstance(model, MDP) else _parts(model)
        _digests[model] = Call(tuple, parts, None).key
    return _digests[model]


def _parts(draft: Draft) -> tuple[object, ...]:
    table = pa.Table.from_pandas(draft.rows, preserve_index=True).combine_chunks()
    rows = [hashlib.sha256(batch.serialize()).digest() for batch in table.to_batches()]
    states = [vars(state) for state in draft.all_states.values()]
    others = {part.name: getattr(draft, part.name) for part in dataclasses.fields(draft)}
    return table.column_names, others | {"rows": rows, "states": (draft.state_names, states)}
