"""A table that says which diseases of a knowledge base another coding's diagnoses stand for."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import NamedTuple, TypeAlias

import pandas as pd

from ..errors import QmrError
from ..knowledge.schema import Column
from .tables import read_table, table_bytes
from .text import File

COLUMNS = (
    Column("diagnosis", aliases=("diagnosis_id", "from", "source", "omim", "omim_id")),
    Column("disease", aliases=("disease_id", "to", "target", "exact", "orpha", "orpha_id", "orpha_exact")),
    Column("broader", aliases=("orpha_broader",)),
)


class Targets(NamedTuple):
    """The diseases that are the same as a diagnosis, and those that include it."""

    exact: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()


DiagnosisMap = Mapping[str, Targets]  # by the diagnosis, case folded
MapSource: TypeAlias = Mapping[str, str | Sequence[str] | Targets] | pd.DataFrame | str | PathLike[str]


def load_diagnosis_map(source: MapSource) -> DiagnosisMap:
    """A map from a file, a DataFrame or a dict such as {"OMIM:154700": "ORPHA:558"}."""
    if isinstance(source, pd.DataFrame):
        return read_diagnosis_map(File("The diagnosis map", table_bytes(source, ".csv")))
    if not isinstance(source, Mapping):
        return read_diagnosis_map(File.read(source))
    return {str(diagnosis).strip().casefold(): _targets(to) for diagnosis, to in source.items()}


def _targets(to: object) -> Targets:
    if isinstance(to, Targets):
        return to
    return Targets(tuple(map(str, to)) if isinstance(to, list | tuple) else _listed(str(to)))


def read_diagnosis_map(file: File) -> DiagnosisMap:
    """The columns diagnosis, disease and perhaps broader; or any two columns, in that order."""
    table = read_table(file, COLUMNS)
    if "diagnosis" in table and ("disease" in table or "broader" in table):
        rows = table.reindex(columns=[column.name for column in COLUMNS], fill_value="").to_numpy().tolist()
    elif table.shape[1] == 2:  # its first row may be a pair and not a header
        rows = [[*pair, ""] for pair in [list(table.columns), *table.to_numpy().tolist()]]
    else:
        raise QmrError(
            f"{file.name} needs the columns 'diagnosis' (as the cases have it) and 'disease' (as the "
            f"knowledge base has it). It has: {', '.join(table.columns[:20])}."
        )
    found: dict[str, Targets] = {}
    for diagnosis, exact, broader in rows:
        earlier = found.get(key := diagnosis.strip().casefold(), Targets())
        found[key] = Targets(earlier.exact + _listed(exact), earlier.broader + _listed(broader))
    return found


def _listed(cell: str) -> tuple[str, ...]:
    """Split at | or ;, and at a comma before an id such as ORPHA:87, since names have commas too."""
    return tuple(filter(None, map(str.strip, re.split(r"[|;]|,(?=\s*\w+:\d)", cell))))
