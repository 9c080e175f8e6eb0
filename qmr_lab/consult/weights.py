"""Why a disease stands where it does: each finding's weight of evidence."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import logit

from .. import progress
from ..arrays import Bools, Floats, Ints, entry_rows, log, log_not, noisy_or, sum_by
from ..case import Case
from ..errors import QmrError
from ..evidence import Evidence
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, Belief, belief_of, named, number_of
from .surprise import of_absent, of_present

SURE = 0.999
MOST_WORK = 1.2e9  # of all the exact runs together: about what the estimate would take


def weights_of_evidence(
    kb: KnowledgeBase, case: Case, disease: str, assume: Assumed = None, seed: int = 0
) -> pd.DataFrame:
    """What each finding does to the odds of a disease, given all the other findings; strongest support first.

    ``ratio`` is the likelihood ratio P(f | d, the rest) / P(f | not d, the rest), and ``weight`` its log to
    base 10. ``link`` is P(f | only d). A finding with no link still counts, by what it does to the rivals.
    On a case with many present findings, some or all of the weights are ``estimated``.
    """
    belief, number = belief_of(kb, case, assume, seed), number_of(kb.tables.diseases, disease)
    evidence = belief.evidence
    findings = np.concatenate([evidence.present, evidence.absent])
    is_present = np.arange(len(findings)) < len(evidence.present)
    link, leak = kb.network.rows(findings)[:, [number]].toarray().ravel(), kb.network.leak[findings]

    estimated = np.where(is_present, not belief.exact, _is_hard(belief))
    if kb.network.single_disease:
        log_ratio = _one_by_one(belief, number, np.arange(len(findings)))
    else:
        log_ratio = _from_two_runs(belief, number, estimated)
    if log_ratio is None:  # The findings settle the matter, so weigh each one alone, against its leak.
        log_ratio = np.where(is_present, _against_leak(link, leak), log_not(link))
        log_ratio[is_present & (link + leak == 0) & kb.network.single_disease] = -np.inf
    table = named(
        kb.tables.findings,
        findings,
        state=np.where(is_present, "present", "absent"),
        link=link,
        ratio=np.exp(log_ratio),
        weight=log_ratio / np.log(10),
        estimated=estimated,
    )
    return table.sort_values("weight", ascending=False, kind="stable")


def _is_hard(belief: Belief) -> bool:
    """Whether an exact run for each absent finding would take too long."""
    if belief.network.single_disease:
        return False
    from ..inference.exact import cost, least_work  # it waits for numba

    return (
        not belief.exact
        or least_work(cost(belief.evidence, MOST_WORK)) * len(belief.evidence.absent) > MOST_WORK
    )


def _from_two_runs(belief: Belief, disease: int, estimated: Bools) -> Floats | None:
    """With the disease assumed present and absent. A finding that those cannot weigh gets its own run."""
    evidence, exact = belief.evidence, belief.exact
    try:
        draws = belief.draws // (4 if exact else 2)
        sick, well = (replace(belief, draws=draws).with_priors({disease: state}) for state in (1, 0))
    except QmrError:
        return None
    log_ratio = np.append(of_present(sick, exact) - of_present(well, exact), np.zeros(len(evidence.absent)))
    is_absent = np.arange(len(log_ratio)) >= len(evidence.present)
    if estimated[is_absent].any():
        log_ratio[is_absent] = of_absent(sick, exact) - of_absent(well, exact)
    rules_out = np.append(evidence.leak == 0, (belief.network.rows(evidence.absent) == 1).sum(axis=1) > 0)
    if len(places := np.flatnonzero(np.where(estimated, rules_out, is_absent))):
        if (singly := _one_by_one(belief, disease, places)) is None:
            return None
        log_ratio[places] = singly
    return log_ratio


def _one_by_one(belief: Belief, disease: int, places: Ints) -> Floats | None:
    """The log odds with all the findings, less those without each of these.

    A disease's own prior is no part of a likelihood ratio. So take one that keeps its posterior away from 1,
    where odds lose their digits.
    """
    for prior in (0.5, *10.0 ** -np.arange(4, 300, 4)):
        belief = belief.with_priors({disease: prior})
        if belief.posterior[disease] < SURE:
            break
    if not 0 < belief.posterior[disease] < SURE:
        return None
    evidence, without = belief.evidence, []
    spared = belief.network.rows(evidence.absent)
    for done, place in enumerate(places.tolist()):
        progress.report(done / len(places))
        without.append(Belief(_less_one(evidence, spared, place), belief.seed).posterior[disease])
    return logit(belief.posterior[disease]) - logit(np.array(without))


def _less_one(evidence: Evidence, spared: csr_array, place: int) -> Evidence:
    """The evidence without one finding, counted through the present ones and on through the absent."""
    if place < len(evidence.present):
        kept = np.delete(np.arange(len(evidence.present)), place)
        return replace(
            evidence, present=evidence.present[kept], links=evidence.links[kept], leak=evidence.leak[kept]
        )
    others = np.where(entry_rows(spared) == place - len(evidence.present), 0, log_not(spared.data))
    return replace(evidence, log_absent=sum_by(spared.indices, others, len(evidence.prior)))


def _against_leak(link: Floats, leak: Floats) -> Floats:
    leak = np.where(link > 0, leak, 1)
    return log(noisy_or(leak, link)) - log(leak)
