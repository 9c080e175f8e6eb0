"""The knowledge base as computed: a two-level network of leaky noisy-OR gates (Shwe et al., section 2)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from .arrays import Bools, Floats, Ints, entry_rows, log_not, sum_by
from .knowledge.mappings import lookup
from .knowledge.settings import Settings
from .knowledge.tables import Tables

CAP = 0.999  # where eq. 8 or eq. 10 gives 1 or more


@dataclass(frozen=True, eq=False)
class Network:
    """Diseases and findings are numbered in the order of their tables.

    Ask ``rows`` or ``columns`` for P(f | only d). Under a reporting model the whole array is too large to
    keep, so they compute it from ``links``, which then holds rates, and ``spread``.
    """

    tables: Tables
    settings: Settings
    prior: Floats  # (disease,) P(d), not conditioned on age or sex
    links: csr_array  # (finding, disease) the profiles, with what a hierarchy adds; no stored zeros
    spread: csr_array | None  # (finding, finding) the reporting model's credit for near terms
    leak: Floats  # (finding,) P(f | no disease)
    leak_capped: Bools  # (finding,)
    disease_links: csr_array  # (disease, related) P(related | disease), which only the heuristics use

    @classmethod
    def of(cls, tables: Tables, settings: Settings) -> "Network":
        diseases, findings, wiring = tables.diseases.table, tables.findings.table, tables.wiring
        prior = diseases["prior"].to_numpy()
        prevalence = (
            prior if settings.leak_prevalence is None else np.full(len(prior), settings.leak_prevalence)
        )
        probability = link_probabilities(tables["links"], settings)
        if reporting := settings.reporting:
            rate = probability * reporting.scale(wiring.disease, probability, len(prior))[wiring.disease]
            links = wiring.strongest(rate, reporting.decay)
            spread = reporting.spread(tables.hierarchy.lineage, wiring.arcs)
            any_cause = -np.expm1(-spread @ (links @ prevalence))  # eq. 11, for small rates
        else:
            links, spread = wiring.strongest(probability), None
            any_cause = caused(links, prevalence)
        if not links.data.all():
            links = links.copy()
            links.eliminate_zeros()

        share = lookup(settings.mappings.imports, findings["import"].to_numpy())
        derived = any_cause * (1 - share) / share  # eq. 10
        stated = findings["leak"].to_numpy()
        leak = np.where(np.isnan(stated), np.minimum(derived, CAP), stated)
        capped = np.isnan(stated) & (derived > CAP)

        related = tables["disease_links"]
        pairs = tuple(diseases.index.get_indexer(related[end]) for end in ("disease", "related"))
        disease_links = csr_array(
            (link_probabilities(related, settings), pairs), shape=(len(prior), len(prior))
        )
        return cls(tables, settings, prior, links, spread, leak, capped, disease_links)

    def rows(self, findings: Ints) -> csr_array:
        """(these findings, disease): P(f | only d), leak excluded, with no stored zeros."""
        return (
            self.links[findings]
            if self.spread is None
            else _at_least_once(self.spread[findings] @ self.links)
        )

    def columns(self, diseases: Ints) -> csr_array:
        """(finding, these diseases): the same, for every finding."""
        links = self.links[:, diseases]
        return links if self.spread is None else _at_least_once(self.spread @ links)

    @property
    def diseases(self) -> pd.Index:
        return self.tables.diseases.table.index

    @property
    def findings(self) -> pd.Index:
        return self.tables.findings.table.index

    @property
    def disease_names(self) -> np.ndarray:
        return np.asarray(self.tables.diseases.table["name"])

    @property
    def finding_names(self) -> np.ndarray:
        return np.asarray(self.tables.findings.table["name"])

    @property
    def single_disease(self) -> bool:
        return self.settings.single_disease

    def prior_given(self, age: float | None, sex: str | None) -> tuple[Floats, Bools]:
        """P(d | age, sex) by eq. 8, and where it had to be capped."""
        prior = self.prior * self.tables.demographics.factor(age, sex)
        capped = prior >= 1
        return np.where(capped, CAP, prior), capped


def link_probabilities(links: pd.DataFrame, settings: Settings) -> Floats:
    """Each row's own probability if it states one, and otherwise that of its frequency (Table 1)."""
    stated = links["probability"].to_numpy()
    return np.where(
        np.isnan(stated), lookup(settings.mappings.frequency, links["frequency"].to_numpy()), stated
    )


def caused(links: csr_array, prior: Floats) -> Floats:
    """Eq. 11: for each finding, the probability that some disease causes it."""
    return -np.expm1(sum_by(entry_rows(links), log_not(links.data * prior[links.indices]), links.shape[0]))


def _at_least_once(rates: csr_array) -> csr_array:
    """1 - exp(-rate): a disease has several independent routes to a reported term."""
    rates.data = -np.expm1(-rates.data)
    return rates
