"""Check a knowledge base: errors stop it from loading or a case from running; warnings deserve a look."""

from collections.abc import Iterator
from itertools import pairwise
from os import PathLike

import numpy as np
import pandas as pd

from ..errors import QmrError
from ..evidence import Evidence
from ..formats.settings import KNOWN_KEYS
from .base import KnowledgeBase
from .builtin import load_kb
from .cells import misspelling_of
from .checks_names import near_duplicates
from .faults import Fault, collecting, faults_in, faults_of
from .schema import SCHEMAS

SETTINGS = "kb.toml"


def check(kb: KnowledgeBase | str | PathLike[str]) -> pd.DataFrame:
    """A row for each "error", then each "warning", with its file, its row (if it has one) and a message.

    Give a path to get the errors of files that do not load. Of each kind of fault, the first 100 are listed.
    """
    try:
        kb = kb if isinstance(kb, KnowledgeBase) else load_kb(kb)
    except QmrError as error:
        return _report(faults_of(error), [])
    rules = (_orphans, _twins, _pathognomonic, _probabilities, _mappings, _slips, _names, _diagnoses)
    return _report(_case_errors(kb), [fault for rule in rules for fault in rule(kb)])


def _report(errors: list[Fault], warnings: list[Fault]) -> pd.DataFrame:
    rows = [
        (severity, fault.file, fault.row if pd.api.types.is_integer(fault.row) else None, _message(fault))
        for severity, faults in (("error", errors), ("warning", warnings))
        for fault in faults
    ]
    report = pd.DataFrame(rows, columns=["severity", "file", "row", "message"])
    return report.astype({"severity": "str", "file": "str", "row": "Int64", "message": "str"})


def _message(fault: Fault) -> str:
    text = str(Fault(fault.text, column=fault.column))
    is_placed = fault.file or fault.column is not None  # otherwise it may start with a file's name
    return text[:1].upper() + text[1:] if is_placed else text


def _place(kb: KnowledgeBase, case_id: str) -> Fault:
    """Where the case stood in its file, if it came from one."""
    return getattr(kb.cases, "places", {}).get(case_id, Fault("", "cases"))


def _case_errors(kb: KnowledgeBase) -> list[Fault]:
    faults = []
    for case in kb.cases:
        found: list[Fault] = []
        with collecting(found):
            Evidence.of(kb.network, case)
        faults += [_place(kb, case.id)._replace(text=f"Case {case.id}: {fault.text}") for fault in found]
    return faults


def _diagnoses(kb: KnowledgeBase) -> Iterator[Fault]:
    for case in kb.cases:
        for diagnosis in case.diagnoses:
            try:
                problem = "" if kb.tables.diseases.find(diagnosis) else f"{diagnosis!r} is no listed disease."
            except QmrError as error:
                problem = str(error)
            if problem:
                yield _place(kb, case.id)._replace(text=f"Case {case.id}: {problem}")


def _named(table: pd.DataFrame, bad: object, trouble: str) -> list[Fault]:
    return faults_in(table, bad, None, lambda row: f"{table.at[row, 'name']} {trouble}")


def _orphans(kb: KnowledgeBase) -> Iterator[Fault]:
    """A finding that no disease lists is no orphan if a more general one can stand in for it."""
    links, diseases = kb.network.links, kb.tables["diseases"]
    usable = kb.tables.hierarchy.lineage @ (np.diff(links.indptr) > 0) > 0
    yield from _named(kb.tables["findings"], ~usable, "is an orphan: no disease is linked to it.")
    has_link = np.bincount(links.indices, minlength=len(diseases)) > 0
    yield from _named(diseases, ~has_link, "is an orphan: it is linked to no finding.")


def _twins(kb: KnowledgeBase) -> list[Fault]:
    profiles, diseases = kb.network.links.tocsc(), kb.tables["diseases"]
    first: dict[bytes, int] = {}
    twin = pd.Series(
        [
            first.setdefault(
                profiles.indices[start:end].tobytes() + profiles.data[start:end].tobytes(), number
            )
            for number, (start, end) in enumerate(pairwise(profiles.indptr))
        ],
        diseases.index,
    )
    return faults_in(
        diseases,
        (twin != np.arange(len(twin))) & (np.diff(profiles.indptr) > 0),
        None,
        lambda row: (
            f"{diseases.at[row, 'name']} is indistinguishable from {diseases['name'].iloc[twin[row]]}: "
            "they have the same links, so no finding can tell them apart."
        ),
    )


def _pathognomonic(kb: KnowledgeBase) -> list[Fault]:
    links = kb.tables["links"]
    links = links[links["evoking_strength"] == 5]
    causes = pd.Series(np.diff(kb.tables.wiring.arcs.indptr), kb.network.findings)
    return faults_in(
        links,
        causes[links["finding"]].to_numpy() > 1,
        None,
        lambda row: (
            f"An evoking strength of 5 says that only {links.at[row, 'disease']} causes "
            f"{links.at[row, 'finding']}, but it has {causes[links.at[row, 'finding']]} causes."
        ),
    )


def _probabilities(kb: KnowledgeBase) -> Iterator[Fault]:
    diseases, related = kb.tables["diseases"], kb.tables["disease_links"]
    yield from _named(diseases, diseases["prior"] == 0, "has a prior of 0, so it can never be diagnosed.")
    unexplained = diseases["override"].notna() & (diseases["override_reason"] == "")
    yield from _named(diseases, unexplained, "has an override with no reason.")
    yield from _named(
        kb.tables["findings"], kb.network.leak_capped, "has its leak capped: eq. 10 gives 1 or more."
    )
    yield from faults_in(
        related, related["disease"] == related["related"], None, "A disease is linked to itself."
    )


def _mappings(kb: KnowledgeBase) -> Iterator[Fault]:
    for name, mapping in (("frequency", kb.mappings.frequency), ("import", kb.mappings.imports)):
        for low, high in pairwise(sorted(mapping)):
            if mapping[high] < mapping[low]:
                order = f"{high} gives {mapping[high]:g}, which is below {low}'s {mapping[low]:g}"
                yield Fault(f"The {name} mapping is not monotone: {order}.", SETTINGS)


def _slips(kb: KnowledgeBase) -> Iterator[Fault]:
    """Unknown columns and keys are kept and not used, which hides a misspelt one."""
    for name, table in kb.tables.frames.items():
        known = [column.name for column in SCHEMAS[name].columns]
        for column in table.columns.drop(known):
            meant = misspelling_of(str(column), known)
            if meant and (table[meant].isna() | (table[meant] == "")).all():
                yield Fault(
                    f"The column {column!r} is not used. Did you mean {meant!r}?", table.attrs["source"]
                )
    for name in kb.settings.extra:
        if meant := misspelling_of(name, KNOWN_KEYS):
            yield Fault(f"The key {name!r} is not used. Did you mean {meant!r}?", SETTINGS)


def _names(kb: KnowledgeBase) -> Iterator[Fault]:
    for name in ("diseases", "findings"):
        yield from _alike(kb.tables[name])


def _alike(table: pd.DataFrame) -> list[Fault]:
    names = table["name"]
    first = pd.Series(near_duplicates(tuple(names.tolist())), table.index, int)
    return faults_in(
        table,
        first != np.arange(len(first)),
        None,
        lambda row: (
            f"The name {names[row]!r} is a near-duplicate of {names.iloc[first[row]]!r} "
            f"({table['id'].iloc[first[row]]})."
        ),
    )
