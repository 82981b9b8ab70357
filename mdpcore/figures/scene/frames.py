"""Overlays, and their compact form: per frame, one byte for each thing drawn, in base 64."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdpcore import words
from mdpcore.arrays import Floats, Ints
from mdpcore.figures.stage import as_bytes
from mdpcore.model.mdp import MDP

Json = dict[str, Any]

MOST_GRADED_PAIRS = 4_000  # above this a policy is sent as one bit per pair
MOST_VALUE_TEXTS = 60_000  # over all frames; above this only the last frames have their numbers
LEAST_NAMED_CHANCE = 0.05
TIED = 0.75  # of its state's largest weight, from which an action counts as taken
SHADES = 20  # on each side of 0


@dataclass(frozen=True, eq=False)
class Overlay:
    """What one frame shows on top of the model. Arrays follow the order of `draft.mdp`."""

    policy: ArrayLike | None = None  # probability per pair; for ties, any positive weights
    colour: str | None = None  # a colour's token, such as "policy-1"
    show_probabilities: bool = False
    values: ArrayLike | None = None  # per state, in the maximising sign
    traffic: ArrayLike | None = None  # visits per outcome
    trail: ArrayLike | None = None  # the outcomes of a path so far
    agent: int | None = None  # a state's position
    faded: ArrayLike | None = None  # a flag per state
    marked: ArrayLike | None = None  # the positions of states to emphasise
    routes: Sequence[tuple[str, np.ndarray]] = ()  # for a grid: whole paths, as a colour and outcomes


@dataclass(frozen=True)
class Drawn:
    """Where the things in a scene stand in the MDP; -1 for those that it does not hold."""

    states: Ints  # per node
    pairs: Ints  # per arrow of a graph, or per move of a grid
    outcomes: Ints | None  # per arrow; a grid shows traffic per node instead


def encode_frames(mdp: MDP, drawn: Drawn, overlays: Sequence[Overlay]) -> Json:
    """`frames`, and the `trails` of which frames show a beginning."""
    if not overlays:
        return {"frames": []}
    nodes = _places(drawn.states, len(mdp.states))
    numbered_from = len(overlays) - max(1, MOST_VALUE_TEXTS // max(1, len(drawn.states)))
    trails: list[Ints] = []
    frames = []
    for number, overlay in enumerate(overlays):
        frame: Json = {"colour": overlay.colour} if overlay.colour else {}
        if overlay.policy is not None:
            frame |= _policy(mdp, drawn, np.asarray(overlay.policy, float), overlay.show_probabilities)
        if overlay.values is not None:
            frame |= _values(mdp, drawn, np.asarray(overlay.values, float), number >= numbered_from)
        if overlay.traffic is not None:
            frame["traffic"] = _traffic(mdp, drawn, np.asarray(overlay.traffic, float))
        if overlay.trail is not None and (trail := np.asarray(overlay.trail, np.int64)).size:
            frame["trail"] = [_keep_trail(trails, trail), len(trail)]
        if overlay.routes:
            frame["routes"] = [{"colour": c, **_steps(mdp, drawn, nodes, path)} for c, path in overlay.routes]
        if overlay.agent is not None and nodes[overlay.agent] >= 0:
            frame["agent"] = int(nodes[overlay.agent])
        if overlay.faded is not None:
            frame["faded"] = as_bytes(np.packbits(np.asarray(overlay.faded, bool)[drawn.states]))
        if overlay.marked is not None:
            frame["marked"] = [node for node in nodes[np.asarray(overlay.marked, int)].tolist() if node >= 0]
        frames.append(frame)
    return {"frames": frames, "trails": [_steps(mdp, drawn, nodes, trail) for trail in trails]}


def _places(chosen: Ints, total: int) -> Ints:
    """For each of `total` things, its place in `chosen`, or -1."""
    places = np.full(total + 1, -1)
    places[chosen] = np.arange(len(chosen))
    return places[:total]


def _take(array: Floats, positions: Ints) -> Floats:
    return np.where(positions >= 0, array[positions], 0.0)


def _policy(mdp: MDP, drawn: Drawn, weights: Floats, named: bool) -> Json:
    if len(drawn.pairs) > MOST_GRADED_PAIRS:
        largest = mdp.per_state(np.maximum, weights)
        taken = (weights > 0) & (weights >= TIED * largest[mdp.pair_states])
        return {"taken": as_bytes(np.packbits(taken[drawn.pairs] & (drawn.pairs >= 0)))}
    chances = np.clip(_take(weights, drawn.pairs), 0, 1)
    frame: Json = {"policy": as_bytes(np.rint(100 * chances))}
    if named and drawn.outcomes is not None:
        chosen = mdp.action_counts[mdp.pair_states[drawn.pairs]] > 1
        frame["chances"] = _texts(
            chances * chosen, lambda p: words.percent(p) if p >= LEAST_NAMED_CHANCE else ""
        )
    return frame


def _values(mdp: MDP, drawn: Drawn, values: Floats, numbered: bool) -> Json:
    """Shades run from 0 (worst) through SHADES (a value of 0) to 2 * SHADES (best)."""
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
    shown = values[drawn.states]
    shares = np.clip(np.nan_to_num(shown / largest), -1, 1)
    frame = {"shades": as_bytes(np.rint(SHADES * (1 + shares)))}
    if numbered:
        frame["values"] = _texts(
            np.where(mdp.ends[drawn.states], np.nan, shown), lambda value: _value_text(value, mdp.costs)
        )
    return frame


@lru_cache(maxsize=4096)
def _value_text(value: float, costs: bool) -> str:
    if np.isnan(value):
        return ""
    return words.amount(value, costs, digits=3 if abs(value) >= 0.1 else 2 if abs(value) >= 0.01 else 1)


def _texts(numbers: Floats, write: Callable[[float], str]) -> str:
    return "|".join(map(write, numbers.tolist()))


def _traffic(mdp: MDP, drawn: Drawn, visits: Floats) -> str:
    """The square root of each share of the busiest, so that rare routes still show."""
    if drawn.outcomes is None:
        leaving = np.bincount(mdp.pair_states[mdp.outcome_pairs], visits, len(mdp.states))
        counts = np.maximum(leaving, np.bincount(mdp.next_states, visits, len(mdp.states)))[drawn.states]
        busiest = counts.max(initial=0)
    else:
        counts = _take(visits, drawn.outcomes)
        busiest = np.bincount(drawn.pairs + 1, counts).max(initial=0)
    return as_bytes(np.ceil(100 * np.sqrt(counts / (busiest or 1))))


def _keep_trail(trails: list[Ints], trail: Ints) -> int:
    """Frames that step along one path share it."""
    shared = min(len(trail), len(trails[-1])) if trails else 0
    if not shared or not np.array_equal(trails[-1][:shared], trail[:shared]):
        trails.append(trail)
    elif len(trail) > shared:
        trails[-1] = trail
    return len(trails) - 1


def _steps(mdp: MDP, drawn: Drawn, nodes: Ints, trail: Ints) -> Json:
    """The nodes that a path passes and the arrows between them; -1 for what is not drawn."""
    first = mdp.pair_states[mdp.outcome_pairs[trail[:1]]]
    steps = {"nodes": nodes[np.concatenate([first, mdp.next_states[trail]])].tolist()}
    if drawn.outcomes is not None:
        arrows = {outcome: arrow for arrow, outcome in enumerate(drawn.outcomes.tolist())}
        steps["arrows"] = [arrows.get(outcome, -1) for outcome in trail.tolist()]
    return steps
