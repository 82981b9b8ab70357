"""Graphs, through networkx: objects, GraphML, and edge lists with attributes."""

import ast
import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from mdpcore import progress
from mdpcore.errors import ModelError, quoted
from mdpcore.formats.column_names import role_of
from mdpcore.formats.conventions.edges import as_choices, weigh
from mdpcore.formats.limits import check_size
from mdpcore.formats.python_literals import UNREADABLE, without_numpy
from mdpcore.formats.questions import WAYS, Inquiry
from mdpcore.formats.sheets.sheet import looks_numeric
from mdpcore.model.mdp import MDP
from mdpcore.model.signatures import takes_mdp
from mdpcore.model.table import MOST_STATES, label, text_table
from mdpcore.project.draft import Draft
from mdpcore.project.parts import Rules, State

Edge = tuple[Any, Any, Mapping[Any, Any]]  # two nodes and the attributes

_BLANK = "A node's name is blank."


def is_graphml(text: str) -> bool:
    return "<graphml" in text[:5000] and text[:5000].lstrip().startswith("<")


def read_graphml(text: str, inquiry: Inquiry) -> Draft:
    import networkx as nx

    check_size(rows=text.count("<edge "), states=text.count("<node "))
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = nx.read_graphml(io.StringIO(text.lstrip()), force_multigraph=True)
    except Exception as error:  # networkx passes on whatever its parts raise
        raise ModelError(f"The GraphML cannot be read: {error}.") from None
    draft = read_graph(graph, inquiry)
    inquiry.kind = "GraphML graph"
    return draft


def is_edge_list(text: str) -> bool:
    """Lines such as `a b {'weight': 3}`, which networkx writes by default."""
    return _edge_pattern(text) is not None


def _edge_pattern(text: str) -> re.Pattern[str] | None:
    """The delimiter is what stands before the first edge's attributes, and between its nodes too."""
    first = re.match(r"""(?:#.*\n|\s)*((.{3,300}?)\{(?:['"].*)?\}) *$""", text[:5000], re.MULTILINE)
    if not first:
        return None
    for delimiter in (first[2][-size:] for size in (4, 3, 2, 1)):
        mark = " +" if delimiter == " " else re.escape(delimiter)
        node = rf"\((?:[^()]|\([^()]*\))*\)|(?:(?!{mark})[^{{])+"
        pattern = re.compile(rf"({node}){mark}({node})(?:{mark}(\{{.*\}}))?")
        if not re.search(r"[\w()]", delimiter) and pattern.fullmatch(without_numpy(first[1])):
            return pattern
    return None


def read_edge_list(text: str, inquiry: Inquiry) -> Draft:
    check_size(rows=text.count("{"))
    return read_edges(_listed_edges(text, inquiry), inquiry)


def _listed_edges(text: str, inquiry: Inquiry) -> Iterator[Edge]:
    pattern, comments, attributes = _edge_pattern(text), [], cache(ast.literal_eval)
    for number, line in enumerate(re.finditer(".*\n?", text), 1):
        if number % 10_000 == 0:
            progress.report(0.6 * line.start() / len(text))
        edge = line[0].strip()
        if edge.startswith("#"):
            comments.append(number)
        elif edge:
            found = pattern and pattern.fullmatch(edge := without_numpy(edge) if "np." in edge else edge)
            try:
                data = found and attributes(found[3] or "{}")
            except UNREADABLE:
                data = None
            if not found or not isinstance(data, dict):
                raise ModelError(f"Row {number}: {quoted(edge)} is not two nodes and their attributes.")
            yield found[1], found[2], data
    inquiry.note_left_out(comments, "a comment")


def read_edges(edges: Iterable[Edge], inquiry: Inquiry) -> Draft:
    named, states, unmarked = [], {}, State()
    for source, target, data in edges:
        named.append((source := label(source), target := label(target), data))
        states[source] = states[target] = unmarked
        if len(states) > MOST_STATES:
            break
    check_size(len(named), len(states))
    if "" in states:
        raise ModelError(_BLANK)
    return _draft(named, states, True, inquiry)


def is_graph(source: Any) -> bool:
    return hasattr(source, "is_directed")


def read_graph(graph: Any, inquiry: Inquiry) -> Draft:
    """Edges may carry an action, a probability, and a reward, cost or weight; nodes a start and a goal."""
    check_size(graph.number_of_edges(), len(graph))
    names = _node_names(graph)
    usual_edge, usual_node = (graph.graph.get(key, {}) for key in ("edge_default", "node_default"))
    edges = [(names[u], names[v], usual_edge | data) for u, v, data in graph.edges(data=True)]
    states = {names[node]: _state(usual_node | data) for node, data in graph.nodes(data=True)}
    return _draft(edges, states, graph.is_directed(), inquiry)


def _draft(edges: Sequence[Edge], states: Mapping[str, State], directed: bool, inquiry: Inquiry) -> Draft:
    inquiry.kind = "graph"
    progress.report(0.6)
    keys = {label(key): key for key in dict.fromkeys(key for _, _, data in edges for key in data)}
    numeric = {label(key) for *_, data in edges[:100] for key in data if looks_numeric(label(data[key]))}
    picked = {}
    for role, roles in (
        ("action", ["action"]),
        ("probability", ["probability"]),
        ("reward", ["reward", "cost", "weight"]),
    ):
        named = [name for name in keys if role_of(name) in roles]
        named = [name for name in named if role_of(name) != "weight"] or named
        options = {"": "none"} | {name: name for name in keys}
        cause = f"The edges have both {' and '.join(map(quoted, named))}." if named[1:] else ""
        if not named and role == "reward" and (unknown := sorted(n for n in numeric if role_of(n) is None)):
            cause = f"No edge attribute is named reward. Left over: {', '.join(map(quoted, unknown))}."
        picked[role] = (
            inquiry.require(role, options, None if cause else "".join(named), cause) if keys else ""
        )
    if left_out := [quoted(name) for name in keys if name not in (*picked.values(), "id")]:
        inquiry.notes.append(f"Edge attributes left out: {', '.join(left_out[:10])}.")
    action, probability, reward = (keys.get(name) if name else None for name in picked.values())
    rows = text_table(
        (u, data.get(action), v, data.get(probability), data.get(reward)) for u, v, data in edges
    )
    costs = False
    if picked["reward"]:
        rows, costs = weigh(rows, role_of(picked["reward"]), picked["reward"], inquiry)
    if (rows["probability"] == "").all() and (rows["action"] == "").all():
        rows = as_choices(rows, inquiry.require("two_way", WAYS, not directed))
    elif not directed:
        raise ModelError(
            "The graph is undirected, so its actions and probabilities have no state to start from."
        )
    return Draft(rows.reset_index(drop=True), states, Rules(costs=costs))


def _node_names(graph: Any) -> dict[Any, str]:
    """Drawing programs number their nodes, and keep what the user typed in `label`."""
    for names in (
        {node: label(data.get("label")) for node, data in graph.nodes(data=True)},
        {node: label(node) for node in graph},
    ):
        counts = Counter(names.values())
        if len(counts) == len(names) and "" not in counts:
            return names
    twice = counts.most_common(1)[0][0]
    raise ModelError(_BLANK if "" in counts else f"Two nodes are both named {quoted(twice)}.")


def _state(data: Mapping[str, Any]) -> State:
    start, goal = (label(data.get(name)).lower() for name in ("start", "goal"))
    try:
        x, y = float(data["x"]), float(data["y"])
    except (KeyError, TypeError, ValueError):
        x = y = math.nan
    return State(
        position=(x, y) if math.isfinite(x + y) else None,
        start={"true": "1", "false": "", "0": ""}.get(start, label(data.get("start"))),
        goal=goal not in ("", "0", "false", "no"),
    )


@takes_mdp
def to_networkx(mdp: MDP) -> Any:
    """A MultiDiGraph with one edge per outcome, carrying `action`, `probability` and `reward` or `cost`.

    Nodes carry `start`, their probability of starting, and `goal`, whether they end the episode.
    """
    import networkx as nx

    graph = nx.MultiDiGraph()
    for state, start, ends in zip(mdp.states, mdp.start.tolist(), mdp.ends.tolist(), strict=True):
        graph.add_node(state, start=start, goal=ends)
    pairs = mdp.outcome_pairs
    paid, amounts = ("cost", 0.0 - mdp.rewards) if mdp.costs else ("reward", mdp.rewards)
    columns = (mdp.pair_states[pairs], mdp.next_states, mdp.pair_actions[pairs], mdp.probabilities, amounts)
    for source, target, action, probability, amount in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        attributes = {"action": mdp.actions[action], "probability": probability, paid: amount}
        graph.add_edge(mdp.states[source], mdp.states[target], **attributes)
    return graph
