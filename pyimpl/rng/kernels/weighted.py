"""Positions drawn with unequal probabilities, which sum to 1 and are overwritten."""

import math

from pyimpl._kernels import kernel
from pyimpl._types import Floats, Ints
from pyimpl.rng.kernels.twister import State, uniform
from pyimpl.rng.kernels.unweighted import index_below


@kernel(allocates=False)
def normalise(weights: Floats) -> int:
    """Scale to a sum of 1, added from left to right. Returns how many are positive; -1 if bad."""
    total, positive = 0.0, 0
    for i in range(weights.size):
        total += weights[i]
        positive += weights[i] > 0
        if weights[i] < 0 or not math.isfinite(total):
            return -1
    for i in range(weights.size):
        weights[i] /= total
    return positive


@kernel(allocates=False)
def heapsort_decreasing(prob: Floats, items: Ints) -> None:
    """Sort both by ``prob``. Only this sort leaves tied probabilities in R's order."""
    size, unbuilt = prob.size, prob.size // 2
    while size > 1:
        if unbuilt > 0:
            unbuilt -= 1
            sinking, item = prob[unbuilt], items[unbuilt]
        else:
            size -= 1
            sinking, item = prob[size], items[size]
            prob[size], items[size] = prob[0], items[0]
        parent, child = unbuilt, 2 * unbuilt + 1
        while child < size:
            child += prob[min(child + 1, size - 1)] < prob[child]
            if prob[child] >= sinking:
                break
            prob[parent], items[parent] = prob[child], items[child]
            parent, child = child, 2 * child + 1
        prob[parent], items[parent] = sinking, item


@kernel(allocates=False)
def draw_by_running_total(
    state: State, drawn: Ints, totals: Floats, items: Ints, guide: Ints
) -> None:
    """With replacement: the first item whose running total reaches a uniform.

    ``guide[j]`` is the answer for ``j / guide.size``, from which a short search is left.
    """
    for i in range(drawn.size):
        target = uniform(state)
        chosen = guide[int(target * guide.size)]
        while chosen < totals.size and totals[chosen] < target:
            chosen += 1
        drawn[i] = items[min(chosen, totals.size - 1)]


@kernel(allocates=False)
def draw_weighted_from_pool(state: State, drawn: Ints, prob: Floats, items: Ints) -> None:
    """Without replacement, from items sorted by decreasing probability."""
    remaining = 1.0
    for first in range(drawn.size):
        target, chosen, total = remaining * uniform(state), first, prob[first]
        # The items passed over move up by one, which closes the gap that the chosen one leaves.
        held, item = prob[first], items[first]
        while total < target and chosen < prob.size - 1:
            chosen += 1
            held, prob[chosen] = prob[chosen], held
            item, items[chosen] = items[chosen], item
            total += held
        drawn[first] = item
        remaining -= held


@kernel(allocates=False)
def draw_by_alias(
    state: State, drawn: Ints, share: Floats, line: Ints, alias: Ints, small: int, bits: int
) -> None:
    """With replacement, by Walker's (1977) method.

    ``share`` is n times each probability. ``line`` has the ``small`` items with a share below 1,
    then the others. ``alias`` starts as 0, 1, 2, ...
    """
    n, donor = share.size, small
    for place in range(n - 1 if small else 0):
        if donor >= n:
            break
        item, large = line[place], line[donor]
        alias[item] = large
        share[large] += share[item] - 1.0
        donor += share[large] < 1.0
    for i in range(drawn.size):
        if bits < 0:
            point = n * uniform(state)
            item = int(point)
            keep = point < share[item] + item
        else:
            item = index_below(state, n, bits)
            keep = uniform(state) < share[item]
        drawn[i] = item if keep else alias[item]
