"""The benchmark models. `MAIN` guides tuning, and the others mostly check it. Each entry builds an MDP."""

import pickle
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import gymnasium
import numpy as np
import pandas as pd
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from scipy import stats

from mdpcore import MDP, read
from mdpcore.model.table import COLUMNS

Row = tuple[Any, Any, Any, float, float]


def _build(rows: list[Row]) -> MDP:
    return MDP(pd.DataFrame(rows, columns=COLUMNS).astype({"state": str, "action": str, "next_state": str}))


def unused_copy(mdp: MDP) -> MDP:
    """One that has yet to be laid out for the compiled loops."""
    copy: MDP = pickle.loads(pickle.dumps(mdp))
    return copy


def from_gymnasium(name: str, **options: Any) -> MDP:
    return read(gymnasium.make(name, **options))


def lake(side: int, seed: int = 0) -> MDP:
    return from_gymnasium("FrozenLake-v1", desc=generate_random_map(side, p=0.92, seed=seed))


def inventory(capacity: int = 100, mean_demand: float = 20) -> MDP:
    """Order up to the capacity, then meet a Poisson demand. Unmet demand is lost."""
    demand = stats.poisson(mean_demand)
    exactly, at_least = demand.pmf(np.arange(capacity + 1)), demand.sf(np.arange(capacity + 1) - 1)
    rows: list[Row] = []
    for stock in range(capacity + 1):
        for level in range(stock, capacity + 1):
            cost = 2 * (level - stock) + 15 * (level > stock) + 0.1 * level
            for sold in range(level + 1):
                chance = exactly[sold] if sold < level else at_least[sold]
                rows.append((stock, level - stock, level - sold, chance, 5 * sold - cost))
    return _build(rows)


def random_model(states: int = 500, actions: int = 4, outcomes: int = 5, seed: int = 0) -> MDP:
    random = np.random.default_rng(seed)
    pairs = np.arange(states * actions).repeat(outcomes)
    columns = (
        pairs // actions,
        pairs % actions,
        random.integers(states, size=len(pairs)),
        random.dirichlet(np.ones(outcomes), states * actions).ravel(),
        random.normal(size=states * actions)[pairs],
    )
    return MDP(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))))


def dense_model(states: int = 300, actions: int = 5) -> MDP:
    """Every move may lead anywhere."""
    random = np.random.default_rng(0)
    return read((random.dirichlet(np.ones(states), (actions, states)), random.normal(size=(states, actions))))


def forest(ages: int = 1000, fire: float = 0.1) -> MDP:
    rows: list[Row] = []
    for age in range(ages):
        oldest = age == ages - 1
        rows += [
            (age, "wait", min(age + 1, ages - 1), 1 - fire, 4 * oldest),
            (age, "wait", 0, fire, 4 * oldest),
            (age, "cut", 0, 1, 2 if oldest else min(age, 1)),
        ]
    return _build(rows)


def queue(places: int = 1000, arrival: float = 0.3) -> MDP:
    """Faster service costs more, and so does each waiting customer."""
    rows: list[Row] = []
    for length, service in product(range(places), (0.2, 0.35, 0.5, 0.65)):
        cost = 0.05 * length + 20 * service**2
        moves = ((1, arrival), (-1, service), (0, 1 - arrival - service))
        rows += [(length, service, min(max(length + by, 0), places - 1), p, -cost) for by, p in moves]
    return _build(rows)


def grid(side: int, slip: float = 0.2, pits: float = 0.05, seed: int = 0) -> MDP:
    """Walk from one corner to the other. A move may slip sideways, and a pit ends the walk."""
    is_pit = np.random.default_rng(seed).random((side, side)) < pits
    exits = {(int(row), int(column)): -1.0 for row, column in np.argwhere(is_pit) if row or column}
    exits[side - 1, side - 1] = 1.0
    moves = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    rows: list[Row] = []
    for (row, column), (action, (down, right)) in product(product(range(side), repeat=2), moves.items()):
        if (row, column) in exits:
            continue
        for by, chance in (((down, right), 1 - slip), ((right, down), slip / 2), ((-right, -down), slip / 2)):
            to = (min(max(row + by[0], 0), side - 1), min(max(column + by[1], 0), side - 1))
            rows.append((row * side + column, action, to[0] * side + to[1], chance, exits.get(to, -0.001)))
    return _build(rows)


def gambler(goal: int = 200, heads: float = 0.4) -> MDP:
    return _build(
        [
            (capital, stake, capital + sign * stake, chance, float(capital + sign * stake == goal))
            for capital in range(1, goal)
            for stake in range(1, min(capital, goal - capital) + 1)
            for sign, chance in ((1, heads), (-1, 1 - heads))
        ]
    )


def growth(levels: int = 300) -> MDP:
    """Choose next period's capital and consume the rest. Nothing is random."""
    capital = np.linspace(0.01, 2, levels)
    consumed = capital[:, None] ** 0.65 - capital
    return _build(
        [(now, then, then, 1, np.log(consumed[now, then])) for now, then in np.argwhere(consumed > 0)]
    )


def engine(mileages: int = 400) -> MDP:
    """Keep a bus engine as its upkeep grows, or replace it."""
    return _build(
        [
            (mileage, action, min(base + driven, mileages - 1), chance, -cost)
            for mileage in range(mileages)
            for action, base, cost in (("keep", mileage, 0.004 * mileage), ("replace", 0, 10))
            for driven, chance in enumerate((0.35, 0.6, 0.05))
        ]
    )


def tandem(places: int = 40) -> MDP:
    """Two queues in a row share one server."""
    rows: list[Row] = []
    for first, second in product(range(places), repeat=2):
        passed = (first - 1, second + 1) if first and second < places - 1 else (first, second)
        for action, served in (("first", passed), ("second", (first, max(second - 1, 0)))):
            for to, chance in (((min(first + 1, places - 1), second), 0.3), (served, 0.7)):
                rows.append((f"{first},{second}", action, f"{to[0]},{to[1]}", chance, -first - 1.5 * second))
    return _build(rows)


def seasons(weeks: int = 52, levels: int = 20) -> MDP:
    """Release water from a reservoir at a price that follows the year. The chain is periodic."""
    rows: list[Row] = []
    for week, level in product(range(weeks), range(levels)):
        price = 2 + np.cos(2 * np.pi * week / weeks)
        for release, (rain, chance) in product(range(min(level, 4) + 1), enumerate((0.3, 0.4, 0.2, 0.1))):
            to = f"{(week + 1) % weeks},{min(level - release + rain, levels - 1)}"
            rows.append((f"{week},{level}", release, to, chance, price * release**0.5))
    return _build(rows)


MAIN: dict[str, Callable[[], MDP]] = {
    "FrozenLake 8×8": partial(from_gymnasium, "FrozenLake8x8-v1"),
    "Taxi": partial(from_gymnasium, "Taxi-v4"),
    "Inventory 100": inventory,
    "Random 500": random_model,
    "Forest 1,000": forest,
    "Queue 1,000": queue,
    "Grid 30×30": partial(grid, 30),
    "Grid 100×100": partial(grid, 100),
}

HELD_OUT: dict[str, Callable[[], MDP]] = {
    "Slippery cliff": partial(from_gymnasium, "CliffWalkingSlippery-v1"),
    "Lake 40×40": partial(lake, 40),
    "Gambler 200": gambler,
    "Growth 300": growth,
    "Engine 400": engine,
    "Tandem queues 40×40": tandem,
    "Seasons 52×20": seasons,
    "Random 3,000": partial(random_model, 3000, 8, 3, seed=1),
}

DENSE = {"Dense 300": dense_model}
