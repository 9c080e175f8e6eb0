"""The knowledge base: tables, settings and example cases. Every edit makes a new one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..case import Case
from ..errors import QmrError
from ..network import Network
from .mappings import Mappings
from .settings import Settings
from .tables import Tables


@dataclass(frozen=True, eq=False, repr=False)
class KnowledgeBase:
    """Get one from ``load_kb`` or ``KnowledgeBase.from_tables``."""

    tables: Tables
    settings: Settings = field(default_factory=Settings)
    cases: Sequence[Case] = ()

    @classmethod
    def from_tables(
        cls, diseases: pd.DataFrame, findings: pd.DataFrame, links: pd.DataFrame, **optional: pd.DataFrame
    ) -> "KnowledgeBase":
        """A knowledge base from DataFrames that have the columns of the files."""
        return cls(Tables.of(_as_in_files(diseases=diseases, findings=findings, links=links, **optional)))

    def __repr__(self) -> str:
        sizes = f"{len(self.diseases):,} diseases, {len(self.findings):,} findings, {len(self.links):,} links"
        return f"<KnowledgeBase {self.settings.title!r}: {sizes}>"

    @property
    def diseases(self) -> pd.DataFrame:
        """The diseases, by id."""
        return self.tables.diseases.table.copy(deep=False)

    @property
    def findings(self) -> pd.DataFrame:
        """The findings, by id."""
        return self.tables.findings.table.copy(deep=False)

    @property
    def links(self) -> pd.DataFrame:
        """The links from diseases to findings, as written: without those that a hierarchy adds."""
        return self.tables["links"]

    @property
    def mappings(self) -> Mappings:
        return self.settings.mappings

    @cached_property
    def network(self) -> Network:
        """The probabilities that follow from the tables and the settings."""
        return Network.of(self.tables, self.settings)

    def with_mappings(
        self, frequency: Mapping[int, float] | None = None, imports: Mapping[int, float] | None = None
    ) -> "KnowledgeBase":
        """A knowledge base with new probabilities for some frequencies or imports."""
        return self.with_settings(mappings=self.mappings.changed(frequency, imports))

    def with_settings(self, **changes: Any) -> "KnowledgeBase":
        """A knowledge base with some fields of ``Settings`` changed."""
        known = [setting.name for setting in fields(Settings)]
        if unknown := [name for name in changes if name not in known]:
            raise QmrError(f"There is no setting {unknown[0]!r}. Choose from {', '.join(known)}.")
        return replace(self, settings=replace(self.settings, **changes))

    def with_tables(self, **changes: pd.DataFrame) -> "KnowledgeBase":
        """A knowledge base with some tables replaced, and checked again."""
        return replace(self, tables=Tables.of({**self.tables.frames, **_as_in_files(**changes)}))


def _as_in_files(**tables: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {
        name: table.reset_index() if isinstance(table, pd.DataFrame) and table.index.name == "id" else table
        for name, table in tables.items()
    }
