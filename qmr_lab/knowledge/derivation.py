"""Derive priors, and their spread by age and sex, from discharges (Shwe et al., section 2.2.1)."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ..arguments import checks_arguments
from ..errors import QmrError
from ..network import CAP
from .base import KnowledgeBase
from .demographics import age_range
from .discharges import CELL, MEASURES, SHORT_CODE, Layer, Survey, plain_code
from .faults import Fault, faults_in, refuse_faults
from .smoothing import smoothed_shares

FEWEST_RECORDS = 0.5  # a disease that the survey missed counts as this many records


@checks_arguments
def derive_priors(
    kb: KnowledgeBase,
    discharges: pd.DataFrame,
    totals: pd.DataFrame,
    any_listed: bool = False,
    age_groups: Sequence[str] = (),
) -> KnowledgeBase:
    """A knowledge base with priors from these statistics, for the diseases that have codes or an override.

    ``discharges`` has the columns icd9, age_group, sex, count and perhaps records; ``totals`` has the same
    for all patients, without icd9. With ``any_listed``, count_any and records_any are used instead.
    ``age_groups``, such as ["16-25", "26-55", "56+"], takes the place of the statistics' own.
    """
    diseases, survey = kb.tables["diseases"], Survey.of(discharges, totals, age_groups)
    refuse_faults(_map_faults(diseases))
    layers = _any_listed(survey) if any_listed else survey.layers
    patients = layers[0].population.sum()
    listed = set(layers[0].cells["icd9"])
    statistics = []
    for row, disease in diseases.to_dict("index").items():
        codes, broader = _subsumed(_codes(disease["icd9"]), listed)
        found = [_cells(layer, codes, disease["sex"]) for layer in layers]
        count, records = found[0]["count"].sum(), round(found[0]["records"].sum())
        if pd.notna(disease["override"]):
            prior, source = disease["override"], f"Subjective estimate: {disease['override_reason']}"
        elif disease["icd9"]:
            prior = _rounded(min(CAP, max(count, FEWEST_RECORDS * survey.record_weight) / patients), 4)
            broader |= disease["icd9_match"] == "broader"
            source = _source(
                _codes(disease["icd9"]), count, broader, any_listed and len(codes) > 1, any_listed
            )
        else:
            continue
        diseases.loc[row, ["prior", "prior_source"]] = prior, source
        if disease["icd9"]:
            diseases.loc[row, "records"] = records
            statistics += [_spread(disease["id"], prior * patients, cells) for cells in found]

    age_sex = kb.tables["age_sex"]
    kept = age_sex[~age_sex["disease"].isin(diseases["id"][diseases["icd9"] != ""])]
    age_sex = pd.concat([kept, *statistics], ignore_index=True)
    population = pd.concat([layer.population for layer in layers]).round(3).reset_index()
    return kb.with_tables(diseases=diseases, age_sex=_in_cells(age_sex), population=_in_cells(population))


def _in_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Statistics that are not divided at all say nothing about age or sex."""
    return table[(table[CELL] != "").any(axis=1)]


def _any_listed(survey: Survey) -> tuple[Layer, ...]:
    if not survey.has_any_listed:
        raise QmrError("The discharges have no column 'count_any', for any-listed diagnoses.")
    return tuple(
        replace(
            layer,
            cells=layer.cells.assign(count=layer.cells["count_any"], records=layer.cells["records_any"]),
        )
        for layer in survey.layers
    )


def _map_faults(diseases: pd.DataFrame) -> list[Fault]:
    codes, overridden = diseases["icd9"].map(_codes), diseases["override"].notna()
    rules = [
        (codes.map(lambda cell: any(len(code) < 3 for code in cell)), "icd9", SHORT_CODE),
        (
            codes.map(lambda cell: not all(map(str.isalnum, cell))),
            "icd9",
            "list the codes as in 480|481|482.1.",
        ),
        (
            overridden & (diseases["override_reason"] == ""),
            "override_reason",
            "an override needs its reason.",
        ),
    ]
    faults = [fault for rule in rules for fault in faults_in(diseases, *rule)]
    if not (overridden | (diseases["icd9"] != "")).any():
        faults.append(Fault("no disease has a code in the column 'icd9'.", diseases.attrs["source"]))
    return faults


def _codes(cell: str) -> list[str]:
    return [plain_code(code) for code in re.split(r"[|;]|,?\s+", cell) if code]


def _subsumed(prefixes: list[str], listed: set[str]) -> tuple[set[str], bool]:
    """The listed codes to sum, none within another, and whether one had to be broader than was asked for."""

    def enclosing(code: str) -> set[str]:
        return {code[:length] for length in range(1, len(code))} & listed

    codes = {code for code in listed if code.startswith(tuple(prefixes))}
    unlisted = [prefix for prefix in prefixes if not any(code.startswith(prefix) for code in codes)]
    broader = {max(enclosing(prefix), key=len) for prefix in unlisted if enclosing(prefix)} - codes
    codes |= broader
    return {code for code in codes if not enclosing(code) & codes}, bool(broader)


def _cells(layer: Layer, codes: set[str], sex: str) -> pd.DataFrame:
    """A disease's measures and the population, in each cell in which it can occur, youngest first."""
    population = layer.population
    if sex:
        population = population[population.index.get_level_values("sex").isin([sex, ""])]
    order = sorted(population.index, key=lambda cell: (age_range(cell[0] or "0+"), cell[1]))
    sums = layer.cells[layer.cells["icd9"].isin(codes)].groupby(CELL)[MEASURES].sum()
    return sums.reindex(population.loc[order].index, fill_value=0).assign(population=population)


def _spread(disease: str, discharges: float, cells: pd.DataFrame) -> pd.DataFrame:
    counts = discharges * smoothed_shares(cells, cells["population"])
    rows = pd.DataFrame(
        {"count": counts.map(lambda count: _rounded(count, 5)), "records": cells["records"].round()}
    )
    return rows.reset_index().assign(disease=disease)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _source(codes: list[str], count: float, broader: bool, overlapping: bool, any_listed: bool) -> str:
    dotted = [re.sub(r"^(E\d{3}(?=\d)|[^E]\d\d)(?=\d)", r"\1.", code) for code in codes]
    what = f"{'any' if any_listed else 'first'}-listed ICD-9-CM {', '.join(dotted)}"
    if not count:
        return f"No discharge has {what}, so it counts as half a record."
    if broader or overlapping:
        why = "which is broader than the disease" if broader else "where one stay can count more than once"
        return f"Upper bound: discharges with {what}, {why}."
    return f"Discharges with {what}."
