"""Smooth a disease's thin cells by age and sex, so that an empty cell means rare and not impossible."""

import numpy as np
import pandas as pd

from .demographics import age_range

TREND_RECORDS = 10  # the most that the smooth trend counts for, beside the disease's own records
FLAT_RECORDS = 0.5  # what "spread like everyone" counts for
AGE_SCALE = 7  # years over which a neighbouring age group's say in the trend falls by a factor of e


def smoothed_shares(cells: pd.DataFrame, population: pd.Series) -> pd.Series:
    """P(cell | disease), above 0 in each cell of ``population``: the mean under a Dirichlet prior.

    It blends the observed shares, weighted by their records; a smooth trend of the any-listed discharges,
    which are more plentiful; and half a record spread like everyone. So the more records show that a disease
    belongs to the old, the rarer it stays in the young.
    """
    records, trend_records = cells["records"].sum(), cells["records_any"].sum()
    blend = FLAT_RECORDS * _shares(population) + records * _shares(cells["count"])
    blend += min(TREND_RECORDS, trend_records) * _trend(cells["count_any"], population, trend_records)
    return _shares(blend)


def _shares(counts: pd.Series) -> pd.Series:
    return counts / (counts.sum() or 1)


def _trend(counts: pd.Series, population: pd.Series, records: float) -> pd.Series:
    """Shares by cell, if the rate is a curve over age times a factor for sex."""
    ages, sexes = (population.index.get_level_values(trait) for trait in ("age_group", "sex"))
    spans = np.array([age_range(group or "0+") for group in ages])
    middle = np.where(np.isinf(spans[:, 1]), spans[:, 0] + 5, spans.mean(axis=1))
    near = np.exp(-np.abs(middle[:, None] - middle) / AGE_SCALE)  # (cell, cell)
    expected = _shares(population * (near @ counts.to_numpy()) / (near @ population.to_numpy()))
    seen, due = (shares.groupby(sexes).transform("sum") for shares in (_shares(counts), expected))
    return _shares(expected * (2 + records * seen / due.where(due > 0, 1)))  # two records say: no factor
