"""What a knowledge base states apart from its tables: the contents of kb.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import QmrError
from .mappings import Mappings
from .reporting import Reporting


@dataclass(frozen=True)
class Settings:
    """A title, credits, the two mappings, and the ways in which the model departs from the paper's."""

    title: str = "Untitled knowledge base"
    description: str = ""
    provenance: str = ""
    mappings: Mappings = field(default_factory=Mappings)
    # The probability of each disease in eq. 11. None means each disease's own prior, as in the paper.
    leak_prevalence: float | None = None
    # Every patient has exactly one disease, so that tabular Bayes is exact.
    single_disease: bool = False
    # How findings come to be written down. None is the paper's model: every listed finding is as observed.
    reporting: Reporting | None = None
    # Keys of kb.toml that QMR Lab does not use. They survive a save.
    extra: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("title", "description", "provenance"):
            if not isinstance(getattr(self, name), str):
                raise QmrError(f"'{name}' must be text, not {getattr(self, name)!r}.")
        if not isinstance(self.mappings, Mappings) or not isinstance(self.reporting, Reporting | None):
            raise QmrError("'mappings' must be a Mappings, and 'reporting' a Reporting or None.")
        if not isinstance(self.single_disease, bool):
            raise QmrError(f"'single_disease' must be true or false, not {self.single_disease!r}.")
        prevalence = self.leak_prevalence
        if prevalence is not None and not (isinstance(prevalence, int | float) and 0 <= prevalence <= 1):
            raise QmrError(f"'leak_prevalence' must be a number from 0 to 1, not {prevalence!r}.")
