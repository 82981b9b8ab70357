"""The gallery. Each example is a project file in this folder."""

from functools import cache
from importlib.resources import files

from mdpcore.errors import ModelError, quoted
from mdpcore.formats import parse_project
from mdpcore.model.mdp import MDP
from mdpcore.project import Project

GROUPS = {
    "Learning by trial and error": (
        "shortest-path",
        "cliff-walk",
        "windy",
        "short-corridor",
        "random-walk",
        "random-walk-19",
        "maximisation-bias",
        "dyna-maze",
    ),
    "How patience changes the best policy": (
        "hungry-thirsty",
        "left-or-right",
        "two-states",
        "policy-returns",
        "paid-edges",
        "overhaul",
        "taxicab",
        "riverswim",
    ),
    "Values, and the sweeps that find them": ("grid-5x5", "grid-4x4", "student", "car-rental", "blackjack"),
    "Where a parameter tips the decision": (
        "world-4x3",
        "bridge",
        "recycling-robot",
        "forest",
        "gambler",
        "inventory",
    ),
    "Chance along the way": ("frozen-lake-4x4", "frozen-lake-8x8", "weather"),
}
_IN_ORDER = [name for group in GROUPS.values() for name in group]


def names() -> list[str]:
    """Every example's name, in the gallery's order."""
    return list(_IN_ORDER)


def project(name: str) -> Project:
    """An example with its layout, competing policies, description and tour.

    >>> list(project("hungry-thirsty").policies)
    ['Regular', 'Compulsive']
    """
    if name not in _IN_ORDER:
        raise ModelError(f"There is no example {quoted(str(name))}. Pick one of {', '.join(_IN_ORDER)}.")
    return _read(name)


@cache
def _read(name: str) -> Project:
    return parse_project((files(__name__) / f"{name}.json").read_bytes())


def load(name: str) -> MDP:
    """An example's model alone."""
    return project(name).mdp


@cache
def starters() -> dict[str, str]:
    """Scripts to begin from, by title: those in starters/, and then the gallery's."""
    folder = files(__name__) / "starters"
    own = {
        name.title(): (folder / f"{name}.mdp").read_text("utf-8") for name in ("queue", "machine", "gambler")
    }
    return own | {each.name: each.draft.script for each in map(project, _IN_ORDER) if each.draft.script}
