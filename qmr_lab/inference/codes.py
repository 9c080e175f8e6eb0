"""A case in INTERNIST-1's codes. Those that a knowledge base lacks are derived from its probabilities."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, entry_rows
from ..evidence import Evidence
from ..knowledge.mappings import TABLE_1
from ..knowledge.tables import Tables
from ..marginals import disease_given_finding

# The p(D | M) from which strengths 1 to 5 start: our reading of the words in Heckerman and Miller's Table 1.
STRENGTH_FROM = (0.01, 0.1, 0.4, 0.75, 0.97)
MIDDLE_IMPORT = 3


@dataclass(frozen=True, eq=False)
class Codes:
    """In the sparse arrays an entry marks a link, even where its code is 0."""

    evoking: csr_array  # (present finding, disease)
    frequency: csr_array  # (absent finding, disease)
    imports: Ints  # (present finding,)
    related: csr_array  # (disease, related disease) the link's frequency
    notes: tuple[str, ...]

    @classmethod
    def of(cls, evidence: Evidence) -> "Codes":
        network, tables = evidence.network, evidence.network.tables
        evoking, frequency, related = _stated(tables)
        evoking, frequency = evoking[evidence.present], frequency[evidence.absent]
        notes = []

        if (missing := ~(evoking.data >= 0)).any():
            pairs = evidence.present[entry_rows(evoking)[missing]], evoking.indices[missing]
            evoking.data[missing] = np.digitize(disease_given_finding(network, *pairs), STRENGTH_FROM)
            notes.append(
                f"INTERNIST-1: {missing.sum():,} of the {len(missing):,} links to present findings state no "
                "evoking strength. Theirs come from P(disease | finding), with strengths 1 to 5 starting at "
                f"{', '.join(f'{it:.0%}' for it in STRENGTH_FROM)}."
            )
        imports = tables.findings.table["import"].to_numpy()[evidence.present]
        if np.isnan(imports).any():
            notes.append(
                f"INTERNIST-1: a finding with a leak and no import counts as import {MIDDLE_IMPORT}."
            )
        if frequency.nnz and tables["links"]["frequency"].hasnans:
            notes.append(
                "INTERNIST-1: a link with a probability and no frequency takes the nearest frequency."
            )
        imports = np.nan_to_num(imports, nan=MIDDLE_IMPORT).astype(int)
        return cls(evoking.astype(int), frequency.astype(int), imports, related, tuple(notes))


@lru_cache(maxsize=2)
def _stated(tables: Tables) -> tuple[csr_array, csr_array, csr_array]:
    links, related, diseases = tables["links"], tables["disease_links"], tables.diseases.table.index
    # A more general finding inherits a link's frequency, but not its evoking strength: that becomes -1.
    evoking = tables.wiring.strongest(links["evoking_strength"].to_numpy() + 1, decay=0)
    evoking.data -= 1
    pairs = tuple(diseases.get_indexer(related[end]) for end in ("disease", "related"))
    return (
        evoking,
        tables.wiring.strongest(_frequencies(links)),
        csr_array((_frequencies(related), pairs), shape=(len(diseases), len(diseases))),
    )


def _frequencies(links: pd.DataFrame) -> Floats:
    """Each row's frequency, or else the one whose value in Table 1 is nearest to its probability."""
    values = np.array(list(TABLE_1.values()))
    nearest = 1 + np.digitize(links["probability"], (values[1:] + values[:-1]) / 2)
    return np.where(links["frequency"].isna(), nearest, links["frequency"])
