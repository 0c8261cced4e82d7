"""Passes back and forward through the positions of a round, compiled."""

import numpy as np
from numba import njit

from gamecarlo._checks import Array
from gamecarlo._compiled import kernel
from gamecarlo.incan_gold.exact.positions import CLOSE, Moves


@kernel
def backward(
    moves: Moves,
    both_leave: Array,
    i_leave: Array,
    they_leave: Array,
    bust: Array,
    mine: Array,
    theirs: Array,
) -> Array:
    """For each position, my value if we both stay. The start is position 0.

    The first three arrays are my values in the other cells of each 2 x 2 game, and
    `bust` sums my values over the fatal cards, for each place in a block. `mine` and
    `theirs` are our chances of leaving. Where `mine` is negative, my best is written
    in: against `theirs`, or against their best if that is negative too.
    """
    treasures, strides, others, steps, cards = moves
    block, value, onward = len(others), np.zeros(len(cards)), np.zeros(len(cards))
    for subset in range(len(treasures) - 1, -1, -1):
        start = subset * block
        for k in range(len(strides)):
            count = treasures[subset, k]
            if count > 0:
                here, there = np.uint64(start), np.uint64(start + strides[k])
                for j in range(block):  # unsigned indices let this vectorise
                    onward[here + np.uint64(j)] += count * value[there + np.uint64(j)]
        for j in range(block - 1, -1, -1):
            at = start + j
            if cards[at] == 0:
                value[at] = onward[at] = both_leave[at]
                mine[at] = 1.0
                continue
            total = onward[at] + bust[j]
            for k in range(len(steps)):
                if others[j, k]:
                    total += others[j, k] * value[at + steps[k]]
            a, b, c, d = both_leave[at], i_leave[at], they_leave[at], total / cards[at]
            onward[at], p, q = d, mine[at], theirs[at]
            if q < 0:
                p = mine[at] = _safest(a, b, c, d)
                value[at] = min(p * a + (1 - p) * c, p * b + (1 - p) * d)
            else:
                leave, stay = q * a + (1 - q) * b, q * c + (1 - q) * d
                if p < 0:
                    p = mine[at] = 1.0 if leave >= stay - CLOSE else 0.0
                value[at] = p * leave + (1 - p) * stay
    return onward


@kernel
def chase(
    moves: Moves,
    gems: Array,
    takings: Array,
    places: tuple[int, int],
    bank: Array,
    bust: Array,
    wanted: Array,
    value: Array,
    out: Array,
) -> None:
    """Solve several lone players' problems side by side, one in each *lane*.

    They were left alone between these `places` of a block. `bank[gems, layer, lane]`
    is the value of leaving, and `bust[place, lane]` as in `backward`. Row m of `out`
    gets the value of staying in lane `wanted[takings, m]`, wherever that is not
    negative. `value` is room to work in, with a row for each block.
    """
    treasures, strides, others, steps, cards = moves
    (first, last), (block, lanes) = places, bust.shape
    least = 0  # no block with lower takings is wanted, or follows one that is
    while wanted[least].max() < 0:
        least += 1
    low, high, width = np.uint64(first * lanes), np.uint64(bust.size), np.uint64(lanes)
    stay, busts, banks = np.empty(bust.size), bust.ravel(), bank.ravel()
    layers, flat, row = bank.shape[1], value.ravel(), value.shape[1]
    for subset in range(len(treasures) - 1, -1, -1):
        if takings[subset] < least:
            continue
        here = np.uint64(subset * row)
        for i in range(low, high):
            stay[i] = busts[i]
        for k in range(len(strides)):
            count = treasures[subset, k]
            if count > 0:
                there = np.uint64((subset + strides[k] // block) * row)
                for i in range(low, high):
                    stay[i] += count * flat[there + i]
        for j in range(block - 1, first - 1, -1):
            at, left = np.uint64(j * lanes), cards[subset * block + j]
            for k in range(len(steps)):
                count = others[j, k]
                if count > 0:
                    there = here + np.uint64((j + steps[k]) * lanes)
                    for i in range(width):
                        stay[at + i] += count * flat[there + i]
            leave = np.uint64((gems[subset] * layers + j // (last - first)) * lanes)
            if left == 0:
                for i in range(width):
                    stay[at + i] = flat[here + at + i] = banks[leave + i]
                continue
            each = 1 / left
            for i in range(width):
                a, b = stay[at + i] * each, banks[leave + i]
                stay[at + i], flat[here + at + i] = a, a if a > b else b
        for m in range(wanted.shape[1]):
            lane = wanted[takings[subset], m]
            if lane >= 0:
                for j in range(first, last):
                    out[m, subset * block + j] = stay[j * lanes + lane]


@njit(error_model="numpy")
def _safest(a: float, b: float, c: float, d: float) -> float:
    """The optimal chance of the first row in the zero-sum game [[a, b], [c, d]]."""
    first, second = min(a, b), min(c, d)
    if max(first, second) < min(max(a, c), max(b, d)) - CLOSE:
        return (d - c) / (a - b - c + d)
    if abs(first - second) <= CLOSE:  # equally safe, so hope for a mistake
        first, second = max(a, b), max(c, d)
    return 1.0 if first >= second - CLOSE else 0.0


@kernel
def forward(moves: Moves, leave: Array) -> Array:
    """The chance of arriving at each position, summed over the orders of its cards."""
    treasures, strides, others, steps, cards = moves
    block, reach = len(others), np.zeros(len(cards))
    reach[0] = 1.0
    for subset in range(len(treasures)):
        for j in range(block):
            at = subset * block + j
            if cards[at] and reach[at]:
                each = reach[at] * (1 - leave[at] if at else 1.0) / cards[at]
                for k in range(len(strides)):
                    if treasures[subset, k]:
                        reach[at + strides[k]] += each * treasures[subset, k]
                for k in range(len(steps)):
                    if others[j, k]:
                        reach[at + steps[k]] += each * others[j, k]
    return reach
