"""Matching the labels beside a matrix with those above it."""

import re
from dataclasses import replace
from difflib import get_close_matches
from itertools import product, takewhile

from mdpcore.errors import name_rows, quoted
from mdpcore.formats.conventions.labels import ALIKE
from mdpcore.formats.matrix.block import Block, numerals
from mdpcore.formats.questions import Inquiry
from mdpcore.model.table import likeness

SHORTEST_MISSPELT = 3
MOST_COMPARED = 200
MOST_JOINTS = 8

# Between two words, or a word and a number: To_|Calm, to|Calm, V|1, [,|1|]
_JOINT = re.compile(r"^|$|(?<=[\W_])|(?=[\W_])|(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)")
_NUMBERED_ACTION = r"(?i)a(?:ct|ction)?[ _]?\d+"
_JOINER = r"[^\W_][ _:.-]"  # it goes with the prefix


def indexes(count: int) -> tuple[list[str], list[str]]:
    """The labels that pandas and R give to rows that have none."""
    return numerals(count), numerals(count + 1)[1:]


def match_labels(
    sides: list[str], tops: list[str], known: list[str], indexed: bool
) -> tuple[list[str], list[str]] | None:
    """The states of the rows and of the columns, or None if the two have nothing to do with each other.

    If `indexed`, one side may only count the states that the other names.
    """
    spelt = {likeness(side): side for side in sides} | {side: side for side in sides}
    alike = [spelt.get(top) or spelt.get(likeness(top), top) for top in tops]
    if not set(sides).isdisjoint([*alike, *known]):
        return sides, alike if len(set(alike)) == len(set(tops)) else tops
    fitting = [
        pair
        for pair in product(_trimmed(sides), _trimmed(tops))
        if _fit(set(pair[0]), set(pair[1]), sides[0].isdecimal())
    ]
    if fitting and not re.fullmatch(_NUMBERED_ACTION, tops[0]):
        return max(fitting, key=lambda pair: (len(set(pair[0]) & set(pair[1])), len(pair[0][0])))
    if indexed and len(sides) == len(tops):
        if _only_count(sides):
            return tops, tops
        if _only_count(tops):
            return sides, sides
    return None


def _only_count(labels: list[str]) -> bool:
    """As 0, 1 do, or R's V1, V2 and [1,], [2,]."""
    return [label.strip("V[,]") for label in labels] in indexes(len(labels))


def _trimmed(labels: list[str]) -> list[list[str]]:
    """The labels without each start and end that all of them share."""
    first = labels[0][:80]
    joints = [joint.start() for joint in _JOINT.finditer(first)]
    start, end = _shared(labels), _shared([label[::-1] for label in labels])
    lefts = [at for at in joints if at <= start and not (at and re.match(_JOINER, first[at - 1 :]))]
    rights = [
        len(first) - at for at in joints[::-1] if len(first) - at <= end and first[at - 1] not in " _:.-"
    ]
    cuts = product(lefts[:MOST_JOINTS], rights[:MOST_JOINTS])
    found = ([label[left : len(label) - right].strip() for label in labels] for left, right in cuts)
    return [trimmed for trimmed in found if all(trimmed) and _is_closed(trimmed[0])]


def _is_closed(label: str) -> bool:
    return label.count("(") == label.count(")") and label.count("[") == label.count("]")


def _shared(labels: list[str]) -> int:
    """How many characters all labels start with."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(min(labels), max(labels), strict=False))))


def _fit(rows: set[str], columns: set[str], counted: bool) -> bool:
    """Rows that are only counted match by chance, as 0, 1, 2 do s1, s2, s3, so none may be left over."""
    shared = rows & columns
    if counted:
        return len(shared) > 1 and rows <= columns
    return 2 * len(shared) >= min(len(rows), len(columns))


def without_typos(blocks: list[Block], inquiry: Inquiry) -> list[Block]:
    """Compare the first matrix's columns with its rows, and the later matrices with the first."""
    first = _respelt(blocks[0], blocks[0].targets, blocks[0].sources, inquiry)
    respelt = [first]
    for block in blocks[1:]:
        by_action = block.pays and set(block.targets).isdisjoint(first.states)
        respelt.append(_respelt(block, block.sources if by_action else block.states, first.states, inquiry))
    return respelt


def _respelt(block: Block, labels: list[str], usual: list[str], inquiry: Inquiry) -> Block:
    """Ask whether a label that only `labels` has is one that only `usual` has, where the two look alike."""
    odd, lacking = (
        [name for name in names if name not in others and len(name) >= SHORTEST_MISSPELT][:MOST_COMPARED]
        for names, others in ((labels, set(usual)), (usual, set(labels)))
    )
    pairs: dict[str, str] = {}
    for name in odd:
        if twin := _twin(name, [other for other in lacking if other not in pairs.values()]):
            pairs[name] = twin
    if unsure := [
        f"{quoted(name)} and {quoted(twin)}"
        for name, twin in pairs.items()
        if likeness(name) != likeness(twin)
    ]:
        cause = f"{name_rows(block.lines.tolist())}: {'; '.join(unsure[:5])} may be one state, misspelt."
        if not inquiry.require("merge_alike", ALIKE, None, cause):
            return block
    sources, targets = ([pairs.get(name, name) for name in names] for names in (block.sources, block.targets))
    return replace(block, sources=sources, targets=targets)


def _twin(name: str, others: list[str]) -> str | None:
    """Numbered states, such as "stage 1" and "stage 4", are alike on purpose."""
    plain, pattern = likeness(name), re.sub(r"\d+", "0", name)
    spelt = {likeness(other): other for other in others if re.sub(r"\d+", "0", other) != pattern}
    close = get_close_matches(plain, spelt, 1, 0.66) or [
        other for other in spelt if other in plain or plain in other
    ]
    return spelt[close[0]] if close else None
