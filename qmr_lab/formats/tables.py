"""Any table, in from CSV or a workbook and out to those or JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..errors import QmrError
from ..knowledge.schema import MOST_LINKS, Schema
from ..knowledge.validation import valid_table
from .delimited import DELIMITERS, csv_rows, csv_text
from .grids import HEAD, Columns, best_header, spellings_of, table_of
from .text import File, write_file


def read_table(file: File, columns: Columns = ()) -> pd.DataFrame:
    """A CSV file, a workbook's sheet or a JSON list. Cells stay text, and an empty one is "".

    The expected ``columns`` tell the header from a title above it, and the sheet from others. They get these
    names however the file spells them; other columns keep theirs. The index holds the file's row numbers,
    and ``attrs["source"]`` its name.
    """
    names, source, file = spellings_of(columns), file.name, file.unpacked()
    if file.suffix in (".xls", ".ods", ".numbers"):
        raise QmrError(f"{source}: {file.suffix} files cannot be read. Save it as .xlsx or CSV.")
    if file.suffix in (".xlsx", ".xlsm"):
        from .workbooks import Workbook  # openpyxl is slow to import

        book = Workbook(file)
        fit = {sheet: best_header(list(islice(book.rows(sheet), HEAD)), names)[0] for sheet in book.sheets}
        best = [sheet for sheet in fit if fit[sheet][1] and fit[sheet][0] == max(fit.values())[0]]
        if len(best) != 1:
            raise QmrError(
                f"{source} must have one sheet with this table, but has: {', '.join(best) or 'none'}."
            )
        return table_of(book.rows(best[0]), f"{source}, sheet '{best[0]}'", columns)
    if file.suffix == ".json":
        return table_of(_json_rows(file), source, columns)
    if (lines := file.content.count(b"\n")) > MOST_LINKS + HEAD:
        raise QmrError(f"{source} has {lines:,} rows; the limit is {MOST_LINKS:,}.")
    text = file.text()
    delimiter = max(DELIMITERS, key=lambda mark: best_header(_head(text, mark), names)[0])
    table = table_of(csv_rows(text, delimiter, source), source, columns)
    table.attrs["delimiter"] = delimiter
    return table


def read_valid_table(file: File, schema: Schema) -> pd.DataFrame:
    """``read_table`` with numbers parsed, and with every cell that does not fit the schema refused."""
    return valid_table(read_table(file, schema.columns), schema)


def _json_rows(file: File) -> Iterator[list[str]]:
    """A list of objects as rows, the first of them counted as row 2."""
    try:
        records = json.loads(file.text(), parse_float=str, parse_int=str)
        header = list(dict.fromkeys(name for record in records for name in record.keys()))  # noqa: SIM118
    except (ValueError, RecursionError, AttributeError, TypeError):
        raise QmrError(f"{file.name} must hold a JSON list with an object for each row.") from None
    yield header
    for record in records:
        yield ["" if (cell := record.get(name)) is None else str(cell) for name in header]


def _head(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(QmrError):  # the wrong separator makes quotation marks look unbalanced
        rows.extend(islice(csv_rows(text[:1_000_000], delimiter, ""), HEAD))
    return rows


def table_rows(table: pd.DataFrame | pd.Series) -> Iterator[list[Any]]:
    """The header, then each row as text, numbers and None. An index that has a name comes first."""
    frame = table.to_frame() if isinstance(table, pd.Series) else table
    if any(frame.index.names):
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    yield [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame]
    columns = (map(_plain, frame.iloc[:, at].tolist()) for at in range(frame.shape[1]))
    yield from map(list, zip(*columns, strict=True))


def _plain(cell: Any) -> object:
    if isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return None if math.isnan(cell) else cell if math.isfinite(cell) else str(cell)
    if isinstance(cell, np.generic):
        return _plain(cell.item())
    if isinstance(cell, list | tuple):
        return "|".join(map(str, cell))
    return None if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def table_bytes(table: pd.DataFrame | pd.Series, suffix: str) -> bytes:
    """A table as a .csv, .tsv, .json or .xlsx file. Text stays text, and is read back unchanged."""
    kind = suffix.casefold().lstrip(".")
    if kind in ("csv", "tsv"):
        text = csv_text(table_rows(table), "," if kind == "csv" else "\t")
        return text.encode(
            "utf-8" if text.isascii() else "utf-8-sig"
        )  # without the mark, Excel garbles accents
    if kind == "json":
        header, *rows = table_rows(table)
        records = [dict(zip(header, row, strict=True)) for row in rows]
        return (json.dumps(records, ensure_ascii=False, indent=1) + "\n").encode()
    if kind == "xlsx":
        return sheets_bytes({"table": table})
    raise QmrError(f"A table can be saved as .csv, .tsv, .json or .xlsx, not as '{suffix}'.")


def sheets_bytes(tables: Mapping[str, pd.DataFrame | pd.Series]) -> bytes:
    """A workbook with a sheet for each table."""
    from .workbooks import workbook_bytes

    return workbook_bytes({title: table_rows(table) for title, table in tables.items()})


@checks_arguments
def save_table(table: pd.DataFrame | pd.Series, path: str | PathLike[str]) -> None:
    """Write a table as .csv, .tsv, .json or .xlsx, by the ending of ``path``."""
    write_table_file(path, table_bytes(table, Path(path).suffix))


def write_table_file(path: str | PathLike[str], content: bytes) -> None:
    """Write one table, or cases, but never in the place of a workbook that holds a whole knowledge base."""
    from .kb_files import holds_kb  # which imports this module

    try:
        taken = holds_kb(Path(path).expanduser())
    except QmrError:  # no such file, or no workbook
        taken = False
    if taken:
        raise QmrError(f"Saving over {path} would lose the knowledge base in it. Choose another name.")
    write_file(path, content)
