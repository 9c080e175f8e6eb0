"""Add, change and remove diseases, findings and links. Each call returns a new, valid knowledge base.

Diseases and findings are given by id or name. ``cells`` are columns of the table's file, with ``import_``
for ``import``. A cell may be text as typed, such as "80%", and None empties it.
"""

import re
from itertools import count

import pandas as pd

from ..arguments import checks_arguments
from ..errors import QmrError
from .base import KnowledgeBase
from .cascade import with_entries
from .rows import Cells, row_of, with_row
from .settings import Settings
from .vocabulary import Vocabulary

SET_BY_USER = {"prior_source": "Set by the user.", "records": None}


@checks_arguments
def new_kb(
    title: str = "My knowledge base", disease: str = "First disease", prior: float | str = 0.01
) -> KnowledgeBase:
    """The least that a knowledge base can hold: one disease, with no findings yet."""
    kb = KnowledgeBase.from_tables(
        pd.DataFrame({"id": [slug(disease)], "name": [disease], "prior": [prior]}),
        pd.DataFrame(columns=["id"]),
        pd.DataFrame(columns=["disease", "finding"]),
    )
    return KnowledgeBase(kb.tables, Settings(title=title))


@checks_arguments
def add_disease(kb: KnowledgeBase, name: str, prior: float | str, **cells: object) -> KnowledgeBase:
    """Its id is made from its name, unless you give one."""
    return _add(kb, kb.tables.diseases, {"name": name, "prior": prior, **cells})


@checks_arguments
def add_finding(kb: KnowledgeBase, name: str, **cells: object) -> KnowledgeBase:
    """Give ``import_`` or ``leak``. Its id is made from its name, unless you give one."""
    return _add(kb, kb.tables.findings, {"name": name, **cells})


@checks_arguments
def change_disease(kb: KnowledgeBase, disease: str, **cells: object) -> KnowledgeBase:
    """A new ``id`` or ``name`` carries over to all tables and cases. An old id joins ``former_ids``."""
    return _change(kb, kb.tables.diseases, disease, (SET_BY_USER if "prior" in cells else {}) | cells)


@checks_arguments
def change_finding(kb: KnowledgeBase, finding: str, **cells: object) -> KnowledgeBase:
    """A new ``id`` or ``name`` carries over likewise."""
    return _change(kb, kb.tables.findings, finding, cells)


@checks_arguments
def remove_disease(kb: KnowledgeBase, disease: str) -> KnowledgeBase:
    """Its links and statistics go with it. A case keeps it as a diagnosis, now an unlisted one."""
    if len(kb.diseases) == 1:
        raise QmrError("A knowledge base needs a disease. Add another before you remove this one.")
    return _remove(kb, kb.tables.diseases, disease)


@checks_arguments
def remove_finding(kb: KnowledgeBase, finding: str) -> KnowledgeBase:
    """Its links go with it, and it leaves the cases. In a hierarchy, its parents take over its children."""
    return _remove(kb, kb.tables.findings, finding)


@checks_arguments
def set_link(kb: KnowledgeBase, disease: str, finding: str, **cells: object) -> KnowledgeBase:
    """Add or change a link. A new ``frequency`` replaces any ``probability``, which would override it."""
    return _set(kb, "links", _link(kb, disease, finding), cells)


@checks_arguments
def remove_link(kb: KnowledgeBase, disease: str, finding: str) -> KnowledgeBase:
    return _unset(kb, "links", _link(kb, disease, finding))


@checks_arguments
def set_disease_link(kb: KnowledgeBase, disease: str, related: str, **cells: object) -> KnowledgeBase:
    """Add or change how often ``disease`` brings ``related`` with it, which ITB and INTERNIST-1 use."""
    return _set(kb, "disease_links", _disease_link(kb, disease, related), cells)


@checks_arguments
def remove_disease_link(kb: KnowledgeBase, disease: str, related: str) -> KnowledgeBase:
    return _unset(kb, "disease_links", _disease_link(kb, disease, related))


def slug(name: str) -> str:
    """An id, or the stem of a file's name.

    >>> slug("Fever > 39 °C")
    'fever-39-c'
    """
    return re.sub(r"\W+", "-", str(name).casefold())[:60].strip("-") or "unnamed"


def _add(kb: KnowledgeBase, vocabulary: Vocabulary, cells: Cells) -> KnowledgeBase:
    stem, name = slug(str(cells["name"])), f"{vocabulary.kind}s"
    ids = (stem if copy == 1 else f"{stem}-{copy}" for copy in count(1))
    cells = {"id": next(id_ for id_ in ids if id_ not in vocabulary.table.index), **cells}
    _refuse_taken(vocabulary, cells, None)
    return with_entries(kb, name, with_row(kb.tables[name], name, None, cells))


def _change(kb: KnowledgeBase, vocabulary: Vocabulary, term: str, cells: Cells) -> KnowledgeBase:
    id_, name = vocabulary.resolve(term), f"{vocabulary.kind}s"
    _refuse_taken(vocabulary, cells, id_)
    if cells.get("id", id_) != id_:  # case files may still use the old one
        cells = {"former_ids": f"{vocabulary.table.at[id_, 'former_ids']}|{id_}".lstrip("|"), **cells}
    row = row_of(kb.tables[name], {"id": id_})
    table = with_row(kb.tables[name], name, row, cells)
    return with_entries(kb, name, table, {id_: table.at[row, "id"]})


def _refuse_taken(vocabulary: Vocabulary, cells: Cells, own: str | None) -> None:
    """Cases give entries by id or by name, so neither may be another entry's."""
    others = vocabulary.table["name"].drop([own], errors="ignore")
    for column in sorted(cells.keys() & {"id", "name"}, reverse=True):
        if not (wording := " ".join(str(cells[column] or "").split()).casefold()):
            raise QmrError(f"A {vocabulary.kind}'s {column} cannot be empty.")
        if len(
            taken := others[(others.str.casefold() == wording) | (others.index.str.casefold() == wording)]
        ):
            raise QmrError(f"There is already a {vocabulary.kind} {taken.iloc[0]} ({taken.index[0]}).")


def _remove(kb: KnowledgeBase, vocabulary: Vocabulary, term: str) -> KnowledgeBase:
    table = kb.tables[name := f"{vocabulary.kind}s"]
    return with_entries(kb, name, table[table["id"] != vocabulary.resolve(term)])


def _link(kb: KnowledgeBase, disease: str, finding: str) -> Cells:
    return {"disease": kb.tables.diseases.resolve(disease), "finding": kb.tables.findings.resolve(finding)}


def _disease_link(kb: KnowledgeBase, disease: str, related: str) -> Cells:
    return {"disease": kb.tables.diseases.resolve(disease), "related": kb.tables.diseases.resolve(related)}


def _set(kb: KnowledgeBase, name: str, key: Cells, cells: Cells) -> KnowledgeBase:
    if len(set(key.values())) == 1 and "related" in key:
        raise QmrError("A disease cannot be linked to itself.")
    if cells.get("frequency"):
        cells = {"probability": None, **cells}
    table = kb.tables[name]
    return kb.with_tables(**{name: with_row(table, name, row_of(table, key), {**cells, **key})})


def _unset(kb: KnowledgeBase, name: str, key: Cells) -> KnowledgeBase:
    if (row := row_of(kb.tables[name], key)) is None:
        raise QmrError("There is no link from {} to {}.".format(*key.values()))
    return kb.with_tables(**{name: kb.tables[name].drop(index=row)})
