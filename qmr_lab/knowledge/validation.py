"""Turn tables as given into tables as the schema describes them, or list every fault with its place."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .columns import number_column, percentages_as_probabilities, text_column
from .faults import Fault, faults_in, refuse_faults
from .schema import MOST_LINKS, SCHEMAS, Column, Schema


def validated(given: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Every table of a knowledge base, with all its columns. Missing text is "" and a missing number NaN."""
    tables: dict[str, pd.DataFrame] = {}
    faults = [
        Fault(f"There is no table '{name}' in a knowledge base.") for name in given if name not in SCHEMAS
    ]
    for name, schema in SCHEMAS.items():
        table = given[name] if name in given else pd.DataFrame(columns=[*schema.required, *schema.either])
        if (conformed := _table(table, schema, name, tables, faults)) is not None:
            tables[name] = conformed
    if "diseases" in tables and tables["diseases"].empty:
        faults.append(Fault("it lists no disease.", tables["diseases"].attrs["source"]))
    refuse_faults(faults)
    return tables


def valid_table(given: pd.DataFrame, schema: Schema, name: str = "table") -> pd.DataFrame:
    """Any one table as its schema describes it. Messages call it ``name`` unless it came from a file."""
    faults: list[Fault] = []
    table = _table(given, schema, name, {}, faults)
    refuse_faults(faults)
    assert table is not None
    return table


def _table(
    given: pd.DataFrame, schema: Schema, name: str, done: dict[str, pd.DataFrame], faults: list[Fault]
) -> pd.DataFrame | None:
    if unusable := _unusable(given, schema, name):
        faults += unusable
        return None
    given = given.copy(deep=False) if given.index.is_unique else given.reset_index(drop=True)
    source = given.attrs.setdefault("source", name)
    if "frequency" in schema.either:
        given = percentages_as_probabilities(given)
    known, stated = {}, pd.Series(not schema.either, given.index)
    for column in schema.columns:
        if column.name not in given:
            known[column.name] = pd.Series("" if column.low is None else np.nan, given.index)
            continue
        cells, blank = (text_column if column.low is None else number_column)(given, column, faults)
        if column.required:
            faults += faults_in(given, blank, column.name, "the cell is empty.")
        if column.refers_to in done:
            cells = _ids(given, column, cells, done[column.refers_to], faults)
        if column.name in schema.either:
            stated |= ~blank
        known[column.name] = cells
    table = pd.concat([pd.DataFrame(known), given.drop(columns=list(known), errors="ignore")], axis=1)
    table = table.astype({column.name: "str" for column in schema.columns if column.low is None})
    table.attrs = {"source": source}
    if {"id", "name"} <= known.keys():
        table["name"] = table["name"].where(table["name"] != "", table["id"])
    if schema.either:
        faults += faults_in(table, ~stated, schema.either[0], f"give {_either(schema)}.")
    faults += _duplicates(table, list(schema.key))
    return table


def _either(schema: Schema) -> str:
    return " or ".join(map(repr, schema.either))


def _unusable(given: pd.DataFrame, schema: Schema, name: str) -> list[Fault]:
    if not isinstance(given, pd.DataFrame):
        return [Fault(f"it must be a DataFrame, not {type(given).__name__}.", name)]
    missing = [repr(column) for column in schema.required if column not in given]
    if len(given) and schema.either and not any(column in given for column in schema.either):
        missing.append(_either(schema))
    has = ", ".join(map(str, given.columns[:20])) or "none"
    texts = [f"it has no column {column}. Its columns are: {has}." for column in missing]
    texts += [f"it has two columns {column!r}." for column in given.columns[given.columns.duplicated()]]
    if len(given) > MOST_LINKS:
        texts.append(f"it has {len(given):,} rows; the limit is {MOST_LINKS:,}.")
    return [Fault(text, given.attrs.get("source", name)) for text in texts]


def _ids(
    given: pd.DataFrame, column: Column, cells: pd.Series, target: pd.DataFrame, faults: list[Fault]
) -> pd.Series:
    """A cell may give an id in other capitals, or a name, if only one row of ``target`` has it."""
    unknown = (cells != "") & ~cells.isin(target["id"])
    if not unknown.any():
        return cells
    wordings = pd.concat([target[["id"]].assign(wording=target[by].str.casefold()) for by in ("id", "name")])
    ids = wordings.drop_duplicates().drop_duplicates("wording", keep=False).set_index("wording")["id"]
    found = cells[unknown].str.casefold().map(ids).reindex(cells.index)
    faults += faults_in(
        given,
        unknown & found.isna(),
        column.name,
        lambda row: f"{cells[row]!r} is no id in {target.attrs['source']}.",
    )
    return cells.mask(found.notna(), found)


def _duplicates(table: pd.DataFrame, key: list[str]) -> list[Fault]:
    if not key or not (repeated := table.duplicated(key)).any():
        return []
    first = table.index.to_series().groupby([table[name] for name in key], dropna=False).transform("first")
    return faults_in(
        table,
        repeated & (table[key] != "").any(axis=1),
        key[-1],
        lambda row: f"duplicate of row {first[row]} ({', '.join(map(str, table.loc[row, key]))}).",
    )
