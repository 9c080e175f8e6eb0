"""Networks of two or three diseases, with every hypothesis written out."""

from collections.abc import Mapping
from itertools import compress

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..case import Case
from ..diagnosis import evidence_of
from ..errors import QmrError
from ..inference.enumeration import log_joints
from ..knowledge.base import KnowledgeBase
from .bayes import bayes_table

MOST_WRITTEN = 10  # diseases or findings whose every subset a table may list


def small_kb(
    priors: Mapping[str, float], links: Mapping[str, Mapping[str, float]], leaks: Mapping[str, float]
) -> KnowledgeBase:
    """A knowledge base from plain probabilities. ``links`` is by finding, then by disease."""
    rows = [(disease, finding, link) for finding, causes in links.items() for disease, link in causes.items()]
    return KnowledgeBase.from_tables(
        pd.DataFrame(priors.items(), columns=["id", "prior"]),
        pd.DataFrame(leaks.items(), columns=["id", "leak"]),
        pd.DataFrame(rows, columns=["disease", "finding", "probability"]),
    )


def subsets(size: int, most: int = MOST_WRITTEN) -> Bools:
    """(subset, member): bit i of a subset's place says whether it holds member i."""
    if size > most:
        raise QmrError(f"That table would have 2^{size} entries. It is written out only up to 2^{most}.")
    return (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(bool)


def subset_names(names: np.ndarray, empty: str) -> list[str]:
    return [" + ".join(compress(names, members)) or empty for members in subsets(len(names))]


def hypothesis_table(kb: KnowledgeBase, case: Case) -> pd.DataFrame:
    """The Bayes table with a row for each set of diseases that can occur (Shwe et al., eq. 13)."""
    evidence = evidence_of(kb, case)
    names = subset_names(kb.network.disease_names, "No disease")
    prior = pd.Series(
        np.where(subsets(len(evidence.prior)), evidence.prior, 1 - evidence.prior).prod(1), names
    )
    joint = pd.Series(np.exp(log_joints(evidence)), names)
    return bayes_table(prior[prior > 0], (joint / prior)[prior > 0])


def explaining_away(kb: KnowledgeBase, finding: str) -> pd.DataFrame:
    """For two diseases: the probability of each before a finding, after it, and once its rival is settled."""
    if len(kb.diseases) != 2:
        raise QmrError(f"This table is for two diseases, not {len(kb.diseases)}.")
    joint = np.exp(log_joints(evidence_of(kb, Case(present=[finding])))).reshape(2, 2)
    columns = {}
    for name, prior, table in zip(kb.network.disease_names, kb.network.prior, (joint, joint.T), strict=True):
        rival_absent, rival_present = table
        given = np.array([rival_absent + rival_present, rival_present, rival_absent])
        columns[name] = [prior, *(pd.Series(given[:, 1]) / given.sum(axis=1))]
    known = [
        "Nothing",
        "The finding",
        "The finding, and the rival is present",
        "The finding, and the rival is absent",
    ]
    return pd.DataFrame(columns, pd.Index(known, name="what we know"))


def weighted_trials(
    kb: KnowledgeBase, case: Case, sampling: Mapping[str, float], trials: int, seed: int = 0
) -> pd.DataFrame:
    """By hypothesis: how often a simulation drew it, its score (eq. 15) and its share of all scores (eq. 14).

    ``sampling`` gives the probability with which each disease, by id, is switched on.
    """
    exact = hypothesis_table(kb, case)
    chance = pd.Series(sampling)[kb.diseases.index].to_numpy()
    drawing = np.where(subsets(len(chance)), chance, 1 - chance).prod(axis=1)
    table = pd.DataFrame(
        {
            "chance of a draw": drawing,
            "times drawn": np.random.default_rng(seed).multinomial(trials, drawing),
        },
        pd.Index(subset_names(kb.network.disease_names, "No disease"), name="hypothesis"),
    ).loc[exact.index]
    table["score"] = (exact["product"] / table["chance of a draw"]).where(table["chance of a draw"] > 0)
    table["sum of scores"] = table["times drawn"] * table["score"].fillna(0)
    if not (total := table["sum of scores"].sum()):
        raise QmrError(f"None of the {trials:,} trials could cause these findings.")
    return table.assign(estimate=table["sum of scores"] / total, exact=exact["posterior"])
