"""The part of a large or dense model that is worth drawing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdpcore.arrays import Floats
from mdpcore.figures.scene.frames import Overlay
from mdpcore.figures.scene.rows import DrawnRow, read_rows
from mdpcore.model.mdp import MDP
from mdpcore.project.draft import Draft

MOST_STATES = 9
MOST_ARROWS = 14
MOST_OUTCOMES = 4
ACTIONS_AT_FOCUS = 2
MOST_FRAMES_READ = 12


@dataclass(frozen=True)
class Neighbourhood:
    names: list[str]  # the focus first
    rows: list[DrawnRow]
    left_out: dict[str, int]  # per state: how many of its rows are not drawn


def neighbourhood(draft: Draft, overlays: Sequence[Overlay], focus: str | None) -> Neighbourhood:
    """Walk outward from the focus, taking each state's most telling actions while there is room.

    Those are, in order: actions with a problem, those that the overlays use most, those that lead to
    states already drawn or placed by the user, and the first in the table.
    """
    mdp = draft.checked.mdp
    interest = _interest(mdp, overlays) if mdp else np.zeros(0)
    wrong = {row for problem in draft.checked.problems for row in problem.rows}
    names = [focus if focus is not None and focus in draft.state_names else _first_focus(draft, overlays)]
    rows: list[DrawnRow] = []
    left_out = {}

    def weight(row: DrawnRow) -> float:
        return float(interest[row.outcome]) if row.outcome >= 0 else float(row.id in wrong)

    def rank(action: list[DrawnRow]) -> tuple[float, float]:
        familiar = sum(
            row.next_state in names or bool(draft.state(row.next_state).position) for row in action
        )
        return -round(sum(map(weight, action)), 6), -familiar / len(action)

    for name in names:  # grows on the way
        own, actions = read_rows(draft, name), defaultdict(list)
        for row in own:
            actions[row.choice].append(row)
        before = len(rows)
        for action in sorted(actions.values(), key=rank)[: ACTIONS_AT_FOCUS if name == names[0] else 1]:
            likeliest = sorted(action, key=weight, reverse=True)[:MOST_OUTCOMES]
            new = [
                state for state in dict.fromkeys(row.next_state for row in likeliest) if state not in names
            ]
            if len(names) + len(new) <= MOST_STATES and len(rows) + len(likeliest) <= MOST_ARROWS:
                names += new
                rows += likeliest
        left_out[name] = len(own) - (len(rows) - before)
    return Neighbourhood(names, rows, left_out)


def _interest(mdp: MDP, overlays: Sequence[Overlay]) -> Floats:
    """Per outcome: its probability, times more the more the overlays use it. Late frames count most."""
    use: Floats = np.full(len(mdp.rewards), 1e-3)
    for age, overlay in enumerate(overlays[:: -max(1, len(overlays) // MOST_FRAMES_READ)], 1):
        if overlay.policy is not None:
            use += np.asarray(overlay.policy, float)[mdp.outcome_pairs] / age**2
        if overlay.traffic is not None:
            use += np.asarray(overlay.traffic, float) / max(1.0, float(np.max(overlay.traffic)))
        if overlay.trail is not None:
            use[np.asarray(overlay.trail, int)] += 1e3
    return use * mdp.probabilities


def _first_focus(draft: Draft, overlays: Sequence[Overlay]) -> str:
    """The first problem, else where the first path begins, else the likeliest start."""
    mdp = draft.checked.mdp
    if mdp is None:
        wrong = [row for problem in draft.checked.problems[:1] for row in problem.rows[:1] if row >= 0]
        return next(filter(None, draft.rows["state"].loc[wrong]), draft.state_names[0])
    for overlay in overlays:
        if overlay.trail is not None and (trail := np.asarray(overlay.trail, np.int64)).size:
            return mdp.states[int(mdp.pair_states[mdp.outcome_pairs[trail[0]]])]
    return mdp.states[int(mdp.start.argmax())]
