"""Labelled cases, matched to a knowledge base's findings and diseases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from .. import progress
from ..arrays import Ints
from ..case import Case
from ..errors import QmrError
from ..formats.cases import distinct
from ..formats.diagnosis_maps import DiagnosisMap, MapSource, Targets, load_diagnosis_map
from ..knowledge.base import KnowledgeBase
from ..knowledge.tables import Tables
from ..knowledge.vocabulary import Vocabulary
from ..network import Network
from ..observation import Observation, names_of, observe

NOTHING = Observation(np.zeros(0, int), np.zeros(0, int), ())


@dataclass(frozen=True)
class Cohort:
    """Cases with a name, and the map for their diagnoses."""

    name: str
    cases: tuple[Case, ...]
    diagnosis_map: DiagnosisMap = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False)
class Labelled:
    """A case by the network's numbers. One with a ``problem`` cannot be scored."""

    case: Case
    seen: Observation
    truth: tuple[int, ...]
    problem: str = ""
    remark: str = ""


def labelled(
    kb: KnowledgeBase, cases: Iterable[Case], diagnosis_map: MapSource | None = None
) -> list[Labelled]:
    """Every case, in order, under an id of its own."""
    if not isinstance(kb, KnowledgeBase):
        raise QmrError(f"Expected a knowledge base, such as load_kb('chest-pain'), not {type(kb).__name__}.")
    listed = distinct(cases)
    if not any(case.diagnoses for case in listed):
        raise QmrError("No case has a diagnosis to measure against. Give cases that do, or simulate some.")
    network, targets = kb.network, load_diagnosis_map({} if diagnosis_map is None else diagnosis_map)
    known = _observations(kb.tables, network.links.indptr.tobytes())
    matched: list[Labelled] = []
    for case in listed:
        truth, remark = _truth(kb.tables.diseases, case, targets)
        if not truth:
            matched.append(Labelled(case, NOTHING, (), remark or "It has no diagnosis."))
            continue
        if (seen := known.get(case)) is None:
            progress.report(len(matched) / len(listed))
            seen = known[case] = _observed(network, case)
        if isinstance(seen, str):
            matched.append(Labelled(case, NOTHING, truth, seen))
        else:
            matched.append(Labelled(case, seen, truth, remark=remark))
    return matched


def incidence(sets: Sequence[Sequence[int] | Ints], size: int) -> csr_array:
    """(set, size): 1 for each member."""
    starts = np.cumsum([0, *map(len, sets)])
    members = np.concatenate([np.zeros(0), *sets]).astype(int)
    return csr_array((np.ones(len(members)), members, starts), shape=(len(sets), size))


@lru_cache(maxsize=4)
def _observations(tables: Tables, causes: bytes) -> WeakKeyDictionary[Case, Observation | str]:
    """Tidying depends only on the tables and on each finding's number of causes, so mappings share it."""
    return WeakKeyDictionary()


def _observed(network: Network, case: Case) -> Observation | str:
    try:
        return observe(network, case)
    except QmrError as error:
        return str(error)


def _truth(diseases: Vocabulary, case: Case, targets: DiagnosisMap) -> tuple[tuple[int, ...], str]:
    """The case's diseases, and a remark on any diagnosis that is not plainly one of them."""
    truth, remarks = [], []
    for term in case.diagnoses:
        mapped = targets.get(term.casefold(), Targets())
        try:
            exact, own, broader = (
                sorted({found for it in terms if (found := diseases.find(it))})
                for terms in (mapped.exact, [term], mapped.broader)
            )
        except QmrError as error:
            remarks.append(str(error))
            continue
        ids = exact or own or broader
        if len(ids) == 1:
            truth.append(diseases.table.index.get_loc(ids[0]))
        if len(ids) != 1 or not (exact or own):
            name, *names = names_of(diseases, case, [term, *ids])
            remarks.append(
                f"The diagnosis {name} is not in the knowledge base."
                if not ids
                else f"The diagnosis {name} counts as the broader {names[0]}."
                if len(ids) == 1
                else f"The map gives several diseases for {name}: {'; '.join(names)}."
            )
    return tuple(dict.fromkeys(truth)), " ".join(remarks)
