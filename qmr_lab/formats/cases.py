"""Cases from and to files: JSON, phenopackets, tables, and folders or zips of those."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path, PurePath

import pandas as pd

from ..arguments import checks_arguments
from ..case import Case
from ..errors import QmrError
from ..knowledge.faults import Fault, collecting, refuse_faults
from .archives import folder_files, zip_files
from .case_records import case_of, record_of
from .case_tables import CASE_COLUMNS, cases_table, table_records
from .json_records import Found, json_records
from .phenopackets import is_phenopacket, phenopacket_case
from .tables import read_table, table_bytes, write_table_file
from .text import File, on_disk

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


class PlacedCases(tuple[Case, ...]):
    """Cases that remember, by id, where in their file each stood."""

    places: dict[str, Fault]


def load_cases(path: str | PathLike[str]) -> list[Case]:
    """Every case in a .json, .jsonl, .csv, .xlsx or .zip file, or in the JSON files under a folder."""
    with on_disk("read", path):
        is_folder = Path(path).is_dir()
    if is_folder:
        return _some(_cases_in(folder_files(Path(path), _is_json, "**/*"), str(path)), str(path))
    return read_cases(File.read(path))


def read_cases(file: File) -> list[Case]:
    """The same for one file that is at hand, such as an upload."""
    return _some(placed_cases(file), file.name)


def _some(cases: PlacedCases, source: str) -> list[Case]:
    if not cases:
        raise QmrError(f"{source} holds no case.")
    return list(cases)


def placed_cases(file: File) -> PlacedCases:
    file = file.unpacked()
    return _cases_in(zip_files(file, _is_json) if file.suffix == ".zip" else [file], file.name)


def cases_in_table(table: pd.DataFrame) -> PlacedCases:
    """The cases of a table that was read with ``CASE_COLUMNS``."""
    return _cases(_table_records(table), [])


def _is_json(path: PurePath) -> bool:
    return path.suffix.casefold() in JSON_SUFFIXES


def _cases_in(files: Sequence[File], source: str) -> PlacedCases:
    if not files:
        raise QmrError(f"{source} holds no .json or .jsonl file.")
    faults: list[Fault] = []
    found: list[Found] = []
    for file in files:
        with collecting(faults):
            if file.suffix in JSON_SUFFIXES or file.content[:100].lstrip().startswith((b"{", b"[")):
                found += json_records(file, faults)
            else:
                found += _table_records(read_table(file, CASE_COLUMNS))
    return _cases(found, faults)


def _table_records(table: pd.DataFrame) -> Iterator[Found]:
    return ((Fault("", table.attrs["source"], row), record) for row, record in table_records(table))


def _cases(found: Iterable[Found], faults: list[Fault]) -> PlacedCases:
    cases: list[Case] = []
    places: dict[str, Fault] = {}
    for number, (place, record) in enumerate(found, 1):
        with collecting(faults, place.file, place.row, place.unit):
            read = phenopacket_case if isinstance(record, dict) and is_phenopacket(record) else case_of
            cases.append(case := read(record, f"case-{number}"))
            if (first := places.setdefault(case.id, place)) is not place:
                raise QmrError(
                    f"Duplicate case id '{case.id}': it is also at {first.file}, {first.unit} {first.row}."
                )
    refuse_faults(faults)
    placed = PlacedCases(cases)
    placed.places = places
    return placed


def cases_text(cases: Case | Iterable[Case]) -> str:
    """The cases as JSON lines."""
    return "".join(json.dumps(record_of(case), ensure_ascii=False) + "\n" for case in distinct(cases))


def distinct(cases: Case | Iterable[Case]) -> list[Case]:
    """The cases with a number after each repeated id, since a file that repeats one cannot be read."""
    listed = list(cases) if isinstance(cases, Iterable) else [cases]
    if not all(isinstance(case, Case) for case in listed):
        raise QmrError("Expected a list of cases, such as load_cases('cases.jsonl').")
    taken, seen = {case.id for case in listed}, Counter[str]()
    for at, case in enumerate(listed):
        seen[case.id] += 1
        if seen[case.id] > 1:
            id_ = next(id_ for n in count(seen[case.id]) if (id_ := f"{case.id}-{n}") not in taken)
            listed[at] = replace(case, id=id_)
            taken.add(id_)
    return listed


def cases_bytes(cases: Case | Iterable[Case], suffix: str) -> bytes:
    """The cases as a .jsonl, .json, .csv, .tsv or .xlsx file."""
    kind = suffix.casefold().lstrip(".")
    if kind == "jsonl":
        return cases_text(cases).encode()
    if kind == "json":
        records = [record_of(case) for case in distinct(cases)]
        return (
            json.dumps(records[0] if len(records) == 1 else records, ensure_ascii=False, indent=1) + "\n"
        ).encode()
    if kind in ("csv", "tsv", "xlsx"):
        return table_bytes(cases_table(distinct(cases)), kind)
    raise QmrError(f"Cases can be saved as .jsonl, .json, .csv, .tsv or .xlsx, not as '{suffix}'.")


@checks_arguments
def save_cases(cases: Case | Iterable[Case], path: str | PathLike[str]) -> None:
    """Write cases in the format that the ending of ``path`` names."""
    write_table_file(path, cases_bytes(cases, Path(path).suffix))
