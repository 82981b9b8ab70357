"""What matrices mean: adjacency, rewards, a Markov chain, or one transition matrix per action."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mdpcore.arrays import Flags, Floats
from mdpcore.errors import ModelError, name_rows, quoted
from mdpcore.formats.column_names import role_of
from mdpcore.formats.conventions.decimal_marks import settle_decimals
from mdpcore.formats.conventions.edges import from_counts
from mdpcore.formats.conventions.labels import new_draft
from mdpcore.formats.limits import check_size
from mdpcore.formats.matrix.block import ENDLESS, NOTHING, REST, Block, numerals
from mdpcore.formats.matrix.labels import without_typos
from mdpcore.formats.questions import MEANINGS, Inquiry, Unanswered
from mdpcore.model.checker import LARGEST_MISS
from mdpcore.project.draft import Draft
from mdpcore.project.parts import Rules, State


def could_be_rows(blocks: list[Block]) -> bool:
    """Whether unlabelled squares might as well be the rows of an edge list."""
    if (
        any(block.labelled or (block.title and len(blocks) > 1) for block in blocks)
        or len(blocks[0].targets) > 3
    ):
        return False
    values = np.vstack([block.values for block in blocks if block.targets == blocks[0].targets])
    binary = values.shape[1] == 3 and np.isin(values, (0, 1)).all()
    beside = values.shape[1] == 2 and blocks[0].sources != numerals(2)  # the labels would be the first column
    nodes = values[:, : 2 - beside]
    return not binary and not ((nodes % 1 > 0).any() or (nodes < 0).any() or np.isnan(nodes).any())


def holds_probabilities(block: Block) -> bool:
    return _is_stochastic(block.values)


def holds_fractions(block: Block) -> bool:
    """Whether it holds probabilities that could be nothing else."""
    return holds_probabilities(block) and bool((block.values % 1 > 0).any())


def read_matrices(blocks: list[Block], inquiry: Inquiry) -> Draft:
    first = blocks[0].targets  # a later matrix without labels has those of the first
    blocks = [
        replace(block, sources=first, targets=first)
        if block.targets == numerals(len(first)) and not block.labelled
        else block
        for block in blocks
    ]
    blocks = without_typos(blocks, inquiry)
    states = {
        name: State() for block in blocks if block is blocks[0] or not block.pays for name in block.states
    }
    if len(blocks) == 1 and not blocks[0].margin:
        rows, rules = _single(blocks[0], inquiry)
    else:
        inquiry.kind = "transition matrices"
        rows, rules = _per_action(blocks, inquiry)
    rows = settle_decimals(rows, inquiry)
    return new_draft(
        from_counts(rows) if inquiry.answer("meaning") == "counts" else rows, inquiry, states, rules
    )


def _rests(block: Block) -> Flags:
    """The cells that stand for the rest of their row."""
    marked = np.isnan(block.values)
    marked[marked] = np.isin(block.texts[marked], REST)
    return np.asarray(marked & (marked.sum(axis=1, keepdims=True) == 1))


def _chances(block: Block, action: str = "", unit: str = "") -> pd.DataFrame:
    """A row for each probability. The rest is left blank, which means just that."""
    kept = block.values != 0
    rows = _rows(block, kept, action, "probability")
    return rows.assign(probability=(rows["probability"] + unit).mask(_rests(block)[kept], ""))


def _is_stochastic(values: Floats, share: float = 0.5) -> bool:
    """Whether at least that share of the rows that are not empty are probabilities."""
    sums = values.sum(axis=1)[(values != 0).any(axis=1)]
    return bool(sums.size and not (values < 0).all() and np.mean(abs(sums - 1) <= LARGEST_MISS) >= share)


def _rows(block: Block, kept: Flags, action: str = "", into: str | None = None) -> pd.DataFrame:
    """A row for each kept cell, whose text goes into the named column."""
    check_size(rows=int(kept.sum()))
    down, across = np.nonzero(kept)
    rows = {
        "state": pd.Index(block.sources, dtype="str")[down],
        "action": action,
        "next_state": pd.Index(block.targets, dtype="str")[across],
        "probability": "",
        "reward": "",
    }
    texts = pd.DataFrame(rows | ({into: block.texts[down, across]} if into else {}), dtype="str")
    return texts.assign(line=block.lines[down])


def _single(block: Block, inquiry: Inquiry) -> tuple[pd.DataFrame, Rules]:
    inquiry.kind = "matrix"
    values = block.values
    numbers = values[~np.isnan(values)]
    binary = bool(np.isin(values, (0, 1)).all())
    percents = bool((numbers >= 0).all()) and _is_stochastic(values / 100, 1)
    shares = not binary and (numbers >= 0).all() and (numbers % 1 != 0).any()
    rests = _rests(block).any(axis=1)
    if rests.any():
        percents = bool(
            (numbers >= 0).all() and (numbers > 1).any() and (np.nansum(values, axis=1) <= 100.1).all()
        )
    default: str | None = block.pays
    cause = ""
    if default and shares and _is_stochastic(values, 1):
        default, cause = None, f"The title speaks of {default}s, but the rows add up to 1."
    elif not default and binary:
        default, cause = "ignore", "The matrix is taken as an adjacency matrix: 1 is an edge, and 0 is none."
    elif not default and percents:
        cause = "The rows add up to 100, as percentages do."
    elif not default and (
        rests.any() or (shares and (_is_stochastic(values) or _is_stochastic(values.T, 1)))
    ):
        default = "probability"
    elif not default and ((numbers >= 0) & (numbers <= 1)).all():
        cause = "The matrix lies between 0 and 1, but its rows do not add up to 1."
    elif not default:
        cause = "The file does not say what the numbers in the matrix are. Lengths are costs."
    meaning = inquiry.ask("meaning", MEANINGS, default, cause)
    if meaning is None and (numbers >= 0).all():  # else it is no chain, and the next question is due too
        raise Unanswered

    if meaning == "probability":
        inquiry.kind = "transition matrix"
        return _chances(_by_rows([block], inquiry)[0], unit="%" * percents), Rules()
    if meaning == "counts":
        inquiry.kind = "matrix of counts"
        return _rows(block, (values != 0) | np.isin(block.texts, ENDLESS), into="reward"), Rules()
    inquiry.kind = "adjacency matrix" if meaning == "ignore" else f"{meaning} matrix" if meaning else "matrix"
    filled = ~pd.Index(block.texts.ravel(), dtype=object).isin(NOTHING).reshape(values.shape)
    marks = [mark for mark in ("0", "-1") if (filled & (values == int(mark))).any()]
    options = {mark: mark for mark in marks} | {"blank": "a blank cell only"}
    if "-1" in marks:
        options["barrier"] = "-1, a barrier: the agent pays it and stays"
    default = "blank" if not marks else "0" if binary and meaning == "ignore" else None
    cause = f"In this matrix, {' or '.join(marks)} may stand on an edge, or mean that there is none."
    no_edge = inquiry.require("no_edge", options, default, "" if default else cause)
    if meaning is None:
        raise Unanswered
    kept = filled & (values != {"0": 0, "blank": np.inf}.get(no_edge, -1))
    rules = Rules(barrier_reward="-1" if no_edge == "barrier" else "", costs=meaning == "cost")
    return _rows(block, kept, into=None if meaning == "ignore" else "reward"), rules


def _by_rows(blocks: list[Block], inquiry: Inquiry) -> list[Block]:
    """Books on linear algebra print a chain with each state's moves down a column."""
    values = [block.values for block in blocks if not block.pays]
    by_columns = all(_is_stochastic(matrix.T, 1) for matrix in values) and not all(
        _is_stochastic(m, 1) for m in values
    )
    if (not by_columns and "sources" not in inquiry.answers) or any(block.margin for block in blocks):
        return blocks
    cause = "The columns add up to 1, and the rows do not."
    if inquiry.require("sources", {"rows": "the rows", "columns": "the columns"}, None, cause) == "rows":
        return blocks
    return [
        replace(
            b, sources=b.targets, targets=b.sources, texts=b.texts.T, lines=b.lines[:1].repeat(len(b.targets))
        )
        if set(b.targets) == set(blocks[0].targets)
        else b
        for b in blocks
    ]


def action_names(moving: list[Block]) -> list[str]:
    return [block.action or f"action {number}" for number, block in enumerate(moving, 1)]


def _per_action(blocks: list[Block], inquiry: Inquiry) -> tuple[pd.DataFrame, Rules]:
    blocks = _by_rows(blocks, inquiry)
    moving, paying = [b for b in blocks if not b.pays], [b for b in blocks if b.pays]
    if not moving:
        raise ModelError("The file holds several matrices of rewards or costs, but none of probabilities.")
    names = action_names(moving)
    kinds = {b.pays for b in paying} | {role_of(b.margin[0]) for b in moving if b.margin}
    if len(kinds) > 1:
        raise ModelError("The matrices give both rewards and costs. Give one of them.")
    parts = []
    for block, name in zip(moving, names, strict=True):
        place = name_rows(block.lines.tolist())
        if names.count(name) > 1:
            raise ModelError(
                f"{place}: two matrices have the title {quoted(name)}. Name each after its action."
            )
        rows = _chances(block, name)
        if block.margin:
            paid = dict(zip(block.sources, block.margin[1], strict=True))
            rows["reward"] = rows["state"].map(paid).astype("str")
        parts.append(rows)
    states = {name for block in moving for name in block.states}
    for number, block in enumerate(paying):
        if unknown := [name for name in block.sources if name not in states]:
            place = name_rows(block.lines.tolist())
            raise ModelError(f"{place}: {quoted(unknown[0])} is no state of the transition matrices.")
        square = set(block.targets) in (set(moving[0].targets), set(moving[0].states))
        paid_for = _paid_actions(block, names, square, number if len(paying) == len(names) > 1 else None)
        for name, rows in zip(names, parts, strict=True):
            if name in paid_for:
                rows["reward"] = _look_up(block, rows, "next_state" if square else "action")
    return pd.concat(parts, ignore_index=True), Rules(costs="cost" in kinds)


def _paid_actions(block: Block, names: list[str], square: bool, number: int | None) -> list[str]:
    """The actions whose rewards a block holds: by its columns, by its title, by its place, or all."""
    if not square:
        listed = block.targets
    else:
        listed = [block.action] if block.action else names if number is None else [names[number]]
    for name in listed:
        if name not in names:
            place = name_rows(block.lines.tolist())
            raise ModelError(
                f"{place}: no transition matrix is named {quoted(name)}. They are {', '.join(names)}."
            )
    return listed


def _look_up(block: Block, rows: pd.DataFrame, across: str) -> pd.Series:
    if (rows["reward"] != "").any():
        raise ModelError(f"{name_rows(block.lines.tolist())}: these rewards are given twice. Keep one set.")
    padded = np.pad(block.texts, (0, 1), constant_values="")  # a missing label finds the last row or column
    at = pd.Index(block.sources).get_indexer(rows["state"]), pd.Index(block.targets).get_indexer(rows[across])
    texts = pd.Series(padded[at], dtype="str")
    return texts.mask(texts.isin(("-", "–", "—")), "")
