"""The single numbers of a knowledge base that bear on a case, each with the means to turn it."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..knowledge.base import KnowledgeBase
from ..knowledge.editing import change_disease, change_finding, set_link
from ..knowledge.mappings import LEVELS
from ..knowledge.tables import Tables
from ..network import Network, link_probabilities


@dataclass(frozen=True, eq=False)
class Knob:
    """``edit`` gives the knowledge base at a new value. ``trial`` gives just its network, with no checks."""

    kind: str  # "mapping", "prior", "link" or "leak"
    label: str
    value: float
    edit: Callable[[float], KnowledgeBase]
    trial: Callable[[float], Network]
    least: float = 0  # a mapping stays monotone between these
    most: float = 1


def mapping_knobs(kb: KnowledgeBase) -> Iterator[Knob]:
    def knob(name: str, level: int) -> Knob:
        def edit(value: float) -> KnowledgeBase:
            return kb.with_mappings(**{name: {level: value}})

        values = getattr(kb.mappings, name)
        value, label = values[level], f"{name.removesuffix('s').capitalize()} {level}"
        least, most = min(value, values.get(level - 1, 0)), max(value, values.get(level + 1, 1))
        return Knob("mapping", label, value, edit, lambda it: edit(it).network, least, most)

    return (knob(name, level) for name in ("frequency", "imports") for level in LEVELS)


def prior_knob(kb: KnowledgeBase, disease: int) -> Knob:
    network = kb.network
    return Knob(
        "prior",
        f"Prior of {network.disease_names[disease]}",
        network.prior[disease],
        lambda value: change_disease(kb, network.diseases[disease], prior=value),
        partial(_with_number, kb, "diseases", kb.tables["diseases"].index[disease], "prior"),
    )


def leak_knob(kb: KnowledgeBase, finding: int) -> Knob:
    network = kb.network
    own = np.arange(len(network.leak)) == finding
    return Knob(
        "leak",
        f"Leak of {network.finding_names[finding]}",
        network.leak[finding],
        lambda value: change_finding(kb, network.findings[finding], leak=value),
        lambda value: replace(network, leak=np.where(own, value, network.leak)),
    )


def link_knobs(kb: KnowledgeBase, diseases: Ints, findings: Ints) -> Iterator[Knob]:
    """The links from these diseases to these findings, and to those above or below them in a hierarchy."""
    network, lineage = kb.network, kb.tables.hierarchy.lineage
    related = (lineage[findings].sum(axis=0) > 0) | (lineage[:, findings].sum(axis=1) > 0)
    links = kb.links[np.isin(kb.tables.wiring.disease, diseases)]
    links = links[related[network.findings.get_indexer(links["finding"])]]

    def knob(row: Hashable, disease: str, finding: str, value: float) -> Knob:
        return Knob(
            "link",
            f"{kb.diseases.at[disease, 'name']} → {kb.findings.at[finding, 'name']}",
            value,
            lambda value: set_link(kb, disease, finding, probability=value),
            partial(_with_number, kb, "links", row, "probability"),
        )

    return map(knob, links.index, links["disease"], links["finding"], link_probabilities(links, kb.settings))


def _with_number(kb: KnowledgeBase, name: str, row: Hashable, column: str, value: float) -> Network:
    """The network after one cell has changed. The indexes that no probability affects are not built again."""
    frame = kb.tables[name]
    frame.at[row, column] = value
    tables = Tables({**kb.tables.frames, name: frame})
    kept = {"diseases", "findings", "hierarchy", "demographics", "wiring"} - {name}
    vars(tables).update({index: getattr(kb.tables, index) for index in kept})
    return Network.of(tables, kb.settings)
