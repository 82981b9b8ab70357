"""The lines of an experiment: running one, and naming each by what sets it apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from mdpcore import progress, words
from mdpcore.learning import Method, Settings, experiment, method_named
from mdpcore.learning.averages import Curve
from mdpcore.learning.settings import BUDGET, LIMITS
from mdpcore.learning.tuning import Tuning
from mdpcore.model.mdp import MDP
from mdpcore.project.views import Line
from mdpcore.sampling.paths import Path

SYMBOLS = {"step_size": "α", "exploration": "ε", "steps": "n", "trace": "λ", "entropy": "T"}


@dataclass(frozen=True, eq=False)
class Measured:
    """What is drawn of one line. It leaves out the runs' weights, which would be large."""

    method: str
    tuning: Tuning
    curves: Sequence[Mapping[str, Curve]]  # for each variant of its settings
    cut_off: float  # the share of its episodes
    route: Path | None  # where there is one variant, and it learns a policy that keeps to one


def measure_line(
    mdp: MDP, gamma: float, method: str, variants: Sequence[Settings], **options: Any
) -> Measured:
    """One `experiment` with those options for each of the settings."""
    curves, cut_off = [], 0.0
    for index, settings in enumerate(variants):
        with progress.part(index, len(variants)):
            result = experiment(mdp, gamma, method, settings, keep_runs=False, **options)
        curves.append(result.curves)
        cut_off += result.cut_off / (result.runs * result.tuning.episodes * len(variants))
    learns = method_named(method).learns
    mixes = learns == "θ" and mdp.alike  # the likeliest moves of a mix may go round for ever
    routed = len(variants) == 1 and learns != "V" and not mixes
    return Measured(method, result.tuning, curves, cut_off, result.route if routed else None)


def own_settings(method: Method) -> list[str]:
    """Those that a line may set, the switches first."""
    return sorted((name for name in method.options if name not in BUDGET), key=lambda name: name in LIMITS)


def setting_text(method: Method, name: str, value: float) -> str:
    """
    >>> dyna = method_named("dyna-q")
    >>> [setting_text(dyna, *each) for each in [("step_size", 0.5), ("planning", 5), ("adaptive", False)]]
    ['α = 0.5', '5 planning steps', 'no adaptive steps']
    """
    label = method.options[name].label.lower()
    if name not in LIMITS:
        return label if value else f"no {label}"
    if name in SYMBOLS:
        return f"{SYMBOLS[name]} = {words.number(value)}"
    return f"{value:,} {label}" if isinstance(LIMITS[name][0], int) else f"{label} {words.number(value)}"


def line_names(lines: Sequence[Line], against: str | None) -> list[str]:
    """The method where methods differ, and as few settings as tell two lines of one method apart."""
    told: dict[str, dict[str, None]] = {line.method: {} for line in lines}
    for one, other in combinations(lines, 2):
        differing = [
            name
            for name in own_settings(method_named(one.method))
            if name != against and getattr(one.settings, name) != getattr(other.settings, name)
        ]
        if one.method == other.method and not told[one.method].keys() & differing:
            told[one.method] |= dict.fromkeys(differing[:1])
    names: list[str] = []
    for number, line in enumerate(lines, 1):
        method = method_named(line.method)
        values = {name: getattr(line.settings, name) for name in told[line.method]}
        parts = [
            f"default {method.options[name].label.lower()}"
            if value is None
            else setting_text(method, name, value)
            for name, value in values.items()
        ]
        titled = len(told) > 1 or not values.keys() & LIMITS.keys()  # a switch alone makes no name
        name = ", ".join([method.title] * titled + parts)
        names.append(f"{name} ({number})" if name in names else name)
    return names


def settings_remarks(names: Sequence[str], lines: Sequence[Measured], against: str | None) -> list[str]:
    """The settings and aids in force that the names leave out: first those that all the lines share."""
    said = []
    for name, line in zip(names, lines, strict=True):
        method, tuning = method_named(line.method), line.tuning
        numbers = [
            setting_text(method, setting, value)
            for setting in own_settings(method)
            if setting in LIMITS and setting not in (against, "batch", "random_starts")
            if (value := getattr(tuning, setting)) != getattr(Tuning, setting, None)
        ]
        aids = f"aided by {words.listing(tuning.aids, len(tuning.aids))}" if tuning.aids else "no aids"
        parts = [method.title, *numbers, aids]
        if line.cut_off:
            parts.append(f"{words.percent(line.cut_off)} of episodes cut off at {tuning.step_limit:,} moves")
        said.append([part for part in parts if f", {part}," not in f", {name.partition(' (')[0]},"])
    shared = [part for part in said[0] if all(part in own for own in said)]
    rest = {name: [part for part in own if part not in shared] for name, own in zip(names, said, strict=True)}
    return [f"{name}: {', '.join(own)}." for name, own in ({"Every line": shared} | rest).items() if own]
