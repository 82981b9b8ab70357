"""The optimal policy over γ and one parameter together."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import SupportsFloat

import numpy as np

from mdpcore import progress
from mdpcore.arrays import Flags, Floats, Ints, frozen
from mdpcore.discount.horizons import best_plan
from mdpcore.discount.regions.first_moves import best_first_moves
from mdpcore.discount.regions.floating import float_walk
from mdpcore.discount.regions.runs import Bits
from mdpcore.model.mdp import MDP
from mdpcore.model.policy import Policy, PolicyLike, as_policy
from mdpcore.model.signatures import checked
from mdpcore.planning import check_count
from mdpcore.project import Project
from mdpcore.whatif.script_family import family_of
from mdpcore.whatif.validity import LeftOut, Span, over_valid_spans

GAMMAS = frozen(np.arange(1, 100) / 100)


@dataclass(frozen=True, eq=False)
class PolicyMap:
    """`policies[cells[i, j]]` is optimal at `values[i]` and `gammas[j]`; -1 stands for an invalid model.

    The policy with the most cells comes first.
    """

    values: Floats = field(repr=False)
    gammas: Floats = field(repr=False)
    cells: Ints
    policies: tuple[Policy, ...] = field(repr=False)
    left_out: tuple[LeftOut, ...]


@checked
def policy_map(
    project: Project,
    name: str,
    low: str | SupportsFloat,
    high: str | SupportsFloat,
    count: int = 101,
    preferred: tuple[PolicyLike, ...] = (),
    horizon: int | None = None,
) -> PolicyMap:
    """At `count` evenly spaced values of the parameter, or at its steps if fewer, and γ = 0.01, 0.02, … 0.99.

    Among tied policies a cell takes one of `preferred`, or else one that a cell nearby needs anyway.
    With a horizon, a cell holds the first move of the optimal plan.
    """
    family, count = family_of(project, name, low, high), check_count(count, "number of values", 2, 1000)
    family.check_steady()
    values = family.steps if 1 < len(family.steps) <= count else family.spaced(count)

    @lru_cache(maxsize=1)  # neighbouring values may have one step
    def row_at(value: float) -> tuple[Ints, list[Bits]]:
        return _row(family.at(value), horizon)

    def work(spans: list[Span]) -> tuple[Ints, list[Bits]]:
        kinds, numbers = np.full((len(values), len(GAMMAS)), -1), dict[bytes, int]()
        for row, value in enumerate(values):
            if any(first <= value <= last for first, last in spans):
                with progress.part(row, len(values)):
                    regions, best = row_at(family.nearest(value))
                for region in np.unique(regions).tolist():
                    kinds[row, regions == region] = numbers.setdefault(best[region].tobytes(), len(numbers))
        return kinds, [np.frombuffer(bits, np.uint8) for bits in numbers]

    (kinds, best), left_out = over_valid_spans(family, work)
    mdp = family.template
    favourites = [as_policy(mdp, policy, project.draft.parameter_values) for policy in preferred]
    cells, policies = _share_policies(mdp, kinds, best, [p for p in favourites if p.is_deterministic])
    return PolicyMap(frozen(np.array(values)), GAMMAS, frozen(cells), policies, left_out)


def _row(mdp: MDP, horizon: int | None) -> tuple[Ints, list[Bits]]:
    """Per γ, a position in the list of best pairs."""
    if horizon is not None:
        plans = (best_plan(mdp, gamma, horizon) for gamma in GAMMAS.tolist())
        return np.arange(len(GAMMAS)), [np.packbits(best_first_moves(plan)) for plan in plans]
    bounds, best = float_walk(mdp, GAMMAS[0], GAMMAS[-1])
    met, positions = np.unique(np.searchsorted(bounds[1:-1], GAMMAS), return_inverse=True)
    return positions, [np.packbits(best.throughout(mdp, at, at + 1)) for at in met.tolist()]


def _unpacked(mdp: MDP, bits: Bits) -> Flags:
    return np.unpackbits(bits, count=len(mdp.pair_states)).view(np.bool_)


def _share_policies(
    mdp: MDP, kinds: Ints, best: list[Bits], preferred: list[Policy]
) -> tuple[Ints, tuple[Policy, ...]]:
    """Cells of one kind have the same best pairs. The kinds with the fewest ties choose first."""
    valid = kinds >= 0
    areas = np.bincount(kinds[valid], minlength=len(best))
    sums = np.column_stack([np.bincount(kinds[valid], at, len(best)) for at in np.nonzero(valid)])
    centres = sums / areas[:, None]
    popularity = sum(
        (area * _unpacked(mdp, bits) for area, bits in zip(areas, best, strict=True)), np.zeros(1)
    )
    taken = np.zeros((len(preferred) + len(best), (len(mdp.pair_states) + 7) // 8), dtype=np.uint8)
    homes = np.zeros((len(taken), 2))
    for number, policy in enumerate(preferred):
        taken[number] = np.packbits(policy.probabilities > 0)
    known, choices = len(preferred), np.empty(len(best), dtype=np.int64)
    for kind in np.lexsort((-areas, [_unpacked(mdp, bits).sum() for bits in best])).tolist():
        fitting = np.flatnonzero(~(taken[:known] & ~best[kind]).any(axis=1))
        if len(fitting):
            distances = np.hypot(*(homes[fitting] - centres[kind]).T)
            choices[kind] = fitting[0 if fitting[0] < len(preferred) else distances.argmin()]
            continue
        pairs = Policy(mdp, popularity * _unpacked(mdp, best[kind])).likeliest_pairs
        taken[known], homes[known] = (
            np.packbits(Policy.from_pairs(mdp, pairs).probabilities > 0),
            centres[kind],
        )
        choices[kind], known = known, known + 1

    sizes = np.bincount(choices, areas)
    order = np.argsort(-sizes, kind="stable")
    cells = np.append(np.argsort(order)[choices], -1)[kinds]
    used = order[: np.count_nonzero(sizes)]
    return cells, tuple(Policy(mdp, _unpacked(mdp, taken[number]).astype(np.float64)) for number in used)
