"""A knowledge base as a folder of CSV tables, as a zip of that folder, or as a workbook."""

from collections.abc import Callable, Iterable
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from ..knowledge.cells import key
from ..knowledge.faults import Fault, collecting, faults_of, refuse_faults
from ..knowledge.schema import REQUIRED_TABLES, SCHEMAS
from ..knowledge.settings import Settings
from ..knowledge.tables import Tables
from .archives import zip_bytes, zip_files
from .case_tables import CASE_COLUMNS, cases_table
from .cases import cases_in_table, cases_text, distinct, placed_cases
from .delimited import csv_text
from .grids import table_of
from .kb_folder import PARTS, is_part, own_files, part_of, replace_own_files
from .settings import (
    SHEET,
    NewerFormat,
    read_settings,
    settings_of,
    settings_sheet,
    settings_text,
    sheet_settings,
)
from .tables import read_table, sheets_bytes, table_rows
from .text import File, on_disk, writable, write_file

Part = tuple[str, str, Callable[[], Any]]  # which part, where it is, and how to read it
_PACKED = (".zip", ".xlsx", ".xlsm")


def read_kb(path: Path) -> KnowledgeBase:
    """From a folder, .zip or .xlsx."""
    if not path.is_dir():
        return read_kb_file(File.read(path))
    return _assembled(map(_file_part, own_files(path)), str(path), path.resolve().name, "{}.csv")


def read_kb_file(file: File) -> KnowledgeBase:
    """From a .zip or .xlsx that is at hand, such as an upload."""
    if file.suffix not in _PACKED:
        raise QmrError(
            f"{file.name} is not a knowledge base, which is a folder of tables, a .zip or an .xlsx."
        )
    spelling = "{}.csv" if file.suffix == ".zip" else "sheet '{}'"
    return _assembled(_parts(file), file.name, PurePath(file.name).stem, spelling)


def holds_kb(path: Path) -> bool:
    """Whether a folder, zip or workbook has any of the three tables that a knowledge base needs."""
    if path.is_dir():
        parts = list(map(_file_part, own_files(path)))
    else:
        parts = _parts(File.read(path)) if path.suffix.casefold() in _PACKED else []
    return any(part in REQUIRED_TABLES for part, _, _ in parts)


def _parts(file: File) -> list[Part]:
    return list(map(_file_part, zip_files(file, is_part))) if file.suffix == ".zip" else _sheet_parts(file)


def _file_part(file: File) -> Part:
    part = str(part_of(PurePath(file.name)))
    if part in SCHEMAS:
        return part, file.name, partial(read_table, file, SCHEMAS[part].columns)
    return part, file.name, partial(read_settings if part == "settings" else placed_cases, file)


def _sheet_parts(file: File) -> list[Part]:
    from .workbooks import Workbook  # openpyxl is slow to import

    def read(part: str, sheet: str, source: str) -> Any:
        if part == "settings":
            return settings_of(sheet_settings(table_of(book.rows(sheet), source, SHEET.columns)), source)
        if part == "cases":
            return cases_in_table(table_of(book.rows(sheet), source, CASE_COLUMNS))
        return table_of(book.rows(sheet), source, SCHEMAS[part].columns)

    book = Workbook(file)
    return [
        (part, source := f"{file.name}, sheet '{sheet}'", partial(read, part, sheet, source))
        for sheet in book.sheets
        if (part := _sheet_part(sheet)) and (part in REQUIRED_TABLES or any(map(any, book.rows(sheet))))
    ]


def _sheet_part(sheet: str) -> str | None:
    return PARTS.get(key(sheet.casefold().removesuffix(".csv")))


def _assembled(parts: Iterable[Part], source: str, title: str, spelling: str) -> KnowledgeBase:
    """Read every part, and refuse with all their faults at once."""
    faults: list[Fault] = []
    places: dict[str, str] = {}
    read: dict[str, Any] = {}
    for part, place, reader in sorted(parts, key=lambda part: part[0] != "settings"):
        if places.setdefault(part, place) != place:
            faults.append(Fault(f"{places[part]} and {place} both hold the {part}. Keep one."))
            continue
        try:
            read[part] = reader()
        except NewerFormat:
            raise
        except QmrError as error:
            faults += faults_of(error)
    faults += [
        Fault(f"it has no {spelling.format(name)}.", source) for name in REQUIRED_TABLES if name not in places
    ]
    settings, cases = read.pop("settings", Settings(title=title)), read.pop("cases", ())
    if read.keys() >= set(REQUIRED_TABLES):
        with collecting(faults):
            tables = Tables.of(read)
    refuse_faults(faults)
    return KnowledgeBase(tables, settings, cases)


def tidy_tables(kb: KnowledgeBase) -> dict[str, pd.DataFrame]:
    """The tables without the optional ones that are empty, and without empty optional columns."""
    if not isinstance(kb, KnowledgeBase):
        raise QmrError(f"Expected a knowledge base, not {type(kb).__name__}.")
    tables = {}
    for name, table in kb.tables.frames.items():
        schema = SCHEMAS[name]
        optional = [column.name for column in schema.columns if not column.required]
        empty = [column for column in optional if (table[column].isna() | (table[column] == "")).all()]
        if len(table) or name in REQUIRED_TABLES:
            tables[name] = table.drop(columns=empty if len(table) else []).reset_index(drop=True)
    return tables


def _files(kb: KnowledgeBase) -> dict[str, bytes]:
    texts = {f"{name}.csv": csv_text(table_rows(table)) for name, table in tidy_tables(kb).items()}
    texts |= {"kb.toml": settings_text(kb.settings), "cases.jsonl": cases_text(kb.cases)}
    return {name: text.encode() for name, text in texts.items() if text}


def kb_bytes(kb: KnowledgeBase, suffix: str) -> bytes:
    """The knowledge base as a .zip or an .xlsx file."""
    kind = suffix.casefold().lstrip(".")
    if kind == "zip":
        return zip_bytes(_files(kb))
    if kind == "xlsx":
        sheets = tidy_tables(kb) | ({"cases": cases_table(distinct(kb.cases))} if kb.cases else {})
        return sheets_bytes(sheets | {"settings": settings_sheet(kb.settings)})
    raise QmrError(f"A knowledge base can be saved as a folder, a .zip or an .xlsx, not as '{suffix}'.")


def save_kb(kb: KnowledgeBase, target: str | PathLike[str]) -> None:
    """Write a folder, .zip or .xlsx, all or nothing. Other files stay, and no built-in is overwritten."""
    with on_disk("write", target):
        path = writable(target)
        if path.is_dir() or path.suffix.casefold() not in _FILE_SUFFIXES:
            replace_own_files(path, _files(kb))
            return
        content = kb_bytes(kb, path.suffix)
        if path.exists() and path.stat().st_size and (others := _others(File.read(path))):
            raise QmrError(
                f"Saving over {target} would lose its {', '.join(others[:5])}. Choose another name."
            )
        write_file(path, content)


# Any other name is a folder's, even one with a dot, such as "version-1.2".
_FILE_SUFFIXES = {
    ".zip",
    ".xlsx",
    ".xls",
    ".ods",
    ".csv",
    ".tsv",
    ".json",
    ".jsonl",
    ".toml",
    ".xml",
    ".xmlbif",
}


def _others(file: File) -> list[str]:
    """What a zip or workbook holds that is no part of a knowledge base."""
    from .workbooks import Workbook

    if file.suffix == ".zip":
        return [PurePath(other.name).name for other in zip_files(file, lambda path: not is_part(path))]
    return [f"sheet '{sheet}'" for sheet in Workbook(file).sheets if not _sheet_part(sheet)]
