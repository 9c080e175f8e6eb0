"""Patients drawn from a knowledge base's own network."""

from collections.abc import Sequence
from numbers import Real

import numpy as np

from .. import progress
from ..arguments import checks_arguments
from ..arrays import Bools, Floats, Ints, entry_rows, log_not, noisy_or, sum_by
from ..case import MOST_FINDINGS, Case
from ..errors import QmrError, counted
from ..network import Network
from .base import KnowledgeBase

MOST_CASES = 100_000
MOST_LISTED = 0.4 * MOST_FINDINGS  # of each kind, on average, so that no case passes the limit on findings
RIVALS = 3  # diseases, beside the true ones, whose findings are asked about


@checks_arguments
def simulate_cases(
    kb: KnowledgeBase,
    count: int = 200,
    *,
    diseases: int | Sequence[int] = 1,
    present: float = 8,
    absent: float = 8,
    seed: int = 0,
) -> list[Case]:
    """Labelled cases, each with this many diseases, or with a number drawn from these.

    Diseases are drawn by their priors and findings by eq. 9. A case lists about ``present`` of its findings,
    at random, and denies about ``absent`` from the profiles of its diseases and of a few like them.
    """
    network, sizes = kb.network, list(diseases) if isinstance(diseases, Sequence) else [diseases]
    _check("The number of cases", count, 1, MOST_CASES)
    _check("The seed", seed, 0, 2**63)
    for size in sizes or [0]:
        _check("The number of diseases in a case", size, 1, int(np.count_nonzero(network.prior)))
    for mean in (present, absent):
        if not isinstance(mean, Real) or not 0 <= float(mean) <= MOST_LISTED:
            raise QmrError(f"The findings of each kind must number from 0 to {MOST_LISTED:g}, not {mean!r}.")

    rng, profiles = np.random.default_rng(seed), network.links.T.tocsr()
    findings, cases = np.asarray(network.findings), []
    for number in range(count):
        progress.report(number / count)
        chosen = _drawn(network.prior, rng.choice(sizes), rng)
        chance = noisy_or(network.leak, 1 - _spared(network, chosen))
        rivals = _drawn((profiles @ chance) ** 2, RIVALS, rng)
        asked = profiles[np.concatenate([chosen, rivals])].sum(axis=0) > 0
        is_present, turn = rng.random(len(chance)) < chance, rng.random(len(chance))
        cases.append(
            Case(
                present=findings[is_present & (turn * chance.sum() < present)],
                absent=findings[~is_present & asked & (turn * (1 - chance[asked]).sum() < absent)],
                diagnoses=list(network.diseases[chosen]),
                id=f"simulated-{number + 1}",
            )
        )
    return cases


def simulate_case(
    kb: KnowledgeBase,
    rng: np.random.Generator,
    diseases: int = 1,
    present: int = 15,
    absent: int = 20,
    id: str = "case",
) -> Case:
    """Draw diseases by their priors and findings by eq. 9, then report at most so many of each kind.

    Like a clinician, the report favours findings that the diseases caused over those from leaks,
    and denies findings that are common.
    """
    network = kb.network
    chosen, size = _drawn(network.prior, diseases, rng), len(network.leak)
    is_caused, is_present = draw_findings(network, chosen, rng)
    noticed = np.argsort(rng.random(size) - 0.9 * is_caused)
    asked = np.argsort(rng.exponential(size=size) / (np.diff(network.links.indptr) + 1e-9))
    reported = noticed[is_present[noticed]][:present]
    return Case(
        present=list(network.findings[reported]),
        absent=list(network.findings[asked[~is_present[asked]][:absent]]),
        diagnoses=list(network.diseases[chosen]),
        id=id,
        title=f"{counted(diseases, 'disease')}, {counted(len(reported), 'finding')}",
    )


def draw_findings(network: Network, diseases: Ints, rng: np.random.Generator) -> tuple[Bools, Bools]:
    """By eq. 9: which findings these diseases cause, and which are present once the leaks have acted too."""
    size = len(network.leak)
    is_caused = rng.random(size) > _spared(network, diseases)
    return is_caused, is_caused | (rng.random(size) < network.leak)


def _drawn(weight: Floats, count: int, rng: np.random.Generator) -> Ints:
    """So many different diseases, in proportion to their weights."""
    return np.argsort(-rng.gumbel(size=len(weight)) - np.log(weight + 1e-300))[:count]


def _spared(network: Network, diseases: Ints) -> Floats:
    """(finding,) the chance that none of these diseases causes it."""
    links = network.columns(diseases)
    return np.exp(sum_by(entry_rows(links), log_not(links.data), len(network.leak)))


def _check(what: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise QmrError(f"{what} must be a whole number from {least} to {most:,}, not {value!r}.")
