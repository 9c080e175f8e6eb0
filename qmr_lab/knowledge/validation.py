"""Turn tables as given into tables as the schema describes them, or list every fault with its place."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..case import SEXES
from .cells import NOT_GIVEN, number, number_text, readings, tidy
from .faults import Fault, faults_in, refuse_faults
from .schema import MOST_LINKS, SCHEMAS, Column, Schema

_SEX_WORDS = SEXES | {"females": "female", "women": "female", "males": "male", "men": "male"}
_SEX_WORDS |= dict.fromkeys([*NOT_GIVEN, "all", "any", "both", "both sexes", "either", "total"], "")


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
        given = _percentages_as_probabilities(given)
    known, stated = {}, pd.Series(not schema.either, given.index)
    for column in schema.columns:
        if column.name not in given:
            known[column.name] = pd.Series("" if column.low is None else np.nan, given.index)
            continue
        cells, blank = (_text if column.low is None else _numbers)(given, column, faults)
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


def _distinct(cells: pd.Series) -> tuple[list[str], np.ndarray]:
    """The distinct cells as tidy text, and which one each row has. Long tables repeat a few values."""
    which, values = pd.factorize(cells.to_numpy(object))  # a missing cell gets -1, and so the last text
    return [*(number_text(v) if isinstance(v, float) else tidy(str(v)) for v in values), ""], which


def _text(given: pd.DataFrame, column: Column, faults: list[Fault]) -> tuple[pd.Series, np.ndarray]:
    texts, which = _distinct(given[column.name])
    if words := _SEX_WORDS if column.name == "sex" else {word: word for word in column.choices}:
        wanted = " or ".join(dict.fromkeys(filter(None, words.values())))
        bad = np.array([bool(text) and text.casefold() not in words for text in texts])[which]
        faults += faults_in(
            given, bad, column.name, lambda row: f"'{given.at[row, column.name]}' is not {wanted}."
        )
        texts = [words.get(text.casefold(), text) for text in texts]
    cells = np.array(texts, object)
    return pd.Series(cells[which], given.index, "str"), (cells == "")[which]


def _numbers(given: pd.DataFrame, column: Column, faults: list[Fault]) -> tuple[pd.Series, np.ndarray]:
    cells = given[column.name]
    if pd.api.types.is_any_real_numeric_dtype(cells):
        values = cells.to_numpy(float, na_value=np.nan)
        blank, unclear = np.isnan(values), np.zeros(len(cells), bool)
    else:
        texts, which = _distinct(cells)
        values, unclear = (array[which] for array in _parsed(texts, column, given.attrs.get("delimiter")))
        blank = np.array(
            [text.casefold() in NOT_GIVEN or text.casefold() in column.blanks for text in texts]
        )[which]
    numbers = pd.Series(values, given.index)
    good = numbers.between(column.low, column.high, "left" if column.below_high else "both")
    good &= np.isfinite(numbers) & (numbers == numbers.round() if column.whole else True)
    faults += faults_in(
        given, ~blank & ~good, column.name, lambda row: f"'{cells[row]}' is not {column.wanted}."
    )
    advice = "could have a decimal mark or a thousands separator. Write it without the separator, or add a 0."
    faults += faults_in(given, unclear, column.name, lambda row: f"'{cells[row]}' {advice}")
    return numbers.where(good), blank


def _parsed(texts: list[str], column: Column, delimiter: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Each text's number, and whether it is ambiguous: "1,234" is, unless its column shows the mark."""
    if column.high < 1000:
        return np.array([number(text) for text in texts]), np.zeros(len(texts), bool)
    options = [readings(text) for text in texts]
    marks = {mark for option in options if len(option) == 1 for mark in option}
    values, unclear = [], []
    for text, option in zip(texts, options, strict=True):
        fitting = set(option.values())
        if len(fitting) > 1 and len(marks) == 1:
            fitting = {option[mark] for mark in marks}
        elif len(fitting) > 1 and column.whole:
            fitting = {value for value in fitting if value % 1 == 0}
        elif len(fitting) > 1 and "." in text and delimiter != ";":  # semicolons go with decimal commas
            fitting = {option["."]}
        values.append(min(fitting, default=np.nan))
        unclear.append(len(fitting) > 1)
    return np.array(values), np.array(unclear)


def _percentages_as_probabilities(given: pd.DataFrame) -> pd.DataFrame:
    """A frequency of "80%" is a probability, not one of the five codes."""
    if "frequency" not in given or pd.api.types.is_numeric_dtype(given["frequency"]):
        return given
    texts, which = _distinct(given["frequency"])
    percent = np.array([text.endswith("%") for text in texts])[which]
    if not percent.any():
        return given
    stated = given.get("probability", pd.Series("", given.index)).astype(object)
    percent &= stated.isna() | (stated == "")
    return given.assign(
        probability=stated.mask(percent, given["frequency"]), frequency=given["frequency"].mask(percent)
    )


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
