"""Models as nested dicts, such as P[state][action][next], alone or with rewards as (P, R)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import pandas as pd

from mdpcore.errors import ModelError, quoted
from mdpcore.formats import networkx_graphs
from mdpcore.formats.column_names import is_header, role_of
from mdpcore.formats.conventions.edges import adds_up
from mdpcore.formats.data_frames import read_frame
from mdpcore.formats.questions import Inquiry, NoFormat
from mdpcore.formats.sheets.sheet import looks_numeric, values_of
from mdpcore.model.table import NAMES, label
from mdpcore.project.draft import Draft
from mdpcore.project.parts import State

DEEPEST = 3
_SHAPELESS = "The dict is not nested evenly, as P[state][action][next] or P[state][next] are."

Path = tuple[Any, ...]


def is_nested(source: Any) -> bool:
    pair = source if isinstance(source, tuple) and len(source) == 2 else [source]
    return all(isinstance(part, Mapping) for part in pair)


def read_nested(source: Any, inquiry: Inquiry) -> Draft:
    nested, rewards = source if isinstance(source, tuple) else (source, None)
    if rewards is None and _has_attributes(nested):
        edges = [(state, target, data) for state, own in nested.items() for target, data in own.items()]
        return _with_keys(networkx_graphs.read_edges(edges, inquiry), nested)
    if rewards is None and _is_columns(nested):
        return read_frame(pd.DataFrame(dict(nested), dtype=object), inquiry)
    frame = _frame(nested)
    if rewards is not None:
        frame["reward"] = _looked_up(rewards, frame)
    draft = read_frame(frame, inquiry)
    inquiry.kind = "nested dict"
    return _with_keys(draft, nested)


def _has_attributes(nested: Mapping[Any, Any]) -> bool:
    """networkx's dict of dicts, whose innermost keys are words such as "weight" and no states."""
    if not all(isinstance(own, Mapping) for own in nested.values()):
        return False
    inner = [data for own in nested.values() for data in own.values()]
    if not inner or not all(isinstance(data, Mapping) for data in inner):
        return False
    keys = {key for data in inner for key in data}
    return all(
        key not in nested and role_of(label(key)) in ("weight", "cost", "reward", "probability")
        for key in keys
    )


def _is_columns(nested: Mapping[Any, Any]) -> bool:
    lengths = {len(cells) if isinstance(cells, list | Mapping) else 0 for cells in nested.values()}
    roles = [role_of(label(key)) for key in nested if len(label(key)) > 1]
    return (
        len(lengths) == 1
        and lengths != {0}
        and is_header(list(map(label, nested)))
        and len(roles) > 1
        and all(roles)
    )


def _with_keys(draft: Draft, nested: Mapping[Any, Any]) -> Draft:
    """A key with nothing under it is a state that ends the episode."""
    endings = {
        label(key): State() for key, own in nested.items() if isinstance(own, Mapping | list) and not own
    }
    return (
        replace(draft, states=endings | draft.all_states)
        if endings.keys() - set(draft.state_names)
        else draft
    )


def _leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each innermost value, with the keys that lead to it. A list holds several."""
    if isinstance(value, Mapping) and len(path) < DEEPEST:
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    elif isinstance(value, list | set) and len(path) < DEEPEST:
        yield from ((path, tuple(leaf) if isinstance(leaf, list) else leaf) for leaf in value)
    else:
        yield path, tuple(value) if isinstance(value, list) else value


def _frame(nested: Mapping[Any, Any]) -> pd.DataFrame:
    """A column for each level of keys and each place in a tuple, named as far as the content shows."""
    leaves = list(_leaves(nested))
    parts = (
        part for path, leaf in leaves for part in (*path[1:], leaf, *(leaf if type(leaf) is tuple else ()))
    )
    keys = set(map(label, nested))
    # A tuple is a state, such as (0, 1), if it also stands on the other side of a move.
    joint_keys = all(type(key) is tuple for key in nested) and keys.isdisjoint(map(label, parts))
    joint_leaves = keys.isdisjoint(label(leaf) for _, leaf in leaves)
    if joint_keys:
        leaves = [((*path[0], *path[1:]), leaf) for path, leaf in leaves]
    rows = [(path, leaf if joint_leaves and type(leaf) is tuple else (leaf,)) for path, leaf in leaves]
    shapes = {(len(path), len(cells)) for path, cells in rows}
    if len(shapes) != 1 or any(isinstance(cell, Mapping) for _, cells in rows for cell in cells):
        raise NoFormat(_SHAPELESS)
    frame = pd.DataFrame([list(map(label, (*path, *cells))) for path, cells in rows], dtype="str")
    depth = len(rows[0][0])
    numbers = all(isinstance(cell, Real) for _, cells in rows for cell in cells)
    return _with_names(frame, depth, numbers, listed=len({path for path, _ in rows}) < len(rows))


def _with_names(frame: pd.DataFrame, depth: int, numbers: bool, listed: bool) -> pd.DataFrame:
    """The first `depth` columns are keys. Those that keep a neutral name are asked about."""
    if depth == DEEPEST and len(set(frame[2]) & set(frame[1])) > len(set(frame[2]) & set(frame[0])):
        frame = frame.rename(columns={0: 1, 1: 0})  # P[action][state][next]
    labels_in = {at: set(frame[at].unique().tolist()) for at in frame}
    states, rest = labels_in[0], list(range(depth, frame.shape[1]))
    names = dict(enumerate(NAMES[:depth]))
    one_number = depth == 2 and numbers and not listed
    if one_number and (not states.isdisjoint(labels_in[1]) or adds_up(frame[2], frame[0])):
        if states.issuperset(labels_in[2]):  # P[state][action] = next, or P[state][next] = weight
            return frame.rename(columns={0: "state", 1: "second key"}).rename(columns=_neutral)
        names[1] = "next_state"
    groups = [frame[at] for at, name in names.items() if name != "next_state"]
    if "next_state" in names.values() or len(rest) > 1:
        chances = [at for at in rest if adds_up(frame[at], *groups)] or [
            at for at in rest if depth == DEEPEST and not (values_of(frame[at]) > 1).any()
        ]
        _name_one(names, chances, "probability")
    if "next_state" not in names.values():
        others = [at for at in rest if at not in names]
        leading = [at for at in others if not states.isdisjoint(labels_in[at])]
        labels = [at for at in leading if not all(map(looks_numeric, labels_in[at]))]
        if not leading:
            raise NoFormat("No value in the dict leads to one of its keys.")
        within = [at for at in leading if states.issuperset(labels_in[at])]
        _name_one(names, labels or within or leading, "next_state")
    if "next_state" in names.values():
        paid = "reward" if "probability" in names.values() else "weight"
        _name_one(names, [at for at in rest if at not in names], paid)
    return frame.rename(columns=names).rename(columns=_neutral)


def _name_one(names: dict[int, str], fitting: list[int], name: str) -> None:
    if len(fitting) == 1:
        names[fitting[0]] = name


def _neutral(column: int | str) -> str:
    return column if isinstance(column, str) else f"value {column + 1}"


def _looked_up(rewards: Mapping[Any, Any], frame: pd.DataFrame) -> list[str]:
    """Rewards by state, by state and action, or by the whole move. Each must belong to a move."""
    if "reward" in frame or "next_state" not in frame:
        raise ModelError(
            "With rewards of their own, P must be nested as P[state][action][next] or P[state][next]."
        )
    states, paid = set(frame["state"]), {}
    for (first, *others), reward in _leaves(rewards):
        keys = first if type(first) is tuple and label(first) not in states else [first]
        paid[tuple(map(label, (*keys, *others)))] = label(reward)
    moves = list(frame[[name for name in NAMES if name in frame]].itertuples(index=False, name=None))
    found = [next((move[:size] for size in (3, 2, 1) if move[:size] in paid), ()) for move in moves]
    used = set(found)
    for keys, reward in paid.items():
        if keys not in used and reward != "0":
            raise ModelError(f"The reward for {', '.join(map(quoted, keys))} belongs to no move of P.")
    return [paid.get(keys, "") for keys in found]
