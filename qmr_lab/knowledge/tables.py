"""The tables of a knowledge base, with the indexes that depend on the tables alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from .demographics import Demographics
from .hierarchy import Hierarchy
from .validation import validated
from .vocabulary import Vocabulary
from .wiring import Wiring


@dataclass(frozen=True, eq=False)
class Tables:
    """Valid tables by name, shaped as in their files. A change of settings keeps them."""

    frames: Mapping[str, pd.DataFrame]

    @classmethod
    def of(cls, given: Mapping[str, pd.DataFrame]) -> "Tables":
        tables = cls(validated(given))
        _ = tables.hierarchy, tables.demographics  # each refuses what it cannot use, better now than later
        return tables

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.frames[name].copy(deep=False)  # copy-on-write keeps a caller's edits out of ours

    @cached_property
    def diseases(self) -> Vocabulary:
        return Vocabulary("disease", self["diseases"].set_index("id"))

    @cached_property
    def findings(self) -> Vocabulary:
        return Vocabulary("finding", self["findings"].set_index("id"))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of(self.findings.table.index, self["hierarchy"])

    @cached_property
    def demographics(self) -> Demographics:
        return Demographics.of(self.diseases.table, self["age_sex"], self["population"])

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring.of(self.diseases.table.index, self.findings.table.index, self["links"], self.hierarchy)
