"""A Draft whose states have cells, as a grid. Its moves are read from the MDP, painted or not."""

import numpy as np

from mdpcore import words
from mdpcore.arrays import Flags, Floats, Ints
from mdpcore.errors import quoted
from mdpcore.figures.scene import texts
from mdpcore.figures.scene.frames import Drawn, Json
from mdpcore.model import numbers
from mdpcore.model.mdp import MDP
from mdpcore.project.draft import Draft
from mdpcore.project.edits.rows import value_of
from mdpcore.project.grid import MOVES, cell_name

MOST_JUMPS = 12
HEADINGS = MOVES | {"north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1)}


def has_grid(draft: Draft) -> bool:
    """Whether every state has a cell, but for those that only end the episode."""
    if draft.grid is not None:
        return True
    if not any(state.cell for state in draft.states.values()):
        return False
    outside = [name for name in draft.state_names if draft.state(name).cell is None]
    return not outside or not draft.rows["state"].isin(outside).any()


def grid_scene(draft: Draft) -> tuple[Json, Drawn]:
    cells = {name: state.cell for name, state in draft.states.items() if state.cell}
    nodes = texts.marked_nodes(draft, list(cells))
    wrong = [row for problem in draft.checked.problems for row in problem.rows]
    troubled = set(draft.rows["state"][draft.rows.index.isin(wrong)].unique()) if wrong else set()
    for node, (name, cell) in zip(nodes, cells.items(), strict=True):
        node["cell"] = list(cell)
        typed = texts.goal_reward(draft, name) if "goal" in node else draft.states[name].reward
        if paid := texts.reward_text(typed, draft.rules.costs):
            node["note"] = paid
            value = value_of(draft, typed) if draft.checked.mdp else texts.constant(typed)
            node["good"] = value * words.sign(draft.rules.costs) > 0
        if name != cell_name(cell):
            node["named"] = True
        if name in troubled:
            node["problem"] = f"A row of {quoted(name)} has a problem."

    every = [*cells.values(), *draft.signs]
    grid: Json = {
        "height": draft.grid.height if draft.grid else 1 + max(row for row, _ in every),
        "width": draft.grid.width if draft.grid else 1 + max(column for _, column in every),
        "signs": _signs(draft),
        "jumps": [],
    }
    goals = [node for node in nodes if "goal" in node]
    caption = texts.rule_sentences(draft, goals_pay=any("note" in node for node in goals))
    if any(node.get("good") for node in goals) and (holes := [node for node in goals if "note" not in node]):
        caption.insert(0, "A hole ends the episode.")
        for node in holes:
            node["hole"] = True
    states = pairs = np.zeros(0, np.int64)
    if mdp := draft.checked.mdp:
        states = np.array([mdp.index[name] for name in cells], np.int64)
        moves = _Moves(draft, mdp, states, np.array(list(cells.values())))
        counts = mdp.action_counts[states]
        pairs = np.repeat(mdp.state_offsets[states] - np.cumsum(counts) + counts, counts)
        pairs += np.arange(len(pairs))
        grid["moves"] = moves.keypad(pairs, counts)
        grid["jumps"], sentences = moves.jumps()
        caption = moves.sentences() + sentences + caption
    scene = {"kind": "grid", "nodes": nodes, "arrows": [], "grid": grid, "caption": caption}
    return scene | {"partial": False, "focus": None}, Drawn(states, pairs, None)


def _signs(draft: Draft) -> list[Json]:
    """Equal signs side by side make one."""
    signs: list[Json] = []
    for (row, column), text in sorted(draft.signs.items()):
        if draft.signs.get((row, column - 1)) == text:
            signs[-1]["width"] += 1
        else:
            signs.append({"cell": [row, column], "width": 1, "text": text})
    return signs


class _Moves:
    """Where each pair heads and where each outcome lands."""

    def __init__(self, draft: Draft, mdp: MDP, states: Ints, cells: Ints) -> None:
        self.draft, self.mdp = draft, mdp
        self.nodes = np.full(len(mdp.states), -1)
        self.nodes[states] = np.arange(len(states))
        pairs = mdp.outcome_pairs
        self.sources = self.nodes[mdp.pair_states[pairs]]
        self.targets = self.nodes[mdp.next_states]
        steps = np.where(self.targets[:, None] >= 0, cells[self.targets] - cells[self.sources], 0)
        self.far: Flags = np.abs(steps).max(axis=1) > 1
        self.headings = self._headings(np.where(self.far[:, None], 0, steps) * mdp.probabilities[:, None])
        aims = cells[self.sources] + self.headings[pairs]
        self.signed: Flags = np.isin(
            aims @ [1 << 32, 1], [(row << 32) + column for row, column in draft.signs]
        )
        self.signed &= self.far | (self.sources == self.targets) | (mdp.probabilities == 1)

    def _headings(self, steps: Floats) -> Ints:
        """By the action's name; else the mean step of the pair or, if a wall stops that, of its action."""
        mdp = self.mdp
        means = np.add.reduceat(steps, mdp.pair_offsets[:-1])
        of_actions = np.zeros((len(mdp.actions), 2))
        np.add.at(of_actions, mdp.pair_actions, means)
        named = np.array([HEADINGS.get(action.lower(), (0, 0)) for action in mdp.actions])
        steady = np.abs(of_actions).max(axis=1) > 0.2 * np.bincount(mdp.pair_actions)
        usual = np.where(named.any(axis=1, keepdims=True), named, of_actions * steady[:, None])
        usual = usual[mdp.pair_actions]
        means = np.where(usual.any(axis=1, keepdims=True), usual, means)
        strong = np.abs(means) > 0.6 * np.abs(means).max(axis=1, keepdims=True) + 1e-9
        return np.asarray(np.sign(means) * strong, np.int64)

    def keypad(self, pairs: Ints, counts: Ints) -> str:
        """Each move's heading as a digit of a phone's keypad (2 is up, 5 none), with a bar between nodes."""
        digits = ord("5") + self.headings[pairs] @ [3, 1]
        return np.insert(digits, np.cumsum(counts)[:-1], ord("|")).astype(np.uint8).tobytes().decode()

    def jumps(self) -> tuple[list[Json], list[str]]:
        """Moves to a cell that is no neighbour, as arrows if they are few."""
        leaps = self.far & ~self.signed
        ends = (self.sources[leaps].tolist(), self.targets[leaps].tolist(), self.mdp.rewards[leaps].tolist())
        distinct = dict.fromkeys(zip(*ends, strict=True))
        if len(distinct) > MOST_JUMPS:
            return [], [f"{len(distinct):,} jumps to distant cells are not drawn."]
        costs = self.mdp.costs
        return [
            {"from": source, "to": target, "pays": texts.reward_text(repr(words.sign(costs) * paid), costs)}
            for source, target, paid in distinct
        ], []

    def sentences(self) -> list[str]:
        """What moves pay, where that can be said in a few words."""
        draft, mdp, sentences = self.draft, self.mdp, []
        states = [draft.state(mdp.states[at]) for at in np.argsort(self.nodes)[(self.nodes < 0).sum() :]]
        goal = np.array([state.goal for state in states])
        own = np.array([bool(state.reward) for state in states])
        near = ~(self.far | self.signed | own[self.sources]) & (self.targets >= 0)
        plain, stays = near & ~goal[self.targets], self.sources == self.targets
        moving, staying = np.unique(mdp.rewards[plain & ~stays]), np.unique(mdp.rewards[plain & stays])
        if len(moving) > 1 or len(staying) > 1:
            sentences.append("What a move pays varies: see the table.")
        else:
            entering = mdp.rewards[near & ~plain & ~goal[self.sources]]
            but = "" if np.isin(entering, moving).all() else ", except into a goal"
            sentences += [f"A move {texts.pays(paid, mdp.costs)}{but}." for paid in moving if paid]
            sentences += [f"A bump {texts.pays(paid, mdp.costs)}." for paid in staying if paid not in moving]
        if draft.grid and (slip := value_of(draft, draft.grid.slip)):
            sentences.append(f"Moves slip sideways {texts.chance_text(numbers.write(slip))} of the time.")
        falls = set(
            zip(mdp.next_states[self.signed].tolist(), mdp.rewards[self.signed].tolist(), strict=True)
        )
        if len(falls) == 1 and len(signs := set(draft.signs.values())) == 1:
            ((state, paid),) = falls
            place = "the start" if mdp.start[state] == 1 else quoted(mdp.states[state])
            sentences.append(f"{quoted(signs.pop())} {texts.pays(paid, mdp.costs)} and leads to {place}.")
        return sentences
