"""Evens out a row of values into level stretches: the weighted fused lasso, by Johnson's dynamic programme."""

from collections import deque
from collections.abc import Sequence
from itertools import groupby


def levels(values: Sequence[float], weights: Sequence[float], step_cost: float) -> list[float]:
    """The levels that minimise half the weighted squared error plus `step_cost` times each rise and fall.

    For any height, those above it are the stretches that gain most over that height, less `step_cost` for each edge.
    """
    # The slope of the cost so far is linear between knots. Each knot has its place, and what it adds to that line.
    knots, bounds, outer = deque[tuple[float, float, float]](), list[tuple[float, float]](), 0.0
    for at, (value, weight) in enumerate(zip(values, weights, strict=True), 1):
        limit = step_cost if at < len(values) else 0
        slope, offset = weight, -outer - weight * value
        while knots and slope * knots[0][0] + offset < -limit:
            _, steeper, higher = knots.popleft()
            slope, offset = slope + steeper, offset + higher
        low = (-limit - offset) / slope, slope, offset + limit
        slope, offset = weight, outer - weight * value
        while knots and slope * knots[-1][0] + offset > limit:
            _, steeper, higher = knots.pop()
            slope, offset = slope - steeper, offset - higher
        high = (limit - offset) / slope, -slope, limit - offset
        knots.appendleft(low)
        knots.append(high)
        bounds.append((low[0], high[0] if limit else low[0]))
        outer = step_cost
    found, level = [], 0.0
    for least, most in reversed(bounds):
        found.append(level := least if level < least else most if level > most else level)
    return found[::-1]


def uphill(heights: Sequence[float], values: Sequence[float]) -> dict[int, list[int]]:
    """For each position above zero, its neighbour on the way to a higher stretch, or else to its stretch's best."""
    found, start = dict[int, list[int]](), 0
    for height, stretch in groupby(heights):
        stop = start + len(list(stretch))
        if height > 0:
            higher = [at for at in (start - 1, stop) if 0 <= at < len(heights) and heights[at] > height]
            top = higher[0] if higher else max(range(start, stop), key=values.__getitem__)
            found |= {at: [at + 1 if at < top else at - 1] for at in range(start, stop) if at != top}
        start = stop
    return found
