"""The two moves of a chain. Each leaves the posterior over sets of diseases unchanged.

A chain's state is a row of slots, each empty (-1) or holding a disease. With K slots a set of k diseases can
be laid out in K! / (K - k)! ways, so next to "empty" a disease's odds are divided by the count of free slots.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..compiled import kernel
from ..gates import Sparse, fill_chances, log_product


class Model(NamedTuple):
    by_finding: Sparse
    by_disease: Sparse
    odds: Floats  # prior odds
    leak: Floats


@kernel
def fill_odds(odds: Floats, chance: Floats, slots: Ints, model: Model) -> tuple[float, float]:
    """The odds of adding each disease to those in the slots. Returns their sum, and the weight of none.

    That weight is 1, unless the odds would overflow and everything has been scaled down.
    """
    fill_chances(chance, slots, -1, model.by_disease, model.leak)
    indptr, diseases, links = model.by_finding
    for disease in range(len(odds)):
        odds[disease] = model.odds[disease]
    for finding in range(len(chance)):
        against = (1 - chance[finding]) / chance[finding]
        for link in range(indptr[finding], indptr[finding + 1]):
            odds[diseases[link]] *= 1 + against * links[link]
    total = _sum_of_others(odds, slots)
    if total < 1e300:
        return total, 1.0

    for disease in range(len(odds)):
        odds[disease] = np.log(model.odds[disease])
    for finding in range(len(chance)):
        for link in range(indptr[finding], indptr[finding + 1]):
            odds[diseases[link]] += np.log1p((1 - chance[finding]) / chance[finding] * links[link])
    _sum_of_others(odds, slots)
    largest = odds.max()
    for disease in range(len(odds)):
        odds[disease] = np.exp(odds[disease] - largest)
    return _sum_of_others(odds, slots), np.exp(-largest)


@kernel
def _sum_of_others(odds: Floats, slots: Ints) -> float:
    for disease in slots:
        if disease >= 0:
            odds[disease] = 0
    total = 0.0
    for disease in range(len(odds)):
        total += odds[disease]
    return total


@kernel
def _pick(odds: Floats, point: float) -> int:
    for disease in range(len(odds)):
        point -= odds[disease]
        if point < 0:
            return disease
    return -1


@kernel
def _add(votes: Floats, odds: Floats, share: float) -> None:
    for disease in range(len(odds)):
        votes[disease] += share * odds[disease]


@kernel
def sweep(slots: Ints, model: Model, votes: Floats, work: Floats, rng: np.random.Generator) -> None:
    """Redraw each slot from all diseases at once, so that rivals swap in one step.

    Adds P(the slot holds d | the other slots) to ``votes``. An empty slot sees the same odds as the last
    empty one unless something has changed, so a sweep costs a pass over the links for each disease held.
    """
    for slot in range(len(slots) - 1, 0, -1):
        other = int(rng.random() * (slot + 1))
        slots[slot], slots[other] = slots[other], slots[slot]
    for_empty, for_held, chance = work[0], work[1], np.empty_like(model.leak)
    free = (slots < 0).sum()
    is_current, owed, empty_total, empty_none = False, 0.0, 0.0, 1.0
    for slot in range(len(slots)):
        held, slots[slot] = slots[slot], -1
        if held >= 0:
            free += 1
            odds, (total, none) = for_held, fill_odds(for_held, chance, slots, model)
            _add(votes, odds, 1 / (total + none * free))
        else:
            if not is_current:
                _add(votes, for_empty, owed)
                is_current, owed = True, 0.0
                empty_total, empty_none = fill_odds(for_empty, chance, slots, model)
            odds, total, none = for_empty, empty_total, empty_none
            owed += 1 / (total + none * free)
        point = rng.random() * (total + none * free)
        slots[slot] = _pick(odds, point) if point < total else -1
        free -= slots[slot] >= 0
        is_current &= slots[slot] == held
    _add(votes, for_empty, owed)


@kernel
def _log_joint(slots: Ints, chance: Floats, model: Model) -> float:
    fill_chances(chance, slots, -1, model.by_disease, model.leak)
    total = log_product(chance)
    for disease in slots:
        if disease >= 0:
            total += np.log(model.odds[disease])
    return total


@kernel
def jump(
    slots: Ints, model: Model, landmarks: Ints, modes: Bools, tries: int, rng: np.random.Generator
) -> None:
    """Flip every disease on which two known explanations differ, and accept or refuse by Metropolis's rule.

    This trades one disease for two, or two for two, which slot by slot would pass through very unlikely sets.
    ``modes`` is (explanation, landmark), and ``landmarks`` lists the diseases in any of them.
    """
    chance, proposal = np.empty_like(model.leak), np.empty_like(slots)
    current = _log_joint(slots, chance, model)
    for _ in range(tries if len(modes) > 1 else 0):
        one, other = modes[int(rng.random() * len(modes))], modes[int(rng.random() * len(modes))]
        count = 0
        for disease in slots:
            if disease >= 0:
                proposal[count], count = disease, count + 1
        for landmark in range(len(landmarks)):
            if one[landmark] != other[landmark]:
                place = 0
                while place < count and proposal[place] != landmarks[landmark]:
                    place += 1
                if place < count:
                    proposal[place], count = proposal[count - 1], count - 1
                elif count < len(slots):
                    proposal[count], count = landmarks[landmark], count + 1
        proposed = _log_joint(proposal[:count], chance, model)
        if np.log(rng.random()) < proposed - current:
            current = proposed
            for slot in range(len(slots)):
                slots[slot] = proposal[slot] if slot < count else -1
