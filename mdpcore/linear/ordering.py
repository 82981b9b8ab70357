"""Orders in which to eliminate states, chosen so that few new moves fill in."""

import numpy as np
import scipy

from mdpcore.arrays import Floats
from mdpcore.kernels import Positions, kernel
from mdpcore.linear.tables import Rows

# The states by place, the places by state, and the bounds of the *blocks*. No move leads to a later block,
# so only moves within a block cause fill.
Order = tuple[Positions, Positions, Positions]


@kernel
def components(rows: Rows) -> tuple[Positions, Positions]:
    """The states, block after block, and where the blocks begin (Tarjan, 1972)."""
    offsets, targets, _ = rows
    count = len(offsets) - 1
    done = np.uint32(count + 1)
    lows = np.zeros(count, np.uint32)  # the lowest place on the stack that a state reaches, from 1
    stack, path = np.empty(count, np.uint32), np.empty(count, np.uint32)
    cursors, states = np.empty(count, np.uint32), np.empty(count, np.uint32)
    blocks = np.zeros(count + 1, np.uint32)
    height = placed = found = 0
    for root in range(count):
        if lows[root]:
            continue
        state, depth, entry = np.uint32(root), 0, offsets[root]
        stack[0], lows[root], height = state, 1, 1
        while True:
            if entry < offsets[state + 1]:
                target = targets[entry]
                if lows[target]:
                    lows[state] = min(lows[state], lows[target])
                    entry = np.uint32(entry + 1)
                else:
                    path[depth], cursors[depth], stack[height] = state, entry, target
                    depth, height = depth + 1, height + 1
                    state, entry, lows[target] = target, offsets[target], height
                continue
            bottom = int(np.int64(lows[state])) - 1
            if stack[bottom] == state:
                for at in range(bottom, height):
                    states[placed], lows[stack[at]] = stack[at], done
                    placed += 1
                height, found = bottom, found + 1
                blocks[found] = placed
            if depth == 0:
                break
            depth -= 1
            state, entry = path[depth], cursors[depth]
    return states, blocks[: found + 1]


@kernel
def breadth_first(rows: Rows, leaks: Floats) -> tuple[Order, float, int]:
    """A block per strongly connected component, each searched breadth-first and reversed (Cuthill and McKee).

    That is quick, and keeps the fill within an envelope. Also returns about how many multiplications and
    links the factors will need. A block ends at a state that leaks, so that a rare escape cannot underflow.
    """
    offsets, targets, _ = rows
    states, blocks = components(rows)
    count = len(states)
    places, heights = np.empty(count, np.uint32), np.zeros(count, np.int64)
    for state in range(count):
        places[state] = count
    work, links = 0.0, np.int64(offsets[count])
    for block in range(len(blocks) - 1):
        begin, end = np.int64(blocks[block]), np.int64(blocks[block + 1])
        root, free, cells = states[begin], end - 1, 0
        if end - begin == 1:
            places[root] = begin
            continue
        for place in range(begin, end):
            leaking = leaks[states[place]] > 0
            for entry in range(offsets[states[place]], offsets[states[place] + 1]):
                leaking |= places[targets[entry]] < count
            if leaking:
                root = states[place]
                break
        states[free], places[root] = root, free
        for place in range(end - 1, begin - 1, -1):
            state, lowest = states[place], place
            for entry in range(offsets[state], offsets[state + 1]):
                target = targets[entry]
                if places[target] == count:
                    free -= 1
                    states[free], places[target] = target, free
                column = int(np.int64(places[target]))
                if column > place:
                    heights[column] = column - place
                elif column >= begin:
                    lowest = min(lowest, column)
            cells += place - lowest
        width, links = cells / (end - begin), links + cells
        for place in range(begin, end):
            work += (width + heights[place]) * (min(width, heights[place]) / 2 + 16)
            links += heights[place]
    return (states, places, blocks), work, int(links)


def minimum_degree(rows: Rows) -> Order:
    """Slower to find, and better in a plane. SuperLU tells it after a factorisation that keeps nothing."""
    count = len(rows.offsets) - 1
    graph, stays = rows.matrix(count), np.diff(rows.offsets) == 0
    graph.data[stays[graph.indices]] = 0
    graph.eliminate_zeros()
    matrix = (2 * scipy.sparse.eye_array(count, format="csr") - graph).T
    options = {"drop_tol": 1, "fill_factor": 1, "permc_spec": "MMD_AT_PLUS_A", "diag_pivot_thresh": 0}
    ranks = scipy.sparse.linalg.spilu(matrix, **options).perm_c
    states = np.argsort(np.where(stays, -1, ranks), kind="stable")
    return states.astype(np.uint32), np.argsort(states).astype(np.uint32), np.array([0, count], np.uint32)
