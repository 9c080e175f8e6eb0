"""Quickscore and the sweep with all their working shown. The methods in ``inference`` are the fast ones."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..case import Case
from ..diagnosis import evidence_of
from ..evidence import Evidence
from ..inference.enumeration import log_joints
from ..knowledge.base import KnowledgeBase
from .small import subset_names, subsets

MOST_PRESENT = 16


def quickscore_terms(kb: KnowledgeBase, case: Case) -> pd.DataFrame:
    """By subset of the present findings: P(all of it is absent). The terms sum to P(present | absent)."""
    evidence = evidence_of(kb, case)
    names = subset_names(kb.network.finding_names[evidence.present], "None")
    terms = _terms(evidence)
    return pd.DataFrame(
        {"probability": np.abs(terms), "sign": np.where(np.signbit(terms), "−", "+"), "term": terms},
        pd.Index(names, name="findings assumed absent"),
    )


def sweep_steps(kb: KnowledgeBase, case: Case) -> pd.DataFrame:
    """(findings switched on, step): the sweep's table after the leaks, and then after each disease."""
    evidence = evidence_of(kb, case)
    names = subset_names(kb.network.finding_names[evidence.present], "None")
    steps = [f"after {name}" for name in ("the leaks", *kb.network.disease_names)]
    return pd.DataFrame(
        np.transpose(list(_sweep(evidence))), pd.Index(names, name="findings switched on"), steps
    )


def cancellation(kb: KnowledgeBase, case: Case, digits: int = 16) -> pd.DataFrame:
    """P(the first k present findings) for each k, keeping so many digits. The truth is from enumeration."""
    rows = {}
    for count in range(1, len(case.present) + 1):
        evidence = evidence_of(kb, Case(present=case.present[:count]))
        terms = _terms(evidence)
        truth = np.exp(log_joints(evidence)).sum()
        *_, rounded = _sweep(evidence, digits)
        rows[count] = len(terms), truth, math.fsum(_rounded(terms, digits)), rounded[-1]
    frame = pd.DataFrame(
        rows.values(), pd.Index(rows, name="present findings"), ["terms", "true value", "Quickscore", "sweep"]
    )
    return frame.assign(
        **{f"{it} error": (frame[it] / frame["true value"] - 1).abs() for it in ("Quickscore", "sweep")}
    )


def _terms(evidence: Evidence) -> Floats:
    """Inclusion and exclusion: (-1)^|S| P(every finding of S is absent), for each subset S."""
    chosen = subsets(len(evidence.leak), MOST_PRESENT)
    terms = np.where(chosen, evidence.leak - 1, 1).prod(axis=1)
    for prior, links in zip(evidence.folded_prior, evidence.links.toarray().T, strict=True):
        terms *= 1 - prior + prior * np.where(chosen, 1 - links, 1).prod(axis=1)
    return terms


def _sweep(evidence: Evidence, digits: int = 17) -> Iterator[Floats]:
    table = np.where(subsets(len(evidence.leak), MOST_PRESENT), evidence.leak, 1 - evidence.leak).prod(axis=1)
    yield (table := _rounded(table, digits))
    for prior, links in zip(evidence.folded_prior, evidence.links.toarray().T, strict=True):
        with_disease = table.copy()
        for finding in np.flatnonzero(links):
            off, on = with_disease.reshape(-1, 2, 2**finding).swapaxes(0, 1)
            on += links[finding] * off
            off *= 1 - links[finding]
        yield (table := _rounded((1 - prior) * table + prior * with_disease, digits))


def _rounded(values: Floats, digits: int) -> Floats:
    """To this many significant digits. A double holds about 16."""
    if digits >= 16:
        return values
    scale = 10 ** np.floor(np.log10(np.maximum(np.abs(values), 1e-300)))
    return np.round(values / scale, digits - 1) * scale
