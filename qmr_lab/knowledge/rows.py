"""Put one row into a table, checked as a file's row would be."""

from collections.abc import Hashable, Mapping

import pandas as pd

from ..errors import QmrError, refuse
from .faults import faults_of
from .schema import SCHEMAS
from .validation import valid_table

Cells = Mapping[str, object]


def row_of(table: pd.DataFrame, key: Cells) -> Hashable | None:
    """The label of the row that has these cells, if there is one."""
    for column, value in key.items():
        table = table[table[column] == value]
    return table.index[0] if len(table) else None


def with_row(table: pd.DataFrame, name: str, row: Hashable | None, cells: Cells) -> pd.DataFrame:
    """The table with some cells of a row changed. With no ``row``, they make a new last row."""
    cells = {"import" if column == "import_" else column: value for column, value in cells.items()}
    if unknown := [column for column in cells if column not in table]:
        raise QmrError(f"The {name} have no column {unknown[0]!r}. Theirs are: {', '.join(map(str, table))}.")
    for column, value in cells.items():
        if not pd.api.types.is_scalar(value):
            raise QmrError(f"The {column} must be one number or text, not {value!r}.")
    old = dict.fromkeys(table, None) if row is None else table.loc[row].to_dict()
    if row is None and not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(drop=True)
    label = max(table.index, default=1) + 1 if row is None else row  # in a file, row 1 is the header
    try:
        checked = valid_table(pd.DataFrame([old | cells], [label], dtype=object), SCHEMAS[name])
    except QmrError as error:
        refuse([f"{str(it.column).replace('_', ' ').capitalize()}: {it.text}" for it in faults_of(error)])
    texts = {column: "" for column in table if pd.api.types.is_string_dtype(table[column].dtype)}
    at = len(table) if row is None else table.index.get_loc(row)
    changed = pd.concat([table.iloc[:at], checked.fillna(texts).infer_objects(), table.iloc[at + 1 :]])
    changed.attrs = table.attrs
    return changed
