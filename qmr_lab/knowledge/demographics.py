"""Priors by age and sex (Shwe et al., eqs. 6-8)."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import QmrError
from .faults import Fault, collecting, faults_in, refuse_faults


def age_range(group: str) -> tuple[float, float]:
    """The first and last year of life in an age group.

    >>> age_range("45-64"), age_range("85+")
    ((45.0, 64.0), (85.0, inf))
    """
    match = re.fullmatch(r"(\d+)\s*(?:\+|(?:-|–|to)\s*(\d+))", group.strip())
    if not match or float(match[1]) > float(match[2] or "inf"):
        raise QmrError(f"The age group {group!r} is not written like '45-64' or '85+'.")
    return float(match[1]), float(match[2] or "inf")


def age_groups_in(table: pd.DataFrame) -> list[str]:
    """The groups of a table's column age_group, youngest first. Misspelt or overlapping ones are refused."""
    source = table.attrs.get("source", "age groups")
    first_row = {group: row for row, group in table["age_group"].drop_duplicates().items() if group}
    faults: list[Fault] = []
    for group, row in first_row.items():
        with collecting(faults, source, row):
            age_range(group)
    refuse_faults(faults)
    groups = sorted(first_row, key=age_range)
    refuse_faults(
        [
            Fault(f"The age groups {younger!r} and {older!r} overlap.", source, first_row[older], "age_group")
            for younger, older in pairwise(groups)
            if age_range(younger)[1] >= age_range(older)[0]
        ]
    )
    return groups


@dataclass(frozen=True, eq=False)
class Shares:
    """How patients divide among the groups of one trait: those with each disease, and everyone."""

    given_disease: pd.DataFrame  # (disease, group): P(group | disease)
    overall: pd.Series  # P(group)

    def factor(self, group: str | None) -> Floats | float:
        """P(group | disease) / P(group) for each disease. An unknown group drops the factor."""
        if group not in self.overall.index:
            return 1.0
        return self.given_disease[group].to_numpy() / self.overall[group]


@dataclass(frozen=True, eq=False)
class Demographics:
    """The factors by which eq. 8 multiplies a prior."""

    age: Shares
    sex: Shares

    @classmethod
    def of(cls, diseases: pd.DataFrame, age_sex: pd.DataFrame, population: pd.DataFrame) -> "Demographics":
        age, sex = (_shares(trait, diseases.index, age_sex, population) for trait in ("age_group", "sex"))
        groups = [group for group in age_groups_in(population) if group in age.overall.index]
        overall = sex.overall if len(sex.overall) else pd.Series(0.5, ["female", "male"])
        given = sex.given_disease.reindex(columns=overall.index).fillna(overall)
        for group in given:
            given[group] = np.where(diseases["sex"] == "", given[group], diseases["sex"] == group)
        return cls(Shares(age.given_disease[groups], age.overall[groups]), Shares(given, overall))

    def age_group(self, age: float | None) -> str | None:
        """The group that holds this age, if any."""
        for group in self.age.overall.index:
            first, last = age_range(group)
            if age is not None and first <= age < last + 1:
                return group
        return None

    def factor(self, age: float | None, sex: str | None) -> Floats | float:
        """Eq. 8 without its P(d): P(age | d) P(sex | d) / (P(age) P(sex))."""
        return self.age.factor(self.age_group(age)) * self.sex.factor(sex)


def _shares(trait: str, diseases: pd.Index, age_sex: pd.DataFrame, population: pd.DataFrame) -> Shares:
    everyone = _totals(trait, population.assign(disease="")).sum()
    counts = _totals(trait, age_sex)
    lacking = ~age_sex[trait].isin(["", *everyone.index[everyone > 0]]) & ~age_sex[trait].duplicated()
    refuse_faults(
        faults_in(
            age_sex,
            lacking,
            trait,
            lambda row: f"the population table has no count for {age_sex.at[row, trait]!r}.",
        )
    )
    overall = everyone[everyone > 0] / everyone.sum()
    counts = counts.reindex(index=diseases, columns=overall.index).fillna(0)
    # A disease with no statistics is spread like everyone, so its factor is 1.
    return Shares(counts.div(counts.sum(axis=1), axis=0).fillna(overall), overall)


def _totals(trait: str, table: pd.DataFrame) -> pd.DataFrame:
    """Counts by (disease, group). A row that leaves the other trait empty is the total over that trait."""
    rows = table[table[trait] != ""]
    is_total = rows["sex" if trait == "age_group" else "age_group"] == ""
    stated, summed = (
        rows[which].groupby(["disease", trait])["count"].sum() for which in (is_total, ~is_total)
    )
    return stated.combine_first(summed).unstack(fill_value=0)
