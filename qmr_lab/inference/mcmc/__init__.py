"""Markov chain Monte Carlo over sets of diseases, for cases past the reach of the exact method."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ... import progress
from ...arrays import Floats
from ...errors import QmrError
from ...evidence import Evidence
from ..core import Core
from ..estimate import Estimate
from ..trials import draw
from .ensemble import CHAINS, Ensemble

ROUND = 60  # sweeps of each chain between looks at the error
LEAST_ROUNDS = 2
WORK = 4e8  # sweeps × links after which to give up by default: a few seconds
STUDENT = 2.131 / 2  # widens a standard error from 16 chains so that twice it covers 95%
DOUBTFUL = 2.5  # times the tolerance, from which an answer is flagged


def mcmc(
    evidence: Evidence, seed: int = 0, *, tolerance: float = 0.004, most_sweeps: int | None = None
) -> Estimate:
    """Run until every standard error is within ``tolerance``, or each chain has made ``most_sweeps``.

    The errors come from the spread between chains, so they stay large for as long as the chains disagree.
    """
    if not (isinstance(tolerance, int | float) and tolerance > 0):
        raise QmrError(f"The tolerance must be a number above 0, not {tolerance!r}.")
    core = Core.of(evidence)
    if most_sweeps is None:
        most_sweeps = int(WORK / CHAINS / (core.links.nnz + 2_000))
    elif not (isinstance(most_sweeps, int) and most_sweeps > 0):
        raise QmrError(f"most_sweeps must be a whole number above 0, not {most_sweeps!r}.")

    chains = Ensemble(core, seed)
    sums, surprise = np.zeros((CHAINS, 4, len(core.diseases))), np.zeros((CHAINS, len(core.leak)))
    history, is_linked = [], evidence.links.sum(axis=0) > 0
    for sweeps in range(ROUND, max(most_sweeps, LEAST_ROUNDS * ROUND) + 1, ROUND):
        more_sums, more_surprise, _ = chains.run(ROUND)
        sums, surprise = sums + more_sums, surprise + more_surprise
        by_chain = np.array(list(map(core.unfold, _blended(sums / sweeps), surprise / sweeps)))
        stderr = STUDENT * (by_chain - by_chain[0]).std(axis=0, ddof=1) / np.sqrt(CHAINS)
        # A set of diseases too rare to have been visited yet could still move an estimate by about this much.
        stderr = np.hypot(stderr, is_linked * np.minimum(3 * by_chain.mean(axis=0), 1) / (CHAINS * sweeps))
        history.append((sweeps, worst := float(stderr.max())))
        if worst <= tolerance and sweeps >= LEAST_ROUNDS * ROUND:
            break
        progress.report(max(sweeps / max(most_sweeps, sweeps), (tolerance / max(worst, tolerance)) ** 2))

    posterior = by_chain.mean(axis=0).clip(0, 1)
    reliable = worst <= DOUBTFUL * tolerance
    name = evidence.network.disease_names[stderr.argmax()]
    shortfall = (
        f"{'MCMC stopped short of its tolerance' if reliable else 'Do not trust this MCMC run'}: "
        f"after {sweeps:,} "
        f"sweeps its {CHAINS} chains still differ on {name} (standard error {worst:.2g}). Raise most_sweeps."
    )
    return Estimate(
        "mcmc",
        posterior,
        stderr=stderr,
        notes=(shortfall,) if worst > tolerance else (),
        trace=pd.DataFrame(history, columns=["sweeps", "largest_stderr"]),
        reliable=reliable,
    )


def _blended(means: Floats) -> Floats:
    """(chain, disease): the mix of each disease's two votes that varies least.

    The blanket's vote is steady for a bystander, and the slots' for a disease that trades places with rivals.
    """
    vote, gap, vote_gap, gap_gap = means.mean(axis=0)
    share = np.clip((vote * gap - vote_gap) / (gap_gap - gap**2 + 1e-300), 0, 1)
    return means[:, 0] + share * means[:, 1]


def sample_hypotheses(evidence: Evidence, seed: int, count: int) -> csr_array:
    """(draw, disease): whole sets of diseases from the posterior, from each chain in turn."""
    core = Core.of(evidence, least_links=1)
    chains, rounds = Ensemble(core, seed), []
    for done in range(0, max(count, 1), CHAINS * ROUND):
        rounds.append(chains.run(ROUND)[2].swapaxes(0, 1).reshape(CHAINS * ROUND, -1))
        progress.report(done / (count + 1))
    states = np.concatenate(rounds)[:count]
    row, slot = np.nonzero(states >= 0)
    shape = (count, len(evidence.prior))
    linked = csr_array((np.ones(len(row), bool), (row, core.diseases[states[row, slot]])), shape=shape)

    unlinked = evidence.folded_prior.copy()
    unlinked[core.diseases] = 0
    starts, drawn = draw(unlinked, count, np.random.default_rng(seed))
    return linked + csr_array((np.ones(len(drawn), bool), drawn, starts), shape=shape)
