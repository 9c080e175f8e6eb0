"""Discharge statistics from a user's files."""

from os import PathLike

import pandas as pd

from ..knowledge.discharges import DISCHARGES, TOTALS
from .tables import read_table
from .text import File


def load_discharges(
    discharges: str | PathLike[str], totals: str | PathLike[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two tables that ``derive_priors`` takes, each from CSV (perhaps gzipped) or a workbook."""
    return read_table(File.read(discharges), DISCHARGES.columns), read_table(
        File.read(totals), TOTALS.columns
    )
