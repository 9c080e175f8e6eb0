"""The baseline for rare diseases: best-match Resnik similarity, the measure behind Phenomizer."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import rankdata


def resnik_ranks(kb, cases):
    """By case id. A disease scores, for each present term, the information in its best shared ancestor."""
    arcs, lineage = kb.tables.wiring.arcs, kb.tables.hierarchy.lineage
    information = np.log(arcs.shape[1] / np.maximum(arcs.sum(axis=1), 1))

    @cache
    def best_match(term):
        ancestors = lineage[[kb.findings.index.get_loc(term)]].indices
        return (arcs[ancestors].toarray() * information[ancestors, None]).max(axis=0)

    def rank(case):
        score = sum(map(best_match, case.present))
        return rankdata(-score.round(9))[kb.diseases.index.get_loc(case.diagnoses[0])]

    return pd.Series({case.id: rank(case) for case in cases})
