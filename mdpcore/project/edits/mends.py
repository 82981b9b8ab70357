"""One-click repairs of the problems that have an evident cause."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from mdpcore import words
from mdpcore.errors import ModelError, Problem, quoted
from mdpcore.model import numbers
from mdpcore.project.draft import Draft
from mdpcore.project.edits import parameters, rows
from mdpcore.project.parts import Parameter

MOST_AT_ONCE = 30  # more unknown names are a column of text, and no parameters
_UNSET = Parameter("0.5", "0", "1")


def mends(draft: Draft, problem: Problem, replaced: str = "") -> dict[str, Callable[[], Draft]]:
    """Each repair of a problem, under the words of its button.

    `replaced` is the number that an unknown name was typed over, if any. The parameter starts there.
    """
    ids, name = list(problem.rows), problem.name or ""
    if problem.mend == "spelling":
        return {f"Spell it {quoted(name)}": partial(rows.fill_cells, draft, ids, "action", name)}
    if problem.mend == "parameter":
        names = list(parameters.unknown_names(draft))
        offers = {f"Make {name} a parameter": partial(_make_parameters, draft, [name], replaced)}
        together = {f"Make {words.listing(names)} parameters": partial(_make_parameters, draft, names, "")}
        return {**together, **offers} if 1 < len(names) <= MOST_AT_ONCE else {**offers}
    return _sum_mends(draft, ids) if problem.mend == "sum" else {}


def _sum_mends(draft: Draft, ids: list[int]) -> dict[str, Callable[[], Draft]]:
    texts, shares = draft.rows.loc[ids, "probability"], rows.shares(draft, ids)
    total, plain = sum(shares.values()), [row for row in ids if rows.is_plain(texts[row])]
    offers: dict[str, Callable[[], Draft]] = {}
    if all(texts[row] == "" or row in plain for row in ids) and total > 0:
        scaled = {row: numbers.write(shares[row] / total) for row in plain}
        offers["Scale to 1"] = partial(rows.set_cells, draft, "probability", scaled)
    elif plain and total - sum(shares[row] for row in plain) <= 1:
        # Scaling would hold for today's parameter values only.
        offers["Share out the rest"] = partial(rows.fill_cells, draft, plain, "probability", "")
    if total < 1:
        state, action = draft.rows.loc[ids[0], ["state", "action"]]
        stay = [(state, action, state, "", "")]
        offers["Stay put otherwise"] = partial(rows.add_rows, draft, stay, after=ids[-1])
    return offers


def _make_parameters(draft: Draft, names: list[str], replaced: str) -> Draft:
    """Of a few likely values for the probabilities, take those that leave the fewest problems and zeros."""
    for name in names:
        draft = _make_parameter(draft, name, replaced)
    free = [name for name in names if draft.parameters[name] == _UNSET and not rows.is_plain(replaced)]
    if not free:
        return draft
    shared = {name: share for name in free if (share := _share(draft, name, free))}

    def tried(value: str) -> Draft:
        guessed = {name: replace(_UNSET, value=shared.get(name, value)) for name in free}
        return replace(draft, parameters={**draft.parameters, **guessed})

    return min(
        map(tried, ("0.5", "0.25", "0.1", "0.01")),
        key=lambda made: (len(made.checked.problems), -len(made.mdp.rewards) if made.checked.mdp else 0),
    )


def _share(draft: Draft, name: str, free: list[str]) -> str | None:
    """An equal part of what the numbers leave, where an action has only those and bare names."""
    for row in draft.rows.index[draft.rows["probability"] == name][:1]:
        texts = draft.rows.loc[rows.outcomes(draft, [row])[row], "probability"].tolist()
        others = [text for text in texts if text not in free]
        if all(map(rows.is_plain, others)) and (left := Fraction(1) - sum(map(numbers.parse, others))) > 0:
            return numbers.write(left / (len(texts) - len(others)))
    return None


def _make_parameter(draft: Draft, name: str, replaced: str) -> Draft:
    value = numbers.parse(replaced) if rows.is_plain(replaced) else None
    texts = draft.rows["probability"]
    if not any(parameters.uses(text, name) for text in texts[texts.str.contains(name, regex=False)].unique()):
        return parameters.declare(draft, name, Fraction(1) if value is None else value, is_chance=False)
    draft = parameters.add_parameter(draft, name)
    draft, left = _give_way(draft, name)
    value = left if value is None else value
    if value is None or not 0 <= value <= 1:
        return draft
    return parameters.set_parameter(draft, name, value=numbers.write(value))


def _give_way(draft: Draft, name: str) -> tuple[Draft, Fraction | None]:
    """Beside a bare name, have plain outcomes share 1-name, so that every value is valid.

    Returns what the first such action's outcomes left.
    """
    cells = draft.rows["probability"]
    actions = rows.outcomes(draft, cells.index[cells == name])
    texts = cells[cells.index.isin(set().union(*actions.values()))].to_dict()
    plain = {text: numbers.parse(text) for text in set(texts.values()) if rows.is_plain(text)}
    typed, left = {}, None
    for row, outcomes in actions.items():
        others = [other for other in outcomes if other != row]
        values = {other: plain[texts[other]] for other in others if texts[other] in plain}
        if len(values) < len(others) or (total := sum(values.values(), Fraction(0))) <= 0:
            continue
        left = 1 - total if left is None else left
        for other, value in values.items():
            typed[other] = f"1-{name}" if value == total else f"{numbers.write(value / total)}*(1-{name})"
    return rows.set_cells(draft, "probability", typed), left


def mend(draft: Draft, row: int | None, choice: str, replaced: str = "") -> Draft:
    """Apply the repair named `choice` to the problem at that row, whatever its wording has become."""
    for problem in draft.checked.problems:
        if (row is None or row in problem.rows) and choice in (offers := mends(draft, problem, replaced)):
            return offers[choice]()
    raise ModelError("That problem has changed in the meantime, so nothing was mended.")
