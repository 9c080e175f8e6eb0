"""Why a disease stands where it does: each finding's weight of evidence."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import logit

from .. import progress
from ..arrays import Floats, Ints, entry_rows, log, log_not, noisy_or, sum_by
from ..case import Case
from ..errors import QmrError
from ..evidence import Evidence
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, Belief, belief_of, named, number_of

SURE = 0.999
MOST_WORK = 3e8  # of all the exact runs together: about what the estimate would take


def weights_of_evidence(
    kb: KnowledgeBase, case: Case, disease: str, assume: Assumed = None, seed: int = 0
) -> pd.DataFrame:
    """What each finding does to the odds of a disease, given all the other findings; strongest support first.

    ``ratio`` is the likelihood ratio P(f | d, the rest) / P(f | not d, the rest), and ``weight`` its log to
    base 10. ``link`` is P(f | only d). A finding with no link still counts, by what it does to the rivals.
    On a case with too many present findings for an exact run each, the weights are ``estimated``.
    """
    belief, number = belief_of(kb, case, assume, seed), number_of(kb.tables.diseases, disease)
    evidence = belief.evidence
    findings = np.concatenate([evidence.present, evidence.absent])
    is_present = np.arange(len(findings)) < len(evidence.present)
    link, leak = kb.network.rows(findings)[:, [number]].toarray().ravel(), kb.network.leak[findings]

    estimated = _is_hard(evidence)
    log_ratio = (_estimated if estimated else _exact)(belief, number)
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


def _is_hard(evidence: Evidence) -> bool:
    if evidence.network.single_disease:
        return False
    from ..inference.exact import cost  # it waits for numba

    return cost(evidence).work * (len(evidence.present) + len(evidence.absent)) > MOST_WORK


def _exact(belief: Belief, disease: int, places: Ints | None = None) -> Floats | None:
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
    places = np.arange(len(evidence.present) + len(evidence.absent)) if places is None else places
    for done, place in enumerate(places.tolist()):
        progress.report(done / len(places))
        without.append(Belief(_less_one(evidence, spared, place), belief.seed).posterior[disease])
    return logit(belief.posterior[disease]) - logit(np.array(without))


def _estimated(belief: Belief, disease: int) -> Floats | None:
    """From two runs, with the disease assumed present and absent."""
    from .surprise import from_draws, from_sweeps

    log_chances, draws = (from_sweeps, belief.draws // 4) if belief.exact else (from_draws, belief.draws // 2)
    try:
        sick, well = (replace(belief, draws=draws).with_priors({disease: state}) for state in (1, 0))
    except QmrError:
        return None
    log_ratio = log_chances(sick) - log_chances(well)
    spared = belief.network.rows(belief.evidence.absent)
    rules_out = np.flatnonzero(np.append(belief.evidence.leak == 0, (spared == 1).sum(axis=1) > 0))
    if len(rules_out) and (one_by_one := _exact(belief, disease, rules_out)) is not None:
        log_ratio[rules_out] = one_by_one
    return log_ratio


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
