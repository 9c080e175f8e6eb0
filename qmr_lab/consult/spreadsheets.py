"""QMR as a diagnostic spreadsheet: how chosen diseases and findings occur together."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..arrays import log_not, noisy_or
from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from .belief import how_many, named, numbers_of
from .prediction import Forecast

MOST_DISEASES, MOST_FINDINGS = 6, 100


@dataclass(frozen=True, eq=False)
class Spreadsheet:
    """All of it is before any patient, and includes the leaks."""

    cells: pd.DataFrame  # (finding, disease) P(f | that disease and no other)
    # By finding: `together`, its probability given all the diseases at once; `information`, the bits that it
    # gives about which one of them a patient has, at even odds; and the disease that it `favours`.
    findings: pd.DataFrame
    # By disease: `all_findings`, the probability that it shows them all; and its `share` of such patients.
    diseases: pd.DataFrame

    def __repr__(self) -> str:
        return self.cells.to_string()

    def table(self) -> pd.DataFrame:
        """A row for each cell, with the names of its finding and disease."""
        diseases = self.diseases["name"].rename("disease_name").reset_index()
        rows = self.findings.reset_index().merge(diseases, how="cross")
        return rows.assign(probability=self.cells.to_numpy().ravel())


@checks_arguments
def spreadsheet(
    kb: KnowledgeBase,
    diseases: str | int | Iterable[str],
    findings: str | int | Iterable[str] = (),
    top: int = 10,
) -> Spreadsheet:
    """These diseases against these findings or, by default, the ``top`` that best tell the diseases apart."""
    columns, rows = numbers_of(kb.tables.diseases, diseases), numbers_of(kb.tables.findings, findings)
    if not 1 <= len(columns) <= MOST_DISEASES or len(rows) > MOST_FINDINGS:
        raise QmrError(f"Choose from 1 to {MOST_DISEASES} diseases, and at most {MOST_FINDINGS} findings.")
    network = kb.network
    links = network.columns(columns)
    information = Forecast(np.full(len(columns), 1 / len(columns)), links.T.tocsr(), network.leak).information
    if not len(rows):
        rows = np.lexsort([-links.sum(axis=1), -information.round(12)])[: how_many(top)]
    link, leak = links[rows].toarray(), network.leak[rows]
    cells = noisy_or(leak[:, None], link)
    all_findings = cells.prod(axis=0)
    patients = network.prior[columns] / (1 - network.prior[columns]) * all_findings  # eq. 12
    by_finding = named(
        kb.tables.findings,
        rows,
        together=noisy_or(leak, -np.expm1(log_not(link).sum(axis=1))),
        information=information[rows],
        favours=np.where(np.ptp(link, axis=1) > 0, network.disease_names[columns][link.argmax(axis=1)], ""),
    )
    by_disease = named(
        kb.tables.diseases, columns, all_findings=all_findings, share=patients / (patients.sum() or 1)
    )
    if network.single_disease:  # no patient has them all at once
        by_finding = by_finding.drop(columns="together")
    return Spreadsheet(pd.DataFrame(cells, by_finding.index, by_disease.index), by_finding, by_disease)
