"""Update links and priors from local cases, with the expert's number as a Beta prior.

A number p that is worth ``weight`` cases is Beta(weight × p, weight × (1 − p)). After k of n local cases its
mean is (weight × p + k) / (weight + n). Each table's ``attrs["notes"]`` says what could not be used.
"""

from collections import Counter
from collections.abc import Sequence
from numbers import Real

import numpy as np
import pandas as pd
from scipy.stats import beta

from ..arguments import checks_arguments
from ..arrays import Floats, sum_by
from ..case import Case
from ..errors import QmrError
from ..formats.diagnosis_maps import MapSource
from ..knowledge.base import KnowledgeBase
from ..network import link_probabilities
from .cohort import Labelled, labelled

LINK_WEIGHT = 10
PRIOR_WEIGHT = 1000
ROUNDS = 200


def prior_updates(
    kb: KnowledgeBase,
    cases: Sequence[Case],
    weight: float = PRIOR_WEIGHT,
    diagnosis_map: MapSource | None = None,
) -> pd.DataFrame:
    """A row a disease, largest change first. The cases must be a fair sample of your patients."""
    weight, everyone = _checked(weight), labelled(kb, cases, diagnosis_map)
    counts = Counter(disease for it in everyone for disease in it.truth)
    if not counts:
        raise QmrError("No case has a diagnosis that the knowledge base lists.")
    unlabelled = [it for it in everyone if not it.case.diagnoses]
    unlisted = [it for it in everyone if it.case.diagnoses and not it.truth]
    notes = _note("Left out", unlabelled, len(everyone))
    notes += _note("Counted as patients with no listed disease", unlisted, len(everyone))
    table = kb.diseases[["name"]].reset_index(names="disease").assign(cases=len(everyone) - len(unlabelled))
    table["seen"] = [counts[disease] for disease in range(len(table))]
    return _posterior(table, kb.network.prior, weight, table["seen"].to_numpy(), notes)


def link_updates(
    kb: KnowledgeBase,
    cases: Sequence[Case],
    weight: float = LINK_WEIGHT,
    unlisted_absent: bool = False,
    diagnosis_map: MapSource | None = None,
) -> pd.DataFrame:
    """A row for each link that the cases observe, largest change first.

    A case counts for a link if it has the disease and lists the finding as present or absent; with
    ``unlisted_absent``, whether it lists it or not. A link excludes the leak and the other diagnoses,
    so a present finding counts only by the chance that this disease caused it.
    """
    weight, everyone = _checked(weight), labelled(kb, cases, diagnosis_map)
    notes = _note("Left out", [it for it in everyone if it.problem], len(everyone))
    if not (sound := [it for it in everyone if not it.problem]):
        raise QmrError(notes[0])
    if not unlisted_absent and not any(it.case.absent for it in sound):
        raise QmrError(
            "No case lists an absent finding, so every link could only rise. "
            "If these records are complete, count unlisted findings as absent."
        )
    links, network = kb.links, kb.network
    expert, finding = link_probabilities(links, kb.settings), network.findings.get_indexer(links["finding"])
    profiles = links.groupby(kb.tables.wiring.disease).indices
    lineage = kb.tables.hierarchy.lineage
    sightings: list[tuple[int, bool, float]] = []  # a link, whether present, and P(no other cause acts)
    for it in sound:
        rows = np.array([row for disease in it.truth for row in profiles.get(disease, ())], int)
        present = np.isin(finding[rows], lineage[it.seen.present].indices)
        observed = (
            present | bool(unlisted_absent) | (lineage[finding[rows]][:, it.seen.absent].sum(axis=1) > 0)
        )
        for row, is_present in zip(rows[observed], present[observed], strict=True):
            rivals = rows[(finding[rows] == finding[row]) & (rows != row)]
            sightings.append(
                (row, is_present, (1 - network.leak[finding[row]]) * (1 - expert[rivals]).prod())
            )

    row, seen, spared = np.array(sightings, float).reshape(-1, 3).T
    used, link = np.unique(row.astype(int), return_inverse=True)
    observations, estimate = np.bincount(link), np.full(len(used), 0.5)
    for _ in range(ROUNDS):  # the share caused depends on the link, and the link on the share caused
        chance = np.maximum(estimate[link], 1e-12)
        caused = sum_by(link, seen * chance / (1 - spared + chance * spared), len(used))
        estimate = (weight * expert[used] + caused) / (weight + observations)
    table = links.iloc[used][["disease", "finding"]].assign(
        name=network.disease_names[kb.tables.wiring.disease[used]]
        + " → "
        + network.finding_names[finding[used]],
        cases=observations,
        seen=sum_by(link, seen, len(used)).astype(int),
    )
    return _posterior(table, expert[used], weight, caused, notes)


@checks_arguments
def with_updates(kb: KnowledgeBase, updates: pd.DataFrame) -> KnowledgeBase:
    """The knowledge base with the ``after`` of these rows of ``link_updates`` or ``prior_updates``."""
    if not {"disease", "after"} <= set(updates.columns):
        raise QmrError("The updates must be rows of link_updates or prior_updates.")
    if "finding" in updates:
        links, key = kb.links, ["disease", "finding"]
        after = links[key].join(updates.set_index(key)["after"], on=key)["after"]
        return kb.with_tables(links=links.assign(probability=after.fillna(links["probability"])))
    diseases = kb.tables["diseases"]
    after = diseases["id"].map(updates.set_index("disease")["after"])
    diseases.loc[after.notna(), ["prior_source", "records"]] = "Updated from local cases.", np.nan
    return kb.with_tables(diseases=diseases.assign(prior=after.fillna(diseases["prior"])))


def _checked(weight: float) -> float:
    if not isinstance(weight, Real) or not 0 < weight < np.inf:
        raise QmrError(f"The expert's number must be worth more than 0 cases, not {weight!r}.")
    return weight


def _note(what: str, cases: list[Labelled], total: int) -> list[str]:
    return [f"{what}: {len(cases):,} of {total:,} cases. Case {it.case.id}: {it.problem}" for it in cases[:1]]


def _posterior(
    table: pd.DataFrame, before: Floats, weight: float, hits: Floats, notes: list[str]
) -> pd.DataFrame:
    """With the Beta posterior's mean and 95% interval."""
    total = weight + table["cases"].to_numpy()
    after = (weight * before + hits) / total
    shape = np.maximum([total * after, total * (1 - after)], 1e-9)  # for a number of 0 or 1
    table = table.assign(
        before=before, after=after, low=beta.ppf(0.025, *shape), high=beta.ppf(0.975, *shape)
    )
    table = table.iloc[np.argsort(-abs(after - before), kind="stable")].reset_index(drop=True)
    table.attrs = {"notes": notes}
    return table
