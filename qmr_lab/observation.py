"""Match a case's findings to a network's, and tidy them so that each fact counts once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Ints
from .case import Case
from .errors import QmrError, refuse
from .knowledge.vocabulary import Vocabulary
from .network import Network

MOST_SUGGESTIONS = 10  # unknown findings that get a search for the nearest names


@dataclass(frozen=True)
class Observation:
    """Findings by their number in the network, and a note on whatever was merged or left out."""

    present: Ints
    absent: Ints
    notes: tuple[str, ...]


def identify(vocabulary: Vocabulary, case: Case, terms: Sequence[str]) -> tuple[list[str], list[str]]:
    """The ids of these terms of a case, and notes on a phenopacket's terms that the ontology lacks."""
    ids, notes = [], []
    faults: list[str] = []
    for term in terms:
        if (found := vocabulary.find(term)) is not None:
            ids.append(found)
        elif term in case.labels and vocabulary.table.index.str.startswith(term.split(":")[0] + ":").any():
            notes.append(
                f"{case.labels[term]} ({term}) is newer than this knowledge base's terms: set aside."
            )
        elif len(faults) >= MOST_SUGGESTIONS:
            faults.append(f"Unknown {vocabulary.kind} {term!r}.")
        else:
            try:
                vocabulary.resolve(term)
            except QmrError as error:
                faults.append(str(error))
    refuse(faults)
    return list(dict.fromkeys(ids)), notes


def with_ids(network: Network, case: Case) -> Case:
    """The case with ids in place of names, once it is known to fit. Terms that are set aside stay."""
    observe(network, case)
    findings, diseases = network.tables.findings, network.tables.diseases
    return replace(
        case,
        present=[findings.find(term) or term for term in case.present],
        absent=[findings.find(term) or term for term in case.absent],
        diagnoses=[diseases.find(term) or term for term in case.diagnoses],
    )


def names_of(vocabulary: Vocabulary, case: Case, ids: Sequence[str]) -> list[str]:
    """The name of each id: from the knowledge base, or else from the case's phenopacket."""
    names = vocabulary.table["name"]
    return [names.get(id_) or (f"{case.labels[id_]} ({id_})" if id_ in case.labels else id_) for id_ in ids]


def observe(network: Network, case: Case) -> Observation:
    """The findings that inference should see. The order in which a case lists them does not matter."""
    vocabulary, hierarchy = network.tables.findings, network.tables.hierarchy
    names = network.finding_names
    (present_ids, new_present), (absent_ids, new_absent) = (
        identify(vocabulary, case, terms) for terms in (case.present, case.absent)
    )
    notes = new_present + new_absent
    listed, absent = ({network.findings.get_loc(id_) for id_ in ids} for ids in (present_ids, absent_ids))
    refuse([f"{names[finding]} is listed as both present and absent." for finding in sorted(listed & absent)])

    def note(findings: Iterable[int], what: str) -> None:
        if listing := "; ".join(names[finding] for finding in sorted(findings)):
            notes.append(f"{what}: {listing}.")

    causes = np.diff(network.links.indptr)
    has_cause = causes > 0
    present: set[int] = set()
    for finding in sorted(listed):
        candidates = hierarchy.nearest(finding, has_cause) or [finding]
        nearest = min(candidates, key=lambda it: (causes[it], names[it]))
        present.add(nearest)
        if nearest != finding:
            note([nearest], f"No disease lists {names[finding]}, so it counts as the more general")

    note(
        implied := present & hierarchy.all_ancestors(present), "Counted once, through a more specific finding"
    )
    note(
        denied := absent & hierarchy.all_ancestors(listed),
        "Set aside, as a present finding contradicts its absence",
    )
    present, absent = present - implied, absent - denied
    covered = {finding for finding in absent if hierarchy.ancestors(finding) & absent}
    note(covered, "Counted once, through a more general absent finding")
    absent -= covered

    note(
        (f for f in present | absent if not has_cause[f]), "Left out of the ranking, as no disease causes it"
    )
    note((f for f in present | absent if network.leak_capped[f]), "Leak capped below 1 (eq. 10 gives more)")
    present = {finding for finding in present if has_cause[finding] or network.leak[finding] > 0}
    return Observation(np.array(sorted(present), int), np.array(sorted(absent), int), tuple(notes))
