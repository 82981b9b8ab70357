"""The names that people give to a table's columns."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from mdpcore.formats.sheets.sheet import looks_numeric

START = "start_weight"
UNIT = r"\W*|[(\[]\D*[)\]]"
TOTAL = r"(?i:(?:grand |sub)?totals?|sum|summe|gesamt):?"

_NODE = "(?:state|node|vertex)?(?:id|name)?"
_KIND = "(?:expected|immediate|step|transition|total|annual)?"
_NAMES = {
    "state": rf"(?:id)?state(?:id|name|from)?|st?|startstate|node1"
    rf"|(?:from|source|src|current|origin|old){_NODE}",
    "action": r"(?:id)?actions?(?:id|name|taken)?|a|act|decision|choice|control|move|alternative",
    "next_state": r"(?:id)?state(?:to|next|prime)|s(?:prime|next|p|t1)|ns|nexts|endstate|node2"
    rf"|(?:to|target|dst|dest|destination|next|new|successor|resulting){_NODE}",
    "probability": r"(?:trans|transition)?(?:prob(?:a|s|ability|abilities)?|chance|likelihood)|p|pr|t",
    "reward": rf"{_KIND}(?:rewards?|payoffs?|profit)|r|rew",
    "cost": rf"{_KIND}costs?|c|distance|length",
    "weight": r"weights?|w|counts?|freq(?:uency)?",
    "terminated": r"done|terminated|(?:is)?terminal",
    START: r"startweight|(?:start|initial)prob(?:ability)?",
    "type": r"type",
    "remark": r"(?:notes?|comments?|remarks?|description|label|colou?r|id|index|row|no|unnamed\d*)",
}
_ANY_NAME = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items()))


@lru_cache(maxsize=4096)
def role_of(header: str) -> str | None:
    """What a column holds, by its name in any case and spacing, and without a unit in brackets.

    >>> role_of("Next State"), role_of("s′"), role_of("P(s'|s,a)"), role_of("Cost ($)"), role_of("Age")
    ('next_state', 'next_state', 'probability', 'cost', None)
    """
    if header[:1].isdecimal():  # as in a matrix, all of whose rows are asked about
        return None
    name = re.sub(r"(?<=.)[(\[].*", "", unicodedata.normalize("NFKC", header[:80]).casefold())
    name = re.sub(r"[\W_]", "", re.sub(r"(?<=\w)['’′]$", "prime", name.strip()) if name[:1] != "'" else name)
    found = _ANY_NAME.fullmatch(name)
    return found.lastgroup if found else None


def roles_of(row: Sequence[str]) -> list[str | None]:
    """Also knows a state by any name, if another column is the next one.

    >>> roles_of(["Age", "Decision", "Next age"])
    ['state', 'action', 'next_state']
    """
    roles = list(map(role_of, row))
    if "next" not in "".join(row).casefold():
        return roles
    names = [re.sub(r"[\W_]", "", name.casefold()) for name in row]
    for at, name in enumerate(names):
        stem = re.sub(r"^next|next$", "", name)
        if stem and stem != name and stem in names and not {"state", "next_state"} & set(roles):
            roles[names.index(stem)], roles[at] = "state", "next_state"
    return roles


def is_header(row: Sequence[str]) -> bool:
    """Whether the row names a state and a next state. In `old, fix, new, 1, -6` those are labels."""
    roles = set(roles_of(row[:200])) - {None}
    return {"state", "next_state"} <= roles and (len(roles) > 2 or not any(map(looks_numeric, row)))
