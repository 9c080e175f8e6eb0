"""A knowledge base, or a case's part of it, in XMLBIF 0.3, for other Bayesian-network tools."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from os import PathLike
from xml.etree import ElementTree

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, noisy_or
from ..case import Case
from ..diagnosis import evidence_of
from ..errors import QmrError
from ..inference.tabular import log_only, normalised
from ..knowledge.base import KnowledgeBase
from .text import write_file

STATES = ("absent", "present")
WIDEST_GATE = 4  # diseases in one table; a finding with more gets a chain of tables
MOST_LINKS = 200_000


@dataclass(frozen=True)
class XmlBif:
    """The file's text, and the plain names that it gives to ids, since readers trip on other characters.

    With ``single_disease`` there is one variable, "disease", and ``diseases`` names its states.
    """

    text: str
    diseases: dict[str, str]
    findings: dict[str, str]
    evidence: dict[str, str]  # the case's findings, as variable: state

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, self.text.encode())


def xmlbif(kb: KnowledgeBase, case: Case | None = None) -> XmlBif:
    """The whole network; or a case's findings and their causes, with priors for its age and sex."""
    evidence = evidence_of(kb, case or Case())
    network, single = kb.network, kb.network.single_disease
    findings = np.r_[evidence.present, evidence.absent] if case else np.arange(len(network.findings))
    links = network.rows(findings) if case or network.links.nnz <= MOST_LINKS else network.links
    if (size := len(findings) * len(network.diseases) // 10 if single else links.nnz) > MOST_LINKS:
        raise QmrError(
            f"That network is too large for XMLBIF ({size:,} links; the limit is {MOST_LINKS:,}). "
            + ("Export a case with fewer findings." if case else "Export a case's part of it.")
        )
    diseases = np.unique(links.indices) if case and not single else np.arange(len(network.diseases))

    document = _Document(kb.settings.title)
    root = document.name("disease") if single else ""
    disease_names = {number: document.name(network.diseases[number]) for number in diseases.tolist()}
    finding_names = [document.name(id_) for id_ in network.findings[findings]]
    if single:
        document.add(root, [], normalised(log_only(evidence.prior)), states=list(disease_names.values()))
    else:
        for number, name in disease_names.items():
            document.add(name, [], _both(evidence.prior[[number]]), network.disease_names[number])
    for row, (finding, name) in enumerate(zip(findings, finding_names, strict=True)):
        label, leak = network.finding_names[finding], float(network.leak[finding])
        if single:
            document.add(name, [root], _both(noisy_or(np.array(leak), links[[row]].toarray()[0])), label)
        else:
            for link in _chain(document, name, links[[row]], leak, disease_names):
                document.add(*link, label if link[0] == name else "")
    states = ["present"] * len(evidence.present) + ["absent"] * len(evidence.absent)
    return XmlBif(
        document.text(),
        dict(zip(network.diseases[diseases], disease_names.values(), strict=True)),
        dict(zip(network.findings[findings], finding_names, strict=True)),
        dict(zip(finding_names, states, strict=False)),
    )


def _both(present: Floats) -> Floats:
    return np.column_stack([1 - present, present]).ravel()


def _chain(
    document: "_Document", name: str, row: csr_array, leak: float, diseases: dict[int, str]
) -> Iterator[tuple[str, list[str], Floats]]:
    """A noisy-OR gate (eq. 9) as small tables: the first has the leak, and each turns on the next."""
    before: list[tuple[str, float]] = []
    causes = [(diseases[disease], link) for disease, link in zip(row.indices.tolist(), row.data, strict=True)]
    for start in range(0, max(1, len(causes)), WIDEST_GATE):
        parents = before + causes[start : start + WIDEST_GATE]
        node = name if start + WIDEST_GATE >= len(causes) else document.name(f"{name}_part")
        present = np.array([0.0 if before else leak])
        for _, link in parents:  # XMLBIF lists rows with the last parent changing fastest
            present = noisy_or(present[:, None], np.array([0, link])).ravel()
        yield node, [parent for parent, _ in parents], _both(present)
        before = [(node, 1.0)]


class _Document:
    def __init__(self, title: str) -> None:
        self._title = _plain(title)
        self._copies: dict[str, Iterator[int]] = {}
        self._variables: list[ElementTree.Element] = []
        self._definitions: list[ElementTree.Element] = []

    def name(self, wish: str) -> str:
        """A name that nothing else in the document has."""
        name = plain = _plain(wish)
        while name in self._copies:
            name = f"{plain}_{next(self._copies[plain])}"
        self._copies[name] = count(2)
        return name

    def add(
        self, name: str, parents: list[str], table: Floats, label: str = "", states: Sequence[str] = STATES
    ) -> None:
        variable = _element("VARIABLE", NAME=[name], OUTCOME=states)
        variable.set("TYPE", "nature")
        if label:  # as a comment, since readers parse properties each in their own way
            variable.insert(
                0, ElementTree.Comment(" " + re.sub(r"-(?=-)|[\x00-\x1f\ufffe\uffff]", " ", label) + " ")
            )
        digits = " ".join(np.format_float_positional(value, trim="0") for value in table)  # never 1e-05
        self._variables.append(variable)
        self._definitions.append(_element("DEFINITION", FOR=[name], GIVEN=parents, TABLE=[digits]))

    def text(self) -> str:
        root, network = ElementTree.Element("BIF", VERSION="0.3"), _element("NETWORK", NAME=[self._title])
        network.extend(self._variables + self._definitions)
        root.append(network)
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _element(tag: str, **children: Sequence[str]) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for child, texts in children.items():
        for text in texts:
            ElementTree.SubElement(element, child).text = text
    return element


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"\W+", "_", letters).strip("_")
    return name if name[:1].isalpha() else f"x{name}"
