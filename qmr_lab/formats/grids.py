"""Find the table in rows of cells: under a title, among empty rows, with its headers spelt any way."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from ..errors import MOST_SHOWN, QmrError
from ..knowledge.cells import key, number
from ..knowledge.faults import Fault, refuse_faults
from ..knowledge.schema import MOST_LINKS, Column
from .text import MOST_CELLS

HEAD = 50  # the header is among this many first rows
Columns = Iterable[str | Column]


def spellings_of(columns: Columns) -> list[tuple[str, str]]:
    """Each spelling's key with its column. A column's own name comes before any alias."""
    known = [Column(column) if isinstance(column, str) else column for column in columns]
    aliases = [(key(alias), column.name) for column in known for alias in column.aliases]
    return [(key(column.name), column.name) for column in known] + aliases


def best_header(head: list[list[str]], names: list[tuple[str, str]]) -> tuple[tuple[int, int], int]:
    """How well the best row serves as a header (expected names, then filled cells), and which row that is."""
    spellings, filled = dict(names), [sum(map(bool, row)) for row in head]
    hits = [len({spellings.get(key(cell)) for cell in row} - {None}) for row in head]
    if not any(filled):
        return (0, 0), 0
    if any(hits):
        at = max(range(len(head)), key=lambda at: (hits[at], filled[at] > 1))
    else:
        at = next(at for at, count in enumerate(filled) if 2 * count > max(filled))
    return (hits[at], filled[at]), at


def table_of(rows: Iterator[list[str]], source: str, columns: Columns = ()) -> pd.DataFrame:
    """The table that these rows of text hold, as ``read_table`` describes it."""
    names, head = spellings_of(columns), list(islice(rows, HEAD))
    (_, filled), at = best_header(head, names)
    if not filled:
        refuse_faults([Fault("it is empty.", source)])
    header = _renamed(head[at], names)
    faults: list[Fault] = []
    width, cells, numbers = len(header), [], []
    for row_number, row in enumerate(chain(head[at + 1 :], rows), at + 2):
        if not any(row) or row == head[at] or row[0].startswith("```"):  # a repeated header; a pasted fence
            continue
        if len(row) != width:
            if any(row[width:]) and len(faults) <= MOST_SHOWN:
                advice = "Give each column a header, and quote a cell that holds the separator."
                faults.append(
                    Fault(f"it has more cells than the header's {width}. {advice}", source, row_number)
                )
            row = (row + [""] * width)[:width]
        cells += row
        numbers.append(row_number)
        if len(cells) > MOST_CELLS or len(numbers) > MOST_LINKS:
            raise QmrError(
                f"{source} is too large: the limit is {MOST_LINKS:,} rows or {MOST_CELLS:,} cells."
            )
    grid = np.array(cells, object).reshape(len(numbers), width)
    if _ends_in_totals(grid):
        grid, numbers = grid[:-1], numbers[:-1]
    used = [at for at, name in enumerate(header) if name or grid[:, at].any()]
    labels = pd.Index([header[at] or f"column {at + 1}" for at in used])
    faults += [
        Fault("two columns have this name.", source, at + 1, name) for name in labels[labels.duplicated()]
    ]
    refuse_faults(faults)
    table = pd.DataFrame(grid[:, used], pd.Index(numbers, int), labels, dtype="str")
    table.attrs["source"] = source
    return table


def _ends_in_totals(grid: np.ndarray) -> bool:
    """Whether the last row says "Total" and sums a column. A row that only says so may be data."""
    if len(grid) < 3 or key(next(filter(None, grid[-1]), "")) not in ("total", "totals", "sum", "grandtotal"):
        return False
    return any(
        column[-1].upper().startswith("=SUM(")
        or math.isclose(np.nansum([number(cell) for cell in column[:-1]]), number(column[-1]), rel_tol=1e-3)
        for column in grid.T
    )


def _renamed(header: list[str], names: list[tuple[str, str]]) -> list[str]:
    keys, renamed, taken = [key(cell) for cell in header], list(header), set()
    for spelling, name in names:
        if name not in taken and spelling in keys:
            taken.add(name)
            renamed = [name if found == spelling else cell for found, cell in zip(keys, renamed, strict=True)]
    return renamed
