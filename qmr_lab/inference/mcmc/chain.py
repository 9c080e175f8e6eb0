"""One chain: find explanations from heated starts, then run and keep sums."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..compiled import kernel
from ..gates import blanket, fill_chances
from .moves import Model, fill_odds, jump, sweep

# A heated start pretends that every leak is at least this large, so that no finding holds a disease in place.
HEAT = (0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 0.0, 0.0)
JUMPS = 8  # tried before each sweep
FIRM = 0.9  # the conditional probability from which a disease is part of an explanation


@kernel
def _fill_blankets(votes: Floats, chance: Floats, slots: Ints, model: Model) -> None:
    """P(d | the findings and all other diseases) for every disease. Leaves P(f | the slots) in ``chance``."""
    _, none = fill_odds(votes, chance, slots, model)
    for disease in range(len(votes)):
        votes[disease] /= votes[disease] + none + 1e-300
    others = np.empty_like(chance)
    for disease in slots:
        if disease >= 0:
            fill_chances(others, slots, disease, model.by_disease, model.leak)
            votes[disease] = blanket(
                disease, model.odds[disease] / (1 + model.odds[disease]), others, model.by_disease
            )


@kernel
def restart(slots: Ints, model: Model, rng: np.random.Generator) -> Bools:
    """Start afresh and cool down. Returns which diseases the chain then holds firmly."""
    work, votes = np.zeros((2, len(model.odds))), np.zeros(len(model.odds))
    slots[:] = -1
    for heat in HEAT:
        sweep(
            slots,
            Model(model.by_finding, model.by_disease, model.odds, np.maximum(model.leak, heat)),
            votes,
            work,
            rng,
        )
    _fill_blankets(votes, np.empty_like(model.leak), slots, model)
    return votes > FIRM


@kernel
def run(
    slots: Ints, model: Model, landmarks: Ints, modes: Bools, sweeps: int, rng: np.random.Generator
) -> tuple[Floats, Floats, Ints]:
    """Sweep, and return sums over the sweeps by disease, by finding, and the state after each.

    Each sweep gives two unbiased votes for a disease: b from its Markov blanket, and s from the slots.
    With g = s - b, the sums by disease are of b, g, bg and g². Those by finding are of its surprise.
    """
    diseases = len(model.odds)
    sums, surprise, states = (
        np.zeros((4, diseases)),
        np.zeros_like(model.leak),
        np.empty((sweeps, len(slots)), np.int64),
    )
    work, by_slots, by_blanket, chance = (
        np.zeros((2, diseases)),
        np.zeros(diseases),
        np.empty(diseases),
        np.empty_like(model.leak),
    )
    for turn in range(sweeps):
        jump(slots, model, landmarks, modes, JUMPS, rng)
        _fill_blankets(by_blanket, chance, slots, model)
        sweep(slots, model, by_slots, work, rng)
        for disease in range(diseases):
            vote, gap, by_slots[disease] = by_blanket[disease], by_slots[disease] - by_blanket[disease], 0
            sums[0, disease] += vote
            sums[1, disease] += gap
            sums[2, disease] += vote * gap
            sums[3, disease] += gap * gap
        for finding in range(len(chance)):
            surprise[finding] += (1 - chance[finding]) / chance[finding]
        for slot in range(len(slots)):
            states[turn, slot] = slots[slot]
    return sums, surprise, states
