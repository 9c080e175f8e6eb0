"""Cases in a table: wide (a column a finding), long (a row a finding), or with lists of findings in cells."""

import json
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import pandas as pd

from ..case import Case
from ..knowledge.cells import NOT_GIVEN, key, tidy
from ..knowledge.faults import Fault, faults_in, refuse_faults
from ..knowledge.schema import Column
from .case_records import FIELDS, LISTS, SEPARATORS, record_of

_STATE = Column("state", aliases=("status", "value", "result", "observed", "observation", "presence"))
CASE_COLUMNS = (*FIELDS, Column("finding", aliases=("finding_id", "finding_name", "hpo_id")), _STATE)
_WORDS = {  # no "x": it is a tick to some people and a cross to others
    "present": "present|yes|y|true|t|1|1.0|1,0|+|positive|pos|observed|✓",
    "absent": "absent|no|n|false|f|0|0.0|0,0|-|−|–|negative|neg|excluded",
    "": "|?|na|n/a|nan|null|unknown|unobserved|not done",
}
STATES = {word: state for state, words in _WORDS.items() for word in words.split("|")}
REMARKS = {
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "name",
    "source",
    "description",
}  # never findings
OTHER_KEYS = "other_keys"  # as JSON, whatever a cell could not give back unchanged
_FIELD_NAMES = [field.name for field in FIELDS]
Records = Iterator[tuple[Hashable, dict[str, Any]]]


def table_records(table: pd.DataFrame) -> Records:
    """Each case's first row and its record. The table was read with ``CASE_COLUMNS``."""
    records = list((_long if "finding" in table else _listed if "present" in table else _wide)(table))
    strays = [row for row, record in records if not any(record.get(name) for name in ("id", *LISTS))]
    refuse_faults(
        [Fault("this row has neither an id nor a finding.", table.attrs["source"], row) for row in strays]
    )
    yield from records


def _rows(table: pd.DataFrame) -> Records:
    names = table.columns.tolist()
    for row, cells in zip(table.index, table.to_numpy(object), strict=True):
        yield row, {name: cell for name, cell in zip(names, cells, strict=True) if cell}


def _states(table: pd.DataFrame, columns: list[str]) -> dict[str, pd.Series]:
    states = {name: table[name].map(lambda cell: STATES.get(cell.casefold())) for name in columns}
    faults = []
    for name, state in states.items():
        if (bad := state.isna()).any():
            said = (
                "'"
                + table[name]
                + "' is not yes or no, + or -, or 1 or 0. Leave it empty if it is unobserved."
            )
            faults += faults_in(table, bad, name, said.get)
    refuse_faults(faults)
    return states


def _wide(table: pd.DataFrame) -> Records:
    if "column 1" in table and "id" not in table:
        table = table.rename(columns={"column 1": "id"})
    findings = [name for name in table.columns if name not in _FIELD_NAMES and key(name) not in REMARKS]
    if not findings or "absent" in table:
        wanted = "a column 'present' with lists, columns 'finding' and 'state', or a column for each finding"
        refuse_faults([Fault(f"a table of cases needs {wanted}.", table.attrs["source"])])
    states = pd.DataFrame(_states(table, findings)).to_numpy(object)
    names = pd.Index(findings).to_numpy(object)
    for (row, record), state in zip(_rows(table.drop(columns=findings)), states, strict=True):
        yield row, record | {name: names[state == name].tolist() for name in LISTS[:2]}


def _long(table: pd.DataFrame) -> Records:
    source, column = table.attrs["source"], "state" if "state" in table else "present"
    if column not in table:
        refuse_faults([Fault("beside 'finding' it needs a column 'state', with present or absent.", source)])
    states = _states(table, [column])[column]
    faults = faults_in(table, (table["finding"] == "") & (states != ""), "finding", "the cell is empty.")
    if "id" in table and (table["id"] != "").any():  # an id may stand on its case's first row only
        table = table.assign(id=table["id"].mask(table["id"] == "").ffill().fillna(""))
        faults += faults_in(table, table["id"] == "", "id", "the cell is empty.")
    cases: dict[str, tuple[Hashable, dict[str, Any]]] = {}
    for (row, cells), state in zip(_rows(table.drop(columns=column)), states, strict=True):
        _, record = cases.setdefault(cells.get("id", ""), (row, {name: [] for name in LISTS}))
        if (finding := cells.pop("finding", "")) and state:
            record[state].append(finding)
        record["diagnoses"] += SEPARATORS.split(cells.pop("diagnoses", ""))
        for name, cell in cells.items():
            if name not in _FIELD_NAMES:
                record[name] = "|".join(
                    dict.fromkeys([*str(record.get(name, cell)).split("|"), *cell.split("|")])
                )
            elif name in ("age", "sex") and cell.casefold() in NOT_GIVEN:
                continue
            elif name in LISTS or record.setdefault(name, cell).casefold() != cell.casefold():
                said = f"'{cell}' disagrees with the rest of this case's rows."
                faults.append(Fault(said, source, row, name))
    refuse_faults(faults)
    yield from cases.values()


def _listed(table: pd.DataFrame) -> Records:
    for row, cells in _rows(table):
        record: dict[str, Any] = {"present": [], **cells}
        for name in {*LISTS, "labels", OTHER_KEYS} & cells.keys():
            if cells[name][0] in "[{":
                with suppress(ValueError, RecursionError):
                    record[name] = json.loads(cells[name])
        other = record.pop(OTHER_KEYS) if isinstance(record.get(OTHER_KEYS), dict) else {}
        yield row, record | other


def cases_table(cases: Iterable[Case]) -> pd.DataFrame:
    """A row a case, with its findings listed as in ``fever|cough``."""
    rows = [_cells(record_of(case)) for case in cases]
    used = dict.fromkeys(["id", *_FIELD_NAMES[1:-1], *(name for row in rows for name in row)])
    return pd.DataFrame(rows, columns=list(used), dtype=object)


def _cells(record: dict[str, Any]) -> dict[str, Any]:
    cells, other = {}, {}
    reserved = {
        key(name) for column in CASE_COLUMNS for name in (column.name, *column.aliases, OTHER_KEYS, "")
    }
    for name, value in record.items():
        if name in LISTS:
            plain = not any(SEPARATORS.search(term) or term[0] in "[{" for term in value)
            cells[name] = "|".join(value) if plain else json.dumps(value, ensure_ascii=False)
        elif name == "age" or (
            isinstance(value, str)
            and value == tidy(value) != ""
            and (name in _FIELD_NAMES or (name == tidy(name) and key(name) not in reserved))
        ):
            cells[name] = value
        else:
            other[name] = value
    return cells | ({OTHER_KEYS: json.dumps(other, ensure_ascii=False)} if other else {})
