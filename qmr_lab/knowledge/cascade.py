"""Keep the other tables and the cases in step when a disease or a finding is renamed or removed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pandas as pd

from ..case import Case
from ..errors import QmrError
from .base import KnowledgeBase
from .schema import SCHEMAS
from .tables import Tables
from .vocabulary import Vocabulary


def with_entries(
    kb: KnowledgeBase, name: str, entries: pd.DataFrame, renamed: Mapping[str, str] | None = None
) -> KnowledgeBase:
    """The knowledge base with a new table of "diseases" or "findings". ``renamed`` maps old ids to new."""
    tables, renamed = dict(kb.tables.frames), renamed or {}
    gone = pd.Index(tables[name]["id"]).difference([*entries["id"].tolist(), *renamed])
    if name == "findings":
        for finding in gone:
            tables["hierarchy"] = _bridged(tables["hierarchy"], finding)
    for other, column in references(name):
        table = tables[other][~tables[other][column].isin(gone)]
        tables[other] = table.assign(**{column: table[column].replace(renamed)})
    edited = kb.with_tables(**tables | {name: entries})
    return replace(edited, cases=carried(kb.cases, kb.tables, edited.tables, {name: renamed}))


def references(name: str) -> list[tuple[str, str]]:
    """Each table and column that holds ids of this table."""
    return [
        (other, it.name) for other, schema in SCHEMAS.items() for it in schema.columns if it.refers_to == name
    ]


def _bridged(hierarchy: pd.DataFrame, finding: str) -> pd.DataFrame:
    """With an arc from each child of the finding to each of its parents."""
    children = hierarchy[hierarchy["parent"] == finding].drop(columns="parent")
    arcs = children.merge(hierarchy.loc[hierarchy["finding"] == finding, ["parent"]], how="cross")
    if arcs.empty:
        return hierarchy
    return pd.concat([hierarchy, arcs], ignore_index=True).drop_duplicates(["finding", "parent"])


def renamed_ids(before: Vocabulary, after: Vocabulary) -> dict[str, str]:
    """Old id to new, where an id has gone and a new one has its name or lists it among its former ids."""
    old, new = before.table["name"], after.table["name"]
    gone, come = old[~old.index.isin(new.index)], new[~new.index.isin(old.index)]
    by_name = {name: id_ for id_, name in come.drop_duplicates(keep=False).items()}
    moved = {id_: by_name[name] for id_, name in gone.drop_duplicates(keep=False).items() if name in by_name}
    former = after.table.loc[come.index, "former_ids"].items()
    return moved | {old: id_ for id_, cell in former for old in cell.split("|") if old in gone.index}


def carried(
    cases: Sequence[Case],
    before: Tables,
    after: Tables,
    renamed: Mapping[str, Mapping[str, str]] | None = None,
) -> Sequence[Case]:
    """Cases of one knowledge base, worded for an edit of it. If none needs a change, the same object.

    A removed finding leaves the cases. A removed diagnosis stays, since the patient still had it.
    """
    if before is after or not cases:
        return cases
    disease, finding = (
        _translator(getattr(before, name), getattr(after, name), (renamed or {}).get(name))
        for name in ("diseases", "findings")
    )

    def carry(case: Case) -> Case:
        terms = {
            "present": tuple(filter(None, map(finding, case.present))),
            "absent": tuple(filter(None, map(finding, case.absent))),
            "diagnoses": tuple(disease(term) or term for term in case.diagnoses),
        }
        same = all(getattr(case, side) == listed for side, listed in terms.items())
        return case if same else replace(case, **terms)  # type: ignore[arg-type]

    edited = tuple(map(carry, cases))
    return cases if edited == tuple(cases) else edited


def _translator(
    before: Vocabulary, after: Vocabulary, renamed: Mapping[str, str] | None
) -> Callable[[str], str | None]:
    """What a term must become to keep its meaning, or None if what it meant is gone."""
    moved = renamed or renamed_ids(before, after)

    def meaning(vocabulary: Vocabulary, term: str) -> str | None:
        with suppress(QmrError):  # an ambiguous term means nothing
            return vocabulary.find(term)
        return None

    @cache
    def translate(term: str) -> str | None:
        if (old := meaning(before, term)) is None:
            return term
        if (new := moved.get(old, old)) not in after.table.index:
            return None
        return term if term != old and meaning(after, term) == new else new

    return translate
