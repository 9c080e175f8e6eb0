"""Search for the order in which to close findings. A table's size doubles with each open finding."""

import numpy as np
from numba import njit

from ...arrays import Ints

PASSES = 4  # over its table, that a disease costs besides one for each link
SEARCH_SHARE = 0.003  # of the sweep's work, which the search may spend in its own, slower, units


@njit(cache=True, nogil=True)
def greedy_order(indptr: Ints, findings: Ints, count: int) -> Ints:
    """Always close the finding that makes the fewest others open."""
    related = np.zeros((count, count), np.bool_)
    for disease in range(len(indptr) - 1):
        for one in findings[indptr[disease] : indptr[disease + 1]]:
            for other in findings[indptr[disease] : indptr[disease + 1]]:
                related[one, other] = True
    unopened = np.zeros(count, np.int64)
    for one in range(count):
        related[one, one] = True
        for other in range(count):
            unopened[one] += related[one, other]
    order, is_open = np.empty(count, np.int64), np.zeros(count, np.bool_)
    for turn in range(count):
        order[turn] = best = np.argmin(unopened)
        unopened[best] += 2 * count
        for opened in range(count):
            if related[best, opened] and not is_open[opened]:
                is_open[opened] = True
                for other in range(count):
                    unopened[other] -= related[opened, other]
    return order


@njit(cache=True, nogil=True)
def schedule(order: Ints, indptr: Ints, findings: Ints) -> tuple[float, Ints, Ints, Ints, Ints]:
    """The work of a sweep in this order, and when everything happens.

    Each moment opens or closes one finding. A disease may come at any time when all its findings are open,
    and takes the moment after which the table is narrowest. Returns the work, each finding's opening and
    closing moments, each disease's moment, and the width after each moment.
    """
    count, diseases = len(order), len(indptr) - 1
    turn = np.empty(count, np.int64)
    for position in range(count):
        turn[order[position]] = position
    needed, first_turn = turn.copy(), np.full(diseases, count)
    for disease in range(diseases):
        for link in range(indptr[disease], indptr[disease + 1]):
            first_turn[disease] = min(first_turn[disease], turn[findings[link]])
        for link in range(indptr[disease], indptr[disease + 1]):
            needed[findings[link]] = min(needed[findings[link]], first_turn[disease])

    opens, closes, width = np.empty_like(turn), np.empty_like(turn), np.empty(2 * count, np.int64)
    size = np.empty(2 * count)
    moment, bits, entries, work = 0, 0, 1.0, 0.0
    for position in range(count):
        for finding in order[position:]:
            if needed[finding] == position:
                bits, entries = bits + 1, min(2 * entries, 1e200)
                opens[finding], width[moment], size[moment] = moment, bits, entries
                moment, work = moment + 1, work + 2 * entries
        bits, entries = bits - 1, entries / 2
        closes[order[position]], width[moment], size[moment] = moment, bits, entries
        moment, work = moment + 1, work + 4 * entries

    when = np.empty(diseases, np.int64)
    for disease in range(diseases):
        best = 0
        for link in range(indptr[disease], indptr[disease + 1]):
            best = max(best, opens[findings[link]])
        for moment in range(best + 1, closes[order[first_turn[disease]]]):
            if width[moment] < width[best]:
                best = moment
        when[disease] = best
        work += (PASSES + indptr[disease + 1] - indptr[disease]) * size[best]
    return work, opens, closes, when, width


@njit(cache=True, nogil=True)
def improved_order(
    order: Ints, indptr: Ints, findings: Ints, most_work: float, rng: np.random.Generator
) -> Ints:
    """Move findings at random and keep what does no harm, for as long as the sweep's own work justifies."""
    work, spent = schedule(order, indptr, findings)[0], 0.0
    effort = 200 + len(order) ** 2 / 2 + len(order) * len(indptr) / 4 + 3 * len(findings)
    while spent + effort < SEARCH_SHARE * min(work, most_work):
        source, target = int(rng.random() * len(order)), int(rng.random() * len(order))
        moved, direction = order.copy(), 1 if target > source else -1
        for position in range(source, target, direction):
            moved[position] = order[position + direction]
        moved[target] = order[source]
        new_work = schedule(moved, indptr, findings)[0]
        if new_work <= work:
            order, work = moved, new_work
        spent += effort
    return order
