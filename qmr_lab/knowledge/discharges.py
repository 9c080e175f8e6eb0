"""Hospital discharges by code, age and sex, made ready for deriving priors (Shwe et al., section 2.2.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .demographics import age_groups_in, age_range
from .faults import Fault, faults_in, refuse_faults
from .schema import AGE_GROUP, RECORDS, SEX, Column, Schema
from .validation import valid_table

NEGLIGIBLE = ("*", "negligible")
OPEN_GROUP_ENDS = 100  # the last year of "85+", where that group has to be divided
EVERYONE = ("all", "all ages", "total")
TOTALS = Schema(
    (
        AGE_GROUP,
        SEX,
        Column("count", required=True, low=0, aliases=("weighted", "discharges")),
        replace(RECORDS, aliases=("n_records",)),
    ),
    key=("age_group", "sex"),
)
DISCHARGES = Schema(
    (
        Column("icd9", required=True, aliases=("code", "icd9_code")),
        AGE_GROUP,
        SEX,
        Column("count", low=0, blanks=NEGLIGIBLE, aliases=("weighted_first", "weighted", "discharges")),
        replace(RECORDS, blanks=NEGLIGIBLE, aliases=("n_first",)),
        Column("count_any", low=0, blanks=NEGLIGIBLE, aliases=("weighted_any",)),
        Column("records_any", low=0, whole=True, blanks=NEGLIGIBLE, aliases=("n_any",)),
    ),
    key=("icd9", "age_group", "sex"),
)
MEASURES = ["count", "records", "count_any", "records_any"]
CELL = ["age_group", "sex"]


def plain_code(code: str) -> str:
    """A code without its dot.

    >>> plain_code("571.6"), plain_code("v58.1")
    ('5716', 'V581')
    """
    return code.strip().replace(".", "").upper()


def share_out(counts: pd.Series, total: float) -> pd.Series:
    """Spread what the stated cells leave of the total evenly over the negligible ones, which are NaN.

    >>> share_out(pd.Series({"female": 4000, "male": None}), total=5000).to_dict()
    {'female': 4000.0, 'male': 1000.0}
    """
    return counts.fillna(max(0, total - counts.sum()) / max(1, counts.isna().sum()))


def age_shares(old: Sequence[str], new: Sequence[str]) -> pd.DataFrame:
    """(old group, new group): the share of the first that falls in the second, if its ages are uniform.

    >>> age_shares(["45-64"], ["26-55", "56+"]).round(2).to_numpy().tolist()
    [[0.53, 0.47]]
    """

    def share_up_to(group: str, age: float) -> float:
        first, last = age_range(group)
        last = max(OPEN_GROUP_ENDS, first + 1) if np.isinf(last) else last
        return 1.0 if age >= last else 0.0 if age <= first else (age - first) / (last - first)

    spans = [age_range(group) for group in new]
    shares = [
        [share_up_to(group, last) - share_up_to(group, first - 1) for first, last in spans] for group in old
    ]
    return pd.DataFrame(shares, old, new)


@dataclass(frozen=True, eq=False)
class Layer:
    """One way of dividing the patients: by age and sex, by one of them, or not at all. "" is undivided."""

    cells: pd.DataFrame  # icd9, age_group, sex and the MEASURES
    population: pd.Series  # by (age_group, sex)


@dataclass(frozen=True, eq=False)
class Survey:
    """One layer if the statistics cross age with sex; otherwise, as in the paper, one for each."""

    layers: tuple[Layer, ...]
    record_weight: float  # how many discharges a sample record stands for, on average
    has_any_listed: bool

    @classmethod
    def of(cls, discharges: pd.DataFrame, totals: pd.DataFrame, age_groups: Sequence[str] = ()) -> "Survey":
        """Both tables in the same age groups: these, or else those of the totals."""
        counts, everyone = _valid(discharges, DISCHARGES, "discharges"), _valid(totals, TOTALS, "totals")
        counts["icd9"] = counts["icd9"].map(plain_code)
        faults = faults_in(counts, counts["icd9"].str.len() < 3, "icd9", SHORT_CODE)
        if not counts["count"].sum() or not everyone["count"].sum():
            empty = everyone if counts["count"].sum() else counts
            faults.append(Fault("it has no column 'count' with discharges in it.", empty.attrs["source"]))
        refuse_faults(faults)

        sampled = everyone[everyone["records"] > 0], counts[counts["records"] > 0]
        weight = next((rows["count"].sum() / rows["records"].sum() for rows in sampled if len(rows)), 1.0)
        has_any_listed = bool(counts["count_any"].notna().any())
        if not has_any_listed:
            counts[["count_any", "records_any"]] = counts[["count", "records"]]
        ways = [CELL] if _rows(counts, CELL).size and _rows(everyone, CELL).size else []
        ways = ways or [[trait] for trait in CELL if (counts[trait] != "").any()] or [[]]
        asked = pd.DataFrame({"age_group": age_groups}, range(1, len(age_groups) + 1), dtype="str")
        groups = age_groups_in(asked) or age_groups_in(everyone)
        layers = tuple(_layer(counts, everyone, traits, groups, weight) for traits in ways)
        return cls(layers, weight, has_any_listed)


SHORT_CODE = "a code has at least three characters. Has a spreadsheet dropped its leading zeros?"


def _valid(given: pd.DataFrame, schema: Schema, name: str) -> pd.DataFrame:
    table = valid_table(given, schema, name)
    table["age_group"] = table["age_group"].mask(table["age_group"].str.casefold().isin(EVERYONE), "")
    age_groups_in(table)
    return table


def _rows(table: pd.DataFrame, traits: list[str]) -> pd.DataFrame:
    """The rows that divide by just these traits."""
    return table[((table[CELL] != "") == [trait in traits for trait in CELL]).all(axis=1)]


def _summed(table: pd.DataFrame, traits: list[str], by: list[str], measures: list[str]) -> pd.DataFrame:
    """Figures for just these traits: as stated, or else summed from finer rows. Negligible stays NaN."""
    found = None
    for finer in (traits, CELL, ["sex"], ["age_group"]):
        if set(traits) <= set(finer):
            rows = _rows(table, finer).assign(**{trait: "" for trait in CELL if trait not in traits})
            sums = rows.groupby([*by, *CELL])[measures].sum(skipna=False)
            found = sums if found is None else found.combine_first(sums)
    assert found is not None
    return found


def _layer(
    counts: pd.DataFrame, everyone: pd.DataFrame, traits: list[str], groups: list[str], weight: float
) -> Layer:
    population = _summed(everyone, traits, [], ["count"])["count"]
    population = population[population > 0]
    if population.empty or ("sex" in traits and {*counts["sex"]} - {"", *population.index.unique("sex")}):
        by = " and ".join(traits)
        refuse_faults([Fault(f"it does not count all patients by {by}.", everyone.attrs["source"])])

    cells = _summed(counts, traits, ["icd9"], MEASURES).reset_index()
    stated = _summed(counts, [], ["icd9"], MEASURES).droplevel(CELL)
    # A code that has only a total is spread like everyone.
    undivided = stated.drop(cells["icd9"], errors="ignore").reset_index()
    spread = undivided.merge((population / population.sum()).rename("share").reset_index(), how="cross")
    spread[MEASURES] = spread[MEASURES].mul(spread.pop("share"), axis=0)
    cells = pd.concat([cells, spread], ignore_index=True)
    for count, records in (MEASURES[:2], MEASURES[2:]):
        gaps = cells[cells["icd9"].isin(cells["icd9"][cells[count].isna()])]
        for code, group in gaps.groupby("icd9")[count]:
            cells.loc[group.index, count] = share_out(group, stated[count].fillna(0)[code])
        cells[records] = cells[records].fillna(cells[count] / weight)
    if "age_group" in traits:
        cells = _moved(cells, groups, ["icd9", *CELL], MEASURES).reset_index()
        population = _moved(population.reset_index(), groups, CELL, ["count"])["count"]
        if population.empty:
            refuse_faults([Fault(f"it has no patients aged {', '.join(groups)}.", everyone.attrs["source"])])
    return Layer(cells, population)


def _moved(table: pd.DataFrame, groups: list[str], by: list[str], measures: list[str]) -> pd.DataFrame:
    """The same counts in other age groups. Ages that none of them holds are left out."""
    shares = age_shares(table["age_group"].unique().tolist(), groups)
    moves = (
        shares.rename_axis("age_group").reset_index().melt("age_group", var_name="new", value_name="share")
    )
    parts = table.merge(moves[moves["share"] > 0]).assign(age_group=lambda parts: parts["new"])
    parts[measures] = parts[measures].mul(parts["share"], axis=0)
    return parts.groupby(by, sort=False)[measures].sum()
