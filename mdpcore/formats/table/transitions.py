"""From a table's rows to a Draft's."""

import re

import numpy as np
import pandas as pd

from mdpcore import progress, words
from mdpcore.errors import ModelError, name_rows, quoted
from mdpcore.formats.column_names import START, TOTAL, UNIT
from mdpcore.formats.conventions.decimal_marks import settle_decimals
from mdpcore.formats.conventions.edges import adds_up, as_choices, weigh
from mdpcore.formats.conventions.endings import end_episodes
from mdpcore.formats.conventions.labels import new_draft
from mdpcore.formats.questions import WAYS, Inquiry
from mdpcore.formats.sheets.sheet import Sheet, looks_numeric, values_of
from mdpcore.formats.sheets.text_guards import unguarded
from mdpcore.formats.table.column_roles import pick_columns
from mdpcore.formats.table.header import Table, find_table
from mdpcore.model.table import COLUMNS
from mdpcore.project.draft import Draft
from mdpcore.project.parts import Rules, State

_TRUTH = dict.fromkeys(("true", "1", "1.0", "yes", "y", "t"), True) | dict.fromkeys(
    ("false", "0", "0.0", "no", "n", "f", ""), False
)


def read_table(cells: Sheet, inquiry: Inquiry) -> Draft:
    inquiry.kind = "table"
    table = find_table(cells, inquiry)
    picked = pick_columns(table, inquiry)
    others = [at for at in range(len(table.names)) if at not in picked.values()]
    picked |= {role: at for at in others if (role := table.roles[at]) in (START, "terminated", "type")}
    columns = {role: unguarded(table.body.column(at)) for role, at in picked.items()}
    rows = pd.DataFrame(dict.fromkeys(COLUMNS, "") | columns | {"line": table.body.lines})
    is_graph = "action" not in picked and "probability" not in picked
    inquiry.kind = "edge list" if is_graph else "transition table"
    if left_out := [
        quoted(table.names[at])
        for at in others
        if at not in picked.values()
        and (any(table.header[at : at + 1]) or (table.body.column(at) != "").any())
    ]:
        inquiry.notes.append(f"Columns left out: {words.listing(left_out, 6)}.")

    progress.report(0.6)
    rows, states = _take_starts(rows)
    rows = _fill_down(_without_remarks(rows, table, picked, inquiry), inquiry)
    rows = _settle_numbers(
        rows, table.names[picked["probability"]] if "probability" in picked else "", inquiry
    )
    costs = False
    if "reward" in picked:
        rows, costs = weigh(rows, table.roles[picked["reward"]], table.names[picked["reward"]], inquiry)
    if "probability" in picked:
        rows = _one_model(rows, table, [at for at in others if at not in picked.values()], inquiry)
    if "terminated" in picked:
        rows, endings = end_episodes(rows, _truths(rows, table.names[picked["terminated"]]))
        states |= {name: State(start=states.get(name, State()).start, goal=True) for name in endings}
    if is_graph and (rows["probability"] == "").all():
        undirected = (rows["type"].str.lower() == "undirected").to_numpy() if "type" in rows else False
        two_way = inquiry.require("two_way", WAYS, bool(np.all(undirected)))
        rows = as_choices(rows, two_way if two_way or "two_way" in inquiry.answers else undirected)
    return new_draft(rows[[*COLUMNS, "line"]], inquiry, states, Rules(costs=costs))


def _take_starts(rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, State]]:
    """A start weight stands beside its state, in any of its rows or in a row of its own."""
    if START not in rows:
        return rows, {}
    marked = (rows[START] != "") & (rows["state"] != "")
    weights = rows.loc[marked, ["state", START, "line"]].drop_duplicates(["state", START])
    if (twice := weights.duplicated("state", keep=False)).any():
        place = name_rows(weights["line"][twice].tolist())
        raise ModelError(f"{place}: a state has two different start weights. Keep one.")
    states = {name: State(start="" if weight == "0" else weight) for name, weight, _ in weights.to_numpy()}
    return rows[~(marked & (rows[COLUMNS[1:]] == "").all(axis=1))], states


def _without_remarks(
    rows: pd.DataFrame, table: Table, picked: dict[str, int], inquiry: Inquiry
) -> pd.DataFrame:
    """Leave out what is no move: units, totals, footnotes, and the header where it is repeated."""
    if rows.empty:
        return rows
    no_state, no_target = rows["state"] == "", rows["next_state"] == ""
    remarks = no_state & no_target
    if remarks.any():
        remarks &= (rows[COLUMNS] == "").all(axis=1)
    if table.header and max(picked["state"], picked["next_state"]) < len(table.header):
        state, target = (table.header[picked[role]] for role in ("state", "next_state"))
        remarks |= (rows["state"] == state) & (rows["next_state"] == target)
    first = rows[COLUMNS].iloc[0].tolist()
    if table.header and len(rows) > 1 and any(first[3:]) and not any(map(looks_numeric, first)):
        remarks.iloc[0] |= all(re.fullmatch(UNIT, unit) for unit in (first[0], first[2]))
    for at in range(len(rows) - 1, max(0, len(rows) - 20), -1):
        if not _is_footer(rows, at, table.body.row(rows.index[at])):
            break
        remarks.iloc[at] = True
    if not remarks.any():
        return rows
    inquiry.note_left_out(rows["line"][remarks].tolist(), "no move")
    return rows[~remarks]


def _is_footer(rows: pd.DataFrame, at: int, cells: list[str]) -> bool:
    filled, target = list(filter(None, cells)), rows["next_state"].iloc[at]
    if len(filled) == 1:  # a sentence, or an ending listed on its own; else a row that was cut short
        return (
            len(filled[0].split()) > 2 or ": " in filled[0] or bool((rows["next_state"] == filled[0]).any())
        )
    if not re.fullmatch(TOTAL, filled[0]) or not all(map(looks_numeric, filled[1:])):
        return False
    labels = rows[["state", "next_state"]].iloc[:at]
    return not target or not labels.isin([filled[0], target]).to_numpy().any()


def _fill_down(rows: pd.DataFrame, inquiry: Inquiry) -> pd.DataFrame:
    """Printed tables name a state once, and leave it blank in the rows that follow."""
    blank = rows["state"] == ""
    options = {False: "is a gap to fill in", True: "repeats the one above"}
    if not blank.any() or not inquiry.require("fill_down", options, False):
        return rows
    action = rows["action"].mask(blank & (rows["action"] == "")).ffill().fillna("")
    return rows.assign(state=rows["state"].mask(blank).ffill().fillna(""), action=action)


def _settle_numbers(rows: pd.DataFrame, probability_name: str, inquiry: Inquiry) -> pd.DataFrame:
    rows = settle_decimals(rows, inquiry)
    if "%" in probability_name and (values_of(rows["probability"]) > 1).any():
        inquiry.notes.append(f"The numbers in {quoted(probability_name)} are percentages.")
        rows = rows.assign(probability=rows["probability"].str.replace(r"^([0-9.,]+)$", r"\1%", regex=True))
    return rows


def _one_model(rows: pd.DataFrame, table: Table, others: list[int], inquiry: Inquiry) -> pd.DataFrame:
    """Some files stack several models, told apart by a column of their own."""
    candidates = [at for at in others if table.roles[at] is None and table.header[at:] and table.header[at]]
    if not candidates or adds_up(rows["probability"], rows["state"], rows["action"]):
        return rows
    for at in candidates[:10]:
        keys = table.body.column(at)[rows.index]
        models = keys.unique().tolist()
        if 1 < len(models) <= len(rows) / 2 and adds_up(
            rows["probability"], rows["state"], rows["action"], keys
        ):
            cause = (
                f"The column {quoted(table.names[at])} stacks {len(models):,} models: "
                "the probabilities add up to 1 for each of its values."
            )
            return rows[keys == inquiry.require("model", {model: model for model in models}, None, cause)]
    return rows


def _truths(rows: pd.DataFrame, name: str) -> np.ndarray:
    truths = rows["terminated"].str.lower().map(_TRUTH)
    if truths.isna().any():
        place = name_rows(rows["line"][truths.isna()].tolist())
        raise ModelError(f"{place}: the column {quoted(name)} must hold true or false.")
    return np.asarray(truths, dtype=bool)
