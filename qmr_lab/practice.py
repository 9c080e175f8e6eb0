"""A hidden patient: order findings at a cost, commit to probabilities, and get a proper score."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .arrays import Floats, Ints, log_not
from .case import Case
from .diagnosis import diagnose
from .errors import QmrError
from .knowledge.base import KnowledgeBase
from .knowledge.demographics import age_range
from .knowledge.simulated import draw_findings

COMPLAINTS = 3
ADULT = 18


@dataclass(frozen=True, eq=False)
class HiddenPatient:
    """``seen`` is all that the student knows. It never holds the diagnoses."""

    kb: KnowledgeBase
    seen: Case
    diagnoses: tuple[str, ...]
    findings: frozenset[str]  # every finding that is present, seen or not
    ordered: tuple[str, ...] = ()

    def order(self, finding: str) -> "HiddenPatient":
        """The patient once this finding has been looked for. What is known already costs nothing."""
        finding = self.kb.tables.findings.resolve(finding)
        if finding in (*self.seen.present, *self.seen.absent):
            return self
        seen = self.seen.marked(finding, "present" if finding in self.findings else "absent")
        return replace(self, seen=seen, ordered=(*self.ordered, finding))

    @property
    def spent(self) -> float:
        return float(costs(self.kb)[list(self.ordered)].sum())

    def chart(self) -> pd.DataFrame:
        """What is known, newest first, and what each item cost."""
        ids = [*reversed(self.ordered), *(it for it in self.seen.present if it not in self.ordered)]
        table = self.kb.findings.loc[ids, ["name"]]
        result = np.where(table.index.isin(self.findings), "present", "absent")
        return table.assign(result=result, cost=costs(self.kb)[ids].where(table.index.isin(self.ordered), 0))

    def score(self, beliefs: Mapping[str, float]) -> pd.DataFrame:
        """By disease: the truth, then the student's and the model's probability and points."""
        stated = pd.Series({self.kb.tables.diseases.resolve(it): p for it, p in beliefs.items()}, dtype=float)
        if not stated.between(0, 1).all():
            raise QmrError("Each probability must be from 0 to 1.")
        table = (
            diagnose(self.kb, self.seen).table(None).rename(columns={"posterior": "model"})[["name", "model"]]
        )
        table = table.assign(
            true=table.index.isin(self.diagnoses), student=stated.reindex(table.index, fill_value=0)
        )
        for who in ("student", "model"):
            table[f"{who}_points"] = points(table[who].to_numpy(), table["true"].to_numpy())
        return table.sort_values(["true", "student"], ascending=False, kind="stable")


def points(probability: Floats, true: Floats) -> Floats:
    """The Brier score, set so that silence earns 0. Honest probabilities earn most on average.

    >>> points(np.array([1, 0.5, 0.5, 1]), np.array([1, 1, 0, 0])).tolist()
    [100.0, 75.0, -25.0, -100.0]
    """
    return 100 * (2 * probability * true - probability**2)


def costs(kb: KnowledgeBase) -> pd.Series:
    """Points that each finding costs to order: its ``cost``, or 1 if it has none."""
    return kb.findings["cost"].fillna(1)


def hidden_patient(kb: KnowledgeBase, number: int) -> HiddenPatient:
    """An adult with at least one disease, drawn from the network. The same number gives the same patient."""
    if not isinstance(number, int) or number < 1:
        raise QmrError(f"A case number is a whole number from 1 up, not {number!r}.")
    kb = kb.with_settings(reporting=None)  # the student asks, so nothing goes unreported
    rng, network = np.random.default_rng(number), kb.network
    age, sex = _age(kb, rng), rng.choice(["female", "male"])
    diseases = _at_least_one(network.prior_given(age, sex)[0], rng)[: 1 if network.single_disease else None]

    caused, present = draw_findings(network, diseases, rng)
    present = present @ network.tables.hierarchy.lineage > 0
    # Patients come with what their diseases cause: symptoms first, and dear tests last.
    is_symptom, cost_rank = kb.findings["type"] == "symptom", costs(kb).rank(method="dense")
    urge = rng.random(len(caused)) + 2 * caused + (1.5 * is_symptom - 2 * cost_rank).to_numpy()
    complaints = [finding for finding in np.argsort(-urge) if present[finding]][:COMPLAINTS]
    seen = Case(list(network.findings[complaints]), age=age, sex=sex, id=f"practice-{number}")
    return HiddenPatient(kb, seen, tuple(network.diseases[diseases]), frozenset(network.findings[present]))


def _age(kb: KnowledgeBase, rng: np.random.Generator) -> int:
    """An adult's age, by the knowledge base's own population where it has one."""
    ages, weight = np.arange(ADULT, 95), np.full(95 - ADULT, 1e-9)
    for group, share in kb.tables.demographics.age.overall.items():
        first, last = age_range(group)
        weight[(first <= ages) & (ages <= last)] += share / max(min(last, 94) - first + 1, 1)
    return int(rng.choice(ages, p=weight / weight.sum()))


def _at_least_one(prior: Floats, rng: np.random.Generator) -> Ints:
    """Independent diseases, given that there is any: draw which is the first, then the later ones freely."""
    is_first = prior * np.exp(np.cumsum(log_not(prior)) - log_not(prior))
    if not is_first.any():
        raise QmrError("Every disease has a prior of 0 for this patient. Try another case number.")
    first = rng.choice(len(prior), p=is_first / is_first.sum())
    later = np.flatnonzero(rng.random(len(prior)) < prior)
    return np.append(first, later[later > first])
