"""Excel workbooks: cells in as the text that they show, and out as text or numbers, never as formulas."""

import io
import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from ..errors import QmrError
from ..knowledge.cells import number_text, tidy
from .archives import opened_zip
from .text import MOST_CELLS, File

MOST_SHEET_ROWS, MOST_SHEET_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits


class Workbook:
    """An .xlsx file, read a sheet at a time."""

    def __init__(self, file: File) -> None:
        self.file = file
        with opened_zip(file):
            self._as_typed = self._load(data_only=False)
        self.sheets = [sheet.title for sheet in self._as_typed.worksheets]

    def rows(self, sheet: str) -> Iterator[list[str]]:
        """A formula gives the value that was last computed for it, or its own text if there is none."""
        with self._reading():
            computed, cells_read = None, 0
            for index, row in enumerate(_cells(self._as_typed, sheet)):
                if index >= MOST_SHEET_ROWS or (cells_read := cells_read + len(row)) > MOST_CELLS:
                    raise QmrError(
                        f"{self.file.name}, sheet '{sheet}' is too large: the limit is {MOST_CELLS:,} cells."
                    )
                if any(cell.data_type == "f" for cell in row):
                    computed = computed or enumerate(_cells(self._as_computed, sheet))
                    values = next(cells for at, cells in computed if at == index)
                    row = [
                        typed if value.value is None and value.data_type == "n" else value
                        for typed, value in zip(row, values, strict=True)
                    ]
                yield [_text(cell) for cell in row]

    @cached_property
    def _as_computed(self) -> Any:
        return self._load(data_only=True)

    def _load(self, data_only: bool) -> Any:
        with self._reading(), warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            return openpyxl.load_workbook(io.BytesIO(self.file.content), read_only=True, data_only=data_only)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except QmrError:
            raise
        except Exception as error:  # openpyxl has no error of its own for a damaged file
            raise QmrError(f"{self.file.name} is damaged, or is not an .xlsx workbook.") from error


def _cells(book: Any, sheet: str) -> Iterator[Any]:
    book[sheet].reset_dimensions()  # some programs record a wrong size
    return book[sheet].iter_rows()


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else tidy(str(value))
    if cell.number_format.endswith("%"):
        return f"{Decimal(repr(value)).scaleb(2):f}%"
    if set(cell.number_format) == {"0"} and value == int(value):  # 7 shown as 007
        return f"{int(value):0{len(cell.number_format)}}"
    return number_text(value) if isinstance(value, float) else str(value)


def workbook_bytes(sheets: Mapping[str, Iterable[Iterable[object]]]) -> bytes:
    """A workbook from each sheet's rows of text, numbers and None. The first row is the header."""
    grids = {title: [list(row) for row in rows] for title, rows in sheets.items()}
    for title, grid in grids.items():
        _must_fit(title, grid)
    book = openpyxl.Workbook(write_only=True)
    for title, (header, *rows) in grids.items():
        sheet = book.create_sheet(title)
        size = f"A1:{get_column_letter(max(1, len(header)))}{len(rows) + 1}"
        sheet.calculate_dimension = partial(
            str, size
        )  # without a stated size, a reader goes through it twice
        sheet.freeze_panes = "A2"
        for at, column in enumerate(zip(header, *rows[:200], strict=True), 1):
            width = min(60, 2 + max(len(str(cell)) for cell in column))
            sheet.column_dimensions[get_column_letter(at)].width = width
        bold = [_cell(sheet, name) for name in header]
        for cell in bold:
            cell.font = Font(bold=True)
        sheet.append(bold)
        for row in rows:
            sheet.append([None if value is None or value == "" else _cell(sheet, value) for value in row])
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _cell(sheet: Any, value: object) -> Any:
    if isinstance(value, float):  # as digits, since openpyxl would round off the last one
        cell = WriteOnlyCell(sheet, number_text(value))
        cell.data_type = "n" if math.isfinite(value) else "s"
        return cell
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        cell.data_type, cell.number_format = "s", "@"  # and it stays text when someone edits it
    return cell


def _must_fit(title: str, grid: list[list[object]]) -> None:
    if len(grid) > MOST_SHEET_ROWS or len(grid[0]) > MOST_SHEET_COLUMNS:
        raise QmrError(f"The table '{title}' is too large for a workbook's sheet. Save it as CSV or .zip.")
    for number, row in enumerate(grid, 1):
        for name, cell in zip(grid[0], row, strict=True):
            if isinstance(cell, str) and (len(cell) > LONGEST_CELL or ILLEGAL_CHARACTERS_RE.search(cell)):
                raise QmrError(
                    f"{title}, row {number}, column {name!r}: a workbook cannot hold a control character, "
                    f"or more than {LONGEST_CELL:,} characters in a cell. Save it as CSV or .zip."
                )
