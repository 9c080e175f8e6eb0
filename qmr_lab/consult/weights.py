"""Why a disease stands where it does: each finding's weight of evidence."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logit

from .. import progress
from ..arrays import Floats, entry_rows, log, log_not, noisy_or, sum_by
from ..case import Case
from ..evidence import Evidence
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, Belief, belief_of, named, number_of

NOTABLE = np.log10(1.5)  # a smaller weight is not worth a mention
SURE = 0.999


def weights_of_evidence(
    kb: KnowledgeBase, case: Case, disease: str, assume: Assumed = None, seed: int = 0
) -> pd.DataFrame:
    """What each finding does to the odds of a disease, given all the other findings; strongest support first.

    ``ratio`` is the likelihood ratio P(f | d, the rest) / P(f | not d, the rest), and ``weight`` its log to
    base 10. ``link`` is P(f | only d). A finding with no link still counts, by what it does to the rivals.
    """
    belief, number = belief_of(kb, case, assume, seed), number_of(kb.tables.diseases, disease)
    evidence = belief.evidence
    findings = np.concatenate([evidence.present, evidence.absent])
    is_present = np.arange(len(findings)) < len(evidence.present)
    link = kb.network.rows(findings)[:, [number]].toarray().ravel()

    balanced = _balanced(belief, number)
    if 0 < balanced.posterior[number] < SURE:
        log_ratio = logit(balanced.posterior[number]) - _log_odds_without(balanced, number)
    else:  # The findings settle the matter, so weigh each one alone, against its leak.
        log_ratio = np.where(is_present, _against_leak(link, kb.network.leak[findings]), log_not(link))
    table = named(
        kb.tables.findings,
        findings,
        state=np.where(is_present, "present", "absent"),
        link=link,
        ratio=np.exp(log_ratio),
        weight=log_ratio / np.log(10),
    )
    return table.sort_values("weight", ascending=False, kind="stable")


def _balanced(belief: Belief, disease: int) -> Belief:
    """A disease's own prior is no part of a likelihood ratio. So take one that leaves its posterior away from
    1, where odds lose their digits."""
    for prior in (0.5, *10.0 ** -np.arange(4, 300, 4)):
        balanced = belief.with_priors({disease: prior})
        if balanced.posterior[disease] < SURE:
            break
    return balanced


def _log_odds_without(belief: Belief, disease: int) -> Floats:
    """(present findings, then absent ones) the disease's log odds had that finding not been looked for."""
    count = len(belief.evidence.present) + len(belief.evidence.absent)
    posterior = np.empty(count)
    for place, evidence in enumerate(_less_one(belief.evidence)):
        progress.report(place / count)
        with progress.listening(lambda _: None):
            posterior[place] = Belief(evidence, belief.seed).posterior[disease]
    return logit(posterior)


def _less_one(evidence: Evidence) -> Iterator[Evidence]:
    for place in range(len(evidence.present)):
        kept = np.delete(np.arange(len(evidence.present)), place)
        yield replace(
            evidence, present=evidence.present[kept], links=evidence.links[kept], leak=evidence.leak[kept]
        )
    spared = evidence.network.rows(evidence.absent)
    row, log_spared = entry_rows(spared), log_not(spared.data)
    for place in range(len(evidence.absent)):
        others = np.where(row == place, 0, log_spared)
        yield replace(evidence, log_absent=sum_by(spared.indices, others, len(evidence.prior)))


def _against_leak(link: Floats, leak: Floats) -> Floats:
    leak = np.where(link > 0, leak, 1)
    return log(noisy_or(leak, link)) - log(leak)


def strongest(weights: pd.DataFrame, most: int = 14) -> pd.DataFrame:
    """The rows of ``weights_of_evidence`` that count most, for or against, in their order."""
    return weights[weights["weight"].abs().rank(method="first", ascending=False) <= most]


def in_words(weights: pd.DataFrame, disease: str, most: int = 3) -> str:
    """A table from ``weights_of_evidence`` as plain sentences. ``disease`` is the name to call it by."""

    def listed(rows: pd.DataFrame) -> str:
        return "; ".join(
            f"{row.name}{' being absent' * (row.state == 'absent')} ({effect(row.ratio)})"
            for row in rows.head(most).itertuples()
        )

    support, doubt = (
        listed(weights[weights["weight"] > NOTABLE]),
        listed(weights[weights["weight"] < -NOTABLE][::-1]),
    )
    return " ".join(
        [
            f"{disease} is supported most by: {support}." if support else f"Little speaks for {disease}.",
            f"Against it: {doubt}." if doubt else "Little speaks against it.",
        ]
    )


def effect(ratio: float) -> str:
    """A likelihood ratio as what it does to the odds.

    >>> effect(1234.5), effect(0.2), effect(0)
    ('odds ×1,200', 'odds ÷5', 'rules it out')
    """
    if ratio in (0, np.inf):
        return "proves it" if ratio else "rules it out"
    factor = float(f"{max(ratio, 1 / ratio):.2g}")
    return f"odds {'×' if ratio >= 1 else '÷'}{factor:,.{int(factor % 1 > 0)}f}"
