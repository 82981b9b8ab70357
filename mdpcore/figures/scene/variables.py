"""A script's model along its state variables: a plot of one, or maps of two.

The scene holds every state, so that the browser can show any `section` of it.
"""

import math
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdpcore import words
from mdpcore.arrays import Floats
from mdpcore.figures.scene.frames import SHADES, TIED, Drawn, Json, Overlay, encode_frames
from mdpcore.figures.scene.grid import HEADINGS
from mdpcore.figures.scene.section import section
from mdpcore.figures.scene.texts import AVERAGED, constant
from mdpcore.figures.stage import as_bytes
from mdpcore.figures.thresholds import threshold_rule
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy
from mdpcore.project.views import MapView

MOST_TIES = 4_000
HEIGHTS = 60_000  # of a plot; one more stands for no value


def map_scene(mdp: MDP, overlays: Sequence[Overlay]) -> Json:
    count = math.prod(len(variable.labels) for variable in mdp.variables)
    drawn = Drawn(np.arange(count), np.zeros(0, np.int64), None)
    scene = encode_frames(mdp, drawn, [replace(overlay, policy=None) for overlay in overlays])
    valued = [np.asarray(overlay.values, float)[:count] for overlay in overlays if overlay.values is not None]
    plotted = len(mdp.variables) == 1
    ticks = _ticks(words.sign(mdp.costs) * np.concatenate([[], *valued]))
    for overlay, frame in zip(overlays, scene["frames"], strict=True):
        if overlay.policy is not None and len(mdp.choosing):
            frame |= _actions(mdp, count, np.asarray(overlay.policy, float), overlay.show_probabilities)
        if overlay.values is not None:
            values = np.where(mdp.ends, np.nan, np.asarray(overlay.values, float))[:count]
            frame |= (
                _heights(words.sign(mdp.costs) * values, ticks) if plotted else _shades(values, mdp.costs)
            )
    sizes = [constant(action) for action in mdp.actions]
    starts = np.flatnonzero(mdp.start)
    return scene | {
        "kind": "map",
        "nodes": [],
        "arrows": [],
        "caption": [AVERAGED] * mdp.averaged,
        "variables": [variable._asdict() | {"labels": list(variable.labels)} for variable in mdp.variables],
        "section": None if plotted else section(mdp, MapView())._asdict(),
        "states": list(mdp.states[:count]),
        "ends": as_bytes((mdp.ends.astype(int) + mdp.goals)[:count]),
        "start": int(starts[0]) if len(starts) == 1 else None,
        "actions": list(mdp.actions),
        "sizes": None if np.isnan(sizes).any() else sizes,
        "headings": [list(HEADINGS.get(action.lower(), ())) for action in mdp.actions],
        "valueName": "Cost" if mdp.costs else "Value",
        "ticks": [words.number(tick) for tick in ticks],
    }


def _packed(numbers: np.ndarray) -> str:
    """Whole numbers from 0, each in as few bytes as the largest needs."""
    return b64encode(numbers.astype(np.min_scalar_type(int(numbers.max()))).tobytes()).decode()


def _actions(mdp: MDP, count: int, weights: Floats, graded: bool) -> Json:
    """Each state's likeliest action from 1, with how `sure` it is, or else with those that tie with it."""
    policy = Policy(mdp, weights.copy())
    pairs = policy.likeliest_pairs[:count]
    taken = (pairs >= 0) & (weights[pairs] > 0)
    frame: Json = {"actions": _packed(np.where(taken, mdp.pair_actions[pairs] + 1, 0))}
    if graded:
        options = mdp.action_counts[:count]
        lead = np.where(options > 1, (weights[pairs] * options - 1) / np.maximum(options - 1, 1), 1)
        return frame | {"sure": as_bytes(np.rint(100 * np.clip(lead, 0, 1)))}
    tied = (weights > 0) & (weights >= TIED * weights[pairs][mdp.pair_states])
    tied[pairs[taken]] = False
    if 0 < np.count_nonzero(tied) <= MOST_TIES:
        frame["ties"] = np.column_stack([mdp.pair_states[tied], mdp.pair_actions[tied]]).tolist()
    if rule := threshold_rule(mdp, weights):
        frame["rule"] = f"Action: {rule}."
    return frame


def _extremes(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)


def _shades(values: Floats, costs: bool) -> Json:
    """Values of one sign use the whole scale, from the one nearest to 0."""
    low, high = _extremes(values)
    origin = min(max(0.0, low), high)
    reach = max(high - origin, origin - low)

    def shades(of: Floats) -> Floats:
        flat = reach <= 1e-9 * abs(origin)
        shares = np.where(np.isinf(of), of, 0) if flat else (of - origin) / reach
        return np.rint(SHADES * (1 + np.clip(np.nan_to_num(shares), -1, 1)))

    ends = np.array([high, low] if costs else [low, high])
    scale = [
        [words.amount(end, costs, 3), shade / SHADES - 1]
        for end, shade in zip(ends, shades(ends).tolist(), strict=True)
    ]
    return {"shades": as_bytes(shades(values)), "scale": scale if np.isfinite(values).any() else None}


def _ticks(values: Floats) -> list[float]:
    """Round numbers, evenly spaced, from below all the values to above them."""
    low, high = _extremes(values)
    rough = (high - low) / 5 if high - low > 1e-3 * abs(high) else abs(high) / 10 or 1
    unit = 10.0 ** math.floor(math.log10(max(rough, 1e-300)))
    step = next(size * unit for size in (1, 2, 5, 10) if size * unit >= rough * 0.999)
    first = math.floor(low / step + 1e-9)
    return [step * at for at in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]


def _heights(values: Floats, ticks: list[float]) -> Json:
    shares = np.clip((values - ticks[0]) / (ticks[-1] - ticks[0]), 0, 1)
    return {"heights": _packed(np.where(np.isfinite(values), np.rint(HEIGHTS * shares), HEIGHTS + 1))}
