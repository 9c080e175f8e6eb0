"""How well a network explains which findings a case lists, given its diagnoses.

A writer notices a present finding at one rate, and denies an absent finding of the profile at another.
Both are unknown and differ from case to case. They cancel from the chance that a listed finding is this one:

    present:  P(f | diagnoses) / the sum of the same over all findings
    absent:   P(not f | diagnoses) / the sum of the same over the diagnoses' profiles
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, entry_rows, log_not, noisy_or, sum_by
from ..network import Network
from .choices import TINY, Choices
from .cohort import Labelled, incidence
from .pairs import positions

KINDS = 6


def finding_choices(network: Network, cases: Sequence[Labelled], seed: int = 0) -> Choices:
    """Two sets a case. The findings that are neither in its profiles nor listed make one item an import."""
    count, width = len(cases), len(network.leak)
    truth = incidence([it.truth for it in cases], len(network.prior))
    profiles = positions(network.links).T.tocsr()[truth.indices]  # (diagnosis of a case, finding)
    causable = entry_rows(truth)[entry_rows(profiles)] * width + profiles.indices
    present, absent = (
        entry_rows(listed) * width + listed.indices
        for listed in (
            incidence([getattr(it.seen, side) for it in cases], width) for side in ("present", "absent")
        )
    )
    cells = np.union1d(causable, present)
    (case, finding), cell = np.divmod(cells, width), np.searchsorted(cells, causable)
    in_profile, table = np.unique(cell), network.tables.findings.table
    kind = table["import"].where(table["leak"].isna(), 0).to_numpy(int)  # 0 where the leak is stated

    def scores(network: Network) -> Floats:
        leak = network.leak[finding]
        caused = -np.expm1(sum_by(cell, log_not(network.links.data[profiles.data - 1]), len(cells)))
        chance = noisy_or(leak, caused)  # eq. 9
        everything = np.tile(sum_by(kind, network.leak, KINDS), count)
        others = everything - sum_by(case * KINDS + kind[finding], leak, count * KINDS)
        return np.log(np.maximum(np.concatenate([chance, others, 1 - chance[in_profile]]), TINY))

    member = np.concatenate([case, np.repeat(np.arange(count), KINDS), count + case[in_profile]])
    listed = np.concatenate(
        [np.isin(cells, present), np.zeros(count * KINDS), np.isin(cells[in_profile], absent)]
    )
    possible = scores(network) > np.log(2 * TINY)
    return Choices(scores, member, listed * possible, np.tile(np.arange(count), 2))
