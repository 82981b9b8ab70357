"""One update as two tables, with the rule that leads from the first to the second."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mdpcore import words
from mdpcore.figures.charts.heatmap import row_name
from mdpcore.figures.stage import Column, Panel, Row, Span, Stage, table_panel, text_panel
from mdpcore.learning import Method, Update, method_named
from mdpcore.learning.lookback import LOOKBACK_RULE

MOST_ROWS = 120


def update_stage(update: Update, snippet: str) -> Stage:
    mdp, method = update.policy_before.mdp, method_named(update.method)
    looks_back = update.tuning.steps > 1 or update.tuning.trace
    rules = [line for line in method.rule if looks_back or line != LOOKBACK_RULE]
    if not method.bootstraps and not all(path.ended for path in update.paths):
        rules.append("A return that is cut off is just shorter.")
    if update.tuning.entropy:
        rules.append("With the bonus, each reward is R − T log π(a|s).")
    if mdp.alike:
        rules.append("States that look alike share one row, which takes the sum of their changes.")
    if mdp.costs:
        rules.append("Costs count as negative rewards here.")
    rule = text_panel([Span(line, "muted") for line in rules], title="The rule")
    columns = [Column(1, [_episode_panel(update, method)])] if update.paths else []
    columns.append(Column(1, [rule, _estimates_panel(update, method)]))
    step = f"step size {words.number(update.step_size)}, γ = {words.discount(update.gamma)}"
    for name, value in {
        "n": update.tuning.steps * (update.tuning.steps > 1),
        "λ": update.tuning.trace,
        "T": update.tuning.entropy,
        "ε": update.tuning.exploration,
    }.items():
        step += f", {name} = {words.number(value)}" * bool(value)
    return Stage(f"One plain step of {method.title}: {step}", columns, snippet=snippet)


def number_table(
    table: Mapping[str, Sequence[Any] | np.ndarray], most: int = MOST_ROWS, **options: Any
) -> Panel:
    """Columns of labels or numbers. The first `most` rows are shown, and all can be saved."""
    columns = [np.asarray(column[:most], dtype=object).tolist() for column in table.values()]
    rows = [
        Row([cell if isinstance(cell, str) else "" if cell != cell else words.number(cell) for cell in cells])
        for cells in zip(*columns, strict=True)
    ]
    align = "".join("l" if column and isinstance(column[0], str) else "r" for column in columns)
    count = len(next(iter(table.values())))
    usual: dict[str, Any] = {
        "grow": 1,
        "aside": False,
        "note": f"The first {most} of {count:,}" if count > most else "",
    }
    return table_panel(rows, align, list(table), data=partial(pd.DataFrame, table), **usual | options)


def _episode_panel(update: Update, method: Method) -> Panel:
    paths, errors = update.paths, update.targets - update.estimates
    steps = np.concatenate([np.arange(len(path.outcomes)) for path in paths])
    table: dict[str, Any] = {
        "t": steps,
        "State": [state for path in paths for state in path.states[:-1]],
        "Action": [action for path in paths for action in path.actions],
        "Next": [state for path in paths for state in path.states[1:]],
        "R + bonus" if update.tuning.entropy else "R": update.rewards,
        "Target" if method.bootstraps else "Return G": update.targets,
    }
    if method.twins:
        table["Table"] = [method.twins[twin] for twin in update.twins]
    if method.learns == "θ":
        table |= {"V": update.estimates, "Credit": update.gamma**steps * errors}
    else:
        table |= {method.learns: update.estimates, "Step × error": update.step_size * errors}
    which = "The episode" if len(paths) == 1 else words.count(len(paths), "episode")
    ending = ", cut off" * (len(paths) == 1 and not paths[0].ended)
    return number_table(table, title=f"{which}: {words.count(len(steps), 'move')}{ending}", name="Episode")


def _estimates_panel(update: Update, method: Method) -> Panel:
    """Of the states that were visited or, by planning, changed."""
    mdp, letter = update.policy_before.mdp, method.learns
    states = np.arange(len(mdp.states)) if method.predicts else mdp.pair_states
    rows = np.flatnonzero(
        ((update.visits[states] > 0) | (update.after != update.before)) & (mdp.looks[states] == states)
    )
    table: dict[str, Any] = {"State": [row_name(mdp, state) for state in states[rows]]}
    if not method.predicts:
        table["Action"] = [mdp.action_of(pair) for pair in rows.tolist()]
    if letter == "θ":
        table["Gradient"] = update.gradient[rows]
    changes = list(zip(method.twins, update.twins_before, update.twins_after, strict=True))
    changes = changes or [(letter, update.before, update.after)]
    if not method.predicts:
        changes.append(("π", update.policy_before.probabilities, update.policy_after.probabilities))
    for name, before, after in changes:
        table |= {f"{name} before": before[rows], f"{name} after": after[rows]}
    return number_table(table, title="The states that it touched", name="Weights")
